//! What the rules need to know of a UTF-16 unit, from one table lookup.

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

pub const NEWLINE: u16 = b'\n' as u16;

/// Their place in this list is their value.
const CHINESE_DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

static CLASSES: [u8; 1 << 16] = {
    let mut classes = [0; 1 << 16];
    let mut unit = 0;
    while unit < classes.len() {
        if let Some(character) = char::from_u32(unit as u32) {
            classes[unit] = classify(character);
        }
        unit += 1;
    }
    let mut digit = 0;
    while digit < CHINESE_DIGITS.len() {
        classes[CHINESE_DIGITS[digit] as usize] |= MARK;
        digit += 1;
    }
    classes
};

/// [`marks`] reads every unit of the text, and saves a third of its work with a table of its own.
static IS_MARK: [bool; 1 << 16] = {
    let mut is_mark = [false; 1 << 16];
    let mut unit = 0;
    while unit < is_mark.len() {
        is_mark[unit] = CLASSES[unit] & MARK != 0;
        unit += 1;
    }
    is_mark
};

const fn classify(character: char) -> u8 {
    match character {
        '\n' => MARK | SPACE,
        ' ' | '\t' | '\r' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{3000}' => SPACE,
        '.' | '!' | '?' | '。' | '！' | '？' | '；' | '…' => MARK | STOP,
        '0'..='9' | '０'..='９' => MARK | DIGIT,
        '十' | '百' | '千' => MARK | LETTER | DENSE,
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

/// One bit for each of up to 32 units, set for a mark. The first unit has the lowest bit.
#[inline]
pub fn marks(units: &[u16]) -> u32 {
    let add = |marks: u32, &unit: &u16| 2 * marks + u32::from(IS_MARK[usize::from(unit)]);
    // With a fixed length the loop is unrolled.
    if let Ok(all) = <&[u16; 32]>::try_from(units) {
        return all.iter().rev().fold(0, add);
    }
    let (eights, rest) = units.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, add);
    eights
        .iter()
        .rev()
        .fold(last, |marks, eight| eight.iter().rev().fold(marks, add))
}

/// The places of the bits that are set, lowest first.
#[inline]
pub fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(place as usize)
    })
}

impl Class {
    pub fn is_mark(self) -> bool {
        self.0 & MARK != 0
    }

    pub fn is_letter(self) -> bool {
        self.0 & LETTER != 0
    }

    pub fn is_dense(self) -> bool {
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
    pub fn weight(self) -> usize {
        usize::from(self.is_letter()) + (DENSE_WEIGHT - 1) * usize::from(self.is_dense())
    }
}

/// The value of a digit, or of one of the Chinese units ten, hundred and thousand.
pub fn numeral_value(unit: u16) -> u32 {
    if class(unit).is_digit() {
        return u32::from(unit & 0xf);
    }
    match character(unit) {
        '十' => 10,
        '百' => 100,
        '千' => 1000,
        _ => CHINESE_DIGITS
            .iter()
            .position(|&digit| digit as u16 == unit)
            .unwrap_or(0) as u32,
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
    text.split(|&unit| !class(unit).is_plain())
        .any(|run| run.len() >= CLAUSE_UNITS && trim(run).len() >= CLAUSE_UNITS)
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

/// The length of the sentence or line that starts the text, if its end is in sight. Text with no stop is taken
/// `MAX_SENTENCE_UNITS` at a time.
pub fn sentence_len(text: &[u16]) -> Option<usize> {
    const MAX_SENTENCE_UNITS: usize = 1024;
    let ends_here = |at: usize| {
        // The dot in a number or a file name has no space after it.
        let is_spaced = || text.get(at + 1).is_some_and(|&next| class(next).is_space());
        text[at] == NEWLINE || class(text[at]).is_stop() && (text[at] > 0x7f || is_spaced())
    };
    let mut chunks = text[..text.len().min(MAX_SENTENCE_UNITS)]
        .chunks(32)
        .zip((0..).step_by(32));
    let last = chunks.find_map(|(chunk, start)| {
        places(marks(chunk))
            .map(|at| start + at)
            .find(|&at| ends_here(at))
    });
    match last {
        Some(last) => Some(last + 1),
        None => (text.len() > MAX_SENTENCE_UNITS).then_some(MAX_SENTENCE_UNITS),
    }
}

/// Equal for equal texts, and the same in every run.
pub fn fingerprint(text: &[u16]) -> u64 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
    HASHER.hash_one(text)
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

impl Makeup {
    pub fn of(text: &[u16]) -> Self {
        let mut makeup = Self::default();
        for &unit in text {
            let class = class(unit);
            makeup.letters += class.weight();
            makeup.capitals += usize::from(class.0 & CAPITAL != 0);
            makeup.digits += usize::from(class.is_digit());
            makeup.signs += usize::from(class.0 & (LETTER | SPACE) == 0);
        }
        makeup
    }
}
