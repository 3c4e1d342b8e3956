//! Reads the last sentence before some markup: does it present what follows, or announce an action?
//!
//! `The format is:` and `Let me check the format:` share their noun, so no single word decides. A sentence presents an
//! example if it has one of the shapes in [`Sentence::presents`] and is not about the model's own next step.

use super::phrases::{self, begins_with, ends_with, holds};
use super::words::lower_case;
use crate::sanitizer::units::{NEWLINE, len_through_last};

/// The last sentence of a line, in lower case and without emphasis, brackets or closing punctuation.
pub struct Sentence {
    text: String,
    pub has_colon: bool,
    /// It has no closing punctuation, like a heading.
    is_title: bool,
}

impl Sentence {
    pub fn last_of(text: &[u16]) -> Self {
        let line = lower_case(&text[len_through_last(text, NEWLINE)..]);
        let line = line.trim().replace('’', "'");
        let line = line.replace(['*', '#', '👇'], "");
        let body = line.trim_end_matches([':', '：', '.', '。', ' ']);
        let stops = [". ", "! ", "? ", "。", "！", "？"];
        let start = stops.iter().filter_map(|stop| {
            let mut found = body.rmatch_indices(stop);
            let (at, _) = found.find(|&(at, _)| !body[..at].ends_with("e.g"))?;
            Some(at + stop.len())
        });
        let mut text = &body[start.max().unwrap_or(0)..];
        if text.ends_with([')', '）']) {
            text = &text[..text.rfind(['(', '（']).unwrap_or(text.len())];
        }
        Self {
            text: text.trim().to_owned(),
            has_colon: line.ends_with([':', '：']),
            is_title: body.len() == line.len(),
        }
    }

    /// Whether it says what the model is about to do.
    pub fn announces(&self) -> bool {
        let text = self.text.as_str();
        let mut after_i = text.split('我').skip(1);
        // `了` puts it in the past.
        let is_hinted = !text.contains('了')
            && (holds(text, phrases::HINTS)
                || after_i.any(|rest| begins_with(rest, phrases::ACTIONS)));
        (holds(text, phrases::INTENTS)
            || is_hinted
            || self.begins_with_action()
            || self.is_second_try())
            && !self.presents()
    }

    /// Whether it is a remark on markup, as `The reply is cut off here` is.
    pub fn is_remark(&self) -> bool {
        holds(&self.text, phrases::REMARKS) || holds(&self.text, phrases::RECEIVED)
    }

    /// Whether a tag joined to its last word may well be its object, as in `然后过滤</think>`.
    pub fn is_on_topic(&self) -> bool {
        (holds(&self.text, phrases::TOPICS) || holds(&self.text, phrases::REMARKS))
            && !holds(&self.text, phrases::INTENTS)
    }

    /// `Sorry, the call had the wrong format, and should be this`.
    fn is_second_try(&self) -> bool {
        holds(&self.text, phrases::APOLOGIES)
            && holds(&self.text, &["call", "调用"])
            && !holds(&self.text, &["example", "示例", "例子"])
    }

    fn offers_example(&self) -> bool {
        holds(&self.text, phrases::OFFERS) && holds(&self.text, phrases::EXAMPLES)
    }

    /// `Fix the test`, `Fixing the test`, `先修测试`.
    fn begins_with_action(&self) -> bool {
        // `读取文件时，` says when, and announces nothing.
        if holds(&self.text, &["时，", "时候，"]) {
            return false;
        }
        let first = self.text.split([' ', ',']).next().unwrap_or_default();
        let is_gerund = first.ends_with("ing") && !begins_with(first, phrases::NOT_GERUNDS);
        // In `Reading a file looks like this`, the gerund is the subject. In `Checking what it looks like`, it is not.
        let is_subject = holds(
            &self.text,
            &["looks", "is done", "is written", "your paste"],
        ) && !holds(&self.text, &["what", "how"]);
        (is_gerund && !is_subject)
            || begins_with(&self.text, phrases::LEADS)
            || begins_with(&self.text, phrases::ACTIONS)
    }

