//! Finds an agent whose steps bring nothing new.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::options::StuckOptions;

const NUDGE_AFTER: usize = 5;
const REMEMBERED_STEPS: usize = 256;
const SAMPLE_UNITS: usize = 200;

/// One response of the model, with what its calls returned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step<'a> {
    pub text: &'a [u16],
    pub reasoning: &'a [u16],
    pub calls: &'a [Call<'a>],
}

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Call<'a> {
    pub name: &'a [u16],
    /// As the model wrote them, which is usually JSON.
    pub arguments: &'a [u16],
    /// `None` if the result is not known.
    pub result: Option<&'a [u16]>,
    pub is_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Nudge,
    Stop,
}

impl Action {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Nudge => "nudge",
            Self::Stop => "stop",
        }
    }
}

/// What repeats: the values of [`Stuck::rule`].
pub mod rule {
    /// The identical call in a row, and nothing else. DSH has a reminder of its own for this.
    pub const SAME_CALL: &str = "same-call";
    /// Calls that were made before, or nearly so, in a cycle or in any order.
    pub const REPEATED_CALLS: &str = "repeated-calls";
    /// Calls that vary, and fail with errors that were seen before.
    pub const SAME_ERROR: &str = "same-error";
    /// Steps without a call that say what was said before.
    pub const SAME_MESSAGE: &str = "same-message";
    /// Text or reasoning that consists more and more of the same phrases.
    pub const FILLER: &str = "filler";
    /// A wait that has gone on for very long with no change.
    pub const WAITING: &str = "waiting";
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stuck {
    pub action: Action,
    /// One of the names in [`rule`].
    pub rule: &'static str,
    /// How many steps brought nothing new.
    pub steps: usize,
    /// What repeats, in at most 200 units.
    pub sample: Vec<u16>,
}

/// Follows the steps of one agent.
pub struct Progress {
    options: StuckOptions,
    seen: VecDeque<u64>,
    stale: usize,
}

impl Progress {
    pub fn new(options: &StuckOptions) -> Self {
        Self {
            options: *options,
            seen: VecDeque::new(),
            stale: 0,
        }
    }

    /// Takes effect from the next step, and forgets nothing.
    pub fn set_options(&mut self, options: &StuckOptions) {
        self.options = *options;
    }

    /// Nudges once for each stretch of steps that bring nothing new. After a stop it starts afresh.
    pub fn step(&mut self, step: &Step) -> Option<Stuck> {
        if !self.options.enabled {
            return None;
        }
        let said = step.calls.is_empty().then_some(step.text);
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one((said, step.calls));
        self.stale = if self.seen.contains(&hash) {
            self.stale + 1
        } else {
            0
        };
        self.seen.truncate(REMEMBERED_STEPS);
        self.seen.push_front(hash);
        let steps = self.stale;
        let action = if (1..=steps).contains(&self.options.stop_after) {
            self.reset();
            Action::Stop
        } else if steps == NUDGE_AFTER {
            Action::Nudge
        } else {
            return None;
        };
        let (rule, mut sample) = match step.calls.first() {
            Some(call) => (
                rule::REPEATED_CALLS,
                [call.name, &[b' '.into()], call.arguments].concat(),
            ),
            None => (rule::SAME_MESSAGE, step.text.to_vec()),
        };
        sample.truncate(SAMPLE_UNITS);
        Some(Stuck {
            action,
            rule,
            steps,
            sample,
        })
    }

    /// How many steps up to now brought nothing new; 0 when the stretch has ended.
    pub fn stale_steps(&self) -> usize {
        self.stale
    }

    /// Forgets everything, as when the user has spoken.
    pub fn reset(&mut self) {
        *self = Self::new(&self.options);
    }
}
