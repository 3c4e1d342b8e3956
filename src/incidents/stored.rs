//! A line of the log as it is read back. Only `v`, `time`, `rule` and `action` are required, for older lines.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::FORMAT_VERSION;
use crate::json::{Literal, model_name};

/// Borrows from its line, so that text which nobody asks for is never decoded.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Stored<'a> {
    v: u64,
    pub time: &'a str,
    pub session: Option<Literal<'a>>,
    pub root: Option<Literal<'a>>,
    turn: Option<u64>,
    provider: Option<Literal<'a>>,
    model: Option<Literal<'a>>,
    mode: Option<Literal<'a>>,
    kind: Option<Literal<'a>>,
    pub rule: Literal<'a>,
    pub action: Literal<'a>,
    pub sample: Option<Literal<'a>>,
    left_in_place: Option<bool>,
    attempt: Option<u64>,
    attempts: Option<u64>,
    #[serde(default)]
    pub removed_chars: u32,
    pub removed: Option<Literal<'a>>,
}

/// An incident in a list: what its line holds, without the removed text. A field that the line lacks is null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    time: String,
    session: Option<String>,
    root: Option<String>,
    turn: Option<u64>,
    model: String,
    mode: Option<String>,
    kind: Option<String>,
    rule: String,
    action: String,
    sample: Option<String>,
    left_in_place: Option<bool>,
    attempt: Option<u64>,
    attempts: Option<u64>,
    removed_chars: u32,
}

impl<'a> Stored<'a> {
    /// Nothing for a line that is torn, or in a later format.
    pub fn parse(line: &'a str) -> Option<Self> {
        let stored = serde_json::from_str::<Self>(line).ok();
        stored.filter(|it| it.v == FORMAT_VERSION)
    }

    pub fn timestamp(&self) -> Option<Timestamp> {
        self.time.parse().ok()
    }

    pub fn model(&self) -> String {
        model_name(self.provider, self.model)
    }

    pub fn listed(&self) -> Listed {
        Listed {
            time: self.time.to_owned(),
            session: self.session.map(Literal::lossy),
            root: self.root.map(Literal::lossy),
            turn: self.turn,
            model: self.model(),
            mode: self.mode.map(Literal::lossy),
            kind: self.kind.map(Literal::lossy),
            rule: self.rule.lossy(),
            action: self.action.lossy(),
            sample: self.sample.map(Literal::lossy),
            left_in_place: self.left_in_place,
            attempt: self.attempt,
            attempts: self.attempts,
            removed_chars: self.removed_chars,
        }
    }
}
