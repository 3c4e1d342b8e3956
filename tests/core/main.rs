//! Properties of the detectors, the guard and the repair, through the crate's public interface.

mod oracles;
mod properties;
mod repairs;
mod streaming;
mod texts;
