//! Finds the grams that come for the first time in a long text, from a sample of them.

use std::hint::select_unpredictable;

use super::grams::{self, MIX};
use super::units::NEWLINE;

/// One gram in this many is looked up, and stands for the others.
pub const SAMPLING: usize = 4;
/// Grams are sampled this many units at a time and then looked up, so that neither loop has a branch to guess.
const BATCH_UNITS: usize = 128;
const WORD_BITS: u32 = 13;

/// Where each sampled gram that is new ends, within the last `window` units.
///
/// Code has too small a budget to pay for old lines in a new order, so there no gram spans two lines.
pub fn new_grams(text: &[u16], window: usize, is_code: bool) -> Vec<usize> {
    if is_code {
        let roll = |hash, unit| select_unpredictable(unit == NEWLINE, 0, grams::roll(hash, unit));
        new_by(text, window, roll)
    } else {
        new_by(text, window, grams::roll)
    }
}

fn new_by(text: &[u16], window: usize, roll: impl Fn(u64, u16) -> u64) -> Vec<usize> {
    let mut seen = Seen(vec![0; 1 << WORD_BITS]);
    // Any byte is an index into these, which spares a bounds check.
    let (mut hashes, mut places) = ([0; 256], [0; 256]);
    let (mut ends, mut hash) = (Vec::new(), 0);
    for (batch, start) in text.chunks(BATCH_UNITS).zip((0..).step_by(BATCH_UNITS)) {
        let mut count = 0u8;
        for (place, &unit) in batch.iter().enumerate() {
            hash = roll(hash, unit);
            // A gram that is not sampled is overwritten by the next.
            (hashes[usize::from(count)], places[usize::from(count)]) = (hash, place as u8);
            count += u8::from(grams::is_sampled(hash, SAMPLING));
        }
        let samples = hashes[..count.into()].iter().zip(&places);
        if start + batch.len() + window <= text.len() {
            samples.for_each(|(&hash, _)| _ = seen.insert(hash));
        } else {
            let new = samples.filter(|&(&hash, _)| seen.insert(hash));
            let new_ends = new.map(|(_, &place)| start + usize::from(place) + 1);
            ends.extend(new_ends.filter(|end| end + window > text.len()));
        }
    }
    ends
}

/// A Bloom filter. At worst, with a full history that never repeats, it takes one new gram in 300 for an old one.
struct Seen(Vec<u64>);

impl Seen {
    /// Returns whether the hash is new.
    #[inline]
    fn insert(&mut self, hash: u64) -> bool {
        let mixed = (hash ^ hash >> 32).wrapping_mul(MIX);
        let word = &mut self.0[(mixed >> (u64::BITS - WORD_BITS)) as usize];
        let bit = |shift: u32| 1 << ((mixed >> shift) % 64);
        let bits = bit(32) | bit(38) | bit(44);
        let is_new = *word & bits != bits;
        *word |= bits;
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::detect::HISTORY;

    #[test]
    fn misses_next_to_no_new_gram_and_reports_no_old_one() {
        let words = (0u64..).map(|count| format!("{:x} ", count.wrapping_mul(MIX) >> 40));
        let text = Vec::from_iter(
            words
                .flat_map(String::into_bytes)
                .map(u16::from)
                .take(HISTORY),
        );
        let window = HISTORY / 4;
        let (mut seen, mut hash, mut expected) = (ahash::AHashSet::new(), 0, 0);
        for (at, &unit) in text.iter().enumerate() {
            hash = grams::roll(hash, unit);
            let is_new = grams::is_sampled(hash, SAMPLING) && seen.insert(hash);
            expected += usize::from(is_new && at >= HISTORY - window);
        }
        let found = new_grams(&text, window, false).len();
        assert!(expected > window / SAMPLING / 2);
        assert!((expected - expected / 300..=expected).contains(&found));
        assert_eq!(new_grams(&text[..window].repeat(3), window, false), [0; 0]);
    }
}
