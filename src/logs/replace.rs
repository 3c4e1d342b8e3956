//! Puts a new file in place of a log, without losing what another program writes to the log.
//!
//! Old hosts take no lock, and open the log anew for each append. An append that opened the old file just before the
//! rename would go to a file that no longer has a name. So the old file gets a hard link and is watched across the
//! rename, and if a writer came, the old file is put back.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Problem;
use super::staged::{Staged, remove_if_present, sync_parent};
use super::writers::Watch;

/// Where writers cannot be kept out, how long to wait for one that has opened the old file and not yet written.
const WRITE_DELAY: Duration = Duration::from_millis(50);

/// A file's size and time: enough to tell whether a survey of it still holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub bytes: u64,
    pub modified: SystemTime,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> io::Result<Self> {
        Ok(Self {
            bytes: metadata.len(),
            modified: metadata.modified()?,
        })
    }
}

pub(super) fn unchanged(path: &Path, expected: Stamp) -> Result<Metadata, Problem> {
    let metadata = fs::metadata(path)?;
    if Stamp::of(&metadata)? != expected {
        return Err(Problem::Changing);
    }
    Ok(metadata)
}

/// Replaces the file at `path`, provided that it is as `expected` and nobody writes to it.
pub(super) fn replace(path: &Path, expected: Stamp, new: Staged) -> Result<(), Problem> {
    new.file.sync_all()?;
    let swap = Swap::prepare(path, expected, new)?;
    swap.rename()?.settle()
}

struct Swap<'a> {
    path: &'a Path,
    expected: Stamp,
    new: Staged,
    new_bytes: u64,
    old: Option<Watch>,
    /// Absent on a file system without hard links, and on Windows, which turns writers away.
    second_name: Option<SecondName>,
}

impl<'a> Swap<'a> {
    fn prepare(path: &'a Path, expected: Stamp, new: Staged) -> Result<Self, Problem> {
        let swap = Self {
            path,
            expected,
            new_bytes: new.file.metadata()?.len(),
            new,
            old: Some(Watch::start(path)?),
            second_name: cfg!(unix).then(|| SecondName::give(path).ok()).flatten(),
        };
        unchanged(path, expected)?;
        Ok(swap)
    }

    fn rename(mut self) -> Result<Self, Problem> {
        match self.new.rename() {
            // FAT and network drives refuse to replace an open file, so ours is closed. A writer would still stop it.
            Err(_) if cfg!(windows) => {
                self.old = None;
                unchanged(self.path, self.expected)?;
                self.new.rename()?;
            }
            renamed => renamed?,
        }
        sync_parent(self.path);
        Ok(self)
    }

    /// Takes the rename back if a writer reached the old file in the meantime.
    fn settle(self) -> Result<(), Problem> {
        let (Some(old), Some(second_name)) = (&self.old, &self.second_name) else {
            return Ok(());
        };
        if !old.excludes_writers {
            std::thread::sleep(WRITE_DELAY);
        }
        let stamp = old.file.metadata().and_then(|now| Stamp::of(&now));
        if !old.has_waiting_writer() && stamp.is_ok_and(|stamp| stamp == self.expected) {
            return Ok(());
        }
        fs::rename(&second_name.0, self.path)?;
        sync_parent(self.path);
        drop(self.old);
        // The writer may have gone on to append to the new file while that had the name.
        let mut new = &self.new.file;
        if new.metadata()?.len() > self.new_bytes {
            new.seek(SeekFrom::Start(self.new_bytes))?;
            io::copy(&mut new, &mut File::options().append(true).open(self.path)?)?;
        }
        Err(Problem::Changing)
    }
}

struct SecondName(PathBuf);

impl SecondName {
    fn give(path: &Path) -> io::Result<Self> {
        let mut name = path.as_os_str().to_owned();
        name.push(".old.stream-guard.tmp");
        remove_if_present(name.as_ref())?;
        fs::hard_link(path, &name)?;
        Ok(Self(name.into()))
    }
}

impl Drop for SecondName {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use super::*;

    fn open_to_append(path: &Path) -> File {
        File::options().append(true).open(path).unwrap()
    }

    /// Runs `race` on the swap of a file that holds "old" for one that holds "new". Returns what the file then holds.
    fn outcome(race: impl FnOnce(Swap) -> Result<(), Problem>) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        fs::write(&path, "old").unwrap();
        let stamp = Stamp::of(&path.metadata().unwrap()).unwrap();
        // A process that another test is starting holds a copy of our descriptors for a moment.
        let swap = std::iter::repeat_with(|| {
            let mut new = Staged::beside(&path).unwrap();
            new.file.write_all(b"new").unwrap();
            Swap::prepare(&path, stamp, new)
        })
        .find(|swap| !matches!(swap, Err(Problem::OpenForWriting)));
        let replaced = race(swap.unwrap().unwrap()).is_ok();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        (replaced, fs::read_to_string(path).unwrap())
    }

    #[test]
    fn an_append_after_the_rename_goes_to_the_new_file() {
        let result = outcome(|swap| {
            let swap = swap.rename()?;
            open_to_append(swap.path).write_all(b" 1")?;
            swap.settle()
        });
        assert_eq!(result, (true, "new 1".into()));
    }

    #[test]
    fn a_writer_that_comes_just_before_the_rename_loses_nothing() {
        let result = outcome(|swap| {
            let path = swap.path;
            std::thread::scope(|scope| {
                let writer = scope.spawn(|| open_to_append(path).write_all(b" 1").unwrap());
                while !writer.is_finished() && !swap.old.as_ref().unwrap().has_waiting_writer() {
                    std::thread::yield_now();
                }
                swap.rename()?.settle()
            })
        });
        assert_eq!(result, (false, "old 1".into()));
    }

    #[test]
    fn without_a_lease_appends_on_both_sides_of_the_rename_are_kept() {
        let result = outcome(|mut swap| {
            let file = File::open(swap.path)?;
            swap.old = Some(Watch {
                file,
                excludes_writers: false,
            });
            open_to_append(swap.path).write_all(b" 1")?;
            let swap = swap.rename()?;
            open_to_append(swap.path).write_all(b" 2")?;
            swap.settle()
        });
        assert_eq!(result, (false, "old 1 2".into()));
    }
}
