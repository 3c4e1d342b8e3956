//! `push(block, delta)`, the one call made for every token, written against the C API to halve its cost.
//!
//! It returns nothing for an unchanged delta, a string for a changed one, and `{ text, found }` on a loop.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use napi::bindgen_prelude::{JsObjectValue, Object, ToNapiValue, Utf16String};
use napi::{Env, Error, JsError, JsValue, Result, check_status, sys};
use napi_derive::napi;

use super::streams::{Found, with_guard};

/// A longer delta is read into the heap.
const STACK_UNITS: usize = 1024;

#[napi(object, object_from_js = false)]
pub struct Looped {
    pub text: Utf16String,
    pub found: Found,
}

#[napi(module_exports)]
pub fn export_push(mut exports: Object, env: Env) -> Result<()> {
    exports.set_named_property("push", env.create_function::<(), ()>("push", callback)?)
}

unsafe extern "C" fn callback(
    env: sys::napi_env,
    info: sys::napi_callback_info,
) -> sys::napi_value {
    // SAFETY: Node passes a live environment and call.
    let error = match catch_unwind(AssertUnwindSafe(|| unsafe { push(env, info) })) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => error,
        Err(_) => Error::from_reason("dsh-stream-guard failed on this delta"),
    };
    // SAFETY: as above.
    unsafe { JsError::from(error).throw_into(env) };
    ptr::null_mut()
}

#[inline(always)]
unsafe fn push(env: sys::napi_env, info: sys::napi_callback_info) -> Result<sys::napi_value> {
    let mut args = [ptr::null_mut(); 2];
    let mut block = 0;
    let mut stack = [const { MaybeUninit::uninit() }; STACK_UNITS];
    let mut heap = Vec::new();
    // SAFETY: `args` has room for the two values asked for.
    let delta = unsafe {
        check_status!(sys::napi_get_cb_info(
            env,
            info,
            &mut 2,
            args.as_mut_ptr(),
            ptr::null_mut(),
            ptr::null_mut()
        ))?;
        check_status!(sys::napi_get_value_uint32(env, args[0], &mut block))?;
        match read_string(env, args[1], &mut stack)? {
            // Node truncates silently, and keeps the last unit for a terminator.
            delta if delta.len() < STACK_UNITS - 1 => delta,
            _ => read_long_string(env, args[1], &mut heap)?,
        }
    };
    with_guard(Env::from_raw(env), block, |guard, buffer| {
        let shown = guard.push(delta, buffer);
        match guard.take_loop() {
            None if ptr::eq(shown, delta) => Ok(ptr::null_mut()),
            None => Ok(Env::from_raw(env).create_string_utf16(shown)?.raw()),
            // SAFETY: `env` is live.
            Some(found) => unsafe {
                Looped::to_napi_value(
                    env,
                    Looped {
                        text: shown.to_vec().into(),
                        found: found.into(),
                    },
                )
            },
        }
    })
}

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
