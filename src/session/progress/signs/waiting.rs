//! Whether a step waits for something else to finish: by its call, by its result, or by what the model says.

use super::excerpt::{Excerpt, Word};
use super::outcome::{Outcome, outcome};
use crate::session::progress::ask::members;
use crate::session::progress::words::{ends, tail};
use crate::session::progress::{Call, Step};

/// How much of a name, an argument, a result or a message is read.
const READ_UNITS: usize = 240;

/// A longer result is more than a report of status.
const STATUS_UNITS: usize = 600;

/// The arguments that say what a call does. A word in any other, such as a pattern or a file's content, is data.
const INSTRUCTIONS: [&str; 6] = ["command", "cmd", "code", "script", "action", "description"];

const WAITS: [&str; 9] = [
    "等待",
    "稍等",
    "稍候",
    "稍后",
    "再等",
    "等一",
    "等它",
    "继续等",
    "轮询",
];
const STILL_AT_WORK: [&str; 7] = [
    "还在运行",
    "仍在运行",
    "仍在进行",
    "还没跑完",
    "还没完成",
    "尚未完成",
    "未就绪",
];
const STATES: [&str; 12] = [
    "正在",
    "仍在",
    "排队",
    "运行中",
    "进行中",
    "执行中",
    "处理中",
    "构建中",
    "编译中",
    "部署中",
    "启动中",
    "生成中",
];
const THE_USER: [&str; 5] = ["你", "您", "用户", "确认", "指示"];

pub fn is_waiting(step: &Step) -> bool {
    let said = Excerpt::of(&[step.text, step.reasoning].map(|text| tail(text, READ_UNITS)));
    if step.calls.is_empty() {
        // Waiting for the user is no excuse, since the user cannot answer while the agent keeps taking steps.
        let names_user = |word: Word| {
            matches!(
                word.text,
                "you" | "your" | "user" | "confirmation" | "instructions"
            )
        };
        return announces_wait(&said)
            && !said.words().any(names_user)
            && !said.has_chinese(&THE_USER);
    }
    announces_wait(&said) || step.calls.iter().any(call_waits)
}

/// "Wait, that is wrong" announces no wait, and neither does "it is still failing".
fn announces_wait(said: &Excerpt) -> bool {
    let announces = |word: Word| match word.text {
        "waiting" | "polling" => true,
        "wait" => {
            word.precedes(&["for", "until", "a", "another", "longer", "more"])
                || word.follows(&["me", "ll", "will", "to"])
        }
        _ => is_still_at_work(word),
    };
    said.words().any(announces) || said.has_chinese(&WAITS) || said.has_chinese(&STILL_AT_WORK)
}

fn call_waits(call: &Call) -> bool {
    let name = Excerpt::of(&[tail(call.name, READ_UNITS)]);
    // A list of things to do has items "in progress", and no one but the agent works on them.
    if name.words().any(|word| word.text.contains("todo")) {
        return false;
    }
    let asks_status =
        |word: Word| word.text.ends_with("status") && !word.follows(&["git", "update", "set"]);
    let mut instructions = members(call.arguments)
        .into_iter()
        .filter(|member| member.is_one_of(&INSTRUCTIONS) || member.is_all());
    name.words()
        .any(|word| is_wait_command(word) || asks_status(word))
        || instructions.any(|member| instructs_wait(member.value))
        || reports_work_under_way(call)
}

fn instructs_wait(instruction: &[u16]) -> bool {
    let excerpt = Excerpt::of(&ends(instruction, READ_UNITS));
    excerpt.words().any(is_wait_command) || excerpt.has_chinese(&WAITS)
}

fn is_wait_command(word: Word) -> bool {
    match word.text {
        // Also `time.sleep`, and the same after an escaped line break.
        "sleep" | "nsleep" | "settimeout" => word.after.starts_with([' ', '(', '\n']),
        "timeout" => word.after.starts_with(" /t"),
        "poll" | "watch" => !word.is_in_path(),
        text => text.starts_with("wait") && !word.is_in_path(),
    }
}

/// A failed build also says "Compiling...", and a source file may say anything, so in a failure or a long result only
/// plain statements count.
fn reports_work_under_way(call: &Call) -> bool {
    let result = call.result.unwrap_or_default();
    let excerpt = Excerpt::of(&ends(result, READ_UNITS));
    let hints = |word: Word| match word.text {
        "wait" | "waiting" => !word.is_in_path(),
        "new" => word.follows(&["no"]),
        _ => is_state(word) && !word.is_in_path() && !has_object(word),
    };
    let is_hinted = || {
        excerpt.words().any(hints) || excerpt.has_chinese(&STATES) || excerpt.has_chinese(&WAITS)
    };
    excerpt.words().any(is_still_at_work)
        || excerpt.has_chinese(&STILL_AT_WORK)
        || (result.len() <= STATUS_UNITS && is_hinted() && outcome(call) != Outcome::Failure)
}

fn is_still_at_work(word: Word) -> bool {
    match word.text {
        "ready" | "finished" | "done" | "complete" => word.follows(&["not", "not yet"]),
        _ => is_state(word) && word.follows(&["still", "still in", "status"]),
    }
}

fn is_state(word: Word) -> bool {
    match word.text {
        "running" | "pending" | "queued" | "busy" | "working" | "processing" | "inprogress" => true,
        "building" | "compiling" | "installing" | "downloading" | "starting" | "deploying"
        | "training" => true,
        "progress" => word.follows(&["in"]),
        _ => false,
    }
}

/// Whether an object follows the word. "Running 12 tests" is then the first line of a log, and the work may be over.
fn has_object(word: Word) -> bool {
    let rest = word.after.strip_prefix(' ');
    rest.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
        && !word.precedes(&["for", "since"])
        && !word.follows(&["is"])
}
