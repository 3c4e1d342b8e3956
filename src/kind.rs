//! The two kinds of text in a response.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The answer.
    Text,
    Reasoning,
}

impl Kind {
    /// The name that JavaScript, the logs and the incident log use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Reasoning => "reasoning",
        }
    }
}
