//! One line of the incident log, as it is written.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::FORMAT_VERSION;
use crate::json::write_literal;
use crate::kind::Kind;

/// A line must fit into one file of the log, which holds 16 MiB.
const MAX_LINE_BYTES: usize = 16_000_000;
/// A longer line keeps this much of its removed text, which fits even if each unit is escaped in six bytes.
const FITTING_UNITS: usize = 2_500_000;

/// What the guard did about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Observed,
    Passed,
    Cut,
    Resumed,
    Stopped,
    Removed,
    Continued,
    Recovered,
    Retried,
    Nudged,
    Refused,
    Moved,
    Unfinished,
    Redone,
}

pub struct Incident {
    pub rule: String,
    pub action: Action,
    pub kind: Option<Kind>,
    pub sample: Option<Vec<u16>>,
    /// What was taken out, or what was found and `left_in_place`.
    pub removed: Vec<u16>,
    pub left_in_place: bool,
    pub retry: Option<Retry>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    pub attempt: usize,
    pub attempts: usize,
    pub delay_ms: u64,
}

/// Where an incident happened.
#[derive(Default, Serialize)]
pub struct Origin {
    pub session: String,
    /// The session that the user types in, if this one is a subagent's. `turn` is then a turn of that session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    pub provider: String,
    pub model: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    v: u64,
    time: String,
    #[serde(flatten)]
    origin: &'a Origin,
    mode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'a str>,
    rule: &'a str,
    action: Action,
    #[serde(flatten)]
    retry: Option<Retry>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    left_in_place: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<Text<'a>>,
    removed_chars: usize,
    removed: Text<'a>,
}

/// A string that may hold lone surrogates.
struct Text<'a>(&'a [u16]);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut literal = String::new();
        write_literal(self.0, &mut literal);
        RawValue::from_string(literal)
            .map_err(serde::ser::Error::custom)?
            .serialize(serializer)
    }
}

impl Incident {
    pub fn new(rule: impl Into<String>, action: Action) -> Self {
        Self {
            rule: rule.into(),
            action,
            kind: None,
            sample: None,
            removed: Vec::new(),
            left_in_place: false,
            retry: None,
        }
    }

    pub fn to_line(&self, origin: &Origin, mode: &str) -> String {
        let with = |removed: &[u16]| {
            let line = Line {
                v: FORMAT_VERSION,
                time: format!("{:.3}", jiff::Timestamp::now()),
                origin,
                mode,
                kind: self.kind.map(Kind::as_str),
                rule: &self.rule,
                action: self.action,
                retry: self.retry,
                left_in_place: self.left_in_place,
                sample: self.sample.as_deref().map(Text),
                removed_chars: self.removed.len(),
                removed: Text(removed),
            };
            serde_json::to_string(&line).expect("a line has only string keys")
        };
        let line = with(&self.removed);
        if line.len() <= MAX_LINE_BYTES {
            return line;
        }
        with(&self.removed[..self.removed.len().min(FITTING_UNITS)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_removal_keeps_its_start_and_its_length() {
        let mut incident = Incident::new("cycle", Action::Cut);
        incident.removed = vec![0xd800; 3_000_000];
        let line = incident.to_line(&Origin::default(), "cut");
        assert!(line.len() <= MAX_LINE_BYTES);
        assert!(line.contains(r#""removedChars":3000000,"removed":"\ud800\ud800"#));
        assert_eq!(line.matches("\\ud800").count(), FITTING_UNITS);
    }
}
