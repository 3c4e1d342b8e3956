//! What the text before some markup says about it.

use super::before::{Stance, Wording};
use super::intro::Intro;
use crate::sanitizer::context::Discussed;
use crate::sanitizer::scanner::Scanner;
use crate::sanitizer::tag::{Role, Tag};

/// What is known before the markup's first tag.
#[derive(Clone, Copy)]
pub struct Setting {
    pub stance: Stance,
    pub intro: Intro,
    /// The sentences around it are looked into.
    pub reads_words: bool,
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
    /// `scanner` stands just before `tag`. `reads_words` says whether the sentences around it are looked into.
    pub fn new(scanner: &Scanner, tag: &Tag, reads_words: bool) -> Self {
        let (markdown, wording) = (&scanner.markdown, &scanner.wording);
        let stance = wording.stance(markdown);
        let mut setting = Self {
            stance,
            // With the words unread, any colon may present something.
            intro: if wording.ends_in_colon() {
                Intro::Display
            } else {
                Intro::None
            },
            reads_words,
            announced: false,
            after_remark: false,
            on_topic: stance != Stance::Line && tag.is_of_call() && wording.line_begins_with(b'#'),
            in_sample: false,
            unfinished: wording.is_unfinished(),
            after_example: wording.has_example,
            discussed: scanner.discussed,
            quoted: wording.is_quoting(),
            indented: stance == Stance::Line && markdown.is_indented(),
            after_mention: wording.mentioned,
            starts_block: wording.is_empty(),
            ends_thinking: tag.role == Role::Think,
        };
        if reads_words {
            setting.read_words(wording, tag);
        }
        setting
    }

    fn read_words(&mut self, wording: &Wording, tag: &Tag) {
        let sentence = wording.last_sentence();
        self.intro = wording.intro(&sentence);
        self.announced = sentence.announces();
        self.after_remark = !self.announced && sentence.is_remark();
        self.on_topic |= self.stance == Stance::Glued
            && (sentence.is_on_topic() || (self.ends_thinking && wording.line_begins_with(b'-')));
        self.in_sample = !tag.is_of_call() && wording.is_in_sample();
        self.quoted |= wording.is_in_search_hit();
    }
}
