//! Tells the rest of an answer from the content of a value that was never closed.
//!
//! An answer that quotes a cut-off call goes on after it, and all of that looks like the call's last value.

use super::words::{ends_sentence, ends_with_any, is_one_of};
use crate::sanitizer::outline::Expected;
use crate::sanitizer::units::{BACKSLASH, NEWLINE, SPACE, ascii, is_space, trim};

/// Whether `value` is plainly prose. `ended` says that no more of it follows; until then the answer is whether it may be.
pub fn is_prose(value: &[u16], expected: Expected, ended: bool) -> bool {
    match (expected, split_paragraph(value)) {
        (Expected::Text, Some((first, rest))) => {
            trim(first).is_empty()
                || (is_cut_off(trim(first))
                    && begins_as_prose(rest)
                    && (!ended || is_finished(rest)))
        }
        (Expected::Text, None) => false,
        (Expected::Line | Expected::Json, Some(_)) => true,
        (Expected::Line | Expected::Json, None) => {
            ended && is_sentence(value) && !ends_in_string(value)
        }
    }
}

/// The text before the first blank line, and the text after it if there is any.
pub fn split_paragraph(text: &[u16]) -> Option<(&[u16], &[u16])> {
    let mut lines = text.split_inclusive(|&unit| unit == NEWLINE);
    let mut at = lines.next()?.len();
    at += lines
        .take_while(|line| !trim(line).is_empty())
        .map(<[u16]>::len)
        .sum::<usize>();
    let (first, rest) = text.split_at(at);
    let solid = rest.iter().position(|&unit| !is_space(unit))?;
    let line_start = rest[..solid].iter().rposition(|&unit| unit == NEWLINE)? + 1;
    Some((first, &rest[line_start..]))
}

/// Whether `text` ends with a sentence of several words. A path or a pattern may end with a dot too.
pub fn is_sentence(text: &[u16]) -> bool {
    let text = trim(text);
    let has_words = text
        .iter()
        .filter(|&&unit| unit == SPACE || unit > 0x7F)
        .nth(1)
        .is_some();
    has_words && ends_sentence(text) && !ends_with_any(text, &[" .", ".."])
}

/// A document begins with a heading, front matter or a whole sentence. A quotation that was cut off does not.
fn is_cut_off(paragraph: &[u16]) -> bool {
    !matches!(paragraph.first().copied().map(ascii), Some(b'#' | b'-')) && !is_sentence(paragraph)
}

fn begins_as_prose(text: &[u16]) -> bool {
    let line = text.split(|&unit| unit == NEWLINE).next().unwrap_or(text);
    let is_pause =
        |pair: &[u16]| is_one_of(pair[1], "，。：") || (ascii(pair[0]) == b'.' && pair[1] == SPACE);
    let announces = ends_with_any(trim(line), &[":"]) && !ends_with_any(trim(line), &["):"]);
    match line.first().copied().map(ascii) {
        Some(b'#' | b'*') => true,
        Some(b' ' | b'\t' | b'/') => false,
        _ => announces || is_sentence(line) || line.windows(2).any(is_pause),
    }
}

/// Whether `text` ends as an answer does, and not at a random place as a call at the token limit does.
fn is_finished(text: &[u16]) -> bool {
    ends_sentence(trim(text)) || ends_with_any(trim(text), &["\n```"])
}

fn ends_in_string(json: &[u16]) -> bool {
    let is_mark = |at: &usize| ascii(json[*at]) == b'"' && !json[..*at].ends_with(&[BACKSLASH]);
    (0..json.len()).filter(is_mark).count() % 2 == 1
}
