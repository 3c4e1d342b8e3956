//! Phrase pools: a handful of filler phrases ("OK.", "Go.", "好。", "执行。") in shifting order.
//!
//! A phrase ends at a sentence stop or a line break. It is filler if it is short, holds only words, and comes again
//! within two windows. A pool is a window mostly of filler. A refrain or a quoted list comes again too, but in its
//! old order and only a few times, so the filler must also be shuffled or have many copies.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::Loop;
use super::history::Recent;
use super::layout::{Layout, Style};
use super::units::{Class, Makeup, character, class, count_values, trim};
use crate::options::DetectorOptions;

const MAX_FILLER_UNITS: usize = 48;
/// Two or three answers in any order ("Yes.", "No.") are data.
const MIN_DISTINCT: usize = 3;
const MANY_COPIES: usize = 5;
/// Shuffled phrases that are longer on average may be facts, gone through again in another order.
const BRIEF_LETTERS: usize = 17;
/// Chinese phrases can say more than that and still be filler, if they come a third time.
const SHORT_UNITS: usize = 16;
/// How many windows a pool must last where its phrases are list items, code or not sentences.
const PATIENT_WINDOWS: usize = 5;
/// How many windows back a cut can go.
const REMEMBERED_WINDOWS: usize = 8;
/// A cut leaves at most this many phrases of a shuffled pool, since what is left gets imitated.
const KEPT_PHRASES: usize = 2;

#[derive(Clone, Copy, Default)]
struct Phrase {
    start: usize,
    end: usize,
    /// Of its letters; 0 if it cannot be filler.
    hash: u32,
    /// A whole sentence of prose, with no value in it. Known only once the phrase recurs.
    is_sentence: bool,
    /// Which copy it is, from 1.
    copy: usize,
    recurs: bool,
    /// It follows another phrase than it did the last time.
    is_reordered: bool,
}

pub struct Pool {
    window: usize,
    min_filler: usize,
    /// Newest first.
    phrases: VecDeque<Phrase>,
    phrase_start: usize,
    /// How many phrases in the window recur.
    filler: usize,
    /// How many of the last two windows' hashes end in each byte: most phrases need no search.
    endings: [u16; 256],
    /// For how many phrases the window has been a pool.
    streak: usize,
}

impl Pool {
    pub fn new(options: &DetectorOptions, start: usize) -> Self {
        let window = options.pool_window;
        Self {
            window,
            min_filler: (window as f64 * options.pool_min_coverage).ceil() as usize,
            phrases: VecDeque::new(),
            phrase_start: start,
            filler: 0,
            endings: [0; 256],
            streak: 0,
        }
    }

    /// Called with the stop or line break that ends `recent`.
    pub fn end_phrase(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let (start, end) = (
            std::mem::replace(&mut self.phrase_start, recent.now()),
            recent.now(),
        );
        let text = recent.since(start);
        let Some(hash) = filler_hash(text, recent.slice(0..start).last().copied()) else {
            // White space and closing signs belong to the phrase before them.
            if let Some(last) = self.phrases.front_mut() {
                last.end = end;
            }
            return None;
        };
        let phrase = Phrase {
            start,
            end,
            hash,
            copy: 1,
            ..Phrase::default()
        };
        self.add(phrase, || {
            ends_sentence(text) && count_values(text) == 0 && layout.style(recent) == Style::Prose
        });
        if self.filler < self.min_filler {
            self.streak = 0;
            return None;
        }
        self.judge(recent)
    }

    fn add(&mut self, mut phrase: Phrase, is_sentence: impl Fn() -> bool) {
        let leaves_window = self.phrases.get(self.window - 1);
        self.filler -= usize::from(leaves_window.is_some_and(|it| it.recurs));
        if let Some(forgotten) = self.phrases.get(2 * self.window) {
            self.endings[forgotten.hash as usize % 256] -= 1;
        }
        let ending = &mut self.endings[phrase.hash as usize % 256];
        *ending += 1;
        if phrase.hash != 0
            && *ending > 1
            && let Some(age) = self
                .phrases
                .iter()
                .take(2 * self.window)
                .position(|it| it.hash == phrase.hash)
        {
            phrase.recurs = true;
            phrase.is_sentence = is_sentence();
            phrase.copy += self.phrases[age].copy;
            phrase.is_reordered = self
                .phrases
                .get(age + 1)
                .is_some_and(|before| before.hash != self.phrases[0].hash);
            let was_counted = std::mem::replace(&mut self.phrases[age].recurs, true);
            self.phrases[age].is_sentence |= !was_counted && phrase.is_sentence;
            self.filler += 1 + usize::from(!was_counted && age < self.window - 1);
        }
        self.phrases.truncate(REMEMBERED_WINDOWS * self.window);
        self.phrases.push_front(phrase);
    }

