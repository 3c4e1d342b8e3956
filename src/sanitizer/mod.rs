//! Removes leaked tool calls, in DSML or another model's markup, and DeepSeek's control tokens from a stream.
//!
//! A delta passes through these parts, each of which reads forwards and can stop at any unit:
//!
//! 1. `candidate` skips to the next unit that may start a tag. Most deltas have none, and end in `backlog`.
//!    Otherwise `markdown` catches up, and passes over quotes and indented code.
//! 2. `lead` and `lexer` decide whether markup starts there.
//! 3. `quoting` decides whether it only stands in a code span or a fence.
//! 4. `hearing` decides whether it is only talked about, or is ordinary XML.
//! 5. `element` hides it up to its end, and collects the calls.
//!
//! `scanner` joins 1, 2 and 5. This file owns the text that is still undecided; without any, the caller's slice is
//! read in place. Time is linear in the input, memory is bounded by the caps below, and no result depends on how the
//! text is split.

mod backlog;
mod candidate;
mod context;
mod cursor;
mod element;
mod hearing;
mod lead;
mod lexer;
mod markdown;
mod outline;
mod quoting;
mod report;
mod scanner;
mod search;
mod tag;
#[cfg(test)]
mod tests;
mod units;

pub use context::{Context, Discussed};
pub use hearing::{MAX_HEARD, MAX_SEQUEL, MAX_WORDED, PATIENCE};
pub use lexer::MAX_TAG;
pub use report::{Call, Leak, MAX_REMOVED, Report};
pub use search::{may_spell_call, trailing_closers};

use std::sync::Arc;

use backlog::Backlog;
use candidate::ordinary_len;
use hearing::{Hearing, Ruling};
use lead::Start;
use markdown::Place;
use quoting::{Inquiry, Verdict};
use scanner::{Scanner, Step};

/// How much text that is probably prose is held while it may be markup.
pub const MAX_DOUBT: usize = 1 << 12;
/// How much text that is probably inside a call is held while it may not be.
pub const MAX_HELD: usize = 1 << 18;
/// How much of a large delta is copied behind held text at a time.
const MAX_APPEND: usize = 1 << 12;

/// Receives every input unit exactly once, in input order.
pub trait Sink {
    /// Ordinary text.
    fn show(&mut self, text: &[u16]);
    /// Markup.
    fn hide(&mut self, text: &[u16]);
}

/// The state of one block.
#[derive(Default)]
pub struct Sanitizer {
    /// Text is held, or markup is being read.
    busy: bool,
    backlog: Backlog,
    scanner: Scanner,
    held: Vec<u16>,
    /// The markup at the start of `held`, while it may be no leak.
    pending: Option<(Start, Pending)>,
    /// Markup in this place is known not to be code for this many more units.
    exposed: Option<(Place, usize)>,
    /// Markup is known not to be a mention for this many more units.
    leaked: usize,
    hearings: usize,
    tools: Arc<[String]>,
}

/// The two questions that markup must pass to be removed, in their order.
enum Pending {
    Quoting(Inquiry),
    Hearing(Box<Hearing>),
}

impl Sanitizer {
    /// Text without these is shown as it is, unless the sanitizer [is busy](Self::is_busy).
    pub const WAKING_UNITS: [u16; 5] = {
        let [a, b, c, d] = candidate::SIGNS;
        [a, b, c, d, units::SLASH]
    };

