//! The end of the shown text, as far back as a sentence usually reaches.
//!
//! Code with many `<` is read a few units at a time, so those are only appended. The buffer is compacted when it is full.

/// How many units are remembered.
const REACH: usize = 128;

/// It starts out as zeros.
#[derive(Clone, Copy)]
pub struct Memory {
    units: [u16; 3 * REACH],
    marked: usize,
    len: usize,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            units: [0; 3 * REACH],
            marked: REACH,
            len: REACH,
        }
    }
}

impl Memory {
    pub fn push(&mut self, text: &[u16]) {
        let text = &text[text.len().saturating_sub(REACH)..];
        if self.len + text.len() > self.units.len() {
            let unmarked = (self.len - self.marked).min(REACH);
            self.units.copy_within(self.marked - REACH..self.marked, 0);
            self.units.copy_within(self.len - unmarked..self.len, REACH);
            (self.marked, self.len) = (REACH, REACH + unmarked);
        }
        self.units[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    /// Keeps the last units as [`Self::tail`], however many more follow.
    pub fn mark(&mut self) {
        self.marked = self.len;
    }

    pub fn is_at_mark(&self) -> bool {
        self.marked == self.len
    }

    /// The last units.
    pub fn recent(&self) -> &[u16] {
        &self.units[self.len - REACH..self.len]
    }

    /// The last units before the mark.
    pub fn tail(&self) -> &[u16] {
        &self.units[self.marked - REACH..self.marked]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remembers_alike_however_the_text_arrives() {
        let text = Vec::from_iter(1..=2000);
        for size in [1, 7, REACH, 1000] {
            for mark in [REACH, 1000, 1990] {
                let mut memory = Memory::default();
                text[..mark].chunks(size).for_each(|it| memory.push(it));
                memory.mark();
                text[mark..].chunks(size).for_each(|it| memory.push(it));
                assert_eq!(memory.tail(), &text[mark - REACH..mark]);
                assert_eq!(memory.recent(), &text[text.len() - REACH..]);
            }
        }
    }
}
