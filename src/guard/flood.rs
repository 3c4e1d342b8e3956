//! A flood of markup is a loop that the detectors cannot see, because the sanitizer hides it.
//!
//! From the first markup on, the raw text is searched for exact cycles. Ordinary text counts too, so that a closing
//! tag after each of many different paragraphs is no loop.

use super::offsets::Offsets;
use crate::detect::{Detector, HISTORY, Loop, Shape};
use crate::options::{DetectorOptions, Settings};
use crate::quiet::Quiet;
use crate::sanitizer::Sink;

pub struct MarkupFlood {
    options: DetectorOptions,
    offsets: Offsets,
    /// Reads the raw text from this offset on.
    detector: Option<(usize, Box<Detector>)>,
}

impl MarkupFlood {
    pub fn new(settings: &Settings) -> Option<Self> {
        let options = settings.detector;
        options.enabled.then_some(Self {
            options,
            offsets: Offsets::default(),
            detector: None,
        })
    }

    #[inline]
    pub fn show(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        self.offsets.show(text);
        self.detector.is_some().then(|| self.read(text))?
    }

    #[inline]
    pub fn quiet(&self) -> Quiet {
        self.detector
            .as_ref()
            .map_or(Quiet::ENDLESS, |(_, it)| it.quiet())
    }

    pub fn hide(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let start = self.offsets.raw_len();
        self.detector
            .get_or_insert_with(|| (start, Box::new(Detector::cycles_only(self.options))));
        // Only a new stretch of markup forgets old ones, so that the split into deltas makes no difference.
        if self
            .offsets
            .markup()
            .next_back()
            .is_some_and(|last| last.end < start)
        {
            self.offsets.forget_before(start.saturating_sub(HISTORY));
        }
        self.offsets.hide(text);
        self.read(text)
    }

    fn read(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let (start, detector) = self.detector.as_mut()?;
        let mut found = detector.push(text)?;
        // A cycle with no markup in it is the other detector's to judge.
        if self.offsets.markup().next_back()?.end <= *start + found.cut {
            return None;
        }
        found.rule = "markup-flood";
        found.shape = Shape::Recurring;
        found.cut = self.offsets.to_shown(*start + found.cut);
        found.start = found.cut;
        found.at = self.offsets.to_shown(*start + found.at);
        Some(found)
    }
}
