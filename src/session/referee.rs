//! Decides what follows a response of the agent: nothing, one continuation, or the end of the turn.

use super::config::{Config, Mode, Policy};
use super::counts::Limit;
use super::findings::{Cause, Findings, Refusal, Unfinished, spelled};
use super::verdict::{Circumstances, Failure, Next, Notice, Verdict};
use super::words::{self, Trouble};
use super::{Session, recovery, remember};
use crate::incidents::record::{Action, Incident};
use crate::kind::Kind;
use crate::response::{Ending, Outcome, Settled};

pub const LOOP_CODE: &str = "REPEATER_DETECT";
pub const LEAK_CODE: &str = "DSML_LEAK";

/// One response, with all that its verdict depends on.
pub struct Case<'a> {
    pub outcome: &'a Outcome,
    pub policy: &'a Policy,
    pub at: &'a Circumstances,
    tools: &'a [String],
}

/// A response that has been examined, and needs a verdict.
pub struct Pending {
    pub(super) outcome: Outcome,
    pub(super) findings: Findings,
}

/// What is done about a cause: the action to record for its incident, if that changes, and what happens next.
type Ruling = (Option<Action>, Next);

impl Session {
    /// Examines a response that has ended. Most are healthy, and are only counted. Any other is returned for
    /// [`Self::judge`], so that the caller gathers the [`Circumstances`] only when they are needed.
    pub fn examine(
        &mut self,
        outcome: Outcome,
        config: &Config,
        tools: &[String],
    ) -> Option<Pending> {
        let findings = Findings::of(&outcome, &config.policy, !tools.is_empty());
        let is_plain =
            findings.incidents.is_empty() && findings.cause.is_none() && !self.awaits_rest();
        match outcome.ending {
            Ending::Stop if is_plain => {
                self.counts.stalls = 0;
                self.note_healthy(&outcome);
                None
            }
            Ending::Failed if is_plain => None,
            _ => Some(Pending { outcome, findings }),
        }
    }

    pub fn judge(
        &mut self,
        pending: Pending,
        config: &Config,
        tools: &[String],
        at: &Circumstances,
    ) -> Verdict {
        let (outcome, policy) = (&pending.outcome, &config.policy);
        let case = Case {
            outcome,
            policy,
            at,
            tools,
        };
        let Findings { incidents, cause } = pending.findings;
        let mut verdict = Verdict {
            incidents,
            ..Verdict::default()
        };
        if outcome.ending == Ending::Failed {
            return verdict;
        }
        let earlier = self.since_user.interrupted.clone();
        let is_stalled = self.count_stall(outcome, policy);
        match cause {
            Some((Cause::Unfinished(how), _)) => {
                self.after_unfinished(how, is_stalled, &case, &mut verdict)
            }
            Some((cause, Some(number))) if policy.mode != Mode::Observe => {
                let (action, next) = self.after_fault(cause, &case, &mut verdict);
                let incident = &mut verdict.incidents[number];
                (incident.action, verdict.next) = (action.unwrap_or(incident.action), next);
            }
            _ => self.note_healthy(outcome),
        }
        if policy.mode != Mode::Observe {
            self.write_message(
                &case,
                cause.map(|(cause, _)| cause),
                earlier.as_deref(),
                &mut verdict,
            );
        }
        verdict
    }

    fn note_healthy(&mut self, outcome: &Outcome) {
        if outcome.blocks().all(|block| !block.is_trimmed) {
            self.counts.in_a_row = Default::default();
        }
        self.steps.note_response(outcome);
    }

