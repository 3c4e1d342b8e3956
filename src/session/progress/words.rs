//! Fingerprints of a text that stay the same when only its numbers change.

use std::hint::select_unpredictable;

use super::memory::fingerprint;

/// Of a longer text, only this many units at its two ends are read word by word.
pub const READ_UNITS: usize = 2400;

/// At most about this many runs of three words are looked up for one text. A longer text is sampled.
const SAMPLED_RUNS: usize = 192;

/// Stands for any word with a digit in it: a count, a time, an id.
const NUMBER: u64 = 1;

/// A checksum of the letters, in any order. Digits do not count. It is coarse, but the loop vectorises.
pub fn letters(text: &[u16]) -> u64 {
    let (mut sum, mut scrambled) = (0u16, [0u16; 2]);
    for &unit in text {
        let letter = if unit >= u16::from(b'A') { unit } else { 0 };
        let square = letter.wrapping_mul(letter ^ 0x5bd1);
        sum = sum.wrapping_add(letter);
        scrambled[0] = scrambled[0].wrapping_add(square);
        scrambled[1] = scrambled[1].wrapping_add(square.wrapping_mul(square >> 3));
    }
    u64::from(sum) << 32 | u64::from(scrambled[0]) << 16 | u64::from(scrambled[1])
}

/// What [`read`] found.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub words: usize,
    pub numbers: usize,
    /// The words that end a run of three that was not seen before. In a long text it is an estimate.
    pub unseen: usize,
    /// A fingerprint of the words in their order.
    pub order: u64,
}

/// Passes the fingerprints of the runs of three words to `is_unseen`.
pub fn read(text: &[u16], reading: &mut Reading, mut is_unseen: impl FnMut(u64) -> bool) {
    let mut words = Vec::with_capacity(text.len().min(READ_UNITS) + 2);
    for end in ends(text, READ_UNITS) {
        split(end, &mut words);
    }
    reading.words += words.len();
    reading.numbers += words.iter().filter(|&&word| word == NUMBER).count();
    reading.order = fingerprint((reading.order, &words));
    // A run's own hash decides whether it is sampled, so every copy of it is.
    let one_in = words.len().div_ceil(SAMPLED_RUNS).next_power_of_two();
    let mut run = [0u64; 3];
    for word in words {
        run = [run[1], run[2], word];
        let hash = (run[0].rotate_left(42) ^ run[1].rotate_left(21) ^ run[2])
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if (hash >> 58) as usize & (one_in - 1) == 0 && is_unseen(fingerprint(hash)) {
            reading.unseen += one_in;
        }
    }
}

/// Appends a hash of each word, with no branch that depends on the text.
///
/// A word includes the punctuation before it, and a line of only punctuation is a word, so that a changed board or
/// map is news. Each Chinese, Japanese or Korean character is a word.
fn split(text: &[u16], words: &mut Vec<u64>) {
    let mut count = words.len();
    words.resize(count + text.len() + 1, 0);
    let (mut hash, mut classes, mut last) = (0u64, 0, 0);
    for &unit in text {
        let class = class(unit);
        words[count] = select_unpredictable(classes & DIGIT != 0, NUMBER, hash);
        let has_ended = last & !(class & SPELLS) & (SPELLS | ENDS_WORD) != 0;
        count += usize::from(has_ended);
        hash = select_unpredictable(has_ended, 0, hash.rotate_left(7)).wrapping_add(unit.into());
        classes = select_unpredictable(has_ended, 0, classes) | class;
        last = class;
    }
    words[count] = if classes & DIGIT != 0 { NUMBER } else { hash };
    words.truncate(count + usize::from(!text.is_empty()));
}

/// A digit, `_`, or a letter of an alphabet.
const SPELLS: u8 = 1;
const DIGIT: u8 = 2;
/// A line break, or a character that is a word by itself.
const ENDS_WORD: u8 = 4;

fn class(unit: u16) -> u8 {
    static CLASSES: [u8; 1 << 16] = {
        let (mut classes, mut unit) = ([0; 1 << 16], 0);
        while unit < classes.len() {
            classes[unit] = match unit {
                0x30..=0x39 => SPELLS | DIGIT,
                0x41..=0x5a | 0x5f | 0x61..=0x7a | 0xc0..0x2000 => SPELLS,
                0x0a | 0x3040..0xe000 => ENDS_WORD,
                _ => 0,
            };
            unit += 1;
        }
        classes
    };
    CLASSES[usize::from(unit)]
}

/// The start and the end of a text, `units` long together. A short text is all start.
pub fn ends(text: &[u16], units: usize) -> [&[u16]; 2] {
    if text.len() <= units {
        [text, &[]]
    } else {
        [&text[..units / 2], tail(text, units / 2)]
    }
}

pub fn tail(text: &[u16], units: usize) -> &[u16] {
    &text[text.len().saturating_sub(units)..]
}
