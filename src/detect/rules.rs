//! The set of rules that the options switch on, and which of them reads what.

use super::Loop;
use super::backstop::{Backstop, RUNAWAY_UNITS};
use super::counter::Counter;
use super::cycle::Cycle;
use super::drift::Drift;
use super::fill::Fill;
use super::grams::{Grams, STRIDE};
use super::growth::Growth;
use super::history::Recent;
use super::layout::Layout;
use super::lull::Lull;
use super::pool::Pool;
use super::repeater::Repeater;
use super::salad::Salad;
use super::units::{NEWLINE, class};
use crate::kind::Kind;
use crate::options::{DetectorOptions, RepeaterOptions};

/// The inexact rules were measured at this much evidence, and are not safe with less.
const MIN_BASE_EVIDENCE: usize = 600;

#[derive(Clone, Copy)]
pub struct Selection {
    pub detector: DetectorOptions,
    pub repeater: RepeaterOptions,
    pub kind: Kind,
    pub cycles_only: bool,
}

/// The lengths that the inexact rules measure by.
#[derive(Clone, Copy)]
pub struct Evidence {
    /// Most rules need a multiple of this.
    pub base: usize,
    /// How long text that may be an honest list can get.
    pub runaway: usize,
}

impl Selection {
    /// The lengths rise with `cycleMinChars`, or the inexact rules would catch the very cycles that the user has asked
    /// to let through.
    pub fn evidence(&self) -> Evidence {
        let base = self.detector.cycle_min_chars.max(MIN_BASE_EVIDENCE);
        let runaway = (base as u64 * RUNAWAY_UNITS as u64 / MIN_BASE_EVIDENCE as u64) as usize;
        Evidence { base, runaway }
    }
}

#[derive(Default)]
pub struct Rules {
    exact: Option<(Grams, Cycle)>,
    // These hold tables, which would be copied each time that a new block is moved.
    inexact: Option<Box<Inexact>>,
    repeater: Option<Box<Repeater>>,
}

struct Inexact {
    pool: Pool,
    counter: Counter,
    drift: Drift,
    growth: Growth,
    fill: Fill,
    salad: Salad,
    lull: Lull,
    backstop: Backstop,
}

impl Rules {
    /// Rules that begin to read at `start`.
    pub fn new(selection: &Selection, start: usize) -> Self {
        let Selection {
            detector,
            repeater,
            kind,
            cycles_only,
        } = *selection;
        let evidence = selection.evidence();
        Self {
            exact: detector
                .enabled
                .then(|| (Grams::default(), Cycle::new(detector.cycle_min_chars))),
            inexact: (detector.enabled && !cycles_only).then(|| {
                Box::new(Inexact {
                    pool: Pool::new(&detector, kind, evidence, start),
                    counter: Counter::new(evidence, kind, start),
                    drift: Drift::new(evidence.base, kind, start),
                    growth: Growth::new(evidence.base),
                    fill: Fill::new(evidence.base, start),
                    salad: Salad::new(evidence.base, start),
                    lull: Lull::narrow(),
                    backstop: Backstop::new(evidence.runaway),
                })
            }),
            repeater: repeater
                .enabled
                .then(|| Box::new(Repeater::new(repeater, !detector.enabled))),
        }
    }

    /// Where [`check`](Self::check) is wanted next: at the end of the stride, or where a cycle is long enough.
    pub fn next_check(&self, now: usize) -> usize {
        let due = self.exact.as_ref().and_then(|(_, cycle)| cycle.due());
        (now + 1)
            .next_multiple_of(STRIDE)
            .min(due.unwrap_or(usize::MAX))
    }

    #[inline]
    pub fn check(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let (grams, cycle) = self.exact.as_mut()?;
        if !recent.now().is_multiple_of(STRIDE) {
            return cycle.step(recent, 0, layout);
        }
        let seen = grams.scan(recent.units.last_chunk()?, recent.now());
        cycle.step(recent, seen.distance, layout).or_else(|| {
            let rules = self.inexact.as_mut()?;
            rules.lull.step(&seen);
            rules
                .drift
                .step(recent, &seen, &rules.lull, layout)
                .or_else(|| rules.growth.step(recent, seen.distance))
                .or_else(|| rules.fill.step(recent, layout))
                .or_else(|| rules.salad.step(recent))
                .or_else(|| rules.backstop.step(recent, &seen, layout))
        })
    }

    /// `recent` ends with a line break, a sentence stop or a numeral.
    #[inline]
    pub fn mark(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let unit = *recent.units.last()?;
        if unit != NEWLINE && !class(unit).is_stop() {
            return self.inexact.as_mut()?.counter.numeral(unit, recent, layout);
        }
        let found = self
            .inexact
            .as_mut()
            .and_then(|rules| rules.pool.end_phrase(recent, layout));
        found.or_else(|| {
            let repeater = self
                .repeater
                .as_mut()
                .filter(|_| unit == NEWLINE && !layout.in_fence())?;
            repeater.end_line(recent, layout.line_start, layout.style(recent))
        })
    }
}
