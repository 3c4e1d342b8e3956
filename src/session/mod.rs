//! What follows a response, and progress across steps.
//!
//! A [`Session`] holds one agent's state and returns [verdicts](verdict::Verdict), which its caller carries out. With
//! one place deciding, a loop, a leak and an error in the same response lead to one continuation, and the plugin and
//! `guardFetch` behave alike.
//!
//! `findings` lists what is wrong with a response, `referee` decides what follows within the limits of `counts`, and
//! `message` writes what is stored. `retry` judges failed requests, `side` summaries and titles, and `steps` progress.
//!
//! A *step* is one response and the tool calls that it makes, and a *turn* is all the steps until the agent stops. A
//! *notice* is a message from the guard to the model. A *rescue* keeps a turn going after a loop or a stall.

pub mod config;
mod counts;
mod findings;
mod message;
pub mod progress;
mod recovery;
mod referee;
pub mod retry;
mod side;
mod steps;
pub mod verdict;
pub mod words;

use std::rc::Rc;
use std::sync::Arc;

use crate::kind::Kind;
use crate::response::seam::Interrupted;
use crate::response::{Fingerprint, Response, Setup, thinking};
use crate::sanitizer::Discussed;
use config::{Config, Mode};
use counts::Counts;
pub use referee::Pending;
pub use side::Side;
use steps::Steps;

/// How many loops and refused calls are remembered as perhaps wanted.
const MAX_REMEMBERED: usize = 8;

#[derive(Default)]
pub struct Session {
    counts: Counts,
    since_user: SinceUser,
    /// The codes of this step's failed requests that were made again.
    retried: Vec<String>,
    /// How often the present summary or title has been asked for again.
    redone: usize,
    steps: Steps,
    /// The markup that the conversation has mentioned, which the model may be quoting.
    discussed: Discussed,
    /// The instructions name a thinking tag, so such a tag stays in the answer.
    asks_for_thinking: bool,
}

/// What is forgotten when the user speaks, and when the guard ends a turn.
#[derive(Default)]
struct SinceUser {
    /// Samples of loops. One that comes again may be wanted.
    tolerated: Vec<String>,
    /// The faults of refused calls. One that comes again is forgiven.
    refused: Vec<Fingerprint>,
    /// How many more requests use the retry temperature and effort.
    retuned_requests: usize,
    /// The answer that the next response is to finish.
    interrupted: Option<Rc<Interrupted>>,
}

/// What a request tells about its response.
#[derive(Default)]
pub struct Request {
    pub tools: Arc<[String]>,
    /// Samples of loops that the user has said were none.
    pub allowed: Vec<String>,
    /// The caller gets all responses as one stream, as from `guardFetch`, so text cannot be taken back.
    pub is_one_stream: bool,
}

impl Session {
    pub fn respond(&self, config: &Config, request: Request) -> Response {
        let (policy, since_user) = (&config.policy, &self.since_user);
        let mut settings = config.settings.clone();
        settings.tolerate.extend_from_slice(&since_user.tolerated);
        settings.allowed = request.allowed;
        settings.context.discussed = self.discussed;
        if !request.tools.is_empty() {
            settings.context.tools = request.tools;
        }
        let dsml = &policy.dsml;
        Response::new(Setup {
            settings: [
                settings.clone().for_kind(Kind::Text),
                settings.for_kind(Kind::Reasoning),
            ],
            acts: policy.mode != Mode::Observe,
            examines_calls: policy.tool_calls.enabled,
            moves_thinking: dsml.enabled
                && dsml.sanitize
                && dsml.thinking_tags
                && !self.asks_for_thinking,
            leaves_reasoning_end: config.is_adapter,
            refused: since_user.refused.clone(),
            streamed: since_user
                .interrupted
                .clone()
                .filter(|_| request.is_one_stream),
        })
    }

    /// Reads a message of the request. `instructs` is true of the system prompt and the user's own words.
    pub fn hear(&mut self, text: &[u16], instructs: bool) {
        self.discussed.note(text);
        self.asks_for_thinking |= instructs && thinking::is_named_in(text);
    }

    /// Called after a compaction, before the new history is passed to [`Self::hear`]. Progress starts afresh too: the
    /// model has lost what it had read, so reading that again is no repetition.
    pub fn forget_heard(&mut self) {
        self.steps.reset();
        (self.discussed, self.asks_for_thinking) = Default::default();
    }

    pub fn start_step(&mut self, starts_turn: bool) {
        self.retried.clear();
        if starts_turn {
            self.counts.start_turn();
            self.since_user.interrupted = None;
        }
    }

    pub fn user_spoke(&mut self) {
        self.start_afresh();
        self.steps.reset();
    }

    /// Whether the next request is one of those after a rescue that use the retry temperature and effort.
    pub fn take_retuning(&mut self) -> bool {
        let left = &mut self.since_user.retuned_requests;
        std::mem::replace(left, left.saturating_sub(1)) > 0
    }

    /// Whether the next response continues an interrupted answer. It then needs a verdict even if it is healthy.
    pub fn awaits_rest(&self) -> bool {
        self.since_user.interrupted.is_some()
    }

    fn start_afresh(&mut self) {
        self.counts.in_a_row = Default::default();
        self.since_user = SinceUser::default();
    }
}

/// Adds `item` to a short list of the latest ones.
fn remember<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.retain(|known| *known != item);
    list.push(item);
    list.drain(..list.len().saturating_sub(MAX_REMEMBERED));
}
