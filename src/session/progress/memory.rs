//! Remembers in which step each fingerprint was last seen, and forgets the oldest when it is full.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::mem;

pub use crate::units::fingerprint;

/// Holds the last `CAPACITY` fingerprints at least, and twice as many at most.
#[derive(Default)]
pub struct Memory<const CAPACITY: usize> {
    young: Generation,
    old: Generation,
}

type Generation = HashMap<u64, usize, BuildHasherDefault<Unchanged>>;

impl<const CAPACITY: usize> Memory<CAPACITY> {
    /// Records a sighting in step `now`, and tells how many steps ago the last one was.
    pub fn see(&mut self, fingerprint: u64, now: usize) -> Option<usize> {
        if self.young.len() == CAPACITY {
            mem::swap(&mut self.young, &mut self.old);
            self.young.clear();
        }
        let last = self.young.insert(fingerprint, now);
        Some(now - last.or_else(|| self.old.get(&fingerprint).copied())?)
    }
}

/// A fingerprint needs no further hashing.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, _: &[u8]) {
        unreachable!("the keys are `u64`");
    }

    fn write_u64(&mut self, fingerprint: u64) {
        self.0 = fingerprint;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
