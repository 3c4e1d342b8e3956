//! Decides whether markup may start at a unit that looks like a tag's first.
//!
//! A tag that is surely markup starts it, and so does an unmarked opener, which a hearing must then confirm. So does a
//! *lead*: the beginning of a tag that runs straight into such a tag, as in `<<｜DSML｜invoke` or `</thi</think>`. Were a
//! lead shown, the text after the removed tag could complete it, and sanitizing would create markup.
//!
//! A lead that runs into anything else is text. The scan resumes where it stopped and holds [`MAX_DOUBT`] units at most.

use super::MAX_DOUBT;
use super::candidate::may_start_tag;
use super::lexer::{Lexed, lex};
use super::tag::{Ending, Role, Tag};
use super::units::{LEFT_BRACKET, LESS, SLASH};

/// What came before the candidate.
#[derive(Clone, Copy)]
pub struct Before {
    pub line_start: bool,
    /// A `<think>` is open, so its closer is text.
    pub thinking: bool,
    /// The text so far may be reasoning with no opener, so a `</think>` is text.
    pub reasoning: bool,
    /// The last thing was a parameter's or an invoke's closer, so unmarked closers belong to it.
    pub closing: bool,
}

/// The first tag of some markup.
#[derive(Clone)]
pub struct Start {
    /// The length of the lead.
    pub at: usize,
    pub tag: Tag,
}

pub enum Scanned {
    Wait,
    /// This many units are text.
    Text(usize),
    /// `<think>`, or the closer of one: text, but the pairs are counted.
    Think(Tag),
    Markup(Start),
}

#[derive(Clone, Default)]
pub struct Lead {
    at: usize,
    /// Up to here the text is the beginning of a tag.
    viable: usize,
}

impl Lead {
    /// Whether a scan has begun, which must end before any text is passed over.
    pub fn is_pending(&self) -> bool {
        self.at > 0
    }

    /// `text` starts at the same candidate in every call until the answer is not `Wait`.
    pub fn scan(&mut self, text: &[u16], last: bool, before: Before) -> Scanned {
        let scanned = self.resume(text, last, before);
        if !matches!(scanned, Scanned::Wait) {
            *self = Self::default();
        }
        scanned
    }

    fn resume(&mut self, text: &[u16], last: bool, before: Before) -> Scanned {
        while self.at < MAX_DOUBT {
            let Some(&unit) = text.get(self.at) else {
                return if last {
                    Scanned::Text(self.at)
                } else {
                    Scanned::Wait
                };
            };
            if self.at > 0 && (unit == LEFT_BRACKET || !may_start_tag(unit, before.line_start)) {
                if self.at >= self.viable {
                    break;
                }
                self.at += 1;
                continue;
            }
            match lex(&text[self.at..], last) {
                Lexed::Wait => return Scanned::Wait,
                Lexed::Tag(tag) => return self.reach(tag, before),
                // The block ends in the first units of one more closer.
                Lexed::Text { viable, cut: true }
                    if before.closing && self.at == 0 && text.starts_with(&[LESS, SLASH]) =>
                {
                    let tag = Tag {
                        len: viable,
                        closes: true,
                        ending: Ending::Cut,
                        ..Tag::BLANK
                    };
                    return self.reach(tag, before);
                }
                Lexed::Text { viable, .. } => {
                    self.viable = self.viable.max(self.at + viable);
                    self.at += 1;
                }
            }
        }
        Scanned::Text(self.at)
    }

    /// The lead, which may be empty, has run into `tag`.
    fn reach(&self, tag: Tag, before: Before) -> Scanned {
        let at = self.at;
        let may_be_markup = match tag.role {
            Role::Think if before.reasoning && tag.len == "</think>".len() => false,
            Role::Think => tag.closes && !before.thinking,
            _ if tag.form.is_certain() => true,
            Role::Other => false,
            _ if tag.closes => before.closing && at == 0,
            Role::Wrapper => true,
            _ => !tag.name.is_empty(),
        };
        match tag.role {
            _ if may_be_markup => Scanned::Markup(Start { at, tag }),
            Role::Think if at == 0 => Scanned::Think(tag),
            Role::Think => Scanned::Text(at),
            _ => Scanned::Text(at + tag.len),
        }
    }
}
