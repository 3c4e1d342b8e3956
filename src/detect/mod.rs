//! Finds repetition loops in one block of text.
//!
//! Deltas are only appended to the history. The rules read it at places that the text alone fixes, so that no result
//! depends on how it was split: `pool` at the end of a phrase, `repeater` at the end of a line, `counter` at a number,
//! and the others after every 32 units. Each costs a constant amount per unit.
//!
//! A rule says where its loop begins. In an answer, `copies` then moves the cut past everything that was said only once.

mod backstop;
mod bag;
mod copies;
mod counter;
mod cycle;
mod drift;
mod extent;
mod fill;
mod grams;
mod growth;
mod history;
mod layout;
mod ledger;
mod lull;
mod novelty;
mod phrase;
mod pool;
mod repeater;
mod rules;
mod salad;
mod sightings;
mod tolerance;
mod units;

use crate::kind::Kind;
use crate::options::{DetectorOptions, RepeaterOptions, Settings};
pub use extent::Shape;
use grams::STRIDE;
pub use history::{HISTORY, History};
use history::{MAX_UNREAD, Recent};
use layout::Layout;
use rules::{Rules, Selection};
use tolerance::Tolerance;
use units::{NEWLINE, is_high_surrogate, is_low_surrogate};

const MAX_SAMPLE_UNITS: usize = 200;
// How far before a loop the first copies of its lines are looked for.
const LOOKBACK_LENGTHS: usize = 4;
const MIN_LOOKBACK_UNITS: usize = 512;

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub rule: &'static str,
    /// Where the repetition begins.
    pub start: usize,
    /// The text before this offset is kept. In an answer, that is all that has no other copy.
    pub cut: usize,
    /// How much text it took to be sure.
    pub at: usize,
    pub sample: Vec<u16>,
    pub shape: Shape,
    /// Its lines differ, so it may be an honest list that is very long.
    pub is_varied: bool,
}

impl Loop {
    /// Keeps surrogate pairs whole, at the cut and at both ends of the sample.
    fn new(rule: &'static str, cut: usize, copy: &[u16], recent: Recent) -> Box<Self> {
        // A cut can move to the very end of the text, which leaves no copy after it.
        let copy = if copy.is_empty() {
            recent.last(STRIDE)
        } else {
            copy
        };
        let copy = &copy[usize::from(copy.first().is_some_and(|&first| is_low_surrogate(first)))..];
        let mut sample = copy[..copy.len().min(MAX_SAMPLE_UNITS)].to_vec();
        sample.pop_if(|last| is_high_surrogate(*last));
        Box::new(Self {
            rule,
            start: recent.whole(cut),
            cut: recent.whole(cut),
            at: recent.now(),
            sample,
            shape: Shape::Recurring,
            is_varied: false,
        })
    }

    fn varied(mut self: Box<Self>) -> Box<Self> {
        self.is_varied = true;
        self
    }

    /// Moves the cut past whatever has no other copy. A cycle is all copies, and word salad says nothing.
    fn keep_what_was_said_once(&mut self, history: &History) {
        if self.shape != Shape::Recurring {
            return;
        }
        // Looking back no further than a few lengths of the loop keeps the cost per unit constant.
        let reach = (LOOKBACK_LENGTHS * (self.at - self.start)).max(MIN_LOOKBACK_UNITS);
        let recent = history.recent(self.start.saturating_sub(reach), self.at);
        let from = self.cut.saturating_sub(recent.start);
        self.cut = recent.whole(recent.start + copies::safe_cut(recent.units, from));
        self.is_varied |=
            2 * self.cut > self.start + self.at && self.at - self.cut < MIN_LOOKBACK_UNITS;
    }

    fn shaped(mut self: Box<Self>, shape: Shape) -> Box<Self> {
        self.shape = shape;
        self
    }
}

pub struct Detector {
    history: History,
    /// The rules have read up to here.
    read: usize,
    next_check: usize,
    /// Where the last loop was found; the rules see nothing before it.
    floor: usize,
    layout: Layout,
    selection: Selection,
    rules: Rules,
    tolerance: Tolerance,
}

