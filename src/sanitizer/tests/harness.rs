//! Runs a block through the sanitizer and checks what holds for every input. The fuzz target shares this file.

use crate::sanitizer::{Leak, MAX_DOUBT, MAX_REMOVED, Report, Sanitizer, Sink};

/// What random inputs are made of: tags, parts of tags, and the Markdown that quotes them.
#[rustfmt::skip]
pub const PIECES: &[&str] = &[
    "<｜DSML｜tool_calls>", "</｜DSML｜tool_calls>", "<｜｜DSML｜｜ calls>", "</｜｜DSML｜｜ calls>",
    "<｜DSML｜invoke name=\"run\">", "</｜DSML｜invoke>", "</｜DSML｜parameter>",
    "<｜DSML｜parameter name=\"a\" string=\"true\">", "<｜DSML｜parameter name=\"b\" string=\"false\">",
    "<｜DSML｜>", "</｜DSML｜>", "<｜DSML｜path>", "</｜DSML｜path>", "< | DSML | ",
    "<invoke name=\"run\">", "</invoke>", "<parameter name=\"c\" string=\"true\">", "<parameter name=\"d\">",
    "</parameter>", "<function_calls>", "</function_calls>", "<name>", "</name>",
    "&lt;｜DSML｜parameter name=\"e\" string=\"true\"&gt;", "&lt;/｜DSML｜calls&gt;",
    "<｜tool▁calls▁begin｜>", "<｜tool▁call▁begin｜>", "<｜tool▁sep｜>", "<｜tool▁call▁end｜>", "<｜tool▁calls▁end｜>",
    "<｜end▁of▁sentence｜>", "<think>", "</think>",
    "<", "</", ">", "/", "｜", "|", "‖", "DSML", "DS", "｜DSML｜", "&lt;", "&gt;", "&", "▁",
    "invoke", "parameter", "calls", "function", "think", " name=", " string=", "\"", "true",
    "\n", "\n", "\n", "\n\n", "\r\n", " ", "    ", "\t", "\u{FEFF}",
    "`", "``", "```", "\n```\n", "~~~", "\\", "> ", "- ", "1. ", "# ",
    "{", "}", "[", "{\"k\": 1}", "7", "word", "文字", "🙂", "a line long enough to be passed over in blocks\n",
];

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub shown: Vec<u16>,
    pub hidden: Vec<u16>,
    /// Both, in the order they came.
    pub all: Vec<u16>,
    pub report: Report,
}

impl Sink for Outcome {
    fn show(&mut self, text: &[u16]) {
        self.shown.extend_from_slice(text);
        self.all.extend_from_slice(text);
    }

    fn hide(&mut self, text: &[u16]) {
        self.hidden.extend_from_slice(text);
        self.all.extend_from_slice(text);
    }
}

pub fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// Cuts `input` into deltas of the given sizes, over and over; with no size, into one.
pub fn deltas<'a>(mut input: &'a [u16], sizes: &[usize]) -> impl Iterator<Item = &'a [u16]> {
    let mut sizes = sizes.iter().copied().cycle();
    std::iter::from_fn(move || {
        let size = sizes.next().unwrap_or(usize::MAX).min(input.len());
        input.split_off(..size).filter(|delta| !delta.is_empty())
    })
}

pub fn run(input: &[u16], sizes: &[usize]) -> Outcome {
    let mut sanitizer = Sanitizer::default();
    let mut outcome = Outcome::default();
    for delta in deltas(input, sizes) {
        sanitizer.push(delta, &mut outcome);
    }
    outcome.report = sanitizer.finish(&mut outcome);
    outcome
}

/// Runs `input` whole, unit by unit and in deltas of `sizes`, and returns the one outcome.
pub fn check(input: &[u16], sizes: &[usize]) -> Outcome {
    let text = || String::from_utf16_lossy(&input[..input.len().min(2000)]);
    let whole = run(input, &[]);
    for sizes in [&[1], sizes] {
        assert!(
            run(input, sizes) == whole,
            "deltas of {sizes:?} change {:?}",
            text()
        );
    }
    let report = &whole.report;
    assert!(whole.all == input, "units are lost in {:?}", text());
    assert_eq!(
        report.leak == Leak::None,
        whole.hidden.is_empty(),
        "{:?}",
        text()
    );
    assert!(
        whole.hidden.len() > MAX_REMOVED || report.removed == whole.hidden,
        "{:?}",
        text()
    );
    assert!(
        !report.recoverable || (report.leak == Leak::InvokeBlock && !report.calls.is_empty()),
        "{:?}",
        text()
    );
    for call in &report.calls {
        let json = serde_json::from_str::<serde::de::IgnoredAny>(&call.arguments);
        assert!(json.is_ok() && call.arguments.starts_with('{'), "{call:?}");
    }
    whole
}

/// Whether a tag in a paragraph after `text` would count as quoted.
fn ends_in_fence(text: &[u16]) -> bool {
    let tag = units("\n\nA </｜DSML｜invoke> tag.");
    run(&[text, &tag].concat(), &[]).shown.ends_with(&tag)
}

/// Asserts that a second pass over what was shown removes nothing. Two cases are exempt: text released at a cap may
/// begin a tag, and in a fence that never closes, a removal may leave quoted markup at the end of the block.
pub fn check_settled(input: &[u16], once: &Outcome) {
    if once.shown.len() >= MAX_DOUBT || ends_in_fence(&once.shown) {
        return;
    }
    let twice = run(&once.shown, &[]);
    let [input, once, twice] = [input, &once.shown, &twice.shown].map(String::from_utf16_lossy);
    assert!(
        once == twice,
        "{input:?} became {once:?} and then {twice:?}"
    );
}
