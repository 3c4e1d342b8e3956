//! `scan`: lists loops, leaks and stuck stretches, and changes nothing.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::inputs::{self, Failures, Surveyed};
use super::{Context, Stop, absolute, listing, problems};
use crate::logs::finding::{Fault, Finding};
use crate::logs::stretches::StuckStretch;
use crate::logs::survey::Survey;

const JSON_VERSION: u64 = 1;

pub fn run(context: &Context) -> Result<(), Stop> {
    let (files, failures) = inputs::survey_all(context, &context.cleaner()?.settings);
    let listed = files
        .iter()
        .filter(|file| context.arguments.all || is_affected(file));
    if context.arguments.json {
        context
            .console
            .json(&to_json(context, listed, &files, &failures));
    } else {
        context
            .console
            .lines(listed.flat_map(|file| file.details(context.language)));
        print_hint(context, &files);
        print_totals(context, &files);
    }
    context.all_left_alone(&failures);
    Ok(())
}

fn is_affected(file: &Surveyed) -> bool {
    file.findings().next().is_some() || !file.survey.stuck.is_empty()
}

fn is_cleanable(file: &Surveyed) -> bool {
    !file.survey.findings.is_empty()
}

fn stuck(files: &[Surveyed]) -> impl Iterator<Item = &StuckStretch> {
    files.iter().flat_map(|file| &file.survey.stuck)
}

fn print_hint(context: &Context, files: &[Surveyed]) {
    let arguments = &context.arguments;
    if !files.iter().any(is_cleanable) || arguments.reads_stdin() {
        return;
    }
    let thresholds = match (&arguments.profile, &arguments.config) {
        (Some(profile), _) => vec!["--profile".into(), profile.clone()],
        (_, Some(file)) => vec!["--config".into(), absolute(file)],
        _ => Vec::new(),
    };
    let clean = context.line_to_run("clean", &thresholds);
    let hint = words!(
        context.language,
        "To make these cuts, quit DSH and run: {clean}",
        "如需剪除，请先退出 DSH，再运行：{clean}"
    );
    context.console.lines([&hint, ""]);
}

fn findings(files: &[Surveyed]) -> impl Iterator<Item = &Finding> + Clone {
    files.iter().flat_map(Surveyed::findings)
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct ModelTotal<'a> {
    model: &'a str,
    messages: u64,
    loops: u64,
    leaks: u64,
    removed_chars: u64,
    stuck_steps: usize,
}

fn by_model(files: &[Surveyed]) -> Vec<ModelTotal<'_>> {
    let mut totals = BTreeMap::<&str, ModelTotal>::new();
    for (model, count) in files.iter().flat_map(|file| &file.survey.messages) {
        totals
            .entry(model)
            .or_insert(ModelTotal {
                model,
                ..ModelTotal::default()
            })
            .messages += count;
    }
    for finding in findings(files) {
        let Some(total) = finding
            .origin
            .as_ref()
            .and_then(|origin| totals.get_mut(origin.model.as_str()))
        else {
            continue;
        };
        total.removed_chars += finding.removed_chars as u64;
        match finding.r#type {
            Fault::Loop => total.loops += 1,
            Fault::Leak => total.leaks += 1,
        }
    }
    for stretch in stuck(files) {
        if let Some(total) = totals.get_mut(stretch.model.as_str()) {
            total.stuck_steps += stretch.steps;
        }
    }
    totals.into_values().collect()
}

fn print_totals(context: &Context, files: &[Surveyed]) {
    let Context {
        console, language, ..
    } = *context;
    let rows = by_model(files).into_iter().map(|total| {
        let [messages, loops, leaks, removed] = [
            total.messages,
            total.loops,
            total.leaks,
            total.removed_chars,
        ]
        .map(|it| it.to_string());
        [total.model.to_owned(), messages, loops, leaks, removed]
    });
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        let english = ["Model", "Messages", "Loops", "Leaks", "Characters to cut"];
        console.table(
            language.pick(english, ["模型", "消息", "循环", "泄漏", "可剪除字符"]),
            rows,
        );
        console.line("");
    }
    let (scanned, affected) = (
        files.len(),
        files.iter().filter(|file| is_affected(file)).count(),
    );
    let tally =
        listing::tally(findings(files), language) + &listing::stuck_tally(stuck(files), language);
    let place = match context.arguments.paths.is_empty() {
        true => format!(" ({})", context.home.display()),
        false => String::new(),
    };
    console.line(&words!(
        language,
        "Files scanned: {scanned}{place}, affected: {affected}, {tally}",
        "已扫描 {scanned} 个文件{place}，{affected} 个有问题：{tally}"
    ));
}

fn to_json<'a>(
    context: &Context,
    listed: impl Iterator<Item = &'a Surveyed>,
    files: &[Surveyed],
    failures: &Failures,
) -> Value {
    let listed = listed.map(|file| {
        let session = file.survey.session.as_ref().map(|session| {
            let created = file.created().map(|time| format!("{time:.3}"));
            json!({ "id": session.id, "title": session.title, "created": created, "version": session.version })
        });
        let path = file.target.path.to_string_lossy();
        let Survey { findings, calls, stuck, torn, .. } = &file.survey;
        let findings = findings.iter().map(|finding| json!(finding));
        let findings = Vec::from_iter(findings.chain(calls.iter().map(|call| json!(call))));
        json!({ "path": path, "session": session, "torn": torn, "findings": findings, "stuck": stuck })
    });
    let problems = failures.iter().map(|(path, problem)| {
        let message = problems::explain(problem, context.language);
        json!({ "path": path.to_string_lossy(), "code": problem.code(), "message": message })
    });
    json!({
        "v": JSON_VERSION,
        "files": Vec::from_iter(listed),
        "problems": Vec::from_iter(problems),
        "models": by_model(files),
        "totals": {
            "files": files.len(),
            "affected": files.iter().filter(|file| is_affected(file)).count(),
            "bytes": files.iter().map(|file| file.survey.bytes).sum::<u64>(),
            "loops": listing::count(findings(files), Fault::Loop),
            "leaks": listing::count(findings(files), Fault::Leak),
            "calls": files.iter().map(|file| file.survey.calls.len()).sum::<usize>(),
            "cleanable": files.iter().filter(|file| is_cleanable(file)).count(),
            "stuck": stuck(files).count(),
            "stuckSteps": stuck(files).map(|stretch| stretch.steps).sum::<usize>(),
        },
    })
}
