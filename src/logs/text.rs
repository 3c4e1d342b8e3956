//! A plain text, taken as one answer of a model. Its byte-order mark and line endings are ignored, and kept.

use super::encoding::{BOM, as_text};
use super::finding::{Finding, difference, examine, mended};
use super::{Cleaner, Problem};
use crate::kind::Kind;
use crate::options::Settings;

const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;

pub fn findings(bytes: &[u8], settings: &Settings) -> Result<Vec<Finding>, Problem> {
    let saved: Vec<u16> = as_text(bytes)?.encode_utf16().collect();
    Ok(examine(&as_written(&saved), Kind::Text, settings))
}

pub fn cleaned(bytes: &[u8], cleaner: &Cleaner) -> Result<String, Problem> {
    let text = as_text(bytes)?;
    let mut saved: Vec<u16> = text.encode_utf16().collect();
    let old = as_written(&saved);
    if let Some(new) = mended(&old, Kind::Text, cleaner) {
        let (range, middle) = difference(&old, &new);
        let after = |count: usize| match count.checked_sub(1) {
            Some(last) => model_units(&saved)
                .nth(last)
                .map_or(saved.len(), |at| at + 1),
            None => usize::from(text.starts_with(BOM)),
        };
        let range = after(range.start)..after(range.end);
        let newline = newline(&saved);
        let lines: Vec<_> = middle.split(|&unit| unit == LF).collect();
        saved.splice(range, lines.join(newline));
    }
    Ok(String::from_utf16_lossy(&saved))
}

/// How the file ends its lines.
fn newline(saved: &[u16]) -> &'static [u16] {
    match saved.iter().position(|&unit| unit == LF) {
        Some(first) if saved[..first].ends_with(&[CR]) => &[CR, LF],
        None if saved.contains(&CR) => &[CR],
        _ => &[LF],
    }
}

/// The text as the model wrote it: with no byte-order mark, and with LF for each line ending.
fn as_written(saved: &[u16]) -> Vec<u16> {
    let ends_lines_with_cr = newline(saved) == [CR];
    let units = model_units(saved).map(|at| saved[at]);
    units
        .map(|unit| {
            if ends_lines_with_cr && unit == CR {
                LF
            } else {
                unit
            }
        })
        .collect()
}

/// The offsets of the units that the model wrote, as opposed to those that saving added.
fn model_units(saved: &[u16]) -> impl Iterator<Item = usize> {
    let start = usize::from(saved.first() == Some(&(BOM as u16)));
    (start..saved.len()).filter(|&at| !saved[at..].starts_with(&[CR, LF]))
}
