//! What JavaScript gives for a verdict, and what it gets. `lib/addon.d.ts` documents the shapes.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use super::streams::Call;
use crate::incidents::record::Origin;
use crate::language::Language;
use crate::session::config::Config;
use crate::session::verdict::{self, Circumstances, Next, Stored};

#[napi(object, object_to_js = false)]
pub struct Situation {
    pub language: String,
    pub is_steered: Option<bool>,
    pub is_planning: Option<bool>,
    pub shows_last_only: Option<bool>,
    pub has_commands: Option<bool>,
    pub was_reminded: Option<bool>,
    pub withholds_calls: Option<bool>,
    pub inputs: Option<Vec<Utf16String>>,
    pub origin: Option<Place>,
}

#[napi(object, object_to_js = false)]
pub struct Place {
    pub session: String,
    pub root: Option<String>,
    pub turn: Option<u32>,
    pub step: Option<u32>,
    pub provider: String,
    pub model: String,
}

#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct Verdict {
    pub notice: Option<Notice>,
    pub continues: bool,
    pub retry_after_ms: Option<f64>,
    pub failure: Option<Failure>,
    pub parts: Vec<StoredPart>,
    pub added: Option<Utf16String>,
    pub answer: Option<Utf16String>,
    pub placeholder: String,
    pub recovered: Vec<Call>,
    pub is_mended: bool,
    pub warning: Option<String>,
    pub incidents: Vec<String>,
}

#[napi(object, object_from_js = false)]
pub struct Notice {
    pub summary: String,
    pub text: String,
}

#[napi(object, object_from_js = false)]
pub struct Failure {
    pub code: &'static str,
    pub message: String,
}

#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct StoredPart {
    pub text: Option<Utf16String>,
    pub thought: Option<Utf16String>,
    pub refusal: Option<String>,
    pub is_dropped: bool,
}

pub fn language(name: &str) -> Language {
    Language::named(name).unwrap_or(Language::English)
}

impl Situation {
    /// Converts this for the core, calls `decide` with it, and converts the verdict for JavaScript.
    pub fn ask(
        self,
        config: &Config,
        decide: impl FnOnce(&Circumstances) -> verdict::Verdict,
    ) -> Verdict {
        let inputs = self.inputs.unwrap_or_default();
        let verdict = decide(&Circumstances {
            language: language(&self.language),
            is_steered: self.is_steered == Some(true),
            is_planning: self.is_planning == Some(true),
            shows_last_only: self.shows_last_only == Some(true),
            has_commands: self.has_commands == Some(true),
            was_reminded: self.was_reminded == Some(true),
            withholds_calls: self.withholds_calls == Some(true),
            inputs: inputs.iter().map(|text| text.to_vec()).collect(),
        });
        let origin = self.origin.map(Origin::from).unwrap_or_default();
        let mode = config.policy.mode.as_str();
        let mut result = Verdict {
            continues: matches!(verdict.next, Next::Continue(_)),
            parts: verdict.parts.into_iter().map(StoredPart::from).collect(),
            added: verdict.added.map(Into::into),
            answer: verdict.answer.map(Into::into),
            placeholder: verdict.placeholder,
            recovered: verdict.recovered.iter().map(Call::from).collect(),
            is_mended: verdict.is_mended,
            warning: verdict.warning,
            incidents: Vec::from_iter(verdict.incidents.iter().map(|it| it.to_line(&origin, mode))),
            ..Verdict::default()
        };
        match verdict.next {
            Next::Nothing => {}
            Next::Continue(notice) | Next::Tell(notice) => result.notice = Some(notice.into()),
            Next::Retry(delay) => result.retry_after_ms = Some(delay as f64),
            Next::Halt(verdict::Failure { code, message }) => {
                result.failure = Some(Failure { code, message })
            }
        }
        result
    }
}

impl From<Place> for Origin {
    fn from(place: Place) -> Self {
        Self {
            session: place.session,
            root: place.root,
            turn: place.turn,
            step: place.step,
            provider: place.provider,
            model: place.model,
        }
    }
}

impl From<verdict::Notice> for Notice {
    fn from(verdict::Notice { summary, text }: verdict::Notice) -> Self {
        Self { summary, text }
    }
}

impl From<Stored> for StoredPart {
    fn from(stored: Stored) -> Self {
        let mut part = Self::default();
        match stored {
            Stored::Text { text, thought } => {
                (part.text, part.thought) = (Some(text.into()), thought.map(Into::into))
            }
            Stored::Call => {}
            Stored::Refused(reason) => part.refusal = Some(reason),
            Stored::Dropped => part.is_dropped = true,
        }
        part
    }
}
