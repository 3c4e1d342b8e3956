//! The state behind each instance of the JavaScript classes.
//!
//! A stream's handle addresses its text block, and the next number its reasoning block.

use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::Utf16String;
use napi::{Env, Error, Result, Status};
use napi_derive::napi;

use super::slots::{self, Slot};
use crate::detect::Loop;
use crate::guard::Guard;
use crate::kind::Kind;
use crate::options::Settings;
use crate::response::ending;
use crate::sanitizer;

/// What V8 is told that an unfinished block weighs, so that it collects abandoned ones in good time. A finished one
/// must weigh nothing, or a busy host would be driven to full collections.
const BLOCK_BYTES: i64 = 32 << 10;

pub struct Class {
    settings: Rc<Settings>,
    blocks: [Option<Box<Guard>>; 2],
}

/// A section, and options as JSON.
type Options = (Option<String>, Option<String>);

thread_local! {
    /// A program makes most of its instances with the same options.
    static LAST_PARSED: RefCell<Option<(Options, Rc<Settings>)>> = const { RefCell::new(None) };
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

impl From<&sanitizer::Call> for Call {
    fn from(call: &sanitizer::Call) -> Self {
        Self {
            name: call.name.clone(),
            arguments: call.arguments.clone(),
        }
    }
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

impl Class {
    #[inline]
    pub fn guard(&mut self, env: Env, block: u32) -> &mut Guard {
        self.blocks[block as usize % 2]
            .get_or_insert_with(|| new_guard(env, &self.settings, kind_of(block)))
    }

    #[inline]
    pub fn feed(&mut self, block: u32, text: &[u16], buffer: &mut Vec<u16>) {
        if let Some(guard) = &mut self.blocks[block as usize % 2] {
            guard.push(text, buffer);
        }
    }

    fn take_guard(&mut self, env: Env, block: u32) -> Option<Box<Guard>> {
        let guard = self.blocks[block as usize % 2].take()?;
        _ = env.adjust_external_memory(-BLOCK_BYTES);
        Some(guard)
    }
}

/// Opens a stream that does one section's job, or all three. `options` is JSON.
#[napi(catch_unwind)]
pub fn open(section: Option<String>, options: Option<String>) -> Result<u32> {
    let given = (section, options);
    let settings = LAST_PARSED.with_borrow_mut(|last| -> Result<_> {
        if let Some((_, settings)) = last.as_ref().filter(|(known, _)| *known == given) {
            return Ok(Rc::clone(settings));
        }
        let settings = Rc::new(parse_options(&given)?);
        *last = Some((given, Rc::clone(&settings)));
        Ok(settings)
    })?;
    Ok(slots::open(Slot::Class(Class {
        settings,
        blocks: [None, None],
    })))
}

fn parse_options((section, json): &Options) -> Result<Settings> {
    let options = serde_json::from_str(json.as_deref().unwrap_or("{}"))?;
    let settings = match section {
        Some(section) => Settings::from_section(section, options).map(|it| it.only(section)),
        None => Settings::from_guard_options(options),
    };
    settings.map_err(|error| Error::new(Status::InvalidArg, error))
}

/// Ends a block. Returns nothing when there is nothing to tell, which saves building an object.
#[napi(catch_unwind)]
pub fn finish(env: Env, block: u32) -> Result<Option<Finished>> {
    let guard = slots::with_slot(block, |slot, _| match slot {
        Slot::Class(class) => Ok(class.take_guard(env, block)),
        _ => Err(slots::failure()),
    })?;
    let Some(mut guard) = guard else {
        return Ok(None);
    };
    let mut tail = Vec::new();
    let report = guard.finish(&mut tail);
    let found = guard.take_loop();
    let announces = kind_of(block) == Kind::Text && ending::announces(guard.recent());
    let has_news = !tail.is_empty() || !report.removed.is_empty() || found.is_some() || announces;
    Ok(has_news.then(|| Finished {
        tail: tail.into(),
        leak: report.leak.as_str(),
        calls: report.calls.iter().map(Call::from).collect(),
        removed: report.removed.into(),
        recoverable: report.recoverable.then_some(true),
        announces: announces.then_some(true),
        found: found.map(Found::from),
    }))
}

/// Does nothing: the benchmark's measure of the boundary itself.
#[napi]
pub fn idle() {}

/// Forgets both blocks. A stream that has failed works again after this.
#[napi(catch_unwind)]
pub fn reset(env: Env, stream: u32) {
    slots::with_slot(stream, |slot, _| {
        if let Slot::Class(mut class) | Slot::Retired(Some(mut class)) = std::mem::take(slot) {
            class.take_guard(env, stream);
            class.take_guard(env, stream + 1);
            *slot = Slot::Class(class);
        }
    });
}

#[napi(catch_unwind)]
pub fn close(env: Env, stream: u32) {
    reset(env, stream);
    slots::close(stream);
}

fn kind_of(block: u32) -> Kind {
    [Kind::Text, Kind::Reasoning][block as usize % 2]
}

#[cold]
fn new_guard(env: Env, settings: &Settings, kind: Kind) -> Box<Guard> {
    _ = env.adjust_external_memory(BLOCK_BYTES);
    Box::new(Guard::new(settings, kind))
}
