//! Tells how long ago each gram, a run of about ten units, was last seen.
//!
//! A gram's hash picks a slot. The slot holds one number: more bits of the hash, plus the position where the gram
//! ended. Subtracting it from the same sum for the current position cancels the hash if the gram is the same, and
//! leaves the distance. If it is another gram, a random and almost surely huge number is left.
//!
//! For example, "check the " hashes to 7,000,000 and ends at 120, so its slot holds 7,000,120. When it ends again at
//! 165, 7,000,165 − 7,000,120 = 45: it was seen 45 units ago. A gram that hashes to 93,000,000 and lands in that slot
//! gets a distance of 86 million, and so is new.
//!
//! Two grams that share a slot push each other out, so an old gram can look new, but hardly ever the other way round.
//!
//! The recent distances are kept too. They link each gram to its earlier sightings: from 165 back to 120, and on.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask16x32, u16x32, u32x16};

use super::history::HISTORY;

/// The rules that read grams run once per this many units, at fixed offsets.
pub const STRIDE: usize = 32;
/// The longest distance that is reported.
pub const MAX_PERIOD: usize = 16_384;
/// A gram is fresh unless it was seen within this distance.
const HORIZON: u16 = 1_500;
/// A gram is stale once it has this many earlier sightings, each within the horizon of the next.
const STALE_SIGHTINGS: usize = 4;
/// How many distances are kept: enough to follow the sightings of a stale gram.
const KEPT: usize = (STALE_SIGHTINGS * HORIZON as usize).next_power_of_two();
/// The most strides that are scanned at once.
pub const MAX_STRIDES: usize = 4;

const SLOT_BITS: u32 = 14;
/// Each unit shifts the hash by this much, so that it leaves the hash after 64 / 6 units.
const SHIFT: u32 = 6;
/// How many units a gram spans, with the oldest, of which only a part is left in the hash.
pub const GRAM_UNITS: usize = u64::BITS.div_ceil(SHIFT) as usize;
pub const MIX: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub struct Grams {
    /// Made on first use, since many blocks are shorter than a stride.
    tables: Option<Tables>,
}

struct Tables {
    slots: Box<[u32; 1 << SLOT_BITS]>,
    /// By the gram's position, modulo the length. A distance that does not fit is `u16::MAX`.
    distances: Box<[u16; KEPT]>,
    /// The hash of the last gram, times `MIX`.
    mixed: u64,
}

/// What one stride had in common with earlier text.
#[derive(Clone, Copy, Default)]
pub struct Recurrence {
    /// Grams not seen within the horizon.
    pub fresh: u32,
    /// Grams not seen within the history.
    pub unseen: u32,
    /// The distance back to the stride's rarest gram: in a cycle, its period. 0 if all are new.
    pub distance: usize,
}

impl Grams {
    /// Reads up to `MAX_STRIDES` strides, of which the first begins at `start`.
    #[inline]
    pub fn scan(&mut self, strides: &[[u16; STRIDE]], start: usize) -> [Recurrence; MAX_STRIDES] {
        let tables = self.tables.get_or_insert_with(Tables::new);
        let mut distances = [[0; STRIDE]; MAX_STRIDES];
        tables.look_up(
            strides.as_flattened(),
            start as u32,
            distances.as_flattened_mut(),
        );
        let mut seen = [Recurrence::default(); MAX_STRIDES];
        dispatch!(Level::new(), simd => {
            for at in 0..strides.len() {
                seen[at] = tables.sum_up(simd, &distances[at], start + at * STRIDE);
            }
        });
        seen
    }

    /// How many grams are stale in a stride of the last scan, which ends at `end`. No fresh gram is.
    pub fn count_stale(&self, end: usize) -> u32 {
        let Some(Tables { distances, .. }) = &self.tables else {
            return 0;
        };
        let is_stale = |&position: &usize| {
            let (mut position, mut farthest) = (position, 0);
            for _ in 0..STALE_SIGHTINGS {
                let distance = usize::from(distances[position % KEPT]);
                position = position.wrapping_sub(distance);
                farthest = distance.max(farthest);
            }
            farthest <= HORIZON.into()
        };
        (end - STRIDE..end).filter(is_stale).count() as u32
    }
}

impl Tables {
    #[cold]
    fn new() -> Self {
        const FITS: &str = "the length is that of the array";
        Self {
            slots: vec![0; 1 << SLOT_BITS].try_into().expect(FITS),
            distances: vec![0; KEPT].try_into().expect(FITS),
            mixed: 0,
        }
    }

    /// Finds the distance of each gram, and notes the gram in its slot.
    // Inlined, its loop runs short of registers.
    #[inline(never)]
    fn look_up(&mut self, text: &[u16], mut position: u32, distances: &mut [u32]) {
        let (slots, mut mixed) = (&mut *self.slots, self.mixed);
        // In groups of a fixed size, which the compiler unrolls.
        let groups = text.as_chunks::<8>().0.iter();
        for (units, distances) in groups.zip(distances.as_chunks_mut::<8>().0) {
            for (&unit, distance) in units.iter().zip(distances) {
                // Multiplication distributes over `roll`, so this is the gram's hash times `MIX`.
                mixed = (mixed << SHIFT).wrapping_add(u64::from(unit).wrapping_mul(MIX));
                let slot = &mut slots[(mixed >> (u64::BITS - SLOT_BITS)) as usize];
                let stamp = ((mixed >> 18) as u32).wrapping_add(position);
                *distance = stamp.wrapping_sub(std::mem::replace(slot, stamp));
                position = position.wrapping_add(1);
            }
        }
        self.mixed = mixed;
    }

    /// Keeps the distances of one stride, and counts them.
    #[inline(always)]
    fn sum_up<S: Simd>(&mut self, simd: S, wide: &[u32; STRIDE], start: usize) -> Recurrence {
        let (first, second) = wide.split_at(STRIDE / 2);
        let distances = simd.saturating_narrow_u32x16(
            u32x16::from_slice(simd, first),
            u32x16::from_slice(simd, second),
        );
        distances.store_slice(&mut self.distances[start % KEPT..][..STRIDE]);
        let count = |grams: mask16x32<S>| grams.to_bitmask().count_ones();
        let is_period = distances.simd_le(MAX_PERIOD as u16);
        let periods = is_period.select(distances, u16x32::splat(simd, 0));
        Recurrence {
            fresh: count(distances.simd_gt(HORIZON)),
            unseen: count(distances.simd_gt(HISTORY as u16)),
            distance: periods.reduce_max().into(),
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
