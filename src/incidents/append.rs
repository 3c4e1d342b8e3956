//! Adds a line to the incident log, which several hosts may share.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use fs4::{FileExt, TryLockError};

use crate::logs::private;

/// The cap on each of the log's two files, and so on one line.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A suspended host may hold the lock for ever, and must not keep this one from exiting.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

/// Appends `line`. A file that it would overfill first becomes the older file.
pub fn append(home: &Path, line: &str) -> io::Result<()> {
    append_capped(home, line, MAX_FILE_BYTES)
}

fn append_capped(home: &Path, line: &str, cap: u64) -> io::Result<()> {
    let line = line.trim_end();
    // One newline may be needed before the line, and one comes after it.
    let needed = line.len() as u64 + 2;
    if needed > cap || line.contains('\n') {
        let rule = format!("an incident must be one line of less than {cap} bytes");
        return Err(io::Error::new(ErrorKind::InvalidInput, rule));
    }
    let folder = private::store(home);
    private::create_folder(&folder)?;
    // The log itself cannot carry the lock: rotation renames it.
    let _lock = lock(&folder.join("incidents.lock"))?;

    let [older, current] = super::files(home);
    if fs::metadata(&current).is_ok_and(|file| file.len() + needed > cap) {
        fs::rename(&current, older)?;
    }
    let mut file = private::file().append(true).open(current)?;
    let separator = if ends_mid_line(&mut file)? { "\n" } else { "" };
    file.write_all(format!("{separator}{line}\n").as_bytes())
}

fn lock(path: &Path) -> io::Result<File> {
    let file = private::file().open(path)?;
    let start = Instant::now();
    // Any other failure means a file system without locks, where one appending write is the best there is.
    while let Err(TryLockError::WouldBlock) = FileExt::try_lock(&file) {
        if start.elapsed() > LOCK_PATIENCE {
            return Err(io::Error::new(
                ErrorKind::TimedOut,
                "another process keeps the incident log locked",
            ));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(file)
}

/// True after a write that a crash or a full disk cut short.
fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    let mut last = *b"\n";
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last != *b"\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::incidents::files;

    fn contents(home: &Path) -> [String; 2] {
        files(home).map(|path| fs::read_to_string(path).unwrap_or_default())
    }

    #[test]
    fn a_torn_line_does_not_spoil_the_next() {
        let home = tempfile::tempdir().unwrap();
        append(home.path(), "{}").unwrap();
        fs::write(&files(home.path())[1], "{}\n{\"v\":").unwrap();
        append(home.path(), "[1]\n").unwrap();
        assert_eq!(contents(home.path())[1], "{}\n{\"v\":\n[1]\n");
    }

    #[test]
    fn a_full_file_replaces_the_older_one() {
        let home = tempfile::tempdir().unwrap();
        for line in ["aaaa", "bbbb", "cccc", "dddd", "eeee"] {
            append_capped(home.path(), line, 12).unwrap();
        }
        assert_eq!(contents(home.path()), ["cccc\ndddd\n", "eeee\n"]);
    }

    #[test]
    fn refuses_what_is_not_one_line_under_the_cap() {
        let home = tempfile::tempdir().unwrap();
        for line in ["a\nb", "0123456789ab"] {
            assert_eq!(
                append_capped(home.path(), line, 12).unwrap_err().kind(),
                ErrorKind::InvalidInput
            );
        }
        assert_eq!(contents(home.path()), ["", ""]);
    }

    #[test]
    fn concurrent_writers_lose_nothing_across_a_rotation() {
        let home = tempfile::tempdir().unwrap();
        let line = |number: u32| format!("{number:099}");
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let home = home.path();
                scope.spawn(move || {
                    (0..50)
                        .for_each(|n| append_capped(home, &line(writer * 50 + n), 12_000).unwrap())
                });
            }
        });
        let all = contents(home.path()).concat();
        let mut lines: Vec<_> = all.lines().collect();
        lines.sort_unstable();
        assert_eq!(lines, (0..200).map(line).collect::<Vec<_>>());
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_it() {
        use std::os::unix::fs::PermissionsExt;
        let home = tempfile::tempdir().unwrap();
        append(home.path(), "{}").unwrap();
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!(mode(&files(home.path())[1]), 0o600);
        assert_eq!(mode(&private::store(home.path())), 0o700);
    }
}
