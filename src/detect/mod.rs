//! Finds repetition loops in one block of text.
//!
//! Deltas are appended to the history. The rules read it at places that the text alone fixes, so that no result
//! depends on how it was split, and each costs a constant amount per unit:
//!
//! - `pool` and `repeater` need little evidence, and read at once, at the end of each phrase or line.
//! - The others need hundreds of units, and read in batches of 128, which costs less. A cycle that is under way ends
//!   its batch early, so it is found at the very unit that makes it long enough.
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
mod marks;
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
use crate::quiet::Quiet;
pub use extent::Shape;
use grams::{MAX_STRIDES, STRIDE};
pub use history::{HISTORY, History};
use history::{MAX_UNREAD, Recent};
use layout::Layout;
use marks::PhraseEnd;
use rules::{Rules, Selection};
use tolerance::Tolerance;
use units::NEWLINE;
pub use units::STOPS;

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
        Box::new(Self {
            rule,
            start: recent.whole(cut),
            cut: recent.whole(cut),
            at: recent.now(),
            sample: crate::units::sample(copy),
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
    /// The ends of phrases have been read up to here.
    read: usize,
    /// Where the other rules read next.
    batch_end: usize,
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
            batch_end: selection.batch_units(),
            floor: 0,
            layout: Layout::default(),
            selection,
            rules: Rules::new(&selection, 0),
            tolerance,
        }
    }

    /// Returns the first loop that `text` completes.
    pub fn push(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let mut first = None;
        for piece in text.chunks(MAX_UNREAD - MAX_STRIDES * STRIDE) {
            self.history.append(piece);
            let end = self.history.end();
            while self.read < end {
                if let Some(found) = self.read_phrases(end.min(self.batch_end)) {
                    self.start_afresh(found, &mut first);
                }
                if self.read == self.batch_end {
                    self.read_batch(&mut first);
                }
            }
        }
        first
    }

    /// Reads the last batch, which is not full, at the end of the text.
    pub fn finish(&mut self) -> Option<Box<Loop>> {
        let mut first = None;
        self.read_batch(&mut first);
        first
    }

    /// How much more text cannot complete a loop, unless a line ends in it.
    #[inline]
    pub fn quiet(&self) -> Quiet {
        Quiet {
            units: self.batch_end - self.read - 1,
            stops: self.rules.quiet_stops(),
        }
    }

    /// The end of the text, as far back as the history goes.
    pub fn recent(&self) -> &[u16] {
        self.history.tail()
    }

    /// Reads `text` for its layout alone, and starts afresh after it.
    pub fn pass_over(&mut self, text: &[u16]) {
        self.rules = Rules::default();
        self.push(text);
        self.floor = self.read;
        self.rules = Rules::new(&self.selection, self.floor);
    }

    /// Reads on to `end`, or to the first loop that the end of a phrase completes.
    #[inline]
    fn read_phrases(&mut self, end: usize) -> Option<Box<Loop>> {
        let all = self.history.recent(0, end);
        for at in marks::places::<PhraseEnd>(all.units, self.read - all.start) {
            self.read = all.start + at + 1;
            let recent = self.history.recent(self.floor, self.read);
            let found = self.rules.end_phrase(recent, &self.layout);
            if all.units[at] == NEWLINE {
                self.layout.end_line(self.history.recent(0, self.read));
            }
            if found.is_some() {
                // The rules that read in batches may have been sure sooner.
                return self.rules.read_batch(recent, &self.layout).or(found);
            }
        }
        self.read = end;
        None
    }

    fn read_batch(&mut self, first: &mut Option<Box<Loop>>) {
        let recent = self.history.recent(self.floor, self.read);
        if let Some(found) = self.rules.read_batch(recent, &self.layout) {
            self.start_afresh(found, first);
        }
        self.layout.forget_earlier_lines();
        let full = (self.read + 1).next_multiple_of(self.selection.batch_units());
        self.batch_end = self
            .rules
            .due()
            .map_or(full, |due| due.clamp(self.read + 1, full));
    }

    #[cold]
    fn start_afresh(&mut self, mut found: Box<Loop>, first: &mut Option<Box<Loop>>) {
        self.floor = self.read;
        self.rules = Rules::new(&self.selection, self.read);
        // The rest of the batch is shown too, and may hold a line that the cut must keep.
        if found.shape == Shape::Recurring {
            found.at = self.read;
        }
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
