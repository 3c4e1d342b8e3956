//! Tells a loop from an enumeration: a loop's sentences come round again with nothing new between them.
//!
//! Forty letters that differ in one name repeat nearly everything, but a new sentence stands between any two copies.
//! So a sentence counts as repeated only if its last copy came after the last new sentence.
//!
//! The ledger reads on request, from where it stopped, so text that is never in doubt costs nothing.

use std::ops::Range;

use ahash::AHashMap;

use super::history::{HISTORY, Recent};
use super::marks::sentence_len;
use super::units::{Makeup, common_ends, count_values, fingerprint, trim};

/// A sentence up to this long that holds a value is a move or an answer to a quiz, and those recur honestly.
const MAX_MOVE_UNITS: usize = 64;
/// It takes this many times as much of such sentences, or of sentences that are mostly signs.
const DATA_DISCOUNT: usize = 12;
/// Lines of code recur in drafts.
const CODE_DISCOUNT: usize = 3;
/// A sentence with fewer letters than this for each sign is code.
const LETTERS_PER_SIGN: usize = 5;
/// This many parallel sentences in a row are an enumeration.
const MIN_PARALLEL: usize = 4;
/// Sentences up to this long are labels, which are parallel whatever they say.
const MAX_LABEL_UNITS: usize = 24;

#[derive(Default)]
pub struct Ledger {
    read: usize,
    /// Where each sentence last ended, by its fingerprint. Made on first use.
    ends: Option<AHashMap<u64, usize>>,
    /// The latest new sentences, newest first.
    new_sentences: [Range<usize>; 3],
    /// How many new sentences in a row were built like one of those.
    parallel: usize,
    /// Where the last new sentence ended.
    last_new: usize,
    /// How many units have been repeated. A new sentence takes a quarter of them away.
    pub repeated: usize,
    /// The end of the last new sentence before `repeated` rose from 0.
    pub since: usize,
}

impl Ledger {
    pub fn catch_up(&mut self, recent: Recent) {
        let earliest = recent.start;
        if self.read < earliest {
            *self = Self {
                read: earliest,
                ..Self::default()
            };
        }
        while let Some(length) = sentence_len(recent.since(self.read)) {
            let place = self.read..self.read + length;
            self.read = place.end;
            let sentence = trim(recent.slice(place.clone()));
            if !sentence.is_empty() && self.add(sentence) {
                let is_like = |earlier: &Range<usize>| {
                    are_parallel(sentence, trim(recent.slice(earlier.clone())))
                };
                let is_parallel = self.new_sentences.iter().any(is_like);
                self.parallel = if is_parallel { self.parallel + 1 } else { 0 };
                self.new_sentences.rotate_right(1);
                self.new_sentences[0] = place;
            }
        }
    }

    /// Whether the new sentences fill in one pattern, as the members of a list do.
    pub fn is_enumerating(&self) -> bool {
        self.parallel >= MIN_PARALLEL
    }

    /// Returns whether the sentence is new.
    fn add(&mut self, sentence: &[u16]) -> bool {
        let (end, ends) = (self.read, self.ends.get_or_insert_default());
        if ends.len() > HISTORY {
            ends.retain(|_, earlier| end - *earlier <= HISTORY);
        }
        match ends.insert(fingerprint(sentence), end) {
            Some(earlier) if earlier > self.last_new => {
                self.repeated += sentence.len() / discount(sentence);
            }
            Some(earlier) if end - earlier <= HISTORY => {}
            _ => {
                self.last_new = end;
                self.repeated = (self.repeated * 3 / 4).saturating_sub(sentence.len());
                if self.repeated == 0 {
                    self.since = end;
                }
            }
        }
        self.last_new == end
    }
}

/// Whether two sentences are about as long, and differ in less than half, in one place.
fn are_parallel(one: &[u16], other: &[u16]) -> bool {
    let longer = one.len().max(other.len());
    longer <= MAX_LABEL_UNITS
        || 4 * one.len().abs_diff(other.len()) <= longer && 2 * common_ends(one, other) > longer
}

fn discount(sentence: &[u16]) -> usize {
    let Makeup { letters, signs, .. } = Makeup::of(sentence);
    if letters < 2 * signs || sentence.len() <= MAX_MOVE_UNITS && count_values(sentence) > 0 {
        DATA_DISCOUNT
    } else if letters < LETTERS_PER_SIGN * signs {
        CODE_DISCOUNT
    } else {
        1
    }
}
