//! Folders and files that only their owner can read. On Windows they inherit the rules of the user's profile.
//!
//! What is created here belongs to the owner of the folder that it is in, so that a run as root leaves nothing in a
//! user's home that the user cannot open.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// The folder in a DSH home that holds everything this package stores.
pub fn store(home: &Path) -> PathBuf {
    home.join("stream-guard")
}

/// Creates a folder, and those above it, unless it is there.
pub fn create_folder(path: &Path) -> io::Result<()> {
    if path.as_os_str().is_empty() || path.is_dir() {
        return Ok(());
    }
    path.parent().map_or(Ok(()), create_folder)?;
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    match builder.create(path) {
        Ok(()) => inherit_owner(path),
        // Another thread or process was quicker.
        Err(_) if path.is_dir() => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Creates a file that is not there yet, open to read and write.
pub fn create_file(path: &Path) -> io::Result<File> {
    let file = file().create_new(true).open(path)?;
    inherit_owner(path);
    Ok(file)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn inherit_owner(path: &Path) {
    #[cfg(unix)]
    if let Some(Ok(folder)) = path.parent().map(Path::metadata) {
        use std::os::unix::fs::{MetadataExt, lchown};
        _ = lchown(path, Some(folder.uid()), Some(folder.gid()));
    }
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
