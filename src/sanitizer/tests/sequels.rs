//! The sentence after some markup may be about it.

use super::harness::{context, units};
use super::{CALL, assert_kept, verify, verify_in};

const TAGS: [&str; 4] = [
    "</think>",
    "<｜Assistant｜>",
    "</§invoke>",
    "<｜end▁of▁sentence｜>",
];

#[test]
fn a_tag_may_be_the_subject_of_a_chinese_sentence() {
    #[rustfmt::skip]
    let sentences = [
        "占一个位置。", "紧跟在用户消息后面。", "少了一个。", " 关闭整个块。", "必须单独成行，否则客户端不知道从哪里开始显示。",
        "告诉模型这一轮已经说完了，不用再往下写。", "已经被网关去掉了。", "并不是 bug。",
    ];
    for tag in TAGS {
        assert_kept(&sentences.map(|sentence| format!("{tag}{sentence}")));
        assert_kept(&sentences.map(|sentence| format!("原因找到了。{tag}{sentence}")));
    }
}

#[test]
fn a_sentence_with_a_subject_of_its_own_follows_a_leak() {
    #[rustfmt::skip]
    let sentences = [
        "先运行测试。", "找到了。", "没有发现问题。", "需要先安装依赖。",
        "你好！", "收到。", "好的，我来处理。", "端口是 80。", "第二段开始。", "文件已经保存。", "可以，用 sed 就行。", "构建失败排查",
        "角膜和晶状体共同构成一个光学系统，把光线聚到视网膜上。", "The parser is ready.",
    ];
    for tag in TAGS {
        for sentence in sentences {
            verify(&format!("⟦{tag}⟧{sentence}"));
            verify(&format!("想好了。⟦{tag}⟧{sentence}"));
        }
    }
    verify("⟦</think>⟧登录页样式调整");
}

#[test]
fn a_request_about_the_tag_leaves_only_plain_openings() {
    let mut context = context();
    context.discussed.note(&units("</think> 是什么？"));
    verify_in(&context, "</think>说白了是一条分界线。");
    verify_in(&context, "⟦</think>⟧好的，它是一条分界线。");
}

#[test]
fn a_remark_may_point_back_at_the_markup() {
    assert_kept(&[
        format!("The model sent text.\n\n{CALL}\n\nThe server should have parsed it."),
        format!("模型把调用写成了文本。\n\n{CALL}\n\n上面这段没有执行。"),
        "<｜end▁of▁sentence｜>\n这是 DeepSeek 的结束符。".into(),
        "</think> Marks the end of the reasoning.".into(),
    ]);
    verify(&format!("Let me search.\n⟦{CALL}⟧\nThe parser comes next."));
    verify(&format!(
        "The build is green.\n⟦{CALL}⟧\nThen I'll push the tag."
    ));
    verify("So it is the lexer.\n⟦</think>⟧\n\nThe parser is fine.");
    verify("So it is 80. ⟦</think>⟧ The port is 80.");
}
