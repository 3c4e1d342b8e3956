//! Adds up the steps in a row that bring nothing new, and says when to nudge and when to stop.

use super::Action;
use super::novelty::Novelty;

/// Steps are weighed in twentieths.
const WHOLE: usize = 20;
/// A step that may have a purpose.
const DOUBTFUL: usize = 15;
const WAITING: usize = 1;

const NUDGE_AT: usize = 5 * WHOLE;
/// Variants alone are a batch. When repeats follow them, up to this many were the start of the trouble.
const COUNTED_VARIANTS: usize = 2;
/// A wait covers its own step and the checks after it, this many in all.
const STEPS_OF_A_WAIT: usize = 4;

#[derive(Default)]
pub struct Stretch {
    steps: usize,
    /// The variants in a row just before the first step.
    variants: usize,
    toward_nudge: usize,
    toward_stop: usize,
    waiting_steps: usize,
    same_errors: usize,
    /// How many more steps the last wait covers.
    wait_left: usize,
    nudged: bool,
}

impl Stretch {
    pub fn add(&mut self, novelty: Novelty, is_waiting: bool, stop_after: usize) -> Option<Action> {
        let (mut toward_nudge, mut toward_stop) = match novelty {
            Novelty::Repeat | Novelty::SameError => (WHOLE, WHOLE),
            Novelty::NearRepeat => (DOUBTFUL, WHOLE),
            Novelty::Little | Novelty::Recheck => (DOUBTFUL, 0),
            Novelty::Variant | Novelty::New => {
                self.end(novelty);
                return None;
            }
        };
        if is_waiting {
            self.wait_left = STEPS_OF_A_WAIT;
            self.variants = 0;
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

        let stops_within =
            |steps: usize| stop_after > 0 && self.toward_stop + steps * WHOLE >= stop_after * WHOLE;
        if stops_within(0) {
            return Some(Action::Stop);
        }
        // However low `stop_after` is, the model gets a step in which to heed the nudge.
        let is_due = self.toward_nudge + self.variants * WHOLE >= NUDGE_AT
            || (self.toward_stop > 0 && stops_within(1));
        (is_due && self.claim_nudge()).then_some(Action::Nudge)
    }

    fn end(&mut self, novelty: Novelty) {
        let variants = match novelty {
            Novelty::Variant if self.steps == 0 => (self.variants + 1).min(COUNTED_VARIANTS),
            Novelty::Variant => 1,
            _ => 0,
        };
        *self = Self {
            variants,
            ..Self::default()
        };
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
