//! What a finished block says about the markup that was taken out of it.

/// The kind of leak in a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Leak {
    /// Nothing was removed.
    #[default]
    None,
    /// Stray markup that belongs to no call, such as a control token.
    Fragment,
    /// The closing tags of a call whose start never arrived.
    TailClose,
    /// A tool call written as text.
    InvokeBlock,
    /// The block ended inside a call or a tag.
    Truncated,
}

impl Leak {
    /// The name that JavaScript and the incident log use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Fragment => "fragment",
            Self::TailClose => "tail-close",
            Self::InvokeBlock => "invoke-block",
            Self::Truncated => "truncated",
        }
    }
}

/// A complete, unambiguous leaked call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// A JSON object. A lone surrogate is written as a `\u` escape.
    pub arguments: String,
}

/// The findings of one block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub leak: Leak,
    pub calls: Vec<Call>,
    /// The markup that was taken out.
    pub removed: Vec<u16>,
    /// `calls` is exactly the content of one well-formed wrapper that starts a line and ends the block.
    pub recoverable: bool,
}
