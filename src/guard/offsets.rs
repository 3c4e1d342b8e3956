//! Converts between offsets in the raw text and in the text that is shown, which lacks the markup.

use std::collections::VecDeque;
use std::ops::Range;

use crate::sanitizer::{Context, Sanitizer, Sink};

#[derive(Default)]
pub struct Offsets {
    raw: usize,
    shown: usize,
    /// Oldest first, with shown text between any two.
    stretches: VecDeque<Stretch>,
}

/// A stretch of markup.
struct Stretch {
    raw: Range<usize>,
    shown_before: usize,
}

impl Offsets {
    /// For a block that is complete.
    pub fn of(text: &[u16], context: &Context) -> Self {
        let (mut offsets, mut sanitizer) = (Self::default(), Sanitizer::new(context));
        sanitizer.push(text, &mut offsets);
        sanitizer.finish(&mut offsets);
        offsets
    }

    pub fn raw_len(&self) -> usize {
        self.raw
    }

    /// Where the markup stands in the raw text.
    pub fn markup(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.stretches.iter().map(|stretch| stretch.raw.clone())
    }

    /// A place within markup is where that markup was taken out. `raw` must not precede the first markup.
    pub fn to_shown(&self, raw: usize) -> usize {
        let started = self.stretches.partition_point(|it| it.raw.start <= raw);
        let stretch = self.stretches.get(started.saturating_sub(1));
        stretch.map_or(raw, |it| it.shown_before + raw.saturating_sub(it.raw.end))
    }

    /// A place where markup was taken out is the end of that markup.
    pub fn to_raw(&self, shown: usize) -> usize {
        let passed = self
            .stretches
            .partition_point(|it| it.shown_before <= shown);
        let stretch = passed.checked_sub(1).map(|last| &self.stretches[last]);
        stretch.map_or(shown, |it| it.raw.end + shown - it.shown_before)
    }

    /// Frees what is needed only for offsets before `raw`.
    pub fn forget_before(&mut self, raw: usize) {
        while self
            .stretches
            .get(1)
            .is_some_and(|next| next.raw.start < raw)
        {
            self.stretches.pop_front();
        }
    }
}

impl Sink for Offsets {
    #[inline]
    fn show(&mut self, text: &[u16]) {
        self.raw += text.len();
        self.shown += text.len();
    }

    fn hide(&mut self, text: &[u16]) {
        let raw = self.raw..self.raw + text.len();
        self.raw = raw.end;
        match self.stretches.back_mut() {
            Some(last) if last.raw.end == raw.start => last.raw.end = raw.end,
            _ => self.stretches.push_back(Stretch {
                raw,
                shown_before: self.shown,
            }),
        }
    }
}
