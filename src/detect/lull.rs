//! A lull is a stretch in which next to no stride is new.
//!
//! It costs almost nothing to follow, and most healthy text never has a long one. So it decides when the dear checks
//! in `drift` and `backstop` are worth making. It never decides that there is a loop.

use std::hint::select_unpredictable;

use super::grams::{Recurrence, STRIDE};

/// A lull can bear one new stride for this many others.
const STRIDES_PER_NEW: usize = 12;
/// However long the lull has been, this many new strides in a row end it.
const MOST_NEW_STRIDES: usize = 16;

pub struct Lull {
    /// A stride with this many unseen grams is new.
    new_grams: u32,
    strides: usize,
    credit: usize,
}

impl Lull {
    /// Old text looks partly unseen, since the table of grams forgets. This lull lasts while some 10,000 units circle.
    pub fn narrow() -> Self {
        Self {
            new_grams: 23,
            strides: 0,
            credit: 0,
        }
    }

    /// Lasts while twice as much circles, and is more common in healthy text.
    pub fn wide() -> Self {
        Self {
            new_grams: 28,
            ..Self::narrow()
        }
    }

    #[inline]
    pub fn step(&mut self, seen: &Recurrence) {
        self.credit = select_unpredictable(
            seen.unseen >= self.new_grams,
            self.credit.saturating_sub(STRIDES_PER_NEW),
            (self.credit + 1).min(MOST_NEW_STRIDES * STRIDES_PER_NEW),
        );
        self.strides = select_unpredictable(self.credit == 0, 0, self.strides + 1);
    }

    /// In units.
    pub fn length(&self) -> usize {
        self.strides * STRIDE
    }
}
