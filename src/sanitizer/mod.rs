//! Removes leaked DSML markup, and DeepSeek's other control tokens, from a stream.
//!
//! A delta passes through these parts, each of which reads forwards and can stop at any unit:
//!
//! 1. `markdown` skips to the next unit that may start a tag, outside quotes and indented code.
//! 2. `lead` and `lexer` decide whether markup starts there.
//! 3. `quoting` decides whether it only stands in a code span or a fence.
//! 4. `element` hides it up to its end, while `nesting` and `call` collect the calls.
//!
//! `scanner` joins 1, 2 and 4. This file owns the text that is still undecided; without any, the caller's slice is
//! read in place. Time is linear in the input, memory is bounded by the caps below, and no result depends on how the
//! text is split.

mod ahead;
mod call;
mod cursor;
mod element;
mod json;
mod lead;
mod lexer;
mod markdown;
mod nesting;
mod quoting;
mod report;
mod scanner;
mod tag;
mod units;

pub use lexer::MAX_TAG;
pub use report::{Call, Leak, MAX_REMOVED, Report};

use lead::Start;
use markdown::Place;
use quoting::{Inquiry, Verdict};
use scanner::{Scanner, Step};
use units::plain_len;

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
    /// In the middle of an ordinary line with nothing held.
    quiet: bool,
    scanner: Scanner,
    held: Vec<u16>,
    /// The markup at the start of `held`, while it may be quoted.
    inquiry: Option<(Start, Inquiry)>,
    /// Markup in this place is known to be a leak for this many more units.
    exposed: Option<(Place, usize)>,
}

impl Sanitizer {
    /// Takes the next piece of the block.
    #[inline]
    pub fn push(&mut self, delta: &[u16], sink: &mut impl Sink) {
        let mut ordinary = if self.quiet { plain_len(delta) } else { 0 };
        if ordinary < delta.len() {
            ordinary += self.read_ordinary(&delta[ordinary..]);
        }
        if ordinary == delta.len() {
            sink.show(delta);
        } else {
            self.push_undecided(delta, ordinary, sink);
        }
    }

    /// Ends the block.
    pub fn finish(mut self, sink: &mut impl Sink) -> Report {
        let held = std::mem::take(&mut self.held);
        self.decide(&held, 0, true, sink);
        self.scanner.finish()
    }

    fn is_idle(&self) -> bool {
        self.held.is_empty() && !self.scanner.in_markup() && self.exposed.is_none()
    }

    /// Follows line breaks and backticks up to the first unit that needs a closer look.
    #[inline(never)]
    fn read_ordinary(&mut self, text: &[u16]) -> usize {
        if !self.is_idle() {
            return 0;
        }
        let len = self.scanner.markdown.read_to_candidate(text);
        self.quiet = self.scanner.markdown.is_quiet();
        len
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
        self.held = held;
        self.quiet = self.is_idle() && self.scanner.markdown.is_quiet();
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
