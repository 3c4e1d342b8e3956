//! What the targets share: the helpers of the unit tests, and a way to spell long, tag-rich texts in few bytes.

#[path = "../../src/sanitizer/tests/harness.rs"]
pub mod harness;
#[path = "../../src/logs/tests/sample.rs"]
pub mod sample;
#[path = "../../tests/core/streaming.rs"]
pub mod streaming;

use dsh_stream_guard::sanitizer;
use harness::PIECES;

const REPEAT: u8 = 0xFF;
const ANY_UNIT: u8 = 0xFE;

/// An ASCII byte is itself, and a higher one is one of [`PIECES`]. Two take the next two bytes: `ANY_UNIT` as a UTF-16
/// unit, and `REPEAT` as how many of the last units to copy and how often.
pub fn text(mut bytes: &[u8], max_units: usize) -> Vec<u16> {
    let mut text = Vec::new();
    while let Some(&byte) = bytes.split_off_first().filter(|_| text.len() < max_units) {
        let mut next = || bytes.split_off_first().map_or(0, |&byte| byte);
        match byte {
            ..0x80 => text.push(byte.into()),
            ANY_UNIT => text.push(u16::from_be_bytes([next(), next()])),
            REPEAT => {
                let start = text.len().saturating_sub(next().into());
                text.extend(text[start..].repeat(next().into()));
            }
            _ => text.extend(PIECES[usize::from(byte - 0x80) % PIECES.len()].encode_utf16()),
        }
    }
    text.truncate(max_units);
    text
}

/// Delta sizes from 1 to 64.
pub fn sizes(bytes: [u8; 3]) -> [usize; 3] {
    bytes.map(|byte| 1 + usize::from(byte % 64))
}
