//! Growing and reworded repeats: no period, but the same few phrases recombined, and next to nothing new.
//!
//! Stale grams add to a score and fresh ones take from it. Honest work reuses old text too, when it walks a chain of
//! names, lists moves or redrafts code. That text is not made of sentences, so it adds far less.

use super::Loop;
use super::grams::{Recurrence, STRIDE};
use super::history::Recent;
use super::layout::Layout;
use super::units::Makeup;

/// The score that makes a loop, in multiples of the base evidence.
const EVIDENCE: f64 = 3.0;
const FRESH_PENALTY: f64 = 2.0;

// What a stale gram adds.
const PROSE_GAIN: f64 = 1.0;
const FENCED_PROSE_GAIN: f64 = 0.75;
const LISTING_GAIN: f64 = 1.0 / 8.0;
const DATA_GAIN: f64 = 1.0 / 24.0;

/// How much text is looked at to tell prose from a listing.
const STYLE_SPAN: usize = 64;
const PROSE_LETTERS_PER_SIGN: usize = 8;
/// This many fresh strides in a row are new content, which a cut must keep.
const NEW_CONTENT_STRIDES: usize = 3;

pub struct Drift {
    needed: f64,
    score: f64,
    /// Where the text stopped saying anything new.
    stale_since: usize,
    fresh_strides: usize,
}

impl Drift {
    pub fn new(base_evidence: usize, start: usize) -> Self {
        Self {
            needed: EVIDENCE * base_evidence as f64,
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
        layout: &Layout,
    ) -> Option<Box<Loop>> {
        let is_fresh = seen.fresh as usize > STRIDE / 2;
        self.fresh_strides = if is_fresh { self.fresh_strides + 1 } else { 0 };
        if is_fresh && (self.score == 0.0 || self.fresh_strides >= NEW_CONTENT_STRIDES) {
            self.stale_since = recent.now();
        }
        let loss = FRESH_PENALTY * f64::from(seen.fresh);
        let stale = f64::from(seen.stale);
        if self.score + stale <= loss {
            self.score = 0.0;
            return None;
        }
        self.score = (self.score + stale * gain(recent.last(STYLE_SPAN), layout) - loss).max(0.0);
        (self.score >= self.needed).then(|| {
            let cut = recent.boundary_from(self.stale_since, usize::MAX);
            Loop::new("drift", cut, recent.since(cut), recent)
        })
    }
}

fn gain(text: &[u16], layout: &Layout) -> f64 {
    let makeup = Makeup::of(text);
    if makeup.is_blank() {
        FENCED_PROSE_GAIN
    } else if 4 * makeup.letters < text.len() {
        DATA_GAIN
    } else if 2 * makeup.letters < text.len() {
        LISTING_GAIN
    } else {
        let prose = makeup.letters as f64 / (PROSE_LETTERS_PER_SIGN * makeup.signs) as f64;
        (prose * prose * prose).clamp(
            LISTING_GAIN,
            if layout.in_fence() {
                FENCED_PROSE_GAIN
            } else {
                PROSE_GAIN
            },
        )
    }
}
