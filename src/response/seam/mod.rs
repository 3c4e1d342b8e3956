//! Joins an interrupted answer to the response that takes it up, so that the reader gets everything once.
//!
//! Asked to go on, a model carries on, repeats its last lines first, or starts over, and may open a code fence again.
//! Text is dropped at the seam only where it repeats the earlier answer up to that answer's end. In doubt both stay.

mod fences;
mod repeats;
#[cfg(test)]
mod tests;

use crate::fence;
use crate::units::{self, NEWLINE};
use fences::Resumption;
use repeats::Repeat;

/// How much of a stream is read before the seam is chosen.
const LOOKAHEAD_UNITS: usize = 400;

/// The answer so far.
#[derive(Clone)]
pub struct Interrupted {
    text: Vec<u16>,
    /// The length of the part of `text` that a model would say again if it started over. That leaves out the copy
    /// that was kept of a loop, and a sentence that was broken off.
    body: usize,
    /// It was broken off at the token limit, perhaps inside a word.
    is_mid_text: bool,
    /// The stream went on past `text` into a loop, and was stopped in the middle of a line.
    needs_line_break: bool,
}

pub enum Interruption<'a> {
    /// After a lost call or an announcement.
    Pause,
    TokenLimit,
    /// With the copies that were cut, and all that was streamed.
    Loop {
        repeated: &'a [u16],
        streamed: &'a [u16],
    },
}

/// The interrupted answer, then `glue`, then the next text from `skip` on.
#[derive(Default)]
pub struct Seam {
    glue: Vec<u16>,
    skip: usize,
    /// The next text begins by repeating the answer's end.
    overlaps: bool,
}

impl Interrupted {
    pub fn new(text: Vec<u16>, by: &Interruption) -> Self {
        let said = units::trim_end(&text);
        let mut sentences = Vec::from_iter(units::sentences(said));
        let mut body = said;
        let mut drop_last = |is_optional: &dyn Fn(&[u16]) -> bool| {
            let last = sentences.pop_if(|last| is_optional(last))?;
            body = units::trim_end(&body[..body.len() - last.len()]);
            Some(())
        };
        match by {
            Interruption::Pause => {}
            Interruption::TokenLimit => _ = drop_last(&|_| true),
            Interruption::Loop { repeated, .. } => {
                if !text.ends_with(&[NEWLINE]) {
                    drop_last(&|last| units::sentence_len(last).is_none());
                }
                while drop_last(&|last| units::find(repeated, last).is_some()).is_some() {}
            }
        }
        let is_mid_text = matches!(by, Interruption::TokenLimit);
        // If only the line that opens a fence is left, saying that again is no sign of starting over.
        if is_mid_text && !body.contains(&NEWLINE) && fence::Run::opened_by(body).is_some() {
            body = said;
        }
        Self {
            body: body.len(),
            is_mid_text,
            needs_line_break: matches!(by, Interruption::Loop { streamed, .. } if !streamed.ends_with(&[NEWLINE])),
            text,
        }
    }

    pub fn text(&self) -> &[u16] {
        &self.text
    }

    /// The whole answer, given all of the text that takes it up.
    pub fn join(&self, next: &[u16]) -> Vec<u16> {
        if units::is_blank(next) {
            return self.text.clone();
        }
        let seam = Seam::find(self, next, true).unwrap_or_default();
        let (restated, all) = repeats::restated(self, next);
        // A model that starts over rewords a little. Its new version is then better than a splice of the two.
        let is_rewritten = !seam.overlaps && 3 * restated >= 2 * all && next.len() >= self.body;
        if all > 0 && (restated == all || is_rewritten) {
            return next.to_vec();
        }
        [&self.text, &seam.glue, &next[seam.skip..]].concat()
    }

    /// What to stream of `next` to a reader who has the answer so far.
    pub fn to_stream(&self, seam: &Seam, next: &[u16]) -> Vec<u16> {
        let mut text = [&seam.glue, &next[seam.skip..]].concat();
        if self.needs_line_break && text.first().is_some_and(|&first| first != NEWLINE) {
            text.insert(0, NEWLINE);
        }
        text
    }
}

