//! Small helpers for text in UTF-16 units.

use std::hash::Hash;
use std::ops::Range;

pub const NEWLINE: u16 = b'\n' as u16;

/// The length of the longest `sample`: the excerpt that shows what repeated, in any finding or incident.
pub const MAX_SAMPLE_UNITS: usize = 200;

pub fn of(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// Each lone surrogate becomes U+FFFD. Much faster than `String::from_utf16_lossy`.
pub fn to_utf8(text: &[u16]) -> Vec<u8> {
    let mut bytes = vec![0; 3 * text.len()];
    let length = encoding_rs::mem::convert_utf16_to_utf8(text, &mut bytes);
    bytes.truncate(length);
    bytes
}

/// The unit as a byte to match on; anything outside ASCII is `0x80` or above.
#[inline]
pub fn ascii(unit: u16) -> u8 {
    unit.min(0xFF) as u8
}

pub fn is_ascii_letter(unit: u16) -> bool {
    ascii(unit).is_ascii_alphabetic()
}

/// Whether JavaScript's `trim` takes this unit off.
pub fn is_space(unit: u16) -> bool {
    char::from_u32(unit.into())
        .is_some_and(|it| it == '\u{feff}' || (it.is_whitespace() && it != '\u{85}'))
}

pub fn is_blank(text: &[u16]) -> bool {
    text.iter().all(|&unit| is_space(unit))
}

pub fn is_one_of(unit: u16, characters: &str) -> bool {
    char::from_u32(unit.into()).is_some_and(|it| characters.contains(it))
}

pub fn trim_start(text: &[u16]) -> &[u16] {
    &text[text.iter().take_while(|&&unit| is_space(unit)).count()..]
}

pub fn trim_end(text: &[u16]) -> &[u16] {
    let spaces = text.iter().rev().take_while(|&&unit| is_space(unit));
    &text[..text.len() - spaces.count()]
}

pub fn trim(text: &[u16]) -> &[u16] {
    trim_start(trim_end(text))
}

/// At most `length` units of the start of `text`, without half a character at the end.
pub fn start(text: &[u16], length: usize) -> &[u16] {
    match text.get(..length) {
        Some([whole @ .., 0xd800..0xdc00]) => whole,
        start => start.unwrap_or(text),
    }
}

/// The start of `text` as a sample: at most [`MAX_SAMPLE_UNITS`], without half a character at either end.
pub fn sample(mut text: &[u16]) -> Vec<u16> {
    if let [0xdc00..0xe000, whole @ ..] = text {
        text = whole;
    }
    start(text, text.len().min(MAX_SAMPLE_UNITS)).to_vec()
}

/// How many units at the start of `text` are not `wanted`. Write `wanted` with `|`: without a branch,
/// whole blocks are compared at once.
#[inline(always)]
pub fn len_before(text: &[u16], wanted: impl Fn(u16) -> bool + Copy) -> usize {
    let blocks = text.as_chunks::<16>().0.iter();
    let at = 16 * blocks.take_while(|block| !any(block, wanted)).count();
    at + text[at..].iter().take_while(|&&unit| !wanted(unit)).count()
}

/// Like `Iterator::any`, but with no early exit.
#[inline(always)]
pub fn any(block: &[u16; 16], wanted: impl Fn(u16) -> bool) -> bool {
    block.iter().fold(false, |seen, &unit| seen | wanted(unit))
}

/// Equal for equal values. The seeds are fixed, so that a text gives the same findings in every run.
pub fn fingerprint(value: impl Hash) -> u64 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
    HASHER.hash_one(value)
}

/// Where `needle` first stands in `text`.
pub fn find(text: &[u16], needle: &[u16]) -> Option<usize> {
    let finder = memchr::memmem::Finder::new(bytemuck::cast_slice::<u16, u8>(needle));
    let (bytes, mut from) = (bytemuck::cast_slice::<u16, u8>(text), 0);
    loop {
        let at = from + finder.find(&bytes[from..])?;
        // A match at an odd byte straddles two units.
        if at % 2 == 0 {
            return Some(at / 2);
        }
        from = at + 1;
    }
}

pub fn contains(text: &[u16], needle: &str) -> bool {
    find(text, &of(needle)).is_some()
}

/// Each line of `text`, with its line break.
pub fn lines(text: &[u16]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive(|&unit| unit == NEWLINE)
        .map(move |line| {
            end += line.len();
            end - line.len()..end
        })
}

/// Each finished sentence or line of `text`, and then what is left, all without the white space around them.
pub fn sentences(mut text: &[u16]) -> impl Iterator<Item = &[u16]> {
    std::iter::from_fn(move || {
        text = trim_start(text);
        let length = sentence_len(text).unwrap_or(text.len());
        let (sentence, rest) = text.split_at(length);
        text = rest;
        (length > 0).then(|| trim_end(sentence))
    })
}

/// The length of the first sentence or line, if it is finished.
pub fn sentence_len(text: &[u16]) -> Option<usize> {
    let ends_at = |at: &usize| {
        let stands_free = || text.get(at + 1).is_none_or(|&next| is_space(next));
        // "2." numbers a list item.
        let follows_digit = || {
            at.checked_sub(1)
                .is_some_and(|it| text[it] < 0x3a && text[it] > 0x2f)
        };
        is_one_of(text[*at], "\n。！？")
            || (is_one_of(text[*at], ".!?") && stands_free() && (*at > 3 || !follows_digit()))
    };
    (0..text.len()).find(ends_at).map(|at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_must_start_at_a_unit() {
        assert_eq!(find(&[0x4100, 0x0042, 0x4241], &[0x4241]), Some(2));
        assert_eq!(find(&[0x4100, 0x0042], &[0x4241]), None);
    }

    #[test]
    fn splits_sentences_in_both_languages() {
        let text = of("1. Open a.txt now. Port 80.\n\n好了。然后");
        let found = Vec::from_iter(sentences(&text).map(String::from_utf16_lossy));
        assert_eq!(found, ["1. Open a.txt now.", "Port 80.", "好了。", "然后"]);
    }
}
