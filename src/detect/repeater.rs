//! Near-duplicate lines.
//!
//! A line is a bag of characters, without its XML-style tags. It joins the most similar bucket among the recent lines,
//! if that is similar enough. `threshold` members are a loop when they are sentences on consecutive lines. Repeats are
//! normal in lists, lyrics and traces, so it takes several times as many of anything else. Tables and fenced code are
//! left to the other rules.

use std::collections::VecDeque;
use std::ops::Range;

use super::Loop;
use super::bag::{Bags, Sketch};
use super::history::Recent;
use super::layout::Style;
use super::units::{Makeup, character, class, trim};
use crate::options::RepeaterOptions;

/// A longer line takes its place in the window, and joins no bucket.
const MAX_LINE_UNITS: usize = 2_000;
/// Any two long lines in one language have much the same characters.
const LONG_LINE_UNITS: usize = 100;
const MIN_SENTENCE_LETTERS: usize = 8;
const MIN_UNPUNCTUATED_SENTENCE_LETTERS: usize = 20;

// In multiples of `threshold`: the first that applies to the line, plus each that applies to its copies.
const SENTENCE: usize = 1;
const NO_SENTENCE: usize = 3;
const ITEM: usize = 4;
const A_WORD: usize = 6;
const INTERLEAVED: usize = 2;
const LONG_AND_INEXACT: usize = 2;
const RENUMBERED: usize = 3;

struct Line {
    place: Range<usize>,
    sketch: Sketch,
    style: Style,
    /// Where the line that opened its bucket began.
    bucket: usize,
    /// Whether it is its bucket's oldest member in the window, with which new lines are compared.
    leads: bool,
    /// Whether its bucket ever had a second member.
    has_company: bool,
}

pub struct Repeater {
    options: RepeaterOptions,
    /// Newest first.
    lines: VecDeque<Line>,
    bags: Bags,
}

impl Repeater {
    pub fn new(options: RepeaterOptions) -> Self {
        Self {
            options,
            lines: VecDeque::new(),
            bags: Bags::default(),
        }
    }

    /// Called with the line break that ends `recent`, outside a fence.
    pub fn end_line(&mut self, recent: Recent, start: usize, style: Style) -> Option<Box<Loop>> {
        let text = trim(recent.since(start));
        let is_compared =
            text.len() <= MAX_LINE_UNITS && !matches!(style, Style::Table | Style::Code);
        let sketch = self.bags.sketch(if is_compared { text } else { &[] });
        if is_compared && sketch.length == 0 {
            return None;
        }
        self.make_room();
        let bucket = if is_compared {
            self.closest_bucket(text, &sketch, recent)
        } else {
            None
        };
        let place = start..recent.now();
        self.lines.push_front(Line {
            place,
            sketch,
            style,
            bucket: bucket.unwrap_or(start),
            leads: bucket.is_none(),
            has_company: bucket.is_some(),
        });
        bucket.and_then(|bucket| self.judge(bucket, style, recent))
    }

    fn make_room(&mut self) {
        if self.lines.len() == self.options.window_size
            && let Some(gone) = self.lines.pop_back()
            && gone.has_company
            && let Some(heir) = self
                .lines
                .iter_mut()
                .rfind(|line| line.bucket == gone.bucket)
        {
            heir.leads = true;
        }
    }

    fn closest_bucket(&mut self, text: &[u16], sketch: &Sketch, recent: Recent) -> Option<usize> {
        let mut needed = self.options.similarity;
        let reach = sketch.reach(needed);
        let mut closest = None;
        for line in &mut self.lines {
            if line.sketch.is_within(reach, sketch) && line.leads {
                let other = trim(recent.slice(line.place.clone()));
                let similarity = self.bags.similarity(text, other);
                if similarity >= needed {
                    (needed, closest) = (similarity, Some(line));
                }
            }
        }
        let leader = closest?;
        leader.has_company = true;
        Some(leader.bucket)
    }

    fn judge(&mut self, bucket: usize, style: Style, recent: Recent) -> Option<Box<Loop>> {
        let threshold = self.options.threshold;
        let members = || self.lines.iter().filter(|line| line.bucket == bucket);
        if members().count() < threshold {
            return None;
        }
        let text_of = |line: &Line| trim(recent.slice(line.place.clone()));
        let text = text_of(&self.lines[0]);
        let base = line_evidence(self.bags.content(text), style)?;

        let mut extra = 0;
        let mut consecutive = 0;
        for line in self.lines.iter().take_while(|line| line.bucket == bucket) {
            let Some(more) = variant_evidence(text, text_of(line)) else {
                break;
            };
            if consecutive >= threshold * (base + extra) && more > extra {
                break;
            }
            extra = extra.max(more);
            consecutive += 1;
        }
        let first_copy = if consecutive >= threshold * (base + extra) {
            &self.lines[consecutive - 1]
        } else if members().filter(|line| text_of(line) == text).count()
            >= threshold * (base + INTERLEAVED)
            // Under each of many headings or items, the same line is a value.
            && (self.lines[1].style == Style::Prose || style != Style::Prose)
        {
            // Every line that was new is kept.
            let is_new = |age: &usize| {
                self.lines
                    .range(age + 1..)
                    .all(|older| text_of(older) != text_of(&self.lines[*age]))
            };
            &self.lines[(0..self.lines.len()).find(is_new)?]
        } else {
            return None;
        };
        Some(Loop::new(
            "near-duplicate",
            first_copy.place.end,
            text,
            recent,
        ))
    }
}

/// `None` for a line that is mostly signs.
fn line_evidence(content: &[u16], style: Style) -> Option<usize> {
    let Makeup { letters, signs, .. } = Makeup::of(content);
    let last = content.iter().rfind(|&&unit| {
        !matches!(
            character(unit),
            '"' | '\'' | '”' | '’' | ')' | '）' | '*' | '_'
        )
    });
    let min_letters = match last {
        Some(&last) if class(last).is_stop() || matches!(character(last), ':' | '：') => {
            MIN_SENTENCE_LETTERS
        }
        _ => MIN_UNPUNCTUATED_SENTENCE_LETTERS,
    };
    Some(match style {
        _ if letters < signs.max(1) => return None,
        _ if letters < MIN_SENTENCE_LETTERS => A_WORD,
        Style::Prose if letters >= min_letters && letters >= 3 * signs => SENTENCE,
        Style::Prose => NO_SENTENCE,
        _ => ITEM,
    })
}

/// What it adds that two members of a bucket differ. `None` if several numbers do: those lines are data.
fn variant_evidence(one: &[u16], other: &[u16]) -> Option<usize> {
    fn numbers(text: &[u16]) -> impl Iterator<Item = &[u16]> {
        text.split(|&unit| !class(unit).is_digit())
            .filter(|digits| !digits.is_empty())
    }
    if one == other {
        Some(0)
    } else if !numbers(one).eq(numbers(other)) {
        (numbers(one).count() <= 1).then_some(RENUMBERED)
    } else {
        Some(if one.len() > LONG_LINE_UNITS {
            LONG_AND_INEXACT
        } else {
            0
        })
    }
}
