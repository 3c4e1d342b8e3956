//! Takes loops and markup out of a block that is already complete.

use crate::guard::{Guard, Kind};
use crate::options::{Settings, Watch};
use crate::sanitizer::Leak;

pub struct Repair {
    /// No markup, one copy of each loop, and whatever came after it. May be blank.
    pub text: Vec<u16>,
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

/// Returns `None` for a healthy block.
pub fn repair(original: &[u16], kind: Kind, settings: &Settings) -> Option<Repair> {
    let mut guard = Guard::new(settings);
    let mut buffer = Vec::new();
    let mut text = guard.push(original, &mut buffer).to_vec();
    let report = guard.finish(&mut buffer);
    text.extend_from_slice(&buffer);
    let markup_at = (text.len() < original.len()).then(|| {
        text.iter()
            .zip(original)
            .take_while(|(a, b)| a == b)
            .count()
    });
    let watched = !matches!(
        (settings.watch, kind),
        (Watch::Text, Kind::Reasoning) | (Watch::Reasoning, Kind::Text)
    );
    let mut loops = Vec::new();
    if let Some(found) = guard.take_loop().filter(|_| watched) {
        let period = found.sample.len().min(found.cut);
        let end = (found.at..text.len())
            .find(|&i| text[i] != text[i - period])
            .unwrap_or(text.len());
        text.drain(found.cut..end);
        loops.push(LoopSpan {
            rule: found.rule,
            start: found.cut,
            end,
            sample: found.sample,
        });
    }
    (text.len() < original.len()).then_some(Repair {
        text,
        loops,
        leak: report.leak,
        markup: report.removed,
        markup_at,
    })
}
