//! Reads one tag, in any spelling, from the start of a text.
//!
//! A tag is a bracket, an optional `/`, bars around `DSML`, a name, attributes and `>`; each part may be damaged or
//! missing. The less of the marker is left, the more exact the rest must be, so `a <| b`, a table cell `| DSML |` and
//! `<dsml:entry>` are text. A tag without its `>` ends after the last part that is surely its own.
//!
//! The lexer keeps no state, gives up at the first unit that fits no tag, and looks at [`MAX_TAG`] units at most.

mod attributes;
mod dialects;
mod tokens;

pub use dialects::is_tool_name_unit;

use dialects::{BARE_NAMES, BRACKETED, HEADED, NAMES, NAMESPACE, guess_role, is_name_unit};

use super::cursor::Cursor;
use super::tag::{Ending, Form, Role, Tag};
use super::units::{NEWLINE, SPACE, WIDE_BAR, ascii, equals, is_bar, is_space, is_wide_bar, trim};

/// The longest tag. Tool names have at most 128 characters.
pub const MAX_TAG: usize = 512;
/// The most bars, or units of whitespace, in a row inside a tag.
const MAX_PADDING: usize = 4;

pub enum Lexed {
    Tag(Tag),
    /// No tag, although the first `viable` units could have begun one.
    Text {
        viable: usize,
        /// The block ends with those units.
        cut: bool,
    },
    /// The next units decide.
    Wait,
}

/// `last` says that the block ends with `text`.
pub fn lex(text: &[u16], last: bool) -> Lexed {
    let capped = text.len() >= MAX_TAG;
    let mut lexer = Lexer {
        cursor: Cursor::new(&text[..text.len().min(MAX_TAG)]),
        capped,
        tag: Tag::BLANK,
    };
    let found = lexer.read();
    if lexer.ran_out() && !last {
        Lexed::Wait
    } else if found {
        Lexed::Tag(lexer.tag)
    } else {
        Lexed::Text {
            viable: lexer.cursor.reach,
            cut: lexer.ran_out(),
        }
    }
}

/// The bars on one side of a marker.
#[derive(Clone, Copy, Default)]
struct Bars {
    count: usize,
    wide: bool,
    padded: bool,
}

struct Lexer<'a> {
    cursor: Cursor<'a>,
    capped: bool,
    /// `len` always covers what is surely part of the tag.
    tag: Tag,
}

