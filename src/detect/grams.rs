//! Remembers where each gram, a run of about ten units, was last seen and how often in a row.
//!
//! One slot holds the gram's hash plus its position, with the count in the low bits. Subtracting the slot from the
//! same sum for the current position gives the distance if the gram is the same, and a random, large number if not.

/// The rules that read grams run once per this many units, at fixed offsets.
pub const STRIDE: usize = 32;
/// The longest distance that is reported.
pub const MAX_PERIOD: usize = 16_384;
/// A gram counts as seen again only within this distance.
const HORIZON: u32 = 1_500;
/// A gram that has been seen this often before is stale.
const STALE_COUNT: u32 = 4;

const SLOT_BITS: u32 = 14;
const COUNT_BITS: u32 = 3;
const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;
/// Each unit shifts the hash by this much, so that it leaves the hash after 64 / 6 units.
const SHIFT: u32 = 6;
const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub struct Grams {
    slots: Option<Box<[u32; 1 << SLOT_BITS]>>,
    hash: u64,
}

/// What one stride had in common with earlier text.
pub struct Recurrence {
    /// Grams not seen within the horizon.
    pub fresh: u32,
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
        let mut distances = [0; STRIDE];
        let mut counts = [0; STRIDE];
        for index in 0..STRIDE {
            hash = (hash << SHIFT).wrapping_add(stride[index].into());
            let mixed = hash.wrapping_mul(MIX);
            let slot = &mut slots[(mixed >> (64 - SLOT_BITS)) as usize];
            let stamp = ((mixed >> 18) as u32 | COUNT_MASK).wrapping_add(position);
            position = position.wrapping_add(1 << COUNT_BITS);
            let distance = stamp.wrapping_sub(*slot) >> COUNT_BITS;
            let count = std::hint::select_unpredictable(
                distance <= HORIZON,
                ((*slot & COUNT_MASK) + 1).min(STALE_COUNT),
                0,
            );
            *slot = stamp & !COUNT_MASK | count;
            distances[index] = distance;
            counts[index] = count;
        }
        self.hash = hash;
        let reported = |&distance: &u32| {
            if distance <= MAX_PERIOD as u32 {
                distance as i16
            } else {
                0
            }
        };
        Recurrence {
            fresh: counts.iter().map(|&count| u32::from(count == 0)).sum(),
            stale: counts
                .iter()
                .map(|&count| u32::from(count == STALE_COUNT))
                .sum(),
            distance: distances.iter().map(reported).fold(0, i16::max) as usize,
        }
    }
}
