//! Reads the special tokens of a tokenizer: `<｜tool▁sep｜>`, and tags built from them, as `<|open|>call<|sep|>` is.

use super::dialects::{CHANNELS, ID_SEPARATOR, TOKENS, guess_role, is_name_unit};
use super::{Bars, Lexer};
use crate::sanitizer::cursor::LOW_BLOCK;
use crate::sanitizer::tag::{Ending, Form, Role};

impl Lexer<'_> {
    /// Reads one token, after its left bars.
    pub(super) fn token(&mut self, left: Bars) -> bool {
        let start = self.cursor.at;
        let known = TOKENS.iter().find(|(name, ..)| self.cursor.eat(name));
        let known_end = self.cursor.at;
        if left.wide {
            self.cursor.eat_while(is_name_unit);
        }
        let known = known.filter(|_| self.cursor.at == known_end);
        let spaced = left.wide && self.cursor.get(start..self.cursor.at).contains(&LOW_BLOCK);
        if known.is_some() || spaced {
            let whole = self.bars().count > 0 && {
                self.spaces();
                self.cursor.eat(">")
            };
            if whole || (spaced && self.ran_out()) {
                let unknown = match guess_role(self.cursor.get(start..self.cursor.at)) {
                    Role::Wrapper if !whole => Role::Nameless,
                    _ => Role::Control,
                };
                (self.tag.role, self.tag.closes) =
                    known.map_or((unknown, false), |&(_, role, closes)| (role, closes));
                self.tag.exact = known.is_none_or(|&(name, ..)| name != ID_SEPARATOR);
                (self.tag.form, self.tag.len) = (Form::Token, self.cursor.at);
                self.tag.ending = Ending::Whole;
                return whole || self.cut();
            }
        }
        self.cursor.at = start;
        false
    }

    /// Reads a tag that begins with `<|open|>` or `<|close|>`, after its left bar.
    pub(super) fn channel(&mut self) -> bool {
        self.tag.closes = self.cursor.eat("close|>");
        if !self.tag.closes && !self.cursor.eat("open|>") {
            return false;
        }
        (self.tag.form, self.tag.exact) = (Form::Channel, true);
        self.tag.len = self.cursor.at;
        let Some(role) = self.keyword(&CHANNELS) else {
            self.tag.role = Role::Control;
            return true;
        };
        (self.tag.role, self.tag.len) = (role, self.cursor.at);
        self.attributes();
        if self.tag.ending == Ending::Missing && self.ran_out() && self.may_go_on() {
            self.cut();
        }
        true
    }
}
