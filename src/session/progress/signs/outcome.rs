//! Whether a result reports a failure or a success. Many tools, DSH's `bash` among them, do not flag a failure.

use super::excerpt::{Excerpt, Word};
use crate::session::progress::Call;
use crate::session::progress::words::ends;
use crate::units::trim;

/// How much of the two ends of a result is read.
const READ_UNITS: usize = 400;

const FAILURES: [&str; 10] = [
    "错误",
    "失败",
    "异常",
    "无法",
    "无效",
    "拒绝",
    "不存在",
    "报错",
    "超时",
    "不是内部或外部命令",
];
const NO_FAILURES: [&str; 10] = [
    "无错误",
    "没有错误",
    "0 个错误",
    "0个错误",
    "失败 0",
    "失败：0",
    "失败: 0",
    "0 失败",
    "0 个失败",
    "无异常",
];
const SUCCESSES: [&str; 7] = [
    "成功",
    "完成",
    "通过",
    "已更新",
    "已保存",
    "已创建",
    "已写入",
];
const EMPTY_SEARCHES: [&str; 3] = ["没有匹配", "无匹配", "无结果"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Failure,
    Success,
    /// Neither is said. A search that finds nothing is one of these, even if it is flagged as an error.
    Plain,
}

pub fn outcome(call: &Call) -> Outcome {
    let result = trim(call.result.unwrap_or_default());
    let excerpt = Excerpt::of(&ends(result, READ_UNITS));
    let mut failed = excerpt.has_chinese(&FAILURES) && !excerpt.has_chinese(&NO_FAILURES);
    let mut succeeded = excerpt.has_chinese(&SUCCESSES);
    let mut found_nothing = result.is_empty() || excerpt.has_chinese(&EMPTY_SEARCHES);
    for word in excerpt.words() {
        failed |= tells_failure(word) && !word.is_in_path() && !is_denied(word);
        succeeded |= tells_success(word) && !word.is_in_path();
        found_nothing |=
            word.text == "no" && word.precedes(&["matches", "results", "files", "output"]);
    }
    if failed || (call.is_error && !found_nothing) {
        Outcome::Failure
    } else if succeeded {
        Outcome::Success
    } else {
        Outcome::Plain
    }
}

fn tells_failure(word: Word) -> bool {
    match word.text {
        "fail" | "failed" | "failure" | "fatal" | "traceback" | "panicked" | "err" => true,
        "cannot" | "unable" | "denied" | "refused" | "invalid" | "unknown" | "forbidden" => true,
        "such" => word.follows(&["no"]),
        "not" => word.follows(&["command", "could"]) || word.precedes(&["recognized", "exist"]),
        // `grep` exits with 1 when it finds nothing.
        "code" => word.follows(&["exit"]) && !word.precedes(&["0", "1"]),
        text => text.ends_with("error") || text.ends_with("exception"),
    }
}

/// Whether the words around it negate it, as in `0 failed` and `"error": null`.
fn is_denied(word: Word) -> bool {
    word.follows(&["0", "no", "without"])
        || word.precedes(&["0", "null", "none", "false", ",", "}", "[]"])
}

fn tells_success(word: Word) -> bool {
    matches!(
        word.text,
        "ok" | "done"
            | "passed"
            | "finished"
            | "completed"
            | "created"
            | "updated"
            | "saved"
            | "sent"
    ) || word.text.starts_with("succe")
}
