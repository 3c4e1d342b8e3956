//! Growing and reworded repeats: no period, but the same few phrases recombined, and next to nothing new.
//!
//! Stale grams add to a score and fresh ones take from it. Honest work reuses old text too, when it walks a chain of
//! names, lists moves or redrafts code. That text is not made of sentences, so it adds far less.
//!
//! A list whose members differ in one word is stale too. So a high score is a loop only if the [`Ledger`] agrees that
//! whole sentences come round again. The ledger alone finds paragraphs that circle too widely for the grams.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::Loop;
use super::grams::{Grams, Recurrence, STRIDE};
use super::history::Recent;
use super::layout::{Layout, Style};
use super::ledger::Ledger;
use super::lull::Lull;
use super::units::{Makeup, count_values, has_clause};
use crate::kind::Kind;

// In multiples of the base evidence.
/// The score that makes a loop, if the ledger has `REPEATED_EVIDENCE`.
const SCORE_EVIDENCE: f64 = 1.75;
const REPEATED_EVIDENCE: usize = 1;
/// The score that makes a loop of reasoning whose sentences differ, unless they are an enumeration. An answer of that
/// kind waits for the backstop.
const REWORDED_SCORE_EVIDENCE: f64 = 2.5;
/// What the ledger needs on its own.
const CIRCLING_EVIDENCE: usize = 5;

/// What a fresh gram takes away.
const PENALTY: f64 = 2.0;

// What a stale gram adds.
const PROSE_GAIN: f64 = 1.0;
const CODE_GAIN: f64 = 0.5;
const LISTING_GAIN: f64 = 1.0 / 16.0;

/// How much text is looked at to tell prose from a listing.
const STYLE_SPAN: usize = 64;
/// With fewer small letters than these in that span, it is a listing.
const LISTING_LETTERS: usize = STYLE_SPAN / 2;
/// Small letters per sign, digit or capital: a listing has up to the first, prose from the second.
const LETTERS_PER_SIGN: Range<f64> = 3.0..5.0;
/// Text with no clause and this many values in two such spans is a listing too, like the moves of a puzzle.
const LISTING_VALUES: usize = 9;
/// This many fresh strides in a row are new content, which a cut must keep.
const NEW_CONTENT_STRIDES: usize = 3;
/// The ledger is asked once in this many units.
const LEDGER_INTERVAL: usize = 4 * STRIDE;

pub struct Drift {
    base_evidence: usize,
    kind: Kind,
    ledger: Ledger,
    score: f64,
    /// Where the text stopped saying anything new.
    stale_since: usize,
    fresh_strides: usize,
}

impl Drift {
    pub fn new(base_evidence: usize, kind: Kind, start: usize) -> Self {
        Self {
            base_evidence,
            kind,
            ledger: Ledger::default(),
            score: 0.0,
            stale_since: start,
            fresh_strides: 0,
        }
    }

    /// Called after each stride.
    pub fn step(
        &mut self,
        recent: Recent,
        seen: &Recurrence,
        grams: &Grams,
        lull: &Lull,
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        let is_fresh = seen.fresh as usize > STRIDE / 2;
        self.fresh_strides = select_unpredictable(is_fresh, self.fresh_strides + 1, 0);
        let is_news =
            is_fresh & ((self.score == 0.0) | (self.fresh_strides >= NEW_CONTENT_STRIDES));
        self.stale_since = select_unpredictable(is_news, recent.now(), self.stale_since);
        self.score = self.score_after(recent, seen, grams, layout);
        let is_stale = self.score >= SCORE_EVIDENCE * self.base_evidence as f64;
        let may_circle = lull.length() >= CIRCLING_EVIDENCE * self.base_evidence;
        if !(is_stale | may_circle) || is_fresh || !recent.now().is_multiple_of(LEDGER_INTERVAL) {
            return None;
        }
        let cut = recent.boundary_from(self.loop_start(is_stale, recent)?, usize::MAX);
        Some(Loop::new("drift", cut, recent.since(cut), recent))
    }

    /// Most strides cannot lift the score whatever they are made of, and are spared a closer look.
    #[inline]
    fn score_after(
        &self,
        recent: Recent,
        seen: &Recurrence,
        grams: &Grams,
        layout: &Layout,
    ) -> f64 {
        let penalty = PENALTY * f64::from(seen.fresh);
        if self.score + f64::from(STRIDE as u32 - seen.fresh) <= penalty {
            return 0.0;
        }
        let stale = f64::from(grams.count_stale(recent.now()));
        if self.score + stale <= penalty {
            return 0.0;
        }
        (self.score + gain(recent, layout) * stale - penalty).max(0.0)
    }

    fn loop_start(&mut self, is_stale: bool, recent: Recent) -> Option<usize> {
        self.ledger.catch_up(recent);
        let Ledger {
            repeated, since, ..
        } = self.ledger;
        let needed = if is_stale {
            REPEATED_EVIDENCE
        } else {
            CIRCLING_EVIDENCE
        };
        if repeated >= needed * self.base_evidence {
            return Some(since);
        }
        let is_reworded = self.score >= REWORDED_SCORE_EVIDENCE * self.base_evidence as f64
            && !self.ledger.is_enumerating();
        (is_reworded && self.kind == Kind::Reasoning).then_some(self.stale_since)
    }
}

/// The more the text looks like sentences, the more a stale gram adds.
fn gain(recent: Recent, layout: &Layout) -> f64 {
    let makeup = Makeup::of(recent.last(STYLE_SPAN));
    let letters = makeup.letters - makeup.capitals;
    let context = recent.last(2 * STYLE_SPAN);
    if letters < LISTING_LETTERS {
        return LISTING_GAIN;
    }
    let most = match layout.style(recent) {
        Style::Code => CODE_GAIN,
        _ => PROSE_GAIN,
    };
    if has_clause(context) {
        return most;
    }
    if count_values(context) >= LISTING_VALUES {
        return LISTING_GAIN;
    }
    let Range { start, end } = LETTERS_PER_SIGN;
    let ratio = letters as f64 / (makeup.signs + makeup.capitals) as f64;
    ((ratio - start) / (end - start)).clamp(LISTING_GAIN, most)
}
