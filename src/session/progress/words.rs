//! Fingerprints of a text that stay the same when only its numbers change.

use super::memory::fingerprint;

/// Of a longer text, only this many units at its two ends are read word by word.
pub const READ_UNITS: usize = 2400;

/// Stands for any word with a digit in it: a count, a time, an id.
const NUMBER: u64 = 1;

/// A checksum of the letters, in any order. It is coarse, but the loop is vector code.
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
    /// The words that end a run of three that was not seen before.
    pub unseen: usize,
}

/// Passes the fingerprint of each run of three words to `is_unseen`.
///
/// A word includes the punctuation before it, and a line of only punctuation is a word, so that a changed board or
/// map is news. Each Chinese, Japanese or Korean character is a word.
pub fn read(text: &[u16], reading: &mut Reading, mut is_unseen: impl FnMut(u64) -> bool) {
    let mut run = [0; 3];
    for mut rest in ends(text, READ_UNITS) {
        while !rest.is_empty() {
            let word;
            (word, rest) = first_word(rest);
            run = [run[1], run[2], word];
            reading.words += 1;
            reading.numbers += usize::from(word == NUMBER);
            let mixed = run[0].rotate_left(42) ^ run[1].rotate_left(21) ^ run[2];
            reading.unseen += usize::from(is_unseen(fingerprint(mixed)));
        }
    }
}

fn first_word(text: &[u16]) -> (u64, &[u16]) {
    let (mut hash, mut has_digit, mut is_inside) = (0u64, false, false);
    let mut length = 0;
    for &unit in text {
        let spells = is_spelled_with(unit);
        if is_inside && !spells {
            break;
        }
        hash = (hash.rotate_left(5) ^ u64::from(unit)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        has_digit |= matches!(unit, 0x30..=0x39);
        is_inside = spells;
        length += 1;
        if matches!(unit, 0x3040..=0xdfff) || (unit == u16::from(b'\n') && length > 2) {
            break;
        }
    }
    (if has_digit { NUMBER } else { hash }, &text[length..])
}

/// A digit, `_`, or a letter of an alphabet.
fn is_spelled_with(unit: u16) -> bool {
    const ASCII: u128 = 0x07ff_fffe_87ff_fffe_03ff_0000_0000_0000;
    match unit {
        ..0x80 => ASCII >> unit & 1 == 1,
        _ => matches!(unit, 0xc0..0x2000),
    }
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

pub fn is_space(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

pub fn trim(text: &[u16]) -> &[u16] {
    let start = text.iter().take_while(|&&unit| is_space(unit)).count();
    let end = text.iter().rposition(|&unit| !is_space(unit));
    end.map_or(&[], |end| &text[start..=end])
}
