//! Each family of leak, and what is reported for it.

use super::{CALL, call_with, calls, verify};
use crate::sanitizer::Leak;

const GREP: &str = r#"grep{"pattern":"TODO"}"#;

/// Checks each case with both kinds of line ending.
#[track_caller]
fn assert_leaks(leak: Leak, expected: &[&str], cases: &[impl AsRef<str>]) {
    for case in cases.iter().map(AsRef::as_ref) {
        for case in [case, &case.replace('\n', "\r\n")] {
            let report = verify(case);
            assert_eq!(report.leak, leak, "{case}");
            assert_eq!(calls(&report), expected, "{case}");
        }
    }
}

fn after_prose(markup: impl AsRef<str>) -> String {
    format!("我先搜一下。🔍\n\n⟦{}⟧", markup.as_ref())
}

/// The wrapper's closer is then a span of its own, and the line break before it stays.
fn without_opener() -> String {
    CALL.replace("<§tool_calls>\n", "")
        .replace("\n</§tool_calls>", "⟧\n⟦</§tool_calls>")
}

#[test]
fn every_grammar_with_every_bar_spelling() {
    let grammars = [
        CALL.replace("tool_calls", "function_calls"),
        CALL.to_owned(),
        CALL.replace("tool_calls", "calls").replace('§', "§ "),
    ];
    #[rustfmt::skip]
    let markers = [
        "§", "｜｜DSML｜｜", "|DSML|", "||DSML||", " | DSML | ", " | | DSML | | ", "‖DSML‖", "｜DSML|", "｜｜DSML｜",
        "DSML｜", "｜DSML", "│DSML│",
    ];
    for grammar in &grammars {
        let cases = markers.map(|marker| after_prose(grammar.replace('§', marker)));
        assert_leaks(Leak::InvokeBlock, &[GREP], &cases);
    }
}

#[test]
fn misspelled_and_missing_wrappers() {
    let names = ["toolcalls", "tool-call", "tool_use", "tools", "actions", ""];
    let cases = names.map(|name| after_prose(CALL.replace("tool_calls", name)));
    assert_leaks(Leak::InvokeBlock, &[GREP], &cases);
    let damaged = [
        without_opener(),
        CALL.replace("<§tool_calls>\n", "")
            .replace("\n</§tool_calls>", ""),
        CALL.replacen("tool_calls>", "tool_calls", 1),
        CALL.replace('\n', " "),
        CALL.replace('\n', ""),
        CALL.replace('"', "”"),
        format!("<{CALL}"),
    ];
    assert_leaks(Leak::InvokeBlock, &[GREP], &damaged.map(after_prose));
}

#[test]
fn damaged_calls_are_removed_and_not_reported() {
    let twice = "TODO</§parameter>\n<§parameter name=\"pattern\" string=\"true\">FIXME";
    let cases = [
        CALL.replace("</§parameter>", ""),
        CALL.replace("</§invoke>\n", ""),
        CALL.replace("true", "maybe"),
        CALL.replace("true", "false"),
        CALL.replace(" name=\"grep\"", ""),
        CALL.replace("invoke name=\"grep\"", "grep")
            .replace("invoke", "grep"),
        CALL.replace('§', ""),
        CALL.replace('§', "｜｜"),
        CALL.replace('<', "&lt;").replace('>', "&gt;"),
        call_with(twice),
        call_with(CALL),
    ];
    assert_leaks(Leak::InvokeBlock, &[], &cases.map(after_prose));
}

#[test]
fn text_after_a_call_stays() {
    let cases = [
        format!("⟦{CALL}⟧\n\n搜索完成后我再修改。"),
        format!("Searching ⟦{CALL}⟧ Then I will edit."),
        format!("⟦{CALL}⟧```json\n{{\"note\": \"</§invoke>\"}}\n```"),
        format!("⟦{}⟧\n\nNext step.", CALL.replace("\n</§tool_calls>", "")),
    ];
    assert_leaks(Leak::InvokeBlock, &[GREP], &cases);
}

