//! Finds loops and leaked markup in the arguments of a tool call, while their JSON streams.
//!
//! `decoder` resolves the escapes and keeps the rest as it is, so the rules read one text that holds the values and
//! the structure around them. `cycle` and `novelty` read it in strides of fixed length, and `closers` at the end of
//! each string, so no result depends on how the JSON was split. Nothing requires the JSON to be valid or complete.
//!
//! The rules of `detect` are not used here, since they would stop a file of seed data. Files repeat far more than
//! speech does, and a refused call is lost work, so these rules ask for several thousand units of any cycle.

mod closers;
mod cycle;
mod decoder;
mod novelty;
#[cfg(test)]
mod tests;
mod window;

use std::collections::BTreeSet;

use crate::units;
use closers::Closers;
use cycle::Cycles;
use decoder::{Decoder, Event};
use novelty::Novelty;
use window::Window;

/// `cycle` and `novelty` run once per this many decoded units.
const STRIDE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// `arguments:cycle`, `arguments:pool`, `arguments:runaway` or `arguments:closers`.
    pub rule: &'static str,
    /// How many units of JSON it took to be sure.
    pub at: usize,
    /// Decoded text that shows the fault.
    pub sample: Vec<u16>,
    /// The letters and digits that a cycle is made of; empty for the other rules. Unlike the sample, this is the same
    /// wherever the cycle was entered and however it is spaced, so it recognises the cycle in another call.
    pub alphabet: BTreeSet<char>,
}

const CYCLE_RULE: &str = "arguments:cycle";
const CLOSERS_RULE: &str = "arguments:closers";

impl Fault {
    /// Whether it is leaked markup. Any other fault is a loop.
    pub fn is_leak(&self) -> bool {
        self.rule == CLOSERS_RULE
    }
}

/// What a rule reports: its name, and the text that the sample is taken from.
struct Finding<'a>(&'static str, &'a [u16]);

impl Finding<'_> {
    #[cold]
    fn into_fault(self, at: usize) -> Box<Fault> {
        let Self(rule, text) = self;
        let cycle = if rule == CYCLE_RULE { text } else { &[] };
        let characters = cycle.iter().filter_map(|&unit| char::from_u32(unit.into()));
        Box::new(Fault {
            rule,
            at,
            sample: units::sample(text),
            alphabet: characters.filter(|it| it.is_alphanumeric()).collect(),
        })
    }
}

/// The state of one call. It reports one fault at most, and ignores what follows it.
#[derive(Default)]
pub struct ArgumentWatch {
    decoder: Decoder,
    window: Window,
    /// Units of JSON read.
    read: usize,
    /// The decoded text before this offset has been through `cycles` and `novelty`.
    checked: usize,
    is_done: bool,
    ignores_loops: bool,
    closers: Closers,
    cycles: Cycles,
    novelty: Novelty,
}

/// The first fault in the complete arguments of a call.
pub fn examine(arguments: &[u16]) -> Option<Box<Fault>> {
    ArgumentWatch::default().read_whole(arguments)
}

/// As [`examine`], for a call whose repetition is wanted.
pub fn find_leak(arguments: &[u16]) -> Option<Box<Fault>> {
    let watch = ArgumentWatch {
        ignores_loops: true,
        ..ArgumentWatch::default()
    };
    watch.read_whole(arguments)
}

impl ArgumentWatch {
    /// The units that must be pushed at once. A quote may end a string, and so reveal leaked closers.
    pub const WAKING_UNITS: [u16; 1] = [decoder::QUOTE];

    /// How many more units can show no fault, unless one is among [`Self::WAKING_UNITS`].
    #[inline]
    pub fn quiet_units(&self) -> usize {
        self.room().saturating_sub(1)
    }

    /// Takes the next piece of the JSON.
    #[inline]
    pub fn push(&mut self, json_delta: &[u16]) -> Option<Box<Fault>> {
        if json_delta.len() < self.room() && self.decoder.passes(json_delta) {
            self.window.append(json_delta);
            self.read += json_delta.len();
            return None;
        }
        self.decode_and_check(json_delta)
    }

    /// Ends the call, whether or not its JSON is complete.
    pub fn finish(&mut self) -> Option<Box<Fault>> {
        if std::mem::replace(&mut self.is_done, true) {
            return None;
        }
        // A call shorter than a stride holds no loop, and is spared the tables that look for one.
        let found = (self.checked > 0).then(|| self.check_stride()).flatten();
        found.or_else(|| self.decoder.in_string().then(|| self.end_string())?)
    }

    fn read_whole(mut self, arguments: &[u16]) -> Option<Box<Fault>> {
        self.push(arguments).or_else(|| self.finish())
    }

    /// How many more decoded units complete the stride; 0 once the watch is done.
    #[inline]
    fn room(&self) -> usize {
        if self.is_done {
            return 0;
        }
        self.checked + STRIDE - self.window.end()
    }

    fn decode_and_check(&mut self, mut json: &[u16]) -> Option<Box<Fault>> {
        while !json.is_empty() && !self.is_done {
            // A unit of JSON gives at most one decoded unit, so this cannot pass the end of the stride.
            let piece = &json[..json.len().min(self.room())];
            let (length, event) = self.decoder.decode(piece, &mut self.window);
            json = &json[length..];
            self.read += length;
            let mut found = match event {
                Event::None => None,
                Event::StringOpened => {
                    self.closers.start_string(self.window.end());
                    None
                }
                Event::StringClosed => {
                    let found = self.end_string();
                    self.window.push(decoder::QUOTE);
                    found
                }
            };
            if found.is_none() && self.room() == 0 {
                found = self.check_stride();
            }
            if found.is_some() {
                self.is_done = true;
                return found;
            }
        }
        None
    }

    fn end_string(&mut self) -> Option<Box<Fault>> {
        let found = self.closers.end_string(&self.window)?;
        Some(found.into_fault(self.read))
    }

    fn check_stride(&mut self) -> Option<Box<Fault>> {
        let from = std::mem::replace(&mut self.checked, self.window.end());
        let found = (!self.ignores_loops).then(|| self.find_loop(from));
        self.window.forget_old_text();
        found.flatten()
    }

    fn find_loop(&mut self, from: usize) -> Option<Box<Fault>> {
        let string_start = self.closers.string_start();
        let found = (self.cycles.read(&self.window, from))
            .or_else(|| self.novelty.read(&self.window, from, string_start))?;
        Some(found.into_fault(self.read))
    }
}
