//! Where DSH keeps its logs: `<home>/sessions/<project>/<id>/session[.vN].jsonl[.zstd]`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::Problem;
use super::survey::{self, Expect};

/// The host's rule: `$DSH_HOME` unless it is blank, with `~` for the user's folder; else `~/.dsh`.
pub fn home_from(setting: Option<&str>, user_folder: Option<&Path>) -> Option<PathBuf> {
    let home = Path::new(
        setting
            .filter(|setting| !setting.trim().is_empty())
            .unwrap_or("~/.dsh"),
    );
    match home.strip_prefix("~") {
        Ok(rest) => Some(user_folder?.join(rest)),
        Err(_) => Some(home.to_owned()),
    }
}

/// The home that this process's user means. `setting` stands in for `$DSH_HOME`.
pub fn own_home(setting: Option<String>) -> Option<PathBuf> {
    let setting = setting.or_else(|| std::env::var("DSH_HOME").ok());
    home_from(setting.as_deref(), std::env::home_dir().as_deref())
}

/// One spelling for each file or folder, where it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let resolved = dunce::canonicalize(path).or_else(|_| std::path::absolute(path));
    resolved.unwrap_or_else(|_| path.to_owned())
}

/// The format version in a log's file name, or `None` if the host would not open a file of that name. When the host
/// upgrades a session, it writes a new *generation* beside the old one.
pub fn generation(path: &Path) -> Option<u64> {
    let name = path.file_name()?.to_str()?.strip_prefix("session")?;
    match name
        .strip_suffix(".zstd")
        .unwrap_or(name)
        .strip_suffix(".jsonl")?
    {
        "" => Some(0),
        version => version.strip_prefix(".v")?.parse().ok(),
    }
}

/// A file with a log's extension is never taken for plain text.
pub fn expectation(path: &Path) -> Expect {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl" | "zstd" | "zst") => Expect::Log,
        _ => Expect::Anything,
    }
}

pub fn sha256_hex(digest: Sha256) -> String {
    digest
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// A file to work on.
#[derive(Clone)]
pub struct Target {
    /// Absolute, but with links as the user gave them, which is how the host sees it.
    pub path: PathBuf,
    /// The DSH home that it is in; failing that, the one that the command was given.
    pub home: PathBuf,
}

impl Target {
    pub fn new(path: &Path, default_home: &Path) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let home_of = |log: &Path| {
            let root = log
                .ancestors()
                .nth(3)
                .filter(|root| root.ends_with("sessions"));
            generation(log).and(root?.parent()).map(Path::to_owned)
        };
        let in_default = || resolved(&path).starts_with(resolved(&default_home.join("sessions")));
        let home = if in_default() {
            None
        } else {
            home_of(&path).or_else(|| home_of(&resolved(&path)))
        };
        Self {
            home: resolved(home.as_deref().unwrap_or(default_home)),
            path,
        }
    }

    /// The folder of the session, if a host may have this file open.
    pub fn session_folder(&self) -> Option<&Path> {
        generation(&self.path).and(self.path.parent())
    }

    /// Fails if the host no longer reads this file.
    pub fn check_live(&self, session_id: &str) -> Result<(), Problem> {
        let Some(folder) = self.session_folder() else {
            return Ok(());
        };
        let marker = format!("{}.json", sha256_hex(Sha256::new_with_prefix(session_id)));
        if folder
            .ancestors()
            .nth(2)
            .is_some_and(|root| root.join(".segments").join(marker).exists())
        {
            return Err(Problem::MovedToSqlite);
        }
        let newest = files_in(folder)?
            .into_iter()
            .max_by_key(|file| generation(file));
        match newest.filter(|newest| generation(newest) > generation(&self.path)) {
            Some(newer) => Err(Problem::Superseded(newer)),
            None => Ok(()),
        }
    }

    /// The host's cache of values derived from this log. The host would not notice that a clean has made it stale.
    pub fn projection_cache(&self) -> Option<PathBuf> {
        let folder = resolved(self.session_folder()?);
        let mut name = folder.file_name()?.to_owned();
        name.push(".json");
        let is_in_home = folder.starts_with(resolved(&self.home.join("sessions")));
        is_in_home.then(|| {
            self.home
                .join("storages/session_projcache/sessions")
                .join(name)
        })
    }
}

/// The logs under a folder, and the places in it that could not be read.
pub fn logs_under(folder: &Path) -> (Vec<PathBuf>, Vec<(PathBuf, io::Error)>) {
    // The rest of a home holds packages, and other tools' backups of the same logs.
    let is_home = folder.join("sessions").is_dir() && folder.join("profiles").is_dir();
    let root = if is_home {
        folder.join("sessions")
    } else {
        folder.to_owned()
    };
    let (mut logs, mut failures) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(root) {
        match entry {
            Ok(entry) if entry.path().is_dir() => match logs_in(entry.path()) {
                Ok(found) => logs.extend(found),
                Err(error) => failures.push((entry.into_path(), error)),
            },
            Ok(_) => {}
            Err(error) => failures.push((error.path().unwrap_or(folder).to_owned(), error.into())),
        }
    }
    failures.dedup_by(|one, other| one.0 == other.0);
    (logs, failures)
}

/// In a session's folder, the newest generation; elsewhere, logs that were copied out under other names.
fn logs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = files_in(folder)?;
    let is_copy = |file: &Path| {
        let session = || survey::identify(File::open(file)?);
        expectation(file) == Expect::Log && !matches!(session(), Ok(None))
    };
    match files.iter().filter_map(|file| generation(file)).max() {
        Some(newest) => files.retain(|file| generation(file) == Some(newest)),
        None => files.retain(|file| is_copy(file)),
    }
    Ok(files)
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file());
    Ok(paths)
}
