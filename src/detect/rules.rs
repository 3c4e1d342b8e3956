//! The set of rules that the options switch on, and which of them reads what.

use super::Loop;
use super::backstop::{Backstop, RUNAWAY_UNITS};
use super::counter::Counter;
use super::cycle::Cycle;
use super::drift::Drift;
use super::fill::Fill;
use super::grams::{Grams, MAX_STRIDES, Recurrence, STRIDE};
use super::growth::Growth;
use super::history::Recent;
use super::layout::Layout;
use super::lull::Lull;
use super::marks::{self, Numeral};
use super::pool::Pool;
use super::repeater::Repeater;
use super::salad::Salad;
use super::units::NEWLINE;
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

    /// The length of a batch. The shortest cycle spans several, so it is known before it is long enough.
    pub fn batch_units(&self) -> usize {
        (self.detector.cycle_min_chars / (4 * STRIDE)).clamp(1, MAX_STRIDES) * STRIDE
    }
}

#[derive(Default)]
pub struct Rules {
    exact: Option<(Grams, Cycle)>,
    // These hold tables, which would be copied each time that a new block is moved.
    inexact: Option<Box<Inexact>>,
    repeater: Option<Box<Repeater>>,
    /// Where the last batch ended.
    batched: usize,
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
            batched: start,
        }
    }

    /// Where a cycle that is running becomes long enough.
    pub fn due(&self) -> Option<usize> {
        self.exact.as_ref().and_then(|(_, cycle)| cycle.due())
    }

    /// How many more sentence stops cannot complete a loop.
    #[inline]
    pub fn quiet_stops(&self) -> usize {
        let inexact = self.inexact.as_ref();
        inexact.map_or(usize::MAX, |rules| rules.pool.quiet_phrases())
    }

    /// `recent` ends with a line break or a sentence stop.
    #[inline]
    pub fn end_phrase(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let found = self
            .inexact
            .as_mut()
            .and_then(|rules| rules.pool.end_phrase(recent, layout));
        found.or_else(|| {
            let ends_line = recent.units.ends_with(&[NEWLINE]) && !layout.in_fence(recent);
            let repeater = self.repeater.as_mut().filter(|_| ends_line)?;
            repeater.end_line(recent, layout)
        })
    }

    /// Reads what has come since the last batch, and returns the first loop in it.
    pub fn read_batch(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let start = std::mem::replace(&mut self.batched, recent.now());
        let in_strides = self.read_strides(start, recent, layout);
        let end = in_strides.as_ref().map_or(recent.now(), |found| found.at);
        self.read_numerals(start, recent.until(end), layout)
            .or(in_strides)
    }

    fn read_numerals(
        &mut self,
        start: usize,
        recent: Recent,
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        let counter = &mut self.inexact.as_mut()?.counter;
        marks::places::<Numeral>(recent.units, start - recent.start).find_map(|at| {
            counter.numeral(
                recent.units[at],
                recent.until(recent.start + at + 1),
                layout,
            )
        })
    }

    fn read_strides(&mut self, start: usize, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let (grams, cycle) = self.exact.as_mut()?;
        // A stride that began before the rules did is left out.
        let first = (start - start % STRIDE).max(recent.start.next_multiple_of(STRIDE));
        let (strides, rest) = recent.since(first.min(recent.now())).as_chunks();
        if !strides.is_empty() {
            let seen = grams.scan(strides, first);
            for (at, seen) in seen[..strides.len()].iter().enumerate() {
                let recent = recent.until(first + (at + 1) * STRIDE);
                let found = cycle
                    .step(recent, seen.distance, layout)
                    .or_else(|| self.inexact.as_mut()?.step(recent, seen, grams, layout));
                if found.is_some() {
                    return found;
                }
            }
        }
        (!rest.is_empty()).then(|| cycle.step(recent, 0, layout))?
    }
}

impl Inexact {
    #[inline]
    fn step(
        &mut self,
        recent: Recent,
        seen: &Recurrence,
        grams: &Grams,
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        self.lull.step(seen);
        self.drift
            .step(recent, seen, grams, &self.lull, layout)
            .or_else(|| self.growth.step(recent, seen.distance))
            .or_else(|| self.fill.step(recent, layout))
            .or_else(|| self.salad.step(recent))
            .or_else(|| self.backstop.step(recent, seen, layout))
    }
}
