//! Shown text that has not been read as Markdown yet.
//!
//! Where a text stands in Markdown matters only once a tag may follow, and a long text can be skimmed. So a delta with
//! nothing like a tag in it is only copied here, and that is all the sanitizer does for most deltas.

use super::candidate::{SIGNS, is_sign};
use super::units::{SLASH, any};

const CAPACITY: usize = 1 << 12;

#[derive(Default)]
pub struct Backlog {
    /// Empty until it is first needed.
    room: Box<[u16]>,
    len: usize,
}

impl Backlog {
    /// Adds `delta` if it fits and nothing in it could start a tag.
    #[inline(always)]
    pub fn push_plain(&mut self, delta: &[u16]) -> bool {
        let end = self.len + delta.len();
        let Some(room) = self.room.get_mut(self.len..end) else {
            return false;
        };
        let plain = delta.last() != Some(&SLASH) && copy_plain(delta, room);
        if plain {
            self.len = end;
        }
        plain
    }

    /// Adds `text` if it fits.
    pub fn push(&mut self, text: &[u16]) -> bool {
        let end = self.len + text.len();
        if end > CAPACITY {
            return false;
        }
        if self.room.is_empty() {
            self.room = vec![0; CAPACITY].into();
        }
        self.room[self.len..end].copy_from_slice(text);
        self.len = end;
        true
    }

    pub fn take(&mut self) -> &[u16] {
        &self.room[..std::mem::take(&mut self.len)]
    }
}

/// Copies `text` and says whether it is free of [`SIGNS`]. The last block may overlap the one before it.
#[inline(always)]
fn copy_plain(text: &[u16], room: &mut [u16]) -> bool {
    if let Some(last) = text.last_chunk::<16>() {
        room.copy_from_slice(text);
        // Full-width lanes, reduced once, are what the compiler vectorises well.
        let mask = |unit| u16::from(is_sign(unit)).wrapping_neg();
        let mut lanes = last.map(mask);
        for block in text[..text.len() - 1].as_chunks::<16>().0 {
            for (lane, &unit) in lanes.iter_mut().zip(block) {
                *lane |= mask(unit);
            }
        }
        !any(&lanes, |lane| lane != 0)
    } else if text.len() >= 4 {
        let mut at = text.len() - 4;
        loop {
            let block = &text[at..at + 4];
            room[at..at + 4].copy_from_slice(block);
            if word_has_sign(block) {
                return false;
            } else if at == 0 {
                return true;
            }
            at = at.saturating_sub(4);
        }
    } else {
        text.iter().zip(room).all(|(&unit, place)| {
            *place = unit;
            !is_sign(unit)
        })
    }
}

/// Compares four units at once: subtracting one borrows only from a lane that is zero.
#[inline(always)]
fn word_has_sign(units: &[u16]) -> bool {
    const ONES: u64 = 0x0001_0001_0001_0001;
    let word = (0..4).fold(0, |word, lane| word | u64::from(units[lane]) << (16 * lane));
    let borrows = SIGNS.iter().fold(0, |borrows, &sign| {
        let lanes = word ^ (ONES * u64::from(sign));
        borrows | (lanes.wrapping_sub(ONES) & !lanes)
    });
    borrows & (ONES << 15) != 0
}
