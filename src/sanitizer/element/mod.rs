//! Follows one element from its first tag to its end. It is the one grammar that every dialect is read into.
//!
//! | Noun | Meaning |
//! |---|---|
//! | element | Markup that is hidden as one piece: a stray tag, or an opener with all up to its closer |
//! | wrapper | The outer tag, around one or more calls |
//! | invoke | The tag of one call. In a dialect that has none, a head or a body opens it. |
//! | head | A tool's name as plain text after an opener, as in `<tool_call>bash` |
//! | value | The text between a parameter's tags, or after a separator token |
//! | body | A JSON object in place of parameters |
//! | gap | The white space between two tags |
//! | stray text | Text that stands where a tag should |
//! | stub | An opener that a server leaves behind after a call that it did parse |
//!
//! Invariants:
//!
//! - Whether the element is a leak is not asked here. It only records an `Outline`, which `hearing` judges.
//! - Each step hides text from the start of its input, changes the state, or waits. Nothing hidden is taken back.
//! - Outside a value or a body, the element ends as soon as no wrapper and no invoke is open.
//! - Stray text ends the element, unless a closer soon shows that it was inside the call. An opener alone never
//!   swallows an answer.
//! - A value or a body is hidden as it arrives, so its length costs nothing.

mod ahead;
mod call;
mod doubt;
mod gap;
mod json;
mod nesting;
mod value;

use ahead::{Ahead, Horizon};
use doubt::Question;
use json::Body;
use nesting::Nesting;
use value::Value;

use super::lead::{Before, Start};
use super::outline::{Content, Proof};
use super::report::{Findings, Leak};
use super::tag::{Ending, Form, Role, Tag};
use super::units::NEWLINE;

pub enum Step {
    Wait,
    /// This many units are markup. It may be none, when only the state changed.
    Hide(usize),
    /// The element ended before this text.
    Done,
}

enum State {
    First(Start),
    /// Between tags, with this much whitespace held.
    Gap(usize),
    /// Just after a value's opener.
    Opened,
    Value,
    Body(Body),
    /// After a body that began with a fence.
    FenceEnd,
    /// Holding text until a later tag tells what it is.
    Doubt(Question, Ahead),
    Done,
}

/// How far the element has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// One opener of this role, and it may be a stub.
    Stub(Role),
    /// One tag of this role.
    Lone(Role),
    /// More than one part of a call.
    Call,
}

/// The last part that was read, which decides what may follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// An opener that a head may follow.
    Headed(Form),
    Head,
    /// Any other whole opener.
    Opener,
    /// A parameter's or an invoke's closer.
    Closer,
    Other,
}

impl Last {
    fn of(tag: &Tag) -> Self {
        match tag.role {
            Role::Parameter | Role::Invoke if tag.closes => Self::Closer,
            _ if tag.closes || tag.ending != Ending::Whole => Self::Other,
            Role::Wrapper | Role::Invoke
                if tag.name.is_empty() && (tag.headed || tag.form.is_certain()) =>
            {
                Self::Headed(tag.form)
            }
            _ => Self::Opener,
        }
    }
}

pub struct Element {
    state: State,
    stage: Stage,
    last: Last,
    nesting: Nesting,
    value: Value,
    /// The wrapper and the invoke that were open around a value that held a call of its own.
    outer: Option<(Option<Form>, Option<Form>)>,
}

impl Element {
    pub fn new(start: Start, before: Before, fenced: bool) -> Self {
        let tag = &start.tag;
        let loose =
            tag.ending == Ending::Missing || matches!(tag.form, Form::Token | Form::Unbracketed);
        let is_stub = tag.opens(Role::Nameless) || (loose && tag.opens(Role::Wrapper));
        Self {
            stage: if is_stub {
                Stage::Stub(tag.role)
            } else {
                Stage::Lone(tag.role)
            },
            last: if before.closing {
                Last::Closer
            } else {
                Last::Other
            },
            nesting: Nesting::new(&start, before.line_start, fenced),
            value: Value::new(tag, 0..0, 0),
            outer: None,
            state: State::First(start),
        }
    }

    /// Whether the last tag closed a parameter or an invoke.
    pub fn is_closing(&self) -> bool {
        self.last == Last::Closer
    }

