//! Reads what follows a tag's name: its attributes and its bracket.

use super::dialects::is_name_unit;
use super::{Lexer, MAX_PADDING};
use crate::sanitizer::tag::{Encoding, Ending, Form};
use crate::sanitizer::units::{SPACE, WIDE_BAR, ascii, equals, is_bar, is_space};

impl Lexer<'_> {
    /// Reads attributes up to the tag's end, or as far as they go.
    pub(super) fn attributes(&mut self) {
        loop {
            let start = self.cursor.at;
            if let Some(ending) = self.ending() {
                (self.tag.len, self.tag.ending) = (self.cursor.at, ending);
                return;
            }
            self.cursor.at = start;
            if self.cursor.eat_up_to(MAX_PADDING, is_space).is_empty() && self.tag.name.is_empty() {
                return;
            }
            if !self.attribute() {
                return;
            }
        }
    }

    /// Reads the `=NAME` of `<function=NAME>`, if there is one.
    pub(super) fn assigned_name(&mut self) -> bool {
        if !self.cursor.eat("=") {
            return false;
        }
        self.cursor.eat_if(is_quote);
        self.tag.name = self
            .cursor
            .eat_while(|unit| is_value_unit(unit) && unit != SPACE);
        self.cursor.eat_if(is_quote);
        true
    }

    fn ending(&mut self) -> Option<Ending> {
        self.spaces();
        if self.tag.form == Form::Channel && self.cursor.eat("<|sep|>") {
            return Some(Ending::Whole);
        }
        self.cursor.eat_up_to(MAX_PADDING, is_bar);
        let ending = if self.cursor.eat("/") {
            Ending::Empty
        } else {
            Ending::Whole
        };
        let bracket = if self.tag.form == Form::Escaped {
            "&gt;"
        } else {
            ">"
        };
        self.cursor.eat(bracket).then_some(ending)
    }

    /// Reads `key="value"`; false when the tag stops here.
    fn attribute(&mut self) -> bool {
        let start = self.cursor.at;
        if self.tag.form == Form::Bare {
            // Any other key shows at once that this is someone's XML.
            let _ = self.cursor.eat("name") || self.cursor.eat("string");
        } else {
            self.cursor.eat_while(is_name_unit);
        }
        let key = self.cursor.get(start..self.cursor.at);
        self.spaces();
        if key.is_empty() || !self.cursor.eat("=") {
            return false;
        }
        self.spaces();
        let quoted = self.cursor.eat_if(is_quote);
        let escaped = self.tag.form == Form::Escaped;
        let start = self.cursor.at;
        loop {
            // Escaped quotes are read as part of the value, which ends at the escaped bracket.
            let at = self.cursor.at;
            if escaped && self.cursor.eat("&gt;") {
                self.cursor.at = at;
                break;
            }
            if !self
                .cursor
                .eat_if(|unit| is_value_unit(unit) && unit != SPACE)
            {
                break;
            }
        }
        self.tag.len = self.cursor.at;
        if quoted {
            self.cursor.eat_while(is_value_unit);
        }
        let range = start..self.cursor.at;
        if quoted && !self.cursor.eat_if(is_quote) {
            // The quote never closes: the first word is the tag's, and so is a bracket right after it.
            self.cursor.at = self.tag.len;
            self.tag.len += usize::from(self.cursor.eat(">"));
            return false;
        }
        self.tag.len = self.cursor.at;
        let value = self.cursor.get(range.clone());
        let channel = self.tag.form == Form::Channel;
        if equals(key, "name") || (channel && (equals(key, "tool") || equals(key, "key"))) {
            self.tag.exact &= self.tag.name.is_empty();
            self.tag.name = range;
        } else if equals(key, "string") {
            let says = |word: &str| equals(value, word) || (escaped && value.len() > word.len());
            self.tag.encoding = match self.tag.encoding {
                Encoding::Unstated if says("true") => Encoding::Text,
                Encoding::Unstated if says("false") => Encoding::Json,
                _ => Encoding::Invalid,
            };
        }
        true
    }
}

/// Straight or curly, double or single.
fn is_quote(unit: u16) -> bool {
    matches!(unit, 0x22 | 0x27 | 0x2018 | 0x2019 | 0x201C | 0x201D)
}

/// A value holds nothing that could start another tag, a code span or a line.
fn is_value_unit(unit: u16) -> bool {
    !is_quote(unit)
        && unit != WIDE_BAR
        && !matches!(ascii(unit), b'<' | b'>' | b'`' | b'\r' | b'\n')
}
