//! Lines as bags of characters. Their similarity is the characters they share over the length of the longer one.

use super::units::{class, common_ends, trim};

const OPEN: u16 = b'<' as u16;
const CLOSE: u16 = b'>' as u16;
const BINS: usize = 128;

/// The last two lines, without their XML-style tags.
#[derive(Default)]
pub struct Bags {
    latest: Vec<u16>,
    previous: Vec<u16>,
    spare: Vec<u16>,
}

impl Bags {
    /// Takes the next line and returns its content. A line with none is passed over.
    pub fn advance(&mut self, line: &[u16]) -> Option<&[u16]> {
        copy_without_tags(line, &mut self.spare);
        if self.spare.is_empty() {
            return None;
        }
        std::mem::swap(&mut self.previous, &mut self.latest);
        std::mem::swap(&mut self.latest, &mut self.spare);
        Some(&self.latest)
    }

    pub fn latest(&self) -> &[u16] {
        &self.latest
    }

    /// Whether the two lines are `percent` alike. It tries the cheapest upper bounds first.
    pub fn are_alike(&mut self, percent: f64) -> bool {
        let (one, other) = (&self.latest, &mut self.previous);
        let longer = one.len().max(other.len());
        let is_enough = |shared: usize| (100 * shared) as f64 / longer as f64 >= percent;
        if !is_enough(one.len().min(other.len())) {
            return false;
        }
        // What both begin and end with is shared, which in a list is nearly all.
        if is_enough(common_ends(one, other)) {
            return true;
        }
        is_enough(shared_at_most(one, other)) && {
            self.spare.clone_from(one);
            is_enough(shared(&mut self.spare, other))
        }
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
