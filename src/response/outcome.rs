//! A response that has ended.

use super::{Call, Settled, SettledText};
use crate::kind::Kind;
use crate::units;

/// How a response ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// By itself, with or without calls.
    Stop,
    TokenLimit,
    /// The guard stopped reading.
    Cut,
    /// The source gave up because a call's arguments are not JSON.
    BadInput,
    /// In an error or a refusal, or because the reader left.
    Failed,
}

impl Ending {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "stop" => Some(Self::Stop),
            "token-limit" => Some(Self::TokenLimit),
            "cut" => Some(Self::Cut),
            "bad-input" => Some(Self::BadInput),
            "failed" => Some(Self::Failed),
            _ => None,
        }
    }
}

/// A part that has ended.
pub enum SettledPart {
    Text(Box<SettledText>),
    Call(Box<Call>),
}

pub struct Outcome {
    pub ending: Ending,
    /// In the order in which they opened.
    pub parts: Vec<SettledPart>,
    /// The text that is kept of all its blocks other than reasoning, without markers.
    pub answer: Vec<u16>,
    /// Its calls repeat each other without end.
    pub is_flood: bool,
}

impl Outcome {
    pub(super) fn new(ending: Ending, parts: Vec<SettledPart>, is_flood: bool) -> Self {
        let mut outcome = Self {
            ending,
            parts,
            answer: Vec::new(),
            is_flood,
        };
        outcome.answer = outcome.kept(Kind::Text);
        outcome
    }

    pub fn texts(&self) -> impl Iterator<Item = &SettledText> {
        self.parts.iter().filter_map(|part| match part {
            SettledPart::Text(text) => Some(&**text),
            SettledPart::Call(_) => None,
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Settled> {
        self.texts().flat_map(SettledText::blocks)
    }

    /// Blocks are numbered from 0, in the order of [`Self::blocks`].
    pub fn block(&self, number: usize) -> &Settled {
        let block = self.blocks().nth(number);
        block.expect("the number is that of a block of this outcome")
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.parts.iter().filter_map(|part| match part {
            SettledPart::Call(call) => Some(&**call),
            SettledPart::Text(_) => None,
        })
    }

    pub fn kept(&self, kind: Kind) -> Vec<u16> {
        let blocks = self.blocks().filter(|block| block.kind == kind);
        Vec::from_iter(blocks.map(Settled::kept)).concat()
    }

    pub fn has_answer(&self) -> bool {
        !units::is_blank(&self.answer)
    }

    pub fn has_call(&self) -> bool {
        self.calls().next().is_some()
    }
}
