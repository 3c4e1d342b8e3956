//! Growth: a stutter that gains a copy each time it comes, as in `place_id`, `place_id_id`, `place_id_id_id`.
//!
//! Each stutter is a short exact cycle, which a [`Cycle`] of its own follows to its end. Padding and pyramids grow too, but they
//! repeat one character, and no word.

use std::hint::select_unpredictable;

use super::Loop;
use super::cycle::{Cycle, Ended};
use super::history::Recent;
use super::units::class;

const MAX_PERIOD: usize = 64;
/// How many times the stutter must outgrow all the earlier ones.
const RECORDS: usize = 12;
/// How long all that must take, in multiples of the base evidence.
const EVIDENCE: usize = 2;
/// With more than this between two stutters, they have nothing to do with each other.
const MAX_GAP_UNITS: usize = 1000;

pub struct Growth {
    needed: usize,
    /// Is told only of short periods, and never finds a run long enough.
    stutters: Cycle,
    series: Option<Series>,
}

struct Series {
    period: usize,
    start: usize,
    end: usize,
    longest: usize,
    records: usize,
}

impl Growth {
    pub fn new(base_evidence: usize) -> Self {
        Self {
            needed: EVIDENCE * base_evidence,
            stutters: Cycle::new(usize::MAX / 2),
            series: None,
        }
    }

    /// Called after each stride.
    #[inline]
    pub fn step(&mut self, recent: Recent, proposed_period: usize) -> Option<Box<Loop>> {
        let period = select_unpredictable(proposed_period <= MAX_PERIOD, proposed_period, 0);
        let ended = self.stutters.follow(recent, period)?;
        self.add(ended, recent)
    }

    fn add(&mut self, Ended { period, place }: Ended, recent: Recent) -> Option<Box<Loop>> {
        let unit = recent.slice(place.end - period..place.end);
        // A word has a second letter.
        unit.iter().filter(|&&it| class(it).is_letter()).nth(1)?;

        self.series
            .take_if(|it| it.period != period || place.start > it.end + MAX_GAP_UNITS);
        let series = self.series.get_or_insert(Series {
            period,
            start: place.start,
            end: 0,
            longest: 0,
            records: 0,
        });
        series.end = place.end;
        series.records += usize::from(place.len() > series.longest);
        series.longest = series.longest.max(place.len());
        (series.records > RECORDS && series.end - series.start >= self.needed).then(|| {
            let cut = recent.boundary_from(series.start, usize::MAX);
            Loop::new("drift", cut, recent.since(cut), recent)
        })
    }
}
