//! Follows one stretch of markup from its first tag to its end.
//!
//! Tags and the whitespace between them are hidden while a wrapper or an invoke is open. A value is hidden as it
//! arrives, up to its closer, so its length costs nothing. Text that stands where a tag should is prose, and ends
//! the stretch, unless a closer soon shows that it was inside the call: an opener alone never swallows an answer.
//!
//! Known loss: a well-formed call that stops inside a value, with no closer at all, cannot be told from a value that goes on.

mod ahead;
mod call;
mod doubt;
mod json;
mod nesting;
mod prose;
mod value;

use ahead::{Ahead, Horizon};
use doubt::Question;
use json::{Brackets, starts_body};
use nesting::Nesting;
use prose::is_pause;
use value::Value;

use super::MAX_DOUBT;
use super::lead::{Before, Start};
use super::lexer::{Lexed, MAX_TAG, lex};
use super::report::{Findings, Leak};
use super::tag::{Ending, Form, Role, Tag};
use super::units::{LESS, NEWLINE, ascii, is_space};

pub enum Step {
    Wait,
    /// This many units are markup. It may be none, when only the state changed.
    Hide(usize),
    /// The stretch ended before this text.
    Done,
}

enum State {
    First(Start),
    /// Between tags, with this much whitespace held.
    Gap(usize),
    /// Just after a value's opener, which may be a mere mention.
    Opened,
    Value,
    Json(Brackets),
    /// Holding text until a later tag tells what it is.
    Doubt(Question, Ahead),
    Done,
}

pub struct Element {
    state: State,
    nesting: Nesting,
    value: Value,
    /// The stretch began in mid-line and has not left that line, as a mention in a sentence does.
    inline: bool,
    /// Nothing but one opener has been read.
    lone: bool,
    /// That opener is of a kind that servers leave behind after a call that they did parse.
    stub: bool,
    /// What was open around a value that held a call of its own.
    outer: Option<(Option<Form>, Option<Form>)>,
    /// The last tag closed a parameter or an invoke.
    pub closing: bool,
}

impl Element {
    pub fn new(start: Start, before: Before, fenced: bool) -> Self {
        let tag = &start.tag;
        let lone = !start.wrapper && !start.invoke;
        let loose =
            tag.ending == Ending::Missing || matches!(tag.form, Form::Token | Form::Unbracketed);
        Self {
            nesting: Nesting::new(&start, before.line_start, fenced),
            value: Value {
                role: tag.role,
                form: tag.form,
                encoding: tag.encoding,
                key: 0..0,
                start: 0,
                holds_invoke: false,
            },
            inline: lone && !before.line_start,
            lone,
            stub: lone && (tag.opens(Role::Nameless) || (loose && tag.opens(Role::Wrapper))),
            outer: None,
            closing: before.closing,
            state: State::First(start),
        }
    }

    /// `text` starts after the last hidden unit.
    pub fn step(&mut self, text: &[u16], last: bool, findings: &mut Findings) -> Step {
        match self.state {
            State::First(ref start) => {
                let Start { at, tag, .. } = start.clone();
                if findings.has_call() {
                    // Running the later of two calls alone would change what both mean.
                    self.nesting.spoil();
                }
                findings.raise(Leak::Fragment);
                self.take_tag(text, at, &tag, findings)
            }
            State::Gap(held) => self.step_gap(text, held, last, findings),
            State::Opened => self.step_opened(text, last),
            State::Value => self.step_value(text, last, findings),
            State::Json(brackets) => self.step_json(text, brackets, last, findings),
            State::Doubt(question, ahead) => self.step_doubt(text, question, ahead, last, findings),
            State::Done => Step::Done,
        }
    }

