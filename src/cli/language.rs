//! Which language the command speaks.

use std::ffi::OsString;

use crate::language::Language;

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
    // SAFETY: the function takes no arguments and has no preconditions.
    let language = unsafe { windows_sys::Win32::Globalization::GetUserDefaultUILanguage() };
    language & PRIMARY_LANGUAGE == CHINESE
}

#[cfg(not(windows))]
fn display_is_chinese() -> bool {
    false
}
