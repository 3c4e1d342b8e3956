//! The whole configuration, parsed once: the guard's settings, and the policy for what follows a response.

use serde::Deserialize;
use serde_json::Value;

use crate::options::{OptionError, Settings, checked_config};

pub struct Config {
    pub settings: Settings,
    pub policy: Policy,
    /// It is an adapter's, so the reader is a client that may split reasoning off by itself.
    pub is_adapter: bool,
}

/// The options that decide what follows a response. `docs/configuration.md` describes each.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    pub mode: Mode,
    pub marker: bool,
    pub max_consecutive_rescues: usize,
    pub max_continuations_per_turn: usize,
    pub hard_stop: usize,
    pub stall_calls: usize,
    pub stall_min_reasoning_chars: usize,
    pub retry_requests: usize,
    pub unfinished: Switch,
    pub tool_calls: Switch,
    pub dsml: LeakPolicy,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Rescue,
    Cut,
    Observe,
}

#[derive(Deserialize)]
pub struct Switch {
    pub enabled: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LeakPolicy {
    pub enabled: bool,
    pub sanitize: bool,
    pub thinking_tags: bool,
    pub auto_continue: bool,
    pub continue_text: Option<String>,
    pub max_consecutive: usize,
    pub tail_close_min_chars: usize,
    pub recover: bool,
    pub retry_codes: Vec<String>,
    pub never_codes: Vec<String>,
}

impl Config {
    /// `config` has the shape of the plugin's configuration. The adapters also pass `guard`, the options of
    /// `StreamGuard`, which then give all of `settings` except `watch`.
    pub fn new(config: Value, guard: Option<Value>) -> Result<Self, OptionError> {
        let config = checked_config(config)?;
        let policy =
            Policy::deserialize(&config).expect("checked options have the types of `Policy`");
        let mut settings = Settings::from_checked(config);
        let is_adapter = guard.is_some();
        if let Some(guard) = guard {
            let watch = settings.watch;
            settings = Settings {
                watch,
                ..Settings::from_guard_options(guard)?
            };
        }
        Ok(Self {
            settings,
            policy,
            is_adapter,
        })
    }
}

impl Mode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rescue => "rescue",
            Self::Cut => "cut",
            Self::Observe => "observe",
        }
    }
}
