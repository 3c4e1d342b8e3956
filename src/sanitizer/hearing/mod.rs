//! Decides whether markup outside code has leaked or is only talked about.
//!
//! A second scanner reads ahead as if the markup were a leak, up to the first text that it would show. That gives the
//! markup's `Outline`. `setting` describes the text before it and `after` the text that follows, and `rules` weighs the
//! three. If they find a leak, the next sentence may still show that the markup was its topic (`sequel`).
//!
//! The scanner is fed in pieces that end at a line break or at a multiple of [`STRIDE`], and a hearing is cut short only
//! there, so the split of the deltas cannot change a ruling. A ruling covers all that the scanner took for markup, so no
//! unit is heard twice.

mod after;
mod before;
mod cut;
mod intro;
mod memory;
mod phrases;
mod prose;
mod rules;
mod sentence;
mod sequel;
mod setting;
mod tools;
mod words;

pub use after::After;
pub use before::{Stance, Wording};
pub use sequel::MAX_SEQUEL;

use rules::Case;
use sequel::Sequel;
use setting::Setting;
use tools::{body_names_tool, is_tool};

use super::MAX_DOUBT;
use super::lead::Start;
use super::outline::{Content, Outline, Proof};
use super::scanner::{Scanner, Step};
use super::search::tags;
use super::tag::Role;
use super::units::{NEWLINE, is_space, len_before, len_through_last, trim};

/// How much of a call is held while it may be an example, or while its value may be the rest of the answer.
pub const MAX_HEARD: usize = 1 << 15;
/// After this many units, and at each doubling, markup that is plainly a leak is not heard further. A loop inside it
/// can be found only once it is hidden.
pub const PATIENCE: usize = 1 << 10;
/// How many hearings of a block look into the sentences around their markup, which is dear. By then the block is
/// either about markup, so that its tags stay anyway, or a flood of it.
pub const MAX_WORDED: usize = 32;
const STRIDE: usize = 128;
/// How far a second token may be from one that begins the block.
const NEARBY: usize = 256;

pub enum Ruling {
    /// All markup that starts within this many units is a leak.
    Leak(usize),
    /// This many units are text.
    Mention(usize),
}

/// What stopped the second scanner.
enum Stop {
    /// It needs more text.
    Starved,
    /// Text begins at this offset.
    Text(usize),
    Ruled(Ruling),
}

pub struct Hearing {
    setting: Setting,
    scanner: Scanner,
    /// How much the scanner was given, how much of that it has decided, and where the last of its markup ends.
    read: usize,
    decided: usize,
    end: usize,
    /// The elements before the current one, and where they end.
    earlier: Option<(Outline, usize)>,
    /// Where the text after the markup begins, once that is known.
    text_at: Option<usize>,
}

impl Hearing {
    /// `earlier` is how many hearings the block has had.
    pub fn new(scanner: &Scanner, start: &Start, earlier: usize) -> Self {
        let setting = Setting::new(scanner, &start.tag, earlier < MAX_WORDED);
        let mut scanner = scanner.fork();
        scanner.enter(start.clone());
        Self {
            setting,
            scanner,
            read: start.at + start.tag.len,
            decided: 0,
            end: 0,
            earlier: None,
            text_at: None,
        }
    }

    /// Whether what was heard is a model's markup, and more than tags.
    pub fn heard_call(&self, tools: &[String]) -> bool {
        self.scanner.findings.outline.content != Content::None && self.is_proven(tools)
    }

    /// `text` starts at the markup in every call. `None` asks for more of it.
    pub fn resume(&mut self, text: &[u16], last: bool, tools: &[String]) -> Option<Ruling> {
        while self.text_at.is_none() {
            let fresh = &text[self.read..text.len().min((self.read / STRIDE + 1) * STRIDE)];
            let ended = fresh.is_empty();
            if ended && !last {
                return None;
            }
            self.read += fresh
                .len()
                .min(len_before(fresh, |unit| unit == NEWLINE) + 1);
            let heard = &text[..self.read];
            let ruling = match self.scan(heard, ended, tools) {
                Stop::Text(at) => {
                    self.text_at = Some(at);
                    None
                }
                Stop::Ruled(ruling) => Some(ruling),
                Stop::Starved if ended => Some(self.rule(After::End, tools)),
                Stop::Starved => self.cut_short(heard, tools),
            };
            if ruling.is_some() {
                return ruling;
            }
        }
        let at = self.text_at?;
        let after = After::read(&text[self.end..at], &text[at..], last)?;
        let Setting {
            starts_block,
            ends_thinking,
            ..
        } = self.setting;
        if starts_block && !ends_thinking && self.scanner.findings.outline.call_tags == 0 {
            // A token that begins a block begins a prompt or a list of tokens if another comes soon.
            let next = text.get(at..at + NEARBY).or(last.then_some(&text[at..]))?;
            if tags(next).any(|(_, tag)| tag.role == Role::Control) {
                return Some(Ruling::Mention(self.end));
            }
        }
        let ruling = self.rule(after, tools);
        let case = self.case(&self.scanner.findings.outline);
        match ruling {
            Ruling::Leak(end) if end == self.end && case.may_be_spoken_of(after, &text[end..]) => {
                let is_mention = case.is_spoken_of(after, &Sequel::read(&text[at..], last)?);
                Some(if is_mention {
                    Ruling::Mention(end)
                } else {
                    ruling
                })
            }
            _ => Some(ruling),
        }
    }

