//! Markup that is talked about stays, and a leak next to it still goes.

use super::harness::{context, units};
use super::{CALL, MARKER, assert_kept, call_with, verify, verify_in};
use crate::sanitizer::{Context, Discussed, Leak, Report};

const EOS: &str = "<｜end▁of▁sentence｜>";
const ADVICE: &str = "\n\n## What to do\n\nUpdate the gateway, and try once more.\n";
const ADVICE_ZH: &str = "\n\n可以看到，输出在这里被截断了。\n\n建议调大 max_tokens 后重试。";

/// Cases in which `¤` stands for each of several tags in turn.
fn with_each_tag(cases: &[&str]) -> Vec<String> {
    #[rustfmt::skip]
    let tags = [
        "</think>", "</thinking>", EOS, "<｜User｜>", "<§tool_calls>", "<§invoke name=\"read\">", "</§invoke>",
        "<§parameter name=\"k\" string=\"true\">", "</§parameter>", "<｜tool▁sep｜>", "<｜tool▁call▁begin｜>",
        "<|tool_calls_section_begin|>", "<|open|>tools<|sep|>", "<minimax:tool_call>", "<tool_call>", "[TOOL_CALL]",
    ];
    let each = |case: &&str| tags.map(|tag| case.replace('¤', tag));
    cases.iter().flat_map(each).collect()
}

/// The start of [`CALL`] with another parameter, cut off after `value`.
fn cut_call(key: &str, value: &str) -> String {
    let start = CALL.split("TODO").next().unwrap();
    format!("{}{value}", start.replace("pattern", key))
}

fn after_reading(text: &str) -> Context {
    let mut context = context();
    context.discussed.note(&units(&text.replace('§', MARKER)));
    context
}

#[test]
fn a_tag_in_an_english_sentence() {
    assert_kept(&with_each_tag(&[
        "The gateway drops ¤ before it forwards the text.",
        "Look for ¤, then stop.\n\nNothing else matters.",
        "The last thing in the log is ¤",
        "The last thing in the log is: ¤",
        "It breaks on ¤\nand on nothing else.",
        "That was the cause. ¤ never reached the client.",
        "¤ is one token, and ¤ is too.",
        "¤: a marker\n¤ - a marker\n¤ = 7\n¤ (rare)",
        "Strip markers (e.g. ¤) first.",
        "Some are special, e.g. ¤ Others are not.",
        "Write **¤** or *¤* there.",
        "### ¤\n\nIt is a marker.",
        "1. ¤\n2. ¤",
        "- ¤\n- ¤",
        "It looks like this:\n\n¤\n\nThat is all of it.",
        "The server sent:\n¤\nNothing came after it.",
        "Both ¤ and ¤",
    ]));
}

#[test]
fn a_tag_in_a_chinese_sentence() {
    assert_kept(&with_each_tag(&[
        "网关会把¤去掉，所以客户端看不到。",
        "遇到 ¤ 就停止读取。",
        "日志最后一行是¤",
        "日志最后一行是：¤",
        "这个标签¤\n不会被转发。",
        "原因找到了。¤被漏掉了，¤也是。",
        "原因找到了。¤ 之后的内容都丢了。",
        "¤表示一段的边界。",
        "¤：边界标记\n¤，也是标记",
        "写成“¤”或「¤」都可以。",
        "他说：“写完了。¤然后呢？”",
        "标记（¤）要先去掉。",
        "¤出现在正文里，说明没有解析。",
        "保存前需要去掉¤\n\n然后再提交。",
        "1、¤\n2、¤",
        "服务端返回了：\n\n¤\n\n后面就没有了。",
        "以¤开始，以¤结束。\n\n下一段。",
    ]));
}

#[test]
fn a_tag_in_code_that_has_no_fence() {
    assert_kept(&with_each_tag(&[
        "answer = text.rsplit('¤', 1)[-1]",
        "STOP = ['¤', '¤']\nrun(STOP)",
        "sample = 'Sure.¤Next'",
        "{\"stop\": [\n  \"¤\",\n  \"¤\"\n]}",
        "{%- if last %}¤{% endif %}\n{{- '¤' + text }}",
        "sed 's/.*¤//' out.txt",
        "pattern: (.*?)¤\nflags: s",
        "| name | id |\n|---|---|\n| ¤ | 3 |\n| Ends here. ¤ Always | 4 |",
        "+END = '¤'\n-END = '¤'",
        "{% if last %}\n¤\n{% endif %}",
        "x = f'Sure.¤Next'",
        "# cut at ¤\nx = 1",
        "TEMPLATE = \"\"\"\n¤\n\"\"\"",
        "<td>¤</td><td><code>¤</code></td>",
    ]));
}

