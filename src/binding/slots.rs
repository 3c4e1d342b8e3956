//! What the integer handles of `push` stand for.
//!
//! JavaScript holds a handle, not a native object, because a napi-rs method call costs more than the whole guard.
//! A handle is even; a class uses the next number too.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use napi::Error;

use super::gathered;
use super::streams::Class;
use crate::response::Response;

/// A larger output buffer is freed after use.
const KEPT_BUFFER_UNITS: usize = 1 << 14;

/// Empty once the response has ended or failed.
pub type SharedResponse = Rc<RefCell<Option<Response>>>;

#[derive(Default)]
pub enum Slot {
    #[default]
    Free,
    Class(Class),
    Part {
        response: SharedResponse,
        part: usize,
    },
    /// It has panicked, so its state cannot be trusted. A class is kept for `reset`.
    Retired(Option<Class>),
}

#[derive(Default)]
struct Slots {
    slots: Vec<Slot>,
    free: Vec<usize>,
    buffer: Vec<u16>,
}

thread_local! {
    static SLOTS: RefCell<Slots> = RefCell::default();
}

pub fn open(slot: Slot) -> u32 {
    // Text that was gathered for a closed slot must not reach its successor.
    catch_up();
    SLOTS.with_borrow_mut(|Slots { slots, free, .. }| {
        let place = free.pop().unwrap_or_else(|| {
            slots.push(Slot::Free);
            slots.len() - 1
        });
        slots[place] = slot;
        2 * place as u32
    })
}

/// Feeds the text that JavaScript has gathered to its block. Such text is shown as it is, and brings no news.
#[inline]
pub fn catch_up() {
    gathered::take(|gathered| {
        let (handle, text) = (gathered.handle, &gathered.text[..gathered.delta_start]);
        let feed = || {
            use_slot(handle, |slot, buffer| match slot {
                Slot::Class(class) => class.feed(handle, text, buffer),
                Slot::Part { response, part } => {
                    if let Some(response) = &mut *response.borrow_mut() {
                        response.push(*part, text, buffer);
                    }
                }
                Slot::Free | Slot::Retired(_) => {}
            })
        };
        // The call in hand may be another block's, and must not fail for this one.
        if catch_unwind(AssertUnwindSafe(feed)).is_err() {
            retire(handle);
        }
    });
}

/// Runs `work` on a handle's slot and the shared output buffer.
#[inline]
pub fn with_slot<T>(handle: u32, work: impl FnOnce(&mut Slot, &mut Vec<u16>) -> T) -> T {
    catch_up();
    use_slot(handle, work)
}

/// The same, for a caller that has taken the gathered text itself.
#[inline]
pub fn use_slot<T>(handle: u32, work: impl FnOnce(&mut Slot, &mut Vec<u16>) -> T) -> T {
    SLOTS.with_borrow_mut(|Slots { slots, buffer, .. }| {
        let result = work(&mut slots[handle as usize / 2], buffer);
        if buffer.capacity() > KEPT_BUFFER_UNITS {
            *buffer = Vec::new();
        }
        result
    })
}

pub fn close(handle: u32) {
    // A finalizer can run while the thread is ending, when the slots are gone.
    _ = SLOTS.try_with(|slots| {
        let Slots { slots, free, .. } = &mut *slots.borrow_mut();
        slots[handle as usize / 2] = Slot::Free;
        free.push(handle as usize / 2);
    });
}

/// Takes a slot out of use after a panic, with the whole response that it is part of.
#[cold]
pub fn retire(handle: u32) -> Error {
    SLOTS.with_borrow_mut(|Slots { slots, .. }| {
        let Some(slot) = slots.get_mut(handle as usize / 2) else {
            return;
        };
        *slot = Slot::Retired(match std::mem::take(slot) {
            Slot::Class(class) | Slot::Retired(Some(class)) => Some(class),
            Slot::Part { response, .. } => {
                response.take();
                None
            }
            Slot::Free | Slot::Retired(None) => None,
        });
    });
    failure()
}

#[cold]
pub fn failure() -> Error {
    Error::from_reason("dsh-stream-guard has failed on this stream")
}
