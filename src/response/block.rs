//! One block of text or reasoning on its way through the guard, and what is left of it at its end.

use super::marker;
use super::repair::{LoopSpan, repair};
use crate::detect::{Loop, Shape};
use crate::guard::Guard;
use crate::kind::Kind;
use crate::options::Settings;
use crate::quiet::Quiet;
use crate::sanitizer::Report;
use crate::units;

/// A loop counts as over only if this much arrived after it was found. Less is the rest of an ordinary delta.
const MIN_UNITS_AFTER: usize = 16;
/// An unfinished sentence of this length is the model's own, and not a piece of the next copy.
const OWN_WORDS_UNITS: usize = 48;
/// How long a loop may run on beside a tool call that is still open.
const MAX_SPARED_UNITS: usize = 16_000;

pub struct Block {
    kind: Kind,
    guard: Guard,
    raw: Vec<u16>,
    /// What was shown is `shown` and then `raw[copied..]`, so a healthy delta is stored only once.
    shown: Vec<u16>,
    copied: usize,
    /// The first loop, and what became of it.
    first: Option<(Box<Loop>, Fate)>,
    /// The loop at which the response was stopped.
    stop: Option<Box<Loop>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// It is taken out when the block ends.
    Trimmed,
    /// It stays, because it could not be stopped when it was found.
    Spared,
}

/// What may be done about a loop that is still running.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Stop,
    /// A tool call is open, and would be lost.
    Wait,
    Observe,
}

/// A block that has ended.
pub struct Settled {
    pub kind: Kind,
    /// What the model wrote.
    pub raw: Vec<u16>,
    /// The same without its markup.
    pub shown: Vec<u16>,
    /// The end of `shown` that was held back until now.
    pub rest: Vec<u16>,
    pub report: Report,
    pub first_loop: Option<Box<Loop>>,
    /// The repetition in `shown`.
    pub spans: Vec<LoopSpan>,
    /// Whether `spans` are taken out.
    pub is_trimmed: bool,
}

impl Block {
    pub fn new(kind: Kind, settings: &Settings) -> Self {
        Self {
            kind,
            guard: Guard::new(settings, kind),
            raw: Vec::new(),
            shown: Vec::new(),
            copied: 0,
            first: None,
            stop: None,
        }
    }

    /// Returns the text that is safe to show now: `delta` itself if that is unchanged.
    #[inline]
    pub fn push<'a>(&mut self, delta: &'a [u16], buffer: &'a mut Vec<u16>) -> &'a [u16] {
        let shown = self.guard.push(delta, buffer);
        if !std::ptr::eq(shown, delta) {
            self.shown();
            self.shown.extend_from_slice(shown);
            self.copied += delta.len();
        }
        self.raw.extend_from_slice(delta);
        shown
    }

    #[inline]
    pub fn quiet(&self) -> Quiet {
        self.guard.quiet()
    }