    /// `text` starts after the last hidden unit.
    pub fn step(&mut self, text: &[u16], last: bool, findings: &mut Findings) -> Step {
        match self.state {
            State::First(ref start) => {
                let Start { at, tag } = start.clone();
                if findings.has_call() {
                    // Running the later of two calls alone would change what both mean.
                    self.nesting.spoil();
                }
                findings.raise(Leak::Fragment);
                // An unmarked closer starts an element only right after a removed one.
                findings.outline.proof = if tag.closes {
                    Proof::Spelling
                } else {
                    Proof::None
                };
                self.take_tag(text, at, &tag, findings)
            }
            State::Gap(held) => self.step_gap(text, held, last, findings),
            State::Opened => self.step_opened(text, last, findings),
            State::Value => self.step_value(text, last, findings),
            State::Body(body) => self.step_body(text, body, last, findings),
            State::FenceEnd => self.step_fence_end(text, last, findings),
            State::Doubt(question, ahead) => self.step_doubt(text, question, ahead, last, findings),
            State::Done => Step::Done,
        }
    }

    /// Hides the tag at `at` and all before it.
    fn take_tag(&mut self, text: &[u16], at: usize, tag: &Tag, findings: &mut Findings) -> Step {
        let len = at + tag.len;
        let start = findings.keep(&text[..len]).start + at;
        let name = start + tag.name.start..start + tag.name.end;
        let (was_open, was_closing) = (self.nesting.is_open(), self.is_closing());
        findings.outline.add_tag(tag);
        findings.outline.multiline |= text[..at].contains(&NEWLINE);
        (self.state, self.last) = (State::Gap(0), Last::of(tag));
        if tag.is_of_call() {
            findings.note_call_tag();
            if was_open {
                self.stage = Stage::Call;
            }
        }
        let in_invoke = self.nesting.invoke.is_some();
        match tag.role {
            Role::Control | Role::Think => self.nesting.spoil(),
            _ if tag.ending == Ending::Cut && (was_open || !tag.closes) => {
                return self.truncated(findings, len);
            }
            _ if tag.closes => self.close(tag, findings),
            // Without its `</`, a wrapper's closer looks like its opener.
            Role::Wrapper if tag.form == Form::Unbracketed && (was_open || was_closing) => {
                self.close(tag, findings)
            }
            Role::Wrapper => {
                if tag.headed {
                    findings.outline.add_name(name);
                }
                self.nesting.open_wrapper(tag);
            }
            Role::Separator => self.open_value(tag, self.value.key.clone(), findings),
            Role::Nameless if self.stage != Stage::Call && tag.ending == Ending::Whole => {
                self.nesting.open_wrapper(tag)
            }
            Role::Nameless => self.nesting.spoil(),
            Role::Parameter | Role::Other if tag.ending == Ending::Empty && in_invoke => {
                self.nesting.spoil()
            }
            Role::Other if tag.ending == Ending::Missing => self.nesting.spoil(),
            Role::Parameter => self.open_value(tag, name, findings),
            Role::Other if in_invoke || tag.form == Form::Bare => {
                self.open_value(tag, name, findings)
            }
            Role::Invoke | Role::Other => {
                findings.outline.add_name(name);
                self.nesting
                    .open_invoke(tag, &text[at..len][tag.name.clone()], findings);
            }
        }
        if matches!(self.state, State::Gap(_)) && !self.nesting.is_open() {
            self.state = match self.outer {
                Some(_) => State::Doubt(Question::Overhang, Ahead::new(Horizon::Far)),
                None => State::Done,
            };
        }
        Step::Hide(len)
    }

    fn close(&mut self, tag: &Tag, findings: &mut Findings) {
        let (had_wrapper, had_invoke) = (
            self.nesting.wrapper.is_some(),
            self.nesting.invoke.is_some(),
        );
        self.nesting.close(tag, findings);
        let content = &mut findings.outline.content;
        if had_invoke || (had_wrapper && *content != Content::None) {
            let is_whole = had_wrapper && !self.nesting.is_open();
            *content = if is_whole {
                Content::Whole
            } else {
                Content::Closed
            };
        }
    }

    /// The block ends inside the markup, after `len` more units.
    fn truncated(&mut self, findings: &mut Findings, len: usize) -> Step {
        findings.raise(Leak::Truncated);
        self.state = State::Done;
        Step::Hide(len)
    }

    fn go(&mut self, state: State) -> Step {
        self.state = state;
        Step::Hide(0)
    }
}

fn hide(text: &[u16], len: usize, findings: &mut Findings) -> Step {
    findings.keep(&text[..len]);
    Step::Hide(len)
}
