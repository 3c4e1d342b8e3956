//! Compaction summaries and session titles. They stay for good, so one that loops or leaks a call is never stored,
//! and is asked for again.

use super::config::{Config, Mode};
use super::referee::{LEAK_CODE, LOOP_CODE, Pending};
use super::verdict::{Failure, Next, Stored, Verdict};
use super::{Session, words};
use crate::incidents::record::Action;
use crate::kind::Kind;
use crate::language::Language;
use crate::response::{Ending, Settled, SettledPart};
use crate::sanitizer::Leak;

/// How often one is asked for again.
const MAX_REDOS: usize = 2;

/// A response that the host asks for on the side, between the agent's steps.
#[derive(Clone, Copy)]
pub enum Side {
    Summary,
    Title,
}

impl Session {
    /// Each summary or title gets a `Session` of its own, which counts the attempts at it.
    pub fn judge_side(
        &mut self,
        side: Side,
        pending: Pending,
        config: &Config,
        language: Language,
    ) -> Verdict {
        let (outcome, mut incidents) = (pending.outcome, pending.findings.incidents);
        for incident in &mut incidents {
            let name = match side {
                Side::Summary => "summary",
                Side::Title => "title",
            };
            incident.rule = format!("{name}:{}", incident.rule);
        }
        let mut verdict = Verdict {
            incidents,
            ..Verdict::default()
        };
        if config.policy.mode == Mode::Observe || outcome.ending == Ending::Failed {
            return verdict;
        }
        let in_text = |test: fn(&Settled) -> bool| {
            outcome.blocks().any(|it| it.kind == Kind::Text && test(it))
        };
        let loops = outcome.ending == Ending::Cut || in_text(|block| block.is_trimmed);
        let is_emptied = !outcome.has_answer() && !verdict.incidents.is_empty();
        if !(loops || is_emptied || in_text(|block| block.report.leak >= Leak::InvokeBlock)) {
            verdict.parts = outcome.parts.iter().map(bare).collect();
            return verdict;
        }
        outcome.blocks().for_each(|block| self.tolerate(block));
        self.redone += 1;
        let (action, next) = if self.redone <= MAX_REDOS {
            (Action::Redone, Next::Retry(0))
        } else {
            let code = if loops { LOOP_CODE } else { LEAK_CODE };
            let message = words::no_sound_summary(language);
            (Action::Stopped, Next::Halt(Failure { code, message }))
        };
        verdict.next = next;
        if let Some(last) = verdict.incidents.last_mut() {
            last.action = action;
        }
        verdict
    }
}

/// The part as it is stored, without markers.
fn bare(part: &SettledPart) -> Stored {
    match part {
        SettledPart::Text(part) => Stored::Text {
            text: part.block.kept(),
            thought: part.thought.as_ref().map(Settled::kept),
        },
        SettledPart::Call(_) => Stored::Call,
    }
}
