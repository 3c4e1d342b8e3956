//! Remembers where each gram, a run of about ten units, was last seen and how often in a row.
//!
//! A gram's hash picks a slot. The slot holds one number: more bits of the hash, plus the position where the gram
//! ended. Subtracting it from the same sum for the current position cancels the hash if the gram is the same, and
//! leaves the distance. If it is another gram, a random and almost surely huge number is left.
//!
//! For example, "check the " hashes to 7,000,000 and ends at 120, so its slot holds 7,000,120. When it ends again at
//! 165, 7,000,165 − 7,000,120 = 45: it was seen 45 units ago. A gram that hashes to 93,000,000 and lands in that slot
//! gets a distance of 86 million, and so is new.
//!
//! The real numbers are shifted left by `COUNT_BITS`, and the bits below count the sightings. Two grams that share a
//! slot push each other out, so an old gram can look new, but hardly ever the other way round.

use std::hint::select_unpredictable;

use super::history::HISTORY;

/// The rules that read grams run once per this many units, at fixed offsets.
pub const STRIDE: usize = 32;
/// The longest distance that is reported.
pub const MAX_PERIOD: usize = 16_384;
/// A gram counts as seen again only within this distance.
const HORIZON: u32 = 1_500;

const SLOT_BITS: u32 = 14;
/// One bit for each time that the gram came again. It is stale when it comes again with all of them set.
const COUNT_BITS: u32 = 3;
const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;
/// Each unit shifts the hash by this much, so that it leaves the hash after 64 / 6 units.
const SHIFT: u32 = 6;
/// How many units a gram spans, with the oldest, of which only a part is left in the hash.
pub const GRAM_UNITS: usize = u64::BITS.div_ceil(SHIFT) as usize;
pub const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub struct Grams {
    slots: Option<Box<[u32; 1 << SLOT_BITS]>>,
    hash: u64,
}

/// What one stride had in common with earlier text.
pub struct Recurrence {
    /// Grams not seen within the horizon.
    pub fresh: u32,
    /// Grams not seen within the history.
    pub unseen: u32,
    /// Grams that have come four times before, each within the horizon of the last.
    pub stale: u32,
    /// The distance back to the stride's rarest gram: in a cycle, its period. 0 if all are new.
    pub distance: usize,
}

impl Grams {
    pub fn scan(&mut self, stride: &[u16; STRIDE], offset: usize) -> Recurrence {
        let slots = self.slots.get_or_insert_with(|| {
            vec![0; 1 << SLOT_BITS]
                .try_into()
                .expect("the length is that of the array")
        });
        let mut hash = self.hash;
        let mut position = (offset as u32) << COUNT_BITS;
        // For each gram: its distance, and below that its earlier sightings, inverted.
        let mut differences = [0; STRIDE];
        for (difference, &unit) in differences.iter_mut().zip(stride) {
            hash = roll(hash, unit);
            let mixed = hash.wrapping_mul(MIX);
            let slot = &mut slots[(mixed >> (64 - SLOT_BITS)) as usize];
            let stamp = ((mixed >> 18) as u32 | COUNT_MASK).wrapping_add(position);
            position = position.wrapping_add(1 << COUNT_BITS);
            *difference = stamp.wrapping_sub(*slot);
            let unseen = select_unpredictable(is_near(*difference), *difference << 1, COUNT_MASK);
            *slot = stamp ^ (unseen & COUNT_MASK);
        }
        self.hash = hash;
        Recurrence::of(&differences)
    }
}

impl Recurrence {
    // Inlined, the loop is unrolled instead of becoming vector code, at three times the cost.
    #[inline(never)]
    fn of(differences: &[u32]) -> Self {
        let (mut fresh, mut unseen, mut stale, mut farthest) = (0, 0, 0, 0);
        for &difference in differences {
            fresh += u32::from(!is_near(difference));
            stale += u32::from(is_near(difference) & (difference & COUNT_MASK == 0));
            let distance = (difference >> COUNT_BITS) as i32;
            unseen += u32::from(distance > HISTORY as i32);
            farthest = farthest.max(select_unpredictable(
                distance <= MAX_PERIOD as i32,
                distance,
                0,
            ));
        }
        Self {
            fresh,
            unseen,
            stale,
            distance: farthest as usize,
        }
    }
}

/// The hash of the gram that ends with `unit`, from that of the gram before it.
#[inline]
pub fn roll(hash: u64, unit: u16) -> u64 {
    (hash << SHIFT).wrapping_add(unit.into())
}

/// True for one hash in `one_in`.
#[inline]
pub fn is_sampled(hash: u64, one_in: usize) -> bool {
    hash.wrapping_mul(MIX) <= u64::MAX / one_in as u64
}

fn is_near(difference: u32) -> bool {
    difference < (HORIZON + 1) << COUNT_BITS
}
