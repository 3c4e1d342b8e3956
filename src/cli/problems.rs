//! Says why a file was left alone.

use std::io::ErrorKind;
use std::path::Path;

use super::inputs::Failures;
use super::{Context, Language};
use crate::logs::{MAX_ROW_BYTES, Problem};

impl Context<'_> {
    pub(super) fn all_left_alone(&self, failures: &Failures) {
        for (path, problem) in failures {
            self.left_alone(path, problem);
        }
    }

    pub(super) fn left_alone(&self, path: &Path, problem: &Problem) {
        let (path, cause) = (path.display(), explain(problem, self.language));
        self.console.fail(&words!(
            self.language,
            "Left alone: {path}: {cause}",
            "未处理：{path}：{cause}"
        ));
    }
}

pub fn explain(problem: &Problem, language: Language) -> String {
    match problem {
        Problem::Io(error) => match error.kind() {
            ErrorKind::NotFound => words!(
                language,
                "there is no such file or folder.",
                "文件或文件夹不存在。"
            ),
            _ => words!(
                language,
                "cannot read or write: {error}",
                "读写失败：{error}"
            ),
        },
        Problem::NoHeader => words!(
            language,
            "not a DSH log: its first row is no valid session header.",
            "不是 DSH 日志：第一行不是有效的会话头。"
        ),
        Problem::NotText => words!(
            language,
            "not text in UTF-8 or in UTF-16 with a byte-order mark, or it holds a NUL.",
            "不是 UTF-8 或带 BOM 的 UTF-16 文本，或其中含有 NUL 字符。"
        ),
        Problem::UnknownVersion(version) => words!(
            language,
            "log format v{version} is newer than this release knows. Update dsh-stream-guard.",
            "日志格式 v{version} 比本版本支持的更新。请升级 dsh-stream-guard。"
        ),
        Problem::BadFrame(offset) => words!(
            language,
            "corrupt: the zstd frame at byte {offset} is damaged.",
            "日志已损坏：位于第 {offset} 字节的 zstd 帧有误。"
        ),
        Problem::SharedHeaderFrame => words!(
            language,
            "corrupt: the header shares its zstd frame with other rows, so DSH hides this session.",
            "日志已损坏：会话头与其他行位于同一个 zstd 帧，DSH 不会显示此会话。"
        ),
        Problem::BadRow { line } => {
            words!(
                language,
                "corrupt: line {line} is no valid row.",
                "日志已损坏：第 {line} 行不是有效的记录。"
            )
        }
        Problem::SequenceGap { line } => words!(
            language,
            "corrupt: rows are missing or out of order at line {line}.",
            "日志已损坏：第 {line} 行处有记录缺失或顺序错误。"
        ),
        Problem::TooLong => {
            let limit = MAX_ROW_BYTES >> 20;
            words!(
                language,
                "over the limit of {limit} MiB for one row, one response, or an input that is held whole.",
                "超过上限：单行、单条回复或需整体读入的内容最多 {limit} MiB。"
            )
        }
        Problem::NoMemory => words!(
            language,
            "there is not enough memory for its longest row or text. Raise the memory limit and try again.",
            "内存不足，无法处理其中最长的一行或一段文本。请放宽内存限制后重试。"
        ),
        Problem::StreamMismatch(seq) => words!(
            language,
            "corrupt: the message with seq {seq} does not match its stream records.",
            "日志已损坏：seq 为 {seq} 的消息与其流记录不一致。"
        ),
        Problem::Superseded(newer) => {
            let newer = newer.display();
            words!(
                language,
                "DSH now reads {newer} instead.",
                "DSH 现在读取的是 {newer}。"
            )
        }
        Problem::MovedToSqlite => words!(
            language,
            "this session has moved to SQLite, and DSH no longer reads this file.",
            "此会话已迁移到 SQLite，DSH 不再读取此文件。"
        ),
        Problem::Locked => words!(
            language,
            "in use by DSH or by another run of this command. Close it and try again.",
            "正被 DSH 或本命令的另一个进程占用。请关闭后重试。"
        ),
        Problem::OpenForWriting => words!(
            language,
            "another program has it open for writing. Close that program and try again.",
            "另一个程序正以写入方式打开此文件。请关闭该程序后重试。"
        ),
        Problem::Changing => words!(
            language,
            "the file changed while it was being worked on. Quit DSH and try again.",
            "文件在处理过程中发生了变化。请退出 DSH 后重试。"
        ),
        Problem::ReadBack => words!(
            language,
            "the new file did not read back correctly, so the old one stays.",
            "新文件回读校验失败，已保留原文件。"
        ),
        Problem::Changed(backup) => {
            let backup = backup.display();
            words!(
                language,
                "it has been edited since it was cleaned, and undoing would lose that. The original is in {backup}",
                "清理之后又被改动过，撤销会丢失这些改动。原文件保存在 {backup}"
            )
        }
        Problem::NoBackup => words!(
            language,
            "there is no backup of it to restore.",
            "没有可恢复的备份。"
        ),
        Problem::BadBackup(backup) => {
            let backup = backup.display();
            words!(
                language,
                "the backup {backup} is damaged, or from a later release.",
                "备份 {backup} 已损坏，或来自更新的版本。"
            )
        }
    }
}
