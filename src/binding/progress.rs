//! `SessionGuard`, as Node sees it.
//!
//! It is called once for a step, not for every token, so an ordinary class is cheap enough.

use napi::bindgen_prelude::{ObjectFinalize, Utf16String};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;

use crate::options::Settings;
use crate::session::progress::{self, Progress, Step};

/// What V8 is told that an instance weighs, so that it collects abandoned ones in good time.
const INSTANCE_BYTES: i64 = 32 << 10;

#[napi(object, object_to_js = false)]
pub struct StepCall {
    pub name: Utf16String,
    pub arguments: Utf16String,
    pub result: Option<Utf16String>,
    pub is_error: bool,
}

#[napi(object, object_from_js = false)]
pub struct Stuck {
    pub action: &'static str,
    pub rule: &'static str,
    pub steps: f64,
    pub sample: Utf16String,
}

#[napi(custom_finalize)]
pub struct Steps {
    inner: Progress,
}

#[napi]
impl Steps {
    /// `options` is the `stuck` section as JSON.
    #[napi(constructor, catch_unwind)]
    pub fn new(env: Env, options: String) -> Result<Self> {
        let settings = Settings::from_section("stuck", serde_json::from_str(&options)?)
            .map_err(|error| Error::new(Status::InvalidArg, error))?;
        env.adjust_external_memory(INSTANCE_BYTES)?;
        Ok(Self {
            inner: Progress::new(&settings.stuck),
        })
    }

    #[napi(catch_unwind)]
    pub fn step(
        &mut self,
        text: Utf16String,
        reasoning: Utf16String,
        calls: Vec<StepCall>,
    ) -> Option<Stuck> {
        let calls = Vec::from_iter(calls.iter().map(|call| progress::Call {
            name: &call.name,
            arguments: &call.arguments,
            result: call.result.as_deref(),
            is_error: call.is_error,
        }));
        let stuck = self.inner.step(&Step {
            text: &text,
            reasoning: &reasoning,
            calls: &calls,
        })?;
        Some(Stuck {
            action: stuck.action.as_str(),
            rule: stuck.rule,
            steps: stuck.steps as f64,
            sample: stuck.sample.into(),
        })
    }

    #[napi(catch_unwind)]
    pub fn reset(&mut self) {
        self.inner.reset();
    }
}

impl ObjectFinalize for Steps {
    fn finalize(self, env: Env) -> Result<()> {
        env.adjust_external_memory(-INSTANCE_BYTES).map(drop)
    }
}
