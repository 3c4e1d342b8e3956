//! Reads the lines that open and close a Markdown code fence.
//!
//! It follows CommonMark, except that a fence opens at any indentation and outlives its list item, because models
//! indent fences freely. A line may be passed with or without its line break, LF or CRLF.

use std::ops::Range;

use crate::units::{NEWLINE, ascii};

const RETURN: u16 = b'\r' as u16;
const SPACE: u16 = b' ' as u16;
const BACKTICK: u16 = b'`' as u16;
const TILDE: u16 = b'~' as u16;
const BYTE_ORDER_MARK: u16 = 0xFEFF;

/// The fewest backticks or tildes that make a fence.
pub const MIN_LEN: u32 = 3;
/// The width of a tab stop, and the indentation that makes a line code.
pub const CODE_INDENT: u32 = 4;

/// A run of backticks or tildes. The run that opened a fence stands for that fence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub sign: u16,
    pub len: u32,
    /// The width of the indentation and list markers before it.
    pub column: u32,
}

impl Run {
    /// The fence that `line` opens, given that none is open.
    pub fn opened_by(line: &[u16]) -> Option<Self> {
        let (run, info) = leading_run(line, true)?;
        // An info string has no backticks: "```a``` b" is a code span.
        (run.sign == TILDE || !info.contains(&BACKTICK)).then_some(run)
    }

    /// Whether `line` closes this fence.
    pub fn is_closed_by(self, line: &[u16]) -> bool {
        leading_run(line, false).is_some_and(|(run, rest)| {
            self.is_matched_by(run) && rest.iter().all(|&unit| is_blank(unit))
        })
    }

    /// Whether `run` closes this fence if it stands alone on its line.
    pub fn is_matched_by(self, run: Self) -> bool {
        run.sign == self.sign
            && run.len >= self.len
            && run.column.saturating_sub(self.column) < CODE_INDENT
    }
}

/// The fence that is open after `line`, given the one that was open before it.
#[inline]
pub fn after_line(open: Option<Run>, line: &[u16]) -> Option<Run> {
    match open {
        _ if line.len() < MIN_LEN as usize => open,
        Some(run) => (!run.is_closed_by(line)).then_some(run),
        None => Run::opened_by(line),
    }
}

/// A fence that a text leaves open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Open {
    /// The whole opening line, without its line break.
    pub opener: Range<usize>,
    run: Run,
}

impl Open {
    /// A line that closes the fence, at the same indentation and without a line break.
    pub fn closer(&self) -> Vec<u16> {
        let mut line = vec![SPACE; self.run.column as usize];
        line.resize(line.len() + self.run.len as usize, self.run.sign);
        line
    }
}

/// The fence that is open at the end of a complete text. The last line counts even without a line break.
pub fn open_at_end(text: &[u16]) -> Option<Open> {
    let mut open: Option<Open> = None;
    let mut start = 0;
    for line in text.split(|&unit| unit == NEWLINE) {
        let end = start + line.strip_suffix(&[RETURN]).unwrap_or(line).len();
        open = match open {
            Some(open) => (!open.run.is_closed_by(line)).then_some(open),
            None => Run::opened_by(line).map(|run| Open {
                opener: start..end,
                run,
            }),
        };
        start += line.len() + 1;
    }
    open
}

/// Whether `unit` is white space or a byte order mark.
pub fn is_blank(unit: u16) -> bool {
    matches!(unit, 0x09 | NEWLINE | RETURN | SPACE | BYTE_ORDER_MARK)
}

/// The column after a blank `unit` that stands at `column`.
pub fn column_after(column: u32, unit: u16) -> u32 {
    column.saturating_add(match unit {
        SPACE => 1,
        0x09 => CODE_INDENT - column % CODE_INDENT,
        _ => 0,
    })
}

/// The run that starts `line` if it is long enough for a fence, and what follows it.
fn leading_run(mut line: &[u16], in_list: bool) -> Option<(Run, &[u16])> {
    let mut column: u32 = 0;
    let sign = loop {
        let &unit = line.first()?;
        if unit == BACKTICK || unit == TILDE {
            break unit;
        } else if is_blank(unit) {
            column = column_after(column, unit);
            line = &line[1..];
        } else {
            let marker = list_marker_len(line).filter(|_| in_list)?;
            column = column.saturating_add(marker as u32);
            line = &line[marker..];
        }
    };
    let (run, rest) = line.split_at(line.iter().take_while(|&&unit| unit == sign).count());
    let len = u32::try_from(run.len()).unwrap_or(u32::MAX);
    (len >= MIN_LEN).then_some((Run { sign, len, column }, rest))
}

/// The length of the `-`, `*`, `+`, `1.` or `1)` that starts `line`, if a space or a tab follows it.
fn list_marker_len(line: &[u16]) -> Option<usize> {
    let byte = |at: usize| line.get(at).copied().map(ascii);
    let sign = match byte(0)? {
        b'-' | b'*' | b'+' => 0,
        b'0'..=b'9' => (1..)
            .find(|&at| !matches!(byte(at), Some(b'0'..=b'9')))
            .filter(|&at| matches!(byte(at), Some(b'.' | b')')))?,
        _ => return None,
    };
    matches!(byte(sign + 1), Some(b' ' | b'\t')).then_some(sign + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The opening line of the fence that `text` leaves open, and its closer.
    fn left_open(text: &str) -> Option<(String, String)> {
        let units: Vec<u16> = text.encode_utf16().collect();
        let open = open_at_end(&units)?;
        let by_line = units.split(|&unit| unit == NEWLINE).fold(None, after_line);
        assert!(by_line.is_some_and(|run| run.is_closed_by(&open.closer())));
        let opener = String::from_utf16_lossy(&units[open.opener.clone()]);
        Some((opener, String::from_utf16_lossy(&open.closer())))
    }

    #[test]
    fn finds_the_open_fence_and_its_closer() {
        for (text, opener, closer) in [
            ("Code:\n```rust\nfn main() {", "```rust", "```"),
            ("Code:\r\n```rust\r\nfn main() {\r\n", "```rust", "```"),
            ("```js", "```js", "```"),
            ("\u{FEFF}~~~ a`b\nx", "\u{FEFF}~~~ a`b", "~~~"),
            ("````md\n```sh\nls\n```\n", "````md", "````"),
            ("```\na\n```\n\n\t```py\nb", "\t```py", "    ```"),
            ("10. ```sh\n    ls", "10. ```sh", "    ```"),
            ("```\n~~~\n``` no\n- ```\n    ```\n", "```", "```"),
        ] {
            let expected = Some((opener.into(), closer.into()));
            assert_eq!(left_open(text), expected, "{text:?}");
        }
    }

    #[test]
    fn finds_none_in_closed_fences_or_spans() {
        for text in [
            "",
            "```\na\n```",
            "```\r\na\r\n`````  \r\n",
            "- ```\n  a\n  ```\n",
            "```a``` b\n",
            "``\na",
            "see ```\na",
            "-```\na",
        ] {
            assert_eq!(left_open(text), None, "{text:?}");
        }
    }
}
