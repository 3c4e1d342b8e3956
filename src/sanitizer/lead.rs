//! Decides whether markup starts at a unit that looks like a tag's first.
//!
//! A tag that is surely markup starts it. So does a *lead* that runs straight into such a tag:
//! - openers that lost their marker, as in `<function_calls>⏎<invoke name="ls">⏎<parameter name="a" string="true">`;
//! - the beginning of a tag, as in `<<｜DSML｜invoke` or `</thi</think>`. Were it shown, the text after the removed
//!   tag could complete it, and sanitizing would create markup.
//!
//! A lead that runs into anything else is text. The scan resumes where it stopped and holds [`MAX_DOUBT`] units at most.

use super::MAX_DOUBT;
use super::candidate::may_start_tag;
use super::lexer::{Lexed, lex};
use super::tag::{Ending, Role, Tag};
use super::units::{BACKTICK, LESS, NEWLINE, SLASH, SPACE, is_space};

/// What came before the candidate.
#[derive(Clone, Copy)]
pub struct Before {
    pub line_start: bool,
    /// A `<think>` is open, so its closer is text.
    pub thinking: bool,
    /// The last thing was a parameter's or an invoke's closer, so unmarked closers belong to it.
    pub closing: bool,
}

/// The first sure tag of some markup, and what its lead has opened.
#[derive(Clone)]
pub struct Start {
    /// The length of the lead.
    pub at: usize,
    pub tag: Tag,
    pub wrapper: bool,
    pub invoke: bool,
}

pub enum Scanned {
    Wait,
    /// This many units are text.
    Text(usize),
    /// `<think>`, or the closer of one: text, but the pairs are counted.
    Think(Tag),
    Markup(Start),
}

/// What may follow the lead's last piece, besides another piece.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Filler {
    #[default]
    Nothing,
    Whitespace,
    /// The rest of the line: `bash` in `<name>bash</name>`.
    Line,
    /// Any lines, as a named parameter's value.
    Lines,
}

#[derive(Clone, Default)]
pub struct Lead {
    at: usize,
    /// Up to here the text is the beginning of a tag.
    viable: usize,
    filler: Filler,
    crossed_line: bool,
    wrapper: bool,
    invoke: bool,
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
            let line_start = before.line_start || self.crossed_line;
            if !may_start_tag(unit, line_start) {
                if !self.admits(unit) {
                    break;
                }
                self.crossed_line |= unit == NEWLINE;
                self.at += 1;
                continue;
            }
            let tag = match lex(&text[self.at..], last) {
                Lexed::Wait => return Scanned::Wait,
                Lexed::Tag(tag) => tag,
                // The block ends in the first units of one more closer.
                Lexed::Text { viable, cut: true }
                    if before.closing && self.at == 0 && text.starts_with(&[LESS, SLASH]) =>
                {
                    Tag {
                        len: viable,
                        closes: true,
                        ending: Ending::Cut,
                        ..Tag::BLANK
                    }
                }
                Lexed::Text { viable, .. } => {
                    self.viable = self.viable.max(self.at + viable);
                    self.at += 1;
                    if self.filler == Filler::Whitespace {
                        self.filler = Filler::Nothing;
                    }
                    continue;
                }
            };
            let is_markup = match tag.role {
                Role::Think => tag.closes && !before.thinking,
                _ if tag.form.is_certain() => true,
                _ if tag.closes => before.closing && tag.exact && self.at == 0,
                _ if !line_start || !tag.is_fingerprint() => false,
                _ if self.at > 0 => true,
                // Alone and before a space, it is the subject of a sentence.
                _ if tag.len == text.len() && !last => return Scanned::Wait,
                _ => text.get(tag.len) != Some(&SPACE),
            };
            if is_markup {
                let (at, wrapper, invoke) = (self.at, self.wrapper, self.invoke);
                return Scanned::Markup(Start {
                    at,
                    tag,
                    wrapper,
                    invoke,
                });
            }
            if tag.role == Role::Think {
                return if self.at == 0 {
                    Scanned::Think(tag)
                } else {
                    Scanned::Text(self.at)
                };
            }
            self.at += tag.len;
            if !self.extend(&tag) {
                break;
            }
        }
        Scanned::Text(self.at)
    }

    fn admits(&self, unit: u16) -> bool {
        self.at < self.viable
            || match self.filler {
                Filler::Nothing => false,
                Filler::Whitespace => is_space(unit),
                Filler::Line => unit != NEWLINE && unit != BACKTICK,
                Filler::Lines => unit != BACKTICK,
            }
    }

    /// Takes an unmarked tag into the lead; false when no call looks like that.
    fn extend(&mut self, tag: &Tag) -> bool {
        let open = self.wrapper || self.invoke;
        self.filler = Filler::Whitespace;
        match tag.role {
            Role::Wrapper if !tag.closes => self.wrapper = true,
            Role::Invoke if !tag.closes && !tag.name.is_empty() => self.invoke = true,
            Role::Parameter if self.invoke && self.crossed_line && !tag.name.is_empty() => {
                self.filler = Filler::Lines
            }
            Role::Parameter | Role::Other if open && !tag.closes => self.filler = Filler::Line,
            Role::Parameter | Role::Other if open => {}
            _ => return false,
        }
        true
    }
}
