//! Takes loops and markup out of a block that is already complete.
//!
//! A live stream is stopped at its first loop. A stored one ran on, and one loop in ten ends by itself, so here each
//! loop is followed to its end and the text after it is kept. From an answer only copies are taken.

use super::marker::without;
use crate::detect::{Detector, Loop};
use crate::guard::Guard;
use crate::kind::Kind;
use crate::options::Settings;
use crate::sanitizer::{Leak, Report};

pub struct Repair {
    /// No markup, one copy of each loop, and whatever came after it. May be blank.
    pub text: Vec<u16>,
    /// The block without its markup and with its loops: the text that `loops` refer to.
    pub shown: Vec<u16>,
    /// In order, and apart from each other.
    pub loops: Vec<LoopSpan>,
    pub leak: Leak,
    pub markup: Vec<u16>,
    /// Where the first markup stood.
    pub markup_at: Option<usize>,
}

/// A removed repetition, placed in the text without its markup.
pub struct LoopSpan {
    pub rule: &'static str,
    pub start: usize,
    pub end: usize,
    pub sample: Vec<u16>,
}

/// The detector is fed this much at a time, so that it does not read far past a loop.
const STEP_UNITS: usize = 32;

/// Returns `None` for a healthy block, which the result of a repair always is.
pub fn repair(original: &[u16], kind: Kind, settings: &Settings) -> Option<Repair> {
    let mut repair = repair_once(original, kind, settings)?;
    // With a loop gone, its two sides meet and can make another.
    while let Some(again) = repair_once(&repair.text, kind, settings) {
        repair.text = again.text;
        for span in again.loops.into_iter().rev() {
            insert_later_span(&mut repair.loops, span);
        }
    }
    Some(repair)
}

fn repair_once(original: &[u16], kind: Kind, settings: &Settings) -> Option<Repair> {
    let mut guard = Guard::new(settings, kind);
    let (mut buffer, mut tail) = (Vec::new(), Vec::new());
    let shown = guard.push(original, &mut buffer);
    let Report { leak, removed, .. } = guard.finish(&mut tail);
    let first = guard.take_loop().filter(|_| settings.watch.covers(kind));
    let has_markup = shown.len() + tail.len() < original.len();
    if first.is_none() && !has_markup {
        return None;
    }
    let clean = [shown, &tail].concat();
    let loops = first.map_or_else(Vec::new, |first| loop_spans(&clean, *first, kind, settings));
    let text = without(&clean, &loops);
    let same_start = clean.iter().zip(original).take_while(|(a, b)| a == b);
    let markup_at = has_markup.then(|| same_start.count());
    (text.len() < original.len()).then_some(Repair {
        text,
        shown: clean,
        loops,
        leak,
        markup: removed,
        markup_at,
    })
}

/// Every loop of `text`. The caller gives the `first`, which may be a flood of markup that `text` no longer shows.
fn loop_spans(text: &[u16], first: Loop, kind: Kind, settings: &Settings) -> Vec<LoopSpan> {
    let mut spans = Vec::<LoopSpan>::new();
    let Some(mut detector) = Detector::new(settings, kind) else {
        return spans;
    };
    let (mut next, mut read, mut read_before) = (Some(first), 0, 0);
    while let Some(found) = next {
        let end = found.end(text);
        // The search for the originals of its lines goes back only to the previous loop, which keeps the cost linear.
        let removable = found.removable(text, read_before.min(found.start), end, kind);
        let resume = end.max(found.at).max(read);
        read_before = resume;
        detector.pass_over(&text[read..resume]);
        read = resume;
        spans.extend(removable.into_iter().map(|place| LoopSpan {
            rule: found.rule,
            start: place.start,
            end: place.end,
            sample: found.sample.clone(),
        }));
        let in_steps = text[resume..].chunks(STEP_UNITS).find_map(|step| {
            read += step.len();
            detector.push(step)
        });
        next = in_steps.or_else(|| detector.finish()).map(|found| *found);
    }
    spans
}

/// Adds `span`, whose offsets refer to the text with `spans` already removed. It replaces the spans that it covers.
fn insert_later_span(spans: &mut Vec<LoopSpan>, mut span: LoopSpan) {
    let (mut before, mut covered) = (0, 0);
    for earlier in spans.iter() {
        let length = earlier.end - earlier.start;
        if earlier.start <= span.start {
            (span.start, before) = (span.start + length, before + 1);
        } else if earlier.start < span.end {
            covered += 1;
        } else {
            break;
        }
        span.end += length;
    }
    spans.splice(before..before + covered, [span]);
}
