//! Reads a new log back and compares it with the old one, which the survey has checked.
//!
//! What was copied must be the same bytes. What was rewritten must decode, and have the same rows by sequence number.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Seek};

use super::Problem;
use super::reader::Reader;
use super::rewrite::Rewritten;
use super::row::{self, Row};

const COMPARED_BYTES: u64 = 128 << 10;

pub fn verify(
    mut old: impl Read + Seek,
    mut new: impl Read + Seek,
    rewritten: &[Rewritten],
) -> Result<(), Problem> {
    old.rewind()?;
    new.rewind()?;
    let mut position = 0;
    for frames in rewritten {
        let copied = frames.old.start - position;
        same_bytes(old.by_ref().take(copied), new.by_ref().take(copied))?;
        let old_rows = outline(old.by_ref().take(frames.old.end - frames.old.start))?;
        if outline(new.by_ref().take(frames.new_bytes))? != old_rows {
            return Err(Problem::ReadBack);
        }
        position = frames.old.end;
    }
    same_bytes(old, new)
}

pub fn same_bytes(mut old: impl Read, mut new: impl Read) -> Result<(), Problem> {
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    loop {
        old.by_ref()
            .take(COMPARED_BYTES)
            .read_to_end(&mut expected)?;
        new.by_ref().take(COMPARED_BYTES).read_to_end(&mut found)?;
        if expected != found {
            return Err(Problem::ReadBack);
        }
        if found.is_empty() {
            return Ok(());
        }
        expected.clear();
        found.clear();
    }
}

/// A hash of the rows in some whole frames, which an edit to the text of an event does not change.
fn outline(frames: impl Read) -> Result<u64, Problem> {
    let mut reader = Reader::new(frames, 0)?;
    let mut hasher = DefaultHasher::new();
    let mut frame = 0;
    for batch in &mut reader {
        for (place, line) in batch.rows() {
            let starts_frame = std::mem::replace(&mut frame, place.frame) != place.frame;
            let event = simdutf8::basic::from_utf8(line)
                .ok()
                .map(row::trimmed)
                .and_then(Row::parse);
            let row = event
                .map(|event| (event.seq, event.events, line.last()))
                .ok_or(line);
            (starts_frame, row).hash(&mut hasher);
        }
    }
    let ending = reader.ending();
    if ending.torn || ending.flaw.is_some() {
        return Err(Problem::ReadBack);
    }
    Ok(hasher.finish())
}
