//! The few UTF-16 units that matter to the sanitizer, and the scan that skips all others.
//!
//! The scan compares whole blocks without branching, which the compiler turns into baseline vector code.

pub const NEWLINE: u16 = b'\n' as u16;
pub const SPACE: u16 = b' ' as u16;
pub const LESS: u16 = b'<' as u16;
pub const BACKTICK: u16 = b'`' as u16;
pub const BACKSLASH: u16 = b'\\' as u16;
/// `｜`, the bar that DeepSeek's tokens really have.
pub const WIDE_BAR: u16 = 0xFF5C;

/// The unit as a byte to match on; anything outside ASCII is `0x80` or above.
pub fn ascii(unit: u16) -> u8 {
    unit.min(0xFF) as u8
}

pub fn is_space(unit: u16) -> bool {
    matches!(ascii(unit), b' ' | b'\t' | b'\r' | b'\n')
}

/// `｜`, `‖` or `|`.
pub fn is_bar(unit: u16) -> bool {
    matches!(unit, WIDE_BAR | 0x2016 | 0x7C)
}

/// Whether a tag can begin with this unit. `&lt;` and a closer that lost its `<` count only at the start of a line.
pub fn may_start_tag(unit: u16, line_start: bool) -> bool {
    unit == LESS || unit == WIDE_BAR || (line_start && matches!(ascii(unit), b'&' | b'/'))
}

pub fn equals(text: &[u16], word: &str) -> bool {
    text.iter().copied().eq(word.bytes().map(u16::from))
}

pub fn trim(text: &[u16]) -> &[u16] {
    let start = text.iter().take_while(|&&unit| is_space(unit)).count();
    let end = text.iter().rposition(|&unit| !is_space(unit));
    end.map_or(&[], |end| &text[start..=end])
}

/// Whether the unit can change anything in the middle of a line.
#[inline(always)]
fn is_special(unit: u16) -> bool {
    (unit == NEWLINE)
        | (unit == LESS)
        | (unit == BACKTICK)
        | (unit == BACKSLASH)
        | (unit == WIDE_BAR)
}

#[inline(always)]
fn any_special<const N: usize>(block: &[u16; N]) -> bool {
    block
        .iter()
        .fold(false, |any, &unit| any | is_special(unit))
}

/// How many units at the start of `text` are not special.
#[inline]
pub fn plain_len(text: &[u16]) -> usize {
    let (blocks, _) = text.as_chunks::<8>();
    let at = 8 * blocks
        .iter()
        .take_while(|block| !any_special(block))
        .count();
    at + text[at..]
        .iter()
        .take_while(|&&unit| !is_special(unit))
        .count()
}
