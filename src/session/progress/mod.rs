//! Finds an agent whose steps bring nothing new.
