//! The message that is stored for a response: its texts with their markers, the answer that it finishes, and which of
//! its calls may run.

use std::rc::Rc;

use super::config::Mode;
use super::findings::{Cause, Refusal};
use super::referee::Case;
use super::verdict::{Next, Stored, Verdict};
use super::{Session, words};
use crate::kind::Kind;
use crate::language::Language;
use crate::response::repair::LoopSpan;
use crate::response::seam::{Interrupted, Interruption};
use crate::response::{Call, Ending, Outcome, Settled, SettledPart, marker};
use crate::units;

impl Session {
    /// `earlier` is the answer that this response was asked to finish.
    pub(super) fn write_message(
        &mut self,
        case: &Case,
        cause: Option<Cause>,
        earlier: Option<&Interrupted>,
        verdict: &mut Verdict,
    ) {
        let (outcome, policy, at) = (case.outcome, case.policy, case.at);
        let fates = Vec::from_iter(
            outcome
                .calls()
                .map(|call| fate(call, case, verdict.is_mended)),
        );
        let runs_none =
            at.withholds_calls && !fates.iter().any(|fate| matches!(fate, Stored::Call));
        if runs_none {
            tell_refusals(&fates, case, cause, verdict);
        }
        let has_call = (outcome.has_call() && !runs_none) || !verdict.recovered.is_empty();
        let has_output = outcome.has_answer() || has_call;
        let continues = matches!(verdict.next, Next::Continue(_));
        let mut fates = fates.into_iter();
        // With no answer and no call, `verdict.added` below is the only marker.
        let markers = (policy.marker && has_output).then_some(at.language);
        let stored = outcome.parts.iter().map(|part| match part {
            SettledPart::Text(text) => Stored::Text {
                text: marked(&text.block, markers),
                thought: text
                    .thought
                    .as_ref()
                    .map(|thought| marked(thought, markers)),
            },
            SettledPart::Call(_) => fates.next().unwrap_or(Stored::Call),
        });
        verdict.parts = stored.collect();

        let changed = || outcome.blocks().filter(|block| block.is_changed());
        let is_changed = outcome.texts().any(|text| text.is_changed());
        verdict.placeholder = match changed().next() {
            Some(_) => marker::wording(changed().map(Settled::removed_units).sum(), at.language),
            None => words::no_answer(at.language).into(),
        };
        // Reasoning alone would go back to the provider as an empty message.
        if !has_output && (is_changed || continues) {
            verdict.added = Some(units::of(&verdict.placeholder));
        }

        verdict.answer = earlier.map(|earlier| earlier.join(&outcome.answer));
        self.since_user.interrupted = None;
        if continues {
            let so_far = match outcome.has_answer() {
                true => {
                    let text = verdict.answer.as_ref().unwrap_or(&outcome.answer);
                    Some(Interrupted::new(
                        text.clone(),
                        &interruption(outcome, cause),
                    ))
                }
                false => earlier.cloned(),
            };
            self.since_user.interrupted = so_far.map(Rc::new);
        } else if let Some(earlier) = earlier.filter(|_| at.shows_last_only && !has_call) {
            complete(earlier, outcome, markers, verdict);
        }
    }
}

fn marked(block: &Settled, markers: Option<Language>) -> Vec<u16> {
    match markers {
        Some(language) if !units::is_blank(&block.kept()) => {
            marker::with_markers(&block.shown, block.cuts(), language)
        }
        _ => block.kept(),
    }
}

/// Whether a call runs, is refused or is left out.
fn fate(call: &Call, case: &Case, is_mended: bool) -> Stored {
    let (outcome, policy, at) = (case.outcome, case.policy, case.at);
    let source_drops_it =
        matches!(outcome.ending, Ending::TokenLimit | Ending::BadInput) && !is_mended;
    match Refusal::of(call, outcome, policy).filter(|_| !source_drops_it) {
        None => Stored::Call,
        Some(Refusal::Copy | Refusal::Half) if call.is_held && outcome.is_flood => Stored::Dropped,
        Some(why) => Stored::Refused(words::refusal(why, at.language)),
    }
}

/// With no call left to run, the reasons go to the model as a notice, in place of the calls' results.
fn tell_refusals(fates: &[Stored], case: &Case, cause: Option<Cause>, verdict: &mut Verdict) {
    let reasons = case
        .outcome
        .calls()
        .zip(fates)
        .filter_map(|(call, fate)| match fate {
            Stored::Refused(reason) => Some(format!("{}: {reason}", words::tool_name(&call.name))),
            _ => None,
        });
    let mut lines = Vec::from_iter(reasons);
    let may_go_on = match cause {
        Some(Cause::LoopingCall | Cause::Loop(_)) => case.policy.mode == Mode::Rescue,
        _ => case.policy.dsml.auto_continue,
    };
    if lines.is_empty() || !may_go_on || matches!(verdict.next, Next::Halt(_)) {
        return;
    }
    if let Next::Tell(notice) = std::mem::take(&mut verdict.next) {
        lines.insert(0, notice.text);
    }
    verdict.next = Next::Continue(words::refused_calls(lines.join("\n"), case.at.language));
}

/// How the answer of a response that is to be continued was broken off.
fn interruption(outcome: &Outcome, cause: Option<Cause>) -> Interruption<'_> {
    let looped = match cause {
        Some(Cause::Loop(block)) => Some(outcome.block(block)),
        _ => None,
    };
    match looped {
        Some(block) if block.kind == Kind::Text => Interruption::Loop {
            repeated: &block.shown[block.spans.last().map_or(0..0, |span| span.start..span.end)],
            streamed: &block.shown,
        },
        _ if matches!(outcome.ending, Ending::TokenLimit | Ending::Cut) && !outcome.has_call() => {
            Interruption::TokenLimit
        }
        _ => Interruption::Pause,
    }
}

/// Puts the earlier answer into the message that finishes it.
fn complete(
    earlier: &Interrupted,
    outcome: &Outcome,
    markers: Option<Language>,
    verdict: &mut Verdict,
) {
    let first_answer = outcome
        .parts
        .iter()
        .zip(&mut verdict.parts)
        .find_map(|pair| match pair {
            (SettledPart::Text(part), Stored::Text { text, .. }) => (part.block.kind == Kind::Text
                && !units::is_blank(text))
            .then_some((&part.block, text)),
            _ => None,
        });
    let Some((block, text)) = first_answer else {
        verdict.added = Some(earlier.text().to_vec());
        return;
    };
    *text = earlier.join(&block.kept());
    // Joining needs the text without markers, and moves its offsets. So one marker at the end stands for all the cuts.
    if let (Some(language), Some(last)) = (markers, block.cuts().last()) {
        let (start, removed) = (text.len(), block.repeated());
        text.extend_from_slice(&removed);
        let span = LoopSpan {
            start,
            end: text.len(),
            rule: last.rule,
            sample: Vec::new(),
        };
        *text = marker::with_markers(text, &[span], language);
    }
}
