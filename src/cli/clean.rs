//! `clean`: takes loops and markup out of the chosen files.

use std::io;
use std::path::{Path, PathBuf};

use super::inputs::{self, STDIN, Surveyed};
use super::{Context, Stop, listing, workers};
use crate::logs::{self, Cleaner, Problem, change, encoding};

pub fn run(context: &Context) -> Result<(), Stop> {
    let Context {
        arguments,
        console,
        language,
        ..
    } = context;
    let mut cleaner = context.cleaner()?;
    cleaner.settings.stuck.enabled = false;
    if !arguments.dry_run && arguments.reads_stdin() {
        return filter(context, &cleaner);
    }
    let (mut files, failures) = inputs::survey_all(context, &cleaner.settings);
    context.all_left_alone(&failures);
    let is_sound = |file: &Surveyed| failures.iter().all(|(path, _)| *path != file.target.path);
    list_calls(context, &files);
    files.iter_mut().for_each(|file| file.survey.calls.clear());
    files.retain(|file| !file.survey.findings.is_empty() && is_sound(file));
    if files.is_empty() {
        console.line(language.pick("Nothing to clean.", "没有可清理的内容。"));
        return Ok(());
    }
    if !arguments.dry_run || arguments.yes {
        files = context.choose(
            files,
            |file| file.heading(*language),
            language.pick("Clean", "清理"),
        )?;
    }
    if arguments.dry_run {
        console.lines(files.iter().flat_map(|file| file.details(*language)));
        console.line(language.pick(
            "This was a dry run: nothing was changed.",
            "以上为预演，未做任何改动。",
        ));
        return Ok(());
    }
    context.refuse_while_hosted(files.iter().map(|file| &file.target))?;
    let results = workers::change_each(
        &files,
        language.pick("Cleaning", "清理中"),
        |file| file.stamp.map_or(0, |stamp| stamp.bytes),
        |file| clean_one(file, &cleaner),
    )?;
    for (file, result) in files.iter().zip(&results) {
        match result {
            Ok(backup) => print_cleaned(context, file, backup),
            Err(problem) => context.left_alone(&file.target.path, problem),
        }
    }
    if results.iter().any(Result::is_ok) {
        let undo = context.line_to_run("undo", &[]);
        console.line(&words!(
            language,
            "To take it back, run: {undo}",
            "如需撤销，请运行：{undo}"
        ));
    }
    Ok(())
}

/// A faulty call is only listed. It has run, and its stored result would no longer fit edited arguments.
fn list_calls(context: &Context, files: &[Surveyed]) {
    let language = context.language;
    for file in files.iter().filter(|file| !file.survey.calls.is_empty()) {
        let name = file.name();
        context.console.line(&words!(
            language,
            "In {name}, these tool calls have run and stay as they are. Check what they wrote:",
            "{name} 中的以下工具调用已经执行，保持原样。请检查它们写入的内容："
        ));
        let calls = file.survey.calls.iter();
        context
            .console
            .lines(calls.flat_map(|call| listing::describe_call(call, language)));
        context.console.line("");
    }
}

/// Returns the file's backup.
fn clean_one(file: &Surveyed, cleaner: &Cleaner) -> Result<PathBuf, Problem> {
    let stamp = file
        .stamp
        .ok_or(io::Error::from(io::ErrorKind::NotSeekable))?;
    change::clean(&file.target, &file.survey, stamp, cleaner)
}

fn print_cleaned(context: &Context, file: &Surveyed, backup: &Path) {
    let Context {
        console, language, ..
    } = *context;
    let (name, backup) = (file.name(), backup.display());
    let tally = listing::tally(&file.survey.findings, language);
    let removed: usize = file
        .survey
        .findings
        .iter()
        .map(|finding| finding.removed_chars)
        .sum();
    console.lines([
        words!(
            language,
            "Cleaned {name}  {tally}, characters cut: {removed}",
            "已清理 {name}  {tally}，剪除 {removed} 个字符"
        ),
        words!(language, "  backup: {backup}", "  备份：{backup}"),
    ]);
}

/// Copies standard input to standard output, cleaned.
fn filter(context: &Context, cleaner: &Cleaner) -> Result<(), Stop> {
    if context.arguments.paths.len() > 1 {
        return Err(Stop::Usage(words!(
            context.language,
            "\"clean -\" writes to standard output, and takes no other path.",
            "“clean -”会写到标准输出，不能再带其他路径。"
        )));
    }
    match encoding::read_limited(io::stdin()).and_then(|input| logs::clean_bytes(&input, cleaner)) {
        Ok(cleaned) => context.console.data(&cleaned),
        Err(problem) => context.left_alone(Path::new(STDIN), &problem),
    }
    Ok(())
}
