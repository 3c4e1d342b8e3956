//! A tool call of a response, and whether it may run.
//!
//! Wanted repetition, such as a matrix of zeros, looks like a loop until it ends. So a call with a fault is refused
//! once, and if the model's next call has the same fault, that fault is forgiven.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::de::IgnoredAny;

use super::Setup;
use super::arguments::{self, ArgumentWatch, Fault};
use crate::units;

/// How far a call may run past a forgiven fault. That is room for a long file of wanted repetition, and a tenth of what
/// a provider lets a runaway use.
const MAX_FORGIVEN_UNITS: usize = 100_000;

/// Recognises a call, or its fault, when it comes again.
pub type Fingerprint = u64;

#[derive(Default)]
pub struct Call {
    pub name: Vec<u16>,
    /// JSON, or the start of it.
    pub arguments: Vec<u16>,
    /// Why the arguments must not be used.
    pub fault: Option<Box<Fault>>,
    /// `fault` had been forgiven, but the call then ran on for too long.
    pub is_overlong: bool,
    /// An earlier call of the response is the same.
    pub is_copy: bool,
    /// It began after a copy, so it is kept from the reader until the response ends.
    pub is_held: bool,
    watch: Option<ArgumentWatch>,
    /// A fault that an earlier call was refused for. It is ignored if this call ends in time.
    forgiven: Option<Box<Fault>>,
    /// What `check_whole` last found. Each delta sets it back to `Broken`.
    pub json: Json,
}

/// Whether arguments are a JSON object.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Json {
    /// Cut off, or past repair.
    #[default]
    Broken,
    /// Valid except for raw line breaks and stray backslashes in its strings, which some hosts repair.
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

    /// Returns true for the delta that sets `fault`.
    #[inline]
    pub fn push(&mut self, delta: &[u16], setup: &Setup) -> bool {
        self.arguments.extend_from_slice(delta);
        self.json = Json::Broken;
        match self.watch.as_mut().map(|watch| watch.push(delta)) {
            Some(None) => false,
            Some(Some(fault)) => self.refuse_or_forgive(fault, setup),
            None => self.refuse_if_overlong(),
        }
    }

    #[inline]
    pub fn quiet_units(&self) -> usize {
        self.watch.as_ref().map_or(0, ArgumentWatch::quiet_units)
    }

    /// Returns whether the call is refused.
    #[cold]
    fn refuse_or_forgive(&mut self, fault: Box<Fault>, setup: &Setup) -> bool {
        self.watch = None;
        if setup.refused.contains(&self.fingerprint_of(&fault)) {
            self.forgiven = Some(fault);
            return self.refuse_if_overlong();
        }
        self.fault = Some(fault);
        true
    }

    fn refuse_if_overlong(&mut self) -> bool {
        let length = self.arguments.len();
        let Some(fault) = self
            .forgiven
            .take_if(|it| length > it.at + MAX_FORGIVEN_UNITS)
        else {
            return false;
        };
        (self.fault, self.is_overlong) = (Some(fault), true);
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
            self.refuse_or_forgive(fault, setup);
        }
        // The watch ended at the forgiven loop, and what came after that may still end in leaked closers.
        if self.forgiven.take().is_some_and(|fault| !fault.is_leak())
            && let Some(leak) = arguments::find_leak(&self.arguments)
        {
            self.refuse_or_forgive(leak, setup);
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
        self.hash_with_name(&self.arguments)
    }

    /// What a later call must share with this one to have its fault forgiven.
    ///
    /// For a loop that is only the tool and what repeats: the refused arguments are not in the history, so the model
    /// writes them anew, and seldom to the letter. For leaked closers it is the whole call up to them, because a
    /// provider that leaks them once will leak them into other calls too.
    pub fn fingerprint_of(&self, fault: &Fault) -> Fingerprint {
        match fault.is_leak() {
            true => self.hash_with_name(&self.arguments[..fault.at.min(self.arguments.len())]),
            false => self.hash_with_name((fault.rule, &fault.alphabet)),
        }
    }

    fn hash_with_name(&self, value: impl Hash) -> Fingerprint {
        BuildHasherDefault::<DefaultHasher>::default().hash_one((&self.name, value))
    }
}

impl Json {
    fn of(arguments: &[u16]) -> Self {
        // All characters beyond ASCII are alike to the grammar, so one byte stands for each.
        let mut bytes = Vec::from_iter(arguments.iter().map(|&unit| unit.min(0x7f) as u8));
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
