//! Stored DSH session logs.
