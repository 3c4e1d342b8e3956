//! Finds the next unit that may start markup, without knowing what came before it.

use super::lexer::{Lexed, lex};
use super::units::{AMPERSAND, LEFT_BRACKET, LESS, SLASH, WIDE_BAR, ascii, len_before};

/// Whether a tag can begin with this unit. `&lt;` and a closer that lost its `<` count only at the start of a line.
pub fn may_start_tag(unit: u16, line_start: bool) -> bool {
    matches!(unit, LESS | WIDE_BAR | LEFT_BRACKET)
        || (line_start && (unit == AMPERSAND || unit == SLASH))
}

/// Every tag has one of these as its first unit, or right after its `/`.
pub const SIGNS: [u16; 4] = [LESS, WIDE_BAR, AMPERSAND, LEFT_BRACKET];

#[inline(always)]
pub fn is_sign(unit: u16) -> bool {
    (unit == SIGNS[0]) | (unit == SIGNS[1]) | (unit == SIGNS[2]) | (unit == SIGNS[3])
}

/// How many units at the start of `text` are ordinary wherever they stand.
pub fn ordinary_len(text: &[u16]) -> usize {
    let mut at = 0;
    loop {
        at += len_before(&text[at..], is_sign);
        if text[..at].ends_with(&[SLASH]) {
            return at - 1;
        }
        if at == text.len() || !is_false_start(&text[at..]) {
            return at;
        }
        at += 1;
    }
}

/// Whether `text` starts with no tag, and with no part of one that runs into another.
fn is_false_start(text: &[u16]) -> bool {
    // Square brackets are common, and only `[TOOL_CALL]` begins with one.
    if let [LEFT_BRACKET, next, ..] = *text
        && !matches!(next, LESS | WIDE_BAR)
        && ascii(next) != b'T'
    {
        return true;
    }
    let Lexed::Text { viable, .. } = lex(text, false) else {
        return false;
    };
    text.get(1..=viable)
        .is_some_and(|read| !read.iter().any(|&unit| is_sign(unit)) && read.last() != Some(&SLASH))
}
