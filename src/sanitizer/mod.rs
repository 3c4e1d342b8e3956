//! Removes leaked DSML markup, and DeepSeek's other control tokens, from a stream.
//!
//! A delta passes through these parts, each of which reads forwards and can stop at any unit:
//!
//! 1. `candidate` skips to the next unit that may start a tag. Most deltas have none, and end in `backlog`.
//!    Otherwise `markdown` catches up, and passes over quotes and indented code.
//! 2. `lead` and `lexer` decide whether markup starts there.
//! 3. `quoting` decides whether it only stands in a code span or a fence.
//! 4. `element` hides it up to its end, and collects the calls.
//!
//! `scanner` joins 1, 2 and 4. This file owns the text that is still undecided; without any, the caller's slice is
//! read in place. Time is linear in the input, memory is bounded by the caps below, and no result depends on how the
//! text is split.

mod backlog;
mod candidate;
mod context;
mod cursor;
mod element;
mod lead;
mod lexer;
mod markdown;
mod quoting;
mod report;
mod scanner;
mod search;
mod tag;
#[cfg(test)]
mod tests;
mod units;

pub use context::{Context, Discussed};
pub use lexer::MAX_TAG;
pub use report::{Call, Leak, MAX_REMOVED, Report};
pub use search::{may_spell_call, trailing_closers};

use backlog::Backlog;
use candidate::ordinary_len;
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
    /// The markup at the start of `held`, while it may be quoted.
    inquiry: Option<(Start, Inquiry)>,
    /// Markup in this place is known to be a leak for this many more units.
    exposed: Option<(Place, usize)>,
}

impl Sanitizer {
    pub fn new(_context: &Context) -> Self {
        Self::default()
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
            self.scanner.markdown.read(&delta[..ordinary]);
        }
        (!whole).then_some(ordinary)
    }

    fn catch_up(&mut self) {
        self.scanner.markdown.read(self.backlog.take());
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
        self.busy = !held.is_empty() || self.scanner.in_markup() || self.exposed.is_some();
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
            self.exposed = self
                .exposed
                .and_then(|(place, left)| (left > len).then(|| (place, left - len)));
        }
        give(&text[given..at], hiding);
        at
    }

    /// The length of the next piece and whether it is markup.
    fn next_piece(&mut self, text: &[u16], last: bool) -> Option<(usize, bool)> {
        let (start, mut inquiry) = match self.inquiry.take() {
            Some(pending) => pending,
            None => match self.scanner.step(text, last) {
                Step::Wait => return None,
                Step::Show(len) => return Some((len, false)),
                Step::Hide(len) => return Some((len, true)),
                Step::Found(start)
                    if self
                        .exposed
                        .is_some_and(|(place, _)| place == self.scanner.markdown.place()) =>
                {
                    self.scanner.enter(start);
                    return Some((0, true));
                }
                Step::Found(start) => {
                    let inquiry = Inquiry::new(&self.scanner, &start);
                    (start, inquiry)
                }
            },
        };
        let markdown = &mut self.scanner.markdown;
        match inquiry.resume(text, last) {
            Verdict::Wait => {
                self.inquiry = Some((start, inquiry));
                None
            }
            Verdict::Leak(len) => {
                self.exposed = Some((markdown.place(), len));
                self.scanner.enter(start);
                Some((0, true))
            }
            Verdict::Quoted(len) => {
                markdown.read(&text[..len]);
                Some((len, false))
            }
            Verdict::QuotedLine(len) => {
                markdown.read(&text[..len]);
                markdown.keep_line();
                Some((len, false))
            }
            Verdict::QuotedFence => {
                markdown.keep_fence();
                Some((0, false))
            }
        }
    }
}
