//! The names that tags have in each model's markup, and the role that each plays in the one grammar of `element`.
//!
//! | Model | A call |
//! |---|---|
//! | DeepSeek V3.2, V4, V4.1 | `<｜DSML｜invoke name="N"><｜DSML｜parameter name="K" string="true">V</…></…>` |
//! | DeepSeek V3, R1, V3.1 | `<｜tool▁call▁begin｜>N<｜tool▁sep｜>{…}<｜tool▁call▁end｜>` |
//! | Qwen | `<tool_call>{"name": "N", …}</tool_call>`, or `<function=N><parameter=K>V</parameter></function>` in it |
//! | GLM | `<tool_call>N<arg_key>K</arg_key><arg_value>V</arg_value></tool_call>` |
//! | Kimi K2 | `<\|tool_call_begin\|>functions.N:0<\|tool_call_argument_begin\|>{…}<\|tool_call_end\|>` |
//! | Kimi K3 | `<\|open\|>call tool="N"<\|sep\|><\|open\|>argument key="K"<\|sep\|>V<\|close\|>argument<\|sep\|>…` |
//! | MiniMax | `<minimax:tool_call><invoke name="N"><parameter name="K">V</…></…></…>`, or `[TOOL_CALL]{tool => "N", …}` |
//!
//! The first name in a table that fits is taken, so a name stands before any name that it begins with.

use crate::sanitizer::cursor::LOW_BLOCK;
use crate::sanitizer::tag::Role;
use crate::sanitizer::units::{ascii, equals};

/// The names of the DSML grammars. Other models write the same names without a marker.
pub const NAMES: [(&str, Role); 5] = [
    ("invoke", Role::Invoke),
    ("parameter", Role::Parameter),
    ("calls", Role::Wrapper),
    ("tool_calls", Role::Wrapper),
    ("function_calls", Role::Wrapper),
];

/// Further names that count without a marker.
pub const BARE_NAMES: [(&str, Role); 7] = [
    (HEADED, Role::Wrapper),
    ("function", Role::Invoke),
    ("arg_key", Role::Parameter),
    ("arg_value", Role::Parameter),
    ("name", Role::Other),
    ("thinking", Role::Think),
    ("think", Role::Think),
];

/// The one unmarked tag that a tool's name may follow as plain text. In `<function>read</function>` it is DocBook.
pub const HEADED: &str = "tool_call";

/// A namespace that marks a tag as surely as `｜DSML｜` does.
pub const NAMESPACE: &str = "minimax:";

/// The wrapper that stands in square brackets.
pub const BRACKETED: &str = "TOOL_CALL]";

/// The names between `<|open|>` or `<|close|>` and `<|sep|>`. Servers drop tokens, which joins two names into one.
pub const CHANNELS: [(&str, Role); 9] = [
    ("toolscall", Role::Invoke),
    ("toolsmessage", Role::Wrapper),
    ("tools", Role::Wrapper),
    ("call", Role::Invoke),
    ("argument", Role::Parameter),
    ("json", Role::Parameter),
    ("think", Role::Control),
    ("response", Role::Control),
    ("message", Role::Control),
];

/// Kimi's separator. What stands before it is an id and no plain name, so no call is read from it.
pub const ID_SEPARATOR: &str = "tool_call_argument_begin";

/// Tokens that count with any bars, and whether each closes. Between `｜` bars, so does any name with a `▁`.
pub const TOKENS: [(&str, Role, bool); 20] = [
    ("tool_calls_begin", Role::Wrapper, false),
    ("tool_calls_end", Role::Wrapper, true),
    ("tool_calls_section_begin", Role::Wrapper, false),
    ("tool_calls_section_end", Role::Wrapper, true),
    ("tool_call_begin", Role::Invoke, false),
    ("tool_call_end", Role::Invoke, true),
    ("tool_sep", Role::Separator, false),
    (ID_SEPARATOR, Role::Separator, false),
    ("tool_outputs_begin", Role::Control, false),
    ("tool_outputs_end", Role::Control, false),
    ("tool_output_begin", Role::Control, false),
    ("tool_output_end", Role::Control, false),
    ("begin_of_sentence", Role::Control, false),
    ("end_of_sentence", Role::Control, false),
    ("end_of_msg", Role::Control, false),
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

/// A tool's name may have a namespace, and Kimi adds a number after a colon.
pub fn is_tool_name_unit(unit: u16) -> bool {
    is_name_unit(unit) || matches!(ascii(unit), b'.' | b':')
}
