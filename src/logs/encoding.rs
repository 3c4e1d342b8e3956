//! Files as Windows saves them: with a byte-order mark, and from PowerShell in UTF-16.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Problem, memory};

pub const BOM: char = '\u{feff}';

/// Turns UTF-16 with a byte-order mark into UTF-8 without one. All other bytes pass as they are.
pub fn decoded(input: impl Read + Send) -> impl Read + Send {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .build(input)
}

/// Reads a whole small text file, less its byte-order mark.
pub fn read_text(input: impl Read + Send) -> Result<String, Problem> {
    let bytes = read_limited(decoded(input))?;
    Ok(as_text(&bytes)?.trim_start_matches(BOM).to_owned())
}

/// Reads to the end of an input that has to be held whole.
pub fn read_limited(input: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    input
        .take(super::MAX_ROW_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > super::MAX_ROW_BYTES {
        return Err(Problem::TooLong);
    }
    Ok(bytes)
}

pub fn as_text(bytes: &[u8]) -> Result<&str, Problem> {
    // A NUL is valid UTF-8, but means a binary file or UTF-16 without its mark.
    let text = simdutf8::basic::from_utf8(bytes).ok();
    text.filter(|text| !text.contains('\0'))
        .ok_or(Problem::NotText)
}

/// The byte order of a UTF-16 file, so that it can be written back as it was saved.
#[derive(Clone, Copy)]
pub struct Utf16(fn(u16) -> [u8; 2]);

impl Utf16 {
    pub fn of(file: &[u8]) -> Option<Self> {
        match file {
            [0xff, 0xfe, ..] => Some(Self(u16::to_le_bytes)),
            [0xfe, 0xff, ..] => Some(Self(u16::to_be_bytes)),
            _ => None,
        }
    }

    /// Refuses a file that would not be encoded again to the same bytes.
    pub fn decode(self, file: &[u8]) -> Result<Vec<u8>, Problem> {
        let text = read_limited(decoded(file))?;
        if self.encode(&text)? != file {
            return Err(Problem::NotText);
        }
        Ok(text)
    }

    pub fn encode(self, text: &[u8]) -> Result<Vec<u8>, Problem> {
        let mut file = Vec::new();
        memory::reserve(&mut file, 2 * text.len() + 2)?;
        let text = String::from_utf8_lossy(text);
        let units = [BOM as u16].into_iter().chain(text.encode_utf16());
        file.extend(units.flat_map(self.0));
        Ok(file)
    }
}
