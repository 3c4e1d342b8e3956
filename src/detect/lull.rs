//! A lull is a stretch in which next to no stride is new.
//!
//! It costs almost nothing to follow, and most healthy text never has a long one. So it decides when the dear checks
//! in `drift` and `backstop` are worth making. It never decides that there is a loop.

use super::grams::{Recurrence, STRIDE};

/// A stride with this many unseen grams is new. Old text looks up to half unseen, since the table of grams forgets.
const NEW_GRAMS: u32 = 23;
/// A lull can bear one new stride for this many others.
const STRIDES_PER_NEW: usize = 12;
/// However long the lull has been, this many new strides in a row end it.
const MOST_NEW_STRIDES: usize = 16;

#[derive(Default)]
pub struct Lull {
    strides: usize,
    credit: usize,
}

impl Lull {
    #[inline]
    pub fn step(&mut self, seen: &Recurrence) {
        self.credit = if seen.unseen >= NEW_GRAMS {
            self.credit.saturating_sub(STRIDES_PER_NEW)
        } else {
            (self.credit + 1).min(MOST_NEW_STRIDES * STRIDES_PER_NEW)
        };
        self.strides = if self.credit == 0 {
            0
        } else {
            self.strides + 1
        };
    }

    /// In units.
    pub fn length(&self) -> usize {
        self.strides * STRIDE
    }
}