#[test]
fn orphan_closers() {
    #[rustfmt::skip]
    assert_leaks(Leak::TailClose, &[], &[
        "⟦</§invoke>⟧",
        "现在运行测试：⟦</§parameter>⟧\n⟦</§invoke>⟧\n⟦</§tool_calls>⟧",
        "Done.\n⟦</｜｜DSML｜｜ parameter>⟧\n⟦</｜｜DSML｜｜ invoke>⟧\n⟦</｜｜DSML｜｜ calls>⟧\n",
        "Done.⟦</§parameter>⟧\n⟦</invoke>⟧",
        "Done.⟦</§parameter>⟧\n⟦</§inv⟧",
        "Done.⟦</§parameter>⟧\n⟦</⟧",
        "Done.\n⟦/§invoke>⟧",
    ]);
}

#[test]
fn fragments_never_swallow_prose() {
    #[rustfmt::skip]
    assert_leaks(Leak::Fragment, &[], &[
        "前一半。⟦</§invoke>⟧另一半。",
        "⟦<§tool_calls⟧\n文件已经保存。",
        "⟦<§tool_calls>⟧\n\nThe build passes now.",
        "⟦<§tool_calls>\n</§tool_calls>⟧Nothing to run.",
    ]);
}

#[test]
fn openers_do_not_swallow_the_answer_after_them() {
    let case =
        "⟦<§tool_calls>\n<§invoke name=\"a\">⟧\n\n以上是开头。结尾：\n\n```\n</§invoke>\n```";
    assert_leaks(Leak::InvokeBlock, &[], &[case]);
}

#[test]
fn a_value_without_its_call_is_still_hidden() {
    let opener = "<§parameter name=\"k\" string=\"true\">";
    assert_leaks(
        Leak::InvokeBlock,
        &[],
        &[
            format!("⟦{opener}第一段。\n\n第二段 `code`</§parameter>⟧\n完成。"),
            format!("写入。⟦{opener}你好 `code`</§parameter>⟧\n完成。"),
            format!("⟦<§tool_calls>\n<§invoke name=\"a\">\n{opener}ls\n</§invoke>⟧\n完成。"),
        ],
    );
    assert_leaks(Leak::Truncated, &[], &[format!("⟦{opener}cd src\nmake⟧")]);
}

#[test]
fn a_call_cut_off_anywhere_leaves_nothing() {
    let call = CALL.replace('§', super::MARKER);
    let from = call.find('>').unwrap() + 1;
    for (end, _) in call.char_indices().filter(|&(end, _)| end >= from) {
        let report = verify(&after_prose(&call[..end]));
        assert_eq!(report.leak, Leak::Truncated, "{}", &call[..end]);
        assert!(!report.recoverable);
    }
    let tags = ["<｜DS", "<｜｜", "<§", "<§tool_ca", "<|DSML|inv"];
    assert_leaks(Leak::Truncated, &[], &tags.map(after_prose));
}

#[test]
fn control_tokens() {
    #[rustfmt::skip]
    assert_leaks(Leak::Fragment, &[], &[
        "再见。⟦<｜end▁of▁sentence｜>⟧",
        "⟦<｜begin▁of▁sentence｜><｜Assistant｜>⟧Hello.",
        "Bye.⟦<|end_of_sentence|>⟧",
        "Done.⟦<｜fim▁hole｜>⟧Next.",
        "So it is 12.⟦</think>⟧答案是 12。",
        "<think>hm</think>Yes.⟦</think>⟧",
        "The tag `<think>` opens it.⟦</think>⟧",
        "x.⟦</thi</think>⟧nk>",
    ]);
}

