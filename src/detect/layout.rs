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
    current: Line,
    /// The lines before it that the rules which read in batches have not passed yet, oldest first.
    earlier: Vec<Line>,
}

#[derive(Clone, Copy, Default)]
struct Line {
    start: usize,
    fence: Option<Run>,
}

/// Enough of a line to tell its style.
const HEAD: usize = 64;
/// A longer line in a fence is no code, but the text of an answer in JSON.
const MAX_CODE_LINE: usize = 300;

impl Layout {
    /// The line in which `recent` ends.
    #[inline]
    fn line(&self, recent: Recent) -> &Line {
        if self.current.start <= recent.now() {
            return &self.current;
        }
        let earlier = self.earlier.iter().rfind(|line| line.start <= recent.now());
        earlier.unwrap_or(&self.current)
    }

    pub fn line_start(&self) -> usize {
        self.current.start
    }

    #[inline]
    pub fn in_fence(&self, recent: Recent) -> bool {
        self.line(recent).fence.is_some()
    }

    /// The style of the line in which `recent` ends.
    pub fn style(&self, recent: Recent) -> Style {
        let Line { start, fence } = *self.line(recent);
        let line = recent.since(start);
        if fence.is_some() {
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
        let Line { start, fence } = self.current;
        self.earlier.push(self.current);
        self.current = Line {
            start: recent.now(),
            fence: fence::after_line(fence, recent.since(start)),
        };
    }

    /// No rule will ask about a line before the current one.
    pub fn forget_earlier_lines(&mut self) {
        self.earlier.clear();
    }
}
