//! Fill: white space, or a few signs in no order, with next to no words between them.
//!
//! Pictures, grids and tables are made of a few signs too. They have rows, or stand in a fence, and are left to `cycle`
//! and the backstop.

use ahash::AHashSet;

use super::Loop;
use super::history::Recent;
use super::layout::{Layout, Style};
use super::units::{NEWLINE, character, class, is_word_unit};

// In multiples of the base evidence.
const BLANK_EVIDENCE: f64 = 1.25;
const SIGNS_EVIDENCE: usize = 5;

/// At most one unit in this many is a letter or a digit.
const UNITS_PER_LETTER: usize = 8;
/// More kinds of sign than this are a list of symbols.
const MAX_SIGN_KINDS: usize = 16;
/// Text is still a sentence while it has more letters than this in four times as many units.
const WORDY_UNITS: usize = 4;
/// How often a long run of signs that is no fill is looked at again.
const RECHECK_UNITS: usize = 1024;

pub struct Fill {
    blank_needed: usize,
    signs_needed: usize,
    /// Neither kind can be long enough before these offsets.
    blank_due: usize,
    signs_due: usize,
}

impl Fill {
    pub fn new(base_evidence: usize, start: usize) -> Self {
        let blank_needed = (BLANK_EVIDENCE * base_evidence as f64) as usize;
        let signs_needed = SIGNS_EVIDENCE * base_evidence;
        Self {
            blank_needed,
            signs_needed,
            blank_due: start + blank_needed,
            signs_due: start + signs_needed,
        }
    }

    /// Called after each stride.
    #[inline]
    pub fn step(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let now = recent.now();
        let blank = (now >= self.blank_due).then(|| self.blank(recent, layout));
        let start = blank
            .flatten()
            .or_else(|| (now >= self.signs_due).then(|| self.signs(recent, layout))?)?;
        let cut = recent.boundary_from(start, usize::MAX);
        Some(Loop::new("drift", cut, recent.since(cut), recent))
    }

    /// Where the white space at the end begins, if there is enough of it.
    fn blank(&mut self, recent: Recent, layout: &Layout) -> Option<usize> {
        let units = recent.last(2 * self.blank_needed).iter().rev();
        let length = units.take_while(|&&unit| class(unit).is_space()).count();
        self.blank_due = recent.now()
            + self
                .blank_needed
                .saturating_sub(length)
                .max(self.blank_needed / 4);
        // The cells of a table are padded to the width of the widest.
        (length >= self.blank_needed && layout.style(recent) != Style::Table)
            .then(|| recent.now() - length)
    }

    /// Where the signs at the end begin, if there are enough of them.
    fn signs(&mut self, recent: Recent, layout: &Layout) -> Option<usize> {
        let window = recent.last(self.signs_needed);
        let too_many = nth_word_unit_from_end(window, self.signs_needed / UNITS_PER_LETTER);
        self.signs_due =
            recent.now() + too_many.map_or(RECHECK_UNITS, |at| at.max(RECHECK_UNITS / 4));
        if too_many.is_some() || window.len() < self.signs_needed {
            return None;
        }
        let signs = window.iter().filter(|&&unit| !is_word_unit(unit));
        let is_fill = !layout.in_fence(recent)
            && !has_rows(window)
            && AHashSet::from_iter(signs).len() <= MAX_SIGN_KINDS;
        // The window may begin with the end of a healthy sentence.
        let sentence_end = window.chunks(4 * WORDY_UNITS).take_while(|chunk| {
            chunk.iter().filter(|&&unit| is_word_unit(unit)).count() > WORDY_UNITS
        });
        is_fill.then(|| recent.now() - window.len() + sentence_end.flatten().count())
    }
}

/// The place of the letter or digit that has `after` others after it.
fn nth_word_unit_from_end(mut text: &[u16], mut after: usize) -> Option<usize> {
    // It cannot be among the last `after` units, so those are only counted.
    while after > 0 && after <= text.len() {
        let counted = text.split_off(text.len() - after..)?;
        after -= counted.iter().filter(|&&unit| is_word_unit(unit)).count();
    }
    text.iter()
        .rposition(|&unit| is_word_unit(unit))
        .filter(|_| after == 0)
}

/// Whether the text has cells, nested lists, or lines that are mostly as long as the line before.
fn has_rows(text: &[u16]) -> bool {
    let is_row_end =
        |pair: &[u16; 2]| matches!(pair.map(character), [']', ','] | ['\n', '|' | '│']);
    let lengths = Vec::from_iter(text.split(|&unit| unit == NEWLINE).map(<[u16]>::len));
    let even = lengths
        .array_windows()
        .filter(|&&[length, next]| length == next && length > 1);
    text.array_windows().any(is_row_end) || 2 * even.count() >= lengths.len()
}
