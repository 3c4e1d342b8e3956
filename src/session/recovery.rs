//! Whether a leaked call may run. A call and a quotation of one are the same text, so in any doubt it does not.

use serde_json::Value;

use crate::response::{Ending, Outcome, Settled};
use crate::sanitizer::{self, Call};
use crate::units;

/// The sanitizer has checked the conditions on the text of `block`. `inputs` are the request's user messages and tool
/// results.
pub fn may_recover(
    block: &Settled,
    outcome: &Outcome,
    tools: &[String],
    inputs: &[Vec<u16>],
) -> bool {
    let calls = &block.report.calls;
    block.report.recoverable
        && outcome.ending == Ending::Stop
        && !outcome.has_call()
        && outcome.blocks().all(|block| block.first_loop.is_none())
        && calls.iter().all(|call| tools.contains(&call.name))
        && !inputs
            .iter()
            .filter(|text| sanitizer::may_spell_call(text))
            .any(|text| calls.iter().any(|call| spells_out(text, call)))
}

/// Whether `text` holds the call's name and all its values, so that the model may only have copied it.
/// Values are compared line by line, and also JSON-escaped, because a tool may number, indent or encode what it read.
fn spells_out(text: &[u16], call: &Call) -> bool {
    let Ok(arguments) = serde_json::from_str(&call.arguments) else {
        return true;
    };
    let holds = |line: &str| {
        let quoted = Value::from(line).to_string();
        units::contains(text, line) || units::contains(text, &quoted[1..quoted.len() - 1])
    };
    units::contains(text, &call.name) && all_lines(&arguments, &holds)
}

fn all_lines(value: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.split('\n').map(str::trim).all(test),
        Value::Array(items) => items.iter().all(|item| all_lines(item, test)),
        Value::Object(members) => members.values().all(|member| all_lines(member, test)),
        Value::Bool(_) | Value::Number(_) => test(&value.to_string()),
    }
}
