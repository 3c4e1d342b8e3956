//! Finds the parts of an answer that only repeat what it has said, since nothing else may be removed from it.
//!
//! A line is a copy if an equal line came before it. A line that is no copy stays whole, unless it is so long that it
//! may hold a loop of its own. Then its sentences are compared with the earlier ones on that line.

use std::ops::Range;

use ahash::AHashMap;

use super::marks::sentence_len;
use super::units::{NEWLINE, is_high_surrogate, trim};

/// A longer line is taken sentence by sentence.
const LONG_LINE_UNITS: usize = 256;
/// Copies that follow something new are removed only if they are this long. Less is not worth a marker.
const MIN_SPAN_UNITS: usize = 100;
/// Room is made at once for as many lines as a text has, unless they are shorter than this on average.
const MIN_MEAN_LINE_UNITS: usize = 4;

/// A line, or a sentence of a long line.
struct Piece {
    place: Range<usize>,
    /// Where its latest copy begins. White space is its own copy.
    copy: Option<usize>,
}

/// The earliest cut, at or after `from`, that removes only copies and the start of an unfinished sentence.
pub fn safe_cut(text: &[u16], from: usize) -> usize {
    let mut pieces = pieces(text);
    let is_unfinished = |last: &mut Piece| {
        let last = &text[last.place.clone()];
        last.len() <= LONG_LINE_UNITS && sentence_len(&[last, &[b' '.into()]].concat()).is_none()
    };
    pieces.pop_if(is_unfinished);
    let last_new = pieces.iter().rfind(|piece| piece.copy.is_none());
    last_new.map_or(from, |piece| piece.place.end.max(from))
}

/// The stretches of `text[within]` that can go. Each is all copies, and mostly repeats itself: the text that forty
/// letters have in common is needed in each of them.
pub fn removable(text: &[u16], within: Range<usize>) -> Vec<Range<usize>> {
    let pieces = pieces(&text[..within.end]);
    let mut spans = Vec::new();
    let mut last_new = 0;
    for run in pieces.chunk_by(|one, next| one.copy.is_some() == next.copy.is_some()) {
        let last = &run[run.len() - 1];
        if last.copy.is_none() {
            last_new = last.place.start;
            continue;
        }
        let repeats = run.iter().filter(|piece| piece.copy >= Some(last_new));
        let repeated: usize = repeats.map(|piece| piece.place.len()).sum();
        let span = run[0].place.start.max(within.start)..last.place.end;
        let least = if span.start == within.start {
            1
        } else {
            MIN_SPAN_UNITS
        };
        if span.len() >= least && 2 * repeated >= last.place.end - run[0].place.start {
            spans.push(span);
        }
    }
    spans
}

fn pieces(text: &[u16]) -> Vec<Piece> {
    let breaks = text.iter().filter(|&&unit| unit == NEWLINE).count();
    let mut lines = AHashMap::with_capacity(breaks.min(text.len() / MIN_MEAN_LINE_UNITS));
    let (mut pieces, mut start) = (Vec::with_capacity(lines.capacity()), 0);
    while start < text.len() {
        let rest = &text[start..];
        // Empty lines in a row are one piece.
        let length = match rest.iter().take_while(|&&unit| unit == NEWLINE).count() {
            0 => rest
                .iter()
                .position(|&unit| unit == NEWLINE)
                .map_or(rest.len(), |at| at + 1),
            empty => empty,
        };
        let (line, place) = (&rest[..length], start..start + length);
        start = place.end;
        let mut piece = Piece::among(&mut lines, text, place);
        // A token cap leaves the start of one more copy.
        if piece.copy.is_none() && !line.ends_with(&[NEWLINE]) {
            piece.copy = latest_that_starts_with(&lines, trim(line), piece.place.start);
        }
        if piece.copy.is_some() || line.len() <= LONG_LINE_UNITS {
            pieces.push(piece);
        } else {
            add_sentences(text, piece.place, &mut pieces);
        }
    }
    pieces
}

fn add_sentences(text: &[u16], line: Range<usize>, pieces: &mut Vec<Piece>) {
    let end = line.end - usize::from(text[line.end - 1] == NEWLINE);
    let (mut sentences, mut start) = (AHashMap::new(), line.start);
    while start < end {
        let mut length = sentence_len(&text[start..end]).unwrap_or(end - start);
        length += usize::from(start + length < end && is_high_surrogate(text[start + length - 1]));
        let mut piece = Piece::among(&mut sentences, text, start..start + length);
        if piece.copy.is_none() && piece.place.end == text.len() {
            piece.copy = latest_that_starts_with(&sentences, trim(&text[start..]), start);
        }
        pieces.push(piece);
        start += length;
    }
    if end < line.end {
        // The line break stays, or the next line would join this one.
        let (place, copy) = (end..line.end, None);
        pieces.push(Piece { place, copy });
    }
}

type Starts<'a> = AHashMap<&'a [u16], usize>;

impl Piece {
    fn among<'a>(earlier: &mut Starts<'a>, text: &'a [u16], place: Range<usize>) -> Self {
        let copy = match trim(&text[place.clone()]) {
            [] => Some(place.start),
            content => earlier.insert(content, place.start),
        };
        Self { place, copy }
    }
}

fn latest_that_starts_with(starts: &Starts, prefix: &[u16], before: usize) -> Option<usize> {
    let matching = starts.iter().filter(|(piece, _)| piece.starts_with(prefix));
    matching
        .map(|(_, &start)| start)
        .filter(|&start| start < before)
        .max()
}
