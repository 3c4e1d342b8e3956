//! Turns the pieces of a leaked call into a name and a JSON object.
//!
//! Nothing is decoded or trimmed, and JSON values are checked but copied as written, so a number keeps every digit.
//! Whatever is ambiguous gives `None`. Time is linear, and nesting costs no stack.

use ahash::AHashSet;
use serde::de::IgnoredAny;

use crate::json::{write_literal, write_source};
use crate::sanitizer::report::Call;
use crate::sanitizer::tag::Encoding;
use crate::sanitizer::units::{NEWLINE, equals, is_bar, trim};

/// A call whose closer has not come yet.
pub struct Draft {
    name: String,
    keys: AHashSet<Vec<u16>>,
    /// The object so far, without its closing brace.
    members: String,
    /// A whole object that stands in place of parameters.
    body: Option<String>,
}

impl Draft {
    pub fn new(name: &[u16]) -> Option<Self> {
        let name = String::from_utf16(name).ok()?;
        let plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.:/@".contains(c));
        (plain && !name.is_empty()).then(|| Self {
            name,
            keys: AHashSet::new(),
            members: String::from("{"),
            body: None,
        })
    }

    pub fn with_parameter(
        mut self,
        key: &[u16],
        encoding: Encoding,
        value: &[u16],
    ) -> Option<Self> {
        if key.is_empty() || self.body.is_some() || !self.keys.insert(key.to_vec()) {
            return None;
        }
        if self.keys.len() > 1 {
            self.members.push(',');
        }
        write_literal(key, &mut self.members);
        self.members.push(':');
        match encoding {
            Encoding::Text | Encoding::Unstated => write_literal(value, &mut self.members),
            Encoding::Json => self.members.push_str(&json(value)?),
            Encoding::Invalid => return None,
        }
        Some(self)
    }

    pub fn with_body(mut self, body: &[u16]) -> Option<Self> {
        if self.body.is_some() || !self.keys.is_empty() {
            return None;
        }
        self.body = Some(json(body).filter(|body| body.starts_with('{'))?);
        Some(self)
    }

    /// The grammar before DSML: V3.1 has `NAME`, separator, object; V3 and R1 have `function`, separator, `NAME`
    /// and a fenced object.
    pub fn from_tokens(head: &[u16], body: &[u16]) -> Option<Self> {
        let body = trim(body);
        if !equals(head, "function") || body.first() == Some(&u16::from(b'{')) {
            return Self::new(head)?.with_body(body);
        }
        let (name, rest) = body.split_at(body.iter().position(|&unit| unit == NEWLINE)?);
        let unfenced = |text| strip(text, "```json").or_else(|| strip(text, "```"));
        let rest = trim(rest);
        Self::new(trim(name))?.with_body(unfenced(rest).unwrap_or(rest))
    }

    pub fn finish(self) -> Call {
        let arguments = self.body.unwrap_or_else(|| self.members + "}");
        Call {
            name: self.name,
            arguments,
        }
    }
}

/// Whether `DSML` stands next to a bar, padded or not.
pub fn holds_marker(value: &[u16]) -> bool {
    let bar = |unit: Option<&u16>| unit.is_some_and(|&unit| is_bar(unit));
    value.windows(4).enumerate().any(|(at, word)| {
        let solid = |unit: &&u16| **unit != u16::from(b' ');
        equals(word, "DSML")
            && (bar(value[..at].iter().rfind(solid)) || bar(value[at + 4..].iter().find(solid)))
    })
}

/// The inside of a fence that starts with `opener`.
fn strip<'a>(text: &'a [u16], opener: &str) -> Option<&'a [u16]> {
    let (start, rest) = text.split_at_checked(opener.len())?;
    let (inside, end) = rest.split_last_chunk::<3>()?;
    (equals(start, opener) && equals(end, "```")).then_some(inside)
}

/// The text as written, if it is one JSON value.
fn json(text: &[u16]) -> Option<String> {
    let text = trim(text);
    serde_json::from_str::<IgnoredAny>(&String::from_utf16_lossy(text)).ok()?;
    let mut out = String::with_capacity(text.len());
    write_source(text, &mut out);
    Some(out)
}
