//! The few UTF-16 units that matter to the sanitizer, and tests for them.

pub use crate::units::{NEWLINE, any, ascii, len_before};

pub const SPACE: u16 = b' ' as u16;
pub const LESS: u16 = b'<' as u16;
pub const LEFT_BRACKET: u16 = b'[' as u16;
pub const SLASH: u16 = b'/' as u16;
pub const AMPERSAND: u16 = b'&' as u16;
pub const TILDE: u16 = b'~' as u16;
pub const BACKTICK: u16 = b'`' as u16;
pub const BACKSLASH: u16 = b'\\' as u16;
/// `｜`, the bar that DeepSeek's tokens really have.
pub const WIDE_BAR: u16 = 0xFF5C;

/// Only the white space that separates tags. [`crate::units::is_space`] takes in all of Unicode's.
pub fn is_space(unit: u16) -> bool {
    matches!(ascii(unit), b' ' | b'\t' | b'\r' | b'\n')
}

/// `｜` or `‖`, which tables and operators do not use.
pub fn is_wide_bar(unit: u16) -> bool {
    matches!(unit, WIDE_BAR | 0x2016)
}

/// A wide bar, `|`, or one of its look-alikes `¦`, `∣`, `│` and `丨`.
pub fn is_bar(unit: u16) -> bool {
    is_wide_bar(unit) || matches!(unit, 0x7C | 0xA6 | 0x2223 | 0x2502 | 0x4E28)
}

pub fn equals(text: &[u16], word: &str) -> bool {
    text.iter().copied().eq(word.bytes().map(u16::from))
}

/// Takes off what [`is_space`] accepts.
pub fn trim(text: &[u16]) -> &[u16] {
    let start = text.iter().take_while(|&&unit| is_space(unit)).count();
    let end = text.iter().rposition(|&unit| !is_space(unit));
    end.map_or(&[], |end| &text[start..=end])
}

/// The length of `text` through its last `wanted` unit, or 0 without one.
pub fn len_through_last(text: &[u16], wanted: u16) -> usize {
    let blocks = text.as_rchunks::<16>().1.iter().rev();
    let clear = 16
        * blocks
            .take_while(|block| !any(block, |unit| unit == wanted))
            .count();
    let found = text[..text.len() - clear]
        .iter()
        .rposition(|&unit| unit == wanted);
    found.map_or(0, |at| at + 1)
}
