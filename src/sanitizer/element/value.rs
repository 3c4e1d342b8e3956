//! Hides a value as it arrives, so that its length costs nothing.

use std::ops::Range;

use super::ahead::{Ahead, Horizon};
use super::doubt::Question;
use super::json::MAX_INDENT;
use super::{Element, Last, Stage, State, Step, hide};
use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::hearing::After;
use crate::sanitizer::lexer::{Lexed, lex};
use crate::sanitizer::outline::{Content, Expected};
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Encoding, Ending, Form, Role, Tag};
use crate::sanitizer::units::{AMPERSAND, LESS, SPACE, WIDE_BAR, ascii, is_space, len_before};

/// The value being read. Positions are in the removed text.
#[derive(Clone)]
pub struct Value {
    pub role: Role,
    pub form: Form,
    encoding: Encoding,
    /// The parameter's name, or the head before a separator.
    pub key: Range<usize>,
    pub start: usize,
    holds: Holds,
}

/// The openers that stand in a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    None,
    Opener,
    Invoke,
}

impl Value {
    pub fn new(opener: &Tag, key: Range<usize>, start: usize) -> Self {
        Self {
            role: opener.role,
            form: opener.form,
            // A value that cannot be read gives no call.
            encoding: if opener.exact {
                opener.encoding
            } else {
                Encoding::Invalid
            },
            key,
            start,
            holds: Holds::None,
        }
    }

    /// Whether an opener that comes next is the value's first. The step then hides nothing, so that a hearing can end
    /// before the opener.
    pub fn is_interrupted(&mut self, findings: &mut Findings) -> bool {
        findings.outline.interrupted = self.holds == Holds::None;
        self.holds = self.holds.max(Holds::Opener);
        findings.outline.interrupted
    }
}

impl Element {
    pub(super) fn open_value(&mut self, tag: &Tag, key: Range<usize>, findings: &Findings) {
        if !tag.is_well_formed() {
            self.nesting.spoil();
        }
        self.value = Value::new(tag, key, findings.position());
        self.state = State::Opened;
    }

    /// Looks at the first units after a value's opener, which may show that no value follows.
    pub(super) fn step_opened(
        &mut self,
        text: &[u16],
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let Value {
            role,
            encoding,
            start,
            ..
        } = self.value;
        let key = self.value.key.clone();
        if self.nesting.invoke.is_none() && encoding == Encoding::Unstated && !key.is_empty() {
            let mut cursor = Cursor::new(text);
            let gap = cursor.eat_up_to(MAX_INDENT, is_space).end;
            match lex(cursor.rest(), last) {
                Lexed::Wait => return Step::Wait,
                // The opener was meant as an invoke's, and its name is the tool's.
                Lexed::Tag(tag) if role == Role::Parameter && tag.opens(Role::Parameter) => {
                    findings.outline.add_name(key);
                    self.nesting.invoke = Some(self.value.form);
                    self.nesting.spoil();
                    return self.take_tag(text, gap, &tag, findings);
                }
                _ => {}
            }
        }
        if self.stage != Stage::Call {
            match reads_on(text, last) {
                None => return Step::Wait,
                Some(true) => return Step::Done,
                Some(false) => {}
            }
        }
        let expected = match role {
            Role::Separator => Expected::Json,
            _ => Expected::for_key(findings.get(key).unwrap_or_default()),
        };
        findings.outline.content = Content::Open { start, expected };
        findings.outline.last_value = Some((start, expected));
        self.go(State::Value)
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
        let data = len_before(text, |unit| (unit == LESS) | (unit == own));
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
            findings.outline.add_tag(&tag);
            let question = Question::LostCloser { in_wrapper };
            self.state = State::Doubt(question, Ahead::new(Horizon::Far));
            return hide(text, tag.len, findings);
        }
        let opens = tag.is_of_call() && !tag.closes && (tag.form.is_certain() || self.speaks(&tag));
        if opens && self.value.is_interrupted(findings) {
            return Step::Hide(0);
        }
        if self.speaks(&tag) && tag.opens(Role::Invoke) {
            self.value.holds = Holds::Invoke;
        } else if self.speaks(&tag) && tag.opens(Role::Parameter) {
            // The next closer may be this opener's: the value's own end is then unknown.
            self.nesting.spoil();
            if self.value.holds == Holds::Invoke {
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
        self.stage = Stage::Call;
        findings.outline.content = Content::Closed;
        if role == Role::Separator {
            if encoding != Encoding::Invalid {
                self.nesting.add_token_call(key, value, findings);
            }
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
        findings.outline.add_tag(tag);
        self.last = Last::Closer;
        self.state = if self.nesting.is_open() {
            State::Gap(0)
        } else {
            State::Done
        };
        hide(text, tag.len, findings)
    }
}

/// Whether `text` goes on with a sentence that named the opener before it; `None` when the next units decide.
///
/// A value may begin with any ASCII sign, and with several spaces.
fn reads_on(text: &[u16], last: bool) -> Option<bool> {
    match *text {
        [] | [SPACE] => last.then_some(false),
        [SPACE, next, ..] => Some(!is_space(next)),
        [first, ..] if first < 0x80 => Some(matches!(ascii(first), b',' | b';' | b':' | b')')),
        _ => After::read(&[], text, last).map(|after| after != After::Fresh),
    }
}
