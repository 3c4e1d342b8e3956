//! A call that is presented as an example stays, even at the end of the block. One that is announced goes.

use super::{CALL, assert_kept, verify};
use crate::sanitizer::Leak;

#[test]
fn a_call_that_ends_the_block_stays_if_it_is_presented() {
    #[rustfmt::skip]
    let intros = [
        "For example:", "e.g.", "A call to grep looks like this:", "A typical call looks like this.",
        "Here is an example.", "Here's what a good one looks like:", "The format is as follows:",
        "V4 uses the following syntax:", "Sure. A minimal example:", "**Example 2** (one value):", "### Example",
        "The raw output would be:", "Expected output:", "To search, the model writes:", "Your log contains this:",
        "Let me show you an example:", "For example, a call that searches every file in the working directory:",
        "抱歉，上面的示例写错了，调用的格式如下：", "Sorry, the format is:", "Reading a file looks like this:",
        "格式如下：", "语法如下。", "示例：", "示例二：", "比如搜索一个词：", "以读取文件为例：", "下面是一个完整的例子：",
        "我给你举个例子：", "一次调用长这样：", "正确的写法是：", "模型的原始输出是：", "搜索时，模型会输出：", "## 调用示例",
        "**V4 的格式：**", "V4 使用如下格式：", "写入文件的格式如下：", "现在的格式是：", "我来解释一下，格式如下：",
        "官方文档给的例子：", "用 DSML 表示：", "**示例一：单个参数**", "典型的调用是这样的：",
        "示例", "Reading a file looks like this:", "Suppose the model outputs:",
    ];
    assert_kept(&intros.map(|intro| format!("{intro}\n\n{CALL}")));
}

#[test]
fn the_same_words_in_an_announcement_present_nothing() {
    #[rustfmt::skip]
    let intros = [
        "抱歉，刚才的调用格式有误，正确的调用如下：", "Sorry, the call had the wrong format, it should be:",
        "Checking what the output looks like:",
        "Let me read the file:", "Let me check the format:", "Let me see what it looks like:", "Now the example:",
        "I'll write one that looks like this:", "Let me try another, for example:", "Running the example:",
        "Update the example:", "And the format:", "Here's the fix:", "Here's the updated example:",
        "The script should look like this:", "It looks like the path is wrong:", "There is a syntax error:",
        "That is a good example.", "It may be cached, for example.", "Example file:",
        "我来读取文件：", "先看一下示例：", "运行示例：", "检查输出格式：", "给文档加个示例：", "再试一个例子：", "格式有问题：",
        "写入配置，格式如下：", "接下来创建示例文件，内容如下：", "内容如下：", "修改后的代码长这样：", "那就这样改：",
        "示例跑不通。", "## 第二步：更新示例", "调用如下：", "调用以下工具获取天气：", "转换为 JSON 格式：", "日志里应该有：",
        "原来是这样。", "我按以下格式创建文件：", "## 示例：先读取文件",
        "So the tool call is:", "Use the following call:", "Here is the commit message:", "Searching for DSML:", "The DSML lexer comes first:",
    ];
    for intro in intros {
        let report = verify(&format!("{intro}\n\n⟦{CALL}⟧"));
        assert!(report.recoverable, "{intro}");
    }
}

#[test]
fn one_example_leads_to_the_next() {
    assert_kept(&[
        format!("For example:\n{CALL}\n\nOr:\n{CALL}"),
        format!("格式如下：\n{CALL}\n{CALL}\n\n或者：\n{CALL}"),
    ]);
    let xml = "<invoke name=\"pay\">\n<parameter name=\"sum\">3</parameter>\n</invoke>";
    for case in [
        format!("For example:\n{CALL}\n\nLet me run it:\n⟦{CALL}⟧"),
        format!("格式如下：\n{CALL}\n\n先搜一下：\n⟦{CALL}⟧"),
        format!("{xml}\n\nThe other one:\n⟦{CALL}⟧"),
    ] {
        assert!(verify(&case).recoverable, "{case}");
    }
}

#[test]
fn closers_that_are_presented_stay() {
    let closers = ["</§parameter>", "</§invoke>", "</§tool_calls>"];
    let intros = ["The closing tags are:", "末尾多出来的标签是："];
    assert_kept(&intros.map(|intro| format!("{intro}\n{}", closers.join("\n"))));
    let case = format!("I'll check what the tags are:\n⟦{}⟧", closers.join("⟧\n⟦"));
    assert_eq!(verify(&case).leak, Leak::TailClose);
}

#[test]
fn a_call_with_blanks_to_fill_in_is_a_template() {
    let names = ["$TOOL", "{name}", "tool_name", "工具名"];
    assert_kept(&names.map(|name| CALL.replace("grep", name)));
    assert_kept(&[
        "A block holds calls.\n<§tool_calls>\n...\n</§tool_calls>".into(),
        CALL.replace("</§invoke>", "…\n</§invoke>"),
        "<｜tool▁call▁begin｜>read<｜tool▁sep｜>{arguments}<｜tool▁call▁end｜>".into(),
    ]);
    verify(&format!("⟦{}⟧", CALL.replace("grep", "get_tool_name")));
    verify(&format!("⟦{}⟧", CALL.replace("TODO", "def f():\n...\n")));
    verify(&format!("⟦{}⟧", CALL.replace("TODO", "{name}")));
    verify(&format!("Still looking...\n⟦{CALL}⟧"));
}
