//! A file that is written beside its destination and takes its place in one step.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::layout::sha256_hex;
use super::private;

pub struct Staged {
    pub file: File,
    /// A fixed name, so that a later run clears away what a killed one left. The caller holds a lock.
    path: PathBuf,
    destination: PathBuf,
}

impl Staged {
    pub fn beside(destination: &Path) -> io::Result<Self> {
        let mut path = OsString::from(destination);
        path.push(".stream-guard.tmp");
        remove_if_present(path.as_ref())?;
        let file = private::create_file(path.as_ref())?;
        Ok(Self {
            file,
            path: path.into(),
            destination: destination.to_owned(),
        })
    }

    /// Takes on a file's owner and permissions, and its time, by which the host orders sessions.
    pub fn resemble(&self, original: &Metadata) -> io::Result<()> {
        private::give_owner(&self.file, original);
        self.file.set_modified(original.modified()?)?;
        self.file.set_permissions(original.permissions())
    }

    pub fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        self.rename()?;
        sync_parent(&self.destination);
        Ok(())
    }

    /// The middle step of a commit, for a caller that has to act right before and after it.
    pub fn rename(&self) -> io::Result<()> {
        fs::rename(&self.path, &self.destination)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// Makes a new name outlast a power cut. Windows and some file systems have no such call.
pub fn sync_parent(path: &Path) {
    _ = path.parent().map(|folder| File::open(folder)?.sync_all());
}

pub fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Fingerprint {
    pub bytes: u64,
    sha256: String,
}

impl Fingerprint {
    pub fn of(mut file: &File) -> io::Result<Self> {
        file.rewind()?;
        Self::read(file)
    }

    pub fn read(input: impl Read) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(128 << 10, input);
        let (mut digest, mut bytes) = (Sha256::new(), 0);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            digest.update(chunk);
            reader.consume(length);
            bytes += length as u64;
        }
        Ok(Self {
            bytes,
            sha256: sha256_hex(digest),
        })
    }
}
