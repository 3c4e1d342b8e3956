//! The recent text, addressed by offsets from the start of the block.

use std::ops::Range;

use super::units::{NEWLINE, character, class, is_high_surrogate, is_low_surrogate};

/// How many recent units the rules can look back on: three copies of the longest cycle.
pub const HISTORY: usize = 48 << 10;
/// The most that may be appended before the rules have read it.
pub const MAX_UNREAD: usize = 4 << 10;
const CAPACITY: usize = 64 << 10;
/// How far a cut moves to reach the end of a line or sentence.
const BOUNDARY_REACH: usize = 80;

#[derive(Default)]
pub struct History {
    units: Vec<u16>,
    start: usize,
}

impl History {
    pub fn end(&self) -> usize {
        self.start + self.units.len()
    }

    #[inline]
    pub fn append(&mut self, text: &[u16]) {
        if self.units.capacity() - self.units.len() < text.len() {
            self.make_room(text.len());
        }
        self.units.extend_from_slice(text);
    }

    #[cold]
    fn make_room(&mut self, needed: usize) {
        if self.units.len() + needed > CAPACITY {
            let dropped = self.units.len() - HISTORY - MAX_UNREAD;
            self.units.drain(..dropped);
            self.start += dropped;
        }
        // Each growth copies the text, so there are few.
        let capacity = (4 * self.units.capacity()).clamp(MAX_UNREAD, CAPACITY);
        self.units.reserve_exact(capacity - self.units.len());
    }

    #[inline]
    fn slice(&self, range: Range<usize>) -> &[u16] {
        &self.units[range.start - self.start..range.end - self.start]
    }

    /// Takes text of any length, where no rule has to read it.
    pub fn record(&mut self, text: &[u16]) {
        text.chunks(MAX_UNREAD).for_each(|piece| self.append(piece));
    }

    /// The end of the text.
    pub fn tail(&self) -> &[u16] {
        self.recent(0, self.end()).units
    }

    /// The text from `floor` to `now`. It shows nothing that depends on how the text was split into deltas.
    #[inline]
    pub fn recent(&self, floor: usize, now: usize) -> Recent<'_> {
        let start = floor.max(now.saturating_sub(HISTORY));
        Recent {
            units: self.slice(start..now),
            start,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Recent<'a> {
    pub units: &'a [u16],
    pub start: usize,
}

impl<'a> Recent<'a> {
    pub fn now(self) -> usize {
        self.start + self.units.len()
    }

    /// As much of `range` as is still remembered.
    pub fn slice(self, range: Range<usize>) -> &'a [u16] {
        &self.units[range.start.saturating_sub(self.start)..range.end.saturating_sub(self.start)]
    }

    /// The same text as it stood at an earlier offset.
    #[inline]
    pub fn until(self, now: usize) -> Self {
        Self {
            units: &self.units[..now - self.start],
            ..self
        }
    }

    pub fn since(self, offset: usize) -> &'a [u16] {
        self.slice(offset..self.now())
    }

    pub fn last(self, length: usize) -> &'a [u16] {
        &self.units[self.units.len().saturating_sub(length)..]
    }

    /// `offset`, or the end of the surrogate pair that it falls in.
    pub fn whole(self, offset: usize) -> usize {
        let before = self.slice(0..offset).last();
        match self.since(offset).first() {
            _ if !before.is_some_and(|&unit| is_high_surrogate(unit)) => offset,
            Some(&next) => offset + usize::from(is_low_surrogate(next)),
            None => offset - 1,
        }
    }

    /// The first end of a line or sentence at or after `offset` and less than `limit` further, else of a clause or
    /// word, else `offset`. It only moves forward, so that a cut there takes no healthy text.
    pub fn boundary_from(self, offset: usize, limit: usize) -> usize {
        let offset = offset.max(self.start + 1).min(self.now());
        let reach = offset..(offset + limit.min(BOUNDARY_REACH)).min(self.now());
        let ends_word = |&at: &usize| {
            self.slice(0..at).last().is_some_and(|&last| {
                class(last).is_space() || matches!(character(last), '，' | '、' | ',' | ';')
            })
        };
        let boundary = reach
            .clone()
            .find(|&at| self.starts_sentence(at))
            .or_else(|| reach.clone().find(ends_word));
        self.whole(boundary.unwrap_or(offset))
    }

    /// Whether a line or a sentence ends just before `offset`, with the white space after it.
    pub fn starts_sentence(self, offset: usize) -> bool {
        let goes_on = self.since(offset).first().is_some_and(|&next| {
            class(next).is_space()
                || class(next).is_stop()
                || matches!(character(next), '”' | '’' | '）')
        });
        match *self.slice(0..offset) {
            [.., NEWLINE] => true,
            _ if goes_on => false,
            [.., stop, last]
                if class(last).is_space() || matches!(character(last), '”' | '’' | '）') =>
            {
                class(stop).is_stop()
            }
            [.., last] => class(last).is_stop() && last > 0x7f,
            [] => false,
        }
    }
}
