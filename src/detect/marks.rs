//! Finds the units that rules stop at, the ends of phrases and the numerals, with vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask16x32, u16x32};

use super::units::{CHINESE_NUMERALS, NEWLINE, STOPS, ZEROS, class};

/// How many units are searched at once: one for each bit of the result.
const SPAN: usize = u64::BITS as usize;

pub trait Mark {
    fn among<S: Simd>(units: u16x32<S>) -> mask16x32<S>;
}

/// A line break or a sentence stop.
pub struct PhraseEnd;

impl Mark for PhraseEnd {
    #[inline(always)]
    fn among<S: Simd>(units: u16x32<S>) -> mask16x32<S> {
        let mut found = units.simd_eq(NEWLINE);
        for stop in STOPS {
            found |= units.simd_eq(stop as u16);
        }
        found
    }
}

pub struct Numeral;

impl Mark for Numeral {
    #[inline(always)]
    fn among<S: Simd>(units: u16x32<S>) -> mask16x32<S> {
        let [narrow, wide] = ZEROS;
        let mut found = (units - narrow as u16).simd_lt(10) | (units - wide as u16).simd_lt(10);
        for numeral in CHINESE_NUMERALS {
            found |= units.simd_eq(numeral as u16);
        }
        found
    }
}

/// The places of a kind of mark in `text`, from `from` on.
#[inline]
pub fn places<M: Mark>(text: &[u16], from: usize) -> impl Iterator<Item = usize> {
    let (mut start, mut end, mut bits) = (from, from, 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            if end == text.len() {
                return None;
            }
            (start, end) = (end, text.len().min(end + SPAN));
            // A short piece is searched with the text before it, whose bits are then shifted out.
            bits = match text[..end].last_chunk() {
                Some(span) => search::<M>(span),
                None => search::<M>(&padded(&text[..end])),
            } >> (SPAN - (end - start));
        }
        let place = start + bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(place)
    })
}

/// The length of the sentence or line that starts the text, if its end is in sight. Text with no stop is taken
/// `MAX_SENTENCE_UNITS` at a time.
pub fn sentence_len(text: &[u16]) -> Option<usize> {
    const MAX_SENTENCE_UNITS: usize = 1024;
    let ends_here = |&at: &usize| {
        // The dot in a number or a file name has no space after it.
        let is_spaced = || text.get(at + 1).is_some_and(|&next| class(next).is_space());
        text[at] == NEWLINE || text[at] > 0x7f || is_spaced()
    };
    match places::<PhraseEnd>(&text[..text.len().min(MAX_SENTENCE_UNITS)], 0).find(ends_here) {
        Some(last) => Some(last + 1),
        None => (text.len() > MAX_SENTENCE_UNITS).then_some(MAX_SENTENCE_UNITS),
    }
}

/// A bit for each unit of the span, the lowest for the first.
#[inline]
fn search<M: Mark>(span: &[u16; SPAN]) -> u64 {
    let (first, second) = span.split_at(SPAN / 2);
    dispatch!(Level::new(), simd => {
        let low = M::among(u16x32::from_slice(simd, first)).to_bitmask();
        let high = M::among(u16x32::from_slice(simd, second)).to_bitmask();
        low | high << (SPAN / 2)
    })
}

#[cold]
fn padded(text: &[u16]) -> [u16; SPAN] {
    let mut span = [0; SPAN];
    span[SPAN - text.len()..].copy_from_slice(text);
    span
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_classes_on_every_unit() {
        let text = Vec::from_iter(0..=u16::MAX);
        let those = |test: fn(u16) -> bool| (0..text.len()).filter(move |&at| test(at as u16));
        let ends_phrase = |unit| unit == NEWLINE || class(unit).is_stop();
        assert!(places::<PhraseEnd>(&text, 0).eq(those(ends_phrase)));
        assert!(places::<Numeral>(&text, 0).eq(those(|unit| class(unit).is_numeral())));
    }

    #[test]
    fn finds_only_what_lies_between_the_start_and_the_end() {
        let text = crate::units::of(&"1a23b".repeat(30));
        for end in 0..=text.len() {
            for from in 0..=end {
                let expected = (from..end).filter(|&at| class(text[at]).is_digit());
                assert!(places::<Numeral>(&text[..end], from).eq(expected));
            }
        }
    }
}
