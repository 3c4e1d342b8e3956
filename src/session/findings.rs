//! Reads a finished response: what was found in it, and why its turn cannot be left as it is.

use super::config::{Mode, Policy};
use crate::incidents::record::{Action, Incident};
use crate::kind::Kind;
use crate::response::{Call, Ending, Json, Outcome, Settled, ending};
use crate::sanitizer::Leak;
use crate::units;

/// A last sentence that the answer holds this often is requested repetition, and announces nothing.
const REFRAIN_COPIES: usize = 3;

/// Why a response needs more than being passed on, in order of precedence.
#[derive(Clone, Copy)]
pub enum Cause {
    /// A call whose arguments ran away, or a flood of calls.
    LoopingCall,
    /// A loop that left the response unfinished, in the block with this [number](Outcome::block).
    Loop(usize),
    /// A call that ends in leaked closers or is not JSON.
    DamagedCall,
    /// A call that arrived as text, in the block with this number.
    LostCall(usize),
    Unfinished(Unfinished),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unfinished {
    Blank,
    Announced,
    TokenLimit,
}

/// Why a call must not run.
#[derive(Clone, Copy, PartialEq)]
pub enum Refusal {
    Runaway,
    /// A runaway that came again, and ran past the length that is allowed then.
    Overlong,
    Closers,
    NotJson,
    /// The response ended in the middle of it.
    Half,
    /// It repeats an earlier call of a flood.
    Copy,
}

#[derive(Default)]
pub struct Findings {
    pub incidents: Vec<Incident>,
    /// The cause of highest precedence, and the index of its incident. An `Unfinished` cause has no incident yet.
    pub cause: Option<(Cause, Option<usize>)>,
}

impl Findings {
    pub fn of(outcome: &Outcome, policy: &Policy, has_tools: bool) -> Self {
        let (mut findings, mut number) = (Self::default(), 0);
        for text in outcome.texts() {
            if let Some(thought) = &text.thought {
                let incident = findings.add("thinking-tags", Action::Moved, true, policy);
                (incident.kind, incident.removed) = (Some(Kind::Text), thought.raw.clone());
            }
            for block in text.blocks() {
                findings.read_block(number, block, outcome, policy);
                number += 1;
            }
        }
        findings.read_calls(outcome, policy);
        if findings.cause.is_none() {
            let unfinished = Unfinished::of(outcome, has_tools);
            findings.cause = unfinished.map(|it| (Cause::Unfinished(it), None));
        }
        findings
    }

    fn read_block(&mut self, number: usize, block: &Settled, outcome: &Outcome, policy: &Policy) {
        if block.report.leak != Leak::None {
            let rule = format!("dsml:{}", block.report.leak.as_str());
            let incident = self.add(rule, Action::Removed, policy.dsml.sanitize, policy);
            (incident.kind, incident.removed) = (Some(block.kind), block.report.removed.clone());
            if is_lost_call(block, outcome, policy) {
                self.blame(Cause::LostCall(number));
            }
        }
        if let Some(found) = &block.first_loop {
            let incident = self.add(found.rule, Action::Cut, block.is_trimmed, policy);
            (incident.kind, incident.removed) = (Some(block.kind), block.repeated());
            incident.sample = Some(found.sample.clone());
            if block.ends_in_cut() && is_left_unfinished(block, outcome) {
                self.blame(Cause::Loop(number));
            }
        }
    }

    fn read_calls(&mut self, outcome: &Outcome, policy: &Policy) {
        for call in outcome.calls() {
            let (rule, cause) = match (Refusal::of(call, outcome, policy), &call.fault) {
                (Some(Refusal::Runaway | Refusal::Overlong), Some(fault)) => {
                    (fault.rule, Cause::LoopingCall)
                }
                (Some(Refusal::Closers), Some(fault)) => (fault.rule, Cause::DamagedCall),
                (Some(Refusal::NotJson), _) => ("call-not-json", Cause::DamagedCall),
                _ => continue,
            };
            let incident = self.add(rule, Action::Refused, true, policy);
            incident.sample = call.fault.as_ref().map(|fault| fault.sample.clone());
            incident.removed = spelled(call);
            self.blame(cause);
        }
        if outcome.is_flood {
            let copies = Vec::from_iter(outcome.calls().filter(|call| call.is_copy).map(spelled));
            let incident = self.add("call-flood", Action::Refused, true, policy);
            incident.sample = copies.first().map(|copy| units::sample(copy));
            incident.removed = copies.join(&units::NEWLINE);
            self.blame(Cause::LoopingCall);
        }
    }

