//! Tells the rest of an answer from the content of a value that was never closed.
//!
//! An answer that quotes a cut-off call goes on after it, and all of that looks like the call's last value.

use super::phrases::{REMARKS, occur_in};
use super::words::{ends_sentence, ends_with_any};
use crate::sanitizer::outline::Expected;
use crate::sanitizer::units::{
    BACKSLASH, NEWLINE, SPACE, ascii, is_space, len_before, len_through_last, trim,
};
use crate::units::is_one_of;

/// How much of a value's end is searched for a remark.
const REMARK_REACH: usize = 256;

/// Whether the text after the first paragraph of `value` may be an answer that goes on after a quotation.
pub fn may_be_prose(value: &[u16], expected: Expected) -> bool {
    split_paragraph(value).is_some_and(|(first, rest)| {
        expected != Expected::Text
            || trim(first).is_empty()
            || (is_cut_off(trim(first)) && begins_as_prose(rest))
    })
}

/// Whether `value`, of which no more follows, is plainly prose.
pub fn is_prose(value: &[u16], expected: Expected) -> bool {
    match split_paragraph(value) {
        Some((first, rest)) if expected == Expected::Text && !trim(first).is_empty() => {
            may_be_prose(value, expected) && is_finished(rest)
        }
        Some(_) => true,
        None => expected != Expected::Text && is_sentence(value) && !ends_in_string(value),
    }
}

/// The last line of `value` that is not blank, unless that is its first line.
pub fn later_line(value: &[u16]) -> Option<&[u16]> {
    let value = trim(value);
    let start = len_through_last(value, NEWLINE);
    (start > 0).then(|| &value[start..])
}

/// Whether `value` ends in a whole sentence on a later line. A call at the token limit seldom does.
pub fn ends_as_answer(value: &[u16]) -> bool {
    // An indented line is a comment in code.
    later_line(value).is_some_and(|line| !is_space(line[0]) && is_sentence(line))
}

/// Whether `value` is a few Chinese words that say what the tag before it is for.
pub fn is_gloss(value: &[u16]) -> bool {
    value.len() < REMARK_REACH
        && value[0] > 0x7F
        && occur_in(value, &["参数", "标签", "标记", "的值"])
}

/// Whether `value` goes on in a later line although its first line left a path or a JSON string unfinished.
pub fn breaks_line(value: &[u16], expected: Expected) -> bool {
    match expected {
        Expected::Line => later_line(value).is_some(),
        Expected::Json => later_line(value).is_some() && ends_in_string(first_line(value)),
        Expected::Text => false,
    }
}

/// Whether the end of `value`, past its first line, is a remark on markup.
pub fn ends_in_remark(value: &[u16]) -> bool {
    let later = &value[len_before(value, |unit| unit == NEWLINE)..];
    occur_in(&later[later.len().saturating_sub(REMARK_REACH)..], REMARKS)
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
    let line = first_line(paragraph);
    !matches!(line.first().copied().map(ascii), Some(b'#' | b'-')) && !is_sentence(line)
}

fn first_line(text: &[u16]) -> &[u16] {
    &text[..len_before(text, |unit| unit == NEWLINE)]
}

fn begins_as_prose(text: &[u16]) -> bool {
    let line = first_line(text);
    let is_pause = |&[unit, next]: &[u16; 2]| {
        is_one_of(next, "，。：") || (ascii(unit) == b'.' && next == SPACE)
    };
    let announces = ends_with_any(trim(line), &[":"]) && !ends_with_any(trim(line), &["):"]);
    match line.first().copied().map(ascii) {
        Some(b'#' | b'*') => true,
        Some(b' ' | b'\t' | b'/') => false,
        _ => announces || has_ending(line) || line.array_windows().any(is_pause),
    }
}

/// Whether `text` ends as an answer does, and not at a random place as a call at the token limit does.
pub fn is_finished(text: &[u16]) -> bool {
    let text = trim(text);
    let line = &text[len_through_last(text, NEWLINE)..];
    let marker = line
        .iter()
        .map(|&unit| ascii(unit))
        .skip_while(u8::is_ascii_digit);
    // The items of a list often have no full stop.
    let is_item = matches!(
        Vec::from_iter(marker.take(2))[..],
        [b'-' | b'*' | b'.', b' ']
    );
    is_item || has_ending(text)
}

fn has_ending(text: &[u16]) -> bool {
    let text = trim(text);
    let ends_with_emoji = text
        .last()
        .is_some_and(|unit| (0xDC00..0xE000).contains(unit));
    ends_sentence(text) || ends_with_emoji || ends_with_any(text, &["\n```"])
}

fn ends_in_string(json: &[u16]) -> bool {
    let is_mark = |at: &usize| ascii(json[*at]) == b'"' && !json[..*at].ends_with(&[BACKSLASH]);
    (0..json.len()).filter(is_mark).count() % 2 == 1
}
