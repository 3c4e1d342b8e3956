//! The few things that repetition alone cannot tell, read from English and Chinese wording: whether a call failed,
//! whether the agent is waiting, and whether a number measures progress.

mod excerpt;
mod gauge;
mod outcome;
mod waiting;

pub use self::gauge::gauge;
pub use self::outcome::{Outcome, outcome};
pub use self::waiting::is_waiting;
