//! Folders and files that only their owner can read. On Windows they inherit the rules of the user's profile.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// The folder in a DSH home that holds everything this package stores.
pub fn store(home: &Path) -> PathBuf {
    home.join("stream-guard")
}

pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Options that open a file to read and write, and create it if need be.
pub fn file() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true);
    options
}

/// Gives `file` the owner and group of another, as far as this user may.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn give_owner(file: &File, other: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(file, Some(other.uid()), Some(other.gid()));
    }
}
