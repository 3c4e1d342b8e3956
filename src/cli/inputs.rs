//! Finds the files that the user means, and surveys them on every core.

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use ahash::AHashSet;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Context, console};
use crate::logs::Problem;
use crate::logs::change;
use crate::logs::layout::{self, Target};
use crate::logs::replace::Stamp;
use crate::logs::survey::Survey;
use crate::options::Settings;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new(STDIN)
}

pub struct Surveyed {
    pub target: Target,
    /// Absent for standard input and other pipes.
    pub stamp: Option<Stamp>,
    pub survey: Survey,
}

/// Files that cannot be worked on, each with the reason.
pub type Failures = Vec<(PathBuf, Problem)>;

/// Each file once, however many of the paths lead to it. With no path, the sessions of the home.
pub fn targets(context: &Context) -> (Vec<Target>, Failures) {
    let sessions =
        Vec::from_iter(Some(context.home.join("sessions")).filter(|folder| folder.exists()));
    let paths = Some(&context.arguments.paths).filter(|paths| !paths.is_empty());
    let (mut targets, mut failures) = (Vec::new(), Failures::new());
    for path in paths.unwrap_or(&sessions) {
        if is_stdin(path) {
            targets.push(Target {
                path: path.clone(),
                home: context.home.clone(),
            });
        } else if path.is_dir() {
            let (logs, unreadable) = layout::logs_under(path);
            targets.extend(logs.iter().map(|log| Target::new(log, &context.home)));
            failures.extend(
                unreadable
                    .into_iter()
                    .map(|(path, error)| (path, error.into())),
            );
        } else {
            targets.push(Target::new(path, &context.home));
        }
    }
    let mut seen = AHashSet::new();
    targets.retain(|target| seen.insert(layout::resolved(&target.path)));
    (targets, failures)
}

/// Surveys every target, and returns the newest first. A damaged log is in both lists, with what could be read of it.
pub fn survey_all(context: &Context, settings: &Settings) -> (Vec<Surveyed>, Failures) {
    let (targets, mut failures) = targets(context);
    let size = |target: &Target| target.path.metadata().map_or(0, |file| file.len());
    let bar = console::progress(
        context.language.pick("Scanning", "扫描中"),
        targets.iter().map(size).sum(),
    );
    // `par_bridge` hands out one file at a time. When none is left, idle cores help with the batches of the last ones.
    let results = targets
        .into_iter()
        .par_bridge()
        .map(|target| (survey_one(&target, settings, &bar), target));
    let mut files = Vec::new();
    for (result, target) in results.collect::<Vec<_>>() {
        match result {
            Ok((stamp, mut survey)) => {
                failures.extend(survey.flaw.take().map(|flaw| (target.path.clone(), flaw)));
                files.push(Surveyed {
                    target,
                    stamp,
                    survey,
                });
            }
            Err(problem) => failures.push((target.path, problem)),
        }
    }
    files.sort_by_cached_key(|file| {
        (
            Reverse(file.stamp.map(|stamp| stamp.modified)),
            file.target.path.clone(),
        )
    });
    failures.sort_by(|(one, _), (other, _)| one.cmp(other));
    (files, failures)
}

fn survey_one(
    target: &Target,
    settings: &Settings,
    bar: &ProgressBar,
) -> Result<(Option<Stamp>, Survey), Problem> {
    if is_stdin(&target.path) {
        return Ok((None, change::inspect(target, io::stdin(), settings)?));
    }
    let file = File::open(&target.path)?;
    let metadata = file.metadata()?;
    let stamp = metadata
        .is_file()
        .then(|| Stamp::of(&metadata))
        .transpose()?;
    Ok((
        stamp,
        change::inspect(target, bar.wrap_read(file), settings)?,
    ))
}
