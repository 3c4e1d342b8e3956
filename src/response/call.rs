//! A tool call of a response, and whether it may run.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::de::IgnoredAny;

use super::Setup;
use super::arguments::{ArgumentWatch, Fault};
use crate::units;

/// How far a call that was refused once, and has come again, may run past its fault. That is room for a long file of
/// wanted repetition, and a tenth of what a provider lets a runaway use.
const MAX_INSISTED_UNITS: usize = 100_000;

/// Recognises a call, or its start, when it comes again.
pub type Fingerprint = u64;

#[derive(Default)]
pub struct Call {
    pub name: Vec<u16>,
    /// JSON, or the start of it.
    pub arguments: Vec<u16>,
    /// Why the arguments must not be used.
    pub fault: Option<Box<Fault>>,
    /// An earlier call of the response is the same.
    pub is_copy: bool,
    /// It began after a copy, so it is kept from the reader until the response ends.
    pub is_held: bool,
    watch: Option<ArgumentWatch>,
    /// A fault that is forgiven if the call ends in time, because the model has insisted on it.
    forgiven: Option<Box<Fault>>,
    /// As last checked.
    pub json: Json,
}

/// Whether arguments are a JSON object.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Json {
    /// Cut off, or past repair.
    #[default]
    Broken,
    /// All but for raw line breaks and stray backslashes in its strings, which some hosts mend.
    Mendable,
    Valid,
}

impl Call {
    pub fn new(is_held: bool, setup: &Setup) -> Self {
        Self {
            is_held,
            watch: setup.examines_calls.then(ArgumentWatch::default),
            ..Self::default()
        }
    }

    /// Returns true for the delta that shows a fault.
    #[inline]
    pub fn push(&mut self, delta: &[u16], setup: &Setup) -> bool {
        self.arguments.extend_from_slice(delta);
        self.json = Json::Broken;
        match self.watch.as_mut().map(|watch| watch.push(delta)) {
            Some(None) => false,
            Some(Some(fault)) => self.meet(fault, setup),
            None => self.runs_out_of_patience(),
        }
    }

    #[inline]
    pub fn quiet_units(&self) -> usize {
        self.watch.as_ref().map_or(0, ArgumentWatch::quiet_units)
    }

    #[cold]
    fn meet(&mut self, fault: Box<Fault>, setup: &Setup) -> bool {
        self.watch = None;
        if setup.refused.contains(&self.fingerprint_to(fault.at)) {
            self.forgiven = Some(fault);
            return self.runs_out_of_patience();
        }
        self.fault = Some(fault);
        true
    }

    fn runs_out_of_patience(&mut self) -> bool {
        let length = self.arguments.len();
        let Some(fault) = self
            .forgiven
            .take_if(|it| length > it.at + MAX_INSISTED_UNITS)
        else {
            return false;
        };
        self.fault = Some(fault);
        true
    }

    /// Ends the call. `stored` is its whole arguments, where the source gives them at the end.
    pub fn settle(&mut self, stored: Option<&[u16]>, setup: &Setup) {
        // Some adapters close the brackets of half a call, which does not make it whole.
        let says_more = |more: &&[u16]| more.iter().any(|&it| !units::is_one_of(it, "\"{}] "));
        let more = stored.and_then(|stored| stored.strip_prefix(&*self.arguments));
        if let Some(more) = more.filter(says_more) {
            self.push(more, setup);
        }
        if let Some(fault) = self.watch.take().and_then(|mut watch| watch.finish()) {
            self.meet(fault, setup);
        }
        self.check_whole();
    }

    /// Whether the arguments are complete by now.
    pub fn check_whole(&mut self) -> bool {
        if self.json == Json::Broken {
            self.json = Json::of(&self.arguments);
        }
        self.json != Json::Broken
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_to(self.arguments.len())
    }

    /// Of the call up to its fault, which is all that is known of one that was aborted.
    pub fn fingerprint_of_fault(&self) -> Option<Fingerprint> {
        Some(self.fingerprint_to(self.fault.as_ref()?.at))
    }

    fn fingerprint_to(&self, end: usize) -> Fingerprint {
        let start = &self.arguments[..end.min(self.arguments.len())];
        BuildHasherDefault::<DefaultHasher>::default().hash_one((&self.name, start))
    }
}

impl Json {
    fn of(arguments: &[u16]) -> Self {
        let mut bytes = vec![0; 3 * arguments.len()];
        let length = encoding_rs::mem::convert_utf16_to_utf8(arguments, &mut bytes);
        bytes.truncate(length);
        let parses = |json: &[u8]| {
            json.trim_ascii_start().starts_with(b"{")
                && serde_json::from_slice::<IgnoredAny>(json).is_ok()
        };
        if parses(&bytes) {
            return Self::Valid;
        }
        // Blanking each escape and control character leaves only the structure to go wrong.
        let mut escaped = false;
        for byte in &mut bytes {
            let starts_escape = !escaped && *byte == b'\\';
            if escaped || starts_escape || *byte < b' ' {
                *byte = b' ';
            }
            escaped = starts_escape;
        }
        if parses(&bytes) {
            Self::Mendable
        } else {
            Self::Broken
        }
    }
}