#[test]
fn a_tag_that_is_joined_to_its_sentence_or_set_apart_in_it() {
    assert_kept(&with_each_tag(&[
        "请检查回复里是否残留¤",
        "- [x] 过滤¤\n- [ ] 别的",
        "1. 按行读取\n2. 跳过¤\n3. 输出",
        "把\n¤\n换成空的即可。",
        "Replace\n¤\nwith nothing.",
    ]));
    assert_kept(&[
        "</think>-terminated text is dropped.",
        "</think>'s place decides it.",
        "# Pattern: a name, then its values...</§invoke>",
        "- 处理</think>\n- 写文档",
        "写成 <§invoke name=\"a\">一些内容</§invoke>",
        "<§parameter name=\"k\">包住一个参数的值",
    ]);
    verify(&format!("祝你顺利⟦{EOS}⟧"));
    verify("It drops </think> too⟦</§parameter>⟧\n⟦</§invoke>⟧\n⟦</§tool_calls>⟧");
    verify("## Results⟦</§parameter>⟧\n⟦</§invoke>⟧");
    verify("我来过滤结果⟦</§parameter>⟧");
    verify("再过滤结果⟦</§parameter>⟧\n⟦</§invoke>⟧");
    verify("So it is the cache\n⟦</think>⟧\nClear it.");
    verify("That is all.\n⟦</think>⟧\nnpm install");
    verify("⟦</think>⟧- First\n- Second");
}

#[test]
fn a_token_in_a_sample_of_output() {
    assert_kept(&[
        "The raw text is: Hmm.</think>The answer is 4.".into(),
        "输出格式如下：\n思考过程\n</think>\n最终回答".into(),
        format!("返回的内容长这样：\n\n你好！{EOS}"),
        format!("Input: Hello.{EOS}\nOutput: Hello."),
        "12:Done.</think>The port is 80.\nout.log:40:好。</think>答案是 4。".into(),
    ]);
    verify(&format!("For example:\n- apples\n- pears.⟦{EOS}⟧"));
    verify(&format!("例如：苹果。\n\n就这些。⟦{EOS}⟧"));
    verify("12:30 is the time.⟦</think>⟧At noon.");
}

#[test]
fn several_tags_in_one_sentence() {
    let line = CALL.replace('\n', "");
    assert_kept(&[
        format!("The model wrote {line} and stopped.{ADVICE}"),
        format!("模型输出了{line}，但没有被解析。"),
        "<｜User｜>{{ message.content }}<｜Assistant｜>".into(),
        "<｜begin▁of▁sentence｜>{system}<｜User｜>{prompt}<｜Assistant｜>".into(),
        format!("模型写了：{}，然后就断了。{ADVICE_ZH}", cut_call("command", "npm ru").replace('\n', "")),
        format!("{} are the three openers.{ADVICE}", cut_call("k", "").replace('\n', " ")),
        format!("<§tool_calls> and <§parameter name=\"k\"> are tags.{ADVICE}"),
        "一轮对话拼出来是\n<｜User｜>你好<｜Assistant｜>".into(),
        "Two roles.\n<｜User｜> Starts a question.\n<｜Assistant｜> Starts an answer.".into(),
        format!("<｜begin▁of▁sentence｜>Be brief.<｜User｜>你好<｜Assistant｜>你好！{EOS}"),
        format!("{EOS} Ends a turn.\n<｜User｜> Starts one."),
        format!("- DeepSeek: {line}\n- Others differ."),
        format!("raw = '{line}'"),
        format!("raw = \"{}\"", CALL.replace('\n', "\\n")),
        format!("raw = '''{CALL}'''\nparse(raw)"),
        format!("First <§tool_calls>, then <§invoke name=\"a\">.{ADVICE}"),
        format!("It sends <§tool_calls><§invoke name=\"a\"> and hangs.{ADVICE}"),
        format!("出现<§invoke name=\"a\"><§parameter name=\"k\">说明解析失败。{ADVICE_ZH}"),
        "A call opens with <§invoke name=\"a\"> and closes with </§invoke>".into(),
        "参数以<§parameter name=\"k\">开始，结束于</§parameter>".into(),
        "Calls stand between <§tool_calls> and </§tool_calls>".into(),
        "The reply ended in </§invoke></§tool_calls>".into(),
        "<§parameter name=\"k\">是开始标签。\n\n结束标签是 `</§parameter>`。".into(),
        "Qwen writes <tool_call>{\"name\": \"read\"}</tool_call> for a call.".into(),
        "GLM 写成 <tool_call>read<arg_key>a</arg_key><arg_value>1</arg_value></tool_call> 这样。".into(),
        format!("The prompt is:\n<｜begin▁of▁sentence｜>Be brief.<｜User｜>Hi!<｜Assistant｜>Hello!{EOS}"),
        format!("常用的有：\n<｜User｜>\n<｜Assistant｜>\n{EOS}"),
        "Your log ends with:\n\n</§parameter>\n</§invoke>\n</§tool_calls>\n\nSo the opener was lost.".into(),
    ]);
}

