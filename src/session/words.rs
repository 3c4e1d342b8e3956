//! What the guard says to the model and to the user. Nothing here quotes model text or names the markup, because a
//! model imitates what it reads.

use super::counts::Limit;
use super::findings::{Refusal, Unfinished};
use super::progress::{Stuck, rule};
use super::verdict::{Circumstances, Notice};
use crate::kind::Kind;
use crate::language::Language;

/// What made the guard end a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    Loop,
    Stall,
    Stuck,
    LostCalls,
    DamagedCalls,
}

pub fn resume(kind: Kind, removed: usize, has_answer: bool, language: Language) -> Notice {
    let what = match kind {
        Kind::Text => language.pick("answer", "回答"),
        Kind::Reasoning => language.pick("reasoning", "思考"),
    };
    let (summary, stopped) = match removed {
        0 => (
            words!(
                language,
                "Stopped a long repetition and resumed",
                "已中止长时间的重复并续跑"
            ),
            words!(
                language,
                "Your last {what} went on in one pattern for a long time, so it was stopped. ",
                "你上一条{what}长时间重复同一种模式，已被中止。"
            ),
        ),
        _ => (
            words!(
                language,
                "Cut {removed} characters of repetition and resumed",
                "已剪除 {removed} 个字符的重复内容并续跑"
            ),
            words!(
                language,
                "Your last {what} began to repeat itself, so it was stopped and {removed} characters were cut. ",
                "你上一条{what}开始重复，已被中止，并剪除了 {removed} 个字符。"
            ),
        ),
    };
    let advice = language.pick(
        "This may be a false alarm: if the repetition was intended, carry on as planned. Otherwise change your \
         approach, and take the next concrete step or give the answer.",
        "这可能是误报：如果重复是有意的，请按原计划继续；否则请换一种思路，直接执行下一步或给出答案。",
    );
    let text = format!("{stopped}{advice}{}", kept(has_answer, language));
    Notice { summary, text }
}

fn kept(has_answer: bool, language: Language) -> &'static str {
    let told = language.pick(
        " The user has your answer so far, so go on from where it ends.",
        "已写出的回答用户都能看到，请从结束处接着写。",
    );
    if has_answer { told } else { "" }
}

pub fn stall(responses: usize, language: Language) -> Notice {
    Notice {
        summary: words!(
            language,
            "Asked the model to act after {responses} responses of reasoning alone",
            "模型连续 {responses} 次只思考不行动，已提醒"
        ),
        text: words!(
            language,
            "Your last {responses} responses held only reasoning. Act now: call a tool or give your answer.",
            "你已连续 {responses} 次只有思考而没有输出。请现在行动：调用工具或给出答案。"
        ),
    }
}

pub fn lost_call(own_text: Option<&str>, language: Language) -> Notice {
    let usual = language.pick(
        "Continue. Your last response ran no tool. If you meant to call one, call it now; otherwise finish your answer.",
        "继续。你的上一条回复没有执行任何工具。如果需要调用工具，请现在调用；否则请把答案写完。",
    );
    Notice {
        summary: words!(
            language,
            "Continued after a tool call was lost",
            "工具调用丢失，已续跑"
        ),
        text: own_text
            .filter(|it| !it.trim().is_empty())
            .unwrap_or(usual)
            .into(),
    }
}

pub fn unfinished(how: Unfinished, has_answer: bool, language: Language) -> Notice {
    let request = match how {
        Unfinished::Announced => language.pick(
            "Your last response announced a step and ended without taking it. If that step is part of what you were \
             asked to do, take it now.",
            "你的上一条回复说要执行下一步，但没有执行就结束了。如果这一步属于用户交给你的任务，请现在执行。",
        ),
        Unfinished::TokenLimit if has_answer => language.pick(
            "Your last response was cut off at the token limit. The user has all of it. Write its last, unfinished \
             line again in full, and go on from there.",
            "你的上一条回复达到长度上限而被截断，已写出的部分用户都能看到。请把最后没写完的那一行完整重写一遍，再接着往下写。",
        ),
        Unfinished::TokenLimit => language.pick(
            "Your last response reached the token limit before it held an answer. Think less, and call a tool or give \
             your answer.",
            "你的上一条回复还没有给出答案就达到了长度上限。请缩短思考，直接调用工具或给出答案。",
        ),
        Unfinished::Blank => language.pick(
            "Your last response held no answer and no tool call. Call a tool, or give your answer.",
            "你的上一条回复既没有答案，也没有工具调用。请调用工具或给出答案。",
        ),
    };
    let grants_nothing = language.pick(
        " This is an automatic notice, not the user's approval of anything. If you are done, or are waiting for the \
         user or a job, say so and stop.",
        "这是一条自动提示，不代表用户批准了任何操作。如果你已经完成，或正在等待用户或后台任务，请说明后停止。",
    );
    let what = ending(how, language);
    Notice {
        summary: words!(language, "Continued because {what}", "{what}，已续跑"),
        text: format!("{request}{grants_nothing}"),
    }
}

