//! Wanted repetition: content that was cut once and came back needs several times the evidence.

use super::Loop;
use super::history::Recent;
use super::units::{class, trim};

/// How many times the evidence. With the defaults, a sentence can be said for 3,600 characters.
const FACTOR: usize = 6;
/// How much of a loop is searched for an earlier sample.
const SEARCHED_UNITS: usize = 16 << 10;

pub struct Tolerance {
    samples: Vec<Vec<u16>>,
    base_evidence: usize,
    spared: Option<Spared>,
}

/// A repetition that is being let through.
struct Spared {
    first: Box<Loop>,
    last_at: usize,
}

impl Tolerance {
    pub fn new(samples: &[String], base_evidence: usize) -> Self {
        let samples = Vec::from_iter(samples.iter().map(|sample| sample.encode_utf16().collect()));
        Self {
            samples,
            base_evidence,
            spared: None,
        }
    }

    /// Returns the loop if it stands. The rules start afresh after each, so a long repetition comes here many times.
    pub fn judge(&mut self, found: Box<Loop>, recent: Recent) -> Option<Box<Loop>> {
        let text = recent.last((2 * (found.at - found.cut)).min(SEARCHED_UNITS));
        if !self
            .samples
            .iter()
            .any(|sample| holds_most_of(text, sample))
        {
            return Some(found);
        }
        let at = found.at;
        let goes_on = |spared: &Spared| {
            found.cut.saturating_sub(spared.last_at) <= (at - found.cut).max(self.base_evidence)
        };
        let mut first = self
            .spared
            .take()
            .filter(goes_on)
            .map_or(found, |spared| spared.first);
        if at - first.cut < FACTOR * (first.at - first.cut).max(self.base_evidence) {
            self.spared = Some(Spared { first, last_at: at });
            return None;
        }
        first.at = at;
        Some(first)
    }
}

/// Compares phrase by phrase, since the order and the numbers may have changed.
fn holds_most_of(text: &[u16], sample: &[u16]) -> bool {
    let holds = |piece: &[u16]| {
        !piece.is_empty() && text.windows(piece.len()).any(|window| window == piece)
    };
    let (mut held, mut total) = (0, 0);
    for phrase in sample.split(|&unit| class(unit).is_mark()).map(trim) {
        total += phrase.len();
        held += if holds(phrase) { phrase.len() } else { 0 };
    }
    if total == 0 {
        holds(sample)
    } else {
        2 * held >= total
    }
}
