//! Decides whether markup that stands in code is quoted or leaked. Only later text can tell.
//!
//! - **Code span.** It is quoted if another backtick follows in the paragraph, within [`MAX_DOUBT`] units. An opener
//!   that starts a line is a leak all the same, because its values may hold backticks, unless the span began
//!   with three, as a fence that opens in mid-line does.
//! - **Fence.** It is a leak only if the fence holds other code, never closes, and nothing but markup follows to the end
//!   of the block. A second scanner runs ahead to find out, for [`MAX_HELD`] units at most.
//! - **Indented code.** It may as well be a list item's paragraph, so closers and control tokens after its text are
//!   put to the same trial.
//!
//! Each verdict covers all the text that was read for it, so none is read a third time.

use super::lead::Start;
use super::markdown::{Markdown, Place};
use super::scanner::{Scanner, Step};
use super::tag::Role;
use super::units::{BACKTICK, LESS, NEWLINE, ascii, is_space};
use super::{MAX_DOUBT, MAX_HELD};

/// How many units the search for a fence's closer runs ahead of the second scanner.
const STRIDE: usize = 64;

pub enum Verdict {
    Wait,
    /// A leak, as is any markup in the same place within this many units.
    Leak(usize),
    /// This many units are quoted.
    Quoted(usize),
    /// This many units are quoted, and the rest of their last line.
    QuotedLine(usize),
    /// The rest of the fence is quoted.
    QuotedFence,
}

pub enum Inquiry {
    Settled(Place),
    /// Quoted only if a backtick stands at this offset, right after the tag.
    Hugged(usize),
    Span(SpanSearch),
    Trial(Box<Trial>),
}

impl Inquiry {
    pub fn new(scanner: &Scanner, start: &Start) -> Self {
        let markdown = scanner.markdown;
        let loose_fence = markdown.in_loose_fence();
        match markdown.place() {
            Place::Prose if markdown.after_backtick() => Self::Hugged(start.at + start.tag.len),
            Place::Span if markdown.at_line_start() && !start.tag.closes && !loose_fence => {
                Self::Hugged(start.at + start.tag.len)
            }
            Place::Span => Self::Span(SpanSearch {
                at: 0,
                line_start: false,
                hugged: markdown.after_backtick() || loose_fence,
                loose_fence,
            }),
            Place::Indented if !start.tag.closes && start.tag.role != Role::Control => {
                Self::Settled(Place::Indented)
            }
            Place::Fence | Place::Indented => Self::Trial(Box::new(Trial {
                fenced: markdown.in_fence(),
                raw: markdown,
                read: 0,
                scanner: scanner.fork(),
                decided: 0,
            })),
            place => Self::Settled(place),
        }
    }

    /// `text` starts at the markup in every call.
    pub fn resume(&mut self, text: &[u16], last: bool) -> Verdict {
        match self {
            Self::Settled(Place::EmptyFence) => Verdict::QuotedFence,
            Self::Settled(Place::Indented) => Verdict::QuotedLine(0),
            Self::Settled(_) => Verdict::Leak(0),
            Self::Hugged(end) => match text.get(*end) {
                None if !last => Verdict::Wait,
                Some(&BACKTICK) => Verdict::Quoted(*end),
                _ => Verdict::Leak(0),
            },
            Self::Span(search) => search.resume(text, last),
            Self::Trial(trial) => trial.resume(text, last),
        }
    }
}

pub struct SpanSearch {
    at: usize,
    line_start: bool,
    /// The markup is the first thing in the span, which may then quote a call of several lines.
    hugged: bool,
    /// The span was meant as a fence, so its closer may start a line.
    loose_fence: bool,
}

impl SpanSearch {
    fn resume(&mut self, text: &[u16], last: bool) -> Verdict {
        while self.at < MAX_DOUBT {
            let Some(&unit) = text.get(self.at) else {
                return if last {
                    Verdict::Leak(self.at)
                } else {
                    Verdict::Wait
                };
            };
            if unit == BACKTICK && (self.loose_fence || !self.line_start) {
                return Verdict::Quoted(self.at);
            }
            if self.line_start {
                let ends_paragraph = match (ascii(unit), text.get(self.at + 1)) {
                    (
                        b'\n' | b'`' | b'~' | b'-' | b'*' | b'+' | b'#' | b'>' | b'|' | b'0'..=b'9',
                        _,
                    ) => true,
                    _ if unit != LESS || self.hugged => false,
                    (_, None) if !last => return Verdict::Wait,
                    (_, next) => next != Some(&u16::from(b'/')),
                };
                if ends_paragraph {
                    break;
                }
            }
            self.line_start = unit == NEWLINE || (self.line_start && is_space(unit));
            self.at += 1;
        }
        Verdict::Leak(self.at)
    }
}

/// Finds out whether nothing but markup follows to the end of the block.
pub struct Trial {
    fenced: bool,
    /// Reads the text as it is, to see the fence close even inside a value.
    raw: Markdown,
    read: usize,
    /// Reads it as a leak, to see whether anything would be left.
    scanner: Scanner,
    decided: usize,
}

impl Trial {
    fn resume(&mut self, text: &[u16], last: bool) -> Verdict {
        loop {
            let stop = text.len().min(self.read + STRIDE).min(MAX_HELD);
            while self.read < stop && !self.closed() {
                self.raw.read(&text[self.read..=self.read]);
                self.read += 1;
            }
            if let Some(len) = self.find_text(&text[..self.read], false) {
                return Verdict::QuotedLine(len);
            }
            if self.closed() || self.read == MAX_HELD {
                return match self.fenced {
                    true => Verdict::QuotedFence,
                    false => Verdict::QuotedLine(self.read),
                };
            }
            if self.read == text.len() {
                break;
            }
        }
        if !last {
            return Verdict::Wait;
        }
        self.raw.read(&[NEWLINE]);
        match self.find_text(text, true) {
            Some(len) => Verdict::QuotedLine(len),
            None if self.closed() => Verdict::QuotedFence,
            None => Verdict::Leak(text.len()),
        }
    }

    fn closed(&self) -> bool {
        self.fenced && !self.raw.in_fence()
    }

    /// The length up to and including the first unit that is neither markup nor whitespace.
    fn find_text(&mut self, text: &[u16], last: bool) -> Option<usize> {
        loop {
            let rest = &text[self.decided..];
            match self.scanner.step(rest, last) {
                Step::Wait => return None,
                Step::Found(start) => self.scanner.enter(start),
                Step::Hide(len) => self.decided += len,
                Step::Show(len) => match rest[..len].iter().position(|&unit| !is_space(unit)) {
                    Some(at) => return Some(self.decided + at + 1),
                    None => self.decided += len,
                },
            }
        }
    }
}
