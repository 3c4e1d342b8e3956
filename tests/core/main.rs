//! Properties of the detectors, the guard and the repair, through the crate's public interface.

mod oracles;
mod properties;
mod streaming;
mod texts;
