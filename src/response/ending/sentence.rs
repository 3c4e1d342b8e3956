//! Finds the last sentence of an answer, and spells it in the one way that the word lists know.

/// A longer sentence is no announcement.
const MAX_SENTENCE_UNITS: usize = 400;
/// Stands for quoted text or a code span, whose words are not the model's own.
const QUOTED: char = '§';

pub struct Sentence<'a> {
    /// As `normalize` gives it.
    pub text: String,
    pub before: &'a [u16],
}

impl<'a> Sentence<'a> {
    /// `None` if the text ends in a question, in a quotation, or in anything but a paragraph.
    pub fn last_of(text: &'a [u16]) -> Option<Self> {
        let end = text.iter().rposition(|&it| !is_padding(character(it)))? + 1;
        let text = &text[..end];
        let start = sentence_start(text)?;
        let line = text[..start].iter().rposition(|&it| character(it) == '\n');
        if !is_paragraph(&text[line.map_or(0, |at| at + 1)..]) {
            return None;
        }
        let (before, sentence) = text.split_at(start);
        let (text, is_balanced) = normalize_quoted(sentence);
        (is_balanced && !text.ends_with('?')).then_some(Self { text, before })
    }
}

fn character(unit: u16) -> char {
    char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// White space, emphasis and emoji.
fn is_padding(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '*' | '\u{200b}'..='\u{200d}' | '\u{2300}'..='\u{2bff}')
        || matches!(
            character,
            '\u{fe0f}' | '\u{feff}' | char::REPLACEMENT_CHARACTER
        )
}

fn sentence_start(text: &[u16]) -> Option<usize> {
    let first = text.len().saturating_sub(MAX_SENTENCE_UNITS);
    let stop = text[first..].array_windows().rposition(|pair| {
        let [sign, next] = pair.map(character);
        match sign {
            '\n' => true,
            '.' | '!' | '?' => next == ' ' || next >= '\u{3400}',
            '。' | '！' | '？' => !matches!(next, '。' | '！' | '？' | '”' | '」' | '）'),
            _ => false,
        }
    });
    stop.map(|at| first + at + 1).or((first == 0).then_some(0))
}

/// Whether the line is not a list item, heading, quote, table row, tag or code.
fn is_paragraph(line: &[u16]) -> bool {
    let digits = line
        .iter()
        .take_while(|&&it| character(it).is_ascii_digit())
        .count();
    let at = |index: usize| line.get(index).map_or(' ', |&it| character(it));
    match (at(digits), at(digits + 1)) {
        ('.' | ')' | '、', next) if digits > 0 => next.is_ascii_digit(),
        _ if digits > 0 => true,
        (' ' | '-' | '*' | '+', ' ') | ('`', '`') | ('~', '~') | ('/', '/') => false,
        (first, _) => !matches!(first, '\t' | '#' | '>' | '|' | '<' | '•' | '{' | '['),
    }
}

/// Lower case, ASCII punctuation, single spaces, no emphasis or emoji, and `QUOTED` for each quotation.
pub fn normalize(text: &[u16]) -> String {
    normalize_quoted(text).0
}

/// Also tells whether every quotation both opens and closes.
fn normalize_quoted(text: &[u16]) -> (String, bool) {
    let mut out = String::with_capacity(3 * text.len());
    let mut is_balanced = true;
    let mut rest = text;
    while let Some(&unit) = rest.split_off_first() {
        let spelled = match character(unit) {
            letter @ 'a'..='z' => letter,
            opener @ ('"' | '`' | '“' | '「') => {
                let length = quotation_length(opener, rest);
                is_balanced &= length.is_some();
                rest = &rest[length.unwrap_or(0)..];
                QUOTED
            }
            '”' | '」' => {
                is_balanced = false;
                QUOTED
            }
            '’' => '\'',
            '，' | '；' | ';' | '—' | '–' => ',',
            '。' | '！' | '!' => '.',
            '：' => ':',
            '？' => '?',
            '*' => continue,
            other if is_padding(other) => ' ',
            other => other.to_ascii_lowercase(),
        };
        if spelled != ' ' || !(out.is_empty() || out.ends_with(' ')) {
            out.push(spelled);
        }
    }
    (out, is_balanced)
}

/// How far the quotation reaches into `rest`, if it closes on the same line.
fn quotation_length(opener: char, rest: &[u16]) -> Option<usize> {
    let closer = match opener {
        '“' => '”',
        '「' => '」',
        same => same,
    };
    let mut line = rest
        .iter()
        .map(|&it| character(it))
        .take_while(|&it| it != '\n');
    line.position(|it| it == closer).map(|at| at + 1)
}