    /// Hides the tag at `at` and all before it.
    fn take_tag(&mut self, text: &[u16], at: usize, tag: &Tag, findings: &mut Findings) -> Step {
        let len = at + tag.len;
        let start = findings.keep(&text[..len]).start + at;
        let name = start + tag.name.start..start + tag.name.end;
        let was_open = self.nesting.is_open();
        self.inline &= !text[..at].contains(&NEWLINE);
        let closing = tag.closes && matches!(tag.role, Role::Parameter | Role::Invoke);
        let was_closing = std::mem::replace(&mut self.closing, closing);
        self.state = State::Gap(0);
        if tag.is_of_call() {
            findings.note_call_tag();
            self.lone &= !was_open;
        }
        let in_invoke = self.nesting.invoke.is_some();
        match tag.role {
            Role::Control | Role::Think => self.nesting.spoil(),
            _ if tag.ending == Ending::Cut && (was_open || !tag.closes) => {
                return self.truncated(findings, len);
            }
            _ if tag.closes => self.nesting.close(tag, findings),
            // Without its `</`, a wrapper's closer looks like its opener.
            Role::Wrapper if tag.form == Form::Unbracketed && (was_open || was_closing) => {
                self.nesting.close(tag, findings);
            }
            Role::Wrapper => self.nesting.open_wrapper(tag),
            Role::Separator => self.open_value(tag, self.value.key.clone(), findings),
            Role::Nameless if self.lone && tag.ending == Ending::Whole => {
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

    fn step_gap(&mut self, text: &[u16], held: usize, last: bool, findings: &mut Findings) -> Step {
        let spaces = text[held..]
            .iter()
            .take(MAX_DOUBT - held)
            .take_while(|&&unit| is_space(unit));
        let gap = held + spaces.count();
        self.state = State::Gap(gap);
        if gap == MAX_DOUBT {
            return Step::Done;
        }
        let rest = &text[gap..];
        let first = self.lone.then_some(self.value.role);
        let cut = match lex(rest, last) {
            Lexed::Wait => return Step::Wait,
            Lexed::Tag(tag) if tag.role == Role::Think => return Step::Done,
            Lexed::Tag(tag) if first == Some(Role::Nameless) && !tag.opens(Role::Invoke) => {
                return Step::Done;
            }
            Lexed::Tag(tag) => {
                if first == Some(Role::Other) && tag.opens(Role::Invoke) {
                    // The unknown name was a wrapper's.
                    self.nesting.wrapper = self.nesting.invoke.take();
                }
                return self.take_tag(text, gap, &tag, findings);
            }
            Lexed::Text { cut, .. } => cut,
        };
        if self.lone && self.stub {
            return Step::Done;
        }
        if cut && !rest.ends_with(&[NEWLINE]) {
            findings.keep(text);
            return self.truncated(findings, text.len());
        }
        if self.nesting.invoke == Some(Form::Token) {
            return self.step_token_head(text, gap, last, findings);
        }
        match starts_body(rest, last) {
            None => Step::Wait,
            Some(true) => {
                self.value.start = findings.keep(&text[..gap]).end;
                findings.raise(Leak::InvokeBlock);
                self.state = State::Json(Brackets::default());
                Step::Hide(gap)
            }
            Some(false) => {
                let breaks = text[..gap].iter().filter(|&&unit| unit == NEWLINE).count();
                let same_line = breaks == 0;
                let reads_on = same_line && (gap > 0 || is_pause(rest[0]));
                let mention = self.lone && (self.inline || reads_on);
                if mention || (self.nesting.invoke.is_none() && rest[0] != LESS) {
                    return Step::Done;
                }
                // Text on the line of a value's closer suggests that the value held that closer.
                let inside = !self.lone && self.nesting.invoke.is_some() && breaks < 2;
                let horizon = if inside || (self.closing && same_line) {
                    Horizon::Far
                } else {
                    Horizon::Paragraph
                };
                self.go(State::Doubt(Question::Stray, Ahead::new(horizon)))
            }
        }
    }

    /// Reads the one word between `<｜tool▁call▁begin｜>` and its separator.
    fn step_token_head(
        &mut self,
        text: &[u16],
        gap: usize,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let is_word = |&&unit: &&u16| ascii(unit).is_ascii_graphic() && unit != LESS;
        let end = gap + text[gap..].iter().take(MAX_TAG).take_while(is_word).count();
        match lex(&text[end..], last) {
            Lexed::Wait => Step::Wait,
            Lexed::Tag(tag) if tag.form == Form::Token && tag.role != Role::Control => {
                self.value.key = findings.position() + gap..findings.position() + end;
                self.take_tag(text, end, &tag, findings)
            }
            Lexed::Text { .. } if end == text.len() && !self.lone => {
                findings.keep(text);
                self.truncated(findings, end)
            }
            _ => Step::Done,
        }
    }
}

fn hide(text: &[u16], len: usize, findings: &mut Findings) -> Step {
    findings.keep(&text[..len]);
    Step::Hide(len)
}
