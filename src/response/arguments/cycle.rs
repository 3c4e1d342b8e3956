//! Exact cycles: the same text, back to back, for thousands of units.
//!
//! A rolling hash covers the last `SPAN` units. A probe notes that hash at one place and waits for it to come again;
//! the distance is a period, which the probe follows for as long as the text obeys it. If the hash does not come
//! within the probe's `PATIENCE`, it notes a newer one. So a short patience finds short periods soon, and a long one
//! finds long periods.
//!
//! A grid of identical rows is an exact cycle too, and is reported once it is as long as `MIN_LENGTH`.

use super::window::{REACH, Window};
use super::{CYCLE_RULE, Finding, STRIDE};

/// In units of JSON. The check can come a stride late, and escapes can double that, which still makes less than 8,000.
const MIN_LENGTH: usize = 7_400;
/// Two copies are normal, such as a text before and after a change.
const MIN_COPIES: usize = 3;

/// The longest period that each probe finds.
const PATIENCE: [usize; 3] = [2_560, 6_144, 16_384];
const _: () = assert!(PATIENCE[2] + 2 * STRIDE <= REACH);

/// Longer than the repeats within a line or a row, so that those are not taken for the period.
const SPAN: usize = 499;
/// Multiplying by 9 takes a single cheap instruction.
const BASE: u32 = 9;
const OLDEST_WEIGHT: u32 = BASE.wrapping_pow(SPAN as u32);

#[derive(Default)]
pub struct Cycles {
    hash: u32,
    probes: [Probe; PATIENCE.len()],
}

#[derive(Default)]
enum Probe {
    #[default]
    Idle,
    /// For the hash that the text had at the offset `since`.
    Waiting { hash: u32, since: usize },
    /// The text repeats with this period, and is a loop if it still does at the offset `due`.
    Following { period: usize, due: usize },
}

impl Cycles {
    /// Reads the window from the offset `from`, which is at most a stride back.
    pub fn read<'a>(&mut self, window: &'a Window, from: usize) -> Option<Finding<'a>> {
        let mut hashes = [0; STRIDE];
        let hashes = &mut hashes[..window.end() - from];
        self.roll(window, from, hashes);
        for (probe, patience) in self.probes.iter_mut().zip(PATIENCE) {
            probe.advance(window, hashes, patience);
            match *probe {
                Probe::Idle => {
                    *probe = Probe::Waiting {
                        hash: self.hash,
                        since: window.end(),
                    }
                }
                Probe::Following { period, due } if due <= window.end() => {
                    return Some(Finding(CYCLE_RULE, one_copy(window, period)));
                }
                _ => {}
            }
        }
        None
    }

    /// Writes the hash after each new unit.
    fn roll(&mut self, window: &Window, from: usize, hashes: &mut [u32]) {
        // First each unit's change to the hash, in loops that vectorise: the unit enters, and the one `SPAN` before
        // it, if there is one, leaves.
        for (change, &unit) in hashes.iter_mut().zip(window.since(from)) {
            *change = unit.into();
        }
        let full = hashes.iter_mut().skip(SPAN.saturating_sub(from));
        for (change, &oldest) in full.zip(window.since(from.saturating_sub(SPAN))) {
            *change = change.wrapping_sub(OLDEST_WEIGHT.wrapping_mul(oldest.into()));
        }
        let mut hash = self.hash;
        for slot in hashes {
            hash = hash.wrapping_mul(BASE).wrapping_add(*slot);
            *slot = hash;
        }
        self.hash = hash;
    }
}

impl Probe {
    fn advance(&mut self, window: &Window, hashes: &[u32], patience: usize) {
        let now = window.end();
        match *self {
            // `contains` vectorises and `position` does not, so the common case is tested first.
            Self::Waiting { hash, since } if hashes.contains(&hash) => {
                let index = hashes.iter().position(|&it| it == hash).unwrap_or(0);
                *self = Self::follow(window, now - hashes.len() + index + 1 - since);
            }
            Self::Waiting { since, .. } if now - since >= patience => *self = Self::Idle,
            Self::Following { period, .. } => {
                let text = window.last(period + hashes.len());
                if text[period..] != text[..hashes.len()] {
                    *self = Self::Idle;
                }
            }
            _ => {}
        }
    }

    /// Measures how long the text has had this period, which also exposes a collision of hashes.
    fn follow(window: &Window, period: usize) -> Self {
        let text = window.last(period * MIN_COPIES + MIN_LENGTH);
        let pairs = text.iter().rev().zip(text.iter().rev().skip(period));
        let matched = pairs.take_while(|(unit, earlier)| unit == earlier).count();
        if matched < SPAN {
            return Self::Idle;
        }
        let copy = window.last(period);
        let escapes = copy
            .iter()
            .filter(|&&it| matches!(it, ..0x20 | 0x22 | 0x5c));
        let length = MIN_LENGTH * period / (period + escapes.count());
        Self::Following {
            period,
            due: window.end() - matched - period + length.max(MIN_COPIES * period),
        }
    }
}

/// One copy of the cycle, from the start of a line if it has any.
fn one_copy(window: &Window, period: usize) -> &[u16] {
    let text = window.last(2 * period);
    let line = text[..period].iter().position(|&unit| unit == 0x0a);
    let copy = &text[line.map_or(0, |at| at + 1)..];
    // A period of one character may begin in the middle of a surrogate pair.
    let copy = &copy[usize::from(matches!(copy.first(), Some(0xdc00..0xe000)))..];
    &copy[..period.min(copy.len())]
}