impl Detector {
    /// `None` if all rules are switched off.
    pub fn new(settings: &Settings, kind: Kind) -> Option<Self> {
        let selection = Selection {
            detector: settings.detector,
            repeater: settings.repeater,
            kind,
            cycles_only: false,
        };
        (settings.detector.enabled || settings.repeater.enabled).then(|| {
            let tolerance = Tolerance::new(settings, kind, selection.evidence().base);
            Self::with(selection, tolerance)
        })
    }

    pub fn cycles_only(detector: DetectorOptions) -> Self {
        let repeater = RepeaterOptions {
            enabled: false,
            ..Settings::default().repeater
        };
        let selection = Selection {
            detector,
            repeater,
            kind: Kind::Text,
            cycles_only: true,
        };
        Self::with(selection, Tolerance::default())
    }

    fn with(selection: Selection, tolerance: Tolerance) -> Self {
        Self {
            history: History::default(),
            read: 0,
            next_check: STRIDE,
            floor: 0,
            layout: Layout::default(),
            selection,
            rules: Rules::new(&selection, 0),
            tolerance,
        }
    }

    /// Returns the first loop that `text` completes.
    #[inline]
    pub fn push(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let end = self.history.end() + text.len();
        if end < self.next_check && !text.contains(&NEWLINE) {
            self.history.append(text);
            return None;
        }
        self.append_and_read(text)
    }

    /// How many more units no rule will read, unless a line ends among them.
    #[inline]
    pub fn quiet_units(&self) -> usize {
        self.next_check.saturating_sub(self.history.end() + 1)
    }

    /// The end of the text, as far back as the history goes.
    pub fn recent(&self) -> &[u16] {
        self.history.tail()
    }

    /// Reads `text` for its layout alone, and starts afresh after it.
    pub fn pass_over(&mut self, text: &[u16]) {
        self.rules = Rules::default();
        self.append_and_read(text);
        self.floor = self.history.end();
        self.read = self.floor;
        self.rules = Rules::new(&self.selection, self.floor);
    }

    fn append_and_read(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let mut first = None;
        for piece in text.chunks(MAX_UNREAD - STRIDE) {
            self.history.append(piece);
            let end = self.history.end();
            while self.next_check <= end {
                let now = self.next_check;
                self.read_marks(now, &mut first);
                let found = self
                    .rules
                    .check(self.history.recent(self.floor, now), &self.layout);
                self.settle(found, &mut first);
                self.next_check = self.rules.next_check(now);
            }
            if let Some(last) = self
                .history
                .slice(self.read..end)
                .iter()
                .rposition(|&unit| unit == NEWLINE)
            {
                self.read_marks(self.read + last + 1, &mut first);
            }
        }
        first
    }

    /// Reads on to `end`, which lies within the current stride.
    fn read_marks(&mut self, end: usize, first: &mut Option<Box<Loop>>) {
        let start = std::mem::replace(&mut self.read, end);
        for place in units::places(units::marks(self.history.slice(start..end))) {
            let now = start + place + 1;
            let found = self
                .rules
                .mark(self.history.recent(self.floor, now), &self.layout);
            if self.history.slice(now - 1..now) == [NEWLINE] {
                self.layout.end_line(self.history.recent(0, now));
            }
            self.settle(found, first);
        }
    }

    #[inline]
    fn settle(&mut self, found: Option<Box<Loop>>, first: &mut Option<Box<Loop>>) {
        if let Some(found) = found {
            self.start_afresh(found, first);
        }
    }

    #[cold]
    fn start_afresh(&mut self, mut found: Box<Loop>, first: &mut Option<Box<Loop>>) {
        self.floor = found.at;
        self.rules = Rules::new(&self.selection, found.at);
        let (start, is_answer) = (found.start, self.selection.kind == Kind::Text);
        if is_answer {
            found.keep_what_was_said_once(&self.history);
        }
        let recent = self.history.recent(0, found.at);
        let mut upheld = self.tolerance.judge(found, recent);
        // A repetition that was let through for a time comes back as its first finding, with more text after its cut.
        if let Some(longer) = upheld.as_mut().filter(|it| is_answer && it.start != start) {
            longer.keep_what_was_said_once(&self.history);
        }
        if first.is_none() {
            *first = upheld;
        }
    }
}
