//! Stored DSH session logs, and plain text files: finding loops and markup in them, and taking those out safely.
//!
//! A file is read twice. [`survey`] checks every row and notes where the affected messages lie; [`rewrite`] decodes
//! only the frames that hold them and copies the rest as they are. [`change`] puts the result in place of the file.
//! [`undo`] puts the old content back.
//!
//! A log is JSON Lines: a header, and then a *row* for each event, numbered by `seq`. A compressed log is a series of
//! zstd *frames*, each holding whole rows. A crash can leave the last frame or row *torn*, that is, half written. The
//! *host* is DSH, and its *home* is the folder that holds its sessions.

pub mod backup;
pub mod change;
mod conversation;
mod deltas;
mod edit;
pub mod encoding;
pub mod finding;
pub mod hosts;
mod incoming;
pub mod layout;
mod lock;
mod memory;
mod part;
pub mod piece;
pub mod private;
mod problem;
mod reader;
pub mod replace;
mod rewrite;
pub(crate) mod row;
mod signature;
mod staged;
pub mod stretches;
pub mod survey;
#[cfg(test)]
mod tests;
mod text;
pub mod undo;
mod verify;
mod writers;

use std::io::Cursor;

use crate::language::Language;
use crate::options::Settings;
use encoding::Utf16;
pub use problem::Problem;
pub use reader::MAX_ROW_BYTES;
use survey::Expect;

/// What a clean works with.
#[derive(Clone)]
pub struct Cleaner {
    pub settings: Settings,
    /// The language of the markers.
    pub language: Language,
}

impl Cleaner {
    pub fn new(settings: Settings, language: Language) -> Self {
        Self { settings, language }
    }
}

impl Default for Cleaner {
    fn default() -> Self {
        Self::new(Settings::default(), Language::English)
    }
}

/// Cleans a log or a text that is in memory. Healthy input comes back as it is.
pub fn clean_bytes(input: &[u8], cleaner: &Cleaner) -> Result<Vec<u8>, Problem> {
    let mut survey = survey::survey(input, Expect::Anything, &cleaner.settings)?;
    if let Some(flaw) = survey.flaw.take() {
        return Err(flaw);
    }
    if survey.findings.is_empty() {
        let mut same = Vec::new();
        return memory::append(&mut same, input).map(|()| same);
    }
    let utf16 = Utf16::of(input);
    let decoded = utf16.map(|utf16| utf16.decode(input)).transpose()?;
    let source = decoded.as_deref().unwrap_or(input);
    let output = match survey.session {
        Some(_) => {
            let mut output = Cursor::new(Vec::new());
            memory::reserve(output.get_mut(), source.len())?;
            let rewritten =
                rewrite::rewrite(Cursor::new(source), &mut output, &survey.affected, cleaner)?;
            verify::verify(Cursor::new(source), &mut output, &rewritten)?;
            output.into_inner()
        }
        None => {
            let _room = memory::room_to_repair(source.len())?;
            text::cleaned(source, cleaner)?.into_bytes()
        }
    };
    Ok(match utf16 {
        Some(utf16) => utf16.encode(&output)?,
        None => output,
    })
}
