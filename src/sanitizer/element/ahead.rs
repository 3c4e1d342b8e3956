//! Looks ahead for the tag that tells whether some text is inside a call or after it.
//!
//! The search resumes where it stopped and ends at the first tag that could start markup of its own, so no unit is
//! searched twice.

use crate::sanitizer::candidate::is_sign;
use crate::sanitizer::lexer::{Lexed, lex};
use crate::sanitizer::tag::Tag;
use crate::sanitizer::units::{BACKTICK, NEWLINE, is_space};
use crate::sanitizer::{MAX_DOUBT, MAX_HELD};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Horizon {
    /// To a blank line, a tag in backticks or [`MAX_DOUBT`] units: the text is probably prose.
    Paragraph,
    /// To [`MAX_HELD`] units: the text may well be a file's content.
    Far,
}

pub enum Sight {
    Wait,
    Tag {
        at: usize,
        tag: Tag,
    },
    /// The block or the paragraph ends first.
    Nothing,
    /// This many units hold no such tag, and no more may be held.
    Cap(usize),
}

#[derive(Clone, Copy)]
pub struct Ahead {
    horizon: Horizon,
    at: usize,
    /// Only whitespace since the last line break.
    blank: bool,
}

impl Ahead {
    pub fn new(horizon: Horizon) -> Self {
        Self {
            horizon,
            at: 0,
            blank: false,
        }
    }

    /// `text` starts at the same unit in every call.
    pub fn find(&mut self, text: &[u16], last: bool, decides: impl Fn(&Tag) -> bool) -> Sight {
        let near = self.horizon == Horizon::Paragraph;
        while self.at < if near { MAX_DOUBT } else { MAX_HELD } {
            let at = self.at;
            match text.get(at) {
                None if last => return Sight::Nothing,
                None => return Sight::Wait,
                Some(&NEWLINE) if near && self.blank => return Sight::Nothing,
                Some(&unit) if is_sign(unit) => match lex(&text[at..], last) {
                    Lexed::Wait => return Sight::Wait,
                    Lexed::Tag(tag) if decides(&tag) => {
                        let quoted = near && opens_span(&text[..at]);
                        return if quoted {
                            Sight::Nothing
                        } else {
                            Sight::Tag { at, tag }
                        };
                    }
                    _ => self.blank = false,
                },
                Some(&unit) => self.blank = unit == NEWLINE || (self.blank && is_space(unit)),
            }
            self.at += 1;
        }
        Sight::Cap(self.at)
    }
}

/// Whether `text` ends with a backtick that opens inline code. Three are more likely the end of a fence.
pub fn opens_span(text: &[u16]) -> bool {
    let line = text.iter().rev().take_while(|&&unit| unit != NEWLINE);
    text.ends_with(&[BACKTICK])
        && !text.ends_with(&[BACKTICK; 3])
        && line.filter(|&&unit| unit == BACKTICK).count() % 2 == 1
}