    #[inline]
    pub fn take_loop(&mut self) -> Option<Box<Loop>> {
        self.guard.take_loop()
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn raw(&self) -> &[u16] {
        &self.raw
    }

    pub fn shown(&mut self) -> &[u16] {
        self.shown.extend_from_slice(&self.raw[self.copied..]);
        self.copied = self.raw.len();
        &self.shown
    }

    /// Decides about a loop. If the response is to stop, returns how much of what was shown lies past the cut.
    pub fn meet(&mut self, found: Box<Loop>, reach: Reach) -> Option<usize> {
        let spared_from = match &self.first {
            Some((first, Fate::Spared)) => first.cut,
            _ => found.at,
        };
        let waits = reach == Reach::Wait && found.at.saturating_sub(spared_from) < MAX_SPARED_UNITS;
        // Lines that all differ look like a way out at every turn, so they get one chance.
        let had_its_chance = found.is_varied && self.first.is_some();
        let fate = if reach == Reach::Observe || waits {
            Fate::Spared
        } else if has_ended(&found, self.shown()) && !had_its_chance {
            Fate::Trimmed
        } else {
            return Some(self.stop_at(found));
        };
        self.first.get_or_insert((found, fate));
        None
    }

    fn stop_at(&mut self, mut found: Box<Loop>) -> usize {
        let cut = match self.kind {
            Kind::Text => found.cut_in_answer(&self.shown),
            Kind::Reasoning => found.cut,
        };
        if cut != found.cut {
            // The copies before the new cut are taken out as those of an earlier loop are.
            self.first.get_or_insert((found.clone(), Fate::Trimmed));
            found.cut = cut;
        }
        self.stop = Some(found);
        self.shown.len().saturating_sub(cut)
    }

    /// Ends the block. `settings` are those that it began with.
    pub fn settle(mut self, settings: &Settings, reach: Reach) -> Settled {
        let mut rest = Vec::new();
        let report = self.guard.finish(&mut rest);
        self.shown();
        self.shown.extend_from_slice(&rest);
        let late = self.guard.take_loop().map(|found| match reach {
            Reach::Stop => (found, Fate::Trimmed),
            Reach::Wait | Reach::Observe => (found, Fate::Spared),
        });
        let loops_in = |text: &[u16], settings: &Settings| {
            repair(text, self.kind, settings).map_or_else(Vec::new, |repair| repair.loops)
        };
        let (first_loop, spans, is_trimmed) = match (self.stop, self.first) {
            (Some(stop), earlier) => {
                rest.clear();
                let mut spans = match earlier {
                    Some(_) => loops_in(&self.shown[..stop.cut], &settings.loops_only()),
                    None => Vec::new(),
                };
                spans.push(span_from(&stop, self.shown.len()));
                (Some(stop), spans, true)
            }
            (None, first) => match first.or(late) {
                Some((first, fate)) => {
                    let spans = loops_in(&self.raw, settings);
                    (Some(first), spans, fate == Fate::Trimmed)
                }
                None => (None, Vec::new(), false),
            },
        };
        Settled {
            kind: self.kind,
            is_trimmed: is_trimmed && !spans.is_empty(),
            raw: self.raw,
            shown: self.shown,
            rest,
            report,
            first_loop,
            spans,
        }
    }
}

fn span_from(found: &Loop, end: usize) -> LoopSpan {
    LoopSpan {
        rule: found.rule,
        start: found.cut,
        end,
        sample: found.sample.clone(),
    }
}

/// Whether the model has got out of the loop already, as it can have within one large delta.
fn has_ended(found: &Loop, shown: &[u16]) -> bool {
    if let Shape::Periodic(_) = found.shape {
        return found.end(shown) < shown.len();
    }
    if shown.len() < found.at + MIN_UNITS_AFTER {
        return false;
    }
    let after = units::trim(&shown[found.end(shown).max(found.at)..]);
    after.len() >= OWN_WORDS_UNITS
        || units::sentences(after).next().is_some_and(|first| {
            units::find(&shown[..found.at], first).is_none() && is_whole(first, after)
        })
}

/// A copy that a delta breaks off is new only in its numbers, and has no end.
fn is_whole(sentence: &[u16], text: &[u16]) -> bool {
    let has_digit = sentence
        .iter()
        .any(|&unit| units::is_one_of(unit, "0123456789"));
    !has_digit || units::sentence_len(text).is_some()
}

impl Settled {
    /// No markup, and one copy of each loop that was taken out.
    pub fn kept(&self) -> Vec<u16> {
        marker::without(&self.shown, self.cuts())
    }

    /// The spans that are taken out.
    pub fn cuts(&self) -> &[LoopSpan] {
        if self.is_trimmed { &self.spans } else { &[] }
    }

    /// Whether the last cut leaves the block without an end of its own.
    pub fn ends_in_cut(&self) -> bool {
        let last = self.cuts().last();
        last.is_some_and(|span| units::is_blank(&self.shown[span.end..]))
    }

    pub fn is_changed(&self) -> bool {
        self.is_trimmed || self.shown.len() != self.raw.len()
    }

    pub fn removed_units(&self) -> usize {
        let cut: usize = self.cuts().iter().map(|span| span.end - span.start).sum();
        self.raw.len() - self.shown.len() + cut
    }

    /// The repetition that was found, whether or not it was taken out.
    pub fn repeated(&self) -> Vec<u16> {
        let spans = self.spans.iter();
        Vec::from_iter(
            spans
                .flat_map(|span| &self.shown[span.start..span.end])
                .copied(),
        )
    }
}
