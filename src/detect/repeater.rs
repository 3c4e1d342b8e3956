//! Near-duplicate lines.
//!
//! Lines in a row that are alike are a loop if they also recur: five equal sentences, or two wordings in turn. If they
//! all differ they are a list, however alike they are. A line that comes again among other lines must come more often,
//! and so must lines that are no sentences. Tables and fenced code are left to the other rules.

use std::collections::VecDeque;
use std::ops::Range;

use super::Loop;
use super::bag::Bags;
use super::history::Recent;
use super::layout::{Layout, Style};
use super::sightings::Sightings;
use super::units::{Makeup, character, class, fingerprint, trim, values};
use crate::options::RepeaterOptions;

/// A longer line takes its place in the window, and is like no other.
const MAX_LINE_UNITS: usize = 2_000;
const MIN_SENTENCE_LETTERS: usize = 8;
const MIN_UNPUNCTUATED_SENTENCE_LETTERS: usize = 20;

// How many lines it takes, in multiples of `threshold`.
const SENTENCE: usize = 1;
const NO_SENTENCE: usize = 3;
const ITEM: usize = 4;
const A_WORD: usize = 6;
/// Added to those if other lines stand between the copies.
const INTERLEAVED: usize = 2;
/// For lines that are alike and all differ, if no other rule would ever stop them.
const ALL_DIFFERENT: usize = 10;

struct Line {
    place: Range<usize>,
    style: Style,
    /// Equal for copies; `None` for a line that is not compared.
    print: Option<u64>,
    /// How many lines back its latest copy is, if that is in the window.
    copy_age: Option<usize>,
    /// Which copy it is, from 1. The count may take in copies that have left the window.
    copy: usize,
}

pub struct Repeater {
    options: RepeaterOptions,
    /// The other rules are off, so there is no backstop to leave a doubtful case to.
    is_alone: bool,
    /// Newest first.
    lines: VecDeque<Line>,
    sightings: Sightings,
    /// How many lines in a row are like the one before them, and the first of them. It leaves out the newest
    /// `uncompared` lines, which are compared only if a loop depends on it.
    alike: usize,
    uncompared: usize,
    bags: Bags,
}

impl Repeater {
    pub fn new(options: RepeaterOptions, is_alone: bool) -> Self {
        Self {
            options,
            is_alone,
            lines: VecDeque::with_capacity(options.window_size),
            sightings: Sightings::new(options.window_size - 1),
            alike: 0,
            uncompared: 0,
            bags: Bags::default(),
        }
    }

    /// Called with the line break that ends `recent`, outside a fence.
    pub fn end_line(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let start = layout.line_start();
        let text = trim(recent.since(start));
        if text.is_empty() {
            return None;
        }
        let style = layout.style(recent);
        let is_compared =
            text.len() <= MAX_LINE_UNITS && !matches!(style, Style::Table | Style::Code);
        if is_compared && !self.bags.has_content(text) {
            return None;
        }
        // Links with the same label differ in their tags alone.
        let print = is_compared.then(|| match self.is_alone {
            true => fingerprint(self.bags.content(text)),
            false => fingerprint(text),
        });
        self.add(start..recent.now(), style, print);
        self.uncompared += 1;

        if self.is_alone {
            self.compare_lines(recent);
        }
        let copy = self.lines[0].copy;
        let most_alike = self.alike + self.uncompared;
        let is_suspect = copy > 1 || self.is_alone && self.alike > 1;
        if !is_suspect || most_alike.max(copy) < self.options.threshold {
            return None;
        }
        let needed = self.options.threshold * line_evidence(self.bags.content(text), style)?;
        if most_alike >= needed {
            self.compare_lines(recent);
        }
        let kept = self
            .in_a_row(needed, recent)
            .or_else(|| self.interleaved(needed, recent))?;
        let cut = self.lines[kept].place.end;
        Some(Loop::new("near-duplicate", cut, text, recent))
    }

