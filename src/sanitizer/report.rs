//! What a finished block says about the markup that was taken out of it.

use std::ops::Range;

use super::outline::Outline;

/// How much removed markup is kept. Calls are read from it, so a block with more reports no call.
pub const MAX_REMOVED: usize = 1 << 22;

/// The kind of leak in a block. A block with several reports the one that is listed last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The markup that was taken out, up to [`MAX_REMOVED`] units.
    pub removed: Vec<u16>,
    /// `calls` is exactly the content of one well-formed wrapper that starts a line and ends the block.
    pub recoverable: bool,
    /// The block ends in removed markup that belongs to a call. Blank space and control tokens after it do not count.
    pub ends_in_call_tag: bool,
}

/// A [`Report`] in the making.
#[derive(Default)]
pub(super) struct Findings {
    pub outline: Outline,
    report: Report,
    overflowed: bool,
    /// Closers without an opener, and no text since.
    in_tail: bool,
}

impl Findings {
    /// Adds markup to what was removed, and returns where it stands there.
    pub fn keep(&mut self, markup: &[u16]) -> Range<usize> {
        let removed = &mut self.report.removed;
        let start = removed.len();
        if !self.overflowed {
            self.overflowed = markup.len() > MAX_REMOVED - start;
            removed.extend_from_slice(&markup[..markup.len().min(MAX_REMOVED - start)]);
        }
        start..removed.len()
    }

    /// Where the next markup will stand.
    pub fn position(&self) -> usize {
        self.report.removed.len()
    }

    /// Removed markup, while all of it is kept.
    pub fn get(&self, range: Range<usize>) -> Option<&[u16]> {
        self.report.removed.get(range).filter(|_| !self.overflowed)
    }

    pub fn raise(&mut self, leak: Leak) {
        self.report.leak = self.report.leak.max(leak);
    }

    /// Whether the block has leaked a call so far, readable or not.
    pub fn has_call(&self) -> bool {
        self.report.leak >= Leak::InvokeBlock
    }

    pub fn note_orphan_closer(&mut self) {
        self.in_tail = true;
    }

    /// A tag of a call was removed: the calls before it no longer end the block.
    pub fn note_call_tag(&mut self) {
        self.report.ends_in_call_tag = true;
        self.report.recoverable = false;
    }

    /// Text was shown: the markup before it does not end the block.
    pub fn note_text(&mut self) {
        self.in_tail = false;
        self.report.ends_in_call_tag = false;
        self.report.recoverable = false;
    }

    pub fn add_call(&mut self, call: Call) {
        if !self.overflowed {
            self.report.calls.push(call);
        }
    }

    /// Says whether the latest markup is a flawless wrapper.
    pub fn set_runnable(&mut self, flawless: bool) {
        self.report.recoverable = flawless && !self.report.calls.is_empty();
    }

    pub fn finish(mut self) -> Report {
        if self.in_tail {
            self.raise(Leak::TailClose);
        }
        if self.overflowed {
            self.report.calls = Vec::new();
            self.report.recoverable = false;
            self.report
                .removed
                .pop_if(|unit| (0xD800..0xDC00).contains(unit));
        }
        self.report
    }
}
