//! The end of the decoded text, addressed by offsets from its start.

use super::STRIDE;

/// How far back the rules can always look.
pub const REACH: usize = 20 << 10;
const CAPACITY: usize = 32 << 10;

#[derive(Default)]
pub struct Window {
    units: Vec<u16>,
    start: usize,
}

impl Window {
    #[inline]
    pub fn end(&self) -> usize {
        self.start + self.units.len()
    }

    #[inline]
    pub fn append(&mut self, text: &[u16]) {
        self.reserve();
        self.units.extend_from_slice(text);
    }

    #[inline]
    pub fn push(&mut self, unit: u16) {
        self.units.push(unit);
    }

    /// The text from `offset` on, or as much of it as is remembered.
    pub fn since(&self, offset: usize) -> &[u16] {
        &self.units[offset.saturating_sub(self.start)..]
    }

    /// As much of the text from `start` as is remembered, up to `end`, which lies within the last stride.
    pub fn between(&self, start: usize, end: usize) -> &[u16] {
        &self.units[start.saturating_sub(self.start)..end - self.start]
    }

    pub fn last(&self, length: usize) -> &[u16] {
        self.since(self.end().saturating_sub(length))
    }

    /// Called after each stride, so that what is remembered does not depend on the deltas.
    pub fn forget_old_text(&mut self) {
        if self.units.len() + STRIDE > CAPACITY {
            let dropped = self.units.len() - REACH;
            self.units.drain(..dropped);
            self.start += dropped;
        }
    }

    /// One allocation serves a short call, and doubling it reaches `CAPACITY` exactly.
    #[inline]
    fn reserve(&mut self) {
        if self.units.capacity() == 0 {
            self.units.reserve_exact(STRIDE);
        }
    }
}
