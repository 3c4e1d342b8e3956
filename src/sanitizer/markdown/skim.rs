//! The two searches that let `markdown` pass over most of a long text.

use crate::sanitizer::units::{BACKTICK, NEWLINE, TILDE, any};

const RETURN: u16 = b'\r' as u16;

/// The length of `text` up to a place in the first line that may open or close a fence.
///
/// Of three backticks or tildes in a row, two share one aligned pair of units, so pairs are compared as one number.
pub fn through_fence_sign(text: &[u16]) -> usize {
    let doubled = |unit: u16| u32::from(unit) * 0x1_0001;
    let is_sign = |&[first, second]: &[u16; 2]| {
        let pair = u32::from(first) | u32::from(second) << 16;
        (pair == doubled(BACKTICK)) | (pair == doubled(TILDE))
    };
    let (pairs, _) = text.as_chunks::<2>();
    let blocks = pairs.as_chunks::<16>().0.iter();
    let is_clear = |block: &&[_; 16]| !block.iter().fold(false, |seen, pair| seen | is_sign(pair));
    let at = 16 * blocks.take_while(is_clear).count();
    let found = pairs[at..].iter().position(is_sign);
    found.map_or(text.len(), |pair| 2 * (at + pair + 1))
}

/// Where the line break of the last empty line stands. One in the first few units is not worth finding.
pub fn last_blank_line(text: &[u16]) -> Option<usize> {
    let ends_blank_line = |&at: &usize| {
        text[at] == NEWLINE && matches!(text[..at], [.., NEWLINE] | [.., NEWLINE, RETURN])
    };
    let (head, blocks) = text.as_rchunks::<16>();
    let lines = blocks.iter().enumerate().rev();
    lines
        .filter(|(_, block)| any(block, |unit| unit == NEWLINE))
        .map(|(index, _)| head.len() + 16 * index)
        .find_map(|start| (start..start + 16).rfind(ends_blank_line))
}
