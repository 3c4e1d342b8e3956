//! The words and signs of English and Chinese that show how a tag sits in its sentence.

use crate::sanitizer::units::ascii;

/// What an introduction to an example ends with, before its colon. No real call is announced with one of these.
#[rustfmt::skip]
pub const EXAMPLE_ENDINGS: [&str; 21] = [
    "for example", "for instance", "e.g.", "is an example", "'s an example", "look like this", "looks like this",
    "look like", "looks like", "format is", "shows this",
    "例如", "比如", "举例", "形如", "示例如下", "格式如下", "日志如下", "格式是", "格式为", "长这样",
];
/// Words that introduce an example when they are the whole line.
pub const EXAMPLE_LINES: [&str; 4] = ["example", "format", "示例", "格式"];
/// Words that suggest an example anywhere shortly before a colon.
pub const DISPLAY_WORDS: [&str; 10] = [
    "example", "format", "like", "shows", "follows", "例", "格式", "如下", "这样", "显示",
];
/// What begins literal text of several lines.
pub const LITERAL_OPENERS: [&str; 4] = ["\"\"\"", "'''", "<pre>", "<code>"];

/// Chinese words with which a sentence goes on after a noun, and with which an answer seldom begins.
#[rustfmt::skip]
pub const PARTICLES: [&str; 31] = [
    "是", "的", "和", "与", "或", "则", "就", "会", "也", "后", "前", "之", "时", "被", "即", "表示", "代表", "用于", "用来",
    "标签", "标记", "标志", "作为", "负责", "开头", "结尾", "里", "中的", "以及", "这个标", "这类",
];
/// Answers that begin like one of [`PARTICLES`].
pub const OPENINGS: [&str; 8] = [
    "是的",
    "的确",
    "后续",
    "后端",
    "前端",
    "之前的",
    "时间",
    "就是这",
];

/// Full stops and question marks that end no sentence: abbreviations, omissions and lazy quantifiers.
const FALSE_STOPS: [&str; 7] = ["e.g.", "i.e.", "vs.", " ...", ">...", "*?", "+?"];

pub fn is_one_of(unit: u16, signs: &str) -> bool {
    signs.chars().any(|sign| sign as u32 == u32::from(unit))
}

/// Whether `text` ends with one of `words`, which are in lower case and within the Basic Multilingual Plane.
pub fn ends_with_any(text: &[u16], words: &[&str]) -> bool {
    let lower = |unit: u16| {
        u32::from(unit)
            | if ascii(unit).is_ascii_uppercase() {
                0x20
            } else {
                0
            }
    };
    words.iter().any(|word| {
        let mut units = text.iter().rev();
        word.chars().rev().all(|letter| {
            units
                .next()
                .is_some_and(|&unit| lower(unit) == letter as u32)
        })
    })
}

/// Whether `text` ends with a finished sentence, perhaps inside brackets, quotation marks or emphasis.
pub fn ends_sentence(text: &[u16]) -> bool {
    let is_closer = |&unit: &u16| {
        matches!(
            char::from_u32(unit.into()),
            Some('*' | '_' | ')' | '"' | '\'' | '）' | '”' | '’' | '」')
        )
    };
    text.iter()
        .rposition(|unit| !is_closer(unit))
        .is_some_and(|at| {
            is_one_of(text[at], ".!?~。！？…～") && !ends_with_any(&text[..=at], &FALSE_STOPS)
        })
}

/// Whether `text` ends with a word that needs a noun after it, or that names a tag.
pub fn expects_noun(text: &[u16]) -> bool {
    match text.last() {
        Some(&last) if last > 0x7F => {
            is_one_of(last, "是为即叫用以如成到从和与或于在把有加出现签符词记个")
        }
        _ => ends_with_any(text, &[" is", " are"]),
    }
}