#[test]
fn a_whole_call_that_is_shown_as_an_example() {
    assert_kept(&[
        format!("For example:\n\n{CALL}\n\nEach value is raw text."),
        format!("调用的格式如下：\n\n{CALL}\n\n其中 name 是工具名。"),
        format!("The wrapper is `<§tool_calls>`. Here is a whole one.\n\n{CALL}{ADVICE}"),
        format!("The wrapper is `<§tool_calls>`. For example:\n\n{CALL}"),
        format!("```md\nA call.\n```\n{CALL}\n```\nDone.\n```"),
        format!("SAMPLE = \"\"\"\n{CALL}\n\"\"\""),
        format!("<pre>\n{CALL}\n</pre>"),
    ]);
}

#[test]
fn the_answer_after_a_cut_off_quotation_is_given_back() {
    for (key, value) in [
        ("file_path", "/srv/a"),
        ("command", "npm ru"),
        ("content", ""),
    ] {
        let call = cut_call(key, value);
        assert_kept(&[
            format!("It stops here.\n\n{call}{ADVICE}"),
            format!("It stops here.\n\n{call}\n\nShall I raise the limit? 🙂"),
            format!("It stops here.\n\n{call}\n\n## Steps\n\n1. Raise the limit\n2. Retry"),
            format!("你贴的内容：\n{call}{ADVICE_ZH}"),
            format!("The log shows this:\n{call}\n\n- raise the limit\n- retry"),
            format!("{call}{}", ADVICE.repeat(100)),
        ]);
        let report = verify(&format!("It stops here.\n\n{call}{ADVICE}\n⟦{CALL}⟧"));
        assert!(report.recoverable);
    }
}

#[test]
fn so_is_the_answer_after_a_quoted_document() {
    let (short, long) = ("# 周报\n\n本周完成了三", "# Notes\n\nA line.\n".repeat(200));
    let [short, long] = [short, &long].map(|value| cut_call("content", value));
    assert_kept(&[
        format!("找到原因了。\n\n{short}\n\n模型写到一半就停了，你可以让它分几次写。"),
        format!("输出在这里被截断了：\n{short}\n建议重试"),
        format!("{short}{ADVICE_ZH}"),
        format!("连接在这里断开了。\n{short}\n\n办法：\n\n- 调大上限\n- 分两次写"),
        format!("Let me quote it.\n{short}\n\nAs you can see, nothing closes it."),
        format!("Here it is:\n\n{long}\nThat was all. Shall I retry?"),
        "Here it is:\n<tool_call>\n{\"name\": \"write\", \"text\": \"# A\nso it was dropped".into(),
    ]);
    let pasted = after_reading(&short);
    verify_in(&pasted, &format!("最后一条：\n{short}\n\n调大上限就行"));
    verify_in(&pasted, &format!("我来重新写：\n⟦{short}⟧"));
}

#[test]
fn closers_in_that_answer_do_not_make_it_a_value() {
    let closers = "</§parameter>\n</§invoke>\n</§tool_calls>";
    let (path, text) = (cut_call("path", "/srv/a"), cut_call("content", "# A"));
    assert_kept(&[
        format!("It broke.\n{path}\n\nIt must end with </§parameter>\nand it does not."),
        format!("It broke.\n{text}\n\nThe missing tag is </§parameter>\nSo retry."),
        format!("问题在这里。\n{text}\n\n结尾应当有：\n\n```\n{closers}\n```\n\n请重试。"),
    ]);
    verify(&format!(
        "It is ready.\n⟦{text}\n\nEach tag is closed.{closers}⟧\nSaved."
    ));
    verify(&format!("It is ready.\n⟦{text}\n\n```sh\nls{closers}⟧"));
}

