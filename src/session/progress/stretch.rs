//! Adds up the steps in a row that bring nothing new, and says when to nudge and when to stop.

use super::Action;
use super::novelty::Novelty;

/// The weight of a step that plainly repeats. Lighter steps weigh a part of it.
const WHOLE: usize = 20;
/// A step that may well have a purpose.
const DOUBTFUL: usize = 15;
/// A step of a wait.
const WAITING: usize = 1;

const NUDGE_AT: usize = 5 * WHOLE;
/// Up to this many earlier steps count toward a stretch's nudge: the [variants](Novelty::Variant) just before it, or an
/// earlier stretch that was ended only by a new error or by a variant with the same result.
const MAX_HEAD_START: usize = 3;
/// A wait covers its own step and the checks after it, this many in all.
const STEPS_OF_A_WAIT: usize = 4;

/// What is known of one step.
pub struct Judgement {
    pub novelty: Novelty,
    pub is_waiting: bool,
    /// Its result is that of the step before.
    pub echoes: bool,
}

#[derive(Default)]
pub struct Stretch {
    steps: usize,
    /// The variants in a row just before the first step.
    variants: usize,
    /// The steps of earlier stretches that count toward this one.
    carried: usize,
    toward_nudge: usize,
    toward_stop: usize,
    waiting_steps: usize,
    same_errors: usize,
    /// How many more steps the last wait covers.
    wait_left: usize,
    nudged: bool,
}

impl Stretch {
    pub fn add(&mut self, step: Judgement, stop_after: usize) -> Option<Action> {
        let novelty = step.novelty;
        let (mut toward_nudge, mut toward_stop) = match novelty {
            Novelty::Repeat | Novelty::SameError => (WHOLE, WHOLE),
            Novelty::Little | Novelty::Recheck => (DOUBTFUL, 0),
            Novelty::Variant | Novelty::Setback | Novelty::New => {
                self.end(step);
                return None;
            }
        };
        // The variants count only if this step got their result. Otherwise they were a batch, and this checks on it.
        if self.steps == 0 && !step.echoes {
            self.variants = 0;
        }
        if step.is_waiting {
            self.wait_left = STEPS_OF_A_WAIT;
            (self.variants, self.carried) = (0, 0);
        }
        if self.wait_left > 0 {
            self.wait_left -= 1;
            self.waiting_steps += 1;
            (toward_nudge, toward_stop) = (WAITING, toward_stop.min(WAITING));
        }
        self.steps += 1;
        self.same_errors += usize::from(novelty == Novelty::SameError);
        self.toward_nudge += toward_nudge;
        self.toward_stop += toward_stop;

        let stop_at = if stop_after == 0 {
            usize::MAX
        } else {
            stop_after.saturating_mul(WHOLE)
        };
        if self.toward_stop >= stop_at {
            return Some(Action::Stop);
        }
        let head_start = (self.variants + self.carried).min(MAX_HEAD_START);
        // However low `stop_after` is, the model gets a step in which to heed the nudge.
        let is_due = self.toward_nudge + head_start * WHOLE >= NUDGE_AT
            || self.toward_stop + toward_stop >= stop_at;
        (is_due && self.claim_nudge()).then_some(Action::Nudge)
    }

    /// Starts afresh after a step that brought something, keeping only the next stretch's head start.
    fn end(&mut self, step: Judgement) {
        let ended = std::mem::take(self);
        let weight = if ended.nudged {
            0
        } else {
            ended.toward_nudge / WHOLE
        };
        match step.novelty {
            Novelty::Variant if ended.steps == 0 => self.variants = ended.variants + 1,
            Novelty::Variant if step.echoes && weight >= MAX_HEAD_START => self.carried = weight,
            Novelty::Variant => self.variants = 1,
            Novelty::Setback if !ended.nudged => self.carried = ended.carried + weight,
            _ => {}
        }
    }

    /// True only once for a stretch.
    pub fn claim_nudge(&mut self) -> bool {
        !std::mem::replace(&mut self.nudged, true)
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    /// Whether most of its weight comes from waiting.
    pub fn is_wait(&self) -> bool {
        self.waiting_steps * WAITING * 2 > self.toward_nudge
    }

    pub fn is_varied_failure(&self) -> bool {
        3 * self.same_errors > self.steps
    }
}
