//! One piece of markup, as the lexer describes it.

use std::ops::Range;

/// How a tag is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `<｜DSML｜invoke>`, with any bars.
    Marked,
    /// `<｜｜invoke>`
    Barred,
    /// `｜DSML｜invoke>`
    Unbracketed,
    /// `<｜tool▁sep｜>`
    Token,
    /// `<|open|>call<|sep|>`
    Channel,
    /// `<minimax:tool_call>`
    Namespaced,
    /// `[TOOL_CALL]`, which may be a line of a log.
    Bracketed,
    /// `<invoke>`, which may be ordinary XML.
    Bare,
    /// `&lt;｜DSML｜invoke&gt;`, which may be escaped on purpose.
    Escaped,
}

impl Form {
    /// Whether the spelling alone shows that the tag is markup.
    pub fn is_certain(self) -> bool {
        !matches!(self, Self::Bare | Self::Bracketed | Self::Escaped)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Wrapper,
    Invoke,
    Parameter,
    /// A tool's or a field's name used as the tag's name, or `<name>`.
    Other,
    Nameless,
    /// `<｜tool▁sep｜>`, between a name and its arguments in the grammar before DSML.
    Separator,
    /// A token that is no part of a call.
    Control,
    Think,
}

impl Role {
    pub const COUNT: usize = Self::Think as usize + 1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `>`
    Whole,
    /// `/>`
    Empty,
    /// Something else follows.
    Missing,
    /// The block ends inside the tag.
    Cut,
}

/// What the `string` attribute says about a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unstated,
    Text,
    Json,
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub len: usize,
    pub form: Form,
    pub role: Role,
    pub closes: bool,
    /// The tag's name is spelled as in one of the grammars.
    pub exact: bool,
    /// It has no marker, and yet a tool's name may follow it as plain text.
    pub headed: bool,
    pub ending: Ending,
    /// Where the value of the `name` attribute stands in the tag; empty without one.
    pub name: Range<usize>,
    pub encoding: Encoding,
}

impl Tag {
    /// A marked opener of which nothing is known yet.
    pub const BLANK: Self = Self {
        len: 0,
        form: Form::Marked,
        role: Role::Nameless,
        closes: false,
        exact: false,
        headed: false,
        ending: Ending::Missing,
        name: 0..0,
        encoding: Encoding::Unstated,
    };

    pub fn opens(&self, role: Role) -> bool {
        self.role == role && !self.closes
    }

    pub fn ends(&self, role: Role) -> bool {
        self.role == role && self.closes
    }

    /// Whether it belongs to a call, as a control token and `</think>` do not.
    pub fn is_of_call(&self) -> bool {
        !matches!(self.role, Role::Control | Role::Think)
    }

    pub fn is_well_formed(&self) -> bool {
        self.exact && self.ending == Ending::Whole
    }

    /// `<parameter name="…" string="true">`, which no other XML language writes.
    pub fn is_fingerprint(&self) -> bool {
        self.opens(Role::Parameter)
            && !self.name.is_empty()
            && matches!(self.encoding, Encoding::Text | Encoding::Json)
    }
}
