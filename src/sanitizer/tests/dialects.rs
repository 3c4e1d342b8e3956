//! Calls in other models' markup, and DSML that is damaged beyond its tags' spelling.

use super::{CALL, assert_kept, verify, verify_in};
use crate::sanitizer::{Context, Leak, Report};

/// Calls that ordinary XML or a log could be. `NAME` is the tool's name, and `VALUE` its one value.
const UNMARKED: [&str; 16] = [
    "<tool_call> NAME <arg_key>path</arg_key> <arg_value>VALUE</arg_value> </tool_call>",
    "<tool_call name=\"NAME\">{\"path\": \"VALUE\"}</tool_call>",
    "<tool_call>NAME(path=\"VALUE\")</tool_call>",
    "<tool_call>\n{\"name\": \"NAME\", \"arguments\": {\"path\": \"VALUE\"}}\n</tool_call>",
    "<tool_call>{\"arguments\":{\"path\":\"VALUE\"},\"name\":\"NAME\"}</tool_call>",
    "<tool_call>\n{\"name\": \"NAME\", \"arguments\": {\"path\": \"VALUE\"}}}\n</tool_call>",
    "<tool_calls>\n{\"name\": \"NAME\", \"arguments\": {\"path\": \"VALUE\"}}\n</tool_calls>",
    "<tool_call>\n<function=NAME>\n<parameter=path>\nVALUE\n</parameter>\n</function>\n</tool_call>",
    "<function=NAME>\n<parameter=path>\nVALUE\n</parameter>\n</function>",
    "<tool_call>NAME\n<arg_key>path</arg_key>\n<arg_value>VALUE</arg_value>\n</tool_call>",
    "<tool_call>NAME<arg_key>path</arg_key><arg_value>VALUE</arg_value></tool_call>",
    "[TOOL_CALL]\n{tool => \"NAME\", args => {\n  --path \"VALUE\"\n}}\n[/TOOL_CALL]",
    "[TOOL_CALL]{\"name\": \"NAME\", \"arguments\": {\"path\": \"VALUE\"}}[/TOOL_CALL]",
    "<invoke name=\"NAME\">\n<parameter name=\"path\">VALUE</parameter>\n</invoke>",
    "<function_calls>\n<invoke name=\"NAME\">\n<parameter name=\"path\">VALUE</parameter>\n</invoke>\n</function_calls>",
    "<invoke name=\"NAME\">\n<path>VALUE</path>\n</invoke>",
];

/// Calls whose spelling is proof enough.
const MARKED: [&str; 9] = [
    "<|tool_calls_section_begin|><|tool_call_begin|>functions.NAME:0<|tool_call_argument_begin|>{\"path\": \"VALUE\"}<|tool_call_end|><|tool_calls_section_end|>",
    "<|tool_calls_section_begin|> <|tool_call_begin|> functions.NAME:12 <|tool_call_argument_begin|> {\"path\": \"VALUE\"} <|tool_call_end|> <|tool_calls_section_end|>",
    "<|open|>tools<|sep|><|open|>call tool=\"NAME\" index=\"1\"<|sep|><|open|>argument key=\"path\" type=\"string\"<|sep|>VALUE<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|><|close|>message<|sep|><|end_of_msg|>",
    "<|close|>response<|sep|><|open|>toolscall tool=\"NAME\"<|sep|><|open|>argument key=\"path\"<|sep|>VALUE<|close|>argument<|sep|><|close|>call<|sep|><|close|>toolsmessage<|sep|>",
    "<minimax:tool_call>\n<invoke name=\"NAME\">\n<parameter name=\"path\">VALUE</parameter>\n</invoke>\n</minimax:tool_call>",
    "<parameter name=\"NAME\">\n<§parameter name=\"path\" string=\"true\">VALUE</§parameter>\n</§invoke>",
    "<§tool_call>NAME\n\n```json\n{\"path\": \"VALUE\"}\n```\n</§tool_call>",
    "<§tool_calls>\n<§invoke name=\"NAME\">\n```json\n{\"path\": \"VALUE\"}\n```\n</§invoke>\n</§tool_calls>",
    "<｜tool▁calls▁begin｜>function<｜tool▁sep｜>NAME\n```json\n{\"path\": \"VALUE\"}\n```<｜tool▁calls▁end｜>",
];

fn filled(calls: &[&str], name: &str, value: &str) -> Vec<String> {
    let fill = |call: &&str| call.replace("NAME", name).replace("VALUE", value);
    calls.iter().map(fill).collect()
}

/// Whether the tool is named before the value, and the value stands in a body or between known tags.
fn has_value_tags(call: &&String) -> bool {
    !["{\"arguments", "<path>", "(path="]
        .iter()
        .any(|sign| call.contains(sign))
}

