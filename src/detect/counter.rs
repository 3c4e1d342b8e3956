//! Counters: the same words over and over, while the numbers in them only step.
//!
//! The text is read as numbers and the gaps between them. A run goes on while each gap equals the one a period
//! earlier, and each number moves by as much as it did the time before. Numbers that vary freely, like the moves of
//! a puzzle or the values in a table, carry information and end the run.
//!
//! A checklist or a list of servers is such a run too, and only its end tells it from a loop. So in an answer a run
//! must be as long as for the backstop. In reasoning, where a cut costs less, a shorter one will do.

use std::collections::VecDeque;

use super::Loop;
use super::history::Recent;
use super::layout::{Layout, Style};
use super::rules::Evidence;
use super::units::{Makeup, numeral_value};
use crate::kind::Kind;

/// The most numbers that one copy may hold.
const MAX_PERIOD: usize = 128;
/// Three copies are compared, and one more finds where the run began.
const REMEMBERED: usize = 4 * MAX_PERIOD;
/// The size of the table that proposes periods.
const SLOTS: usize = 1024;

// How long a run in reasoning must be, in multiples of the base evidence.
/// One number counts and all else is the same, so nothing is being worked out.
const BARE_COUNT_EVIDENCE: usize = 8;
/// Several numbers step together, as in a search that tries one value after another; or the run is a draft of code.
const SEARCH_EVIDENCE: usize = 12;

/// A key in JSON or Python, a closing tag, a cell.
const RECORD_SIGNS: [[u8; 2]; 5] = [*b"\":", *b"':", *b"</", *b"/>", *b" |"];
/// A copy with fewer letters is bare numbers.
const MIN_LETTERS_PER_COPY: usize = 8;

#[derive(Clone, Copy, Default)]
struct Number {
    gap_start: usize,
    start: usize,
    end: usize,
    value: u32,
}

pub struct Counter {
    evidence: Evidence,
    kind: Kind,
    numbers: VecDeque<Number>,
    /// How many numbers there have been.
    count: usize,
    /// The number being read, and its digits since the last Chinese unit.
    open: Number,
    digits: u32,
    /// For a hash of a gap, or of a gap and a value, the low bits of `count` when it was last seen.
    last_seen: [u8; SLOTS],
    run: Run,
}

#[derive(Default)]
struct Run {
    period: usize,
    /// How many numbers have obeyed the period.
    length: usize,
    /// Where the second copy begins, once the run is long enough to matter.
    cut: Option<usize>,
}

impl Counter {
    pub fn new(evidence: Evidence, kind: Kind, start: usize) -> Self {
        Self {
            evidence,
            kind,
            numbers: VecDeque::new(),
            count: 0,
            open: Number {
                gap_start: start,
                start,
                end: start,
                value: 0,
            },
            digits: 0,
            last_seen: [0; SLOTS],
            run: Run::default(),
        }
    }

    /// Called with the numeral that ends `recent`. A number is judged when the next one begins.
    pub fn numeral(&mut self, unit: u16, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let at = recent.now() - 1;
        let mut found = None;
        if at != self.open.end {
            let number = Number {
                value: self.open.value.wrapping_add(self.digits),
                ..self.open
            };
            self.open = Number {
                gap_start: number.end,
                start: at,
                end: at,
                value: 0,
            };
            self.digits = 0;
            found = self.add(number, recent, layout);
        }
        self.open.end += 1;
        match numeral_value(unit) {
            digit @ ..10 => self.digits = self.digits.wrapping_mul(10).wrapping_add(digit),
            unit => {
                self.open.value = self
                    .open
                    .value
                    .wrapping_add(self.digits.max(1).wrapping_mul(unit));
                self.digits = 0;
            }
        }
        found
    }

