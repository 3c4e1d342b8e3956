//! Where the text stands in its Markdown. Repeats are normal in code, tables and lists, so rules ask more there.

use super::history::Recent;
use super::units::{character, class, trim_start};
use crate::fence::{self, Run};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Prose,
    /// A list item, heading, quotation or indented line.
    Item,
    Table,
    Code,
}

#[derive(Default)]
pub struct Layout {
    pub line_start: usize,
    fence: Option<Run>,
}

/// Enough of a line to tell its style.
const HEAD: usize = 64;
/// A longer line in a fence is no code, but the text of an answer in JSON.
const MAX_CODE_LINE: usize = 300;

impl Layout {
    pub fn in_fence(&self) -> bool {
        self.fence.is_some()
    }

    /// The style of the current line.
    pub fn style(&self, recent: Recent) -> Style {
        let line = recent.since(self.line_start);
        if self.in_fence() {
            return if line.len() > MAX_CODE_LINE {
                Style::Item
            } else {
                Style::Code
            };
        }
        let line = &line[..line.len().min(HEAD)];
        let text = trim_start(line);
        match text.first() {
            Some(&first) if matches!(character(first), '|' | '│') => Style::Table,
            Some(&first)
                if matches!(character(first), '`' | '~') && Run::opened_by(text).is_some() =>
            {
                Style::Code
            }
            // Emphasis is no bullet.
            Some(&first)
                if character(first) == '*'
                    && text.get(1).is_some_and(|&next| !class(next).is_space()) =>
            {
                Style::Prose
            }
            Some(&first)
                if class(first).is_digit()
                    || matches!(character(first), '-' | '*' | '+' | '•' | '#' | '>') =>
            {
                Style::Item
            }
            Some(_) if line.len() - text.len() >= 2 => Style::Item,
            _ => Style::Prose,
        }
    }

    /// Called with the line break that ends `recent`.
    pub fn end_line(&mut self, recent: Recent) {
        self.fence = fence::after_line(self.fence, recent.since(self.line_start));
        self.line_start = recent.now();
    }
}
