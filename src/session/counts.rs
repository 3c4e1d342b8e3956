//! Counts how often the guard has kept a turn going, and says when an option allows no more.

use super::config::Policy;

/// The name and value of the option whose limit was reached.
#[derive(Clone, Copy)]
pub struct Limit(pub &'static str, pub usize);

/// How often in a row an unfinished reply is continued.
const MAX_UNFINISHED: usize = 2;

#[derive(Default)]
pub struct Counts {
    /// Rescues, continuations and retries in this turn.
    spent_in_turn: usize,
    /// Loops since the guard last ended a turn for repetition.
    loops: usize,
    /// The guard has ended a turn of this session for repetition.
    has_stopped: bool,
    pub in_a_row: InARow,
    /// Responses that held only reasoning. Unlike `in_a_row`, this count survives a message from the user.
    pub stalls: usize,
}

/// Counts that a healthy response clears.
#[derive(Default)]
pub struct InARow {
    pub rescues: usize,
    /// After lost or damaged calls.
    continuations: usize,
    pub unfinished: usize,
}

impl Counts {
    pub fn start_turn(&mut self) {
        self.spent_in_turn = 0;
        self.in_a_row.unfinished = 0;
    }

    /// Takes one of the turn's continuations.
    pub fn spend(&mut self, policy: &Policy) -> Result<(), Limit> {
        let cap = policy.max_continuations_per_turn;
        within(Limit("maxContinuationsPerTurn", cap), self.spent_in_turn)?;
        self.spent_in_turn += 1;
        Ok(())
    }

    pub fn count_loop(&mut self, policy: &Policy) -> Result<(), Limit> {
        self.loops += 1;
        match policy.hard_stop {
            0 => Ok(()),
            cap => within(Limit("hardStop", cap), self.loops),
        }
    }

    pub fn rescue(&mut self, policy: &Policy) -> Result<(), Limit> {
        within(rescue_limit(policy), self.in_a_row.rescues)?;
        self.spend(policy)?;
        self.in_a_row.rescues += 1;
        Ok(())
    }

    /// Counts a cut in `mode: cut`. The user's next message would clear the count, so a second cut in a row means that
    /// a goal is starting the turns by itself, and the rescue limit applies to that.
    pub fn cut(&mut self, policy: &Policy) -> Result<(), Limit> {
        if self.in_a_row.rescues > 0 {
            within(rescue_limit(policy), self.in_a_row.rescues)?;
        }
        self.in_a_row.rescues += 1;
        Ok(())
    }

    pub fn continue_after_call(&mut self, policy: &Policy) -> Result<(), Limit> {
        let limit = Limit("dsml.maxConsecutive", policy.dsml.max_consecutive);
        within(limit, self.in_a_row.continuations)?;
        self.spend(policy)?;
        self.in_a_row.continuations += 1;
        Ok(())
    }

    pub fn may_continue_unfinished(&self) -> bool {
        self.in_a_row.unfinished < MAX_UNFINISHED
    }

    /// Whether the session has had loops before the present run of them.
    pub fn loops_are_returning(&self) -> bool {
        self.has_stopped || self.loops > self.in_a_row.rescues + 1
    }

    pub fn note_loop_stop(&mut self) {
        (self.loops, self.stalls, self.has_stopped) = (0, 0, true);
    }
}

fn rescue_limit(policy: &Policy) -> Limit {
    Limit("maxConsecutiveRescues", policy.max_consecutive_rescues)
}

fn within(limit: Limit, count: usize) -> Result<(), Limit> {
    if count < limit.1 { Ok(()) } else { Err(limit) }
}
