//! Tells whether any program has a file open for writing, whatever that program is called.
//!
//! Each system has its own way. Linux grants a read lease only on a file that has no writer, and makes a later writer
//! wait. Windows opens a file with writing denied only if it has no writer, and turns later ones away. Elsewhere, and
//! on file systems without leases, `lsof` is asked, which keeps no one out.

use std::fs::File;
use std::path::Path;

use super::Problem;

/// An open file that had no writer when the watch began.
pub struct Watch {
    pub file: File,
    /// Whether the system keeps writers out until this is dropped.
    pub excludes_writers: bool,
}

#[cfg(windows)]
impl Watch {
    pub fn start(path: &Path) -> Result<Self, Problem> {
        use std::os::windows::fs::OpenOptionsExt;
        const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
        const SHARING_VIOLATION: i32 =
            windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION as i32;
        match File::options()
            .read(true)
            .share_mode(SHARE_READ_AND_DELETE)
            .open(path)
        {
            Ok(file) => Ok(Self {
                file,
                excludes_writers: true,
            }),
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                Err(Problem::OpenForWriting)
            }
            Err(error) => Err(error.into()),
        }
    }

    pub fn has_waiting_writer(&self) -> bool {
        false
    }
}

#[cfg(not(windows))]
impl Watch {
    pub fn start(path: &Path) -> Result<Self, Problem> {
        let file = File::open(path)?;
        let excludes_writers = lease::take(&file)?;
        if !excludes_writers && lsof_lists_a_writer(path) {
            return Err(Problem::OpenForWriting);
        }
        Ok(Self {
            file,
            excludes_writers,
        })
    }

    pub fn has_waiting_writer(&self) -> bool {
        self.excludes_writers && !lease::is_unchallenged(&self.file)
    }
}

/// False also where there is no `lsof`. `path` is absolute.
#[cfg(not(windows))]
fn lsof_lists_a_writer(path: &Path) -> bool {
    let program = if cfg!(target_vendor = "apple") {
        "/usr/sbin/lsof"
    } else {
        "lsof"
    };
    // Each descriptor gives a line with its access: `ar` to read, `aw` to write, `au` for both.
    let output = std::process::Command::new(program)
        .args(["-w", "-n", "-F", "a", "--"])
        .arg(path)
        .output();
    output.is_ok_and(|output| {
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .any(|line| matches!(line, "aw" | "au"))
    })
}

#[cfg(any(target_os = "linux", target_os = "android"))]
#[allow(unsafe_code)]
mod lease {
    use std::fs::File;
    use std::io::{Error, ErrorKind};
    use std::mem::MaybeUninit;
    use std::os::fd::AsRawFd;

    use libc::{F_GETLEASE, F_RDLCK, F_SETLEASE, SIGURG, c_int};

    use super::Problem;

    const F_SETSIG: c_int = 10;
    /// NFS, CIFS and SMB2 answer "busy" whenever their server has not lent them the file.
    const NETWORK_FILE_SYSTEMS: [u32; 3] = [0x6969, 0xff53_4d42, 0xfe53_4d42];

    /// False if this file system, or this user, cannot have a lease.
    pub fn take(file: &File) -> Result<bool, Problem> {
        // A writer's arrival is signalled. The default, SIGIO, would end the process; SIGURG is ignored.
        let taken =
            control(file, F_SETSIG, SIGURG).and_then(|_| control(file, F_SETLEASE, F_RDLCK));
        match taken {
            Err(error) if error.kind() == ErrorKind::WouldBlock && !is_on_a_network(file) => {
                Err(Problem::OpenForWriting)
            }
            taken => Ok(taken.is_ok()),
        }
    }

    pub fn is_unchallenged(file: &File) -> bool {
        control(file, F_GETLEASE, 0).is_ok_and(|lease| lease == F_RDLCK)
    }

    fn control(file: &File, command: c_int, argument: c_int) -> Result<c_int, Error> {
        // SAFETY: the descriptor is open, and each command in this module takes an integer, not a pointer.
        match unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } {
            -1 => Err(Error::last_os_error()),
            result => Ok(result),
        }
    }

    fn is_on_a_network(file: &File) -> bool {
        let mut facts = MaybeUninit::<libc::statfs>::uninit();
        // SAFETY: the descriptor is open, and `facts` is read only after the call has filled it.
        unsafe {
            libc::fstatfs(file.as_raw_fd(), facts.as_mut_ptr()) == 0
                && NETWORK_FILE_SYSTEMS.contains(&(facts.assume_init().f_type as u32))
        }
    }
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android")))]
mod lease {
    use super::{File, Problem};

    pub fn take(_: &File) -> Result<bool, Problem> {
        Ok(false)
    }

    pub fn is_unchallenged(_: &File) -> bool {
        false
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn lsof_tells_a_writer_from_a_reader() {
        if std::process::Command::new("lsof")
            .arg("-v")
            .output()
            .is_err()
        {
            return eprintln!("skipped: there is no lsof");
        }
        let folder = tempfile::tempdir().unwrap();
        let [read, written] = ["read", "会话 written"].map(|name| folder.path().join(name));
        std::fs::write(&read, "").unwrap();
        let _open = (File::open(&read).unwrap(), File::create(&written).unwrap());
        assert!(lsof_lists_a_writer(&written) && !lsof_lists_a_writer(&read));
    }
}
