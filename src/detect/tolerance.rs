//! Repetition that may be wanted: it came back after a cut, or the user has said that it is no loop.

use super::Loop;
use super::extent::Shape;
use super::history::Recent;
use super::units::{class, trim};
use crate::kind::Kind;
use crate::options::Settings;

/// Content that was cut once needs this many times the evidence. With the defaults, that is at least 3,600 units.
const FACTOR: usize = 6;
/// After any cut, an answer whose lines differ is let through up to here, whatever lists it holds.
const RESUMED_ANSWER_UNITS: usize = 66_000;
/// How long a repetition that the user has allowed may get.
const ALLOWED_UNITS: usize = 256_000;
/// How much of a loop is searched for an earlier sample.
const SEARCHED_UNITS: usize = 16 << 10;

#[derive(Default)]
pub struct Tolerance {
    tolerated: Vec<Vec<u16>>,
    allowed: Vec<Vec<u16>>,
    is_resumed_answer: bool,
    base_evidence: usize,
    spared: Option<Spared>,
}

/// A repetition that is being let through.
struct Spared {
    first: Box<Loop>,
    last_at: usize,
}

impl Tolerance {
    pub fn new(settings: &Settings, kind: Kind, base_evidence: usize) -> Self {
        let encoded = |samples: &[String]| {
            Vec::from_iter(samples.iter().map(|sample| sample.encode_utf16().collect()))
        };
        Self {
            tolerated: encoded(&settings.tolerate),
            allowed: encoded(&settings.allowed),
            is_resumed_answer: kind == Kind::Text && !settings.tolerate.is_empty(),
            base_evidence,
            spared: None,
        }
    }

    /// Returns the loop if it stands. The rules start afresh after each, so a long repetition comes here many times.
    pub fn judge(&mut self, found: Box<Loop>, recent: Recent) -> Option<Box<Loop>> {
        if self.is_resumed_answer && found.is_varied && found.at <= RESUMED_ANSWER_UNITS {
            return None;
        }
        let (at, length) = (found.at, found.at - found.start);
        let text = recent.last((2 * length).min(SEARCHED_UNITS));
        let is_among = |samples: &[Vec<u16>]| samples.iter().any(|it| holds_most_of(text, it));
        let is_allowed = is_among(&self.allowed);
        if !is_allowed && !is_among(&self.tolerated) {
            return Some(found);
        }
        let goes_on = |spared: &Spared| {
            found.start.saturating_sub(spared.last_at) <= length.max(self.base_evidence)
        };
        let earlier = self.spared.take().filter(goes_on);
        let mut first = earlier.map_or(found, |spared| spared.first);
        let limit = FACTOR * (first.at - first.start).max(self.base_evidence);
        if at - first.start
            < if is_allowed {
                limit.max(ALLOWED_UNITS)
            } else {
                limit
            }
        {
            self.spared = Some(Spared { first, last_at: at });
            return None;
        }
        // Other text may lie between the findings, which breaks an exact period.
        if let Shape::Periodic(period) = first.shape {
            let text = recent.since(first.cut);
            if text
                .iter()
                .zip(&text[period.min(text.len())..])
                .any(|(one, next)| one != next)
            {
                first.shape = Shape::Recurring;
            }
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
