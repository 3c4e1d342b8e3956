//! Holds text that may be inside a call or after it, until a later tag tells which.

use super::ahead::{Ahead, Sight, opens_span};
use super::{Element, State, Step, hide};
use crate::sanitizer::outline::Content;
use crate::sanitizer::report::{Findings, Leak};
use crate::sanitizer::tag::{Role, Tag};
use crate::sanitizer::units::{LESS, is_space};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Is this text between tags a part of the call?
    Stray,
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
        let sight = ahead.find(text, last, |tag| match question {
            // Stopping at the next value of the same kind keeps a flood of unclosed ones linear.
            Question::LostCloser { .. } => {
                self.ends_value(tag)
                    || (tag.form.is_certain() && tag.opens(Role::Parameter))
                    || (tag.form == self.value.form && tag.opens(self.value.role))
            }
            _ => tag.form.is_certain() || tag.is_fingerprint() || self.nesting.is_spelled_like(tag),
        });
        self.state = State::Doubt(question, ahead);
        match (question, sight) {
            (_, Sight::Wait) => Step::Wait,
            (Question::LostCloser { .. }, Sight::Tag { at, tag }) if self.ends_value(&tag) => {
                self.resume_value(text, at, findings)
            }
            (Question::LostCloser { .. }, Sight::Cap(len)) => {
                self.resume_value(text, len, findings)
            }
            (Question::LostCloser { in_wrapper }, _) => {
                findings.outline.content = Content::Closed;
                self.nesting.invoke = None;
                self.nesting.spoil();
                self.go(if in_wrapper {
                    State::Gap(0)
                } else {
                    State::Done
                })
            }
            (Question::Overhang, Sight::Tag { at, tag }) if tag.ends(Role::Parameter) => {
                (self.nesting.wrapper, self.nesting.invoke) = self.outer.take().unwrap_or_default();
                self.take_tag(text, at, &tag, findings)
            }
            (Question::Stray, Sight::Tag { at, tag }) if continues(&text[..at], &tag) => {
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
}

/// Whether `tag` shows that the stray text before it was inside the call.
fn continues(stray: &[u16], tag: &Tag) -> bool {
    (!opens_span(stray) && (tag.closes || tag.opens(Role::Parameter)))
        || stray.iter().all(|&unit| unit == LESS || is_space(unit))
}
