//! The rules for a call that stops inside a value. It is a leak that was cut off, or a quotation of one, and then the
//! rest of the answer looks like more of that value.

use super::after::After;
use super::before::Stance;
use super::intro::Intro;
use super::prose::{
    breaks_line, ends_as_answer, ends_in_remark, is_finished, is_gloss, is_prose, is_sentence,
    later_line, may_be_prose, split_paragraph,
};
use super::rules::Case;
use crate::fence;
use crate::sanitizer::outline::{Content, Expected};

impl Case<'_> {
    /// Whether the open value, of which no more follows, is or holds the rest of an answer.
    pub fn is_quoted_cut(&self, expected: Expected, after: After) -> bool {
        let (setting, value) = (self.setting, self.value);
        if self.is_example() {
            return true;
        }
        if !self.is_laid_out() {
            let is_alone = self.outline.call_tags == 1;
            return setting.stance == Stance::Inside
                || setting.quoted
                || split_paragraph(value).is_some()
                || is_sentence(value)
                || (is_alone && (setting.unfinished || is_gloss(value)));
        }
        // At the cap the text ends by chance, so its last sentence says nothing.
        let is_at_cap = after == After::Unknown && expected == Expected::Text;
        !is_at_cap && self.holds_answer(expected)
    }

    /// The more the text around a call points to a quotation, the less its value has to read as an answer.
    fn holds_answer(&self, expected: Expected) -> bool {
        let (setting, value) = (self.setting, self.value);
        let is_topic = setting.after_remark || self.is_discussed();
        let has_paragraphs = split_paragraph(value).is_some();
        let is_quoted = self.is_introduced()
            && later_line(value).is_some()
            && (is_topic || breaks_line(value, expected));
        let ends_in_sentence =
            ends_as_answer(value) && (self.follows_statement() || ends_in_remark(value));
        // A list or a fence ends a document as often as an answer, so it takes one more sign.
        let ends_in_block = has_paragraphs
            && is_finished(value)
            && self.follows_statement()
            && (is_topic || ends_in_remark(value));
        // After a word such as `shows`, one sign of prose is enough.
        let is_displayed = setting.intro == Intro::Display
            && has_paragraphs
            && (may_be_prose(value, expected) || is_finished(value));
        // Tags that share a line may be part of a sentence.
        let is_inline = !self.outline.multiline && expected == Expected::Text && is_sentence(value);
        is_prose(value, expected)
            || is_quoted
            || ends_in_sentence
            || ends_in_block
            || is_displayed
            || is_inline
    }

    /// Whether the value so far may turn out to hold an answer, so that it must not be hidden yet.
    pub fn may_hold_answer(&self) -> bool {
        match self.outline.content {
            Content::Open { expected, .. } if self.outline.multiline => {
                may_be_prose(self.value, expected)
                    || (self.is_introduced() && later_line(self.value).is_some())
            }
            Content::Open { .. } => split_paragraph(self.value).is_some(),
            _ => false,
        }
    }

    /// Whether a colon or the like leads to it, in a sentence that announces no action.
    fn is_introduced(&self) -> bool {
        self.setting.intro >= Intro::Colon && !self.setting.announced
    }

    /// Whether text that announces no action comes before it.
    fn follows_statement(&self) -> bool {
        !self.setting.starts_block && !self.setting.announced
    }

    /// Whether a quoted call stopped inside a value, and the closers belong to the answer that explains it.
    pub fn is_closed_by_answer(&self, after: After) -> bool {
        let Some((value, expected)) = self.last_value else {
            return false;
        };
        if split_paragraph(value).is_none() {
            return false;
        }
        match (after, self.outline.content) {
            (After::Fence, _) => fence::open_at_end(value).is_some(),
            (After::End | After::Unknown, _) | (_, Content::Whole) => false,
            _ => expected == Expected::Line || (self.follows_statement() && ends_in_remark(value)),
        }
    }
}
