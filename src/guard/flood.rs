//! A flood of markup is a loop that the detectors cannot see, because the sanitizer hides it.
//!
//! From the first markup on, the raw text is searched for exact cycles. Ordinary text counts too, so that a closing
//! tag after each of many different paragraphs is no loop.

use std::collections::VecDeque;

use crate::detect::{Detector, HISTORY, Loop, Shape};
use crate::options::{DetectorOptions, Settings};

pub struct MarkupFlood {
    options: DetectorOptions,
    shown: usize,
    raw: Option<Box<RawText>>,
}

struct RawText {
    detector: Detector,
    length: usize,
    /// The recent runs of markup, oldest first; never empty.
    spans: VecDeque<Span>,
}

struct Span {
    raw_start: usize,
    raw_end: usize,
    shown_before: usize,
}

impl MarkupFlood {
    pub fn new(settings: &Settings) -> Option<Self> {
        let options = settings.detector;
        options.enabled.then_some(Self {
            options,
            shown: 0,
            raw: None,
        })
    }

    #[inline]
    pub fn show(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        self.shown += text.len();
        self.raw.as_mut()?.push(text)
    }

    pub fn hide(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let raw = self.raw.get_or_insert_with(|| {
            Box::new(RawText {
                detector: Detector::cycles_only(self.options),
                length: 0,
                spans: VecDeque::new(),
            })
        });
        raw.add_markup(text.len(), self.shown);
        raw.push(text)
    }
}

impl RawText {
    fn add_markup(&mut self, length: usize, shown_before: usize) {
        let (raw_start, raw_end) = (self.length, self.length + length);
        match self.spans.back_mut() {
            Some(last) if last.raw_end == raw_start => last.raw_end = raw_end,
            _ => {
                while self
                    .spans
                    .get(1)
                    .is_some_and(|next| next.raw_start + HISTORY < raw_start)
                {
                    self.spans.pop_front();
                }
                self.spans.push_back(Span {
                    raw_start,
                    raw_end,
                    shown_before,
                });
            }
        }
    }

    fn push(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        self.length += text.len();
        let mut found = self.detector.push(text)?;
        // A cycle with no markup in it is the other detector's to judge.
        if self.spans.back()?.raw_end <= found.cut {
            return None;
        }
        found.rule = "markup-flood";
        found.shape = Shape::Recurring;
        found.cut = self.shown_offset(found.cut);
        found.at = self.shown_offset(found.at);
        Some(found)
    }

    fn shown_offset(&self, raw_offset: usize) -> usize {
        let started = self
            .spans
            .partition_point(|span| span.raw_start <= raw_offset);
        let span = &self.spans[started.saturating_sub(1)];
        span.shown_before + raw_offset.saturating_sub(span.raw_end)
    }
}
