//! The line that stands where text was cut.

use super::repair::LoopSpan;
use crate::fence;
use crate::language::Language;
use crate::units::{self, NEWLINE};

/// With nothing removed, the line marks a runaway that was stopped and kept whole.
pub fn wording(removed: usize, language: Language) -> String {
    match removed {
        0 => words!(language, "[stopped here]", "〔在此中止〕"),
        _ => words!(
            language,
            "[{removed} characters removed]",
            "〔已删除 {removed} 个字符〕"
        ),
    }
}

/// `text` without `spans`.
pub fn without(text: &[u16], spans: &[LoopSpan]) -> Vec<u16> {
    let (mut kept, mut from) = (Vec::with_capacity(text.len()), 0);
    for span in spans {
        kept.extend_from_slice(&text[from..span.start]);
        from = span.end;
    }
    kept.extend_from_slice(&text[from..]);
    kept
}

/// `text` with a marker in place of each of `spans`. A marker is never code: for cuts inside a fence, one marker
/// follows the fence, which is closed if the cut left it open.
pub fn with_markers(text: &[u16], spans: &[LoopSpan], language: Language) -> Vec<u16> {
    let kept = without(text, spans);
    let mut marked = Vec::with_capacity(kept.len());
    let mut from = 0;
    for (at, removed) in places(&kept, spans) {
        marked.extend_from_slice(&kept[from..at]);
        if at == kept.len() {
            close_fence(&mut marked);
        }
        start_paragraph(&mut marked);
        marked.extend(wording(removed, language).encode_utf16());
        let breaks = kept[at..].iter().take_while(|&&unit| unit == NEWLINE);
        from = at + breaks.count();
        if from < kept.len() {
            start_paragraph(&mut marked);
        }
    }
    marked.extend_from_slice(&kept[from..]);
    marked
}

/// Where markers go in the kept text, and how much each stands for.
fn places(kept: &[u16], spans: &[LoopSpan]) -> Vec<(usize, usize)> {
    let mut places = Vec::<(usize, usize)>::new();
    let mut lines = units::lines(kept).peekable();
    let (mut open, mut removed_before, mut earliest) = (None, 0, 0);
    for span in spans {
        let mut at = (span.start - removed_before).max(earliest);
        removed_before += span.end - span.start;
        while let Some(line) = lines.next_if(|line| line.end <= at || open.is_some()) {
            open = fence::after_line(open, &kept[line.clone()]);
            at = at.max(line.end);
        }
        if units::is_blank(&kept[at..]) {
            at = kept.len();
        }
        let removed = span.end - span.start;
        match places.last_mut() {
            Some(last) if units::is_blank(&kept[last.0..at]) => last.1 += removed,
            _ => places.push((at, removed)),
        }
        earliest = at;
    }
    places
}

/// Closes the fence that `text` leaves open, if there is one.
pub fn close_fence(text: &mut Vec<u16>) {
    if let Some(open) = fence::open_at_end(text) {
        text.truncate(units::trim_end(text).len());
        text.push(NEWLINE);
        text.extend(open.closer());
    }
}

fn start_paragraph(text: &mut Vec<u16>) {
    text.truncate(units::trim_end(text).len());
    if !text.is_empty() {
        text.extend([NEWLINE; 2]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What stands between « and » is cut.
    fn marked(case: &str) -> String {
        let (mut text, mut spans) = (Vec::new(), Vec::new());
        for (number, piece) in case.split(['«', '»']).enumerate() {
            let start = text.len();
            text.extend(piece.encode_utf16());
            if number % 2 == 1 {
                spans.push(LoopSpan {
                    rule: "cycle",
                    start,
                    end: text.len(),
                    sample: Vec::new(),
                });
            }
        }
        String::from_utf16_lossy(&with_markers(&text, &spans, Language::English))
    }

    #[test]
    fn a_marker_is_a_paragraph_where_the_cut_was() {
        for (case, expected) in [
            ("a\n«a\na\n»", "a\n\n[4 characters removed]"),
            ("a\n«a\n»\nb", "a\n\n[2 characters removed]\n\nb"),
            (
                "a «a »b «b »",
                "a\n\n[2 characters removed]\n\nb\n\n[2 characters removed]",
            ),
            ("a\n«a\n»\n«a\n»  b", "a\n\n[4 characters removed]\n\n  b"),
            ("«\n\n»", "[2 characters removed]"),
            ("a\nb\n«»", "a\nb\n\n[stopped here]"),
        ] {
            assert_eq!(marked(case), expected, "{case:?}");
        }
    }

    #[test]
    fn a_marker_is_never_code() {
        for (case, expected) in [
            (
                "```js\nf()\n«f()\n»",
                "```js\nf()\n```\n\n[4 characters removed]",
            ),
            (
                "~~~~\n[0,« 0,»",
                "~~~~\n[0,\n~~~~\n\n[3 characters removed]",
            ),
            (
                "```\na\n«a\n»b\n«b\n»```\nDone.",
                "```\na\nb\n```\n\n[4 characters removed]\n\nDone.",
            ),
        ] {
            assert_eq!(marked(case), expected, "{case:?}");
        }
    }
}
