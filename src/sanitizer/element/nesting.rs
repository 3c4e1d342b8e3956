//! Which of wrapper and invoke are open in one element, and the calls that they amount to.
//!
//! The grammar is two levels deep, so there is no stack: a closer also closes what is open inside it, and an opener
//! replaces an open one of its own level. Either repair costs the call that was open.

use std::ops::Range;

use super::call::{Draft, holds_marker};
use crate::sanitizer::lead::Start;
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Encoding, Ending, Form, Role, Tag};

#[derive(Default)]
pub struct Nesting {
    pub wrapper: Option<Form>,
    pub invoke: Option<Form>,
    draft: Option<Draft>,
    /// Calls found here may be quotations, and none is reported.
    distrusted: bool,
    /// Everything so far meets the conditions for running the calls.
    flawless: bool,
}

impl Nesting {
    pub fn new(start: &Start, line_start: bool, fenced: bool) -> Self {
        let tag = &start.tag;
        let marked = tag.form == Form::Marked && tag.ending == Ending::Whole;
        Self {
            distrusted: fenced,
            flawless: line_start && start.at == 0 && marked && tag.opens(Role::Wrapper),
            ..Self::default()
        }
    }

    pub fn is_open(&self) -> bool {
        self.wrapper.is_some() || self.invoke.is_some()
    }

    /// Whether `tag` is a part of a call in the same spelling as what is open.
    pub fn is_spelled_like(&self, tag: &Tag) -> bool {
        matches!(tag.role, Role::Wrapper | Role::Invoke | Role::Parameter)
            && [self.wrapper, self.invoke].contains(&Some(tag.form))
    }

    /// A head or a body stands in the wrapper itself, which makes it a call.
    pub fn imply_invoke(&mut self) {
        self.invoke = self.invoke.or(self.wrapper);
    }

    /// The open call is damaged or ambiguous.
    pub fn spoil(&mut self) {
        self.draft = None;
        self.flawless = false;
    }

    pub fn distrust(&mut self) {
        self.distrusted = true;
        self.spoil();
    }

    pub fn open_wrapper(&mut self, tag: &Tag) {
        if self.is_open() {
            self.spoil();
        }
        self.invoke = None;
        self.wrapper = (tag.ending != Ending::Empty).then_some(tag.form);
    }

    /// `name` is the text of the tag's `name` attribute.
    pub fn open_invoke(&mut self, tag: &Tag, name: &[u16], findings: &mut Findings) {
        if self.is_open() || tag.ending == Ending::Empty {
            findings.raise(Leak::InvokeBlock);
        }
        if self.invoke.is_some() || tag.ending == Ending::Empty {
            self.spoil();
        }
        if tag.ending != Ending::Empty {
            self.invoke = Some(tag.form);
            let marked = tag.form == Form::Marked || self.wrapper == Some(Form::Marked);
            self.draft = Draft::new(name).filter(|_| marked && tag.is_well_formed());
        }
    }

    /// `key` and `value` are positions in the removed text.
    pub fn add_parameter(
        &mut self,
        key: Range<usize>,
        encoding: Encoding,
        value: Range<usize>,
        findings: &Findings,
    ) {
        let value = findings.get(value);
        let draft = self.draft.take();
        self.adopt(value, || {
            draft?.with_parameter(findings.get(key)?, encoding, value?)
        });
    }

    pub fn add_body(&mut self, body: Range<usize>, findings: &Findings) {
        let body = findings.get(body);
        let draft = self.draft.take();
        self.adopt(body, || draft?.with_body(body?));
    }

    /// What stands before and after `<｜tool▁sep｜>`.
    pub fn add_token_call(&mut self, head: Range<usize>, body: Range<usize>, findings: &Findings) {
        self.adopt(None, || {
            Draft::from_tokens(findings.get(head)?, findings.get(body)?)
        });
    }

    fn adopt(&mut self, value: Option<&[u16]>, draft: impl FnOnce() -> Option<Draft>) {
        self.draft = draft();
        self.flawless &= self.draft.is_some() && value.is_some_and(|value| !holds_marker(value));
    }

    pub fn close(&mut self, tag: &Tag, findings: &mut Findings) {
        if !self.is_open()
            && (tag.exact || tag.ending == Ending::Cut || tag.form == Form::Namespaced)
        {
            findings.note_orphan_closer();
        }
        if self.invoke.is_some() {
            findings.raise(Leak::InvokeBlock);
        }
        match tag.role {
            Role::Wrapper => {
                let whole = self.invoke.is_none()
                    && tag.form == Form::Marked
                    && tag.ending == Ending::Whole;
                findings.set_runnable(self.flawless && whole);
                (self.wrapper, self.invoke) = (None, None);
                self.spoil();
            }
            Role::Parameter => self.spoil(),
            _ => match (self.invoke.take(), self.draft.take()) {
                (Some(_), Some(draft)) if tag.is_well_formed() && !self.distrusted => {
                    findings.add_call(draft.finish());
                }
                (Some(_), _) => self.spoil(),
                // A closer with a garbled name ends whatever is open.
                (None, _) => {
                    self.wrapper
                        .take_if(|_| tag.role != Role::Invoke || !tag.exact);
                    self.spoil();
                }
            },
        }
    }
}
