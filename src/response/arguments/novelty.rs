//! Runaways that are not exactly periodic, told by how long the text has brought nothing new.
//!
//! - A pool draws its lines or sentences from a small set, in any order.
//! - A runaway has lines that differ, but no new word: a counter, a growing line, numbers without end. A seed file
//!   looks the same until it ends, so the bound is far beyond what a model writes in one call.
//! - One short line, hundreds of times, is a cycle that is over before `cycle` has its evidence.
//!
//! Lines and words are remembered by hash in small tables. What they forget counts as new, which only delays a report.

use std::hint::select_unpredictable;

use super::window::Window;
use super::{Finding, MAX_SAMPLE_UNITS, STRIDE};

const POOL_UNITS: usize = 40_000;
const RUNAWAY_UNITS: usize = 150_000;
/// Each new line or word excuses this many units, so that a rare one does not start the count again.
const NOVELTY_UNITS: usize = 2_000;
const MAX_LINE_COPIES: usize = 512;
/// Words are not read before this offset: most calls end sooner, and the bound is far off.
const WORDS_FROM: usize = 16_384;

const SLOT_BITS: u32 = 11;
const MIX: u32 = 0x9e37_79b1;

#[derive(Default)]
pub struct Novelty {
    phrases: Staleness,
    words: Staleness,
    /// The hash and the start of the unfinished line or sentence.
    phrase: (u32, usize),
    /// The hash of the last line or sentence, and how often in a row it came.
    repeated: (u32, usize),
    /// The hash of the unfinished word; 0 between words.
    word: u32,
}

/// A set of hashes, and for how many units it has hardly grown.
#[derive(Default)]
struct Staleness {
    slots: Vec<u32>,
    units: usize,
}

impl Staleness {
    fn note(&mut self, hash: u32) {
        if self.slots.is_empty() {
            self.slots = vec![0; 1 << SLOT_BITS];
        }
        // Two slots to a hash, so that two members of a small pool do not keep pushing each other out.
        let index = (hash.wrapping_mul(MIX) >> (u32::BITS - SLOT_BITS)) as usize & !1;
        let pair = &mut self.slots[index..index + 2];
        if (pair[0] != hash) & (pair[1] != hash) {
            (pair[0], pair[1]) = (hash, pair[0]);
            self.units = self.units.saturating_sub(NOVELTY_UNITS);
        }
    }
}

impl Novelty {
    /// Reads the window from the offset `from`, which is at most a stride back. The latest string began at
    /// `string_start`.
    pub fn read<'a>(
        &mut self,
        window: &'a Window,
        from: usize,
        string_start: usize,
    ) -> Option<Finding<'a>> {
        if let Some(line) = self.read_phrases(window, from) {
            return Some(Finding("arguments:cycle", line));
        }
        // The new text of an edit repeats the old, so a pool is counted within one string.
        self.phrases.units = self.phrases.units.min(window.end() - string_start);
        if from >= WORDS_FROM {
            self.read_words(window.since(from));
        }
        let rule = if self.phrases.units >= POOL_UNITS {
            "arguments:pool"
        } else if self.words.units >= RUNAWAY_UNITS {
            "arguments:runaway"
        } else {
            return None;
        };
        Some(Finding(rule, window.last(MAX_SAMPLE_UNITS)))
    }

    /// Returns a line that has come too often in a row.
    fn read_phrases<'a>(&mut self, window: &'a Window, from: usize) -> Option<&'a [u16]> {
        let (mut hash, mut start) = self.phrase;
        for (&unit, end) in window.since(from).iter().zip(from + 1..) {
            hash = extend(hash, unit);
            if class(unit) != Class::Stop || !ends_phrase(window, end) {
                continue;
            }
            let length = end - std::mem::replace(&mut start, end);
            let hash = std::mem::take(&mut hash);
            // Only a finished phrase is known to be old. One very long line must not count as a pool.
            self.phrases.units += length.min(NOVELTY_UNITS);
            self.phrases.note(hash);
            // Blank lines do not interrupt the copies.
            if length > "\r\n".len() {
                let (last, copies) = self.repeated;
                self.repeated = (hash, if hash == last { copies + 1 } else { 1 });
                if self.repeated.1 == MAX_LINE_COPIES {
                    let line = window.since(end - length);
                    let line = &line[..line.len() - (window.end() - end)];
                    if is_remark(line) {
                        return Some(line);
                    }
                }
            }
        }
        self.phrase = (hash, start);
        None
    }

    fn read_words(&mut self, text: &[u16]) {
        // Words end at no predictable place, so they are collected without a branch.
        let (mut words, mut count) = ([0; STRIDE], 0);
        let mut word = self.word;
        for &unit in text {
            let is_letter = class(unit) == Class::Letter;
            words[count % STRIDE] = word;
            count += usize::from(!is_letter & (word != 0));
            word = select_unpredictable(is_letter, extend(word, unit), 0);
        }
        self.word = word;
        self.words.units += text.len();
        for &word in &words[..count] {
            self.words.note(word);
        }
    }
}

fn extend(hash: u32, unit: u16) -> u32 {
    hash.wrapping_mul(33).wrapping_add(unit.into())
}

/// Whether the stop before the offset `end` ends a line or a sentence, as those of `0.5` and of a board do not.
fn ends_phrase(window: &Window, end: usize) -> bool {
    match *window.since(end.saturating_sub(2)) {
        [before, 0x21..0x80, ..] => class(before) == Class::Letter,
        _ => true,
    }
}

/// Whether a line is a comment or a sentence. An item of data, such as `0`, `null,` or `nop`, has one word at most.
fn is_remark(line: &[u16]) -> bool {
    let line = String::from_utf16_lossy(line);
    let line = line.trim();
    let has_letter = |part: &str| part.contains(char::is_alphabetic);
    let is_comment = ["#", "//", "/*", "--", "<!--", ";", "%"]
        .iter()
        .any(|opener| line.starts_with(opener));
    let is_speech = line.split(' ').filter(|part| has_letter(part)).count() > 1
        || line.chars().filter(|&it| it >= '\u{3040}').count() > 3;
    has_letter(line) && (is_comment || is_speech && !line.ends_with(','))
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Other,
    Letter,
    Stop,
}

#[inline]
fn class(unit: u16) -> Class {
    static CLASSES: [Class; 1 << 16] = {
        let mut classes = [Class::Other; 1 << 16];
        let mut unit = 0;
        while unit < classes.len() {
            classes[unit] = match char::from_u32(unit as u32) {
                Some('\n' | '.' | '!' | '?' | '。' | '！' | '？') => Class::Stop,
                // A counter may be written in Chinese numerals.
                Some('零' | '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九') => {
                    Class::Other
                }
                Some('十' | '百' | '千' | '万') => Class::Other,
                Some('A'..='Z' | 'a'..='z' | '\u{c0}'..='\u{1fff}' | '\u{3040}'..='\u{d7a3}') => {
                    Class::Letter
                }
                _ => Class::Other,
            };
            unit += 1;
        }
        classes
    };
    CLASSES[usize::from(unit)]
}
