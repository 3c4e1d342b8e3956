//! The two languages of the command.

use std::ffi::OsString;

/// `format!` with an English and a Chinese template.
macro_rules! words {
    ($language:expr, $english:literal, $chinese:literal) => {
        match $language {
            $crate::cli::Language::English => format!($english),
            $crate::cli::Language::Chinese => format!($chinese),
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    /// `--lang`, else the system's. It is looked for ahead of parsing, so that it holds for a wrong argument too.
    pub fn choose(arguments: &[OsString]) -> Self {
        let mut words = arguments
            .iter()
            .filter_map(|word| word.to_str())
            .flat_map(|word| word.splitn(2, '='));
        let asked = words
            .find(|&word| word == "--lang")
            .and_then(|_| words.next());
        asked.and_then(Self::named).unwrap_or_else(Self::of_system)
    }

    pub fn named(name: &str) -> Option<Self> {
        match name {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    fn of_system() -> Self {
        let mut locales = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .flat_map(std::env::var);
        let locale = locales.find(|locale| !locale.is_empty());
        match locale.map_or_else(display_is_chinese, |locale| locale.starts_with("zh")) {
            true => Self::Chinese,
            false => Self::English,
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
fn display_is_chinese() -> bool {
    const PRIMARY_LANGUAGE: u16 = 0x3ff;
    const CHINESE: u16 = 0x04;
    // SAFETY: the call takes no arguments and cannot fail.
    let language = unsafe { windows_sys::Win32::Globalization::GetUserDefaultUILanguage() };
    language & PRIMARY_LANGUAGE == CHINESE
}

#[cfg(not(windows))]
fn display_is_chinese() -> bool {
    false
}
