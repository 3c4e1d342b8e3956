//! What follows a response, and progress across steps.

pub mod progress;
