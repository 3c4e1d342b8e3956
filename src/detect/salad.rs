//! Word salad: an endless chain of words with no punctuation, which often repeats nothing.

use super::Loop;
use super::extent::Shape;
use super::history::Recent;
use super::units::{class, joins_words};

/// In multiples of the base evidence. The longest honest run measured has 1,829 characters.
const EVIDENCE: usize = 4;
/// The run begins as an ordinary sentence, and this much of it is kept.
const KEPT_UNITS: usize = 300;
/// Longer "words" are an encoding or a gene.
const MAX_WORD_UNITS: usize = 40;

pub struct Salad {
    needed: usize,
    /// No run began before this.
    earliest: usize,
}

impl Salad {
    pub fn new(base_evidence: usize, start: usize) -> Self {
        Self {
            needed: EVIDENCE * base_evidence,
            earliest: start,
        }
    }

    /// Called after each stride.
    pub fn step(&mut self, recent: Recent) -> Option<Box<Loop>> {
        if recent.now() - self.earliest < self.needed {
            return None;
        }
        let length = recent
            .since(self.earliest)
            .iter()
            .rev()
            .take_while(|&&unit| joins_words(unit))
            .count();
        self.earliest = recent.now() - length;
        if length < self.needed {
            return None;
        }
        let run = recent.since(std::mem::replace(&mut self.earliest, recent.now()));
        let words = run
            .iter()
            .filter(|&&unit| !class(unit).is_letter() || class(unit).is_dense())
            .count();
        (words * MAX_WORD_UNITS >= length).then(|| {
            let cut = recent.boundary_from(recent.now() - length + KEPT_UNITS, usize::MAX);
            Loop::new("word-salad", cut, recent.since(cut), recent).shaped(Shape::Unpunctuated)
        })
    }
}
