//! Holds text that may be inside a call or after it, until a later tag tells which.

use super::ahead::{Ahead, Sight, opens_span};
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
    /// The call's closer stood in a value: does the value go on, or was its own closer lost?
    LostCloser,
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
        let about_value = matches!(question, Question::Mention | Question::LostCloser);
        let sight = ahead.find(text, last, |tag| match question {
            // Stopping at the next value of the same kind keeps a flood of unclosed ones linear.
            Question::LostCloser => {
                self.ends_value(tag)
                    || (tag.form.is_certain() && tag.opens(Role::Parameter))
                    || (tag.form == self.value.form && tag.opens(self.value.role))
            }
            _ if tag.is_fingerprint() => true,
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
        (!opens_span(stray) && (tag.closes || tag.opens(Role::Parameter)))
            || stray.iter().all(|&unit| unit == LESS || is_space(unit))
    }
}
