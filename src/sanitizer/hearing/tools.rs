//! Whether markup that ordinary XML could be names one of the request's tools.

use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::lexer::is_tool_name_unit;
use crate::sanitizer::units::{ascii, is_space};

pub fn is_tool(name: &[u16], tools: &[String]) -> bool {
    // Models copy this prefix from the way in which their tools are declared.
    let mut cursor = Cursor::new(name);
    cursor.eat("functions.");
    let is = |name: &[u16], tool: &String| tool.encode_utf16().eq(name.iter().copied());
    tools
        .iter()
        .any(|tool| is(name, tool) || is(cursor.rest(), tool))
}

/// Whether a body holds `"name": "TOOL"` or `tool => "TOOL"`. It may be cut off, or be no valid JSON.
pub fn body_names_tool(body: &[u16], tools: &[String]) -> bool {
    let is_quote = |unit| matches!(ascii(unit), b'"' | b'\'');
    let mut cursor = Cursor::new(body);
    while let Some(unit) = cursor.peek() {
        if !(cursor.eat("name") || cursor.eat("tool")) {
            cursor.at += 1;
            if is_tool_name_unit(unit) {
                cursor.eat_while(is_tool_name_unit);
            }
            continue;
        }
        cursor.eat_if(is_quote);
        cursor.eat_while(is_space);
        if cursor.eat(":") || cursor.eat("=>") {
            cursor.eat_while(is_space);
            cursor.eat_if(is_quote);
            let name = cursor.eat_while(is_tool_name_unit);
            if is_tool(cursor.get(name), tools) {
                return true;
            }
        }
    }
    false
}
