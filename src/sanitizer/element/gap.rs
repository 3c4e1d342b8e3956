//! Reads what stands between two tags of a call: white space, and then a tag, a head, a body or stray text.

use super::ahead::{Ahead, Horizon};
use super::doubt::Question;
use super::json::{Body, MAX_INDENT, Opening, find_body};
use super::{Element, Last, Stage, State, Step, hide};
use crate::sanitizer::MAX_DOUBT;
use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::lexer::{Lexed, is_tool_name_unit, lex};
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Form, Role, Tag};
use crate::sanitizer::units::{LESS, NEWLINE, ascii, is_space};

/// The longest head. Tool names have at most 128 characters, and Kimi adds a prefix and a number.
const MAX_HEAD: usize = 160;

impl Element {
    pub(super) fn step_gap(
        &mut self,
        text: &[u16],
        held: usize,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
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
        let cut = match lex(rest, last) {
            Lexed::Wait => return Step::Wait,
            Lexed::Tag(tag) => return self.take_next_tag(text, gap, &tag, findings),
            Lexed::Text { cut, .. } => cut,
        };
        let breaks = text[..gap].iter().filter(|&&unit| unit == NEWLINE).count();
        if let Last::Headed(form) = self.last
            && breaks < 2
            && let Some(step) = self.step_head(text, gap, form, last, findings)
        {
            return step;
        }
        if matches!(self.stage, Stage::Stub(_)) {
            return Step::Done;
        }
        if cut && !rest.ends_with(&[NEWLINE]) {
            findings.keep(text);
            return self.truncated(findings, text.len());
        }
        match find_body(rest, last) {
            Opening::Wait => Step::Wait,
            Opening::At(fence) if fence == 0 || breaks < 2 || self.last == Last::Head => {
                self.value.start = findings.keep(&text[..gap + fence]).end;
                findings.raise(Leak::InvokeBlock);
                findings.outline.multiline |= breaks > 0;
                findings.outline.open_body(self.value.start);
                self.nesting.imply_invoke();
                if fence > 0 {
                    self.nesting.spoil();
                }
                (self.stage, self.last) = (Stage::Call, Last::Other);
                self.state = State::Body(Body::new(fence > 0));
                Step::Hide(gap + fence)
            }
            _ => {
                // `.` and `…`. An answer that follows a leak does not begin with either.
                findings.outline.elided |= breaks < 2 && matches!(rest[0], 0x2E | 0x2026);
                self.meet_stray_text(rest[0], breaks, findings)
            }
        }
    }

    fn take_next_tag(
        &mut self,
        text: &[u16],
        gap: usize,
        tag: &Tag,
        findings: &mut Findings,
    ) -> Step {
        match (self.stage, tag.opens(Role::Invoke)) {
            _ if tag.role == Role::Think => return Step::Done,
            (Stage::Stub(Role::Nameless), false) => return Step::Done,
            // The unknown name was a wrapper's.
            (Stage::Lone(Role::Other), true) => self.nesting.wrapper = self.nesting.invoke.take(),
            _ => {}
        }
        self.take_tag(text, gap, tag, findings)
    }

    /// Reads a head after an opener of this `form`. A word is one only if the rest of a call follows it.
    fn step_head(
        &mut self,
        text: &[u16],
        gap: usize,
        form: Form,
        last: bool,
        findings: &mut Findings,
    ) -> Option<Step> {
        let mut cursor = Cursor::new(text);
        cursor.at = gap;
        let head = cursor.eat_up_to(MAX_HEAD, is_tool_name_unit);
        if head.is_empty() {
            return None;
        }
        cursor.eat_up_to(MAX_INDENT, is_space);
        let rest = cursor.rest();
        // After an unmarked opener, the word will have to be a tool's name, so less must follow it.
        let is_checked = form == Form::Bare;
        // In `the <opener> and <parameter> tags`, the word is no head. Servers do put spaces around tokens.
        let is_joined = gap == 0 || text[..gap].contains(&NEWLINE) || form == Form::Token;
        let goes_on = match lex(rest, last) {
            Lexed::Wait => return Some(Step::Wait),
            Lexed::Tag(tag) => {
                let holds_value = tag.role == Role::Separator || tag.opens(Role::Parameter);
                (holds_value && is_joined) || (is_checked && (holds_value || tag.closes))
            }
            Lexed::Text { cut: true, .. } => {
                let in_tokens = form == Form::Token && self.stage == Stage::Call;
                (is_checked || in_tokens) && !rest.ends_with(&[NEWLINE])
            }
            Lexed::Text { .. } => match find_body(rest, last) {
                Opening::Wait => return Some(Step::Wait),
                Opening::None => is_checked && text.get(head.end).copied().map(ascii) == Some(b'('),
                Opening::At(_) => true,
            },
        };
        goes_on.then(|| {
            self.value.key = findings.position() + head.start..findings.position() + head.end;
            findings.outline.add_name(self.value.key.clone());
            self.nesting.imply_invoke();
            (self.state, self.stage, self.last) = (State::Gap(0), Stage::Call, Last::Head);
            hide(text, head.end, findings)
        })
    }

    /// Stray text begins with `first`, after so many line breaks.
    fn meet_stray_text(&mut self, first: u16, breaks: usize, findings: &Findings) -> Step {
        let in_invoke = self.nesting.invoke.is_some();
        let after_opener = matches!(self.last, Last::Opener | Last::Headed(_));
        let in_sentence = breaks == 0
            && !findings.outline.multiline
            && (after_opener || self.stage != Stage::Call);
        if self.nesting.invoke == Some(Form::Token)
            || (first != LESS && (in_sentence || !in_invoke))
        {
            return Step::Done;
        }
        let inside_call = self.stage == Stage::Call && in_invoke && breaks < 2;
        // Text on the line of a value's closer suggests that the value held that closer.
        let value_goes_on = self.is_closing() && breaks == 0;
        let horizon = if inside_call || value_goes_on {
            Horizon::Far
        } else {
            Horizon::Paragraph
        };
        self.go(State::Doubt(Question::Stray, Ahead::new(horizon)))
    }
}
