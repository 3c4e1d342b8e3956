//! Short descriptions, on one line, of what repeats.

use std::collections::VecDeque;

use super::Call;
use super::words::tail;
use crate::units::{MAX_SAMPLE_UNITS, is_space, start, trim};

const LISTED_CALLS: usize = 4;

const SPACE: u16 = b' ' as u16;
const ELLIPSIS: u16 = '…' as u16;
const SEPARATOR: [u16; 2] = [b';' as u16, SPACE];

/// The last few different calls of a stretch.
#[derive(Default)]
pub struct Samples(VecDeque<(u64, Vec<u16>)>);

impl Samples {
    pub fn add(&mut self, call: &Call, meaning: u64) {
        if self.0.iter().all(|(listed, _)| *listed != meaning) {
            if self.0.len() == LISTED_CALLS {
                self.0.pop_front();
            }
            self.0.push_back((meaning, of_call(call)));
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn list(&self) -> Vec<u16> {
        let room = (MAX_SAMPLE_UNITS + SEPARATOR.len()) / self.0.len().max(1) - SEPARATOR.len();
        Vec::from_iter(self.0.iter().map(|(_, call)| shorten(call, room))).join(&SEPARATOR[..])
    }
}

pub fn of_call(call: &Call) -> Vec<u16> {
    of_text(&[of_text(call.name), of_text(call.arguments)].join(&SPACE))
}

pub fn of_error(call: &Call) -> Vec<u16> {
    let error = of_text(call.result.unwrap_or_default());
    of_text(&[of_text(call.name), error].join(&[b':'.into(), SPACE][..]))
}

pub fn of_text(text: &[u16]) -> Vec<u16> {
    let mut line = shorten(trim(text), MAX_SAMPLE_UNITS);
    for unit in line
        .iter_mut()
        .filter(|unit| **unit < SPACE || is_space(**unit))
    {
        *unit = SPACE;
    }
    line.dedup_by(|unit, before| [*unit, *before] == [SPACE; 2]);
    line
}

/// Leaves out the middle, since a path and a traceback say most at their ends. No surrogate pair is split.
fn shorten(text: &[u16], units: usize) -> Vec<u16> {
    if text.len() <= units {
        return text.to_vec();
    }
    let (head, mut end) = (start(text, units / 2), tail(text, (units - 1) / 2));
    if let [0xdc00..0xe000, whole @ ..] = end {
        end = whole;
    }
    [head, end].join(&ELLIPSIS)
}
