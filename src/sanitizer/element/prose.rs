//! Signs that the text around a tag is an answer that mentions it, and not the inside of a call.

use crate::sanitizer::units::{BACKTICK, NEWLINE, is_space, trim};

/// Punctuation with which a sentence goes on, and no value begins.
pub fn is_pause(unit: u16) -> bool {
    ",;:)，。、：；！？）」』”"
        .encode_utf16()
        .any(|it| it == unit)
}

/// Chinese puts no space between a tag and the next word, so any unit outside ASCII may be that word's first.
pub fn is_unspaced(unit: u16) -> bool {
    unit > 0x7F
}

/// Whether a blank line divides `text`.
pub fn has_paragraphs(text: &[u16]) -> bool {
    trim(text)
        .split(|&unit| unit == NEWLINE)
        .skip(1)
        .any(|line| line.iter().all(|&unit| is_space(unit)))
}

/// Whether `text` ends with a backtick that opens inline code. Three are more likely the end of a fence.
pub fn opens_span(text: &[u16]) -> bool {
    let line = text.iter().rev().take_while(|&&unit| unit != NEWLINE);
    text.ends_with(&[BACKTICK])
        && !text.ends_with(&[BACKTICK; 3])
        && line.filter(|&&unit| unit == BACKTICK).count() % 2 == 1
}