    fn add(&mut self, place: Range<usize>, style: Style, print: Option<u64>) {
        let copy_age = self.sightings.add(print);
        let copy = 1 + copy_age.map_or(0, |age| self.lines[age - 1].copy);
        self.lines.truncate(self.options.window_size - 1);
        self.lines.push_front(Line {
            place,
            style,
            print,
            copy_age,
            copy,
        });
    }

    /// Brings `alike` up to date.
    fn compare_lines(&mut self, recent: Recent) {
        let uncompared = std::mem::take(&mut self.uncompared);
        let text_of = |age: usize| {
            let line = self.lines.get(age).filter(|line| line.print.is_some())?;
            Some(trim(recent.slice(line.place.clone())))
        };
        let unlike = (0..uncompared).find(|&age| {
            let pair = text_of(age).zip(text_of(age + 1));
            !pair.is_some_and(|pair| self.bags.are_alike(pair.into(), self.options.similarity))
        });
        self.alike = unlike.map_or(self.alike + uncompared, |age| age + 1);
    }

    /// The age of the last line that was new, if `needed` or more lines in a row are alike and most are copies.
    fn in_a_row(&self, needed: usize, recent: Recent) -> Option<usize> {
        let run = self.alike.min(self.lines.len());
        if self.is_alone && self.alike >= needed.max(ALL_DIFFERENT * self.options.threshold) {
            return Some(run - 1);
        }
        if run < needed || self.lines[0].copy_age.is_none() {
            return None;
        }
        let text_of = |line: &Line| recent.slice(line.place.clone());
        // For each wording, the ages of its newest and its oldest line.
        let mut wordings = Vec::<(usize, usize)>::new();
        for (age, line) in self.lines.iter().take(run).enumerate() {
            let is_list = 2 * wordings.len() >= run;
            match wordings
                .iter_mut()
                .find(|(newest, _)| self.lines[*newest].print == line.print)
            {
                Some((_, oldest)) => *oldest = age,
                // Lines with different values in them are data, like the answers to a quiz.
                None if !values(text_of(line)).eq(values(text_of(&self.lines[0]))) => return None,
                None if is_list => return None,
                None => wordings.push((age, age)),
            }
            // Among a few equal lines, one that differs may be the point. It takes twice as many to overlook it.
            let all_recur = || wordings.iter().all(|(newest, oldest)| newest != oldest);
            let mostly_copies = wordings.len() == 1 || age + 1 > 2 * wordings.len();
            if mostly_copies && age + 1 >= needed && (all_recur() || age + 1 >= 2 * needed) {
                return wordings.iter().map(|&(_, oldest)| oldest).min();
            }
        }
        None
    }

    /// The age of the last line that was new, if the newest line has come often enough among the others.
    fn interleaved(&mut self, needed: usize, recent: Recent) -> Option<usize> {
        let (mut copies, mut oldest) = (1, 0);
        let needed = needed + INTERLEAVED * self.options.threshold;
        if self.lines[0].copy < needed {
            return None;
        }
        while copies < needed {
            let earlier = self.lines[oldest].copy_age.map(|age| oldest + age);
            let Some(earlier) = earlier.filter(|&age| age < self.lines.len()) else {
                // Counting on from here spares the next copies this search.
                self.lines[0].copy = copies;
                return None;
            };
            (oldest, copies) = (earlier, copies + 1);
        }
        let newest = &self.lines[0];
        let is_new = |line: &Line| line.copy_age.is_none();
        // Under each of many headings or names, the same line is a value.
        let is_value = if self.is_alone {
            self.lines[1].style != Style::Prose && newest.style == Style::Prose
        } else {
            2 * self
                .lines
                .range(..oldest)
                .filter(|line| is_new(line))
                .count()
                >= copies
                || values(recent.slice(newest.place.clone())).next().is_some()
        };
        (!is_value).then(|| self.lines.iter().position(is_new).unwrap_or(oldest))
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