impl Lexer<'_> {
    fn ran_out(&self) -> bool {
        self.cursor.starved() && !self.capped
    }

    fn read(&mut self) -> bool {
        let mut padded = false;
        if self.cursor.eat("<") {
            padded = self.spaces();
        } else if self.cursor.eat("&lt;") {
            self.tag.form = Form::Escaped;
        } else if self.cursor.eat("[") {
            return self.bracketed();
        } else {
            self.tag.form = Form::Unbracketed;
        }
        self.tag.closes = self.cursor.eat("/");
        if self.tag.form == Form::Unbracketed && self.cursor.peek() != Some(WIDE_BAR) {
            return false;
        }
        let mut left = self.bars();
        left.padded |= padded;
        self.spaces();
        if self.cursor.eat("DSML") {
            return self.marked(left);
        }
        if self.tag.form != Form::Marked {
            return false;
        }
        let letters = self.cursor.reach.saturating_sub(self.cursor.at);
        let begun = match letters {
            // Three bars are a face: `>_<｜｜｜`.
            0 => left.wide && left.count == 2,
            1 => left.wide,
            _ => left.count > 0,
        };
        if begun && self.ran_out() {
            return self.cut();
        }
        let may_be_token = left.count > 0 && !self.tag.closes;
        (may_be_token && (self.channel() || self.token(left))) || self.unmarked(left)
    }

    /// Reads what follows the word `DSML`.
    fn marked(&mut self, left: Bars) -> bool {
        let right = self.bars();
        if left.count + right.count == 0 {
            self.spaces();
            return self.tag.form == Form::Marked && self.unmarked(left);
        }
        self.tag.len = self.cursor.at;
        self.tag.closes |= self.cursor.eat("/");
        self.name();
        self.attributes();
        if self.tag.ending == Ending::Missing && self.tag.role != Role::Nameless {
            // A bar may stand in place of the `>`.
            self.cursor.at = self.tag.len;
            self.tag.len = self.cursor.eat_up_to(MAX_PADDING, is_bar).end;
        }
        if self.tag.ending == Ending::Missing && self.ran_out() && self.may_go_on() {
            self.cut();
        }

        let two_sided = left.count > 0 && right.count > 0;
        let ended = matches!(self.tag.ending, Ending::Whole | Ending::Empty);
        let known = matches!(
            self.tag.role,
            Role::Wrapper | Role::Invoke | Role::Parameter
        );
        match self.tag.form {
            Form::Unbracketed => {
                self.tag.closes |= self.tag.role != Role::Wrapper && self.tag.name.is_empty();
                ended && known
            }
            Form::Escaped => ended && known,
            _ if two_sided && (left.wide || !left.padded) => true,
            _ if two_sided && ended => self.tag.closes || self.tag.role != Role::Nameless,
            _ => self.tag.exact || (ended && known) || self.tag.ending == Ending::Cut,
        }
    }

    /// Reads the name after a marker. Unless the tag goes on to its end, a doubtful word is left as prose.
    fn name(&mut self) {
        let marker_end = self.cursor.at;
        let adjacent = self.cursor.eat_up_to(MAX_PADDING, is_space).is_empty();
        let start = self.cursor.at;
        let prefix = self.keyword(&NAMES).map(|role| (role, self.cursor.at));
        self.cursor.eat_while(is_name_unit);
        let end = self.cursor.at;
        self.tag.role = guess_role(self.cursor.get(start..end));
        if start == end {
            self.cursor.at = marker_end;
        } else if let Some((role, known_end)) = prefix {
            self.tag.role = role;
            self.tag.exact = NAMES
                .iter()
                .any(|(name, _)| equals(self.cursor.get(start..end), name));
            self.tag.len = known_end;
        } else if adjacent && self.tag.role != Role::Other {
            self.tag.len = end;
        }
    }

    /// Whether the text between the tag's sure part and the end of the block reads as more of the tag.
    fn may_go_on(&mut self) -> bool {
        self.cursor.at = self.tag.len;
        let rest = self.cursor.rest();
        let word = trim(rest);
        if word.is_empty() {
            // A wrapper's stub, `<｜DSML｜tool_calls`, is left behind by servers that did parse the call.
            return (self.tag.closes || !self.tag.exact) && !rest.contains(&NEWLINE);
        }
        let begins = |whole: &str| {
            whole
                .get(..word.len())
                .is_some_and(|start| equals(word, start))
        };
        let one_word = !word.iter().any(|&unit| is_space(unit)) && rest.ends_with(word);
        one_word
            && (rest.len() == word.len()
                || word.contains(&u16::from(b'='))
                || ["name", "string", "/"].into_iter().any(begins)
                || NAMES.iter().any(|(name, _)| begins(name)))
    }

    /// Reads a tag with no `DSML` in it, which needs a known name and its `>`.
    fn unmarked(&mut self, left: Bars) -> bool {
        self.tag.form = match left.wide {
            true => Form::Barred,
            false if self.cursor.eat(NAMESPACE) => Form::Namespaced,
            false => Form::Bare,
        };
        let start = self.cursor.at;
        let exact = self.keyword(&NAMES);
        let Some(role) = exact.or_else(|| self.keyword(&BARE_NAMES)) else {
            return false;
        };
        (self.tag.role, self.tag.exact) = (role, exact.is_some());
        self.tag.headed = equals(self.cursor.get(start..self.cursor.at), HEADED);
        if role == Role::Think {
            let is_plain = start == 1 + usize::from(self.tag.closes);
            let whole = is_plain && self.cursor.eat(">");
            (self.tag.len, self.tag.ending) = (self.cursor.at, Ending::Whole);
            return whole;
        }
        let assigned = !self.tag.closes && self.assigned_name();
        if self.tag.opens(Role::Invoke) && !self.tag.exact && !assigned {
            // Only `<function=NAME>` is a call. A plain `<function>` is what is left of `function_calls`.
            self.tag.role = Role::Wrapper;
        }
        self.attributes();
        self.tag.ending == Ending::Whole && (self.tag.exact || left.count == 0)
    }

    /// Reads what follows a `[`.
    fn bracketed(&mut self) -> bool {
        self.tag.closes = self.cursor.eat("/");
        let found = self.cursor.eat(BRACKETED);
        (self.tag.form, self.tag.role) = (Form::Bracketed, Role::Wrapper);
        (self.tag.len, self.tag.ending) = (self.cursor.at, Ending::Whole);
        found
    }

    fn keyword(&mut self, table: &[(&str, Role)]) -> Option<Role> {
        // The first letter rules out most names.
        let first = ascii(self.cursor.peek()?);
        table
            .iter()
            .find(|(name, _)| name.as_bytes()[0] == first && self.cursor.eat(name))
            .map(|&(_, role)| role)
    }

    fn bars(&mut self) -> Bars {
        let mut bars = Bars::default();
        let mut first = None;
        while bars.count < MAX_PADDING {
            let start = self.cursor.at;
            let padded = self.spaces();
            // A different bar after a space is a table's.
            let next = self.cursor.peek();
            if (padded && first.is_some_and(|first| Some(first) != next))
                || !self.cursor.eat_if(is_bar)
            {
                bars.padded |= padded;
                self.cursor.at = start;
                break;
            }
            first = first.or(next);
            bars.count += 1;
            bars.wide |= next.is_some_and(is_wide_bar);
            bars.padded |= padded;
        }
        bars
    }

    fn spaces(&mut self) -> bool {
        !self
            .cursor
            .eat_up_to(MAX_PADDING, |unit| unit == SPACE)
            .is_empty()
    }

    /// Takes the rest of the block as the tag.
    fn cut(&mut self) -> bool {
        self.tag.len = self.cursor.at + self.cursor.rest().len();
        self.tag.ending = Ending::Cut;
        true
    }
}