    fn after_fault(&mut self, cause: Cause, case: &Case, verdict: &mut Verdict) -> Ruling {
        for call in case.outcome.calls() {
            if let Some(fault) = &call.fault {
                remember(&mut self.since_user.refused, call.fingerprint_of(fault));
            }
        }
        let ruling = match cause {
            Cause::Loop(block) => self.after_loop(case.outcome.block(block), case),
            Cause::LoopingCall => self.after_looping_call(case),
            Cause::DamagedCall => self.after_damaged_call(case, verdict),
            Cause::LostCall(block) => {
                self.after_lost_call(case.outcome.block(block), case, verdict)
            }
            Cause::Unfinished(_) => Ok((None, Next::Nothing)),
        };
        let ruling = ruling.unwrap_or_else(|limit| {
            let trouble = match cause {
                Cause::DamagedCall => Trouble::DamagedCalls,
                Cause::LostCall(_) => Trouble::LostCalls,
                _ => Trouble::Loop,
            };
            self.halt(trouble, limit, case.at)
        });
        // The token limit is hidden from the host, which would drop the complete calls and report it for the whole turn.
        let goes_on = matches!(ruling.1, Next::Continue(_)) || case.outcome.has_call();
        verdict.is_mended |= case.outcome.ending == Ending::TokenLimit && goes_on;
        ruling
    }

    fn after_loop(&mut self, block: &Settled, case: &Case) -> Result<Ruling, Limit> {
        let (outcome, policy, at) = (case.outcome, case.policy, case.at);
        self.counts.count_loop(policy)?;
        self.tolerate(block);
        if at.is_steered {
            return Ok((None, Next::Nothing));
        }
        if policy.mode == Mode::Cut {
            return self.counts.cut(policy).map(|()| (None, Next::Nothing));
        }
        self.rescue(policy)?;
        let notice = words::resume(
            block.kind,
            block.removed_units(),
            outcome.has_answer(),
            at.language,
        );
        Ok((Some(Action::Resumed), carry_on(notice, outcome)))
    }

    /// Remembers the block's loops, so that the same content needs more evidence if it comes again.
    pub(super) fn tolerate(&mut self, block: &Settled) {
        for span in block.cuts() {
            remember(
                &mut self.since_user.tolerated,
                String::from_utf16_lossy(&span.sample),
            );
        }
    }

    /// The model reads the refusal as the call's result, so the turn goes on without a notice.
    fn after_looping_call(&mut self, case: &Case) -> Result<Ruling, Limit> {
        self.counts.count_loop(case.policy)?;
        self.rescue(case.policy)?;
        Ok((None, Next::Nothing))
    }

    fn after_damaged_call(&mut self, case: &Case, verdict: &mut Verdict) -> Result<Ruling, Limit> {
        if case.outcome.ending == Ending::BadInput {
            if !case.policy.dsml.auto_continue {
                return Ok((Some(Action::Passed), Next::Nothing));
            }
            verdict.is_mended = true;
        }
        self.counts.continue_after_call(case.policy)?;
        Ok((None, Next::Nothing))
    }

    fn after_lost_call(
        &mut self,
        block: &Settled,
        case: &Case,
        verdict: &mut Verdict,
    ) -> Result<Ruling, Limit> {
        let (outcome, policy, at) = (case.outcome, case.policy, case.at);
        if policy.dsml.recover && recovery::may_recover(block, outcome, case.tools, &at.inputs) {
            (self.counts.in_a_row, self.counts.stalls) = Default::default();
            self.steps.note_response(outcome);
            verdict.recovered = block.report.calls.clone();
            return Ok((Some(Action::Recovered), Next::Nothing));
        }
        if !policy.dsml.auto_continue || at.is_steered {
            return Ok((None, Next::Nothing));
        }
        self.counts.continue_after_call(policy)?;
        let notice = words::lost_call(policy.dsml.continue_text.as_deref(), at.language);
        Ok((Some(Action::Continued), Next::Continue(notice)))
    }

