//! Hides a body: a JSON object that stands in place of parameters. Its end is found by counting brackets outside strings.

use super::{Element, State, Step, hide};
use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::lexer::{Lexed, lex};
use crate::sanitizer::outline::Content;
use crate::sanitizer::report::Findings;
use crate::sanitizer::tag::{Form, Role};
use crate::sanitizer::units::{LEFT_BRACKET, LESS, ascii, is_space, len_before};

/// The most whitespace in a row before a body's first key, and before its closing fence.
pub const MAX_INDENT: usize = 64;

#[derive(PartialEq, Eq)]
pub enum Opening {
    /// The next units decide.
    Wait,
    None,
    /// A body begins after a fence's opener of this length, which may be 0.
    At(usize),
}

/// Whether `text` starts like `{"`, `{}`, `[{"` or `{tool`, as prose does not, perhaps in a fence.
pub fn find_body(text: &[u16], last: bool) -> Opening {
    let mut cursor = Cursor::new(text);
    if cursor.eat("```") {
        cursor.eat("json");
        cursor.eat_up_to(MAX_INDENT, is_space);
    }
    let fence = cursor.at;
    if cursor.eat("[") {
        cursor.eat_up_to(MAX_INDENT, is_space);
    }
    let found = cursor.eat("{") && {
        cursor.eat_up_to(MAX_INDENT, is_space);
        cursor.peek().is_none()
            || ["\"", "'", "}", "tool"]
                .iter()
                .any(|start| cursor.eat(start))
    };
    match found {
        _ if cursor.starved() && !last => Opening::Wait,
        true => Opening::At(fence),
        false => Opening::None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Outside,
    String,
    Escape,
}

#[derive(Clone, Copy)]
pub struct Body {
    fenced: bool,
    depth: usize,
    place: Place,
    previous: u8,
}

impl Body {
    pub fn new(fenced: bool) -> Self {
        Self {
            fenced,
            depth: 0,
            place: Place::Outside,
            previous: 0,
        }
    }

    /// Reads one unit; true when it ends the body.
    fn read(&mut self, unit: u16) -> bool {
        self.previous = ascii(unit);
        match (self.place, self.previous) {
            (Place::Escape, _) | (Place::Outside, b'"') => self.place = Place::String,
            (Place::String, b'\\') => self.place = Place::Escape,
            (Place::String, b'"') => self.place = Place::Outside,
            (Place::Outside, b'{' | b'[') => self.depth += 1,
            (Place::Outside, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth == 0
    }

    /// Whether a tag here is no part of a string. A valid string holds no line break.
    fn is_outside(&self) -> bool {
        self.place == Place::Outside || self.previous == b'\n'
    }
}

impl Element {
    pub(super) fn step_body(
        &mut self,
        text: &[u16],
        mut body: Body,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let bracket = if self.nesting.wrapper == Some(Form::Bracketed) {
            LEFT_BRACKET
        } else {
            LESS
        };
        let is_start = |unit| (unit == LESS) | (unit == bracket);
        if text.first().is_none_or(|&unit| is_start(unit)) {
            match lex(text, last) {
                Lexed::Wait => return Step::Wait,
                Lexed::Text { .. } if text.is_empty() => return self.truncated(findings, 0),
                Lexed::Tag(tag) if tag.is_of_call() => {
                    let is_own = self.nesting.is_spelled_like(&tag)
                        && (body.is_outside() || tag.form == Form::Bracketed);
                    // Unbalanced JSON must not swallow what follows the call.
                    if tag.closes && (tag.form.is_certain() || is_own) {
                        self.nesting.spoil();
                        findings.outline.content = Content::Closed;
                        return self.take_tag(text, 0, &tag, findings);
                    }
                    let opens = tag.opens(Role::Wrapper) || tag.opens(Role::Invoke);
                    if opens && self.value.is_interrupted(findings) {
                        return Step::Hide(0);
                    }
                    body.read(text[0]);
                    self.state = State::Body(body);
                    return hide(text, 1, findings);
                }
                _ => {}
            }
        }
        let len = 1 + len_before(&text[1..], is_start);
        let Some(end) = text[..len].iter().position(|&unit| body.read(unit)) else {
            self.state = State::Body(body);
            return hide(text, len, findings);
        };
        let range = self.value.start..findings.keep(&text[..=end]).end;
        self.nesting.add_body(range, findings);
        findings.outline.content = Content::Closed;
        self.state = if body.fenced {
            State::FenceEnd
        } else {
            State::Gap(0)
        };
        Step::Hide(end + 1)
    }

    pub(super) fn step_fence_end(
        &mut self,
        text: &[u16],
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let mut cursor = Cursor::new(text);
        cursor.eat_up_to(MAX_INDENT, is_space);
        let found = cursor.eat("```");
        if cursor.starved() && !last {
            return Step::Wait;
        }
        self.state = State::Gap(0);
        hide(text, if found { cursor.at } else { 0 }, findings)
    }
}
