//! What `pool` needs to know of one phrase: the text between two sentence stops or line breaks.

use std::hint::select_unpredictable;

use super::units::{Class, character, class, trim};

/// A longer phrase says too much to be filler.
pub const MAX_FILLER_UNITS: usize = 48;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Content {
    /// Too long, or code.
    #[default]
    Other,
    Words,
    WordsAndNumbers,
    Numbers,
}

/// What the phrase is made of, and a hash of its letters, which its numbers and decoration do not change. `None` for
/// white space and signs. `before` is the unit that precedes it.
pub fn read(text: &[u16], before: Option<u16>) -> Option<(Content, u32)> {
    // Most often it is the line break after a stop, or a blank line.
    if text.len() == 1 {
        return None;
    }
    // A dot between letters, as in a file or module name, ends no phrase.
    let is_glued = before == Some(b'.'.into())
        && text
            .first()
            .is_some_and(|&first| first < 0x80 && class(first).is_letter());
    if is_glued || text.len() > MAX_FILLER_UNITS && text.iter().any(|&it| class(it).is_letter()) {
        return Some((Content::Other, 0));
    }
    let (mut hash, mut classes) = (1u64, Class::default());
    for &unit in text {
        let class = class(unit);
        hash = select_unpredictable(
            class.is_letter(),
            hash.rotate_left(7) ^ u64::from(unit),
            hash,
        );
        classes = classes.with(class);
    }
    let content = match (classes.is_letter(), classes.is_digit()) {
        (false, false) => return None,
        _ if classes.is_code() => return Some((Content::Other, 0)),
        (true, false) => Content::Words,
        (true, true) => Content::WordsAndNumbers,
        (false, true) => Content::Numbers,
    };
    let mixed = (hash.rotate_left(7) ^ content as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Some((content, (mixed >> 32) as u32))
}

/// Whether the phrase ends as something said does: with a stop, a bracket, emphasis or an emoji. A field of a form,
/// such as "Status: done.", is not said.
pub fn is_said(text: &[u16]) -> bool {
    trim(text).split_last().is_some_and(|(&last, inner)| {
        let ends_well = class(last).is_stop()
            || matches!(character(last), ')' | ']' | '*')
            || last > 0x7f && !class(last).is_letter() && !class(last).is_digit();
        ends_well && !inner.iter().any(|&it| matches!(character(it), ':' | '：'))
    })
}
