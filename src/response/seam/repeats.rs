//! How much of an interrupted answer the next response says again.

use ahash::{AHashMap, AHashSet};

use super::Interrupted;
use crate::fence::Run;
use crate::units::{self, NEWLINE};

/// A repeat is looked for by this much of the next text's start.
const HEAD_UNITS: usize = 24;
/// Fewer units than this match by chance.
const MIN_OVERLAP_UNITS: usize = 8;
/// The same for the line that was broken off, which models do begin again.
const MIN_LINE_UNITS: usize = 3;
/// A "Sorry, once more:" may stand this long before an answer that starts over...
const MAX_PREAMBLE_UNITS: usize = 200;
/// ...if the answer is too long to be repeated by chance.
const MIN_RESTART_UNITS: usize = 48;

/// The start of the next text, which says nothing new.
pub struct Repeat {
    pub end: usize,
    /// It runs to the earlier answer's last character, so the next text flows on from there.
    pub is_to_the_end: bool,
}

/// The next text has repeated the answer so far, and more of it must be read.
pub struct Undecided;

type Search = Result<Option<Repeat>, Undecided>;

/// The answer again from its first word.
pub fn from_start(earlier: &Interrupted, next: &[u16], is_complete: bool) -> Search {
    let reach = if earlier.body >= MIN_RESTART_UNITS {
        MAX_PREAMBLE_UNITS
    } else {
        0
    };
    let starts = units::lines(next)
        .map(|line| line.start)
        .take_while(|&start| start <= reach);
    first_of(starts.map(|start| repeat(earlier, 0, next, start, is_complete)))
}

/// The answer's last lines or words again, at `from`.
pub fn of_end(earlier: &Interrupted, next: &[u16], from: usize, is_complete: bool) -> Search {
    let said = units::trim_end(&earlier.text);
    let head = units::trim_start(&next[from..]);
    let head = units::trim_end(&head[..head.len().min(HEAD_UNITS)]);
    let only_place = |piece: &[u16]| {
        units::find(said, piece).filter(|&at| units::find(&said[at + 1..], piece).is_none())
    };
    let mut anchors = Vec::new();
    if head.len() >= MIN_OVERLAP_UNITS {
        anchors.extend(only_place(head));
    }
    // A repeat that is shorter than `head` can only be of the last line or words. Unless that line was broken off it
    // must be unique, since among identical rows a match proves nothing.
    let last_line = units::trim_start(said.rsplit(|&unit| unit == NEWLINE).next().unwrap_or(said));
    let is_broken = earlier.is_mid_text && !earlier.text.ends_with(&[NEWLINE]);
    if last_line.len()
        >= if is_broken {
            MIN_LINE_UNITS
        } else {
            MIN_OVERLAP_UNITS
        }
    {
        let start = said.len() - last_line.len();
        anchors.extend((is_broken || only_place(last_line).is_some()).then_some(start));
    }
    if is_broken {
        let lengths = (MIN_OVERLAP_UNITS..head.len().min(said.len())).rev();
        let ends = lengths.filter(|&length| said.ends_with(&head[..length]));
        anchors.extend(ends.filter_map(|length| only_place(&head[..length])));
    }
    first_of(
        anchors
            .into_iter()
            .map(|anchor| repeat(earlier, anchor, next, from, is_complete)),
    )
}

fn first_of(mut searches: impl Iterator<Item = Search>) -> Search {
    searches
        .find(|search| !matches!(search, Ok(None)))
        .unwrap_or(Ok(None))
}

/// Whether `next[from..]` repeats the answer from `anchor` to the end of its body at least, white space aside.
fn repeat(
    earlier: &Interrupted,
    anchor: usize,
    next: &[u16],
    from: usize,
    is_complete: bool,
) -> Search {
    let said = units::trim_end(&earlier.text);
    let visible = |text: &[u16], from: usize| {
        let rest = &text[from..];
        let spaces = rest.len() - units::trim_start(rest).len();
        (spaces < rest.len()).then_some(from + spaces)
    };
    // "Step 1" is not repeated by "Step 10".
    let ends_at = |end: usize| {
        next.get(end).is_none_or(|&unit| units::is_space(unit))
            || next[..end]
                .last()
                .is_some_and(|&unit| units::is_one_of(unit, "。！？：；"))
    };
    let (mut old, mut new, mut body_end) = (anchor, from, None);
    while let (Some(a), Some(b)) = (visible(said, old), visible(next, new))
        && said[a] == next[b]
    {
        (old, new) = (a + 1, b + 1);
        if old == earlier.body && ends_at(new) {
            body_end = Some(new);
        }
    }
    let is_spent = visible(next, new).is_none();
    if is_spent && !is_complete {
        return Err(Undecided);
    }
    let is_to_the_end = old == said.len() && (earlier.is_mid_text || ends_at(new));
    let is_all_old = is_spent && old - anchor >= MIN_OVERLAP_UNITS;
    let end = if is_to_the_end || is_all_old {
        Some(new)
    } else {
        body_end
    };
    Ok(end.map(|end| Repeat { end, is_to_the_end }))
}

/// How much of the answer's body `next` says again, and how much there is to say again, in units of whole sentences.
///
/// Only sentences that the body holds once count, and no fence line does: the next of forty form letters shares the
/// others, and code that goes on opens its fence again, without starting over.
pub fn restated(earlier: &Interrupted, next: &[u16]) -> (usize, usize) {
    let mut counts = AHashMap::<&[u16], usize>::new();
    for sentence in units::sentences(&earlier.text[..earlier.body]) {
        *counts.entry(sentence).or_default() += 1;
    }
    counts.retain(|sentence, count| *count == 1 && Run::opened_by(sentence).is_none());
    let again = AHashSet::from_iter(units::sentences(next));
    let restated = counts.keys().filter(|sentence| again.contains(**sentence));
    (
        restated.map(|it| it.len()).sum(),
        counts.keys().map(|it| it.len()).sum(),
    )
}
