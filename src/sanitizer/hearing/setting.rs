//! What the text before some markup says about it.

use super::before::Stance;
use super::intro::Intro;
use crate::sanitizer::context::Discussed;
use crate::sanitizer::scanner::Scanner;
use crate::sanitizer::tag::{Role, Tag};

/// What is known before the markup's first tag.
#[derive(Clone, Copy)]
pub struct Setting {
    pub stance: Stance,
    pub intro: Intro,
    /// The sentence before it says what the model is about to do.
    pub announced: bool,
    /// The sentence before it is a remark on markup.
    pub after_remark: bool,
    /// It is joined to a sentence about handling tags, or stands in a heading, a comment or an item of a list.
    pub on_topic: bool,
    /// It is a token in a sample of a model's output.
    pub in_sample: bool,
    /// The text before it stops at an English word.
    pub unfinished: bool,
    /// An earlier call in the block was kept as an example.
    pub after_example: bool,
    pub discussed: Discussed,
    /// In a quotation, a string literal or a table's row.
    pub quoted: bool,
    /// It starts a line that is indented, as in a list item or a doc comment.
    pub indented: bool,
    /// Its line holds a mention already.
    pub after_mention: bool,
    /// No text came before it.
    pub starts_block: bool,
    /// Its first tag is a `</think>`, which an answer follows at once.
    pub ends_thinking: bool,
}

impl Setting {
    /// `scanner` stands just before `tag`.
    pub fn new(scanner: &Scanner, tag: &Tag) -> Self {
        let (markdown, wording) = (&scanner.markdown, &scanner.wording);
        let (stance, sentence) = (wording.stance(markdown), wording.last_sentence());
        let (announced, ends_thinking) = (sentence.announces(), tag.role == Role::Think);
        let on_topic = match stance {
            Stance::Line => false,
            _ if tag.is_of_call() && wording.line_begins_with(b'#') => true,
            Stance::Glued => {
                sentence.is_on_topic() || (ends_thinking && wording.line_begins_with(b'-'))
            }
            _ => false,
        };
        Self {
            stance,
            intro: wording.intro(&sentence),
            announced,
            after_remark: !announced && sentence.is_remark(),
            on_topic,
            in_sample: !tag.is_of_call() && wording.is_in_sample(),
            unfinished: wording.is_unfinished(),
            after_example: wording.has_example,
            discussed: scanner.discussed,
            quoted: wording.is_quoting(),
            indented: stance == Stance::Line && markdown.is_indented(),
            after_mention: wording.mentioned,
            starts_block: wording.is_empty(),
            ends_thinking,
        }
    }
}
