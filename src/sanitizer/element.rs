//! Follows one stretch of markup from its first tag to its end.
//!
//! Tags and the whitespace between them are hidden while a wrapper or an invoke is open. A value is hidden as it
//! arrives, up to its closer, so its length costs nothing. Text that stands where a tag should is prose, and ends
//! the stretch, unless a closer soon shows that it was inside the call: an opener alone never swallows an answer.
//!
//! Known loss: a call that stops inside a value, with no closer at all, cannot be told from a value that goes on.

use std::ops::Range;

use super::MAX_DOUBT;
use super::ahead::{Ahead, Horizon, Sight};
use super::json::{Brackets, starts_body};
use super::lead::{Before, Start};
use super::lexer::{Lexed, MAX_TAG, lex};
use super::nesting::Nesting;
use super::report::{Findings, Leak};
use super::tag::{Encoding, Ending, Form, Role, Tag};
use super::units::{LESS, NEWLINE, SPACE, WIDE_BAR, ascii, is_space};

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    /// Is this text between tags a part of the call?
    Stray,
    /// Does the opener before this text begin a value?
    Mention,
    /// The call's closer stood in a value: does the value go on, or was its own closer lost?
    LostCloser,
    /// A value held a whole call: does that value go on?
    Overhang,
}

/// The value being read. Positions are in the removed text.
#[derive(Clone)]
struct Value {
    role: Role,
    form: Form,
    encoding: Encoding,
    key: Range<usize>,
    start: usize,
    holds_invoke: bool,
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
            stub: lone && loose && tag.opens(Role::Wrapper),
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
        if !matches!(tag.role, Role::Control | Role::Think) {
            findings.set_runnable(0);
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
            Role::Separator if in_invoke => self.open_value(tag, self.value.key.clone(), findings),
            Role::Nameless | Role::Separator => self.nesting.spoil(),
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

    fn open_value(&mut self, tag: &Tag, key: Range<usize>, findings: &Findings) {
        if !tag.is_well_formed() {
            self.nesting.spoil();
        }
        self.value = Value {
            role: tag.role,
            form: tag.form,
            encoding: tag.encoding,
            key,
            start: findings.position(),
            holds_invoke: false,
        };
        self.state = State::Opened;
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
        let viable = match lex(rest, last) {
            Lexed::Wait => return Step::Wait,
            Lexed::Tag(tag) if tag.role == Role::Think => return Step::Done,
            Lexed::Tag(tag) => return self.take_tag(text, gap, &tag, findings),
            Lexed::Text { viable } => viable,
        };
        if self.lone && self.stub {
            return Step::Done;
        }
        if viable == rest.len() && (rest.is_empty() || !rest.ends_with(&[NEWLINE])) {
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
                let same_line = !text[..gap].contains(&NEWLINE);
                let mention = self.lone && (self.inline || (gap > 0 && same_line));
                if mention || (self.nesting.invoke.is_none() && rest[0] != LESS) {
                    return Step::Done;
                }
                // Text on the line of a value's closer suggests that the value held that closer.
                let horizon = if self.closing && same_line {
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

    fn step_opened(&mut self, text: &[u16], last: bool) -> Step {
        if text.is_empty() {
            return if last {
                self.go(State::Value)
            } else {
                Step::Wait
            };
        }
        let spaced = text[0] == SPACE;
        let horizon = match (self.lone, self.inline) {
            (true, true) if spaced => return Step::Done,
            (true, inline) if inline || spaced || self.value.key.is_empty() => Horizon::Paragraph,
            (false, true) if spaced => Horizon::Far,
            _ => return self.go(State::Value),
        };
        self.go(State::Doubt(Question::Mention, Ahead::new(horizon)))
    }

    /// Whether a tag in the value is spelled so that it could be meant as a tag.
    fn speaks(&self, tag: &Tag) -> bool {
        match (self.value.form, tag.form) {
            (Form::Token, form) => form == Form::Token,
            (_, Form::Marked | Form::Barred) => true,
            (own, form) => own == form,
        }
    }

    fn ends_value(&self, tag: &Tag) -> bool {
        let named = tag.role == Role::Parameter || tag.role == Role::Nameless;
        self.speaks(tag) && tag.closes && (named || self.value.role != Role::Parameter)
    }

    fn step_value(&mut self, text: &[u16], last: bool, findings: &mut Findings) -> Step {
        findings.raise(Leak::InvokeBlock);
        let own = match self.value.form {
            Form::Escaped => u16::from(b'&'),
            Form::Unbracketed => WIDE_BAR,
            _ => LESS,
        };
        let data = text
            .iter()
            .take_while(|&&unit| unit != LESS && unit != own)
            .count();
        if data > 0 {
            return hide(text, data, findings);
        }
        let tag = match lex(text, last) {
            Lexed::Wait => return Step::Wait,
            Lexed::Text { .. } if text.is_empty() => return self.truncated(findings, 0),
            Lexed::Text { .. } => return hide(text, 1, findings),
            Lexed::Tag(tag) => tag,
        };
        if tag.ending == Ending::Cut {
            findings.keep(text);
            return self.truncated(findings, text.len());
        }
        if self.ends_value(&tag) {
            return self.close_value(text, &tag, findings);
        }
        let outermost =
            tag.ends(Role::Wrapper) || (tag.ends(Role::Invoke) && self.nesting.wrapper.is_none());
        if outermost && tag.form != Form::Token {
            self.state = State::Doubt(Question::LostCloser, Ahead::new(Horizon::Far));
            return hide(text, tag.len, findings);
        }
        if self.speaks(&tag) && tag.opens(Role::Invoke) {
            self.value.holds_invoke = true;
        } else if self.speaks(&tag) && tag.opens(Role::Parameter) {
            // The next closer may be this opener's: the value's own end is then unknown.
            self.nesting.spoil();
            if self.value.holds_invoke {
                self.nesting.distrust();
                self.outer = Some((self.nesting.wrapper, self.nesting.invoke));
            }
        }
        hide(text, 1, findings)
    }

    fn close_value(&mut self, text: &[u16], tag: &Tag, findings: &mut Findings) -> Step {
        let Value {
            role,
            encoding,
            key,
            start,
            ..
        } = self.value.clone();
        let value = start..findings.position();
        self.lone = false;
        if role == Role::Separator {
            self.nesting.add_token_call(key, value, findings);
            return self.take_tag(text, 0, tag, findings);
        }
        if role == Role::Parameter && tag.is_well_formed() {
            self.nesting.add_parameter(key, encoding, value, findings);
        } else {
            self.nesting.spoil();
        }
        if matches!(tag.role, Role::Invoke | Role::Wrapper) {
            return self.take_tag(text, 0, tag, findings);
        }
        self.closing = true;
        self.state = if self.nesting.is_open() {
            State::Gap(0)
        } else {
            State::Done
        };
        hide(text, tag.len, findings)
    }

    fn step_json(
        &mut self,
        text: &[u16],
        mut brackets: Brackets,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        self.lone = false;
        if text.first().is_none_or(|&unit| unit == LESS) {
            match lex(text, last) {
                Lexed::Wait => return Step::Wait,
                Lexed::Text { .. } if text.is_empty() => return self.truncated(findings, 0),
                // Unbalanced JSON must not swallow what follows the call.
                Lexed::Tag(tag) if tag.closes && tag.form.is_certain() => {
                    self.nesting.spoil();
                    return self.take_tag(text, 0, &tag, findings);
                }
                _ => {}
            }
        }
        let len = 1 + text[1..].iter().take_while(|&&unit| unit != LESS).count();
        let Some(end) = text[..len].iter().position(|&unit| brackets.read(unit)) else {
            self.state = State::Json(brackets);
            return hide(text, len, findings);
        };
        let body = self.value.start..findings.keep(&text[..=end]).end;
        self.nesting.add_body(body, findings);
        self.state = State::Gap(0);
        Step::Hide(end + 1)
    }

    fn step_doubt(
        &mut self,
        text: &[u16],
        question: Question,
        mut ahead: Ahead,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let about_value = matches!(question, Question::Mention | Question::LostCloser);
        let sight = ahead.find(text, last, |tag| match question {
            _ if tag.is_fingerprint() => true,
            Question::LostCloser => {
                self.ends_value(tag) || (tag.form.is_certain() && tag.opens(Role::Parameter))
            }
            _ => tag.form.is_certain() || (about_value && self.ends_value(tag)),
        });
        match (question, sight) {
            (_, Sight::Wait) => {
                self.state = State::Doubt(question, ahead);
                Step::Wait
            }
            (_, Sight::Tag { at, tag }) if about_value && self.ends_value(&tag) => {
                self.state = State::Value;
                hide(text, at, findings)
            }
            (Question::LostCloser, Sight::Cap(len)) => {
                self.state = State::Value;
                hide(text, len, findings)
            }
            (Question::Overhang, Sight::Tag { at, tag }) if tag.ends(Role::Parameter) => {
                (self.nesting.wrapper, self.nesting.invoke) = self.outer.take().unwrap_or_default();
                self.take_tag(text, at, &tag, findings)
            }
            (Question::Stray, Sight::Tag { at, tag }) if self.continues(&text[..at], &tag) => {
                findings.raise(Leak::InvokeBlock);
                self.nesting.spoil();
                self.take_tag(text, at, &tag, findings)
            }
            _ => Step::Done,
        }
    }

    /// Whether `tag` shows that the stray text before it was inside the call.
    fn continues(&self, stray: &[u16], tag: &Tag) -> bool {
        tag.closes
            || tag.opens(Role::Parameter)
            || stray.iter().all(|&unit| unit == LESS || is_space(unit))
    }
}

fn hide(text: &[u16], len: usize, findings: &mut Findings) -> Step {
    findings.keep(&text[..len]);
    Step::Hide(len)
}
