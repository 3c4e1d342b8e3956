//! Finds where a JSON object that stands in place of parameters begins and ends, by counting brackets outside strings.

use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::units::{ascii, is_space};

/// The most whitespace between a body's first bracket and its first key.
const MAX_INDENT: usize = 64;

/// Whether `text` starts like `{"`, `{}` or `[{"`, as prose does not; `None` when the next units decide.
pub fn starts_body(text: &[u16], last: bool) -> Option<bool> {
    let mut cursor = Cursor::new(text);
    if cursor.eat("[") {
        cursor.eat_up_to(MAX_INDENT, is_space);
    }
    let found = cursor.eat("{") && {
        let cut = cursor.peek().is_none();
        cursor.eat_up_to(MAX_INDENT, is_space);
        cut || cursor.eat("\"") || cursor.eat("}")
    };
    (last || !cursor.starved()).then_some(found)
}

#[derive(Clone, Copy, Default)]
pub struct Brackets {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Brackets {
    /// Reads one unit; true when it ends the body.
    pub fn read(&mut self, unit: u16) -> bool {
        match (self.in_string, ascii(unit)) {
            (true, _) if self.escaped => self.escaped = false,
            (true, b'\\') => self.escaped = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'{' | b'[') => self.depth += 1,
            (false, b'}' | b']') => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth == 0
    }
}
