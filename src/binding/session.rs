//! The configuration and one agent's session, as Node sees them. `lib/addon.d.ts` documents them.

use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::Utf16String;
use napi::{Error, Result, Status};
use napi_derive::napi;

use super::response::Response;
use super::verdict::{self, Notice, Situation, Verdict};
use crate::incidents::record::{Action, Incident};
use crate::session::progress::OwnedCall;
use crate::session::{self, Request, config, retry, words};

#[napi]
pub struct Config {
    inner: Rc<config::Config>,
}

#[napi]
impl Config {
    #[napi(constructor, catch_unwind)]
    pub fn new(config: String, guard: Option<String>) -> Result<Self> {
        let guard = guard.as_deref().map(serde_json::from_str).transpose()?;
        let inner = config::Config::new(serde_json::from_str(&config)?, guard)
            .map_err(|error| Error::new(Status::InvalidArg, error))?;
        Ok(Self {
            inner: Rc::new(inner),
        })
    }
}

#[napi(object, object_to_js = false)]
pub struct Failed {
    pub code: String,
    pub message: String,
    pub retry_after_ms: f64,
    pub initial_delay_ms: f64,
    pub max_delay_ms: f64,
}

#[napi]
pub struct Session {
    inner: Rc<RefCell<session::Session>>,
}

#[napi]
impl Session {
    #[napi(constructor, catch_unwind)]
    pub fn open() -> Self {
        Self {
            inner: Rc::default(),
        }
    }

    #[napi(catch_unwind)]
    pub fn respond(
        &self,
        config: &Config,
        tools: Vec<String>,
        allowed: Vec<String>,
        is_one_stream: bool,
    ) -> Response {
        let request = Request {
            tools: tools.into(),
            allowed,
            is_one_stream,
        };
        Response::new(Rc::clone(&self.inner), Rc::clone(&config.inner), request)
    }

    #[napi(catch_unwind)]
    pub fn hear(&self, text: Utf16String, instructs: bool) {
        self.inner.borrow_mut().hear(&text, instructs);
    }

    #[napi(catch_unwind)]
    pub fn forget_heard(&self) {
        self.inner.borrow_mut().forget_heard();
    }

    #[napi(catch_unwind)]
    pub fn start_step(&self, starts_turn: bool) {
        self.inner.borrow_mut().start_step(starts_turn);
    }

    #[napi(catch_unwind)]
    pub fn user_spoke(&self) {
        self.inner.borrow_mut().user_spoke();
    }

    #[napi(catch_unwind)]
    pub fn take_retuning(&self) -> bool {
        self.inner.borrow_mut().take_retuning()
    }

    #[napi(catch_unwind)]
    pub fn note_result(
        &self,
        name: Utf16String,
        arguments: Utf16String,
        result: Utf16String,
        is_error: bool,
    ) {
        self.inner.borrow_mut().note_result(OwnedCall {
            name: name.to_vec(),
            arguments: arguments.to_vec(),
            result: Some(result.to_vec()),
            is_error,
        });
    }

    #[napi(catch_unwind)]
    pub fn end_step(&self, config: &Config) -> bool {
        self.inner.borrow_mut().end_step(&config.inner)
    }

    #[napi(catch_unwind)]
    pub fn judge_progress(&self, config: &Config, situation: Situation) -> Verdict {
        situation.ask(&config.inner, |at| {
            self.inner.borrow_mut().judge_progress(&config.inner, at)
        })
    }

    #[napi(catch_unwind)]
    pub fn judge_failure(&self, config: &Config, failed: Failed, situation: Situation) -> Verdict {
        let failed = retry::Failed {
            code: failed.code,
            message: failed.message,
            retry_after_ms: failed.retry_after_ms as u64,
            initial_delay_ms: failed.initial_delay_ms as u64,
            max_delay_ms: failed.max_delay_ms as u64,
        };
        situation.ask(&config.inner, |_| {
            self.inner
                .borrow_mut()
                .judge_failure(&failed, &config.inner.policy)
        })
    }
}

#[napi(catch_unwind)]
pub fn guard_failure(config: &Config, error: Utf16String, situation: Situation) -> Verdict {
    let mut incident = Incident::new("guard-failure", Action::Passed);
    incident.sample = Some(error.to_vec());
    let incidents = vec![incident];
    situation.ask(&config.inner, |_| session::verdict::Verdict {
        incidents,
        ..Default::default()
    })
}

#[napi(catch_unwind)]
pub fn stopped_subagent(reason: String, language: String) -> Notice {
    words::stopped_subagent(&reason, verdict::language(&language)).into()
}

#[napi(catch_unwind)]
pub fn no_answer(language: String) -> &'static str {
    words::no_answer(verdict::language(&language))
}
