//! A short piece of text in lower case, to be searched for words.

pub struct Excerpt(String);

/// A run of ASCII letters or of digits, so that `in_progress` is two words and `45s` is two.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

impl Excerpt {
    /// The parts are joined as lines.
    pub fn of(parts: &[&[u16]]) -> Self {
        let mut units = parts.join(&u16::from(b'\n'));
        units.push(b'\n'.into());
        let bytes = crate::units::to_utf8(&units);
        let mut text = String::from_utf8(bytes).expect("the conversion replaces lone surrogates");
        text.make_ascii_lowercase();
        Self(text)
    }

    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        let (bytes, mut end) = (self.0.as_bytes(), 0);
        std::iter::from_fn(move || {
            let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
            let is_alike = |byte: &&u8| {
                byte.is_ascii_alphanumeric()
                    && byte.is_ascii_digit() == bytes[start].is_ascii_digit()
            };
            end = start + bytes[start..].iter().take_while(is_alike).count();
            Some(Word {
                before: &self.0[..start],
                text: &self.0[start..end],
                after: &self.0[end..],
            })
        })
    }

    /// Chinese has no spaces, so its phrases are looked for anywhere.
    pub fn has_chinese(&self, phrases: &[&str]) -> bool {
        !self.0.is_ascii() && phrases.iter().any(|phrase| self.0.contains(phrase))
    }
}

impl Word<'_> {
    pub fn is_number(self) -> bool {
        self.text
            .starts_with(|character: char| character.is_ascii_digit())
    }

    /// Whether it is part of the name of a file or a folder, as in `src/errors.ts`.
    pub fn is_in_path(self) -> bool {
        let is_name =
            |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
        let rest = self.after.trim_start_matches(is_name);
        let has_extension = rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(is_name));
        has_extension
            || rest.starts_with('/')
            || self.before.trim_end_matches(is_name).ends_with(['/', '\\'])
    }

    /// Whether one of these is the text just before it, spaces and light punctuation aside.
    pub fn follows(self, words: &[&str]) -> bool {
        let before = self.before.trim_end_matches(is_gap);
        words
            .iter()
            .filter_map(|word| before.strip_suffix(word))
            .any(|rest| !rest.ends_with(is_alphanumeric))
    }

    /// As [`Self::follows`], for the text just after it.
    pub fn precedes(self, words: &[&str]) -> bool {
        let after = self.after.trim_start_matches(is_gap);
        words
            .iter()
            .filter_map(|word| after.strip_prefix(word))
            .any(|rest| !rest.starts_with(is_alphanumeric))
    }
}

fn is_gap(character: char) -> bool {
    matches!(character, ' ' | '_' | '-' | ':' | '：' | '=' | '"')
}

fn is_alphanumeric(character: char) -> bool {
    character.is_ascii_alphanumeric()
}
