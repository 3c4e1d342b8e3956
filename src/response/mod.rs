//! One response: its blocks and calls, what is kept of them, and what was found.

pub mod arguments;
pub mod ending;
pub mod marker;
pub mod repair;