    /// Whether it presents what follows as an example, a format or a quotation.
    pub fn presents(&self) -> bool {
        let text = self.text.as_str();
        if self.offers_example() {
            return true;
        }
        // In `写入配置，格式如下`, the format is that of the file. In `写入文件的格式如下`, it is that of the call.
        let acts = self.begins_with_action() && (text.is_ascii() || text.contains('，'));
        if acts
            || self.is_second_try()
            || holds(text, phrases::INTENTS)
            || holds(text, phrases::REVISED)
        {
            return false;
        }
        let names_example = holds(text, phrases::EXAMPLES);
        let names_markup = names_example || holds(text, phrases::MARKUP);
        // `The script should look like this` comes before the call that writes it.
        let is_about_work = holds(text, phrases::WORK)
            && !(names_markup || holds(text, phrases::SHAPES))
            && (begins_with(text, &["the"]) || !text.is_ascii());
        // These point forwards even without a colon.
        let points_ahead = (ends_with(text, phrases::LIKENESSES) && !is_about_work)
            || (names_markup && ends_with(text, phrases::AS_FOLLOWS))
            || (names_example && holds(text, phrases::HERE_IS))
            || text == "e.g";
        let leads_to_colon = || {
            begins_with(text, phrases::FOR_EXAMPLE)
                || ends_with(text, phrases::FOR_EXAMPLE)
                || ends_with(text, phrases::PRODUCES)
                || holds(text, phrases::QUOTED)
                || (begins_with(text, phrases::SUPPOSE) && holds(text, phrases::SHAPES))
                || (ends_with(text, &["format", "syntax"]) && holds(text, &["this", "uses", "its"]))
                || (names_markup
                    && (ends_with(text, phrases::LINKS) || holds(text, phrases::HERE_IS)))
        };
        points_ahead
            || (self.has_colon && leads_to_colon())
            || ((self.has_colon || self.is_title) && self.is_label())
    }

    /// `The output was`, `调用如下`: it may present something, or the model's own call.
    pub fn may_present(&self) -> bool {
        let text = self.text.as_str();
        let points = ends_with(text, phrases::LINKS)
            || ends_with(text, phrases::AS_FOLLOWS)
            || holds(text, &["this", "这个", "这段"]);
        points && holds(text, phrases::SHAPES) && !self.announces()
    }

    /// `Input`, `实际`: the name of a sample of a model's text.
    pub fn labels_sample(&self) -> bool {
        phrases::SAMPLE_LABELS.contains(&self.text.as_str())
    }

    /// `Example 2`, `A minimal example`, `V4 的格式`: the name of what follows, with no verb.
    fn is_label(&self) -> bool {
        let is_number = |it: char| it.is_ascii_digit() || " 一二三四五".contains(it);
        let text = self.text.trim_end_matches(is_number);
        if holds(text, phrases::HINTS) || holds(text, phrases::ACTIONS) || self.begins_with_action()
        {
            return false;
        }
        if !text.is_ascii() {
            // `示例一：单个参数` has its label first.
            let first = text.split('：').next().unwrap_or(text);
            return ends_with(text, phrases::LABELS)
                || phrases::EXAMPLES.contains(&first.trim_end_matches(is_number));
        }
        let words = text.split(' ').count();
        // `The example:` and `And the format:` name something that exists, and is about to be read.
        let is_indefinite = words <= 2 || begins_with(text, &["a", "an", "another"]);
        let is_noun_phrase = words <= 5 && !holds(text, &["the", "is", "has", "and"]);
        is_noun_phrase
            && !holds(text, phrases::WORK)
            && (begins_with(text, &["example", "sample"])
                || (is_indefinite && ends_with(text, phrases::LABELS)))
    }
}
