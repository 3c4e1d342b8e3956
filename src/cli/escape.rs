//! Makes text from a model safe to print.

use std::fmt::Write;

/// Writes as escapes the characters that move the cursor, start a terminal command or reorder a line. Tabs and line
/// feeds stay.
pub fn escape_for_terminal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\n' => shown.push(character),
            '\r' => shown.push_str("\\r"),
            ..' '
            | '\x7f'..='\u{9f}'
            | '\u{61c}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => _ = write!(shown, "\\u{:04x}", character as u32),
            _ => shown.push(character),
        }
    }
    shown
}

/// The same for text that has to stay on one line.
pub(super) fn inert(text: &str) -> String {
    escape_for_terminal(text)
        .replace('\n', "\\n")
        .replace('\t', "\\t")
}
