//! Stored DSH session logs.

pub mod private;
