//! How the text goes on after some markup: as the same sentence, or as a new one.

use super::words::{LITERAL_CLOSERS, OPENINGS, PARTICLES};
use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::units::{NEWLINE, ascii, is_space};
use crate::units::{is_ascii_letter, is_one_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum After {
    /// Nothing: the block ends, or new markup begins inside a value.
    End,
    /// Nothing is known, because no more text may be held.
    Unknown,
    /// Text on a later line.
    Break,
    /// A bare fence line.
    Fence,
    /// What may be a new sentence, on the same line.
    Fresh,
    /// A space and Chinese, which has no capitals to tell a new sentence by.
    Spaced,
    /// The rest of a sentence or of an expression.
    More,
    /// The end of a quotation or of a string literal.
    Quote,
}

impl After {
    /// `gap` is the white space after the markup, and `text` what follows it; `None` when the next units decide.
    pub fn read(gap: &[u16], text: &[u16], last: bool) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        let after = match gap.contains(&NEWLINE) {
            true => Self::on_later_line(&mut cursor),
            false => Self::on_same_line(&mut cursor, !gap.is_empty()),
        };
        (last || !cursor.starved()).then_some(after)
    }

    fn on_later_line(cursor: &mut Cursor) -> Self {
        if cursor.eat("```") && cursor.peek().is_none_or(is_space) {
            Self::Fence
        } else if LITERAL_CLOSERS.iter().any(|end| cursor.eat(end)) {
            Self::Quote
        } else {
            Self::Break
        }
    }

    fn on_same_line(cursor: &mut Cursor, spaced: bool) -> Self {
        let Some(first) = cursor.peek() else {
            return Self::End;
        };
        let more_if = |goes_on: bool| if goes_on { Self::More } else { Self::Fresh };
        match ascii(first) {
            b'`' if cursor.eat("```") => Self::Fresh,
            // `-terminated` and `'s` belong to the tag as to a word.
            b'-' if !spaced && cursor.eat("-") && cursor.eat_if(is_ascii_letter) => Self::More,
            b'\'' if !spaced && cursor.eat("'s ") => Self::More,
            b'"' | b'\'' | b'`' if !spaced => Self::Quote,
            // An answer may be JSON, but `{{` and `{name}` belong to a template.
            b'{' => {
                more_if(cursor.eat("{") && !cursor.eat_if(|unit| is_space(unit) || unit == 0x22))
            }
            b',' | b'.' | b';' | b':' | b'?' | b'!' | b')' | b']' | b'}' | b'>' => Self::More,
            b'|' | b'=' | b'+' | b'/' | b'\\' | b'$' | b'%' | b'(' => Self::More,
            b'A'..=b'Z' => Self::Fresh,
            ..0x80 => more_if(spaced),
            _ if is_one_of(first, "”’」』") => Self::Quote,
            _ if is_one_of(first, "，。、：；！？（）】》—–→…") => Self::More,
            _ if OPENINGS.iter().any(|word| cursor.eat_text(word)) => Self::Fresh,
            _ if PARTICLES.iter().any(|word| cursor.eat_text(word)) => Self::More,
            _ if spaced => Self::Spaced,
            _ => Self::Fresh,
        }
    }
}
