//! The state behind each instance of the JavaScript classes.
//!
//! An instance holds an integer handle, not a native object: a napi-rs method call costs more than the whole guard.
//! A handle is even and addresses the text block; the next number addresses the reasoning block.

use std::cell::RefCell;

use napi::bindgen_prelude::Utf16String;
use napi::{Env, Error, Result, Status};
use napi_derive::napi;

use crate::detect::Loop;
use crate::guard::Guard;
use crate::kind::Kind;
use crate::options::Settings;
use crate::response::ending;

/// What V8 is told that an unfinished block weighs, so that it collects abandoned ones in good time. A finished one
/// must weigh nothing, or a busy host would be driven to full collections.
const BLOCK_BYTES: i64 = 32 << 10;
/// A larger output buffer is freed after use.
const KEPT_BUFFER_UNITS: usize = 1 << 14;

struct Stream {
    settings: Settings,
    blocks: [Option<Box<Guard>>; 2],
}

#[derive(Default)]
struct Streams {
    slots: Vec<Option<Stream>>,
    free: Vec<usize>,
    buffer: Vec<u16>,
}

thread_local! {
    static STREAMS: RefCell<Streams> = RefCell::default();
}

#[napi(object, object_from_js = false)]
pub struct Found {
    pub rule: &'static str,
    pub cut: f64,
    pub sample: Utf16String,
}

impl From<Box<Loop>> for Found {
    fn from(found: Box<Loop>) -> Self {
        Self {
            rule: found.rule,
            cut: found.cut as f64,
            sample: found.sample.into(),
        }
    }
}

#[napi(object, object_from_js = false)]
pub struct Call {
    pub name: String,
    pub arguments: String,
}

#[napi(object, object_from_js = false)]
pub struct Finished {
    pub tail: Utf16String,
    pub leak: &'static str,
    pub calls: Vec<Call>,
    pub removed: Utf16String,
    pub recoverable: Option<bool>,
    pub announces: Option<bool>,
    pub found: Option<Found>,
}

/// Runs `work` on a block's guard and the shared output buffer.
#[inline]
pub fn with_guard<T>(env: Env, block: u32, work: impl FnOnce(&mut Guard, &mut Vec<u16>) -> T) -> T {
    STREAMS.with_borrow_mut(|streams| {
        let stream = streams.slots[block as usize / 2]
            .as_mut()
            .expect("a live instance's stream is open");
        let guard = stream.blocks[block as usize % 2]
            .get_or_insert_with(|| new_guard(env, &stream.settings, kind_of(block)));
        let result = work(guard, &mut streams.buffer);
        if streams.buffer.capacity() > KEPT_BUFFER_UNITS {
            streams.buffer = Vec::new();
        }
        result
    })
}

/// Opens a stream that does one section's job, or all three. `options` is JSON.
#[napi(catch_unwind)]
pub fn open(section: Option<String>, options: Option<String>) -> Result<u32> {
    let mut settings = read_settings(section.as_deref(), options)?;
    if let Some(section) = section {
        settings = settings.only(&section);
    }
    Ok(STREAMS.with_borrow_mut(|Streams { slots, free, .. }| {
        let slot = free.pop().unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        slots[slot] = Some(Stream {
            settings,
            blocks: [None, None],
        });
        2 * slot as u32
    }))
}

fn read_settings(section: Option<&str>, options: Option<String>) -> Result<Settings> {
    options.map_or(Ok(Settings::default()), |json| {
        parse_options(section, &json).map_err(|error| Error::new(Status::InvalidArg, error))
    })
}

fn parse_options(
    section: Option<&str>,
    json: &str,
) -> std::result::Result<Settings, Box<dyn std::error::Error>> {
    let options = serde_json::from_str(json)?;
    Ok(match section {
        Some(section) => Settings::from_section(section, options)?,
        None => Settings::from_guard_options(options)?,
    })
}

/// Ends a block. Returns nothing when there is nothing to tell, which saves building an object.
#[napi(catch_unwind)]
pub fn finish(env: Env, block: u32) -> Option<Finished> {
    let mut guard = take_guard(env, block)?;
    let mut tail = Vec::new();
    let report = guard.finish(&mut tail);
    let found = guard.take_loop();
    let announces = kind_of(block) == Kind::Text && ending::announces(guard.recent());
    (!tail.is_empty() || !report.removed.is_empty() || found.is_some() || announces).then(|| {
        Finished {
            tail: tail.into(),
            leak: report.leak.as_str(),
            calls: Vec::from_iter(report.calls.into_iter().map(|call| Call {
                name: call.name,
                arguments: call.arguments,
            })),
            removed: report.removed.into(),
            recoverable: report.recoverable.then_some(true),
            announces: announces.then_some(true),
            found: found.map(Found::from),
        }
    })
}

/// Takes the loops and markup out of a complete text, and keeps what follows them. `options` is JSON.
#[napi(catch_unwind)]
pub fn repair(options: String, text: Utf16String) -> Result<Utf16String> {
    let repaired =
        crate::response::repair::repair(&text, Kind::Text, &read_settings(None, Some(options))?);
    Ok(repaired.map_or(text, |repair| repair.text.into()))
}

/// Does nothing: the benchmark's measure of the boundary itself.
#[napi]
pub fn idle() {}

#[napi(catch_unwind)]
pub fn reset(env: Env, stream: u32) {
    take_guard(env, stream);
    take_guard(env, stream + 1);
}

#[napi(catch_unwind)]
pub fn close(env: Env, stream: u32) {
    reset(env, stream);
    STREAMS.with_borrow_mut(|streams| {
        streams.slots[stream as usize / 2] = None;
        streams.free.push(stream as usize / 2);
    });
}

fn kind_of(block: u32) -> Kind {
    [Kind::Text, Kind::Reasoning][block as usize % 2]
}

#[cold]
fn new_guard(env: Env, settings: &Settings, kind: Kind) -> Box<Guard> {
    _ = env.adjust_external_memory(BLOCK_BYTES);
    Box::new(Guard::new(settings, kind))
}

fn take_guard(env: Env, block: u32) -> Option<Box<Guard>> {
    let guard = STREAMS.with_borrow_mut(|streams| {
        streams.slots[block as usize / 2].as_mut()?.blocks[block as usize % 2].take()
    })?;
    _ = env.adjust_external_memory(-BLOCK_BYTES);
    Some(guard)
}
