//! The backstop: whatever its shape, text that has said nothing new for 16,000 units is a loop.
//!
//! What is new is counted in grams that have not come in the history. The table in `grams` forgets some
//! of those, so this rule counts them again, exactly. That is dear, so it is done only late in a [`Lull`], and each
//! count tells how much more text it takes before the next one could succeed.

use ahash::AHashSet;

use super::Loop;
use super::grams::{self, GRAM_UNITS, Recurrence, STRIDE};
use super::history::Recent;
use super::layout::{Layout, Style};
use super::lull::Lull;
use super::units::{NEWLINE, class};

/// How long a runaway whose lines differ may get. It leaves room below 16,000 for the first copy.
pub const RUNAWAY_UNITS: usize = 15_360;

// What a new gram weighs. One new number makes a dozen grams new, so a numbered loop must be allowed many.
const WORD_WEIGHT: usize = 12;
const NUMBER_WEIGHT: usize = 1;
/// A window is a loop if at most one gram in a stride is new, or 3%. The least in honest reasoning was nearly 4%.
const BUDGET: usize = RUNAWAY_UNITS / STRIDE * WORD_WEIGHT;
/// Source files with many similar functions go as low as 1%, so code may have only a quarter of that.
const CODE_BUDGET: usize = BUDGET / 4;
/// One gram in this many is looked up, and stands for the others.
const SAMPLING: usize = 4;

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
        let weights = novelty(recent.units, is_code);
        // How much of the end of the text stays within a budget.
        let reach = |budget: usize| {
            let mut spent = 0;
            let window = weights.iter().rev().take(RUNAWAY_UNITS);
            window
                .take_while(|&&weight| {
                    spent += usize::from(weight);
                    spent <= budget
                })
                .count()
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

/// For each unit, the weight of the gram that ends there; 0 if the gram is not new. Code has too small a budget to
/// pay for old lines in a new order, so there no gram spans two lines.
fn novelty(text: &[u16], is_code: bool) -> Vec<u8> {
    let mut seen = AHashSet::with_capacity(text.len() / SAMPLING);
    let (mut hash, mut number_until) = (0, 0);
    let weights = text.iter().enumerate().map(|(at, &unit)| {
        hash = if is_code && unit == NEWLINE {
            0
        } else {
            grams::roll(hash, unit)
        };
        if class(unit).is_numeral() {
            number_until = at + GRAM_UNITS;
        }
        if !grams::is_sampled(hash, SAMPLING) {
            return 0;
        }
        match seen.insert(hash) {
            false => 0,
            _ if at < number_until => (SAMPLING * NUMBER_WEIGHT) as u8,
            _ => (SAMPLING * WORD_WEIGHT) as u8,
        }
    });
    weights.collect()
}
