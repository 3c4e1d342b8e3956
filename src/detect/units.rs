//! What the rules need to know of a UTF-16 unit, from one table lookup.

pub use crate::units::{NEWLINE, fingerprint};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Class(u8);

/// Ends a line or a sentence, or is part of a number: the rules that work on those wake up here.
const MARK: u8 = 1;
const LETTER: u8 = 2;
/// A character of Chinese, Japanese or Korean, which says as much as several letters.
const DENSE: u8 = 4;
const DIGIT: u8 = 8;
const SPACE: u8 = 16;
const STOP: u8 = 32;
const CAPITAL: u8 = 64;
/// A sign that code and formulas have, and speech does not.
const CODE: u8 = 128;

/// How many letters a dense character counts for.
const DENSE_WEIGHT: usize = 3;

/// What ends a sentence.
pub const STOPS: [char; 8] = ['.', '!', '?', '。', '！', '？', '；', '…'];
/// The zero of each kind of digits. The other nine follow it.
pub const ZEROS: [char; 2] = ['0', '０'];
/// The digits in the order of their value, and then ten, hundred and thousand.
pub const CHINESE_NUMERALS: [char; 13] = [
    '零', '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千',
];

static CLASSES: [u8; 1 << 16] = {
    let mut classes = [0; 1 << 16];
    let mut unit = 0;
    while unit < classes.len() {
        if let Some(character) = char::from_u32(unit as u32) {
            classes[unit] = classify(character);
        }
        unit += 1;
    }
    add_property(&mut classes, &STOPS, MARK | STOP);
    add_property(&mut classes, &CHINESE_NUMERALS, MARK);
    classes
};

const fn add_property(classes: &mut [u8], mut characters: &[char], property: u8) {
    while let [character, rest @ ..] = characters {
        classes[*character as usize] |= property;
        characters = rest;
    }
}

const fn classify(character: char) -> u8 {
    match character {
        '\n' => MARK | SPACE,
        ' ' | '\t' | '\r' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{3000}' => SPACE,
        '0'..='9' | '０'..='９' => MARK | DIGIT,
        '=' | '{' | '}' | ';' | '<' | '/' | '\\' | '|' | '_' | '$' | '&' | '@' | '%' | '^'
        | '+' => CODE,
        '×' | '÷' => CODE,
        'A'..='Z' => LETTER | CAPITAL,
        'a'..='z' | '\u{c0}'..='\u{1fff}' => LETTER,
        '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' => {
            LETTER | DENSE
        }
        _ => 0,
    }
}

#[inline]
pub fn class(unit: u16) -> Class {
    Class(CLASSES[usize::from(unit)])
}

impl Class {
    pub fn is_mark(self) -> bool {
        self.0 & MARK != 0
    }

    pub const fn is_letter(self) -> bool {
        self.0 & LETTER != 0
    }

    pub const fn is_dense(self) -> bool {
        self.0 & DENSE != 0
    }

    pub fn is_digit(self) -> bool {
        self.0 & DIGIT != 0
    }

    /// A digit, or a Chinese character that writes a number.
    pub fn is_numeral(self) -> bool {
        self.0 & (MARK | STOP | SPACE) == MARK
    }

    pub fn is_space(self) -> bool {
        self.0 & SPACE != 0
    }

    pub fn is_stop(self) -> bool {
        self.0 & STOP != 0
    }

    /// A letter or a space within a line.
    pub fn is_plain(self) -> bool {
        self.is_letter() || self.0 == SPACE
    }

    pub fn is_code(self) -> bool {
        self.0 & CODE != 0
    }

    /// Has the properties of both.
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// How many letters it counts for.
    pub const fn weight(self) -> usize {
        self.is_letter() as usize + (DENSE_WEIGHT - 1) * self.is_dense() as usize
    }
}

/// The value of a digit, or of one of the Chinese units ten, hundred and thousand.
pub fn numeral_value(unit: u16) -> u32 {
    if class(unit).is_digit() {
        return u32::from(unit & 0xf);
    }
    match CHINESE_NUMERALS.iter().position(|&it| it as u16 == unit) {
        Some(place @ 10..) => 10u32.pow(place as u32 - 9),
        digit => digit.unwrap_or(0) as u32,
    }
}

