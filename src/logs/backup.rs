//! Backups: a folder for each cleaned file, under `<home>/stream-guard/backups/`.
//!
//! The Nth clean leaves `N.bak`, the file as it was, and then `N.json`, a [`Record`]. Whether that clean went on to
//! replace the file is not stored, since a kill could leave such a flag wrong. `undo` tells it from the file's hash.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::layout::{Target, resolved, sha256_hex};
use super::staged::{Fingerprint, Staged, remove_if_present, sync_parent};
use super::{Problem, lock, private};

pub(super) const FORMAT_VERSION: u64 = 1;

#[derive(Deserialize, Serialize)]
pub struct Record {
    pub v: u64,
    /// Relative to the home for a session in it, so that the home can be moved; otherwise absolute.
    pub path: String,
    /// When the file was cleaned, in RFC 3339.
    pub time: String,
    pub session: Option<String>,
    pub title: Option<String>,
    pub(super) before: Fingerprint,
    pub(super) after: Fingerprint,
}

impl Record {
    /// The size of the backup.
    pub fn bytes(&self) -> u64 {
        self.before.bytes
    }
}

/// The backups of one file.
pub struct Backups {
    folder: PathBuf,
}

fn root(home: &Path) -> PathBuf {
    private::store(home).join("backups")
}

/// The form of a file's path that its records hold.
pub(super) fn recorded_path(target: &Target) -> String {
    let path = resolved(&target.path);
    match path.strip_prefix(resolved(&target.home.join("sessions"))) {
        Ok(inside) => inside.iter().fold("sessions".into(), |path, name| {
            format!("{path}/{}", name.display())
        }),
        Err(_) => path.display().to_string(),
    }
}

impl Backups {
    pub fn of(target: &Target) -> Self {
        let hash = sha256_hex(Sha256::new_with_prefix(recorded_path(target)));
        Self {
            folder: root(&target.home).join(&hash[..24]),
        }
    }

    /// Those of every file that was cleaned with this home.
    pub fn all(home: &Path) -> io::Result<Vec<Self>> {
        let folders = entries(&root(home))?
            .into_iter()
            .filter(|entry| entry.is_dir());
        Ok(folders.map(|folder| Self { folder }).collect())
    }

    /// Keeps a second run of the command away from this file.
    pub(super) fn lock(&self) -> Result<File, Problem> {
        private::create_folder(&self.folder)?;
        self.folder.ancestors().take(3).for_each(sync_parent);
        lock::lock_file(&self.folder.join("lock"))
    }

    pub fn newest(&self) -> Result<Option<Record>, Problem> {
        Ok(self.records()?.into_iter().next().map(|(_, record)| record))
    }

    /// Each record with its number, the newest first.
    pub(super) fn records(&self) -> Result<Vec<(u64, Record)>, Problem> {
        let number = |path: &PathBuf| {
            path.file_name()?
                .to_str()?
                .strip_suffix(".json")?
                .parse()
                .ok()
        };
        let mut numbers: Vec<u64> = entries(&self.folder)?.iter().filter_map(number).collect();
        numbers.sort_unstable();
        let read = |number| {
            let path = self.file(number, "json");
            match serde_json::from_slice::<Record>(&fs::read(&path)?) {
                Ok(record) if record.v == FORMAT_VERSION => Ok((number, record)),
                _ => Err(Problem::BadBackup(path)),
            }
        };
        numbers.into_iter().rev().map(read).collect()
    }

    pub(super) fn copy(&self, number: u64) -> PathBuf {
        self.file(number, "bak")
    }

    /// Where the host's projection cache is set aside.
    pub(super) fn cache(&self, number: u64) -> PathBuf {
        self.file(number, "cache")
    }

    pub(super) fn add(&self, number: u64, record: &Record) -> io::Result<()> {
        let mut staged = Staged::beside(&self.file(number, "json"))?;
        staged.file.write_all(&serde_json::to_vec_pretty(record)?)?;
        staged.commit()
    }

    /// The record goes first, so that none is ever without its copy.
    pub(super) fn remove(&self, number: u64) -> io::Result<()> {
        let files = [
            self.file(number, "json"),
            self.copy(number),
            self.cache(number),
        ];
        files.iter().try_for_each(|file| remove_if_present(file))
    }

    fn file(&self, number: u64, extension: &str) -> PathBuf {
        self.folder.join(format!("{number}.{extension}"))
    }
}

/// The paths in a folder; none if it does not exist.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}
