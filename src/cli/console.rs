//! Everything that the command prints goes through here, so no text from a log can act on the terminal.

use std::cell::Cell;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use super::escape::inert;

/// Files of fewer bytes than this are done before a bar could be read.
const LONG_WORK_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Console {
    failed: Cell<bool>,
}

impl Console {
    pub fn line(&self, text: &str) {
        self.lines([text]);
    }

    pub fn lines(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let text: String = lines
            .into_iter()
            .map(|line| inert(line.as_ref()) + "\n")
            .collect();
        self.data(text.as_bytes());
    }

    /// The output stays valid JSON, since `inert` writes JSON's escapes.
    pub fn json(&self, value: &serde_json::Value) {
        self.lines(format!("{value:#}").lines());
    }

    /// Writes to standard output as it is. A reader that has left, as `head` does, is no failure.
    pub fn data(&self, bytes: &[u8]) {
        let mut output = io::stdout().lock();
        match output.write_all(bytes).and_then(|()| output.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe && !self.failed.get() => {
                self.fail(&format!("dsh-stream-guard: stdout: {error}"));
            }
            _ => {}
        }
    }

    /// A remark on standard error.
    pub fn note(&self, text: &str) {
        _ = writeln!(io::stderr(), "{}", inert(text));
    }

    /// Says what could not be done. The run goes on, and ends with exit code 1.
    pub fn fail(&self, text: &str) {
        self.failed.set(true);
        self.note(text);
    }

    /// `None` when nobody is there to answer.
    pub fn ask(&self, question: &str) -> Option<String> {
        self.data(inert(question).as_bytes());
        let answer = io::stdin().lines().next().and_then(Result::ok);
        if answer.is_none() || !io::stdin().is_terminal() {
            self.line("");
        }
        // PowerShell puts a byte-order mark before what it pipes.
        answer.map(|answer| answer.trim_start_matches('\u{feff}').trim().to_lowercase())
    }

    /// Columns that hold only numbers are set flush right.
    pub fn table<const N: usize>(&self, header: [&str; N], rows: Vec<[String; N]>) {
        let is_number = |column: usize| rows.iter().all(|row| row[column].parse::<u64>().is_ok());
        let numeric: [bool; N] = std::array::from_fn(is_number);
        let rows = rows.into_iter().map(|row| row.map(|cell| inert(&cell)));
        let rows: Vec<_> = [header.map(String::from)].into_iter().chain(rows).collect();
        let widest = |column: usize| {
            rows.iter()
                .map(|row| row[column].width())
                .max()
                .unwrap_or(0)
        };
        let widths: [usize; N] = std::array::from_fn(widest);
        self.lines(rows.iter().map(|row| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let padding = " ".repeat(widths[column] - cell.width());
                if numeric[column] {
                    padding + cell
                } else {
                    format!("{cell}{padding}")
                }
            });
            Vec::from_iter(cells).join("  ").trim_end().to_owned()
        }));
    }

    pub fn exit_code(&self) -> u8 {
        self.failed.get().into()
    }
}

/// A bar on standard error, drawn only on a terminal and only for long work.
pub fn progress(label: &'static str, bytes: u64) -> ProgressBar {
    if bytes < LONG_WORK_BYTES {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent}% {elapsed}");
    let style = style
        .expect("the template is well formed")
        .progress_chars("=> ");
    let bar = ProgressBar::new(bytes).with_style(style).with_prefix(label);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar.with_finish(ProgressFinish::AndClear)
}