fn all_calls(value: &str) -> Vec<String> {
    [
        filled(&UNMARKED, "read", value),
        filled(&MARKED, "unknown", value),
    ]
    .concat()
}

#[test]
fn every_dialect_is_a_lost_call_and_none_is_run() {
    for call in [all_calls("a.txt"), all_calls("若 a < b，则 `x` 为 [1]。")].concat() {
        for case in [
            format!("⟦{call}⟧"),
            format!("I will open it.\n\n⟦{call}⟧\n"),
            format!("我先看一下：⟦{call}⟧"),
            format!("Opening it. ⟦{call}⟧"),
            format!("Opening both:\n⟦{call}⟧\n⟦{call}⟧"),
            format!("先读文件。\n⟦{call}⟧\n\n读完再改。"),
            format!("⟦</think>⟧\n\n⟦{call}⟧").replace('\n', "\r\n"),
        ] {
            let report = verify(&case);
            assert_eq!(report.leak, Leak::InvokeBlock, "{case}");
            assert!(report.calls.is_empty() && !report.recoverable, "{case}");
        }
    }
}

#[test]
fn every_dialect_may_be_cut_off_in_its_value() {
    for call in all_calls("src/ma¦").iter().filter(has_value_tags) {
        let start = call.split('¦').next().unwrap();
        assert_eq!(
            verify(&format!("Reading.\n⟦{start}⟧")).leak,
            Leak::Truncated,
            "{start}"
        );
    }
}

#[test]
fn a_long_value_is_hidden_in_every_dialect() {
    for call in all_calls(&"word ".repeat(8000))
        .iter()
        .filter(has_value_tags)
    {
        assert_eq!(
            verify(&format!("Writing.\n⟦{call}⟧")).leak,
            Leak::InvokeBlock
        );
    }
}

#[test]
fn every_dialect_stays_where_it_is_quoted() {
    for call in all_calls("a.txt") {
        assert_kept(&[
            format!("````\n{call}\n````"),
            format!("````text\nraw output\n{call}\n````\n"),
            format!("它的格式是：\n\n{call}\n\n服务端负责解析。"),
            format!("It wrote {} and stopped.", call.replace('\n', " ")),
        ]);
    }
}

#[test]
fn unmarked_markup_must_name_a_tool() {
    assert_kept(&filled(&UNMARKED, "deploy", "read"));
    for call in filled(&UNMARKED, "read", "a.txt") {
        assert_eq!(verify_in(&Context::default(), &call), Report::default());
    }
    for xml in filled(&UNMARKED, "deploy", "x") {
        assert!(verify(&format!("{xml}\n\n⟦{CALL}⟧")).recoverable, "{xml}");
        verify(&format!("⟦{CALL}⟧\n{xml}"));
    }
    assert_kept(&[
        "<function>read</function>",
        "<function name=\"read\">\n<parameter name=\"fd\">int</parameter>\n</function>",
        "<parameter name=\"read\">true</parameter>",
        "[TOOL_CALL] read took 3 ms\n[TOOL_CALL] bash took 9 ms",
        "Done.\n</tool_call>",
        "[TODO] read [1, 2] and [[a]]\n[",
    ]);
}

#[test]
fn more_shapes_of_a_lost_call() {
    for (case, leak) in [
        ("⟦<tool_call>bash</tool_call>⟧".into(), Leak::InvokeBlock),
        ("⟦<tool_call>read\n<arg_k⟧".into(), Leak::Truncated),
        (
            "⟦<function=read>\n</function>⟧\n⟦</tool_call>⟧".into(),
            Leak::InvokeBlock,
        ),
        (
            "⟦<tool_call>{\"name\": \"write\", \"text\": \"a </tool_call> b\"}</tool_call>⟧".into(),
            Leak::InvokeBlock,
        ),
        (
            "看看。\n⟦<§toolcall>read\n```json\n{\"a\": 1}\n```⟧".into(),
            Leak::Truncated,
        ),
        (
            "⟦<§toolcall>read\n```json\n{\"a\": 1}\n```⟧\n\n然后再改。".into(),
            Leak::InvokeBlock,
        ),
        (
            format!("⟦{}⟧", CALL.replacen("calls>", "calls｜", 1)),
            Leak::InvokeBlock,
        ),
        (
            format!("⟦{}⟧", CALL.replacen("calls>", "calls|>", 1)),
            Leak::InvokeBlock,
        ),
        ("Done.\n⟦</minimax:tool_call>⟧".into(), Leak::TailClose),
        (
            "想好了。⟦<|close|>think<|sep|><|open|>response<|sep|>⟧答案是 3。".into(),
            Leak::Fragment,
        ),
        (
            "That settles it.\n⟦</thinking>⟧\n\nUse port 80.".into(),
            Leak::Fragment,
        ),
    ] {
        let case: String = case;
        assert_eq!(verify(&case).leak, leak, "{case}");
    }
}
