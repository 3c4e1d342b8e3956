//! What is wrong with one block of text, and what it should be instead.

use std::ops::Range;

use serde::Serialize;

use super::Cleaner;
use crate::guard::offsets::Offsets;
use crate::kind::Kind;
use crate::options::Settings;
use crate::response::marker::{with_markers, wording};
use crate::response::repair::repair;
use crate::units::{self, NEWLINE, is_blank};

const EXCERPT_UNITS: usize = 120;
const CONTEXT_UNITS: usize = 40;
/// Bounds `mended`. A marker can be longer than what it replaces, so the passes are not sure to shorten the text.
const MAX_PASSES: usize = 64;

/// One loop, or all the markup of one block. Offsets and lengths are UTF-16 units.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub r#type: Fault,
    /// As in the incident log: the loop's rule, or `dsml:` and the kind of leak.
    pub rule: String,
    pub kind: &'static str,
    /// Absent in a plain text.
    #[serde(flatten)]
    pub origin: Option<Origin>,
    /// The line of the block on which the cut falls.
    pub line: usize,
    pub cut: usize,
    pub removed_chars: usize,
    /// The end of the text before the cut.
    pub before: String,
    /// What repeats, or the start of the markup.
    pub excerpt: String,
    /// The start of the text that is kept after it.
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Loop,
    Leak,
}

/// The message and block that a finding is in.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    pub seq: u64,
    pub turn: Option<u64>,
    pub step: Option<u64>,
    pub block: usize,
    /// Milliseconds since 1970.
    pub time: Option<i64>,
    pub model: String,
}

/// Lists what cleaning would take out of `text`.
pub fn examine(text: &[u16], kind: Kind, settings: &Settings) -> Vec<Finding> {
    let Some(repair) = repair(text, kind, settings) else {
        return Vec::new();
    };
    let offsets = match repair.markup_at {
        Some(_) => Offsets::of(text, &settings.context),
        None => Offsets::default(),
    };
    let mut spans = Vec::new();
    let mut looped = 0;
    for span in &repair.loops {
        looped += span.end - span.start;
        let cut = offsets.to_raw(span.start)..offsets.to_raw(span.end);
        spans.push((
            cut,
            Fault::Loop,
            span.rule.to_owned(),
            span.end - span.start,
            &span.sample,
        ));
    }
    if let Some(cut) = repair.markup_at {
        let removed = text.len().saturating_sub(repair.text.len() + looped);
        let cut = cut..offsets.markup().next().map_or(cut, |first| first.end);
        spans.push((
            cut,
            Fault::Leak,
            format!("dsml:{}", repair.leak.as_str()),
            removed,
            &repair.markup,
        ));
    }
    spans.sort_by_key(|(cut, ..)| cut.start);

    let (mut line, mut counted) = (1, 0);
    let findings = spans
        .into_iter()
        .map(|(cut, r#type, rule, removed_chars, sample)| {
            let (cut, rest) = (cut.start.min(text.len()), &text[cut.end.min(text.len())..]);
            line += text[counted..cut]
                .iter()
                .filter(|&&it| it == NEWLINE)
                .count();
            counted = cut;
            Finding {
                r#type,
                rule,
                kind: kind.as_str(),
                origin: None,
                line,
                cut,
                removed_chars,
                before: whole_characters(&text[cut.saturating_sub(CONTEXT_UNITS)..cut]),
                excerpt: excerpt(sample),
                after: whole_characters(units::start(rest, CONTEXT_UNITS)),
            }
        });
    findings.collect()
}

pub(super) fn excerpt(sample: &[u16]) -> String {
    whole_characters(units::start(sample, EXCERPT_UNITS))
}

/// Drops lone surrogates.
fn whole_characters(units: &[u16]) -> String {
    char::decode_utf16(units.iter().copied())
        .flatten()
        .collect()
}

/// The text that a block should have, or `None` if it is healthy. Never blank: providers refuse empty blocks.
pub fn mended(text: &[u16], kind: Kind, cleaner: &Cleaner) -> Option<Vec<u16>> {
    // A marker shifts what the rules see around it, which now and then uncovers a few more copies.
    let again = |last: &Vec<u16>| mended_once(last, kind, cleaner);
    let passes = std::iter::successors(mended_once(text, kind, cleaner), again);
    passes.take(MAX_PASSES).last()
}

fn mended_once(text: &[u16], kind: Kind, cleaner: &Cleaner) -> Option<Vec<u16>> {
    let repair = repair(text, kind, &cleaner.settings)?;
    // The user has read the answer, and must be able to see that a part of it is gone.
    let kept = match kind {
        Kind::Text if !repair.loops.is_empty() && !is_blank(&repair.text) => {
            with_markers(&repair.shown, &repair.loops, cleaner.language)
        }
        _ => repair.text,
    };
    if is_blank(&kept) {
        return Some(units::of(&wording(text.len(), cleaner.language)));
    }
    Some(kept)
}

/// The smallest stretch of `old` that has to be replaced to give `new`, and what replaces it.
pub fn difference<'a>(old: &[u16], new: &'a [u16]) -> (Range<usize>, &'a [u16]) {
    let continues_pair = |at: usize| {
        new.get(at)
            .is_some_and(|unit| (0xdc00..0xe000).contains(unit))
    };
    let mut head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    head -= usize::from(head > 0 && continues_pair(head));
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    let mut tail = ends.take_while(|(a, b)| a == b).count();
    tail -= usize::from(tail > 0 && continues_pair(new.len() - tail));
    (head..old.len() - tail, &new[head..new.len() - tail])
}
