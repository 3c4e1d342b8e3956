//! Hides a value, or a JSON body, as it arrives, so that its length costs nothing.

use std::ops::Range;

use super::ahead::{Ahead, Horizon};
use super::doubt::Question;
use super::json::Brackets;
use super::prose::{is_pause, is_unspaced};
use super::{Element, State, Step, hide};
use crate::sanitizer::lexer::{Lexed, lex};
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Encoding, Ending, Form, Role, Tag};
use crate::sanitizer::units::{AMPERSAND, LESS, SPACE, WIDE_BAR};

/// The value being read. Positions are in the removed text.
#[derive(Clone)]
pub struct Value {
    pub role: Role,
    pub form: Form,
    pub encoding: Encoding,
    pub key: Range<usize>,
    pub start: usize,
    pub holds_invoke: bool,
}

impl Element {
    pub(super) fn open_value(&mut self, tag: &Tag, key: Range<usize>, findings: &Findings) {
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

    pub(super) fn step_opened(&mut self, text: &[u16], last: bool) -> Step {
        if text.is_empty() {
            return if last {
                self.go(State::Value)
            } else {
                Step::Wait
            };
        }
        let (spaced, unspaced, pause) = (text[0] == SPACE, is_unspaced(text[0]), is_pause(text[0]));
        let Value { role, ref key, .. } = self.value;
        let (question, horizon) = match (self.lone, self.inline) {
            (true, inline) if pause || (inline && spaced) => return Step::Done,
            (true, _) if role == Role::Separator && (spaced || unspaced) => return Step::Done,
            (true, inline) if inline || spaced || key.is_empty() => {
                (Question::Mention, Horizon::Paragraph)
            }
            (true, _) => (Question::Unclosed, Horizon::Far),
            (false, true) if spaced || pause => (Question::Mention, Horizon::Far),
            (false, true) if unspaced => (Question::Unclosed, Horizon::Far),
            (false, _) if role == Role::Parameter && key.is_empty() => {
                (Question::Unclosed, Horizon::Far)
            }
            (false, _) => return self.go(State::Value),
        };
        self.go(State::Doubt(question, Ahead::new(horizon)))
    }

    /// Whether a tag in the value is spelled so that it could be meant as a tag.
    pub(super) fn speaks(&self, tag: &Tag) -> bool {
        match (self.value.form, tag.form) {
            (Form::Token, form) => form == Form::Token,
            (_, Form::Marked | Form::Barred) => true,
            (own, form) => own == form,
        }
    }

    pub(super) fn ends_value(&self, tag: &Tag) -> bool {
        let named = tag.role == Role::Parameter || tag.role == Role::Nameless;
        self.speaks(tag) && tag.closes && (named || self.value.role != Role::Parameter)
    }

    pub(super) fn step_value(&mut self, text: &[u16], last: bool, findings: &mut Findings) -> Step {
        findings.raise(Leak::InvokeBlock);
        let own = match self.value.form {
            Form::Escaped => AMPERSAND,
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
        let in_wrapper = tag.ends(Role::Invoke) && self.nesting.wrapper.is_some();
        let ends_call = tag.ends(Role::Wrapper) || tag.ends(Role::Invoke);
        if ends_call && tag.form != Form::Token && (!in_wrapper || self.speaks(&tag)) {
            let question = Question::LostCloser { in_wrapper };
            self.state = State::Doubt(question, Ahead::new(Horizon::Far));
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

    pub(super) fn step_json(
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
}
