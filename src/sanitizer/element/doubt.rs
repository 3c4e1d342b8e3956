//! Holds text that may be inside a call or after it, until a later tag tells which.

use super::ahead::{Ahead, Sight};
use super::prose::{has_paragraphs, is_unspaced, opens_span};
use super::{Element, State, Step, hide};
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Role, Tag};
use crate::sanitizer::units::{LESS, is_space};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Is this text between tags a part of the call?
    Stray,
    /// Does the opener before this text begin a value?
    Mention,
    /// The same, where it probably does: only paragraphs with no closer after them are prose.
    Unclosed,
    /// The call's closer stood in a value: does the value go on, or was its own closer lost?
    LostCloser {
        /// It was an invoke's closer, and the wrapper is still open.
        in_wrapper: bool,
    },
    /// A value held a whole call: does that value go on?
    Overhang,
}

impl Element {
    pub(super) fn step_doubt(
        &mut self,
        text: &[u16],
        question: Question,
        mut ahead: Ahead,
        last: bool,
        findings: &mut Findings,
    ) -> Step {
        let about_value = !matches!(question, Question::Stray | Question::Overhang);
        let sight = ahead.find(text, last, |tag| match question {
            // Stopping at the next value of the same kind keeps a flood of unclosed ones linear.
            Question::LostCloser { .. } => {
                self.ends_value(tag)
                    || (tag.form.is_certain() && tag.opens(Role::Parameter))
                    || (tag.form == self.value.form && tag.opens(self.value.role))
            }
            _ if tag.is_fingerprint() => true,
            _ => tag.form.is_certain() || (about_value && self.ends_value(tag)),
        });
        self.state = State::Doubt(question, ahead);
        match (question, sight) {
            (_, Sight::Wait) => Step::Wait,
            (Question::Unclosed, Sight::Tag { at, .. })
                if opens_span(&text[..at]) && has_paragraphs(&text[..at]) =>
            {
                Step::Done
            }
            (_, Sight::Tag { at, tag }) if about_value && self.ends_value(&tag) => {
                // In `以<opener>开始，以<closer>结束`, one sentence runs through both tags.
                if self.lone && self.inline && is_unspaced(text[0]) {
                    match text.get(at + tag.len) {
                        None if !last => return Step::Wait,
                        Some(&next) if is_unspaced(next) => return Step::Done,
                        _ => {}
                    }
                }
                self.resume_value(text, at, findings)
            }
            (Question::Unclosed | Question::LostCloser { .. }, Sight::Cap(len)) => {
                self.resume_value(text, len, findings)
            }
            (Question::Unclosed, Sight::Tag { at, .. }) if !has_paragraphs(&text[..at]) => {
                self.resume_value(text, at, findings)
            }
            (Question::Unclosed, Sight::Nothing) if !has_paragraphs(text) => {
                self.resume_value(text, 0, findings)
            }
            (Question::LostCloser { in_wrapper: true }, _) => {
                self.nesting.invoke = None;
                self.nesting.spoil();
                self.go(State::Gap(0))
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

    /// The first `len` held units were part of the value.
    fn resume_value(&mut self, text: &[u16], len: usize, findings: &mut Findings) -> Step {
        self.state = State::Value;
        hide(text, len, findings)
    }

    /// Whether `tag` shows that the stray text before it was inside the call.
    fn continues(&self, stray: &[u16], tag: &Tag) -> bool {
        (!opens_span(stray) && (tag.closes || tag.opens(Role::Parameter)))
            || stray.iter().all(|&unit| unit == LESS || is_space(unit))
    }
}
