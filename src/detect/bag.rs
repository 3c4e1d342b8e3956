//! Lines as bags of characters. Their similarity is the characters they share over the length of the longer one.

use super::units::{class, common_ends, trim};

const OPEN: u16 = b'<' as u16;
const CLOSE: u16 = b'>' as u16;
const BINS: usize = 128;

/// Room for the contents of two lines, which is kept from line to line.
#[derive(Default)]
pub struct Bags {
    one: Vec<u16>,
    other: Vec<u16>,
}

impl Bags {
    /// A trimmed line without its XML-style tags.
    pub fn content(&mut self, line: &[u16]) -> &[u16] {
        copy_without_tags(line, &mut self.one);
        &self.one
    }

    /// Whether a trimmed line holds anything but tags.
    pub fn has_content(&mut self, line: &[u16]) -> bool {
        line.first()
            .is_some_and(|&first| first != OPEN || !self.content(line).is_empty())
    }

    /// Whether the contents of two trimmed lines are `percent` alike. It tries the cheapest upper bounds first.
    pub fn are_alike(&mut self, lines: [&[u16]; 2], percent: f64) -> bool {
        let Self { one, other } = self;
        copy_without_tags(lines[0], one);
        copy_without_tags(lines[1], other);
        let longer = one.len().max(other.len());
        let is_enough = |shared: usize| (100 * shared) as f64 / longer as f64 >= percent;
        if !is_enough(one.len().min(other.len())) {
            return false;
        }
        // What both begin and end with is shared, which in a list is nearly all.
        is_enough(common_ends(one, other))
            || is_enough(shared_at_most(one, other)) && is_enough(shared(one, other))
    }
}

/// Counts characters as equal if they fall in the same bin.
fn shared_at_most(one: &[u16], other: &[u16]) -> usize {
    let mut surplus = [0i16; BINS];
    for (line, step) in [(one, 1), (other, -1)] {
        for &unit in line {
            surplus[usize::from(unit) % BINS] += step;
        }
    }
    one.len() - surplus.iter().map(|&it| it.max(0)).sum::<i16>() as usize
}

fn shared(one: &mut [u16], other: &mut [u16]) -> usize {
    one.sort_unstable();
    other.sort_unstable();
    let (mut i, mut j, mut shared) = (0, 0, 0);
    while let (Some(a), Some(b)) = (one.get(i), other.get(j)) {
        i += usize::from(a <= b);
        j += usize::from(a >= b);
        shared += usize::from(a == b);
    }
    shared
}

fn copy_without_tags(line: &[u16], copy: &mut Vec<u16>) {
    copy.clear();
    if !line.contains(&OPEN) {
        return copy.extend_from_slice(line);
    }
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
