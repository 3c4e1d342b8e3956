//! Reads the first sentence after some markup: is it about that markup, or does it stand by itself?
//!
//! Chinese has neither capitals nor spaces, so `</think>把两部分隔开。` and `</think>端口是 80。` begin alike. Verbs are
//! too many to list. What can be listed is what shows that a sentence has a subject of its own.

use super::after::After;
use super::phrases::{self, begins_with, holds};
use super::rules::Case;
use super::words::OPENINGS;
use crate::sanitizer::outline::Content;
use crate::sanitizer::units::{LESS, NEWLINE, ascii, len_before};
use crate::units::is_one_of;

/// How much of the sentence is waited for.
pub const MAX_SEQUEL: usize = 64;
/// A longer sentence about a tag would use one of the words for that topic.
const MAX_TERSE: usize = 16;
const STOPS: &str = ".!?。！？";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    /// The tag, or nothing shows another.
    Markup,
    /// Something else, unless the tag is being discussed.
    ProbablyOwn,
    Own,
}

pub struct Sequel {
    /// In lower case, and without its full stop.
    text: String,
    has_stop: bool,
    /// It began with a small letter.
    is_lower_case: bool,
}

impl Sequel {
    /// `None` while the sentence goes on. More markup ends it too.
    pub fn read(text: &[u16], last: bool) -> Option<Self> {
        let text = &text[..text.len().min(MAX_SEQUEL)];
        let len = len_before(text, |unit| {
            matches!(unit, LESS | NEWLINE) || is_one_of(unit, STOPS)
        });
        if len == text.len() && len < MAX_SEQUEL && !last {
            return None;
        }
        let sentence = String::from_utf16_lossy(&text[..len]);
        Some(Self {
            text: sentence.trim_end().to_ascii_lowercase(),
            is_lower_case: sentence.starts_with(|it: char| it.is_ascii_lowercase()),
            has_stop: text.get(len).is_some_and(|&unit| is_one_of(unit, STOPS)),
        })
    }

    /// Whether it points back at the markup on the lines above it.
    fn is_remark(&self, on_call: bool) -> bool {
        let text = self.text.as_str();
        holds(text, phrases::REMARKS)
            && !holds(text, phrases::INTENTS)
            && (on_call || begins_with(text, phrases::POINTERS))
    }

    /// What it is about, if it begins on the line of a tag. `ends_thinking` says that the tag is a `</think>`.
    fn subject(&self, ends_thinking: bool) -> Subject {
        let text = self.text.as_str();
        let has_predicate =
            holds(text, phrases::PREDICATES) && !begins_with(text, phrases::PREDICATES);
        let may_be_title = ends_thinking && !self.has_stop;
        if holds(text, phrases::REMARKS) || holds(text, phrases::TOPICS) {
            Subject::Markup
        } else if !text.starts_with(is_ideograph)
            || begins_with(text, OPENINGS)
            || begins_with(text, phrases::OWN_STARTS)
        {
            Subject::Own
        } else if begins_with(text, phrases::AFTER_SUBJECT) {
            Subject::Markup
        } else if may_be_title || has_predicate || text.chars().count() > MAX_TERSE {
            Subject::ProbablyOwn
        } else {
            Subject::Markup
        }
    }
}

impl Case<'_> {
    /// Whether the sentence in `rest`, the text after what looks like a leak, is worth waiting for.
    pub fn may_be_spoken_of(&self, after: After, rest: &[u16]) -> bool {
        match after {
            _ if self.outline.damaged || !self.setting.reads_words => false,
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
}

fn is_ideograph(character: char) -> bool {
    ('\u{4E00}'..='\u{9FFF}').contains(&character)
}
