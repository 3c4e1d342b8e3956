//! `undo`: puts back what the last clean of a file replaced.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::{Context, Language, Stop, inputs, listing, workers};
use crate::logs::Problem;
use crate::logs::backup::{Backups, Record};
use crate::logs::layout::{Target, resolved};
use crate::logs::undo::{Undone, undo};

/// A file, and the record of its last clean.
struct Cleaned {
    target: Target,
    record: Record,
}

pub fn run(context: &Context) -> Result<(), Stop> {
    let Context {
        console, language, ..
    } = *context;
    let mut files = if context.arguments.paths.is_empty() {
        of_home(context)
    } else {
        of_paths(context)
    };
    if files.is_empty() {
        console.line(language.pick("Nothing to undo.", "没有可撤销的清理。"));
        return Ok(());
    }
    files.sort_by_cached_key(|file| Reverse(file.time()));
    let files = context.choose(
        files,
        |file| file.heading(language),
        language.pick("Restore", "恢复"),
    )?;
    context.refuse_while_hosted(files.iter().map(|file| &file.target))?;
    let results = workers::change_each(
        &files,
        language.pick("Restoring", "恢复中"),
        |file| file.record.bytes(),
        |file| undo(&file.target),
    )?;
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(undone) => console.line(&outcome(&file.name(), undone, language)),
            Err(problem) => context.left_alone(&file.target.path, &problem),
        }
    }
    Ok(())
}

fn outcome(name: &str, undone: Undone, language: Language) -> String {
    match undone {
        Undone::Restored { earlier: 0 } => words!(language, "Restored {name}", "已恢复 {name}"),
        Undone::Restored { earlier } => words!(
            language,
            "Restored {name}  earlier cleans on record: {earlier}",
            "已恢复 {name}  还有 {earlier} 次更早的清理记录"
        ),
        Undone::AlreadyOriginal => words!(
            language,
            "{name} is already as it was.",
            "{name} 已是原样。"
        ),
    }
}

fn of_home(context: &Context) -> Vec<Cleaned> {
    let home = resolved(&context.home);
    let all = Backups::all(&home).map_err(|error| context.left_alone(&home, &error.into()));
    let newest = |backups: Backups| {
        backups
            .newest()
            .map_err(|problem| context.left_alone(&home, &problem))
            .ok()?
    };
    let records = all.unwrap_or_default().into_iter().filter_map(newest);
    let files = records.map(|record| {
        // The host's lock is named after the home as the user spells it.
        let path = std::path::absolute(context.home.join(&record.path)).unwrap_or_default();
        Cleaned {
            target: Target {
                path,
                home: home.clone(),
            },
            record,
        }
    });
    // A session that the user has deleted since stays deleted.
    files.filter(|file| file.target.path.exists()).collect()
}

fn of_paths(context: &Context) -> Vec<Cleaned> {
    let (targets, mut failures) = inputs::targets(context);
    let named: Vec<_> = context
        .arguments
        .paths
        .iter()
        .map(|path| resolved(path))
        .collect();
    let mut files = Vec::new();
    for target in targets {
        match Backups::of(&target).newest() {
            Ok(Some(record)) => files.push(Cleaned { target, record }),
            Ok(None) if named.contains(&resolved(&target.path)) => {
                failures.push((target.path, Problem::NoBackup))
            }
            Ok(None) => {}
            Err(problem) => failures.push((target.path, problem)),
        }
    }
    context.all_left_alone(&failures);
    files
}

impl Cleaned {
    fn name(&self) -> String {
        listing::name(
            self.record.title.as_deref(),
            self.record.session.as_deref(),
            &self.target.path,
        )
    }

    fn time(&self) -> Timestamp {
        self.record.time.parse().unwrap_or_default()
    }

    fn heading(&self, language: Language) -> String {
        let (name, time) = (self.name(), listing::local_time(self.time()));
        words!(
            language,
            "{name}  (cleaned {time})",
            "{name}  （清理于 {time}）"
        )
    }
}
