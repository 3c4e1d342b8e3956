//! Where a loop ends, in a text that is complete.
//!
//! An exact cycle ends with its period and word salad at the next punctuation. Any other loop goes on while its
//! sentences are made of pieces that it has used before, numbers aside. In doubt the text is kept.

use std::ops::Range;

use ahash::AHashSet;

use super::history::Recent;
use super::units::{NEWLINE, class, joins_words};
use super::{Loop, copies};
use crate::kind::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Periodic(usize),
    Unpunctuated,
    Recurring,
}

/// The length of a piece, by `Class::weight`.
const PIECE_LETTERS: usize = 9;
/// Text with no stop is taken this much at a time.
const MAX_SENTENCE_UNITS: usize = 256;
/// How many old pieces it takes to outweigh a new one.
const NEW_WEIGHT: isize = 4;
/// This many new pieces, more than in an odd line of filler, mean that the model got out.
const ESCAPE_PIECES: isize = 40;
/// After anything new, it takes a surplus of this many old pieces to show that the loop went on.
const RELAPSE_PIECES: isize = 400;

impl Loop {
    /// What can be taken out of `text`, given the loop's [`end`](Self::end). The text before `floor` is not looked at.
    pub fn removable(
        &self,
        text: &[u16],
        floor: usize,
        end: usize,
        kind: Kind,
    ) -> Vec<Range<usize>> {
        if kind == Kind::Reasoning || self.shape != Shape::Recurring {
            return Vec::from_iter((self.cut < end).then_some(self.cut..end));
        }
        let spans = copies::removable(&text[floor..], self.start - floor..end - floor);
        Vec::from_iter(spans.into_iter().map(|it| floor + it.start..floor + it.end))
    }

    /// The cut for an answer, `text`, that has run on past the place where the loop was found. It lies past every
    /// line that has come since and has no other copy.
    pub fn cut_in_answer(&self, text: &[u16]) -> usize {
        if self.shape != Shape::Recurring {
            return self.cut;
        }
        let floor = self.start.saturating_sub(super::HISTORY);
        let cut = floor + copies::safe_cut(&text[floor..], self.cut - floor);
        if cut > self.at { cut } else { self.cut }
    }

    /// Where the loop stops in `text`, the block that it was found in; the length of `text` if it is still running.
    pub fn end(&self, text: &[u16]) -> usize {
        let first = |test: &dyn Fn(usize) -> bool| (self.at..text.len()).find(|&at| test(at));
        let end = match self.shape {
            // Only whole periods go, since the last, broken one may be how the next sentence begins.
            Shape::Periodic(period) => first(&|at| text[at] != text[at - period])
                .map(|end| end - (end - self.cut) % period),
            Shape::Unpunctuated => first(&|at| !joins_words(text[at])),
            Shape::Recurring => Some(self.recurring_end(text)),
        };
        let units = text;
        end.map_or(text.len(), |end| Recent { units, start: 0 }.whole(end))
    }

    fn recurring_end(&self, text: &[u16]) -> usize {
        let mut seen = Pieces::default();
        let first = self.start.saturating_sub(self.at - self.start);
        let mut at = first;
        let (mut end, mut balance) = (self.cut, 0);
        while at < text.len() && balance > -NEW_WEIGHT * ESCAPE_PIECES {
            let sentence = first_sentence(&text[at..]);
            let (old, mut new) = seen.add(sentence);
            at += sentence.len();
            // The text may end in the middle of a sentence that has come before.
            if at == text.len()
                && text[first..at - 1]
                    .windows(sentence.len())
                    .any(|it| it == sentence)
            {
                new = 0;
            }
            balance += old - NEW_WEIGHT * new;
            let is_unbroken = at - sentence.len() == end;
            if at <= self.at || (new == 0 && (is_unbroken || balance >= RELAPSE_PIECES)) {
                (end, balance) = (at.max(self.cut), 0);
            }
        }
        if end == text.len() {
            return end;
        }
        // The cut is after the first line break of a paragraph's two, so the same goes for the end.
        let pairs = text[self.cut..end].iter().zip(text[..end].iter().rev());
        end - pairs
            .take_while(|&(&first, &last)| first == NEWLINE && last == NEWLINE)
            .count()
    }
}

/// With the white space after it.
fn first_sentence(text: &[u16]) -> &[u16] {
    let text = &text[..text.len().min(MAX_SENTENCE_UNITS)];
    let recent = Recent {
        units: text,
        start: 0,
    };
    let is_boundary = |&at: &usize| text[at] != NEWLINE && recent.starts_sentence(at);
    &text[..(1..text.len()).find(is_boundary).unwrap_or(text.len())]
}

#[derive(Default)]
struct Pieces {
    hashes: AHashSet<u64>,
    masked: Vec<u16>,
}

impl Pieces {
    /// Returns how many of the sentence's pieces are old and how many new. A short sentence is one piece.
    fn add(&mut self, sentence: &[u16]) -> (isize, isize) {
        self.masked.clear();
        let is_kept = |&&unit: &&u16| !class(unit).is_space() && !class(unit).is_numeral();
        self.masked.extend(sentence.iter().filter(is_kept));
        let unit_weight = self.masked.iter().map(|&unit| class(unit).weight()).max();
        let length = PIECE_LETTERS / unit_weight.unwrap_or(1).max(1);
        let (mut old, mut new) = (0, 0);
        for piece in self.masked.windows(length.min(self.masked.len()).max(1)) {
            let hash = self.hashes.hasher().hash_one(piece);
            if self.hashes.insert(hash) {
                new += 1;
            } else {
                old += 1;
            }
        }
        (old, new)
    }
}
