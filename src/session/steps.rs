//! Gathers a step from its response and its tool results, and acts when steps bring nothing new.

use super::Session;
use super::config::{Config, Mode};
use super::counts::Limit;
use super::progress::{self, OwnedCall, Progress, Step, Stuck, rule};
use super::verdict::{Circumstances, Next, Verdict};
use super::words::{self, Trouble};
use crate::incidents::record::{Action, Incident};
use crate::kind::Kind;
use crate::response::Outcome;

/// How many tools a nudge names.
const MAX_NAMES: usize = 4;

#[derive(Default)]
pub struct Steps {
    progress: Option<Box<Progress>>,
    /// The answer and the reasoning of the current step. A response that the guard continues is not counted as a step.
    said: Option<[Vec<u16>; 2]>,
    calls: Vec<OwnedCall>,
    /// The tools of the steps that have brought nothing new.
    tools: Vec<String>,
    found: Option<Stuck>,
}

impl Steps {
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    pub fn note_response(&mut self, outcome: &Outcome) {
        self.said = Some([outcome.answer.clone(), outcome.kept(Kind::Reasoning)]);
    }

    fn note_tools(&mut self, calls: &[OwnedCall]) {
        for call in calls {
            let name = words::tool_name(&call.name);
            if self.tools.len() < MAX_NAMES && !self.tools.contains(&name) {
                self.tools.push(name);
            }
        }
    }
}

impl Session {
    pub fn note_result(&mut self, call: OwnedCall) {
        if self.steps.said.is_some() {
            self.steps.calls.push(call);
        }
    }

    /// Ends the current step. Returns whether [`Self::judge_progress`] has something to say.
    pub fn end_step(&mut self, config: &Config) -> bool {
        let (steps, options) = (&mut self.steps, &config.settings.stuck);
        let ran = std::mem::take(&mut steps.calls);
        let Some([text, reasoning]) = steps.said.take().filter(|_| options.enabled) else {
            return false;
        };
        let calls = Vec::from_iter(ran.iter().map(OwnedCall::as_call));
        let progress = steps
            .progress
            .get_or_insert_with(|| Box::new(Progress::new(options)));
        progress.set_options(options);
        steps.found = progress.step(&Step {
            text: &text,
            reasoning: &reasoning,
            calls: &calls,
        });
        if progress.stale_steps() == 0 && steps.found.is_none() {
            steps.tools.clear();
        } else {
            steps.note_tools(&ran);
        }
        steps.found.is_some()
    }

    pub fn judge_progress(&mut self, config: &Config, at: &Circumstances) -> Verdict {
        let (Some(found), policy) = (self.steps.found.take(), &config.policy) else {
            return Verdict::default();
        };
        let (action, next) = match (policy.mode, found.action) {
            (Mode::Observe, _) => (Some(Action::Observed), Next::Nothing),
            (_, progress::Action::Stop) => {
                let limit = Limit("stuck.stopAfter", config.settings.stuck.stop_after);
                self.halt(Trouble::Stuck, limit, at)
            }
            _ if found.rule == rule::SAME_CALL && at.was_reminded => return Verdict::default(),
            (Mode::Rescue, _) if self.counts.spend(policy).is_ok() => {
                let notice = words::stuck(&found, &self.steps.tools.join(", "), at.language);
                (Some(Action::Nudged), Next::Tell(notice))
            }
            _ => (None, Next::Nothing),
        };
        let mut incident = Incident::new(
            format!("stuck:{}", found.rule),
            action.unwrap_or(Action::Passed),
        );
        incident.sample = Some(found.sample);
        Verdict {
            next,
            incidents: vec![incident],
            ..Verdict::default()
        }
    }
}
