//! Lines as bags of characters. Their similarity is the characters they share over the length of the longer one.

use std::cmp::Ordering;

use super::units::{class, trim};

const BINS: usize = 32;
const OPEN: u16 = b'<' as u16;
const CLOSE: u16 = b'>' as u16;

/// Enough of a bag to tell quickly that two are not alike.
#[derive(Default)]
pub struct Sketch {
    pub length: usize,
    bins: [u8; BINS],
}

impl Sketch {
    /// Never false for two bags that are `percent` alike.
    #[inline]
    pub fn may_resemble(&self, other: &Self, percent: f64) -> bool {
        let needed = percent * self.length.max(other.length) as f64;
        if ((100 * self.length.min(other.length)) as f64) < needed {
            return false;
        }
        let apart: u32 = self
            .bins
            .iter()
            .zip(&other.bins)
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum();
        (50 * (self.length + other.length - apart as usize)) as f64 >= needed
    }
}

/// Buffers that are reused from line to line.
#[derive(Default)]
pub struct Bags([Vec<u16>; 2]);

impl Bags {
    /// The line without its tags.
    pub fn content<'a>(&'a mut self, line: &'a [u16]) -> &'a [u16] {
        without_tags(line, &mut self.0[0])
    }

    pub fn sketch(&mut self, line: &[u16]) -> Sketch {
        let content = self.content(line);
        let mut bins = [0u32; BINS];
        for &unit in content {
            bins[usize::from(unit) % BINS] += 1;
        }
        Sketch {
            length: content.len(),
            bins: bins.map(|count| count.min(255) as u8),
        }
    }

    /// In percent.
    pub fn similarity(&mut self, one: &[u16], other: &[u16]) -> f64 {
        if one == other {
            return 100.0;
        }
        for (bag, line) in self.0.iter_mut().zip([one, other]) {
            copy_without_tags(line, bag);
            bag.sort_unstable();
        }
        let [one, other] = &self.0;
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while i < one.len() && j < other.len() {
            let order = one[i].cmp(&other[j]);
            i += usize::from(order != Ordering::Greater);
            j += usize::from(order != Ordering::Less);
            shared += usize::from(order == Ordering::Equal);
        }
        (100 * shared) as f64 / one.len().max(other.len()) as f64
    }
}

fn without_tags<'a>(line: &'a [u16], buffer: &'a mut Vec<u16>) -> &'a [u16] {
    if !line.contains(&OPEN) {
        return line;
    }
    copy_without_tags(line, buffer);
    buffer
}

fn copy_without_tags(line: &[u16], copy: &mut Vec<u16>) {
    copy.clear();
    let mut pieces = line.split(|&unit| unit == OPEN);
    copy.extend_from_slice(pieces.next().unwrap_or_default());
    for piece in pieces {
        let has_name = piece
            .first()
            .is_some_and(|&first| first == u16::from(b'/') || class(first).is_letter());
        match piece
            .iter()
            .position(|&unit| unit == CLOSE)
            .filter(|_| has_name)
        {
            Some(close) => copy.extend_from_slice(&piece[close + 1..]),
            None => copy.extend([OPEN].iter().chain(piece)),
        }
    }
    let leading = copy
        .iter()
        .take_while(|&&unit| class(unit).is_space())
        .count();
    let length = trim(copy).len();
    copy.drain(..leading);
    copy.truncate(length);
}