/// The unit as something to match on. Half of a surrogate pair matches nothing.
#[inline]
pub fn character(unit: u16) -> char {
    char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub fn is_low_surrogate(unit: u16) -> bool {
    unit & 0xfc00 == 0xdc00
}

pub fn is_high_surrogate(unit: u16) -> bool {
    unit & 0xfc00 == 0xd800
}

pub fn trim_start(text: &[u16]) -> &[u16] {
    &text[text
        .iter()
        .take_while(|&&unit| class(unit).is_space())
        .count()..]
}

pub fn trim(text: &[u16]) -> &[u16] {
    let text = trim_start(text);
    &text[..text.len()
        - text
            .iter()
            .rev()
            .take_while(|&&unit| class(unit).is_space())
            .count()]
}

/// Whether the unit can be part of a chain of words with no punctuation.
pub fn joins_words(unit: u16) -> bool {
    class(unit).is_plain() || matches!(character(unit), '-' | '\'')
}

/// Whether the text holds enough words in a row to be part of a sentence.
pub fn has_clause(text: &[u16]) -> bool {
    const CLAUSE_UNITS: usize = 28;
    let is_plain = |unit: &u16| class(*unit).is_plain();
    let mut rest = text;
    while let Some(first) = rest.get(..CLAUSE_UNITS) {
        // Searching from the far end skips most of the text.
        let length = match first.iter().rposition(|unit| !is_plain(unit)) {
            Some(sign) => sign + 1,
            None => {
                let run = rest.iter().take_while(|unit| is_plain(unit)).count();
                if trim(&rest[..run]).len() >= CLAUSE_UNITS {
                    return true;
                }
                run
            }
        };
        rest = &rest[length..];
    }
    false
}

/// The numbers and one-letter names in the text, as in "move disk 3 from A to C", one unit at a time.
pub fn values(text: &[u16]) -> impl Iterator<Item = u16> {
    let is_value = |&at: &usize| class(text[at]).is_numeral() || is_name(text, at);
    (0..text.len()).filter(is_value).map(|at| text[at])
}

/// How many numbers in digits, and one-letter names, the text holds.
pub fn count_values(text: &[u16]) -> usize {
    let starts_number = |at: usize| class(text[at]).is_digit() && !class(text[at - 1]).is_digit();
    (1..text.len())
        .filter(|&at| starts_number(at) || is_name(text, at))
        .count()
}

fn is_name(text: &[u16], at: usize) -> bool {
    let is_latin = |at: usize| {
        text.get(at)
            .is_some_and(|&unit| class(unit).0 & (LETTER | DENSE) == LETTER)
    };
    class(text[at]).0 & CAPITAL != 0
        && text[at] != u16::from(b'I')
        && !is_latin(at.wrapping_sub(1))
        && !is_latin(at + 1)
}

/// How many units two texts have in common at their start and at their end.
pub fn common_ends(one: &[u16], other: &[u16]) -> usize {
    let head = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let ends = one[head..].iter().rev().zip(other[head..].iter().rev());
    head + ends.take_while(|(a, b)| a == b).count()
}

pub fn is_word_unit(unit: u16) -> bool {
    class(unit).0 & (LETTER | DIGIT) != 0
}

/// What a stretch of text is made of.
#[derive(Default)]
pub struct Makeup {
    /// By [`Class::weight`].
    pub letters: usize,
    pub capitals: usize,
    pub digits: usize,
    /// Everything but letters and white space, digits included.
    pub signs: usize,
}

/// For each class, what a unit adds to the four counts, in 16 bits each. One addition then makes them all.
static COUNTS: [u64; 256] = {
    let mut counts = [0; 256];
    let mut bits = 0;
    while bits < counts.len() {
        let class = Class(bits as u8);
        counts[bits] = class.weight() as u64
            | ((class.0 & CAPITAL != 0) as u64) << 16
            | ((class.0 & DIGIT != 0) as u64) << 32
            | ((class.0 & (LETTER | SPACE) == 0) as u64) << 48;
        bits += 1;
    }
    counts
};

impl Makeup {
    #[inline]
    pub fn of(text: &[u16]) -> Self {
        let mut makeup = Self::default();
        for piece in text.chunks(usize::from(u16::MAX) / DENSE_WEIGHT) {
            let counts: u64 = piece
                .iter()
                .map(|&unit| COUNTS[usize::from(class(unit).0)])
                .sum();
            let count = |place: u32| usize::from((counts >> (16 * place)) as u16);
            makeup.letters += count(0);
            makeup.capitals += count(1);
            makeup.digits += count(2);
            makeup.signs += count(3);
        }
        makeup
    }
}