    fn after_unfinished(
        &mut self,
        how: Unfinished,
        is_stalled: bool,
        case: &Case,
        verdict: &mut Verdict,
    ) {
        let (outcome, policy, at) = (case.outcome, case.policy, case.at);
        let stands = !policy.unfinished.enabled || (how == Unfinished::Announced && at.is_planning);
        let mut incident = if is_stalled && self.counts.may_continue_unfinished() {
            let (action, next) = self.after_stall(case);
            verdict.next = next;
            Incident::new("stall", action.unwrap_or(Action::Passed))
        } else if stands {
            if outcome.has_answer() {
                self.note_healthy(outcome);
            }
            return;
        } else {
            Incident::new(how.rule(), self.continue_unfinished(how, case, verdict))
        };
        let goes_on = matches!(incident.action, Action::Continued | Action::Nudged);
        verdict.is_mended = goes_on && outcome.ending == Ending::TokenLimit;
        if !goes_on {
            self.steps.note_response(outcome);
        }
        let is_half = |call: &&_| Refusal::of(call, outcome, policy) == Some(Refusal::Half);
        incident.removed = outcome.calls().filter(is_half).flat_map(spelled).collect();
        incident.left_in_place = !goes_on && !incident.removed.is_empty();
        verdict.incidents.push(incident);
    }

    fn continue_unfinished(
        &mut self,
        how: Unfinished,
        case: &Case,
        verdict: &mut Verdict,
    ) -> Action {
        let (outcome, policy, at) = (case.outcome, case.policy, case.at);
        if policy.mode == Mode::Observe {
            return Action::Observed;
        }
        if !policy.dsml.auto_continue || at.is_steered {
            return Action::Passed;
        }
        if !self.counts.may_continue_unfinished() || self.counts.spend(policy).is_err() {
            verdict.warning = Some(words::left_unfinished(how, at.language));
            return Action::Unfinished;
        }
        self.counts.in_a_row.unfinished += 1;
        // After a call the host takes another step anyway, to deliver its result or its refusal.
        if !outcome.has_call() {
            verdict.next =
                Next::Continue(words::unfinished(how, outcome.has_answer(), at.language));
        }
        Action::Continued
    }

    fn after_stall(&mut self, Case { policy, at, .. }: &Case) -> Ruling {
        match policy.mode {
            Mode::Observe => (Some(Action::Observed), Next::Nothing),
            Mode::Rescue if !at.is_steered => match self.rescue(policy) {
                Ok(()) => {
                    let notice = words::stall(self.counts.stalls, at.language);
                    (Some(Action::Nudged), Next::Continue(notice))
                }
                Err(limit) => self.halt(Trouble::Stall, limit, at),
            },
            _ => (None, Next::Nothing),
        }
    }

    fn rescue(&mut self, policy: &Policy) -> Result<(), Limit> {
        self.counts.rescue(policy)?;
        self.since_user.retuned_requests = policy.retry_requests;
        Ok(())
    }

    pub(super) fn halt(&mut self, trouble: Trouble, limit: Limit, at: &Circumstances) -> Ruling {
        let message = words::stop(trouble, limit, self.counts.loops_are_returning(), at);
        self.start_afresh();
        let code = match trouble {
            Trouble::LostCalls | Trouble::DamagedCalls => LEAK_CODE,
            Trouble::Loop | Trouble::Stall | Trouble::Stuck => {
                self.counts.note_loop_stop();
                LOOP_CODE
            }
        };
        (Some(Action::Stopped), Next::Halt(Failure { code, message }))
    }

    /// Counts responses in a row that give only reasoning, and returns whether there are enough for a stall.
    fn count_stall(&mut self, outcome: &Outcome, policy: &Policy) -> bool {
        if outcome.has_answer() || outcome.has_call() {
            self.counts.stalls = 0;
            return false;
        }
        let reasoning = outcome.kept(Kind::Reasoning).len();
        if policy.stall_calls == 0 || reasoning < policy.stall_min_reasoning_chars.max(1) {
            return false;
        }
        self.counts.stalls += 1;
        self.counts.stalls >= policy.stall_calls
    }
}

/// After a tool call the host decides whether there is a next step.
fn carry_on(notice: Notice, outcome: &Outcome) -> Next {
    match outcome.has_call() {
        true => Next::Tell(notice),
        false => Next::Continue(notice),
    }
}
