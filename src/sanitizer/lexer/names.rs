//! The names that tags and control tokens have.

use crate::sanitizer::cursor::LOW_BLOCK;
use crate::sanitizer::tag::Role;
use crate::sanitizer::units::{ascii, equals};

/// The names of the V3.2, V4 and V4.1 grammars.
pub const NAMES: [(&str, Role); 5] = [
    ("invoke", Role::Invoke),
    ("parameter", Role::Parameter),
    ("calls", Role::Wrapper),
    ("tool_calls", Role::Wrapper),
    ("function_calls", Role::Wrapper),
];

/// Further names that count without a marker.
pub const BARE_NAMES: [(&str, Role); 4] = [
    ("tool_call", Role::Wrapper),
    ("function", Role::Wrapper),
    ("name", Role::Other),
    ("think", Role::Think),
];

/// Tokens that count with any bars, and whether each closes. Between `｜` bars, so does any name with a `▁`.
pub const TOKENS: [(&str, Role, bool); 16] = [
    ("tool_calls_begin", Role::Wrapper, false),
    ("tool_calls_end", Role::Wrapper, true),
    ("tool_call_begin", Role::Invoke, false),
    ("tool_call_end", Role::Invoke, true),
    ("tool_sep", Role::Separator, false),
    ("tool_outputs_begin", Role::Control, false),
    ("tool_outputs_end", Role::Control, false),
    ("tool_output_begin", Role::Control, false),
    ("tool_output_end", Role::Control, false),
    ("begin_of_sentence", Role::Control, false),
    ("end_of_sentence", Role::Control, false),
    ("latest_reminder", Role::Control, false),
    ("User", Role::Control, false),
    ("Assistant", Role::Control, false),
    ("System", Role::Control, false),
    ("EOT", Role::Control, false),
];

/// The role of a misspelled name, such as `toolcalls`, `tool_use`, `inv` or `param`.
pub fn guess_role(name: &[u16]) -> Role {
    let has = |at: usize, word: &str| {
        name.get(at..at + word.len())
            .is_some_and(|part| equals(part, word))
    };
    if name.is_empty() {
        Role::Nameless
    } else if has(0, "inv") {
        Role::Invoke
    } else if has(0, "para") {
        Role::Parameter
    } else if has(0, "tool") || has(0, "function") || (0..name.len()).any(|at| has(at, "call")) {
        Role::Wrapper
    } else {
        Role::Other
    }
}

pub fn is_name_unit(unit: u16) -> bool {
    unit == LOW_BLOCK
        || matches!(ascii(unit), b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-')
}