pub fn left_unfinished(how: Unfinished, language: Language) -> String {
    let what = ending(how, language);
    words!(
        language,
        "stream-guard: the turn may be unfinished: {what}, and asking the model to go on did not help.",
        "stream-guard：本回合可能没有完成：{what}，提醒模型继续后仍然如此。"
    )
}

fn ending(how: Unfinished, language: Language) -> &'static str {
    match how {
        Unfinished::Blank => language.pick("the reply was blank", "回复是空的"),
        Unfinished::Announced => {
            language.pick("the reply only announced a step", "回复只说了要做而没有做")
        }
        Unfinished::TokenLimit => {
            language.pick("the reply reached the token limit", "回复达到了长度上限")
        }
    }
}

/// Stands in a message that would be empty, which providers refuse.
pub fn no_answer(language: Language) -> &'static str {
    language.pick("[no answer]", "〔没有回答〕")
}

pub fn refusal(why: Refusal, language: Language) -> String {
    let reason = match why {
        Refusal::Runaway => language.pick(
            "its arguments began to repeat without end. Write them again without the repetition, or generate \
             repetitive content with a script. If the repetition is intended, send the call again.",
            "它的参数陷入了无休止的重复。请去掉重复后重写，或用脚本生成重复的内容。如果重复确实是有意的，请再发一次。",
        ),
        Refusal::Overlong => language.pick(
            "its arguments repeat for longer than one call may, even if that is intended. Generate the content with \
             a script, or write it in parts.",
            "它的参数重复得太长，即使是有意的，也超出了单次调用的上限。请用脚本生成这些内容，或分段写入。",
        ),
        Refusal::Closers => language.pick(
            "a value ended in stray closing tags of the call itself. Send it again without them. If they belong to \
             the value, send the same call again.",
            "有一个参数值的末尾混入了调用本身的结束标签。请去掉后重发。如果这些标签确实属于该值，请原样再发一次。",
        ),
        Refusal::NotJson => language.pick(
            "its arguments were not a valid JSON object. Send it again, and check its quotes and escapes.",
            "它的参数不是合法的 JSON 对象。请检查引号和转义后重发。",
        ),
        Refusal::Half => language.pick(
            "it was cut off before its end. If it is too long for the token limit, write it in parts: several \
             smaller calls, one to a response.",
            "它还没写完就被截断了。如果超出了长度上限，请分段完成：拆成几次较小的调用，每条回复发一次。",
        ),
        Refusal::Copy => language.pick(
            "the response repeated the same calls again and again, so it was stopped and each ran once.",
            "这条回复反复发出相同的调用，已被中止，每个调用只执行了一次。",
        ),
    };
    words!(
        language,
        "This call did not run: {reason}",
        "这次调用没有执行：{reason}"
    )
}

pub fn refused_calls(text: String, language: Language) -> Notice {
    let summary = words!(
        language,
        "Asked for a refused call again",
        "已要求重发被拒绝的调用"
    );
    Notice { summary, text }
}

/// A tool's name is the model's own text, so it is kept short and plain.
pub fn tool_name(name: &[u16]) -> String {
    const MAX_CHARS: usize = 40;
    let name = String::from_utf16_lossy(name);
    let plain = name
        .chars()
        .filter(|&it| it.is_alphanumeric() || "_-.:".contains(it));
    plain.take(MAX_CHARS).collect()
}