    fn add(&mut self, number: Number, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        if self.numbers.len() == REMEMBERED {
            self.numbers.pop_back();
        }
        self.numbers.push_front(number);
        self.count += 1;
        // The gap alone finds a copy in which every number moves; with the value, one whose gaps repeat within it.
        let gap_hash = sample_hash(gap(&number, recent));
        let proposals = [
            gap_hash,
            gap_hash + 37 * (1 + number.value as usize % SLOTS),
        ]
        .map(|hash| {
            let last = std::mem::replace(&mut self.last_seen[hash % SLOTS], self.count as u8);
            usize::from((self.count as u8).wrapping_sub(last))
        });
        if self.obeys(0, self.run.period, recent) {
            self.run.length += 1;
        } else {
            let [by_gap, by_value] = proposals.map(|period| Run {
                period,
                length: (0..)
                    .take_while(|&age| self.obeys(age, period, recent))
                    .count(),
                cut: None,
            });
            self.run = if by_value.length > by_gap.length {
                by_value
            } else {
                by_gap
            };
        }
        let Run { period, length, .. } = self.run;
        if length < 2 * period.max(1) {
            return None;
        }
        let cut = self.run.cut.unwrap_or_else(|| self.second_copy(recent));
        self.run.cut = Some(cut);
        let units = number.end.saturating_sub(cut);
        if units < BARE_COUNT_EVIDENCE * self.evidence.base || length % period != 0 {
            return None;
        }
        let copy = recent.slice(self.numbers[period].end..number.end);
        // A number far past the run is no sign that it goes on.
        let is_current = recent.now() - number.end <= copy.len();
        (is_current && units >= self.needed(copy, layout.style(recent))?)
            .then(|| Loop::new("counter", cut, copy, recent).varied())
    }

    /// Whether the number `age` back continues the two copies before it.
    fn obeys(&self, age: usize, period: usize, recent: Recent) -> bool {
        if !(1..=MAX_PERIOD).contains(&period) || age + 2 * period >= self.numbers.len() {
            return false;
        }
        let [third, second, first] = [0, 1, 2].map(|copy| &self.numbers[age + copy * period]);
        third.value.wrapping_sub(second.value) == second.value.wrapping_sub(first.value)
            && second.gap_start >= recent.start
            && gap(third, recent) == gap(second, recent)
    }

    fn second_copy(&self, recent: Recent) -> usize {
        let first_number =
            &self.numbers[(self.run.length + self.run.period - 1).min(self.numbers.len() - 1)];
        let mut gap = first_number.gap_start.max(recent.start)..=first_number.start;
        gap.rfind(|&at| recent.starts_sentence(at))
            .unwrap_or_else(|| recent.boundary_from(first_number.start, usize::MAX))
    }

    /// How long the run must be. `None` if no number moves: that is an exact cycle.
    fn needed(&self, copy: &[u16], style: Style) -> Option<usize> {
        let period = self.run.period;
        let steps = || {
            (0..period).map(|age| {
                self.numbers[age]
                    .value
                    .wrapping_sub(self.numbers[age + period].value)
            })
        };
        let moving = steps().filter(|&step| step != 0).count();
        // Seven list items in a copy are seven numbers that each move by seven.
        let is_one_count =
            steps().all(|step| step == 0 || step.cast_signed().unsigned_abs() as usize == moving);
        let is_data = || {
            let is_sign =
                |&pair: &[u16; 2]| RECORD_SIGNS.iter().any(|sign| sign.map(u16::from) == pair);
            style == Style::Table
                || copy.array_windows().any(is_sign)
                || Makeup::of(copy).letters < MIN_LETTERS_PER_COPY
        };
        let Evidence { base, runaway } = self.evidence;
        (moving > 0).then(|| match self.kind {
            Kind::Text => runaway,
            Kind::Reasoning if is_data() => runaway,
            Kind::Reasoning if is_one_count && style != Style::Code => BARE_COUNT_EVIDENCE * base,
            Kind::Reasoning => SEARCH_EVIDENCE * base,
        })
    }
}

fn gap<'a>(number: &Number, recent: Recent<'a>) -> &'a [u16] {
    recent.slice(number.gap_start..number.start)
}

/// Samples the gap, so that a long one costs no more than a short one. The factors are arbitrary primes.
fn sample_hash(gap: &[u16]) -> usize {
    let unit = |index: usize| usize::from(gap.get(index).copied().unwrap_or(0));
    let length = gap.len();
    length
        + 3 * unit(0)
        + 11 * unit(length / 2)
        + 29 * unit(length.wrapping_sub(2))
        + 61 * unit(length.wrapping_sub(1))
}