    #[cold]
    fn judge(&mut self, recent: Recent) -> Option<Box<Loop>> {
        let filler = || self.phrases.iter().take(self.window).filter(|it| it.recurs);
        let mut distinct = Vec::from_iter(filler());
        distinct.sort_by_key(|it| it.hash);
        distinct.dedup_by_key(|it| it.hash);
        let is_shuffled = 3 * filler().filter(|it| it.is_reordered).count() >= self.filler;
        let most =
            |test: fn(&Phrase) -> bool| 2 * filler().filter(|it| test(it)).count() > self.filler;
        let are_sentences = most(|it| it.is_sentence);
        let mean = |measure: &dyn Fn(&Phrase) -> usize| {
            distinct.iter().map(|it| measure(it)).sum::<usize>() / distinct.len()
        };
        let is_idle = mean(&|it| Makeup::of(recent.slice(it.start..it.end)).letters)
            <= BRIEF_LETTERS
            || mean(&|it| it.end - it.start) <= SHORT_UNITS && most(|it| it.copy >= 3);
        let is_pool = distinct.len() >= MIN_DISTINCT
            && (self.filler >= MANY_COPIES * distinct.len() || is_shuffled && is_idle);
        self.streak = if is_pool { self.streak + 1 } else { 0 };
        if self.streak
            <= if are_sentences {
                0
            } else {
                (PATIENT_WINDOWS - 1) * self.window
            }
        {
            return None;
        }
        distinct.sort_by_key(|it| it.start);
        let sample = Vec::from_iter(
            distinct
                .iter()
                .flat_map(|it| recent.slice(it.start..it.end))
                .copied(),
        );
        let kept = if is_shuffled {
            KEPT_PHRASES
        } else {
            distinct.len()
        };
        Some(Loop::new(
            "phrase-pool",
            self.cut(recent, kept),
            trim(&sample),
            recent,
        ))
    }

    /// Goes back to where filler took over, and keeps the phrases from there until one comes again.
    fn cut(&self, recent: Recent, most_kept: usize) -> usize {
        let (mut balance, mut best, mut oldest) = (0, 0, 0);
        for (age, phrase) in self.phrases.iter().enumerate() {
            // The more a fresh phrase says, the more filler it takes to outweigh it.
            balance += if phrase.recurs {
                1
            } else {
                -1 - (phrase.end - phrase.start) as isize / 8
            };
            if balance > best {
                (best, oldest) = (balance, age);
            }
        }
        let mut age = oldest;
        let is_new = |age: usize| {
            self.phrases
                .range(age + 1..=oldest)
                .all(|it| it.hash != self.phrases[age].hash)
        };
        while age > 0 && oldest - age + 1 < most_kept && is_new(age - 1) {
            age -= 1;
        }
        recent.boundary_from(self.phrases[age].end, MAX_FILLER_UNITS)
    }
}

/// `None` for a piece with no words or numbers, 0 for a phrase that cannot be filler.
fn filler_hash(text: &[u16], before: Option<u16>) -> Option<u32> {
    // A dot between letters, as in a file or module name, ends no phrase.
    let is_glued = before == Some(b'.'.into())
        && text
            .first()
            .is_some_and(|&first| first < 0x80 && class(first).is_letter());
    if text.len() > MAX_FILLER_UNITS || is_glued {
        return Some(0);
    }
    let (mut hash, mut classes) = (0u64, Class::default());
    for &unit in text {
        let class = class(unit);
        hash = select_unpredictable(
            class.is_letter(),
            hash.rotate_left(7) ^ u64::from(unit),
            hash,
        );
        classes = classes.with(class);
    }
    if classes.is_digit() || classes.is_symbol() && classes.is_letter() {
        return Some(0);
    }
    let mixed = (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    classes.is_letter().then_some(mixed)
}

fn ends_sentence(text: &[u16]) -> bool {
    trim(text)
        .last()
        .is_some_and(|&last| class(last).is_stop() || matches!(character(last), ')' | '）'))
}
