//! Refuses work that the process has no memory for, since a failed allocation would end the process.
//!
//! Memory follows the longest row, so only work on long rows is checked. Such work runs on one thread at a time, so
//! that the room which it found is still there when it needs it.

use std::hint::black_box;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Problem;

/// Work on fewer bytes than this is not checked.
const LONG_BYTES: usize = 1 << 20;

/// Decoding doubles a text, and joining its blocks may double that.
const READING_BYTES_PER_BYTE: usize = 6;
/// A repair holds several copies of a text at once, each in UTF-16 and in a vector that may be half empty.
const REPAIR_BYTES_PER_BYTE: usize = 24;

/// Left for the other threads, which go on with short rows.
const SPARE_BYTES: usize = 16 << 20;

static LONG_WORK: Mutex<()> = Mutex::new(());

/// A lock to hold while the work goes on. Meanwhile its holder must not call this module or use the thread pool, since
/// either could wait for the same lock.
pub type Room = Option<MutexGuard<'static, ()>>;

pub fn room_to_read(bytes: usize) -> Result<Room, Problem> {
    room(bytes, bytes.saturating_mul(READING_BYTES_PER_BYTE))
}

pub fn room_to_repair(bytes: usize) -> Result<Room, Problem> {
    room(bytes, bytes.saturating_mul(REPAIR_BYTES_PER_BYTE))
}

/// `Vec::reserve`, with an error where that would abort.
pub fn reserve(buffer: &mut Vec<u8>, more: usize) -> Result<(), Problem> {
    if buffer.capacity() - buffer.len() >= more {
        return Ok(());
    }
    let length = buffer.len() + more;
    let _room = room(length, length.max(2 * buffer.capacity()))?;
    buffer.try_reserve(more).map_err(|_| Problem::NoMemory)
}

/// `Vec::extend_from_slice`, with an error where that would abort.
pub fn append(buffer: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Problem> {
    reserve(buffer, bytes.len())?;
    buffer.extend_from_slice(bytes);
    Ok(())
}

fn room(bytes: usize, needed: usize) -> Result<Room, Problem> {
    if bytes < LONG_BYTES {
        return Ok(None);
    }
    let turn = LONG_WORK.lock().unwrap_or_else(PoisonError::into_inner);
    // The memory is given back untouched, so asking for it costs next to nothing.
    let mut probe = Vec::<u8>::new();
    let result = probe.try_reserve_exact(needed.saturating_add(SPARE_BYTES));
    black_box(probe);
    result.map(|()| Some(turn)).map_err(|_| Problem::NoMemory)
}
