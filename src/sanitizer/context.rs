//! What the request tells about the markup in its response.

use std::sync::Arc;

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Context {
    /// The request's tool names, which tell an unmarked call from ordinary XML.
    #[serde(default)]
    pub tools: Arc<[String]>,
    #[serde(skip)]
    pub discussed: Discussed,
}

/// The markup that the user or a tool result has brought up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Discussed {}

impl Discussed {
    /// Adds the markup that stands in `text`.
    pub fn note(&mut self, _text: &[u16]) {}
}
