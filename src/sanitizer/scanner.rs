//! Splits text into prose and markup, one step at a time, leaving it to the caller whether a tag is only quoted.
//!
//! It stores no text. The caller passes everything after the last decided unit again, and each part remembers how far
//! into that it has read.

use super::candidate::ordinary_len;
use super::context::{Context, Discussed};
use super::element::{self, Element};
use super::hearing::{Stance, Wording};
use super::lead::{Before, Lead, Scanned, Start};
use super::markdown::{Markdown, Place};
use super::report::{Findings, Report};
use super::tag::Tag;
use super::units::LEFT_BRACKET;

pub enum Step {
    /// Nothing more can be decided, or nothing is left.
    Wait,
    Show(usize),
    Hide(usize),
    /// Markup starts here. The caller either enters it or passes over it.
    Found(Start),
}

#[derive(Default)]
pub struct Scanner {
    pub markdown: Markdown,
    pub wording: Wording,
    pub discussed: Discussed,
    lead: Lead,
    element: Option<Box<Element>>,
    /// How many `<think>` are open.
    thinks: usize,
    /// The next `</think>` may end reasoning that has no opener.
    may_be_reasoning: bool,
    /// The last markup ended with a parameter's or an invoke's closer.
    closing: bool,
    pub findings: Findings,
}

impl Scanner {
    pub fn new(context: &Context) -> Self {
        Self {
            discussed: context.discussed,
            may_be_reasoning: context.may_begin_as_reasoning,
            ..Self::default()
        }
    }

    /// A scanner at the same place with no findings, to try something out on.
    pub fn fork(&self) -> Self {
        Self {
            markdown: self.markdown,
            wording: self.wording,
            thinks: self.thinks,
            may_be_reasoning: self.may_be_reasoning,
            closing: self.closing,
            ..Self::default()
        }
    }

    #[inline]
    pub fn in_markup(&self) -> bool {
        self.element.is_some()
    }

    /// `last` says that the block ends with `text`.
    pub fn step(&mut self, text: &[u16], last: bool) -> Step {
        if let Some(element) = &mut self.element {
            match element.step(text, last, &mut self.findings) {
                element::Step::Wait => return Step::Wait,
                element::Step::Hide(len) => return Step::Hide(len),
                element::Step::Done => {
                    self.closing = element.is_closing();
                    self.element = None;
                }
            }
        }
        if text.is_empty() {
            return Step::Wait;
        }
        let ordinary = ordinary_len(text).max(usize::from(!self.exposes(text[0])));
        if ordinary > 0 && !self.lead.is_pending() {
            self.show(&text[..ordinary]);
            return Step::Show(ordinary);
        }
        let len = match self.lead.scan(text, last, self.before()) {
            Scanned::Wait => return Step::Wait,
            Scanned::Markup(start) => return Step::Found(start),
            Scanned::Text(len) => len,
            Scanned::Think(tag)
                if self.markdown.after_backtick() && self.markdown.place() == Place::Span =>
            {
                self.discussed.note_tag(&tag);
                tag.len
            }
            Scanned::Think(tag) => {
                let is_mention = match self.wording.stance(&self.markdown) {
                    Stance::Line => false,
                    _ if !tag.closes => true,
                    stance => self.thinks == 0 && stance != Stance::Sentence,
                };
                if is_mention {
                    self.discussed.note_tag(&tag);
                }
                self.may_be_reasoning &= !tag.closes;
                self.thinks = if tag.closes {
                    self.thinks.saturating_sub(1)
                } else {
                    self.thinks + 1
                };
                tag.len
            }
        };
        self.show(&text[..len]);
        Step::Show(len)
    }

    /// Takes note of text that is shown.
    pub fn show(&mut self, text: &[u16]) {
        self.markdown.read(text);
        self.wording.read(text);
    }

    /// Treats what [`Step::Found`] announced as text that begins with `tag`.
    pub fn pass_over(&mut self, tag: &Tag, text: &[u16]) {
        self.discussed.note_tag(tag);
        self.show(text);
    }

    /// Treats what [`Step::Found`] announced as a leak.
    pub fn enter(&mut self, start: Start) {
        if !self.markdown.after_markup() {
            self.findings.note_text();
        }
        self.element = Some(Box::new(Element::new(
            start,
            self.before(),
            self.markdown.in_fence(),
        )));
        self.markdown.note_removal();
    }

    pub fn finish(mut self) -> Report {
        if !self.markdown.after_markup() {
            self.findings.note_text();
        }
        self.findings.finish()
    }

    /// Whether markup may start with this unit here. A `[` in a sentence or in an expression is not waited on.
    fn exposes(&self, unit: u16) -> bool {
        self.markdown.exposes(unit)
            && (unit != LEFT_BRACKET
                || !matches!(
                    self.wording.stance(&self.markdown),
                    Stance::Glued | Stance::Inside
                ))
    }

    fn before(&self) -> Before {
        Before {
            line_start: self.markdown.at_line_start(),
            thinking: self.thinks > 0,
            reasoning: self.may_be_reasoning && self.wording.has_begun(),
            // An unmarked closer that comes first in a fence is code, whatever was removed above it.
            closing: self.closing
                && self.markdown.after_markup()
                && self.markdown.place() != Place::EmptyFence,
        }
    }
}
