//! The words and signs of English and Chinese that show how a tag sits in its sentence.

use crate::sanitizer::cursor::Cursor;
use crate::sanitizer::units::ascii;
use crate::units::is_one_of;

/// What ends a line of code before literal text: the start of a string, or a statement of a template.
pub const LITERAL_OPENERS: &[&str] = &["\"\"\"", "'''", "<pre>", "<code>", "%}", " }}"];
/// What starts a line of code after literal text.
pub const LITERAL_CLOSERS: &[&str] = &["\"\"\"", "'''", "</pre>", "</code>", "{%", "{{"];

/// Chinese words with which a sentence goes on after a noun, and with which an answer seldom begins.
#[rustfmt::skip]
pub const PARTICLES: &[&str] = &[
    "是", "的", "和", "与", "或", "则", "就", "会", "也", "后", "前", "之", "时", "被", "即", "里", "中的", "以及", "表示", "代表",
    "用于", "用来", "标签", "标记", "标志", "作为", "负责", "开头", "结尾", "这个标", "这类", "出现", "丢失", "缺失", "不会", "通常",
];
/// Chinese words with which an answer begins. They are looked for first, since some begin like one of [`PARTICLES`].
#[rustfmt::skip]
pub const OPENINGS: &[&str] = &[
    "是的", "的确", "会的", "后续", "后端", "前端", "之前的", "时间", "就是这", "就这样", "好的", "我", "答案", "已", "根据",
];
/// The last characters of Chinese words that need a noun after them, such as `是` and `去掉`, or that name a tag.
const BEFORE_NOUN: &str = "是为即叫用以如成到从和与或于在把有加出现掉含除找配换少缺签符词记个";

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 7] = ["toolname", "functionname", "xxx", "工具名", "工具名称", "函数名", "函数名称"];

/// Full stops and question marks that end no sentence: abbreviations, omissions and lazy quantifiers.
const FALSE_STOPS: [&str; 7] = ["e.g.", "i.e.", "vs.", " ...", ">...", "*?", "+?"];

/// The text with its ASCII letters in lower case, as the word lists have them.
pub fn lower_case(text: &[u16]) -> String {
    let mut text = String::from_utf16_lossy(text);
    text.make_ascii_lowercase();
    text
}

/// Whether `text` ends with one of `words`, which are in lower case and within the Basic Multilingual Plane.
pub fn ends_with_any(text: &[u16], words: &[&str]) -> bool {
    let lower = |&unit: &u16| u32::from(unit) | (u32::from(ascii(unit).is_ascii_uppercase()) << 5);
    words.iter().any(|word| {
        let mut units = text.iter().rev().map(lower);
        word.chars()
            .rev()
            .all(|letter| units.next() == Some(letter as u32))
    })
}

/// Whether one of `words`, which are in lower case, stands anywhere in `text`.
pub fn holds_any(text: &[u16], words: &[&str]) -> bool {
    let text = lower_case(text);
    words.iter().any(|word| text.contains(word))
}

/// Whether `text` ends with a word, an emoji or inline code, perhaps in brackets or emphasis. An escaped line break
/// is no word.
pub fn ends_with_word(text: &[u16]) -> bool {
    if ends_with_any(text, &["\\n"]) {
        return false;
    }
    let last = text
        .iter()
        .rfind(|&&unit| !matches!(ascii(unit), b')' | b'*'));
    last.is_some_and(|&last| match ascii(last) {
        byte @ ..0x80 => byte.is_ascii_alphanumeric() || byte == b'`',
        _ => !is_one_of(last, "，、；（【《「『“‘→—"),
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
        Some(&last) if last > 0x7F => is_one_of(last, BEFORE_NOUN),
        _ => ends_with_any(text, &[" is", " are"]),
    }
}

/// Whether a tool's name only stands for one, as `$TOOL`, `{name}` and `工具名` do.
pub fn is_placeholder(name: &[u16]) -> bool {
    let name = lower_case(name).replace(['_', '-', ' '], "");
    name.starts_with(['$', '{', '.', '…']) || PLACEHOLDERS.contains(&name.as_str())
}

/// Whether `body` begins like `{arguments}`, which is no JSON.
pub fn begins_with_blank(body: &[u16]) -> bool {
    let mut cursor = Cursor::new(body);
    let is_name = |unit| matches!(ascii(unit), b'a'..=b'z' | b'_');
    cursor.eat("{") && !cursor.eat_while(is_name).is_empty() && cursor.eat("}")
}
