//! The rules that tell a leak from a mention. `docs/dsml.md` states them for users.
//!
//! A leak starts a line or follows a finished sentence, and it is a call, ends the block or stands alone. Anything
//! else is a mention, and so is what the text around it presents as an example.

use super::after::After;
use super::before::Stance;
use super::intro::Intro;
use super::setting::Setting;
use super::words::{begins_with_blank, is_placeholder};
use crate::sanitizer::outline::{Content, Expected, Outline};
use crate::sanitizer::units::ascii;

/// Debris is tags with no call in them. So many in a row are a leak even at the end of an unfinished sentence.
const DEBRIS: usize = 3;

/// Some markup in its setting.
pub struct Case<'a> {
    pub setting: &'a Setting,
    pub outline: &'a Outline,
    /// The text of the value that is still open, if one is.
    pub value: &'a [u16],
    /// The markup from the start of its latest value on, and what that value would hold.
    pub last_value: Option<(&'a [u16], Expected)>,
    /// The tool that its latest call names.
    pub name: &'a [u16],
}

impl Case<'_> {
    pub fn is_leak(&self, after: After) -> bool {
        let ends = matches!(after, After::End | After::Unknown);
        match self.outline.content {
            _ if self.is_template() || self.is_in_talk() => false,
            Content::Open { expected, .. } if !self.value.is_empty() => {
                !self.is_quoted_cut(expected, after)
            }
            Content::Closed | Content::Whole if self.is_closed_by_answer(after) => false,
            Content::Closed | Content::Whole if ends => self.is_last_call(),
            Content::Closed | Content::Whole => self.is_call_before(after),
            _ if self.setting.in_sample && self.outline.call_tags == 0 => false,
            _ if ends => self.is_last_debris(),
            _ => self.is_debris_before(after),
        }
    }

    /// Whether a call is so plainly a leak that the rest of it need not be waited for.
    pub fn is_plain_call(&self) -> bool {
        self.is_laid_out() && !self.is_presented() && !self.is_template() && !self.may_hold_answer()
    }

    /// Whether the tags stand as a model writes a call: on lines of their own, or several of them after a sentence.
    pub fn is_laid_out(&self) -> bool {
        let Outline {
            multiline, openers, ..
        } = *self.outline;
        let has_body = matches!(self.value.first().copied().map(ascii), Some(b'{' | b'['))
            && matches!(
                self.outline.content,
                Content::Open {
                    expected: Expected::Json,
                    ..
                }
            );
        let is_enough = match self.setting.stance {
            Stance::Line | Stance::Sentence => openers > 1 || has_body,
            Stance::Colon | Stance::Glued => openers > 2,
            Stance::Inside => false,
        };
        multiline || (is_enough && !self.setting.quoted)
    }

    pub fn is_discussed(&self) -> bool {
        self.setting.discussed.covers(self.outline.call_tags > 0)
    }

    /// Whether something says that markup with text after it is shown on purpose.
    fn is_presented(&self) -> bool {
        let Setting {
            quoted,
            indented,
            intro,
            ..
        } = *self.setting;
        quoted || indented || intro >= Intro::Display || self.is_discussed()
    }

    /// Whether the text before it says so plainly that even a call at the end of the block stays.
    pub fn is_example(&self) -> bool {
        let Setting {
            intro,
            announced,
            after_example,
            ..
        } = *self.setting;
        match intro {
            Intro::Example => true,
            Intro::Display => !announced && (after_example || self.is_discussed()),
            // The second of two examples often has no more than `Or:` before it.
            Intro::Colon => !announced && after_example,
            Intro::None | Intro::Fence => false,
        }
    }

    /// Whether it has blanks to fill in, so that it could not be run.
    fn is_template(&self) -> bool {
        let has_blank_body =
            matches!(self.last_value, Some((body, Expected::Json)) if begins_with_blank(body));
        !self.setting.announced
            && (self.outline.elided || has_blank_body || is_placeholder(self.name))
    }

    /// Whether it is a tag or two in a sentence that is about tags already.
    fn is_in_talk(&self) -> bool {
        let Setting {
            stance,
            on_topic,
            after_mention,
            announced,
            ..
        } = *self.setting;
        let Outline {
            call_tags, damaged, ..
        } = *self.outline;
        let goes_on = after_mention && !announced && stance == Stance::Glued;
        !damaged && ((on_topic && call_tags < 2) || (goes_on && call_tags < DEBRIS))
    }

    /// Whether it stands in an inner fence, whose opener was read as the closer of the outer one.
    fn is_between_fences(&self, after: After) -> bool {
        self.setting.intro == Intro::Fence && after == After::Fence
    }

    /// A call that ends the block.
    fn is_last_call(&self) -> bool {
        let is_whole = self.outline.content == Content::Whole;
        match self.setting.stance {
            _ if self.is_example() => false,
            _ if self.outline.multiline => true,
            Stance::Line | Stance::Sentence => true,
            Stance::Colon | Stance::Glued => is_whole || self.outline.call_tags >= DEBRIS,
            Stance::Inside => is_whole && !self.is_presented(),
        }
    }

    /// A call with text after it.
    fn is_call_before(&self, after: After) -> bool {
        let (is_whole, multiline) = (
            self.outline.content == Content::Whole,
            self.outline.multiline,
        );
        match (after, self.setting.stance) {
            _ if self.is_presented() || self.is_between_fences(after) => false,
            (After::Quote, _) => false,
            (After::More, stance) => is_whole && multiline && stance == Stance::Line,
            (_, Stance::Line | Stance::Sentence) => true,
            (After::Break, Stance::Glued) => is_whole || multiline,
            _ => multiline,
        }
    }

    /// Tags with no call in them, which end the block.
    fn is_last_debris(&self) -> bool {
        let Setting {
            stance,
            intro,
            quoted,
            after_mention,
            after_remark,
            ..
        } = *self.setting;
        let Outline {
            call_tags,
            openers,
            damaged,
            multiline,
            ..
        } = *self.outline;
        let (discussed, introduced) = (self.is_discussed(), intro >= Intro::Colon);
        match (stance, call_tags) {
            _ if intro == Intro::Example => false,
            (Stance::Line, 0) => !introduced && !discussed,
            (Stance::Line, 1) => !(introduced && (discussed || after_remark)),
            (Stance::Sentence, 0) => !after_mention,
            (Stance::Line | Stance::Sentence, _) => true,
            (_, 0) => stance == Stance::Glued && !discussed && !quoted,
            _ if multiline => true,
            (Stance::Inside, _) => call_tags >= DEBRIS && !discussed,
            (Stance::Colon | Stance::Glued, 1) => {
                (damaged || openers == 0) && !discussed && !quoted
            }
            (Stance::Colon | Stance::Glued, _) => !quoted,
        }
    }

    /// Tags with no call in them, with text after them.
    fn is_debris_before(&self, after: After) -> bool {
        let Outline {
            call_tags,
            openers,
            damaged,
            multiline,
            ..
        } = *self.outline;
        let only_opens = call_tags > 0 && openers == call_tags && !damaged;
        let ends_line = matches!(after, After::Break | After::Fence);
        let Setting {
            starts_block,
            ends_thinking,
            ..
        } = *self.setting;
        let leads_answer = starts_block && ends_thinking && call_tags == 0;
        match (after, self.setting.stance) {
            (After::More, _) => false,
            (After::Quote, _) => leads_answer,
            _ if leads_answer && after != After::Spaced => true,
            _ if self.is_presented() || self.is_between_fences(after) => false,
            (After::Fresh | After::Spaced, _) if only_opens => false,
            (After::Spaced, _) if call_tags == 0 => false,
            // A later line that begins with a role's token is a line of a template, or of a list of tokens.
            (After::Fresh, Stance::Line) if call_tags == 0 && !ends_thinking && !starts_block => {
                false
            }
            (_, Stance::Line) => damaged || self.setting.intro < Intro::Colon,
            (_, Stance::Sentence) => true,
            (_, Stance::Glued) => ends_line,
            (_, Stance::Colon) => ends_line && multiline,
            (_, Stance::Inside) => false,
        }
    }
}
