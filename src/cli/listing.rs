//! Sessions and their findings, as lines for people.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Language;
use super::inputs::Surveyed;
use crate::logs::finding::{Fault, Finding};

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

    /// One line: the name, the date and how much was found.
    pub fn heading(&self, language: Language) -> String {
        let date = self
            .created()
            .map(|time| format!("  ({})", local_time(time)));
        format!(
            "{}{}  {}",
            self.name(),
            date.unwrap_or_default(),
            tally(&self.survey.findings, language)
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
    let message = finding.origin.as_ref().map_or(String::new(), |origin| {
        let [turn, step] =
            [origin.turn, origin.step].map(|number| number.map_or("?".into(), |it| it.to_string()));
        let (seq, kind) = (origin.seq, finding.kind);
        let chinese_kind = if kind == "text" { "正文" } else { "思考" };
        words!(
            language,
            "turn {turn}, step {step} (seq {seq}), {kind}, ",
            "第 {turn} 回合第 {step} 步（seq {seq}），{chinese_kind}"
        )
    });
    let (fault, taken) = match finding.r#type {
        Fault::Loop => language.pick(("Loop", "repeats:"), ("循环", "重复：")),
        Fault::Leak => language.pick(("Leak", "markup: "), ("泄漏", "标记：")),
    };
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
