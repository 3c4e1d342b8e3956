//! What a call asks for, whatever the order of its arguments, and apart from labels such as a command's `description`.
//!
//! The arguments are split, not parsed: they may be malformed, hold lone surrogates, and be megabytes long.

use smallvec::SmallVec;

use super::Call;
use super::memory::fingerprint;
use crate::units::{len_before, trim};

/// If a call has one of these arguments, its [`LABELS`] do not change what it does.
const PROGRAMS: [&str; 4] = ["command", "cmd", "code", "script"];
const LABELS: [&str; 6] = [
    "description",
    "explanation",
    "justification",
    "timeout",
    "timeoutMs",
    "timeout_ms",
];

/// Arguments after this many are taken together as one.
const MAX_MEMBERS: usize = 32;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

pub struct Ask<'a> {
    /// Equal for identical calls.
    pub exact: u64,
    /// Equal for calls that differ at most in their labels.
    pub meaning: u64,
    /// The values of the arguments, without the labels.
    pub values: SmallVec<[&'a [u16]; 8]>,
}

/// One argument, as it is written.
#[derive(Hash)]
pub struct Member<'a> {
    key: &'a [u16],
    pub value: &'a [u16],
}

impl<'a> Ask<'a> {
    pub fn of(call: &Call<'a>) -> Self {
        let members = members(call.arguments);
        let runs_program = members.iter().any(|member| member.is_one_of(&PROGRAMS));
        let name = fingerprint(call.name);
        let mut ask = Self {
            exact: name,
            meaning: name,
            values: SmallVec::new(),
        };
        for member in &members {
            let hash = fingerprint(member);
            ask.exact = ask.exact.wrapping_add(hash);
            if !(runs_program && member.is_one_of(&LABELS)) {
                ask.meaning = ask.meaning.wrapping_add(hash);
                ask.values.push(member.value);
            }
        }
        ask
    }
}

impl Member<'_> {
    /// Whether it stands for arguments that are no JSON object.
    pub fn is_all(&self) -> bool {
        self.key.is_empty()
    }

    pub fn is_one_of(&self, keys: &[&str]) -> bool {
        let [QUOTE, own @ .., QUOTE] = self.key else {
            return false;
        };
        keys.iter()
            .any(|key| key.bytes().map(u16::from).eq(own.iter().copied()))
    }
}

/// The members of a JSON object. Anything else is one member with no key.
pub fn members(arguments: &[u16]) -> SmallVec<[Member<'_>; 8]> {
    let mut members = SmallVec::new();
    let mut rest = trim(arguments);
    if let [0x7b, inside @ .., 0x7d] = rest {
        rest = inside;
        while members.len() < MAX_MEMBERS
            && let Some(colon) = find_outside_values(rest, b':')
        {
            let (key, after) = (trim(&rest[..colon]), &rest[colon + 1..]);
            let end = find_outside_values(after, b',').unwrap_or(after.len());
            members.push(Member {
                key,
                value: trim(&after[..end]),
            });
            rest = after.get(end + 1..).unwrap_or_default();
        }
    }
    if !trim(rest).is_empty() {
        members.push(Member {
            key: &[],
            value: rest,
        });
    }
    members
}

/// Finds a sign that is in no string, array or object.
fn find_outside_values(json: &[u16], sign: u8) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        match u8::try_from(*json.get(at)?) {
            Ok(b'"') => at += 1 + closing_quote(&json[at + 1..])?,
            Ok(b'{' | b'[') => depth += 1,
            Ok(b'}' | b']') => depth = depth.saturating_sub(1),
            Ok(byte) if byte == sign && depth == 0 => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

fn closing_quote(string: &[u16]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += len_before(&string[at..], |unit| unit == QUOTE);
        string.get(at)?;
        let escapes = string[..at]
            .iter()
            .rev()
            .take_while(|&&unit| unit == BACKSLASH);
        if escapes.count() % 2 == 0 {
            return Some(at);
        }
        at += 1;
    }
}
