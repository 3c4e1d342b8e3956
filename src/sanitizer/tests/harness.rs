//! Runs a block through the sanitizer and checks what holds for every input. The fuzz target shares this file.

use std::ops::Range;

use crate::sanitizer::{Context, Leak, MAX_DOUBT, MAX_REMOVED, Report, Sanitizer, Sink};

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
    "<｜end▁of▁sentence｜>", "<think>", "</think>", "</thinking>",
    "<tool_call>", "</tool_call>", "<function=run>", "</function>", "<parameter=path>", "<arg_key>", "</arg_value>",
    "<|tool_calls_section_begin|>", "<|tool_call_argument_begin|>", "<|open|>", "<|close|>", "<|sep|>", "call tool=\"run\"",
    "argument", "<minimax:tool_call>", "[TOOL_CALL]", "[/TOOL_CALL]", "{\"name\": \"run\"", "run",
    "Done.", "好。", ":", "For example:", "是", "“", "Let me look:", "...", "过滤", "标签", "12:",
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
    /// Where each stretch of markup stood in the input.
    pub stretches: Vec<Range<usize>>,
    pub report: Report,
}

impl Sink for Outcome {
    fn show(&mut self, text: &[u16]) {
        self.shown.extend_from_slice(text);
        self.all.extend_from_slice(text);
    }

    fn hide(&mut self, text: &[u16]) {
        let at = self.all.len();
        let start = self
            .stretches
            .pop_if(|last| last.end == at)
            .map_or(at, |last| last.start);
        self.stretches.push(start..at + text.len());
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

/// A request with a few tools, in which nothing was brought up.
pub fn context() -> Context {
    Context {
        tools: ["run", "read", "write", "bash"].map(String::from).into(),
        ..Context::default()
    }
}

pub fn run(input: &[u16], sizes: &[usize]) -> Outcome {
    run_in(&context(), input, sizes)
}

pub fn run_in(context: &Context, input: &[u16], sizes: &[usize]) -> Outcome {
    let mut sanitizer = Sanitizer::new(context);
    let mut outcome = Outcome::default();
    for delta in deltas(input, sizes) {
        sanitizer.push(delta, &mut outcome);
    }
    outcome.report = sanitizer.finish(&mut outcome);
    outcome
}

/// Runs `input` whole, unit by unit and in deltas of `sizes`, and returns the one outcome.
pub fn check_in(context: &Context, input: &[u16], sizes: &[usize]) -> Outcome {
    let text = || String::from_utf16_lossy(&input[..input.len().min(2000)]);
    let whole = run_in(context, input, &[]);
    for sizes in [&[1], sizes] {
        assert!(
            run_in(context, input, sizes) == whole,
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
    assert!(
        !report.recoverable || report.ends_in_call_tag,
        "{:?}",
        text()
    );
    for call in &report.calls {
        let json = serde_json::from_str::<serde::de::IgnoredAny>(&call.arguments);
        assert!(json.is_ok() && call.arguments.starts_with('{'), "{call:?}");
    }
    whole
}

/// Asserts that removing markup has created none. A second pass may remove a tag that the first one kept, because the
/// text after that tag has gone. It must never find a tag that begins before a removal and goes on after it.
pub fn check_settled(context: &Context, input: &[u16], once: &Outcome) {
    // The length of `<｜DSML｜` and of `</think`. Fewer units show no markup.
    const MARKER_LEN: usize = 7;
    // Text that was released at a cap may begin a tag.
    if once.shown.len() >= MAX_DOUBT {
        return;
    }
    let mut hidden = 0;
    let seams = Vec::from_iter(once.stretches.iter().map(|stretch| {
        hidden += stretch.len();
        stretch.end - hidden
    }));
    for found in run_in(context, &once.shown, &[]).stretches {
        let marker = found.start + 1..found.end.min(found.start + MARKER_LEN);
        assert!(
            !seams.iter().any(|seam| marker.contains(seam)),
            "{:?} became {:?}",
            String::from_utf16_lossy(input),
            String::from_utf16_lossy(&once.shown),
        );
    }
}
