//! The shape of some markup, which `element` records and `hearing` judges. Positions are in the removed text.

use std::ops::Range;

use super::tag::{Ending, Role, Tag};
use super::units::ascii;

#[derive(Clone, Copy, Default)]
pub struct Outline {
    /// How many tags belong to a call, and how many of those are openers.
    pub call_tags: usize,
    pub openers: usize,
    /// A tag lacks its name or its end, as one that is quoted on purpose seldom does.
    pub damaged: bool,
    /// A line break stands between two of its parts.
    pub multiline: bool,
    /// Dots stand between two of its tags, in place of a part that was left out.
    pub elided: bool,
    /// Where the name of its latest call starts and ends.
    pub name: (usize, usize),
    pub content: Content,
    /// Where its latest value starts, and what that would hold.
    pub last_value: Option<(usize, Expected)>,
    /// This one is about the latest element alone.
    pub proof: Proof,
    /// The open value has just run into its first opener.
    pub interrupted: bool,
}

/// How much of a call stands between the tags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    None,
    /// A value or a body has begun here and not ended.
    Open { start: usize, expected: Expected },
    /// A value, a body or an invoke has ended.
    Closed,
    /// So has the wrapper around it.
    Whole,
}

/// What a value would hold in a real call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    /// A path, a pattern or a name.
    Line,
    Json,
    /// Anything, such as a file's content.
    Text,
}

impl Expected {
    pub fn for_key(key: &[u16]) -> Self {
        let key: Vec<u8> = key
            .iter()
            .map(|&unit| ascii(unit).to_ascii_lowercase())
            .collect();
        let is_line = ["path", "file", "dir", "name", "url", "pattern"]
            .iter()
            .any(|word| key.ends_with(word.as_bytes()));
        if is_line { Self::Line } else { Self::Text }
    }
}

/// What may show that an element is a model's markup and not ordinary XML.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Proof {
    #[default]
    None,
    /// The name of its first call, if that is a tool's.
    Name { start: usize, end: usize },
    /// The JSON body that begins here, if it names a tool.
    Body(usize),
    /// One of its tags is spelled as no XML is.
    Spelling,
}

impl Outline {
    pub fn add_tag(&mut self, tag: &Tag) {
        self.call_tags += usize::from(tag.is_of_call());
        self.openers += usize::from(tag.is_of_call() && !tag.closes);
        self.damaged |=
            tag.role == Role::Nameless || matches!(tag.ending, Ending::Missing | Ending::Cut);
        if tag.form.is_certain() || tag.is_fingerprint() {
            self.proof = Proof::Spelling;
        }
    }

    pub fn add_name(&mut self, name: Range<usize>) {
        self.name = (name.start, name.end);
        if self.proof == Proof::None && !name.is_empty() {
            self.proof = Proof::Name {
                start: name.start,
                end: name.end,
            };
        }
    }

    pub fn open_body(&mut self, start: usize) {
        self.content = Content::Open {
            start,
            expected: Expected::Json,
        };
        if self.proof == Proof::None {
            self.proof = Proof::Body(start);
        }
    }
}
