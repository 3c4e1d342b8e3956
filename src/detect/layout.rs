//! Where the text stands in its Markdown. Repeats are normal in code, tables and lists, so rules ask more there.

use super::history::Recent;
use super::units::{character, class, trim, trim_start};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Prose,
    /// A list item, heading, quotation or indented line.
    Item,
    Table,
    Code,
}

#[derive(Default)]
pub struct Layout {
    pub line_start: usize,
    /// The character and length of the open fence.
    fence: Option<(u16, usize)>,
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
            Some(&first) if matches!(character(first), '`' | '~') && fence_run(text).is_some() => {
                Style::Code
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
        let text = trim_start(recent.since(self.line_start));
        self.line_start = recent.now();
        let Some((sign, length)) = fence_run(text) else {
            return;
        };
        let rest = trim(&text[length..]);
        match self.fence {
            None if !rest.contains(&sign) => self.fence = Some((sign, length)),
            Some((opened, needed)) if sign == opened && length >= needed && rest.is_empty() => {
                self.fence = None
            }
            _ => {}
        }
    }
}

fn fence_run(text: &[u16]) -> Option<(u16, usize)> {
    let sign = *text
        .first()
        .filter(|&&first| matches!(character(first), '`' | '~'))?;
    let length = text.iter().take_while(|&&unit| unit == sign).count();
    (length >= 3).then_some((sign, length))
}
