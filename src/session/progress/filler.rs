//! Finds filler that grows from step to step: "OK. Let me go. OK." before each call, and more of it each time.
//!
//! No single response holds enough of it to be a loop, but the model copies it from its own history. The calls may
//! still make progress, so filler draws a nudge and never a stop. A fixed preamble does not grow, and a growing
//! checklist does not repeat itself, so neither counts.

use smallvec::SmallVec;

use super::memory::{Memory, fingerprint};
use super::words::tail;
use super::{Action, Step, Stuck, rule, sample};
use crate::units::trim;

/// How much of the end of the text, and of the reasoning, is read.
const TAIL_UNITS: usize = 800;
/// A longer sentence is no filler.
const SENTENCE_UNITS: usize = 48;
/// Text with fewer ends of sentences than one in this many units is not looked at.
const UNITS_PER_STOP: usize = 50;
/// A step is *thick* if it has this many filler sentences, and they are most of its sentences.
const THICK_SENTENCES: usize = 6;
/// It takes this many thick steps in a row, and this many more sentences in the last than in the first.
const THICK_STEPS: usize = 5;
const GROWTH: usize = 3;

#[derive(Default)]
pub struct Filler {
    sentences: Memory<448>,
    now: usize,
    thick_steps: usize,
    /// The filler sentences of the first thick step.
    first_count: usize,
    nudged: bool,
}

impl Filler {
    pub fn add(&mut self, step: &Step) -> Option<Stuck> {
        self.now += 1;
        let [in_text, in_reasoning] =
            [step.text, step.reasoning].map(|text| self.count(tail(text, TAIL_UNITS)));
        let count = in_text.max(in_reasoning);
        if count == 0 {
            (self.thick_steps, self.nudged) = (0, false);
            return None;
        }
        if self.thick_steps == 0 {
            self.first_count = count;
        }
        self.thick_steps += 1;
        if self.nudged || self.thick_steps < THICK_STEPS || count < self.first_count + GROWTH {
            return None;
        }
        self.nudged = true;
        Some(Stuck {
            action: Action::Nudge,
            rule: rule::FILLER,
            steps: self.thick_steps,
            sample: sample::of_text(if count == in_text {
                step.text
            } else {
                step.reasoning
            }),
        })
    }

    /// The number of filler sentences if the text is thick with them, or else 0.
    fn count(&mut self, text: &[u16]) -> usize {
        // This loop vectorises, and most texts go no further.
        let stops: u16 = text
            .iter()
            .map(|&unit| u16::from(ends_sentence(unit)))
            .sum();
        if usize::from(stops) + 1 < THICK_SENTENCES.max(text.len() / UNITS_PER_STOP) {
            return 0;
        }
        let mut short = SmallVec::<[&[u16]; 32]>::new();
        let mut sentences = 0;
        for sentence in text.split(|&unit| ends_sentence(unit)).map(trim) {
            sentences += usize::from(!sentence.is_empty());
            if (1..=SENTENCE_UNITS).contains(&sentence.len())
                && sentence.iter().all(|&unit| is_speech(unit))
            {
                short.push(sentence);
            }
        }
        if short.len() < THICK_SENTENCES {
            return 0;
        }
        // Sentences that were seen before, and those of them that were seen in this very step.
        let (mut familiar, mut doubled) = (0, 0);
        for sentence in short {
            let steps_ago = self.sentences.see(fingerprint(sentence), self.now);
            familiar += usize::from(steps_ago.is_some());
            doubled += usize::from(steps_ago == Some(0));
        }
        let is_thick =
            familiar >= THICK_SENTENCES && 3 * familiar >= 2 * sentences && 4 * doubled >= familiar;
        if is_thick { familiar } else { 0 }
    }
}

#[inline(always)]
fn ends_sentence(unit: u16) -> bool {
    const STOPS: [char; 8] = ['\n', '.', '!', '?', '。', '！', '？', '…'];
    STOPS
        .iter()
        .fold(false, |found, &stop| found | (unit == stop as u16))
}

/// Code, tables, lists and numbers are not speech.
fn is_speech(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(|character| {
        character.is_alphabetic() || matches!(character, ' ' | ',' | '\'' | '’' | '，' | '、' | '—')
    })
}
