//! Removes leaked DSML markup from a stream.

mod report;

pub use report::{Call, Leak, Report};

/// Receives every input unit exactly once, in input order.
pub trait Sink {
    /// Ordinary text.
    fn show(&mut self, text: &[u16]);
    /// Markup.
    fn hide(&mut self, text: &[u16]);
}

/// The state of one block.
#[derive(Default)]
pub struct Sanitizer {}

impl Sanitizer {
    /// Takes the next piece of the block.
    pub fn push(&mut self, delta: &[u16], sink: &mut impl Sink) {
        sink.show(delta);
    }

    /// Ends the block.
    pub fn finish(self, _sink: &mut impl Sink) -> Report {
        Report::default()
    }
}
