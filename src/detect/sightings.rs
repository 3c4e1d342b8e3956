//! Tells how long ago a line or a phrase last came, without a search through the window.
//!
//! The entries whose keys end in the same byte form a chain from the newest back, and most chains are empty.

use std::collections::VecDeque;

pub struct Sightings {
    window: usize,
    /// Newest first: each key, and how many entries before it the next of its chain came.
    entries: VecDeque<(Option<u64>, u16)>,
    /// How many entries there have been. It wraps, which at worst leads to a chain of other keys.
    count: u16,
    /// For each last byte, the value of `count` at its newest entry.
    newest: [u16; 256],
}

impl Sightings {
    /// It remembers `window` entries, which must be fewer than 65,536.
    pub fn new(window: usize) -> Self {
        Self {
            window,
            entries: VecDeque::with_capacity(window + 1),
            count: 0,
            newest: [0; 256],
        }
    }

    /// Adds an entry, and returns how many entries back its key last came: 1 if twice in a row. `None` matches nothing.
    #[inline]
    pub fn add(&mut self, key: Option<u64>) -> Option<usize> {
        self.count = self.count.wrapping_add(1);
        let link = key.map_or(0, |key| {
            let newest = &mut self.newest[key as usize % 256];
            self.count
                .wrapping_sub(std::mem::replace(newest, self.count))
        });
        let age = self.find(key, link);
        self.entries.push_front((key, link));
        self.entries.truncate(self.window);
        age
    }

    #[inline]
    fn find(&self, key: Option<u64>, mut link: u16) -> Option<usize> {
        let mut age = 0;
        while link != 0 {
            age += usize::from(link);
            let earlier;
            (earlier, link) = *self.entries.get(age - 1)?;
            if earlier == key {
                return Some(age);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_search_of_the_window_past_the_wrap_of_its_count() {
        const WINDOW: usize = 20;
        // Few endings, so that chains hold several keys; and one that comes again just as the count wraps.
        let keys = Vec::from_iter((0..140_000u64).map(|at| match at % 65_539 {
            0 => Some(7),
            _ => (at % 11 != 0).then_some(at * at % 37 * 64),
        }));
        let mut sightings = Sightings::new(WINDOW);
        for (at, &key) in keys.iter().enumerate() {
            let expected = (1..=WINDOW.min(at)).find(|age| key.is_some() && keys[at - age] == key);
            assert_eq!(sightings.add(key), expected, "at {at}");
        }
    }
}