    fn scan(&mut self, text: &[u16], last: bool, tools: &[String]) -> Stop {
        loop {
            let rest = &text[self.decided..];
            match self.scanner.step(rest, last) {
                Step::Wait => return Stop::Starved,
                Step::Show(len) => match rest[..len].iter().position(|&unit| !is_space(unit)) {
                    Some(at) => return Stop::Text(self.decided + at),
                    None => self.decided += len,
                },
                Step::Hide(len) => {
                    // What follows may be a real call, which must get a hearing of its own if this one is a mention.
                    if std::mem::take(&mut self.scanner.findings.outline.interrupted)
                        && let Ruling::Mention(len) = self.rule(After::End, tools)
                    {
                        return Stop::Ruled(Ruling::Mention(len));
                    }
                    self.decided += len;
                    self.end = if len > 0 { self.decided } else { self.end };
                }
                Step::Found(start) => {
                    let new_line = text[self.end..self.decided].contains(&NEWLINE);
                    let outline = self.scanner.findings.outline;
                    // An opener on a new line, or any tag of a call after a mere token, is another matter.
                    let is_apart = new_line
                        && outline.content == Content::None
                        && start.tag.is_of_call()
                        && (!start.tag.closes || outline.call_tags == 0);
                    if is_apart || !self.is_proven(tools) {
                        return Stop::Ruled(self.rule(After::Break, tools));
                    }
                    self.earlier = Some((outline, self.end));
                    self.scanner.findings.outline.multiline |= new_line;
                    self.scanner.enter(start);
                }
            }
        }
    }

    /// Rules before the markup has ended, if `heard` ends at a place where that is allowed and enough is known.
    fn cut_short(&self, heard: &[u16], tools: &[String]) -> Option<Ruling> {
        let outline = &self.scanner.findings.outline;
        let case = self.case(outline);
        if let (Content::Open { .. }, Some(line)) =
            (outline.content, heard.strip_suffix(&[NEWLINE]))
        {
            // An opener in a sentence has no value that outlasts the sentence. One opener alone gets only its line.
            let is_over =
                outline.openers == 1 || trim(&line[len_through_last(line, NEWLINE)..]).is_empty();
            let ends_sentence =
                self.setting.quoted || (self.setting.stance == Stance::Inside && is_over);
            if ends_sentence && !case.is_laid_out() {
                return Some(Ruling::Mention(self.end));
            }
        }
        let len = heard.len();
        if len < PATIENCE || !len.is_power_of_two() {
            return None;
        }
        let after = match outline.content {
            _ if len == MAX_HEARD => After::Unknown,
            _ if !self.is_proven(tools) => {
                // A body may name its tool last.
                let may_be_proven = len < MAX_DOUBT || matches!(outline.proof, Proof::Body(_));
                return (!may_be_proven).then(|| self.rule(After::Unknown, tools));
            }
            Content::None if len - self.end > STRIDE => After::Break,
            Content::None => After::Unknown,
            _ => return case.is_plain_call().then_some(Ruling::Leak(self.end)),
        };
        Some(self.rule(after, tools))
    }

    fn rule(&self, after: After, tools: &[String]) -> Ruling {
        let (outline, end, after) = match &self.earlier {
            _ if self.is_proven(tools) => (&self.scanner.findings.outline, self.end, after),
            Some((outline, end)) => (outline, *end, After::Break),
            None => return Ruling::Mention(self.end),
        };
        match self.case(outline).is_leak(after) {
            true => Ruling::Leak(end),
            false => Ruling::Mention(end),
        }
    }

    fn case<'a>(&'a self, outline: &'a Outline) -> Case<'a> {
        let value = match outline.content {
            Content::Open { start, .. } => self.removed(start, usize::MAX),
            _ => &[],
        };
        Case {
            setting: &self.setting,
            outline,
            value,
            last_value: outline
                .last_value
                .map(|(start, expected)| (self.removed(start, usize::MAX), expected)),
            name: self.removed(outline.name.0, outline.name.1),
        }
    }

    /// Whether the current element is a model's markup, and not ordinary XML.
    fn is_proven(&self, tools: &[String]) -> bool {
        match self.scanner.findings.outline.proof {
            Proof::None => false,
            Proof::Name { start, end } => is_tool(self.removed(start, end), tools),
            Proof::Body(start) => body_names_tool(self.removed(start, usize::MAX), tools),
            Proof::Spelling => true,
        }
    }

    fn removed(&self, start: usize, end: usize) -> &[u16] {
        let findings = &self.scanner.findings;
        findings
            .get(start..end.min(findings.position()))
            .unwrap_or_default()
    }
}
