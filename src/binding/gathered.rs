//! Lets JavaScript gather short deltas without calling in, while they cannot change anything.
//!
//! After each call the block says how long it will stay [`Quiet`]. JavaScript copies deltas into a shared array and
//! returns them at once, until one would pass those limits. That one crosses in the same array. Any other call feeds
//! what was gathered to its block first, so every rule runs at the same place in the text. `lib/core/push.js` is the
//! other half.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::{self, NonNull};

use napi::bindgen_prelude::{Int32ArraySlice, Uint8ArraySlice, Uint16ArraySlice};
use napi::{Env, Error, JsValue, Result, check_status, sys};
use napi_derive::napi;

use crate::detect::STOPS;
use crate::guard::Guard;
use crate::quiet::Quiet;
use crate::response::arguments::ArgumentWatch;

/// The most that is gathered. The array has as much room again, for the delta that crosses.
const MAX_ROOM: usize = 128;
type Units = [u16; 2 * MAX_ROOM];

/// The numbers that both sides read and write.
#[derive(Clone, Copy)]
#[repr(C)]
struct State {
    handle: u32,
    /// How many units have been gathered.
    length: u32,
    /// `length` may grow up to this.
    room: u32,
    /// The bits that count in the table of costs.
    stream: u32,
    /// What further units may cost in all.
    budget: u32,
    /// The length of the delta that crosses, which stands after the gathered units.
    crossing: u32,
}

// What a unit costs. A waking unit costs more than any budget.
const STOP: u8 = 1;
const WAKES_TEXT: u8 = 1 << 6;
const WAKES_ARGUMENTS: u8 = 1 << 7;
const MAX_BUDGET: usize = WAKES_TEXT as usize - 1;

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Stream {
    Text = STOP | WAKES_TEXT,
    Arguments = WAKES_ARGUMENTS,
}

/// Two arrays of this thread's JavaScript, which are never freed while it can call in.
#[derive(Clone, Copy)]
struct Shared {
    state: NonNull<State>,
    units: NonNull<Units>,
}

thread_local! {
    /// Must be used only in a call from JavaScript, and not by a finalizer, which can outlive the arrays.
    static SHARED: Cell<Option<Shared>> = const { Cell::new(None) };
}

/// Takes the arrays to gather in, and writes into `costs` what each unit costs.
#[napi(catch_unwind)]
pub fn gather_in(
    env: Env,
    state: Int32ArraySlice,
    units: Uint16ArraySlice,
    mut costs: Uint8ArraySlice,
) -> Result<()> {
    let sizes = [size_of_val(&*state), size_of_val(&*units), costs.len()];
    if sizes != [size_of::<State>(), size_of::<Units>(), 1 << 16] {
        return Err(Error::from_reason(
            "the arrays to gather in have the wrong size",
        ));
    }
    // SAFETY: JavaScript does not run while the table is written.
    let costs = unsafe { costs.as_mut() };
    let stops = STOPS.map(|stop| (stop as u16, STOP));
    let text = Guard::waking_units().map(|unit| (unit, WAKES_TEXT));
    let arguments = ArgumentWatch::WAKING_UNITS.map(|unit| (unit, WAKES_ARGUMENTS));
    for (unit, cost) in text.chain(stops).chain(arguments) {
        costs[usize::from(unit)] |= cost;
    }
    for array in [state.raw(), units.raw()] {
        // SAFETY: `env` and `array` are those of this call. The reference is never deleted, so the array stays alive.
        check_status!(unsafe {
            sys::napi_create_reference(env.raw(), array, 1, &mut ptr::null_mut())
        })?;
    }
    // If the JavaScript was loaded before, that copy is left with no room, and always passes strings.
    super::slots::catch_up();
    SHARED.set(Some(Shared {
        state: NonNull::from(&*state).cast(),
        units: NonNull::from(&*units).cast(),
    }));
    Ok(())
}

pub struct Gathered<'a> {
    pub handle: u32,
    pub text: &'a [u16],
    /// Where the delta that crosses begins. JavaScript has returned the text before it already.
    pub delta_start: usize,
}

/// Ends the quiet, and lends what is in the array to `work`, which must run no JavaScript.
#[inline(always)]
pub fn take<T>(work: impl FnOnce(Gathered) -> T) -> Option<T> {
    let Shared { mut state, units } = SHARED.get()?;
    // SAFETY: both arrays are live, of the right size, and used by this thread alone. `units` is never written here,
    // and `state` is not used after `work` begins.
    let (state, units) = unsafe { (state.as_mut(), units.as_ref()) };
    state.room = 0;
    let delta_start = std::mem::take(&mut state.length) as usize;
    let end = delta_start + std::mem::take(&mut state.crossing) as usize;
    let (handle, text) = (state.handle, &units[..end]);
    (end > 0).then(|| {
        work(Gathered {
            handle,
            text,
            delta_start,
        })
    })
}

/// Whether the delta of the present `push` stands in the array, so that its string need not be read.
#[inline(always)]
pub fn is_crossing() -> bool {
    // SAFETY: as in `take`.
    SHARED
        .get()
        .is_some_and(|shared| unsafe { shared.state.read() }.crossing > 0)
}

/// Lets JavaScript gather for a block.
#[inline(always)]
pub fn allow(handle: u32, quiet: Quiet, stream: Stream) {
    if let Some(Shared { state, .. }) = SHARED.get() {
        let allowed = State {
            handle,
            length: 0,
            room: quiet.units.min(MAX_ROOM) as u32,
            stream: stream as u32,
            budget: quiet.stops.min(MAX_BUDGET) as u32,
            crossing: 0,
        };
        // SAFETY: as in `take`.
        unsafe { state.write(allowed) }
    }
}
