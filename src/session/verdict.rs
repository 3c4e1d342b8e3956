//! What the session has decided, for the plugin or an adapter to carry out.

use crate::incidents::record::Incident;
use crate::language::Language;
use crate::sanitizer;

/// What only the caller knows. It is asked for only when there is something to decide.
pub struct Circumstances {
    pub language: Language,
    /// The user has spoken into the running turn, and that message takes the place of a continuation.
    pub is_steered: bool,
    /// The model was asked for a plan, and must not be urged to act.
    pub is_planning: bool,
    /// Only a turn's last message is shown or delivered.
    pub shows_last_only: bool,
    /// The user can enter `/guard` and `/compact`.
    pub has_commands: bool,
    /// The host has already told the model that it repeats a call.
    pub was_reminded: bool,
    /// A refused call is left out of the response, as by `guardFetch`, so the model needs a notice to learn of it.
    pub withholds_calls: bool,
    /// The request's user messages and tool results, if `dsml.recover` is on.
    pub inputs: Vec<Vec<u16>>,
}

#[derive(Default)]
pub struct Verdict {
    pub next: Next,
    /// One for each part of the response, unless it failed.
    pub parts: Vec<Stored>,
    /// A text to add to the message, which would otherwise be empty or lack the answer.
    pub added: Option<Vec<u16>>,
    /// The whole answer so far, without markers, if this response took up an interrupted one.
    pub answer: Option<Vec<u16>>,
    /// The text for a part that has already been opened to the reader and would end up blank.
    pub placeholder: String,
    /// Leaked calls to run as real ones.
    pub recovered: Vec<sanitizer::Call>,
    /// The source ended at the token limit or in bad tool input, and the reader is to see a normal stop instead.
    pub is_mended: bool,
    /// What the user must be told, since no error will say it.
    pub warning: Option<String>,
    pub incidents: Vec<Incident>,
}

#[derive(Default)]
pub enum Next {
    #[default]
    Nothing,
    /// The model is told this in the next step, which is taken even if no tool result calls for one.
    Continue(Notice),
    /// The model is told this, if there is a next step.
    Tell(Notice),
    /// The same request is made again, after this many milliseconds.
    Retry(u64),
    /// The turn ends in this error.
    Halt(Failure),
}

/// The host shows `summary`, and sends `text` to the model.
pub struct Notice {
    pub summary: String,
    pub text: String,
}

pub struct Failure {
    pub code: &'static str,
    pub message: String,
}

/// What the stored message holds for one part.
pub enum Stored {
    /// With its markers. `thought` is a leading `<thinking>` block that was moved out of it.
    Text {
        text: Vec<u16>,
        thought: Option<Vec<u16>>,
    },
    Call,
    /// A call that must not run, and what the model reads in place of its result.
    Refused(String),
    /// A call of a flood that the reader was never shown. It is left out.
    Dropped,
}
