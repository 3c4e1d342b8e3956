//! Growing and reworded repeats: no period, but the same few phrases recombined, and next to nothing new.
//!
//! Stale grams add to a score and fresh ones take from it. Honest work reuses old text too, when it walks a chain of
//! names, lists moves or redrafts code. That text is not made of sentences, so it adds far less.

use std::ops::Range;

use super::Loop;
use super::grams::{Recurrence, STRIDE};
use super::history::Recent;
use super::layout::{Layout, Style};
use super::units::{Makeup, class, count_values, has_clause};

/// The score that makes a loop, in multiples of the base evidence.
const EVIDENCE: f64 = 1.75;

// What a fresh gram takes away.
const PENALTY: f64 = 2.0;
/// A new number in an old sentence makes ten grams fresh, and says little.
const NEW_NUMBER_PENALTY: f64 = 0.5;

// What a stale gram adds.
const PROSE_GAIN: f64 = 1.0;
const CODE_GAIN: f64 = 0.5;
const LISTING_GAIN: f64 = 1.0 / 16.0;
const DATA_GAIN: f64 = 1.0 / 32.0;
/// What any unit of a blank stretch adds.
const BLANK_GAIN: f64 = 1.5;

/// How much text is looked at to tell prose from a listing.
const STYLE_SPAN: usize = 64;
/// Small letters per sign, digit or capital: a listing has up to the first, prose from the second.
const LETTERS_PER_SIGN: Range<f64> = 3.0..5.0;
/// Text with no clause and this many values in two such spans is a listing too, like the moves of a puzzle.
const LISTING_VALUES: usize = 9;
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
        // The cells of a table are padded to the width of the widest.
        let is_blank = recent
            .last(STYLE_SPAN)
            .iter()
            .rev()
            .all(|&unit| class(unit).is_space())
            && layout.style(recent) != Style::Table;
        let is_fresh = seen.fresh as usize > STRIDE / 2 && !is_blank;
        self.fresh_strides = if is_fresh { self.fresh_strides + 1 } else { 0 };
        if is_fresh && (self.score == 0.0 || self.fresh_strides >= NEW_CONTENT_STRIDES) {
            self.stale_since = recent.now();
        }
        let (stale, fresh) = (f64::from(seen.stale), f64::from(seen.fresh));
        self.score = if is_blank {
            self.score + BLANK_GAIN * STRIDE as f64
        } else if self.score + stale <= NEW_NUMBER_PENALTY * fresh {
            // Most strides cannot lift the score whatever they are made of, and are spared a closer look.
            0.0
        } else {
            (self.score + change(stale, fresh, recent, layout)).max(0.0)
        };
        (self.score >= self.needed).then(|| {
            let cut = recent.boundary_from(self.stale_since, usize::MAX);
            Loop::new("drift", cut, recent.since(cut), recent)
        })
    }
}

fn change(stale: f64, fresh: f64, recent: Recent, layout: &Layout) -> f64 {
    let makeup = Makeup::of(recent.last(STYLE_SPAN));
    let gain = gain(&makeup, recent, layout);
    let penalty = if makeup.digits > 0 && gain >= CODE_GAIN {
        NEW_NUMBER_PENALTY
    } else {
        PENALTY
    };
    gain * stale - penalty * fresh
}

/// The more the text looks like sentences, the more a stale gram adds.
fn gain(makeup: &Makeup, recent: Recent, layout: &Layout) -> f64 {
    let letters = makeup.letters - makeup.capitals;
    let context = recent.last(2 * STYLE_SPAN);
    if letters < STYLE_SPAN / 4 {
        return DATA_GAIN;
    }
    if letters < STYLE_SPAN / 2 {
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
