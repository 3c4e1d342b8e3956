//! Exact cycles: the same unit, back to back, into a third copy.
//!
//! The grams propose a period, and it is followed for as long as the text obeys it. A requested grid is exactly
//! periodic too, so the less a unit looks like language, the longer the run must be.

use std::ops::Range;

use super::Loop;
use super::extent::Shape;
use super::grams::STRIDE;
use super::history::Recent;
use super::layout::Layout;
use super::units::{Makeup, NEWLINE, character, class};

/// Honest text often shows two copies, such as a file before and after an edit. So part of a third is needed.
const MIN_COPIES: f64 = 2.25;

// In multiples of `cycleMinChars`.
const CODE_EVIDENCE: f64 = 1.25;
const FLOOD_EVIDENCE: f64 = 1.5;
const NUMBERS_EVIDENCE: f64 = 5.0;
/// A stack trace, a program's output and a page of placeholders repeat whole lines.
const LISTING_EVIDENCE: f64 = 5.0;
const GRID_EVIDENCE: f64 = 12.0;

// A unit with fewer letters than this for each sign is code.
const LETTERS_PER_SIGN_IN_CODE: usize = 6;
const LETTERS_PER_SIGN_IN_PROSE: usize = 2;
const SHORT_FORMULA_UNITS: usize = 60;

/// A grid's rows have at least this many cells, drawn from at most this many characters besides digits.
const MIN_ROW_SIGNS: usize = 6;
const MAX_GRID_ALPHABET: usize = 12;

pub struct Cycle {
    min_chars: usize,
    run: Option<Run>,
}

pub struct Ended {
    pub period: usize,
    pub place: Range<usize>,
}

struct Run {
    period: usize,
    /// Where the first copy begins.
    start: usize,
    /// Where it is long enough. At first that is for the most suspect content; then its own is weighed.
    due: usize,
    is_weighed: bool,
}

impl Cycle {
    pub fn new(min_chars: usize) -> Self {
        Self {
            min_chars,
            run: None,
        }
    }

    /// Where the current run becomes a loop, if it lasts.
    pub fn due(&self) -> Option<usize> {
        self.run.as_ref().map(|run| run.due)
    }

    /// Goes on with the run, or starts one with the proposed period. Returns the run that has just broken.
    #[inline(always)]
    pub fn follow(&mut self, recent: Recent, proposed_period: usize) -> Option<Ended> {
        let broken = self.run.take_if(|run| !obeys(recent.units, run.period));
        if self.run.is_none() && obeys(recent.units, proposed_period) {
            self.run = Some(Run::ending_now(recent, proposed_period, self.min_chars));
        }
        broken.map(|run| run.ended(recent))
    }

    /// Called after each stride, and when the run is due.
    #[inline(always)]
    pub fn step(
        &mut self,
        recent: Recent,
        proposed_period: usize,
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        self.follow(recent, proposed_period);
        (recent.now() >= self.due()?).then(|| self.judge(recent, layout))?
    }

    #[cold]
    fn judge(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let run = self.run.as_mut()?;
        if !std::mem::replace(&mut run.is_weighed, true) {
            let needed =
                self.min_chars as f64 * evidence(recent.last(run.period), layout.in_fence(recent));
            run.due = run.due.max(run.start + needed as usize);
        }
        (recent.now() >= run.due).then(|| run.to_loop(recent))
    }
}

/// Whether the last stride repeats the text one period before it.
#[inline(always)]
fn obeys(text: &[u16], period: usize) -> bool {
    let earlier = text[..text.len().saturating_sub(period)].last_chunk::<STRIDE>();
    let (Some(earlier), Some(last)) = (earlier, text.last_chunk::<STRIDE>()) else {
        return false;
    };
    // The two ends rule out nearly all, and are compared without a branch, since a branch there is hard to guess.
    let end = STRIDE - 4;
    ((period > 0) & (earlier[..4] == last[..4]) & (earlier[end..] == last[end..]))
        && earlier == last
}