#[test]
fn a_document_that_is_cut_off_is_not_taken_for_an_answer() {
    for value in [
        "# 安装\n\n先安装依赖。\n\n再运行脚本。",
        "It was late.\n\nNobody came.",
        "import os\n\ndef main():\n    # Read the file.",
        "Title\n\nThe first paragraph. The second one sto",
    ] {
        let case = format!("Writing it now:\n\n⟦{}⟧", cut_call("content", value));
        assert_eq!(verify(&case).leak, Leak::Truncated, "{value}");
    }
    for (before, value) in [
        ("", "# Guide\n\nFirst install it.\n\nThen run it."),
        ("内容如下：\n", "# 周报\n\n本周完成了三"),
        ("内容如下：\n", "# 周报\n\n- 第一件\n- 第二"),
        ("The tests pass.\n", "def main():\n    # Read the file."),
        (
            "The last one was truncated.\n",
            "# Guide\n\nEach tag is clo",
        ),
    ] {
        let case = format!("{before}⟦{}⟧", cut_call("content", value));
        assert_eq!(verify(&case).leak, Leak::Truncated, "{value}");
    }
}

#[test]
fn a_leak_after_a_mention_is_removed() {
    for case in with_each_tag(&["It fails on ¤ every time.\n\n", "问题出在¤上，我搜一下：\n"])
    {
        assert!(verify(&format!("{case}⟦{CALL}⟧")).recoverable, "{case}");
        let closers = verify(&format!("{case}⟦</§parameter>⟧\n⟦</§invoke>⟧"));
        assert_eq!(closers.leak, Leak::TailClose, "{case}");
    }
    verify(&format!("The stop token is {EOS}\n\n⟦{CALL}⟧"));
    verify(&format!("The disk is 5\" wide.⟦{EOS}⟧"));
    verify("It's the user's.⟦</think>⟧Yes.");
}

#[test]
fn what_the_request_brought_up_tips_doubtful_cases() {
    let (calls, tokens) = (
        after_reading("what is DSML?"),
        after_reading("x.split('</think>')"),
    );
    for (case, same, other) in [
        (
            format!("Here is one.\n\n⟦{CALL}⟧\n\nIt has one value."),
            &calls,
            &tokens,
        ),
        (
            format!("The other format, in full:\n⟦{CALL}⟧"),
            &calls,
            &tokens,
        ),
        ("先是思考。\n⟦</think>⟧\n再是回答。".into(), &tokens, &calls),
        (format!("⟦{EOS}⟧"), &tokens, &calls),
    ] {
        verify(&case);
        verify_in(other, &case);
        assert_eq!(
            verify_in(same, &case.replace(['⟦', '⟧'], "")),
            Report::default()
        );
    }
}

#[test]
fn a_leak_that_ends_the_block_is_caught_whatever_was_brought_up() {
    let context = after_reading(&format!("{CALL}{EOS}"));
    let long = call_with(&"A line.\n\n".repeat(5000)).replace("pattern", "content");
    let nested = call_with(&format!("# Format\n\nA call follows.\n\n{CALL}\n"))
        .replace("pattern", "content");
    for (case, leak) in [
        (
            format!("Let me look at the example:\n\n⟦{CALL}⟧\n"),
            Leak::InvokeBlock,
        ),
        (
            format!("Let me see what it looks like:\n⟦{CALL}⟧"),
            Leak::InvokeBlock,
        ),
        (format!("正在查询⟦{CALL}{EOS}⟧"), Leak::InvokeBlock),
        (format!("内容如下：\n⟦{long}⟧"), Leak::InvokeBlock),
        (format!("Writing the guide.\n⟦{nested}⟧"), Leak::InvokeBlock),
        (
            format!("写入：\n⟦{}⟧", cut_call("content", "第一")),
            Leak::Truncated,
        ),
        (
            "接下来运行测试：\n⟦</§parameter>⟧\n⟦</§invoke>⟧".into(),
            Leak::TailClose,
        ),
        (format!("⟦</think>⟧Done.⟦{EOS}⟧"), Leak::Fragment),
    ] {
        assert_eq!(verify_in(&context, &case).leak, leak, "{case:.200}");
    }
}

#[test]
fn ordinary_xml_brings_nothing_up() {
    let xml = "<invoke name=\"a\"><parameter name=\"b\">1</parameter></invoke> [x] <|im_end|> DSM";
    assert_eq!(after_reading(xml).discussed, Discussed::default());
    assert_ne!(after_reading("<tool_call>").discussed, Discussed::default());
}
