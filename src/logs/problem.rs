//! Why a file is left alone. The command words these in the user's language.

use std::io;
use std::path::PathBuf;

#[derive(Debug)]
pub enum Problem {
    Io(io::Error),
    /// Named or shaped like a log, but the first row is no session header.
    NoHeader,
    /// Neither UTF-8 nor UTF-16 text.
    NotText,
    UnknownVersion(u64),
    /// The frame at this file offset does not decode, or ends inside a row.
    BadFrame(u64),
    /// The first frame holds more than the header, so the host hides the session.
    SharedHeaderFrame,
    BadRow {
        line: u64,
    },
    SequenceGap {
        line: u64,
    },
    TooLong,
    /// A row is within the limit, but the process may not have the memory for it.
    NoMemory,
    /// The stream records of the message with this `seq` are not those of its blocks.
    StreamMismatch(u64),
    /// The host now reads this newer file of the same session.
    Superseded(PathBuf),
    MovedToSqlite,
    Locked,
    OpenForWriting,
    /// The file changed while it was being worked on.
    Changing,
    /// What was written did not read back as it should.
    ReadBack,
    /// What a clean left has been edited since, and not just added to; this is the backup.
    Changed(PathBuf),
    NoBackup,
    /// This backup is damaged, or from a later release.
    BadBackup(PathBuf),
}

impl Problem {
    /// The name that scripts see.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) | Self::ReadBack => "io",
            Self::NoHeader | Self::NotText => "not-a-log",
            Self::UnknownVersion(_) => "unknown-version",
            Self::BadFrame(_)
            | Self::SharedHeaderFrame
            | Self::BadRow { .. }
            | Self::SequenceGap { .. }
            | Self::StreamMismatch(_) => "corrupt",
            Self::TooLong | Self::NoMemory => "too-long",
            Self::Superseded(_) => "superseded",
            Self::MovedToSqlite => "sqlite",
            Self::Locked | Self::OpenForWriting | Self::Changing => "in-use",
            Self::Changed(_) | Self::NoBackup | Self::BadBackup(_) => "cannot-undo",
        }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::OutOfMemory => Self::NoMemory,
            _ => Self::Io(error),
        }
    }
}
