//! Checks and drops the deltas of a row, so that the JSON parser is spared them.
//!
//! Nearly half of a log is arrays such as `"dt":[0,12,0]` and `"texts":["Let"," me"]`. A survey needs only to know that
//! they are valid and how long they are. A general parser mispredicts a branch for almost every one of these short
//! members; the state machine here has no branch that depends on them. Whatever it does not accept, such as a `\u`
//! escape or a space, stays in the row for the parser to judge.

use std::sync::LazyLock;

use memchr::memmem::Finder;

/// How the rows that hold deltas begin.
const ROW_STARTS: [&str; 4] = [
    r#"{"type":"assistant/message""#,
    r#"{"type":"reasoning-chunks""#,
    r#"{"type":"text-chunks""#,
    r#"{"type":"tool-call-chunks""#,
];

/// The end of a key and the start of an array. It cannot match inside a string, where the quote would be escaped.
static ARRAY_START: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#"":["#));

/// Empties the arrays of deltas and of their times in place. Returns the shorter row and how many deltas it lost.
/// A row that is not UTF-8 stays as it is.
pub fn drop_deltas(row: &mut [u8]) -> (&[u8], u64) {
    if !ROW_STARTS
        .iter()
        .any(|start| row.starts_with(start.as_bytes()))
        || simdutf8::basic::from_utf8(row).is_err()
    {
        return (row, 0);
    }
    // The row up to `written` is done, and from `unmoved` on it is as it was.
    let (mut written, mut unmoved, mut searched, mut deltas) = (0, 0, 0, 0);
    while let Some(found) = ARRAY_START.find(&row[searched..]) {
        let key = &row[searched..searched + found];
        searched += found + ARRAY_START.needle().len();
        let holds_deltas = key.ends_with(br#","texts"#) || key.ends_with(br#","args"#);
        if (holds_deltas || key.ends_with(br#","dt"#))
            && let Some((length, members)) = flat_array(&row[searched..])
        {
            row.copy_within(unmoved..searched, written);
            written += searched - unmoved;
            searched += length;
            unmoved = searched;
            deltas += if holds_deltas { members } else { 0 };
        }
    }
    row.copy_within(unmoved.., written);
    (&row[..written + row.len() - unmoved], deltas)
}

// A shift-based state machine. `TRANSITIONS` has a 64-bit word for each byte, which holds the next state for every
// state in fields of six bits. A state's value is the offset of its own field, so a step is one shift.
const REFUSED: u64 = 0;
const CLOSED: u64 = 6;
const BEFORE_MEMBER: u64 = 12;
const AFTER_MEMBER: u64 = 18;
const IN_STRING: u64 = 24;
const IN_ESCAPE: u64 = 30;
const AFTER_MINUS: u64 = 36;
const IN_NUMBER: u64 = 42;

const fn next_state(state: u64, byte: u8) -> u64 {
    match (state, byte) {
        (BEFORE_MEMBER, b'"') => IN_STRING,
        (BEFORE_MEMBER, b'-') => AFTER_MINUS,
        (BEFORE_MEMBER | AFTER_MINUS, b'0') | (IN_STRING, b'"') => AFTER_MEMBER,
        (BEFORE_MEMBER | AFTER_MINUS | IN_NUMBER, b'0'..=b'9') => IN_NUMBER,
        (IN_STRING, b'\\') => IN_ESCAPE,
        (IN_STRING, b' '..) => IN_STRING,
        (IN_ESCAPE, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => IN_STRING,
        (AFTER_MEMBER | IN_NUMBER, b',') => BEFORE_MEMBER,
        (AFTER_MEMBER | IN_NUMBER, b']') => CLOSED,
        _ => REFUSED,
    }
}

static TRANSITIONS: [u64; 256] = {
    let mut words = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut state = BEFORE_MEMBER;
        while state <= IN_NUMBER {
            words[byte] |= next_state(state, byte as u8) << state;
            state += 6;
        }
        byte += 1;
    }
    words
};

/// Reads the strings and integers that follow a `[`. Returns their length up to the `]`, and their number.
fn flat_array(bytes: &[u8]) -> Option<(usize, u64)> {
    let (mut word, mut members) = (BEFORE_MEMBER, 1);
    for (at, &byte) in bytes.iter().enumerate() {
        word = TRANSITIONS[usize::from(byte)].wrapping_shr(word as u32);
        let state = word % 64;
        if state <= CLOSED {
            return (state == CLOSED).then_some((at, members));
        }
        members += u64::from(state == BEFORE_MEMBER);
    }
    None
}

#[cfg(test)]
mod tests {
    use serde::de::IgnoredAny;

    use super::*;

    #[test]
    fn accepts_only_what_the_parser_does_and_counts_alike() {
        const BYTES: &[u8] = b"\"\\,]-01nu\t";
        let mut accepted = 0;
        for number in 0..BYTES.len().pow(6) {
            let digits = (0..6).map(|place| BYTES[number / BYTES.len().pow(place) % BYTES.len()]);
            let json = Vec::from_iter(b"[".iter().copied().chain(digits).chain(*b"]"));
            if let Some((length, members)) = flat_array(&json[1..]) {
                let parsed: Vec<IgnoredAny> = serde_json::from_slice(&json[..length + 2]).unwrap();
                assert_eq!(parsed.len() as u64, members);
                accepted += 1;
            }
        }
        assert!(accepted > 0);
    }

    #[test]
    fn drops_the_deltas_and_nothing_else() {
        let start = r#"{"type":"text-chunks","text":",\"dt\":[1]","other":[1]"#;
        for (rest, left, deltas) in [
            (
                r#","dt":[0,-12],"texts":["中","\"],",""]}"#,
                r#","dt":[],"texts":[]}"#,
                3,
            ),
            (
                r#","dt":[1.5],"name":"a","args":["{"]}"#,
                r#","dt":[1.5],"name":"a","args":[]}"#,
                1,
            ),
            (
                r#","dt":[7],"texts":["\ud83d","b"]}"#,
                r#","dt":[],"texts":["\ud83d","b"]}"#,
                0,
            ),
            (
                r#","dt":[],"texts":["torn"#,
                r#","dt":[],"texts":["torn"#,
                0,
            ),
        ] {
            let mut row = format!("{start}{rest}").into_bytes();
            assert_eq!(
                drop_deltas(&mut row),
                (format!("{start}{left}").as_bytes(), deltas)
            );
        }
    }
}