#[test]
fn the_grammars_before_dsml_and_json_bodies() {
    let tokens = |inside| {
        format!(
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>{inside}<｜tool▁call▁end｜><｜tool▁calls▁end｜>"
        )
    };
    let cases = [
        tokens("grep<｜tool▁sep｜>{\"pattern\":\"TODO\"}"),
        tokens("function<｜tool▁sep｜>grep\n```json\n{\"pattern\":\"TODO\"}\n```"),
        "<§invoke name=\"grep\">\n{\"pattern\":\"TODO\"}\n</§invoke>".into(),
    ];
    assert_leaks(Leak::InvokeBlock, &[GREP], &cases.map(after_prose));
}

#[test]
fn values_are_exact() {
    #[rustfmt::skip]
    let values = [
        "", "  padded \r\n", "a < b && c &amp; d", "\"C:\\Users\\张三\"\t🙂", "```sh\nls\n```", "```\nnever closed",
        "one ` backtick", "<div></parameter></invoke></div>", "</think>", "<§tool_calls>", "x</§invoke>y", "x</§tool_calls>y",
    ];
    for value in values {
        let report = verify(&format!("⟦{}⟧\nAfter.", call_with(value)));
        let parsed: serde_json::Value = serde_json::from_str(&report.calls[0].arguments).unwrap();
        assert_eq!(parsed["pattern"], value.replace('§', super::MARKER));
    }
    let json = call_with("[1.10, 12345678901234567890123]").replace("true", "false");
    let exact = r#"grep{"pattern":[1.10, 12345678901234567890123]}"#;
    assert_leaks(Leak::InvokeBlock, &[exact], &[after_prose(json)]);
}

#[test]
fn markdown_that_quotes_nothing_hides_no_leak() {
    #[rustfmt::skip]
    let before = [
        "按下 ` 键。\n\n", "One ` here.\n", "An escaped \\` tick ", "`a` and `b` ", "好的~~~\n", "```\ncode\n```\n",
        "> a quote\n\n", "- item\n- item\n", "| a | b |\n", "\u{FEFF}", "````\n```\n````\n",
    ];
    let cases = before.map(|before| format!("{before}⟦{CALL}⟧"));
    assert_leaks(Leak::InvokeBlock, &[GREP], &cases);
    let unclosed = format!("```py\nprint(1)\n⟦{CALL}⟧");
    let opened_in_mid_line = format!("代码：```py\nprint(1)\n```\n\n⟦{CALL}⟧");
    assert_leaks(Leak::InvokeBlock, &[], &[unclosed, opened_in_mid_line]);
    let closers = [
        "1.  Check.\n\n    Looks right.⟦</§parameter>⟧\n⟦</§invoke>⟧",
        "好的~~~⟦</§invoke>⟧",
        "a ` b⟦</§invoke>⟧",
        "`</§invoke>`. ⟦</§invoke>⟧",
        "```\nls⟦</§parameter>⟧\n⟦</§invoke>⟧",
    ];
    assert_leaks(Leak::TailClose, &[], &closers);
}

#[test]
fn only_a_flawless_last_wrapper_is_recoverable() {
    let second = "</§invoke>\n<§invoke name=\"fs::pwd\">\n</§invoke>";
    let two = verify(&after_prose(CALL.replace("</§invoke>", second)));
    assert_eq!(calls(&two), [GREP, "fs::pwd{}"]);
    assert!(two.recoverable && verify(&format!("⟦{CALL}⟧\n")).recoverable);
    let refused = [
        format!("Mid-line ⟦{CALL}⟧"),
        format!("⟦{CALL}⟧\nMore text."),
        format!("⟦{CALL}⟧\n⟦{CALL}⟧"),
        after_prose(without_opener()),
        after_prose(CALL.replace("\n</§tool_calls>", "")),
        after_prose(call_with("the § marker")),
    ];
    for case in refused {
        let report = verify(&case);
        assert!(!report.calls.is_empty() && !report.recoverable, "{case}");
    }
}
