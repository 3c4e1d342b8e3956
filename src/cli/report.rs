//! `report`: the incident log by day, model and rule.

use std::fs::File;
use std::io;
use std::path::Path;

use jiff::tz::TimeZone;
use serde_json::json;

use super::inputs::is_stdin;
use super::{Context, Stop, listing};
use crate::incidents::{self, Summary};
use crate::logs::{Problem, encoding};

const JSON_VERSION: u64 = 1;
const SAMPLE_CHARS: usize = 30;

pub fn run(context: &Context) -> Result<(), Stop> {
    let mut paths = context.arguments.paths.clone();
    if paths.is_empty() {
        paths.extend(
            incidents::files(&context.home)
                .into_iter()
                .filter(|file| file.exists()),
        );
    }
    let mut summary = Summary::default();
    for path in &paths {
        match read(path) {
            Ok(log) => summary.add(&log, &TimeZone::system()),
            Err(problem) => context.left_alone(path, &problem),
        }
    }
    if context.arguments.json {
        let groups = Vec::from_iter(summary.groups());
        context.console.json(&json!({
            "v": JSON_VERSION,
            "incidents": summary.incidents(),
            "skippedLines": summary.skipped,
            "groups": groups,
        }));
    } else {
        print(context, &summary);
    }
    if let skipped @ 1.. = summary.skipped {
        context.console.note(&words!(
            context.language,
            "Lines skipped, as damaged or from a later release: {skipped}",
            "已跳过 {skipped} 行（已损坏，或来自更新的版本）"
        ));
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    if is_stdin(path) {
        return encoding::read_limited(encoding::decoded(io::stdin()));
    }
    encoding::read_limited(encoding::decoded(File::open(path)?))
}

fn print(context: &Context, summary: &Summary) {
    let Context {
        console, language, ..
    } = *context;
    let total = summary.incidents();
    if total == 0 {
        return console.line(language.pick("No incidents are on record.", "没有事件记录。"));
    }
    let rows = summary.groups().map(|group| {
        let actions = group
            .actions
            .iter()
            .map(|(action, count)| format!("{action} {count}"));
        [
            group.day.clone(),
            group.model.clone(),
            group.rule.clone(),
            group.incidents.to_string(),
            group.sessions.len().to_string(),
            group.removed_chars.to_string(),
            Vec::from_iter(actions).join(", "),
            listing::shortened(&group.sample, SAMPLE_CHARS),
        ]
    });
    let english = [
        "Day",
        "Model",
        "Rule",
        "Incidents",
        "Sessions",
        "Characters",
        "Actions",
        "Latest sample",
    ];
    let chinese = [
        "日期",
        "模型",
        "规则",
        "事件",
        "会话",
        "字符",
        "处理",
        "最近的样本",
    ];
    console.table(language.pick(english, chinese), rows.collect());
    console.lines([
        String::new(),
        words!(language, "Incidents in all: {total}", "共 {total} 个事件"),
    ]);
    if let observed @ 1.. = summary
        .groups()
        .filter_map(|group| group.actions.get("observed"))
        .sum::<u64>()
    {
        console.line(&words!(
            language,
            "Only observed: {observed}. With \"mode: rescue\" the guard would have acted on these.",
            "其中 {observed} 个仅被观察。设为“mode: rescue”后，守卫会处理这些事件。"
        ));
    }
}
