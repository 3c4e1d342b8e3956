//! A list of words and phrases to look for in a sentence.
//!
//! An English entry matches whole words only. Where one entry begins another, the longer wins.

use std::sync::OnceLock;

/// Entries are separated by `|` or a line break.
pub struct WordList {
    source: &'static str,
    index: OnceLock<Index>,
}

/// The entries by a hash of their first character, longest first.
type Index = [Vec<&'static str>; BUCKETS];
const BUCKETS: usize = 128;

fn bucket(text: &str) -> Option<usize> {
    text.chars().next().map(|first| first as usize % BUCKETS)
}

/// Whether the two texts, joined, would meet in the middle of an English word.
fn run_together(left: &str, right: &str) -> bool {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    is_letter(left.as_bytes().last()) && is_letter(right.as_bytes().first())
}

impl WordList {
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            index: OnceLock::new(),
        }
    }

    /// What follows the entry that `text` begins with.
    pub fn strip_from<'a>(&self, text: &'a str) -> Option<&'a str> {
        let candidates = &self.index()[bucket(text)?];
        candidates.iter().find_map(|entry| {
            // Most candidates differ by their last byte, which saves the call that compares them.
            let last = entry.len() - 1;
            if text.as_bytes().get(last) != entry.as_bytes().get(last) {
                return None;
            }
            let rest = text.strip_prefix(entry)?;
            (!run_together(entry, rest)).then(|| rest.trim_ascii_start())
        })
    }

    /// The text before and after the first entry in it.
    pub fn find_in<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let splits = text.char_indices().map(|(at, _)| text.split_at(at));
        splits
            .filter(|(before, rest)| !run_together(before, rest))
            .find_map(|(before, rest)| Some((before, self.strip_from(rest)?)))
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.find_in(text).is_some()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut entries: Vec<_> = self.source.split(['|', '\n']).map(str::trim).collect();
            entries.sort_by_key(|entry| std::cmp::Reverse(entry.len()));
            let mut index = [const { Vec::new() }; BUCKETS];
            for entry in entries {
                if let Some(bucket) = bucket(entry) {
                    index[bucket].push(entry);
                }
            }
            index
        })
    }
}
