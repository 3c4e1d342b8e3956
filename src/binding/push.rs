//! `push(block, delta)`, the one call made for every token, written against the C API to halve its cost.
//!
//! The delta is read from its string, or from the array of `gathered` if JavaScript has copied it there.
//! It returns nothing for an unchanged delta, a string for a changed one, and an object when there is more to tell.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use napi::bindgen_prelude::{JsObjectValue, Object, ToNapiValue, Utf16String};
use napi::{Env, Error, JsError, JsValue, Result, check_status, sys};
use napi_derive::napi;

use super::gathered::{self, Stream};
use super::slots::{self, Slot};
use super::streams::Found;

/// A longer delta is read into the heap.
const STACK_UNITS: usize = 1024;

/// A class gets `found`, and a part of a response the other two.
#[napi(object, object_from_js = false)]
pub struct Eventful {
    pub text: Utf16String,
    pub found: Option<Found>,
    pub thought: Option<Utf16String>,
    pub stops: bool,
}

#[napi(module_exports)]
pub fn export_push(mut exports: Object, env: Env) -> Result<()> {
    exports.set_named_property("push", env.create_function::<(), ()>("push", callback)?)
}

/// # Safety
///
/// `env` and `info` must be those of a call that Node is making on this thread.
unsafe extern "C" fn callback(
    env: sys::napi_env,
    info: sys::napi_callback_info,
) -> sys::napi_value {
    let mut block = 0;
    // SAFETY: Node passes a live environment and call.
    let error = match catch_unwind(AssertUnwindSafe(|| unsafe { push(env, info, &mut block) })) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => error,
        Err(_) => slots::retire(block),
    };
    // SAFETY: as above.
    unsafe { JsError::from(error).throw_into(env) };
    ptr::null_mut()
}

/// # Safety
///
/// As for [`callback`].
#[inline(always)]
unsafe fn push(
    env: sys::napi_env,
    info: sys::napi_callback_info,
    block: &mut u32,
) -> Result<sys::napi_value> {
    if gathered::is_crossing() {
        let answer = gathered::take(|gathered| {
            *block = gathered.handle;
            feed(
                Env::from_raw(env),
                *block,
                gathered.text,
                gathered.delta_start,
            )
        });
        return answer.unwrap_or(Ok(ptr::null_mut()));
    }
    let mut args = [ptr::null_mut(); 2];
    let mut stack = [const { MaybeUninit::uninit() }; STACK_UNITS];
    let mut heap = Vec::new();
    // SAFETY: `args` has room for the two values asked for.
    let text = unsafe {
        check_status!(sys::napi_get_cb_info(
            env,
            info,
            &mut 2,
            args.as_mut_ptr(),
            ptr::null_mut(),
            ptr::null_mut()
        ))?;
        check_status!(sys::napi_get_value_uint32(env, args[0], block))?;
        match read_string(env, args[1], &mut stack)? {
            // Node truncates silently, and keeps the last unit for a terminator.
            delta if delta.len() < STACK_UNITS - 1 => delta,
            _ => read_long_string(env, args[1], &mut heap)?,
        }
    };
    slots::catch_up();
    feed(Env::from_raw(env), *block, text, 0)
}

/// Gives `text` to its block, and returns the answer for the delta, which is the text from `delta_start` on.
#[inline(always)]
fn feed(env: Env, handle: u32, text: &[u16], delta_start: usize) -> Result<sys::napi_value> {
    slots::use_slot(handle, |slot, buffer| {
        let (shown, found, news) = match slot {
            Slot::Class(class) => {
                let guard = class.guard(env, handle);
                let shown = guard.push(text, buffer);
                gathered::allow(handle, guard.quiet(), Stream::Text);
                (shown, guard.take_loop(), None)
            }
            Slot::Part { response, part } => match &mut *response.borrow_mut() {
                Some(response) => {
                    let (shown, news) = response.push(*part, text, buffer);
                    let stream = if response.is_call(*part) {
                        Stream::Arguments
                    } else {
                        Stream::Text
                    };
                    gathered::allow(handle, response.quiet(*part), stream);
                    (shown, None, news)
                }
                None => return Err(slots::failure()),
            },
            Slot::Free | Slot::Retired(_) => return Err(slots::failure()),
        };
        let is_unchanged = ptr::eq(shown, text);
        // A cut can reach back into the gathered text.
        let shown = shown.get(delta_start..).unwrap_or_default();
        if found.is_some() || news.is_some() {
            let eventful = Eventful {
                text: shown.to_vec().into(),
                found: found.map(Found::from),
                stops: news.as_ref().is_some_and(|news| news.stops),
                thought: news.map(|news| news.thought.into()),
            };
            // SAFETY: an `Env` is live.
            return unsafe { Eventful::to_napi_value(env.raw(), eventful) };
        }
        match is_unchanged {
            true => Ok(ptr::null_mut()),
            false => Ok(env.create_string_utf16(shown)?.raw()),
        }
    })
}

/// # Safety
///
/// `env` must be live on this thread, and `value` one of its values.
#[inline(always)]
unsafe fn read_string(
    env: sys::napi_env,
    value: sys::napi_value,
    room: &mut [MaybeUninit<u16>],
) -> Result<&[u16]> {
    let mut length = 0;
    let start = room.as_mut_ptr().cast();
    // SAFETY: Node writes `length` units, fewer than `room.len()`.
    unsafe {
        check_status!(sys::napi_get_value_string_utf16(
            env,
            value,
            start,
            room.len(),
            &mut length
        ))?;
        Ok(slice::from_raw_parts(start, length))
    }
}

/// # Safety
///
/// `env` must be live on this thread, and `value` one of its values.
#[cold]
unsafe fn read_long_string(
    env: sys::napi_env,
    value: sys::napi_value,
    heap: &mut Vec<u16>,
) -> Result<&[u16]> {
    let mut length = 0;
    // SAFETY: with no buffer, Node only reports the length.
    unsafe {
        check_status!(sys::napi_get_value_string_utf16(
            env,
            value,
            ptr::null_mut(),
            0,
            &mut length
        ))?;
        heap.try_reserve_exact(length + 1)
            .map_err(|error| Error::from_reason(error.to_string()))?;
        read_string(env, value, heap.spare_capacity_mut())
    }
}
