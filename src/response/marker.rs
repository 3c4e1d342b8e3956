//! The line that stands where text was cut.

use crate::language::Language;

pub fn wording(removed: usize, language: Language) -> String {
    match language {
        Language::English => format!("[{removed} characters removed]"),
        Language::Chinese => format!("〔已删除 {removed} 个字符〕"),
    }
}
