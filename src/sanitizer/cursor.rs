//! A reading position that remembers how far it has looked.
//!
//! The tag lexer backtracks freely, as if it had the whole text. The furthest look tells afterwards whether more text
//! could have changed its answer, so the answer never depends on where a delta ends.

use std::ops::Range;

use super::units::SPACE;

pub struct Cursor<'a> {
    text: &'a [u16],
    pub at: usize,
    /// The furthest index that was looked at.
    pub reach: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u16]) -> Self {
        Self {
            text,
            at: 0,
            reach: 0,
        }
    }

    /// Whether it has looked past the end of the text.
    pub fn starved(&self) -> bool {
        self.reach >= self.text.len()
    }

    pub fn get(&self, range: Range<usize>) -> &'a [u16] {
        &self.text[range]
    }

    pub fn rest(&self) -> &'a [u16] {
        &self.text[self.at..]
    }

    pub fn peek(&mut self) -> Option<u16> {
        self.reach = self.reach.max(self.at);
        self.text.get(self.at).copied()
    }

    pub fn eat_if(&mut self, wanted: impl Fn(u16) -> bool) -> bool {
        let found = self.peek().is_some_and(wanted);
        self.at += usize::from(found);
        found
    }

    /// Takes at most `limit` wanted units.
    pub fn eat_up_to(&mut self, limit: usize, wanted: impl Fn(u16) -> bool) -> Range<usize> {
        let start = self.at;
        while self.at - start < limit && self.eat_if(&wanted) {}
        start..self.at
    }

    pub fn eat_while(&mut self, wanted: impl Fn(u16) -> bool) -> Range<usize> {
        self.eat_up_to(usize::MAX, wanted)
    }

    /// Takes all of an ASCII `word` or nothing. `_` also matches `▁` and a space.
    pub fn eat(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = word.bytes().all(|byte| {
            self.eat_if(|unit| {
                unit == u16::from(byte) || (byte == b'_' && matches!(unit, LOW_BLOCK | SPACE))
            })
        });
        if !found {
            self.at = start;
        }
        found
    }

    /// Takes all of a `word` in any script, or nothing.
    pub fn eat_text(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = word
            .encode_utf16()
            .all(|wanted| self.eat_if(|unit| unit == wanted));
        if !found {
            self.at = start;
        }
        found
    }
}

/// `▁`, which stands for a space in the names of control tokens.
pub const LOW_BLOCK: u16 = 0x2581;