    /// `action` is what the guard does about such a finding, and `is_done` whether it did so here.
    fn add(
        &mut self,
        rule: impl Into<String>,
        action: Action,
        is_done: bool,
        policy: &Policy,
    ) -> &mut Incident {
        let action = match policy.mode {
            Mode::Observe => Action::Observed,
            _ if is_done => action,
            _ => Action::Passed,
        };
        let mut incident = Incident::new(rule, action);
        incident.left_in_place = matches!(action, Action::Observed | Action::Passed);
        self.incidents.push(incident);
        self.incidents.last_mut().expect("one was just added")
    }

    /// Names the latest incident as the cause, unless an earlier one takes precedence.
    fn blame(&mut self, cause: Cause) {
        if self
            .cause
            .is_none_or(|(known, _)| cause.rank() <= known.rank())
        {
            self.cause = Some((cause, Some(self.incidents.len() - 1)));
        }
    }
}

impl Cause {
    fn rank(self) -> u8 {
        match self {
            Self::LoopingCall => 0,
            Self::Loop(_) => 1,
            Self::DamagedCall => 2,
            Self::LostCall(_) => 3,
            Self::Unfinished(_) => 4,
        }
    }
}

impl Unfinished {
    fn of(outcome: &Outcome, has_tools: bool) -> Option<Self> {
        match outcome.ending {
            Ending::TokenLimit => Some(Self::TokenLimit),
            Ending::Stop if outcome.has_call() => None,
            Ending::Stop if !outcome.has_answer() => Some(Self::Blank),
            Ending::Stop if has_tools && announces(&outcome.answer) => Some(Self::Announced),
            _ => None,
        }
    }

    pub fn rule(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Announced => "announced",
            Self::TokenLimit => "token-limit",
        }
    }
}

impl Refusal {
    pub fn of(call: &Call, outcome: &Outcome, policy: &Policy) -> Option<Self> {
        let has_arguments = !units::is_blank(&call.arguments);
        let is_broken = call.json == Json::Broken;
        match (&call.fault, outcome.ending) {
            (Some(fault), _) if fault.is_leak() => Some(Self::Closers),
            (Some(_), _) if call.is_overlong => Some(Self::Overlong),
            (Some(_), _) => Some(Self::Runaway),
            _ if outcome.is_flood && call.is_copy => Some(Self::Copy),
            (_, Ending::Cut | Ending::TokenLimit) if is_broken => Some(Self::Half),
            (_, Ending::BadInput) if has_arguments && call.json != Json::Valid => {
                Some(Self::NotJson)
            }
            (_, Ending::Stop) if has_arguments && is_broken && policy.tool_calls.enabled => {
                Some(Self::NotJson)
            }
            _ => None,
        }
    }
}

/// The call as an incident shows it: its name, a space and its arguments.
pub fn spelled(call: &Call) -> Vec<u16> {
    [&call.name, &[b' '.into()][..], &call.arguments].concat()
}

fn announces(answer: &[u16]) -> bool {
    ending::announces(answer) && {
        let last = units::sentences(answer).last();
        let copies = units::sentences(answer).filter(|&sentence| Some(sentence) == last);
        copies.count() < REFRAIN_COPIES
    }
}

/// A loop that was found only when its block ended did not stop the response, so a call or an answer may have followed.
fn is_left_unfinished(block: &Settled, outcome: &Outcome) -> bool {
    outcome.ending == Ending::Cut
        || (!outcome.has_call() && (block.kind == Kind::Text || !outcome.has_answer()))
}

/// Whether the block's leak stood for a tool call that will not run.
fn is_lost_call(block: &Settled, outcome: &Outcome, policy: &Policy) -> bool {
    if outcome.has_call() {
        return false;
    }
    let is_call = block.report.leak >= Leak::InvokeBlock;
    if is_call && block.kind == Kind::Text {
        return true;
    }
    let cleaned = (!policy.dsml.sanitize).then(|| without_markup(&outcome.answer));
    let answer = units::trim(cleaned.as_ref().unwrap_or(&outcome.answer));
    let last_sign = answer.iter().rfind(|&&unit| !units::is_one_of(unit, "*_"));
    if last_sign.is_none_or(|&unit| units::is_one_of(unit, ":：")) || announces(answer) {
        return true;
    }
    // The answer looks complete, so a call in the reasoning was only a draft. But if a short answer ends in one of a
    // call's tags, the provider has swallowed the rest of that call. A stray control token is no such sign.
    let ends_in_tag = block.report.leak == Leak::TailClose || block.report.ends_in_call_tag;
    block.kind == Kind::Text && ends_in_tag && answer.len() < policy.dsml.tail_close_min_chars
}

fn without_markup(text: &[u16]) -> Vec<u16> {
    let settings = crate::options::Settings::default().only("dsml");
    let repair = crate::response::repair::repair(text, Kind::Text, &settings);
    repair.map_or_else(|| text.to_vec(), |repair| repair.text)
}
