//! Lets JavaScript gather short deltas without calling in, while they cannot change anything.
//!
//! After each call the block says how many more units it would only append, and which units end that lull. JavaScript
//! copies such deltas into a shared array and returns them at once. The next call of any kind feeds them to their
//! block first, so every rule still runs at the same place in the text. `lib/core/push.js` is the other half.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr;

use napi::bindgen_prelude::{Uint8ArraySlice, Uint32ArraySlice};
use napi::{Env, Error, JsValue, Result, check_status, sys};
use napi_derive::napi;

use crate::guard::Guard;
use crate::response::arguments::ArgumentWatch;

const CAPACITY: usize = 128;

/// The shared array, in numbers of 32 bits.
#[repr(C)]
struct Shared {
    handle: u32,
    length: u32,
    /// `length` may grow up to this.
    room: u32,
    /// The bit of the table of units that applies.
    stream: u32,
    units: [u32; CAPACITY],
}

/// Each is a bit in the table of the units that need a call.
#[derive(Clone, Copy)]
pub enum Stream {
    Text = 1,
    Arguments = 2,
}

thread_local! {
    static SHARED: Cell<*mut Shared> = const { Cell::new(ptr::null_mut()) };
}

/// Takes the array to gather in, and marks in `table` the units that need a call.
#[napi(catch_unwind)]
pub fn gather_in(env: Env, shared: Uint32ArraySlice, mut table: Uint8ArraySlice) -> Result<()> {
    if size_of_val(&*shared) != size_of::<Shared>() || table.len() != 1 << 16 {
        return Err(Error::from_reason(
            "the arrays to gather in have the wrong size",
        ));
    }
    // SAFETY: JavaScript does not run while the table is written.
    let table = unsafe { table.as_mut() };
    let text = Guard::WAKING_UNITS.map(|unit| (unit, Stream::Text));
    let arguments = ArgumentWatch::WAKING_UNITS.map(|unit| (unit, Stream::Arguments));
    for (unit, stream) in text.into_iter().chain(arguments) {
        table[usize::from(unit)] |= stream as u8;
    }
    // SAFETY: `env` and `shared` are those of this call. The reference is never deleted, so the array stays alive.
    check_status!(unsafe {
        sys::napi_create_reference(env.raw(), shared.raw(), 1, &mut ptr::null_mut())
    })?;
    // If the JavaScript was loaded before, that copy's array is left with no room, and it always calls in.
    super::slots::catch_up();
    SHARED.set(shared.as_ptr().cast_mut().cast());
    Ok(())
}

/// Must be used only in a call from JavaScript, and not by a finalizer, which can outlive the array.
#[inline(always)]
fn with_shared<T>(work: impl FnOnce(&mut Shared) -> T) -> Option<T> {
    // SAFETY: the pointer is null or that of a live array of the right size, which only this thread uses. JavaScript
    // does not run during `work`, and no `work` comes here again.
    unsafe { SHARED.get().as_mut() }.map(work)
}

/// Ends the lull, and gives what was gathered in it, if anything, to `feed` with its block's handle.
#[inline(always)]
pub fn take(feed: impl FnOnce(u32, &[u16])) {
    let mut units = [0; CAPACITY];
    let taken = with_shared(|shared| {
        shared.room = 0;
        let length = (std::mem::take(&mut shared.length) as usize).min(CAPACITY);
        for (unit, &wide) in units.iter_mut().zip(&shared.units[..length]) {
            *unit = wide as u16;
        }
        (shared.handle, length)
    });
    if let Some((handle, length @ 1..)) = taken {
        feed(handle, &units[..length]);
    }
}

/// Starts a lull of `room` units for a block.
#[inline(always)]
pub fn allow(handle: u32, room: usize, stream: Stream) {
    with_shared(|shared| {
        (shared.handle, shared.room, shared.stream) =
            (handle, room.min(CAPACITY) as u32, stream as u32);
    });
}