    /// Whether text is held, or markup is being read.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn new(context: &Context) -> Self {
        Self {
            scanner: Scanner::new(context),
            tools: Arc::clone(&context.tools),
            ..Self::default()
        }
    }

    /// Takes the next piece of the block.
    #[inline]
    pub fn push(&mut self, delta: &[u16], sink: &mut impl Sink) {
        if (self.busy || !self.backlog.push_plain(delta))
            && let Some(ordinary) = self.find_candidate(delta)
        {
            return self.push_undecided(delta, ordinary, sink);
        }
        sink.show(delta);
    }

    /// Ends the block.
    pub fn finish(mut self, sink: &mut impl Sink) -> Report {
        if self.scanner.markdown.after_markup() {
            self.catch_up();
        }
        let held = std::mem::take(&mut self.held);
        self.decide(&held, 0, true, sink);
        self.scanner.finish()
    }

    /// Takes in the ordinary start of `delta`, and returns its length unless that is all of it.
    #[inline(never)]
    fn find_candidate(&mut self, delta: &[u16]) -> Option<usize> {
        if self.busy {
            return Some(0);
        }
        let ordinary = ordinary_len(delta);
        let whole = ordinary == delta.len();
        if !(whole && self.backlog.push(delta)) {
            self.catch_up();
            self.scanner.show(&delta[..ordinary]);
        }
        (!whole).then_some(ordinary)
    }

    fn catch_up(&mut self) {
        self.scanner.show(self.backlog.take());
    }

    /// The first `ordinary` units of `delta` have been read already.
    #[inline(never)]
    fn push_undecided(&mut self, mut delta: &[u16], ordinary: usize, sink: &mut impl Sink) {
        let mut held = std::mem::take(&mut self.held);
        while !held.is_empty() && !delta.is_empty() {
            let (piece, rest) = delta.split_at(delta.len().min(MAX_APPEND));
            held.extend_from_slice(piece);
            let decided = self.decide(&held, 0, false, sink);
            held.drain(..decided);
            delta = rest;
        }
        if !delta.is_empty() {
            let decided = self.decide(delta, ordinary, false, sink);
            held.extend_from_slice(&delta[decided..]);
        }
        self.busy = !held.is_empty()
            || self.scanner.in_markup()
            || self.exposed.is_some()
            || self.leaked > 0;
        self.held = held;
    }

    /// Gives the sink as much of `text` as can be decided, in as few pieces as possible, and returns how much that is.
    fn decide(&mut self, text: &[u16], ordinary: usize, last: bool, sink: &mut impl Sink) -> usize {
        let mut give = |piece: &[u16], hidden: bool| match hidden {
            _ if piece.is_empty() => {}
            true => sink.hide(piece),
            false => sink.show(piece),
        };
        let (mut given, mut at, mut hiding) = (0, ordinary, false);
        while let Some((len, hidden)) = self.next_piece(&text[at..], last) {
            if hidden != hiding {
                give(&text[given..at], hiding);
                (given, hiding) = (at, hidden);
            }
            at += len;
            self.leaked = self.leaked.saturating_sub(len);
            self.exposed = self
                .exposed
                .and_then(|(place, left)| (left > len).then(|| (place, left - len)));
        }
        give(&text[given..at], hiding);
        at
    }

    /// The length of the next piece and whether it is markup.
    fn next_piece(&mut self, text: &[u16], last: bool) -> Option<(usize, bool)> {
        match self.pending.take() {
            Some((start, Pending::Quoting(inquiry))) => self.inquire(start, inquiry, text, last),
            Some((start, Pending::Hearing(hearing))) => self.hear(start, hearing, text, last),
            None => match self.scanner.step(text, last) {
                Step::Wait => None,
                Step::Show(len) => Some((len, false)),
                Step::Hide(len) => Some((len, true)),
                Step::Found(start) => match self.exposed {
                    Some((place, _)) if place == self.scanner.markdown.place() => {
                        self.open_hearing(start, text, last)
                    }
                    _ => {
                        let inquiry = Inquiry::new(&self.scanner, &start);
                        self.inquire(start, inquiry, text, last)
                    }
                },
            },
        }
    }

    fn inquire(
        &mut self,
        start: Start,
        mut inquiry: Inquiry,
        text: &[u16],
        last: bool,
    ) -> Option<(usize, bool)> {
        let verdict = inquiry.resume(text, last);
        let len = match verdict {
            Verdict::Wait => {
                self.pending = Some((start, Pending::Quoting(inquiry)));
                return None;
            }
            Verdict::Leak(len) => {
                self.exposed = Some((self.scanner.markdown.place(), len));
                return self.open_hearing(start, text, last);
            }
            Verdict::Quoted(len) | Verdict::QuotedLine(len) => len,
            Verdict::QuotedFence => 0,
        };
        self.scanner.pass_over(&start.tag, &text[..len]);
        match verdict {
            Verdict::QuotedLine(_) => self.scanner.markdown.keep_line(),
            Verdict::QuotedFence => self.scanner.markdown.keep_fence(),
            _ => {}
        }
        Some((len, false))
    }

    fn open_hearing(&mut self, start: Start, text: &[u16], last: bool) -> Option<(usize, bool)> {
        if self.leaked > 0 {
            self.scanner.enter(start);
            return Some((0, true));
        }
        let hearing = Box::new(Hearing::new(&self.scanner, &start, self.hearings));
        self.hearings += 1;
        self.hear(start, hearing, text, last)
    }

    fn hear(
        &mut self,
        start: Start,
        mut hearing: Box<Hearing>,
        text: &[u16],
        last: bool,
    ) -> Option<(usize, bool)> {
        match hearing.resume(text, last, &self.tools) {
            None => {
                self.pending = Some((start, Pending::Hearing(hearing)));
                None
            }
            Some(Ruling::Leak(len)) => {
                self.leaked = len;
                self.scanner.enter(start);
                Some((0, true))
            }
            Some(Ruling::Mention(len)) => {
                self.scanner.pass_over(&start.tag, &text[..len]);
                self.scanner.wording.mentioned = true;
                self.scanner.wording.has_example |= hearing.heard_call(&self.tools);
                Some((len, false))
            }
        }
    }
}