impl Seam {
    /// `None` while more of `next` is needed to decide. Never `None` if `is_complete`.
    pub fn find(earlier: &Interrupted, next: &[u16], is_complete: bool) -> Option<Self> {
        if !is_complete && next.len() < LOOKAHEAD_UNITS {
            return None;
        }
        let open = fence::open_at_end(&earlier.text);
        let in_code = open.is_some();
        let after = |repeat: Repeat| Self::after_repeat(earlier, next, repeat, in_code);
        if let Some(repeat) = repeats::from_start(earlier, next, is_complete).ok()? {
            return Some(after(repeat));
        }
        let mut from = 0;
        if let Some(open) = open {
            match fences::resumption(&open, earlier, next, is_complete) {
                Resumption::Inside(start) => from = start,
                Resumption::Outside => return Some(Self::closing(&open, earlier, next)),
            }
        }
        Some(
            match repeats::of_end(earlier, next, from, is_complete).ok()? {
                Some(repeat) => after(repeat),
                None if earlier.is_mid_text => Self::mid_text(earlier, next, from, in_code),
                None => Self::at_break(earlier, next, from, in_code),
            },
        )
    }

    fn after_repeat(earlier: &Interrupted, next: &[u16], repeat: Repeat, in_code: bool) -> Self {
        let seam = if repeat.is_to_the_end {
            let trailing = &earlier.text[units::trim_end(&earlier.text).len()..];
            let same = trailing
                .iter()
                .zip(&next[repeat.end..])
                .take_while(|(a, b)| a == b);
            Self::with("", repeat.end + same.count())
        } else {
            Self::at_break(earlier, next, repeat.end, in_code)
        };
        Self {
            overlaps: true,
            ..seam
        }
    }

    fn closing(open: &fence::Open, earlier: &Interrupted, next: &[u16]) -> Self {
        let line_break = (!earlier.text.ends_with(&[NEWLINE])).then_some(NEWLINE);
        Self {
            glue: Vec::from_iter(
                line_break
                    .into_iter()
                    .chain(open.closer())
                    .chain([NEWLINE; 2]),
            ),
            ..Self::with("", past_line_breaks(next, 0))
        }
    }

    fn at_break(earlier: &Interrupted, next: &[u16], from: usize, in_code: bool) -> Self {
        let skip = past_line_breaks(next, from);
        if skip == next.len() {
            return Self::with("", skip);
        }
        let trailing = &earlier.text[units::trim_end(&earlier.text).len()..];
        let has = trailing.iter().filter(|&&unit| unit == NEWLINE).count();
        let last_line = units::trim_end(&earlier.text)
            .rsplit(|&unit| unit == NEWLINE)
            .next();
        let continues_list = starts_block(&next[skip..]) && last_line.is_some_and(starts_block);
        let wanted: usize = if in_code || continues_list { 1 } else { 2 };
        Self::with(&"\n".repeat(wanted.saturating_sub(has)), skip)
    }

    /// Providers drop the white space that a response starts with, so what was certainly there is put back.
    fn mid_text(earlier: &Interrupted, next: &[u16], from: usize, in_code: bool) -> Self {
        let (Some(&last), Some(&first)) = (earlier.text.last(), next.get(from)) else {
            return Self::with("", from);
        };
        let is_capital = u8::try_from(first).is_ok_and(|it| it.is_ascii_uppercase());
        let glue = if last == NEWLINE || first == NEWLINE {
            ""
        } else if fence::Run::opened_by(first_line(&next[from..])).is_some() {
            "\n"
        } else if in_code || units::is_space(last) {
            ""
        } else if starts_block(&next[from..]) && !units::is_one_of(first, "|") {
            "\n"
        } else if is_capital && units::is_one_of(last, ".,;:!?") {
            " "
        } else {
            ""
        };
        Self::with(glue, from)
    }

    fn with(glue: &str, skip: usize) -> Self {
        Self {
            glue: units::of(glue),
            skip,
            overlaps: false,
        }
    }
}

fn first_line(text: &[u16]) -> &[u16] {
    text.split(|&unit| unit == NEWLINE).next().unwrap_or(text)
}

/// Passes over blank lines, and keeps the indentation of the next.
fn past_line_breaks(text: &[u16], from: usize) -> usize {
    let blank = text.len() - from - units::trim_start(&text[from..]).len();
    let last_break = text[from..from + blank]
        .iter()
        .rposition(|&unit| unit == NEWLINE);
    from + last_break.map_or(0, |at| at + 1)
}

/// Whether `line` starts like a list item, a table row or a heading.
fn starts_block(line: &[u16]) -> bool {
    let line = units::trim_start(line);
    let run_of = |signs: &str| {
        line.iter()
            .take_while(|&&it| units::is_one_of(it, signs))
            .count()
    };
    let is = |at: usize, signs: &str| line.get(at).is_some_and(|&it| units::is_one_of(it, signs));
    let (digits, hashes) = (run_of("0123456789"), run_of("#"));
    is(0, "|")
        || (is(0, "-*+") && is(1, " "))
        || (hashes > 0 && is(hashes, " "))
        || (digits > 0 && (is(digits, "、") || (is(digits, ".)") && is(digits + 1, " "))))
}
