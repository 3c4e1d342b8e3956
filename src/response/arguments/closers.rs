//! Strings that end in the closing tags of the call itself, which the tool would write into a file or run.
//!
//! The sanitizer finds the tags, and lets them pass if the string also opens them, as a test fixture does. This file
//! adds the exceptions that depend on the argument's key: a search for such tags, and an edit of text that has them.

use super::window::{REACH, Window};
use super::{CLOSERS_RULE, Finding};
use crate::sanitizer::trailing_closers;

/// A key that begins like this names the text that an edit replaces.
const REPLACED_KEY: &str = "old";
const SEARCH_KEYS: [&str; 5] = ["pattern", "query", "regex", "search", "find"];

#[derive(Default)]
pub struct Closers {
    string_start: usize,
    /// The role of the current string, taking the string before it for its key.
    role: Role,
    /// The call replaces text that ends in closers, so its new text may end in them too.
    edits_markup: bool,
}

#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Other,
    Replaced,
    Sought,
}

impl Closers {
    pub fn string_start(&self) -> usize {
        self.string_start
    }

    pub fn start_string(&mut self, offset: usize) {
        self.string_start = offset;
    }

    /// The string ends where the window does.
    pub fn end_string<'a>(&mut self, window: &'a Window) -> Option<Finding<'a>> {
        let string = window.last(REACH.min(window.end() - self.string_start));
        let role = std::mem::replace(&mut self.role, Role::named_by(string));
        let start = trailing_closers(string)?;
        match role {
            Role::Replaced => self.edits_markup = true,
            Role::Sought if start == 0 => return None,
            _ => {}
        }
        (!self.edits_markup).then(|| Finding(CLOSERS_RULE, &string[start..]))
    }
}

impl Role {
    fn named_by(key: &[u16]) -> Self {
        let is = |units: &[u16], name: &str| {
            units.len() == name.len() && units.iter().copied().eq(name.bytes().map(u16::from))
        };
        if is(&key[..key.len().min(REPLACED_KEY.len())], REPLACED_KEY) {
            Self::Replaced
        } else if SEARCH_KEYS.iter().any(|name| is(key, name)) {
            Self::Sought
        } else {
            Self::Other
        }
    }
}
