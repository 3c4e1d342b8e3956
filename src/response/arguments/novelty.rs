//! Runaways that are not exactly periodic, told by how long the text has brought nothing new.
//!
//! - A pool draws its lines or sentences from a small set, in any order.
//! - A runaway has lines that differ, but no new word: a counter, a growing line, numbers without end. A seed file
//!   looks the same until it ends, so the bound is far beyond what a model writes in one call.
//! - One short comment or sentence, hundreds of times, is reported here too. It can be too short in all for `cycle`.
//!
//! Lines and words are remembered by hash in small tables. What they forget counts as new, which only delays a report.

use super::window::Window;
use super::{CYCLE_RULE, Finding, STRIDE};
use crate::units::{MAX_SAMPLE_UNITS, fingerprint};

const POOL_UNITS: usize = 40_000;
const RUNAWAY_UNITS: usize = 150_000;
/// Each new line or word takes this many units off the count. Resetting it would let a rare new word hide a runaway.
const NOVELTY_UNITS: usize = 2_000;
const MAX_LINE_COPIES: usize = 512;
/// A runaway shows in any part of it, so words are read in only one of this many strides.
const STRIDES_PER_SAMPLE: usize = 8;

const SLOTS: usize = 2_048;

#[derive(Default)]
pub struct Novelty {
    phrases: Staleness,
    words: Staleness,
    /// Where the unfinished line or sentence began.
    phrase_start: usize,
    /// The hash of the last line or sentence, and how often in a row it came.
    repeated: (u32, usize),
}

/// A set of hashes, and for how many units it has hardly grown.
#[derive(Default)]
struct Staleness {
    slots: Vec<u32>,
    units: usize,
}

impl Staleness {
    fn note(&mut self, hash: u32, excused_if_new: usize) {
        if self.slots.is_empty() {
            self.slots = vec![0; SLOTS];
        }
        // Two slots to a hash, so that two members of a small pool do not keep pushing each other out.
        let index = (hash as usize % SLOTS) & !1;
        let pair = &mut self.slots[index..index + 2];
        if (pair[0] != hash) & (pair[1] != hash) {
            (pair[0], pair[1]) = (hash, pair[0]);
            self.units = self.units.saturating_sub(excused_if_new);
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
            return Some(Finding(CYCLE_RULE, line));
        }
        // The new text of an edit repeats the old, so a pool is counted within one string.
        self.phrases.units = self.phrases.units.min(window.end() - string_start);
        if (from / STRIDE + 1).is_multiple_of(STRIDES_PER_SAMPLE) {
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
        // Marking the stops and then searching for the marks both vectorise.
        let mut stops = [0; STRIDE];
        for (stop, &unit) in stops.iter_mut().zip(window.since(from)) {
            *stop = u8::from(is_stop(unit));
        }
        for end in memchr::memchr_iter(1, &stops).map(|index| from + index + 1) {
            let phrase = window.between(self.phrase_start, end);
            if !is_whole(phrase) {
                continue;
            }
            self.phrase_start = end;
            let hash = hash_of(phrase);
            // Only a finished phrase is known to be old. One very long line must not count as a pool.
            self.phrases.units += phrase.len().min(NOVELTY_UNITS);
            self.phrases.note(hash, NOVELTY_UNITS);
            // Blank lines do not interrupt the copies.
            if phrase.len() > "\r\n".len() {
                let (last, copies) = self.repeated;
                self.repeated = (hash, if hash == last { copies + 1 } else { 1 });
                if self.repeated.1 == MAX_LINE_COPIES && is_remark(phrase) {
                    return Some(phrase);
                }
            }
        }
        None
    }

    fn read_words(&mut self, text: &[u16]) {
        self.words.units += text.len() * STRIDES_PER_SAMPLE;
        // The first word and the last may be cut off.
        let mut words = text.split(|&unit| !is_letter(unit));
        words.next_back();
        for word in words.skip(1).filter(|word| !word.is_empty()) {
            self.words
                .note(hash_of(word), NOVELTY_UNITS * STRIDES_PER_SAMPLE);
        }
    }
}

fn hash_of(text: &[u16]) -> u32 {
    fingerprint(text) as u32
}

fn is_stop(unit: u16) -> bool {
    let stops = ['\n', '.', '!', '?', '。', '！', '？'];
    stops
        .iter()
        .fold(false, |found, &stop| found | (unit == stop as u16))
}

/// Chinese numerals are no letters, since a counter may be written in them.
fn is_letter(unit: u16) -> bool {
    match char::from_u32(unit.into()) {
        Some('A'..='Z' | 'a'..='z' | '\u{c0}'..='\u{1fff}') => true,
        Some(dense @ '\u{3040}'..='\u{d7a3}') => !"零一二三四五六七八九十百千万".contains(dense),
        _ => false,
    }
}

/// Whether the stop at the end of `phrase` ends a line or a sentence. The dots in `0.5` and in a drawn board do not.
fn is_whole(phrase: &[u16]) -> bool {
    match *phrase {
        [.., before, 0x21..0x80] => is_letter(before),
        [0x21..0x80] => false,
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