impl Run {
    #[inline(never)]
    fn ending_now(recent: Recent, period: usize, min_chars: usize) -> Self {
        let text = &recent.units[..recent.units.len() - STRIDE];
        let pairs = text
            .iter()
            .rev()
            .zip(text[..text.len() - period].iter().rev());
        let matched = STRIDE + pairs.take_while(|(unit, earlier)| unit == earlier).count();
        let start = recent.now() - matched - period;
        Self {
            period,
            start,
            due: start + min_chars.max((MIN_COPIES * period as f64) as usize),
            is_weighed: false,
        }
    }

    /// The run broke within the last stride.
    #[inline(never)]
    fn ended(&self, recent: Recent) -> Ended {
        let from = recent.units.len() - STRIDE;
        let pairs = recent.units[from..]
            .iter()
            .zip(&recent.units[from - self.period..]);
        let matched = pairs.take_while(|(unit, earlier)| unit == earlier).count();
        Ended {
            period: self.period,
            place: self.start..recent.now() - STRIDE + matched,
        }
    }

    #[cold]
    fn to_loop(&self, recent: Recent) -> Box<Loop> {
        // The start may have left the history, but any later copy has the same boundaries.
        let skipped = ((recent.now() - self.start) / self.period - 2) * self.period;
        let end = recent.boundary_from(self.start + skipped + self.period, self.period);
        Loop::new(
            "cycle",
            end - skipped,
            recent.slice(end - self.period..end),
            recent,
        )
        .shaped(Shape::Periodic(self.period))
    }
}

#[cold]
fn evidence(unit: &[u16], in_fence: bool) -> f64 {
    let makeup = Makeup::of(unit);
    let is_row = makeup.signs + makeup.letters >= MIN_ROW_SIGNS
        && unit
            .iter()
            .any(|&it| it == NEWLINE || matches!(character(it), ']' | '}' | ')' | ';'));
    let is_formula = unit.iter().any(|&it| matches!(character(it), '=' | '^'));
    // Outside a fence, a short formula that fills the whole length has too many copies to be a worked solution.
    let is_code = if in_fence {
        makeup.letters < LETTERS_PER_SIGN_IN_CODE * makeup.signs
    } else {
        makeup.letters < LETTERS_PER_SIGN_IN_PROSE * makeup.signs
            && unit.len() > SHORT_FORMULA_UNITS
    };
    let is_indented = || {
        let after_breaks = (0..unit.len())
            .filter(|&at| unit[at] == NEWLINE)
            .map(|at| unit[(at + 1) % unit.len()]);
        after_breaks
            .map(character)
            .all(|next| matches!(next, ' ' | '\t'))
            && makeup.letters < LETTERS_PER_SIGN_IN_CODE * makeup.signs
    };
    // A unit that closes its fence and opens the next is no listing, but the whole answer over again.
    let is_listing = unit.contains(&NEWLINE)
        && !unit.windows(3).any(|signs| signs == [u16::from(b'`'); 3])
        && (in_fence || is_indented());
    if is_row && !is_formula && is_grid(unit, &makeup) {
        GRID_EVIDENCE
    } else if makeup.letters == 0 && makeup.digits > 0 && !is_formula {
        NUMBERS_EVIDENCE
    } else if makeup.letters == 0 {
        FLOOD_EVIDENCE
    } else if is_listing {
        LISTING_EVIDENCE
    } else if is_code {
        CODE_EVIDENCE
    } else {
        1.0
    }
}

/// Cells come from a small alphabet, each character of which is used over and over.
fn is_grid(unit: &[u16], makeup: &Makeup) -> bool {
    let mut alphabet = smallvec::SmallVec::<[u16; MAX_GRID_ALPHABET]>::new();
    for &it in unit
        .iter()
        .filter(|&&it| !class(it).is_digit() && !class(it).is_space())
    {
        if !alphabet.contains(&it) {
            if alphabet.len() == MAX_GRID_ALPHABET {
                return false;
            }
            alphabet.push(it);
        }
    }
    3 * alphabet.len() <= makeup.signs + makeup.letters
}
