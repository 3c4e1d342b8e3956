//! The lock that a host holds on a session while it writes to it. The system releases it if its holder dies.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use fs4::{FileExt, TryLockError};

use super::{Problem, private};

const LOCK_NAME: &str = "session.lock";

/// Locks a file, which is created if need be and never removed, until the result is dropped.
pub fn lock_file(path: &Path) -> Result<File, Problem> {
    let file = match private::create_file(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            private::file().create(false).open(path)?
        }
        created => created?,
    };
    match FileExt::try_lock(&file) {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Problem::Locked),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

#[cfg(not(windows))]
pub fn lock_session(folder: &Path) -> Result<impl Sized + use<>, Problem> {
    lock_file(&folder.join(LOCK_NAME))
}

#[cfg(windows)]
pub fn lock_session(folder: &Path) -> Result<impl Sized + use<>, Problem> {
    // The host may know the folder by the path that we were given, or by the one behind a link or short name.
    let mut names = Vec::from([folder, &super::layout::resolved(folder)].map(semaphore_name));
    names.dedup();
    names
        .iter()
        .map(|name| windows::Semaphore::acquire(name))
        .collect::<Result<Vec<_>, _>>()
}

#[cfg(any(windows, test))]
fn semaphore_name(folder: &Path) -> String {
    use sha2::{Digest, Sha256};
    let path = folder.join(LOCK_NAME).to_string_lossy().to_lowercase();
    format!(
        r"Local\dsh-session-lock-{}",
        super::layout::sha256_hex(Sha256::new_with_prefix(path))
    )
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use std::io::Error;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::ptr::{null, null_mut};

    use windows_sys::Win32::Foundation::{WAIT_OBJECT_0, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        CreateSemaphoreW, ReleaseSemaphore, WaitForSingleObject,
    };

    use super::Problem;

    pub struct Semaphore(OwnedHandle);

    impl Semaphore {
        pub fn acquire(name: &str) -> Result<Self, Problem> {
            let name: Vec<u16> = name.encode_utf16().chain([0]).collect();
            // SAFETY: the name ends in a NUL and outlives the call.
            let raw = unsafe { CreateSemaphoreW(null(), 1, 1, name.as_ptr()) };
            if raw.is_null() {
                return Err(Error::last_os_error().into());
            }
            // SAFETY: the handle is open, and nothing else owns it.
            let handle = unsafe { OwnedHandle::from_raw_handle(raw) };
            // SAFETY: `handle` keeps it open.
            match unsafe { WaitForSingleObject(raw, 0) } {
                WAIT_OBJECT_0 => Ok(Self(handle)),
                WAIT_TIMEOUT => Err(Problem::Locked),
                _ => Err(Error::last_os_error().into()),
            }
        }
    }

    impl Drop for Semaphore {
        fn drop(&mut self) {
            // SAFETY: the handle is still open, and the pointer for the previous count may be null.
            unsafe { ReleaseSemaphore(self.0.as_raw_handle(), 1, null_mut()) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_has_one_holder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let held = lock_session(folder.path()).unwrap();
        assert!(matches!(lock_session(folder.path()), Err(Problem::Locked)));
        drop(held);
        assert!(lock_session(folder.path()).is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn the_semaphore_is_named_after_the_lower_cased_path() {
        let hash = "860c9e9cef26530fb3b34ccce6904d9a18556416455eaf9ce0642142198d1d7b";
        assert_eq!(
            semaphore_name(Path::new("/Users/É/会话")),
            format!(r"Local\dsh-session-lock-{hash}")
        );
    }
}
