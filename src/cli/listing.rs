//! Sessions and their findings, as lines for people.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Language;
use super::inputs::Surveyed;
use crate::logs::finding::{Fault, Finding, Origin};
use crate::logs::piece::{FaultyCall, REPORT, SUMMARY};
use crate::logs::stretches::StuckStretch;

const TITLE_CHARS: usize = 60;

pub fn local_time(time: Timestamp) -> String {
    TimeZone::system()
        .to_datetime(time)
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// What the user knows a file by: a session's title, else its id, else the path.
pub fn name(title: Option<&str>, id: Option<&str>, path: &std::path::Path) -> String {
    match title.into_iter().chain(id).find(|name| !name.is_empty()) {
        Some(name) => shortened(name, TITLE_CHARS),
        None => path.display().to_string(),
    }
}

impl Surveyed {
    pub fn name(&self) -> String {
        let session = self.survey.session.as_ref();
        name(
            session.and_then(|it| it.title.as_deref()),
            session.map(|it| it.id.as_str()),
            &self.target.path,
        )
    }

    pub fn created(&self) -> Option<Timestamp> {
        Timestamp::from_millisecond(self.survey.session.as_ref()?.created?).ok()
    }

    /// Each loop and leak, in tool calls too.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> + Clone {
        let calls = self.survey.calls.iter().map(|call| &call.finding);
        self.survey.findings.iter().chain(calls)
    }

    /// One line: the name, the date and how much was found.
    pub fn heading(&self, language: Language) -> String {
        let date = self
            .created()
            .map(|time| format!("  ({})", local_time(time)));
        format!(
            "{}{}  {}{}",
            self.name(),
            date.unwrap_or_default(),
            tally(self.findings(), language),
            stuck_tally(&self.survey.stuck, language)
        )
    }

    /// The heading, the path, each finding, and a blank line.
    pub fn details(&self, language: Language) -> Vec<String> {
        let mut lines = vec![self.heading(language)];
        if self.survey.session.is_some() {
            lines.push(format!("  {}", self.target.path.display()));
        }
        if self.survey.torn {
            lines.push(words!(
                language,
                "  It ends in an unfinished write, as after a crash; that part is kept as it is.",
                "  末尾有一段未写完的内容（常见于崩溃之后），该部分保持原样。"
            ));
        }
        lines.extend(
            self.survey
                .findings
                .iter()
                .flat_map(|finding| describe(finding, language)),
        );
        let (calls, stuck) = (self.survey.calls.iter(), self.survey.stuck.iter());
        lines.extend(calls.flat_map(|call| describe_call(call, language)));
        lines.extend(stuck.flat_map(|stretch| describe_stuck(stretch, language)));
        lines.push(String::new());
        lines
    }
}

pub fn count<'a>(findings: impl IntoIterator<Item = &'a Finding>, fault: Fault) -> usize {
    findings
        .into_iter()
        .filter(|finding| finding.r#type == fault)
        .count()
}

pub fn tally<'a>(
    findings: impl IntoIterator<Item = &'a Finding> + Clone,
    language: Language,
) -> String {
    let (loops, leaks) = (
        count(findings.clone(), Fault::Loop),
        count(findings, Fault::Leak),
    );
    words!(
        language,
        "loops: {loops}, leaks: {leaks}",
        "循环 {loops} 处，泄漏 {leaks} 处"
    )
}

/// What follows the tally, if any stretch was stuck.
pub fn stuck_tally<'a>(
    stretches: impl IntoIterator<Item = &'a StuckStretch>,
    language: Language,
) -> String {
    match stretches.into_iter().map(|stretch| stretch.steps).sum() {
        0_usize => String::new(),
        steps => words!(language, ", steps wasted: {steps}", "，空转 {steps} 步"),
    }
}

fn step_named(seq: u64, turn: Option<u64>, step: Option<u64>, language: Language) -> String {
    let [turn, step] = [turn, step].map(|number| number.map_or("?".into(), |it| it.to_string()));
    words!(
        language,
        "turn {turn}, step {step} (seq {seq})",
        "第 {turn} 回合第 {step} 步（seq {seq}）"
    )
}

/// The block that a finding is in, worded to be followed by its line.
fn block_named(origin: &Origin, kind: &str, language: Language) -> String {
    let seq = origin.seq;
    let step = step_named(seq, origin.turn, origin.step, language);
    match kind {
        SUMMARY => words!(
            language,
            "compaction summary (seq {seq}), ",
            "压缩摘要（seq {seq}）"
        ),
        REPORT => words!(
            language,
            "subagent's report (seq {seq}), ",
            "子代理的报告（seq {seq}）"
        ),
        "text" => words!(language, "{step}, text, ", "{step}，正文"),
        _ => words!(language, "{step}, reasoning, ", "{step}，思考"),
    }
}

/// The name of a fault, and the label of its excerpt.
fn labels(fault: Fault, language: Language) -> (&'static str, &'static str) {
    match fault {
        Fault::Loop => language.pick(("Loop", "repeats:"), ("循环", "重复：")),
        Fault::Leak => language.pick(("Leak", "markup: "), ("泄漏", "标记：")),
    }
}

pub fn describe_call(FaultyCall { finding, tool }: &FaultyCall, language: Language) -> [String; 2] {
    let Finding { rule, excerpt, .. } = finding;
    let (fault, label) = labels(finding.r#type, language);
    let origin = finding.origin.as_ref();
    let step = origin.map_or(String::new(), |it| {
        step_named(it.seq, it.turn, it.step, language)
    });
    [
        words!(
            language,
            "  {fault} [{rule}] {step}, call of {tool}: not cut, since it has run",
            "  {fault} [{rule}] {step}，调用 {tool}：已执行，不会剪除"
        ),
        format!("    {label} {excerpt}"),
    ]
}

fn describe_stuck(stretch: &StuckStretch, language: Language) -> [String; 2] {
    let StuckStretch {
        rule,
        steps,
        sample,
        ..
    } = stretch;
    let [first, last] =
        [stretch.first, stretch.last].map(|it| step_named(it.seq, it.turn, it.step, language));
    [
        words!(
            language,
            "  Stuck [{rule}] {first} to {last}: {steps} steps brought nothing new",
            "  空转 [{rule}] {first}至{last}：{steps} 步没有任何新进展"
        ),
        format!("    {} {sample}", labels(Fault::Loop, language).1),
    ]
}

fn describe(finding: &Finding, language: Language) -> Vec<String> {
    let Finding {
        rule,
        line,
        cut,
        removed_chars,
        before,
        excerpt,
        after,
        ..
    } = finding;
    let origin = finding.origin.as_ref();
    let message = origin.map_or(String::new(), |origin| {
        block_named(origin, finding.kind, language)
    });
    let (fault, taken) = labels(finding.r#type, language);
    let heading = words!(
        language,
        "  {fault} [{rule}] {message}line {line}: cut {removed_chars} characters at offset {cut}",
        "  {fault} [{rule}] {message}第 {line} 行：从偏移 {cut} 起剪除 {removed_chars} 个字符"
    );
    let quotes = [
        (language.pick("before: ", "之前："), before),
        (taken, excerpt),
        (language.pick("after:  ", "之后："), after),
    ];
    let quotes = quotes
        .into_iter()
        .filter(|(_, text)| !text.trim().is_empty());
    [heading]
        .into_iter()
        .chain(quotes.map(|(label, text)| format!("    {label} {text}")))
        .collect()
}
