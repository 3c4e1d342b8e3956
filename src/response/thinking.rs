//! Tells a `<thinking>` block at the start of an answer from the answer itself.

use crate::units;

const OPENERS: [&str; 2] = ["<thinking>", "<think>"];
const CLOSERS: [&str; 2] = ["</thinking>", "</think>"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// Nothing but white space has been passed on.
    #[default]
    Lead,
    Inside,
    /// After the closer, whose line breaks go with it.
    Gap,
    Answer,
}

#[derive(Default)]
pub struct Splitter {
    stage: Stage,
    /// The start of a tag.
    held: Vec<u16>,
    found: bool,
}

#[derive(Default)]
pub struct Pieces {
    pub thought: Vec<u16>,
    pub answer: Vec<u16>,
}

/// Whether a request's own words bring the tags up. Its answer may then begin with them on purpose.
pub fn is_named_in(text: &[u16]) -> bool {
    OPENERS.iter().any(|opener| units::contains(text, opener))
}

impl Splitter {
    /// Whether the answer began with an opener.
    pub fn found(&self) -> bool {
        self.found
    }

    pub fn held(&self) -> &[u16] {
        &self.held
    }

    /// Whether all further text is the answer.
    pub fn is_done(&self) -> bool {
        self.stage == Stage::Answer
    }

    pub fn push(&mut self, delta: &[u16]) -> Pieces {
        let mut pieces = Pieces::default();
        for (at, &unit) in delta.iter().enumerate() {
            match self.stage {
                Stage::Lead if self.held.is_empty() && units::is_space(unit) => {
                    pieces.answer.push(unit)
                }
                Stage::Lead => self.read_opener(unit, &mut pieces),
                Stage::Inside => self.read_closer(unit, &mut pieces),
                Stage::Gap if units::is_one_of(unit, "\r\n") => {}
                Stage::Gap | Stage::Answer => {
                    self.stage = Stage::Answer;
                    pieces.answer.extend_from_slice(&delta[at..]);
                    break;
                }
            }
        }
        pieces
    }

    pub fn finish(&mut self) -> Pieces {
        let (held, none) = (std::mem::take(&mut self.held), Vec::new());
        let (thought, answer) = if self.found {
            (held, none)
        } else {
            (none, held)
        };
        Pieces { thought, answer }
    }

    fn read_opener(&mut self, unit: u16, pieces: &mut Pieces) {
        self.held.push(unit);
        match is_one_of(&self.held, OPENERS) {
            Some(true) => {
                self.held.clear();
                (self.stage, self.found) = (Stage::Inside, true);
            }
            Some(false) => {
                pieces.answer.append(&mut self.held);
                self.stage = Stage::Answer;
            }
            None => {}
        }
    }

    fn read_closer(&mut self, unit: u16, pieces: &mut Pieces) {
        if unit == u16::from(b'<') {
            pieces.thought.append(&mut self.held);
        } else if self.held.is_empty() {
            return pieces.thought.push(unit);
        }
        self.held.push(unit);
        match is_one_of(&self.held, CLOSERS) {
            Some(true) => {
                self.held.clear();
                self.stage = Stage::Gap;
            }
            Some(false) => pieces.thought.append(&mut self.held),
            None => {}
        }
    }
}

/// `None` while `text` is only the start of one of `tags`.
fn is_one_of(text: &[u16], tags: [&str; 2]) -> Option<bool> {
    let starts = |tag: &&str| tag.encode_utf16().take(text.len()).eq(text.iter().copied());
    match tags.into_iter().find(starts) {
        Some(tag) => (tag.len() == text.len()).then_some(true),
        None => Some(false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_alike_however_the_text_arrives() {
        for (text, thought, answer) in [
            ("<thinking>a < b</thinking>\n\n  Yes.", "a < b", "  Yes."),
            ("\n<think>先看<</think>好", "先看<", "\n好"),
            ("<think>never closed </thi", "never closed </thi", ""),
            ("<thinker> is a tag", "", "<thinker> is a tag"),
            ("Use <think>x</think>", "", "Use <think>x</think>"),
            ("<thin", "", "<thin"),
        ] {
            for size in [1, 3, 100] {
                let (mut splitter, text) = (Splitter::default(), units::of(text));
                let mut all = Vec::from_iter(text.chunks(size).map(|it| splitter.push(it)));
                all.push(splitter.finish());
                let joined = |side: fn(&Pieces) -> &Vec<u16>| {
                    String::from_utf16_lossy(&Vec::from_iter(all.iter().flat_map(side).copied()))
                };
                assert_eq!(joined(|it| &it.thought), thought);
                assert_eq!(joined(|it| &it.answer), answer);
            }
        }
    }
}
