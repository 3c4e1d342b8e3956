//! The rules that tell a leak from a mention. `docs/dsml.md` states them for users.
//!
//! A leak starts a line or follows a finished sentence, and it is a call, ends the block or stands alone. Anything
//! else is a mention, and so is what the text around it presents as an example.

use super::after::After;
use super::before::Stance;
use super::intro::Intro;
use super::prose::{
    breaks_line, ends_as_answer, ends_in_fence, ends_in_remark, is_finished, is_gloss, is_prose,
    is_sentence, later_line, may_be_prose, split_paragraph,
};
use super::sequel::{Sequel, Subject};
use super::words::{begins_with_blank, is_placeholder};
use crate::sanitizer::context::Discussed;
use crate::sanitizer::outline::{Content, Expected, Outline};
use crate::sanitizer::units::ascii;

/// So many tags of a call in a row are debris even at the end of an unfinished sentence.
const DEBRIS: usize = 3;

/// What is known before the markup's first tag.
#[derive(Clone, Copy)]
pub struct Setting {
    pub stance: Stance,
    pub intro: Intro,
    /// The sentence before it says what the model is about to do.
    pub announced: bool,
    /// The sentence before it is a remark on markup.
    pub after_remark: bool,
    /// It is joined to a sentence that has words for handling tags.
    pub on_topic: bool,
    /// It is a token in a sample of a model's output.
    pub in_sample: bool,
    /// The text before it stops at an English word.
    pub unfinished: bool,
    /// An earlier call in the block was kept as an example.
    pub after_example: bool,
    pub discussed: Discussed,
    /// In a quotation, a string literal or a table's row.
    pub quoted: bool,
    /// It starts a line that is indented, as in a list item or a doc comment.
    pub indented: bool,
    /// Its line holds a mention already.
    pub after_mention: bool,
    /// No text came before it.
    pub starts_block: bool,
    /// Its first tag is a `</think>`, which an answer follows at once.
    pub ends_thinking: bool,
}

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
                self.is_cut_call(expected, after)
            }
            Content::Closed | Content::Whole if self.is_closed_by_answer(after) => false,
            Content::Closed | Content::Whole if ends => self.is_last_call(),
            Content::Closed | Content::Whole => self.is_call_before(after),
            _ if self.setting.in_sample && self.outline.call_tags == 0 => false,
            _ if ends => self.is_last_debris(),
            _ => self.is_debris_before(after),
        }
    }

    /// Whether the sentence in `rest`, the text after what looks like a leak, is worth waiting for.
    pub fn may_be_spoken_of(&self, after: After, rest: &[u16]) -> bool {
        match after {
            _ if self.outline.damaged => false,
            After::Break => !self.setting.announced || self.may_be_mid_sentence(),
            // English puts a space after a sentence's subject.
            After::Fresh | After::Spaced => {
                self.is_lone() && !matches!(ascii(rest[0]), b'!'..=b'~')
            }
            _ => false,
        }
    }

    /// Whether that sentence is about the markup.
    pub fn is_spoken_of(&self, after: After, sequel: &Sequel) -> bool {
        if after == After::Break {
            let on_call = self.outline.content != Content::None;
            return (self.may_be_mid_sentence() && sequel.is_lower_case)
                || (!self.setting.announced && sequel.is_remark(on_call));
        }
        match sequel.subject(self.setting.ends_thinking) {
            Subject::Markup => true,
            Subject::ProbablyOwn => self.is_discussed(),
            Subject::Own => false,
        }
    }

    /// Whether it is a tag, or several in one line, with no call in them.
    fn is_lone(&self) -> bool {
        self.outline.content == Content::None && !self.outline.multiline
    }

    /// Whether it may have been given a line of its own in the middle of a sentence.
    fn may_be_mid_sentence(&self) -> bool {
        self.is_lone() && self.setting.unfinished
    }

    /// Whether a call is so plainly a leak that the rest of it need not be waited for.
    pub fn is_plain_call(&self) -> bool {
        let may_be_answer = match self.outline.content {
            Content::Open { expected, .. } if self.outline.multiline => {
                may_be_prose(self.value, expected)
                    || (self.is_introduced() && later_line(self.value).is_some())
            }
            Content::Open { .. } => split_paragraph(self.value).is_some(),
            _ => false,
        };
        self.is_laid_out() && !self.is_presented() && !self.is_template() && !may_be_answer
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

    fn is_discussed(&self) -> bool {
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
    fn is_example(&self) -> bool {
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

    /// Whether a colon or the like leads to it, in a sentence that announces no action.
    fn is_introduced(&self) -> bool {
        self.setting.intro >= Intro::Colon && !self.setting.announced
    }

    /// Whether text that announces no action comes before it.
    fn follows_statement(&self) -> bool {
        !self.setting.starts_block && !self.setting.announced
    }

    /// Whether a quoted call stopped inside a value, and the closers belong to the answer that explains it.
    fn is_closed_by_answer(&self, after: After) -> bool {
        let Some((value, expected)) = self.last_value else {
            return false;
        };
        if split_paragraph(value).is_none() {
            return false;
        }
        match (after, self.outline.content) {
            (After::Fence, _) => ends_in_fence(value),
            (After::End | After::Unknown, _) | (_, Content::Whole) => false,
            _ => expected == Expected::Line || (self.follows_statement() && ends_in_remark(value)),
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

    /// A call that stops inside a value.
    fn is_cut_call(&self, expected: Expected, after: After) -> bool {
        let (
            Setting {
                stance,
                intro,
                quoted,
                after_remark,
                ..
            },
            value,
        ) = (*self.setting, self.value);
        let has_paragraphs = split_paragraph(value).is_some();
        let reads_as_answer = match after {
            _ if self.is_example() => true,
            _ if !self.is_laid_out() => {
                stance == Stance::Inside
                    || quoted
                    || has_paragraphs
                    || is_sentence(value)
                    || (self.outline.call_tags == 1 && (self.setting.unfinished || is_gloss(value)))
            }
            // At the cap the text ends by chance, so its last sentence says nothing.
            After::Unknown if expected == Expected::Text => false,
            _ if self.is_introduced()
                && (after_remark || self.is_discussed())
                && later_line(value).is_some() =>
            {
                true
            }
            _ if is_prose(value, expected) => true,
            _ if ends_as_answer(value) && (self.follows_statement() || ends_in_remark(value)) => {
                true
            }
            // A list or a fence ends a document as often as an answer, so it takes one more sign.
            _ if self.follows_statement()
                && has_paragraphs
                && is_finished(value)
                && (after_remark || self.is_discussed() || ends_in_remark(value)) =>
            {
                true
            }
            // A path has one line, and so has a string in JSON.
            _ if expected != Expected::Text
                && self.is_introduced()
                && breaks_line(value, expected) =>
            {
                true
            }
            // After a word such as `shows`, one sign of prose is enough.
            _ if intro == Intro::Display && has_paragraphs => {
                may_be_prose(value, expected) || is_finished(value)
            }
            // Tags that share a line may be part of a sentence.
            _ => !self.outline.multiline && expected == Expected::Text && is_sentence(value),
        };
        !reads_as_answer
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
