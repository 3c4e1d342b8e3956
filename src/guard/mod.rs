//! The sanitizer and the detectors over one block of text.
//!
//! The detectors read what the sanitizer shows, so a cut is an offset into the text that the caller has.

mod flood;
pub mod offsets;

use crate::detect::{Detector, History, Loop};
use crate::kind::Kind;
use crate::options::Settings;
use crate::quiet::Quiet;
use crate::sanitizer::{Report, Sanitizer, Sink};
use crate::units::NEWLINE;
use flood::MarkupFlood;

pub struct Guard {
    sanitizer: Option<Sanitizer>,
    /// Whether markup is taken out, or only reported.
    removes_markup: bool,
    watcher: Watcher,
}

impl Guard {
    /// The end of a line, which rules read, and what may start markup.
    pub fn waking_units() -> impl Iterator<Item = u16> {
        Sanitizer::WAKING_UNITS.into_iter().chain([NEWLINE])
    }

    pub fn new(settings: &Settings, kind: Kind) -> Self {
        Self {
            sanitizer: settings
                .dsml
                .enabled
                .then(|| Sanitizer::new(&settings.context)),
            removes_markup: settings.dsml.sanitize,
            watcher: Watcher {
                detector: Detector::new(settings, kind),
                unread: History::default(),
                flood: MarkupFlood::new(settings),
                found: None,
            },
        }
    }

    /// Returns the text that is safe to show now: `delta` itself if that is unchanged, else what it put in `buffer`.
    #[inline]
    pub fn push<'a>(&mut self, delta: &'a [u16], buffer: &'a mut Vec<u16>) -> &'a [u16] {
        match &mut self.sanitizer {
            Some(sanitizer) if self.removes_markup => {
                let mut output = Output::new(&mut self.watcher, delta, buffer);
                sanitizer.push(delta, &mut output);
                return output.shown();
            }
            Some(sanitizer) => sanitizer.push(delta, &mut Discard),
            None => {}
        }
        self.watcher.show(delta);
        delta
    }

    /// It holds for text without [`Self::waking_units`].
    #[inline]
    pub fn quiet(&self) -> Quiet {
        let Watcher {
            detector, flood, ..
        } = &self.watcher;
        if self.sanitizer.as_ref().is_some_and(Sanitizer::is_busy) {
            return Quiet::default();
        }
        let shown = detector.as_ref().map_or(Quiet::ENDLESS, Detector::quiet);
        shown.and(flood.as_ref().map_or(Quiet::ENDLESS, MarkupFlood::quiet))
    }

    /// Ends the block, and leaves in `tail` the held text that turned out to be ordinary.
    pub fn finish(&mut self, tail: &mut Vec<u16>) -> Report {
        let mut output = Output::new(&mut self.watcher, &[], tail);
        let report = match self.sanitizer.take() {
            Some(sanitizer) if self.removes_markup => sanitizer.finish(&mut output),
            Some(sanitizer) => sanitizer.finish(&mut Discard),
            None => Report::default(),
        };
        if let Some(found) = self.watcher.detector.as_mut().and_then(Detector::finish) {
            self.watcher.keep_earliest(found);
        }
        report
    }

    /// The end of what was shown: at least 2,048 units, or all of it.
    pub fn recent(&self) -> &[u16] {
        let Watcher {
            detector, unread, ..
        } = &self.watcher;
        detector.as_ref().map_or(unread.tail(), Detector::recent)
    }

    /// The first loop found since this was last called.
    #[inline]
    pub fn take_loop(&mut self) -> Option<Box<Loop>> {
        self.watcher.found.take()
    }
}

/// Looks for loops in what is shown and in what is hidden.
struct Watcher {
    detector: Option<Detector>,
    /// What was shown, if there is no detector to remember it.
    unread: History,
    flood: Option<MarkupFlood>,
    found: Option<Box<Loop>>,
}

impl Watcher {
    #[cold]
    fn keep_earliest(&mut self, found: Box<Loop>) {
        if self.found.as_ref().is_none_or(|kept| found.at < kept.at) {
            self.found = Some(found);
        }
    }
}

impl Sink for Watcher {
    #[inline]
    fn show(&mut self, text: &[u16]) {
        match &mut self.detector {
            Some(detector) => {
                if let Some(found) = detector.push(text) {
                    self.keep_earliest(found);
                }
            }
            None => self.unread.record(text),
        }
        if let Some(found) = self.flood.as_mut().and_then(|it| it.show(text)) {
            self.keep_earliest(found);
        }
    }

    fn hide(&mut self, text: &[u16]) {
        if let Some(found) = self.flood.as_mut().and_then(|it| it.hide(text)) {
            self.keep_earliest(found);
        }
    }
}

/// Collects what one call shows, with no copy when that is the delta itself.
struct Output<'w, 'a> {
    watcher: &'w mut Watcher,
    delta: &'a [u16],
    buffer: &'a mut Vec<u16>,
    whole: bool,
}

impl<'w, 'a> Output<'w, 'a> {
    fn new(watcher: &'w mut Watcher, delta: &'a [u16], buffer: &'a mut Vec<u16>) -> Self {
        buffer.clear();
        Self {
            watcher,
            delta,
            buffer,
            whole: false,
        }
    }

    fn shown(self) -> &'a [u16] {
        if self.whole || self.buffer == self.delta {
            self.delta
        } else {
            self.buffer
        }
    }
}

impl Sink for Output<'_, '_> {
    #[inline]
    fn show(&mut self, text: &[u16]) {
        self.watcher.show(text);
        if self.buffer.is_empty() && std::ptr::eq(text, self.delta) {
            self.whole = true;
        } else {
            self.buffer.extend_from_slice(text);
        }
    }

    fn hide(&mut self, text: &[u16]) {
        self.watcher.hide(text);
    }
}

struct Discard;

impl Sink for Discard {
    fn show(&mut self, _: &[u16]) {}
    fn hide(&mut self, _: &[u16]) {}
}
