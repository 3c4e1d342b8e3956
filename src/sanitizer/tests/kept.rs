//! Text that must come out as it went in.

use super::{CALL, Context, assert_kept, verify_in};

fn prefixed(prefix: &str) -> String {
    format!("{prefix}{}", CALL.replace('\n', &format!("\n{prefix}")))
}

#[test]
fn fences_quotes_and_indented_code() {
    assert_kept(&[
        format!("格式如下：\n```xml\n{CALL}\n```\n就是这样。"),
        format!("~~~\n{CALL}\n~~~"),
        format!("````md\n```\n{CALL}\n```\n````"),
        format!("```py\nraw = '''\n{CALL}\n```"),
        format!("\u{FEFF}```\n{CALL}\n```"),
        format!("1. 示例：\n   ```\n{}\n   ```\n2. 完", prefixed("   ")),
        format!("For example: ```xml\n{CALL}\n```"),
        format!("```{CALL}\n```\nThe tag shares the fence's line."),
        format!("An example whose fence was cut:\n```\n{CALL}"),
        format!("日志里是：\n{}\n", prefixed("> ")),
        format!("```\n\n{CALL}\n```"),
        "Like this:\n\n    end = \"</§invoke>\"".into(),
        "Like this:\n\n    ls</§parameter>\n\nSee?".into(),
        format!("Like this:\n\n{}", prefixed("    ")),
        format!("Like this:\n\n{}\n\nSee?", prefixed("    ")),
    ]);
}

#[test]
fn inline_code() {
    assert_kept(&[
        "用`<§invoke name=\"x\">`开始，用`</§invoke>`结束。",
        "``a ` and </§invoke>`` end",
        "`first\n</§invoke> second`",
        "| 标签 | 含义 |\n|---|---|\n| `<§tool_calls>` | 开始 |\n| `</think>` | 结束 |",
        "- `<｜end▁of▁sentence｜>`：结束符\n- `<｜User｜>`：用户",
        "A stray ` and then `</§invoke>` in code.",
    ]);
}

#[test]
fn look_alikes() {
    assert_kept(&[
        "if a < b || c <| d { x <<= 1 } && y",
        "Vec<Option<T>> 与 <div class=\"a\">&lt;b&gt;</div>",
        "| DSML | LDAP |\n|---|---|\n| < | DSML | > |",
        "首页｜DSML｜关于我们",
        "DSML 是目录服务标记语言：<dsml:entry dn=\"cn=a\"></dsml:entry>",
        "Use <invoke name=\"x\"> and </invoke> in BPEL.",
        "<invoke name=\"pay\">\n<parameter name=\"sum\">3</parameter>\n</invoke>",
        "<function_calls>\n\nis the old wrapper.",
        "<|im_start|>user and <|endoftext|>",
        "<think>先想一想</think>答案",
        "`a`<think>b</think>c",
        "好尴尬 >_<｜｜｜",
        "/usr/bin/\n&nbsp;\n//",
        "ends with <",
        "ends with </",
        "ends with <|",
        "ends with ｜",
    ]);
}

#[test]
fn the_end_of_reasoning_that_the_reader_splits_off() {
    let context = Context {
        may_begin_as_reasoning: true,
        ..Context::default()
    };
    for case in [
        "So it is 12.</think>答案是 12。",
        "\n\n</think>\n\nYes.",
        "It writes `</think>` here.\n</think>\nYes.",
        "Split on </think> so.\nFirst.\n</think>\nSecond.",
        "Hm.</think>Yes.⟦</think>⟧No.",
        "<think>Hm.</think>Yes.⟦</think>⟧No.",
        "Hm.⟦</thinking>⟧Yes.",
        "⟦</think>⟧Yes.",
        &format!("Hm.</think>Searching.\n⟦{CALL}⟧"),
    ] {
        verify_in(&context, case);
    }
}