/// `tools` are the names of the tools that those steps called.
pub fn stuck(found: &Stuck, tools: &str, language: Language) -> Notice {
    let steps = found.steps;
    let what = match found.rule {
        rule::SAME_ERROR => words!(
            language,
            "your calls ({tools}) keep ending in the same error",
            "你的调用（{tools}）一直得到同样的错误"
        ),
        rule::SAME_MESSAGE => words!(
            language,
            "you keep giving the same message",
            "你一直在重复同样的话"
        ),
        rule::FILLER => words!(
            language,
            "your messages are filling up with the same phrases",
            "你的回复里同样的套话越来越多"
        ),
        rule::WAITING => words!(
            language,
            "you keep checking ({tools}) on something that does not change",
            "你一直在查看（{tools}）一个没有变化的状态"
        ),
        _ => words!(
            language,
            "you keep repeating calls ({tools}) that tell you what you already know",
            "你一直在重复调用（{tools}），得到的都是已知的结果"
        ),
    };
    Notice {
        summary: words!(
            language,
            "Told the model that {steps} steps brought nothing new",
            "连续 {steps} 步没有新进展，已提醒模型"
        ),
        text: words!(
            language,
            "Your last {steps} steps brought nothing new: {what}. If that is intended, carry on. Otherwise use what \
             you have, try a different approach, or tell the user what is in the way.",
            "你最近 {steps} 步没有任何新进展：{what}。如果这是有意的，请继续；否则请利用已有的结果、换一种方法，或告诉用户卡在了哪里。"
        ),
    }
}

/// The error that ends a turn. `is_returning` says that the session has had loops before this run of them.
pub fn stop(
    trouble: Trouble,
    Limit(limit, value): Limit,
    is_returning: bool,
    at: &Circumstances,
) -> String {
    let language = at.language;
    let (what, advice) = match trouble {
        Trouble::Loop => language.pick(
            (
                "The model kept repeating itself",
                "Rephrase the task or switch models.",
            ),
            ("模型反复陷入重复", "请换一种说法或更换模型。"),
        ),
        Trouble::Stuck => language.pick(
            (
                "The model kept taking steps that brought nothing new",
                "Give it a hint, or switch models.",
            ),
            (
                "模型一直在重复没有新进展的步骤",
                "请给它一些提示，或更换模型。",
            ),
        ),
        Trouble::Stall => language.pick(
            (
                "The model kept reasoning without acting",
                "Split the task, lower the reasoning effort or switch models.",
            ),
            (
                "模型一直只思考不行动",
                "请拆分任务、降低推理强度或更换模型。",
            ),
        ),
        Trouble::LostCalls => language.pick(
            (
                "The model's tool calls kept arriving as text and did not run",
                "Try again, switch providers, or turn on dsml.recover.",
            ),
            (
                "模型的工具调用反复以文本形式返回，未能执行",
                "请重试、更换服务商，或开启 dsml.recover。",
            ),
        ),
        Trouble::DamagedCalls => language.pick(
            (
                "The model's tool calls kept arriving damaged and did not run",
                "Try again, or switch providers.",
            ),
            ("模型的工具调用反复损坏，未能执行", "请重试或更换服务商。"),
        ),
    };
    let mut message = words!(
        language,
        "{what}, so stream-guard ended the turn ({limit}: {value}). {advice}",
        "{what}，stream-guard 已终止本回合（{limit}: {value}）。{advice}"
    );
    if matches!(trouble, Trouble::Loop | Trouble::Stuck) {
        message.extend(is_returning.then(|| shorter_history(at)));
        message.push_str(how_to_allow(at));
    }
    message
}

fn shorter_history(at: &Circumstances) -> &'static str {
    match at.has_commands {
        true => at.language.pick(
            " Loops keep returning in this session: enter /compact, or start a new session.",
            "本会话多次出现循环：请输入 /compact，或开始新的会话。",
        ),
        false => at.language.pick(
            " Loops keep returning in this session: start a new session.",
            "本会话多次出现循环：请开始新的会话。",
        ),
    }
}

fn how_to_allow(at: &Circumstances) -> &'static str {
    match at.has_commands {
        true => at.language.pick(
            " If the repetition is wanted, enter /guard off and ask again.",
            "如果确实需要重复，请输入 /guard off 后重试。",
        ),
        false => at.language.pick(
            " If the repetition is wanted, set stream-guard's mode to observe in its configuration and ask again.",
            "如果确实需要重复，请在配置中把 stream-guard 的 mode 设为 observe 后重试。",
        ),
    }
}

/// For the parent of a subagent whose turn the guard has ended.
pub fn stopped_subagent(reason: &str, language: Language) -> Notice {
    Notice {
        summary: words!(language, "Stopped a subagent", "已终止一个子代理"),
        text: words!(
            language,
            "A subagent of yours did not finish its task. {reason}",
            "你的一个子代理没有完成任务。{reason}"
        ),
    }
}

pub fn no_sound_summary(language: Language) -> String {
    words!(
        language,
        "The model's summary kept looping or leaking markup, so stream-guard kept the history as it is.",
        "模型写的摘要反复出现循环或泄漏标记，stream-guard 已保留原有历史。"
    )
}
