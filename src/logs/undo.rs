//! Takes back the last clean of a file.
//!
//! A host only appends to a log, and a clean renumbers nothing. So a log that has grown is the cleaned file followed by
//! new rows, and the backup followed by those rows is the log as it would be without the clean. The one exception is a
//! write that a crash left unfinished at the end: the host cuts that off before it appends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::backup::{Backups, Record};
use super::change::{lock_both, move_if_present};
use super::layout::{self, Target};
use super::replace::{Stamp, replace};
use super::staged::{Fingerprint, Staged, remove_if_present};
use super::verify::same_bytes;
use super::{Problem, reader};

pub enum Undone {
    /// With the number of earlier cleans that are still on record.
    Restored { earlier: usize },
    /// The last clean, or undo, was killed when the file was as it had been before.
    AlreadyOriginal,
}

pub fn undo(target: &Target) -> Result<Undone, Problem> {
    let backups = Backups::of(target);
    let _locks = lock_both(target, &backups)?;
    let path = layout::resolved(&target.path);
    let current = File::open(&path)?;
    let metadata = current.metadata()?;
    for (number, record) in backups.records()? {
        if let Some(id) = &record.session {
            target.check_live(id)?;
        }
        let backup = backups.copy(number);
        let Some(splice) = Splice::find(&current, &record, &backup)? else {
            backups.remove(number)?;
            continue;
        };
        let restored = Staged::beside(&path)?;
        splice.write(
            &current,
            metadata.len(),
            &open_sound(&backup, &record)?,
            &restored.file,
        )?;
        restored.resemble(&metadata)?;
        let has_grown = metadata.len() > splice.later_from;
        drop(current);

        let cache = target.projection_cache();
        cache.as_deref().map_or(Ok(()), remove_if_present)?;
        replace(&path, Stamp::of(&metadata)?, restored)?;
        // The host rebuilds a missing record, so failing to put it back loses nothing.
        _ = cache
            .filter(|_| !has_grown)
            .map(|cache| move_if_present(&backups.cache(number), &cache));
        let earlier = discard_copies_of(&backups, &record.before)?;
        return Ok(Undone::Restored { earlier });
    }
    Ok(Undone::AlreadyOriginal)
}

/// The restored file: the start of the backup, and then the end of the current file.
struct Splice {
    backup_bytes: u64,
    later_from: u64,
}

impl Splice {
    /// `None` if the file already starts as the backup does, because a clean or an undo was killed.
    fn find(current: &File, record: &Record, backup: &Path) -> Result<Option<Self>, Problem> {
        let bytes = current.metadata()?.len();
        // Whether the file starts with the content of that fingerprint, less its unfinished end.
        let starts_as =
            |state: &Fingerprint, unfinished: &[u8]| -> io::Result<bool> {
                let kept = state.bytes.saturating_sub(unfinished.len() as u64);
                // Only a log may have grown. A longer text could just as well be the original, or an edited version.
                let fits = kept == bytes || (kept < bytes && record.session.is_some());
                Ok(fits
                    && Fingerprint::read(from(current, 0)?.take(kept).chain(unfinished))? == *state)
            };
        let compare = |unfinished: &[u8]| -> Result<Option<Self>, Problem> {
            if starts_as(&record.after, unfinished)? {
                let cut = unfinished.len() as u64;
                Ok(Some(Self {
                    backup_bytes: record.before.bytes - cut,
                    later_from: record.after.bytes - cut,
                }))
            } else if starts_as(&record.before, unfinished)? {
                Ok(None)
            } else {
                Err(Problem::Changed(backup.to_owned()))
            }
        };
        match compare(&[]) {
            Err(Problem::Changed(_)) if record.session.is_some() => {
                compare(&unfinished_end(&open_sound(backup, record)?)?)
            }
            result => result,
        }
    }

    /// Rows past `current_bytes` have come meanwhile, which `replace` will notice.
    fn write(
        &self,
        current: &File,
        current_bytes: u64,
        backup: &File,
        mut output: &File,
    ) -> Result<(), Problem> {
        let spliced = || -> io::Result<_> {
            let start = from(backup, 0)?.take(self.backup_bytes);
            let later =
                from(current, self.later_from)?.take(current_bytes.saturating_sub(self.later_from));
            Ok(start.chain(later))
        };
        io::copy(&mut spliced()?, &mut output)?;
        output.sync_all()?;
        same_bytes(spliced()?, from(output, 0)?)
    }
}

fn from(mut file: &File, offset: u64) -> io::Result<&File> {
    file.seek(SeekFrom::Start(offset))?;
    Ok(file)
}

fn open_sound(backup: &Path, record: &Record) -> Result<File, Problem> {
    let file = match File::open(backup) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(Problem::BadBackup(backup.to_owned()));
        }
        opened => opened?,
    };
    if Fingerprint::of(&file)? != record.before {
        return Err(Problem::BadBackup(backup.to_owned()));
    }
    Ok(file)
}

/// The torn frame or row at the end of a log, which a clean copies as it is.
fn unfinished_end(log: &File) -> Result<Vec<u8>, Problem> {
    let finished = reader::finished_bytes(from(log, 0)?)?;
    super::encoding::read_limited(from(log, finished)?)
}

/// Removes the backups that hold this content, and returns how many others there are.
fn discard_copies_of(backups: &Backups, content: &Fingerprint) -> Result<usize, Problem> {
    let (copies, others): (Vec<_>, _) = backups
        .records()?
        .into_iter()
        .partition(|(_, record)| record.before == *content);
    copies
        .iter()
        .try_for_each(|(number, _)| backups.remove(*number))?;
    Ok(others.len())
}
