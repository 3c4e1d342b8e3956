//! What the shown text says about a tag that comes next: where in a sentence it stands, and how it is introduced.

use super::intro::{Intro, ends_in_sample, is_search_hit};
use super::memory::Memory;
use super::sentence::Sentence;
use super::words::{ends_sentence, ends_with_word, expects_noun};
use crate::fence::is_blank;
use crate::sanitizer::markdown::Markdown;
use crate::sanitizer::units::{BACKSLASH, NEWLINE, ascii, len_before, len_through_last};
use crate::units::{is_ascii_letter, is_one_of};

/// Where a tag stands in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It starts the line.
    Line,
    /// After a finished sentence.
    Sentence,
    /// After a colon, as in `Running the tests:`.
    Colon,
    /// Right after a word, where a sentence may have ended without its full stop.
    Glued,
    /// Inside a sentence, a list item or an expression.
    Inside,
}

/// The end of the shown text.
#[derive(Clone, Copy, Default)]
pub struct Wording {
    /// Its mark stands after the last unit that is not blank.
    memory: Memory,
    /// The first unit that is not blank in the last line that has one, or 0 while all was blank.
    first: u16,
    /// A line break came after that line.
    broken: bool,
    /// The quotation mark that this line still waits for, or 0.
    quote: u16,
    /// A tag in this line was kept as a mention.
    pub mentioned: bool,
    /// A call in this block was kept as an example.
    pub has_example: bool,
}

impl Wording {
    pub fn read(&mut self, text: &[u16]) {
        let (solid, blank) = text.split_at(
            text.iter()
                .rposition(|&unit| !is_blank(unit))
                .map_or(0, |at| at + 1),
        );
        if !solid.is_empty() {
            let (above, line) = solid.split_at(len_through_last(solid, NEWLINE));
            if !above.is_empty() {
                self.memory.push(above);
                self.break_line();
            }
            if self.broken || self.first == 0 {
                self.first = line
                    .iter()
                    .copied()
                    .find(|&unit| !is_blank(unit))
                    .unwrap_or(0)
                    .max(1);
            }
            self.follow_quotes(line);
            self.memory.push(line);
            self.memory.mark();
            self.broken = false;
        }
        self.memory.push(blank);
        if blank.contains(&NEWLINE) {
            self.break_line();
        }
    }

    /// Whether anything was shown, even blank space.
    pub fn has_begun(&self) -> bool {
        self.memory.recent().last() != Some(&0)
    }

    /// Whether nothing but blank space was shown.
    pub fn is_empty(&self) -> bool {
        self.first == 0
    }

    /// Whether the line is a table's row, or has an open quotation or string literal.
    pub fn is_quoting(&self) -> bool {
        !self.broken && (self.quote != 0 || self.line_begins_with(b'|'))
    }

    pub fn is_in_search_hit(&self) -> bool {
        !self.broken && is_search_hit(self.last_line())
    }

    pub fn ends_in_colon(&self) -> bool {
        let last = self.memory.tail().last();
        last.is_some_and(|&unit| is_one_of(unit, ":："))
    }

    pub fn stance(&self, markdown: &Markdown) -> Stance {
        let tail = self.memory.tail();
        let (&last, rest) = tail.split_last().expect("the memory is not empty");
        if markdown.at_line_start() {
            Stance::Line
        } else if markdown.after_list_marker() {
            Stance::Inside
        } else if ends_sentence(tail) {
            Stance::Sentence
        } else if is_one_of(last, ":：") {
            if expects_noun(rest) {
                Stance::Inside
            } else {
                Stance::Colon
            }
        } else if self.memory.is_at_mark() && ends_with_word(tail) && !expects_noun(tail) {
            Stance::Glued
        } else {
            Stance::Inside
        }
    }

    pub fn last_sentence(&self) -> Sentence {
        Sentence::last_of(self.last_line())
    }

    pub fn intro(&self, sentence: &Sentence) -> Intro {
        let is_heading = self.line_begins_with(b'#');
        Intro::of(self.last_line(), sentence, is_heading, self.broken)
    }

    /// Whether the last line that is not blank begins with `sign`.
    pub fn line_begins_with(&self, sign: u8) -> bool {
        ascii(self.first) == sign
    }

    pub fn is_in_sample(&self) -> bool {
        ends_in_sample(self.shown_tail())
    }

    /// Whether the last line that is not blank stops at a word, in the middle of a sentence perhaps.
    pub fn is_unfinished(&self) -> bool {
        let last = self.memory.tail().last();
        last.is_some_and(|&unit| is_ascii_letter(unit))
    }

    /// What is remembered of the last line that is not blank.
    fn last_line(&self) -> &[u16] {
        let tail = self.shown_tail();
        &tail[len_through_last(tail, NEWLINE)..]
    }

    /// The tail without the zeros that stand for nothing yet.
    fn shown_tail(&self) -> &[u16] {
        let tail = self.memory.tail();
        &tail[len_through_last(tail, 0)..]
    }

    fn break_line(&mut self) {
        (self.broken, self.quote, self.mentioned) = (true, 0, false);
    }

    /// `line` has no line break, and has not been remembered yet.
    fn follow_quotes(&mut self, line: &[u16]) {
        // `"` and `'`, the curly quotes with their neighbours, and `「」『』`.
        let is_mark = |unit: u16| {
            (unit == 0x22) | (unit == 0x27) | (unit & !7 == 0x2018) | (unit & !3 == 0x300C)
        };
        let mut at = len_before(line, is_mark);
        while let Some(&mark) = line.get(at) {
            let mut earlier = line[..at]
                .iter()
                .rev()
                .chain(self.memory.recent().iter().rev())
                .map(|&unit| ascii(unit));
            let [previous, second] = [(); 2].map(|()| earlier.next().unwrap_or(0));
            let is_prefix =
                matches!(previous, b'f' | b'r' | b'b') && !second.is_ascii_alphanumeric();
            self.quote = match (self.quote, mark) {
                (quote, _) if previous == ascii(BACKSLASH) => quote,
                (0, 0x22) => mark,
                // After a letter it is an apostrophe, except in `f'…'`.
                (0, 0x27) if is_prefix || !previous.is_ascii_alphanumeric() => mark,
                (0, 0x2018 | 0x201C | 0x300C | 0x300E) => mark + 1,
                (quote, _) if quote == mark => 0,
                (quote, _) => quote,
            };
            at += 1 + len_before(&line[at + 1..], is_mark);
        }
    }
}
