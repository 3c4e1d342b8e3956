//! Finds an agent whose steps bring nothing new.
//!
//! Each step is compared with what the agent has asked and learned before (`novelty`). Steps in a row that bring
//! nothing new form a stretch (`stretch`), which draws one nudge and, if it goes on, a stop. Reading `a`, listing `b`,
//! reading `a` and so on, with unchanged results, is nudged at the seventh step.
//!
//! Only fingerprints are kept, in tables of a fixed size (`memory`). A step that is plainly new costs two passes over
//! its text. A call that is repeated for its effect, such as pressing one key, looks the same as a stuck one.

mod ask;
mod filler;
mod memory;
mod novelty;
mod sample;
mod signs;
mod stretch;
#[cfg(test)]
mod tests;
mod words;

use self::ask::Ask;
use self::filler::Filler;
use self::novelty::{History, Novelty};
use self::sample::Samples;
use self::stretch::{Judgement, Stretch};
use crate::options::StuckOptions;

/// This many identical calls in a row are reported as such, whatever came before them in the stretch.
const IDENTICAL_CALLS: usize = 5;

/// One response of the model, with what its calls returned.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step<'a> {
    pub text: &'a [u16],
    pub reasoning: &'a [u16],
    pub calls: &'a [Call<'a>],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Call<'a> {
    pub name: &'a [u16],
    /// As the model wrote them, which is usually JSON.
    pub arguments: &'a [u16],
    /// `None` if the result is not known.
    pub result: Option<&'a [u16]>,
    pub is_error: bool,
}

/// A [`Call`] for a caller that has to keep it until its step ends.
pub struct OwnedCall {
    pub name: Vec<u16>,
    pub arguments: Vec<u16>,
    pub result: Option<Vec<u16>>,
    pub is_error: bool,
}

impl OwnedCall {
    pub fn as_call(&self) -> Call<'_> {
        Call {
            name: &self.name,
            arguments: &self.arguments,
            result: self.result.as_deref(),
            is_error: self.is_error,
        }
    }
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
    /// How many steps in a row brought nothing new, or were mostly filler.
    pub steps: usize,
    /// What repeats, on one line of at most [`MAX_SAMPLE_UNITS`](crate::units::MAX_SAMPLE_UNITS).
    pub sample: Vec<u16>,
}

/// Follows the steps of one agent.
pub struct Progress {
    options: StuckOptions,
    history: History,
    stretch: Stretch,
    samples: Samples,
    filler: Filler,
    /// The fingerprint of the last call, and how often it was made in a row.
    last_call: (u64, usize),
}

impl Progress {
    /// Allocates nothing.
    pub fn new(options: &StuckOptions) -> Self {
        Self {
            options: *options,
            history: History::default(),
            stretch: Stretch::default(),
            samples: Samples::default(),
            filler: Filler::default(),
            last_call: (0, 0),
        }
    }

    /// Takes effect from the next step, and forgets nothing.
    pub fn set_options(&mut self, options: &StuckOptions) {
        self.options = *options;
    }

    /// Nudges once for each stretch of steps that bring nothing new. After a stop it starts afresh.
    pub fn step(&mut self, step: &Step) -> Option<Stuck> {
        if !self.options.enabled {
            self.reset();
            return None;
        }
        let novelty = self.judge(step);
        let is_waiting = novelty.is_stale() && signs::is_waiting(step);
        let judgement = Judgement {
            novelty,
            is_waiting,
            echoes: self.history.echoes,
        };
        let action = self.stretch.add(judgement, self.options.stop_after);
        let filler = self.filler.add(step);
        let Some(action) = action else {
            return filler.filter(|_| self.stretch.steps() == 0 || self.stretch.claim_nudge());
        };
        let stuck = self.describe(action, step);
        if action == Action::Stop {
            self.reset();
        }
        Some(stuck)
    }

    /// How many steps up to now brought nothing new; 0 when the stretch has ended. Filler beside calls that make
    /// progress does not count.
    pub fn stale_steps(&self) -> usize {
        self.stretch.steps()
    }

    /// Forgets everything, as when the user has spoken.
    pub fn reset(&mut self) {
        *self = Self::new(&self.options);
    }

    /// A step is as new as its newest call.
    fn judge(&mut self, step: &Step) -> Novelty {
        self.history.begin_step(self.stretch.steps());
        if self.stretch.steps() == 0 {
            self.samples.clear();
        }
        if step.calls.is_empty() {
            self.last_call = (0, 0);
            return self.history.judge_message(step.message());
        }
        let mut newest = Novelty::Repeat;
        for call in step.calls {
            let ask = Ask::of(call);
            let (last, times) = self.last_call;
            self.last_call = (ask.exact, if ask.exact == last { times + 1 } else { 1 });
            newest = newest.max(self.history.judge_call(call, &ask));
            if newest.is_stale() {
                self.samples.add(call, ask.meaning);
            }
        }
        newest
    }

    fn describe(&self, action: Action, step: &Step) -> Stuck {
        let steps = self.stretch.steps();
        let is_identical = self.last_call.1 >= (steps + 1).min(IDENTICAL_CALLS);
        let failed = step
            .calls
            .iter()
            .rfind(|call| signs::outcome(call) == signs::Outcome::Failure);
        let (rule, sample) = match (step.calls.last(), failed) {
            (None, _) if self.stretch.is_wait() => (rule::WAITING, sample::of_text(step.message())),
            (None, _) => (rule::SAME_MESSAGE, sample::of_text(step.message())),
            _ if self.stretch.is_wait() => (rule::WAITING, self.samples.list()),
            (Some(call), _) if is_identical => (rule::SAME_CALL, sample::of_call(call)),
            (_, Some(call)) if self.stretch.is_varied_failure() => {
                (rule::SAME_ERROR, sample::of_error(call))
            }
            _ => (rule::REPEATED_CALLS, self.samples.list()),
        };
        Stuck {
            action,
            rule,
            steps,
            sample,
        }
    }
}

impl<'a> Step<'a> {
    /// What a step with no call has to show.
    fn message(&self) -> &'a [u16] {
        if crate::units::is_blank(self.text) {
            self.reasoning
        } else {
            self.text
        }
    }
}
