//! The backstop: whatever its shape, text that has said nothing new for 16,000 units is a loop.
//!
//! What is new is counted in grams that have not come in the history. The table in `grams` forgets some
//! of those, so this rule counts them again. That is dear, so it is done only late in a [`Lull`], and each
//! count tells how much more text it takes before the next one could succeed.

use super::Loop;
use super::grams::{GRAM_UNITS, Recurrence, STRIDE};
use super::history::Recent;
use super::layout::{Layout, Style};
use super::lull::Lull;
use super::novelty::{SAMPLING, new_grams};
use super::units::class;

/// How long a runaway whose lines differ may get. It leaves room below 16,000 for the first copy.
pub const RUNAWAY_UNITS: usize = 15_360;

// What a new gram weighs. One new number makes a dozen grams new, so a numbered loop must be allowed many.
const WORD_WEIGHT: usize = 12;
const NUMBER_WEIGHT: usize = 1;
/// A window is a loop if at most one gram in a stride is new, or 3%. The least in honest reasoning was nearly 4%.
const BUDGET: usize = RUNAWAY_UNITS / STRIDE * WORD_WEIGHT;
/// Source files with many similar functions go as low as 1%, so code may have only a quarter of that.
const CODE_BUDGET: usize = BUDGET / 4;

pub struct Backstop {
    needed: usize,
    lull: Lull,
    /// No count can succeed before this.
    due: usize,
    /// Where the windows that said nothing new began, if more than one is needed.
    idle_since: Option<usize>,
}

impl Backstop {
    pub fn new(runaway_units: usize) -> Self {
        Self {
            needed: runaway_units,
            lull: Lull::wide(),
            due: 0,
            idle_since: None,
        }
    }

    /// Called after each stride.
    #[inline]
    pub fn step(
        &mut self,
        recent: Recent,
        seen: &Recurrence,
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        self.lull.step(seen);
        if self.lull.length() < RUNAWAY_UNITS {
            self.idle_since = None;
            return None;
        }
        (recent.now() >= self.due).then(|| self.count(recent, layout))?
    }

    #[cold]
    fn count(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let is_code = layout.style(recent) == Style::Code;
        let text = recent.units;
        let new_grams = new_grams(text, RUNAWAY_UNITS, is_code);
        // How much of the end of the text stays within a budget.
        let reach = |budget: usize| {
            let mut spent = 0;
            let too_many = new_grams.iter().rfind(|&&end| {
                spent += SAMPLING * weight(&text[end.saturating_sub(GRAM_UNITS)..end]);
                spent > budget
            });
            too_many.map_or(RUNAWAY_UNITS.min(text.len()), |end| text.len() - end)
        };
        let now = recent.now();
        let budget = if is_code { CODE_BUDGET } else { BUDGET };
        if reach(budget) < RUNAWAY_UNITS {
            self.idle_since = None;
            // Waiting until a window could be well within the budget keeps counts from coming thick and fast.
            self.due = now + RUNAWAY_UNITS - reach(budget * 3 / 4);
            return None;
        }
        let start = *self.idle_since.get_or_insert(now - RUNAWAY_UNITS);
        if now < start + self.needed {
            self.due = (start + self.needed).min(now + RUNAWAY_UNITS);
            return None;
        }
        // The window may begin with as much new text as the budget allows, and the cut keeps that.
        let cut = recent.boundary_from(start + budget / WORD_WEIGHT, usize::MAX);
        Some(Loop::new("drift", cut, recent.since(cut), recent).varied())
    }
}

fn weight(gram: &[u16]) -> usize {
    if gram.iter().any(|&unit| class(unit).is_numeral()) {
        NUMBER_WEIGHT
    } else {
        WORD_WEIGHT
    }
}
