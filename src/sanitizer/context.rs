//! What the request tells about the markup in its response.

use std::sync::Arc;

use serde::Deserialize;

use super::search::tags;
use super::tag::Tag;
use super::units::{equals, len_before};

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Context {
    /// The request's tool names, which tell an unmarked call from ordinary XML.
    #[serde(default)]
    pub tools: Arc<[String]>,
    #[serde(skip)]
    pub discussed: Discussed,
    /// The block may begin as reasoning whose opener was in the prompt, and its reader splits it at the closer. So the
    /// first `</think>` stays, unless nothing at all comes before it.
    #[serde(skip)]
    pub may_begin_as_reasoning: bool,
}

/// The markup that the user, a tool result or the block itself has brought up.
///
/// Markup of a kind that is being discussed is kept when text follows it. A call that ends the block is still a leak.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Discussed {
    calls: bool,
    /// Control tokens and the tags around reasoning.
    tokens: bool,
}

impl Discussed {
    /// Adds the markup that stands in `text`, quoted or not. The word `DSML` brings up calls too.
    pub fn note(&mut self, text: &[u16]) {
        let mut tags = tags(text);
        while !(self.calls && self.tokens)
            && let Some((_, tag)) = tags.next()
        {
            self.note_tag(&tag);
        }
        self.calls = self.calls || names_dsml(text);
    }

    pub(super) fn note_tag(&mut self, tag: &Tag) {
        // Any XML file may hold a `<parameter>`.
        self.calls |=
            tag.is_of_call() && (tag.form.is_certain() || tag.headed || tag.is_fingerprint());
        self.tokens |= !tag.is_of_call();
    }

    /// Whether the tags of calls, or else control tokens, are being discussed.
    pub(super) fn covers(self, calls: bool) -> bool {
        if calls { self.calls } else { self.tokens }
    }
}

fn names_dsml(mut text: &[u16]) -> bool {
    loop {
        text = &text[len_before(text, |unit| unit == u16::from(b'D'))..];
        match text.get(..4) {
            Some(word) if equals(word, "DSML") => return true,
            Some(_) => text = &text[1..],
            None => return false,
        }
    }
}
