//! Lines as bags of characters. Their similarity is the characters they share over the length of the longer one.

use std::cmp::Ordering;

use super::units::{class, trim};

const BINS: usize = 64;
const OPEN: u16 = b'<' as u16;
const CLOSE: u16 = b'>' as u16;

/// Enough of a bag to tell quickly that two are not alike.
pub struct Sketch {
    pub length: usize,
    bins: [u8; BINS],
}

impl Sketch {
    /// If another bag is `percent` like this one, at most this many characters are in only one of the two.
    pub fn reach(&self, percent: f64) -> usize {
        (self.length as f64 * (100.0 - percent) / 50.0) as usize + 1
    }

    /// Never false for two bags that differ by at most `reach` characters.
    #[inline]
    pub fn is_within(&self, reach: usize, other: &Self) -> bool {
        let apart = self
            .bins
            .iter()
            .zip(&other.bins)
            .map(|(&a, &b)| u16::from(a.abs_diff(b)));
        self.length.abs_diff(other.length) <= reach && usize::from(apart.sum::<u16>()) <= reach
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
        let mut counts = [0u16; BINS];
        for &unit in content {
            counts[usize::from(unit) % BINS] += 1;
        }
        let mut bins = [0; BINS];
        for (bin, count) in bins.iter_mut().zip(counts) {
            *bin = count.min(u8::MAX.into()) as u8;
        }
        Sketch {
            length: content.len(),
            bins,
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
