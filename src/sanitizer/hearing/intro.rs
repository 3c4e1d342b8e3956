//! How the text before some markup leads up to it.

use super::phrases;
use super::prose::split_paragraph;
use super::sentence::Sentence;
use super::words::{LITERAL_OPENERS, ends_with_any, holds_any};
use crate::sanitizer::units::{ascii, trim};
use crate::units::is_one_of;

/// How far before its colon a word of [`phrases::DISPLAY`] counts.
const DISPLAY_REACH: usize = 32;

/// How strongly the text before a tag says that something is about to be shown. Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intro {
    None,
    /// A fence's closer, which opens an inner fence if one fence was nested in another.
    Fence,
    /// A colon, a heading, or a line that ends with `is`. Real calls are announced like that too.
    Colon,
    /// A colon soon after a word such as `format`, `output` or `显示`.
    Display,
    /// `For example:`, the start of a string literal, or a line of dots that stands for a part left out.
    Example,
}

impl Intro {
    /// `line` is the end of the last line that is not blank. `ended` says that the markup stands on a later line.
    pub fn of(line: &[u16], sentence: &Sentence, is_heading: bool, ended: bool) -> Self {
        let near = &line[line.len().saturating_sub(DISPLAY_REACH)..];
        let is_omission = ended && is_omission(line);
        if ends_with_any(line, LITERAL_OPENERS)
            || is_omission
            || ((sentence.has_colon || ended) && sentence.presents())
        {
            Self::Example
        } else if sentence.has_colon
            && (holds_any(near, phrases::DISPLAY) || sentence.may_present())
        {
            Self::Display
        } else if sentence.has_colon
            || (ended && (is_heading || ends_with_any(line, phrases::DANGLING)))
        {
            Self::Colon
        } else if ends_with_any(line, &["```"]) {
            Self::Fence
        } else {
            Self::None
        }
    }
}

fn is_omission(line: &[u16]) -> bool {
    matches!(String::from_utf16_lossy(line).trim(), "..." | "…" | "……")
}

/// Whether `text` ends inside a sample of a model's output: a few lines after a colon that presents them.
pub fn ends_in_sample(text: &[u16]) -> bool {
    let colon = text.iter().rposition(|&unit| is_one_of(unit, ":："));
    colon.is_some_and(|at| {
        let (intro, sample) = (Sentence::last_of(&text[..=at]), trim(&text[at + 1..]));
        // A list of examples belongs to the answer itself.
        let is_list = matches!(sample.first().copied().map(ascii), Some(b'-' | b'*' | b'1'));
        !is_list && split_paragraph(sample).is_none() && (intro.labels_sample() || intro.presents())
    })
}

/// Whether `line` begins as `grep -n` prints it: `12:text` or `a.log:12:text`.
pub fn is_search_hit(line: &[u16]) -> bool {
    let line = String::from_utf16_lossy(line);
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|it| it.is_ascii_digit());
    // In `12:30` and `1: First`, the number is a time or an item's.
    let is_text = |field: &str| !field.starts_with(|it: char| it == ' ' || it.is_ascii_digit());
    match Vec::from_iter(line.splitn(3, ':'))[..] {
        [number, text, ..] if is_number(number) => is_text(text),
        [path, number, _] => path.contains(['.', '/']) && !path.contains(' ') && is_number(number),
        _ => false,
    }
}
