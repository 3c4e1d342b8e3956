//! Options: checked against `lib/options.json`, the one place that holds their defaults and ranges.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::kind::Kind;
use crate::sanitizer::Context;

/// The thresholds and switches that the core acts on.
#[derive(Clone, Debug, Deserialize)]
pub struct Settings {
    pub watch: Watch,
    pub detector: DetectorOptions,
    pub repeater: RepeaterOptions,
    pub dsml: DsmlOptions,
    pub stuck: StuckOptions,
    /// Samples of earlier loops, whose content may be wanted.
    #[serde(default)]
    pub tolerate: Vec<String>,
    /// Samples that the user has said were no loop.
    #[serde(skip)]
    pub allowed: Vec<String>,
    #[serde(flatten)]
    pub context: Context,
}

/// Where loops are looked for.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Watch {
    Both,
    Reasoning,
    Text,
}

impl Watch {
    pub fn covers(self, kind: Kind) -> bool {
        match self {
            Self::Both => true,
            Self::Reasoning => kind == Kind::Reasoning,
            Self::Text => kind == Kind::Text,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DetectorOptions {
    pub enabled: bool,
    pub pool_window: usize,
    pub pool_min_coverage: f64,
    pub cycle_min_chars: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RepeaterOptions {
    pub enabled: bool,
    pub window_size: usize,
    pub threshold: usize,
    /// In percent.
    pub similarity: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct DsmlOptions {
    pub enabled: bool,
    pub sanitize: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StuckOptions {
    pub enabled: bool,
    /// Steps with nothing new before the turn ends; 0 only nudges.
    pub stop_after: usize,
}

/// Names the option at fault and what it allows.
#[derive(Debug)]
pub struct OptionError(String);

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

#[derive(Clone, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Spec {
    Boolean,
    Integer { min: f64, max: f64 },
    Number { min: f64, max: f64 },
    Choice { choices: Vec<String> },
    String,
    Strings,
    Section { fields: Fields },
}

#[derive(Clone, Deserialize)]
struct Field {
    #[serde(flatten)]
    spec: Spec,
    default: Option<Value>,
}

type Fields = BTreeMap<String, Field>;

const SECTIONS: [&str; 3] = ["detector", "repeater", "dsml"];

static CONFIG: LazyLock<Fields> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../lib/options.json")).expect("options.json is well formed")
});

/// What `StreamGuard` takes: the three sections of the plugin's configuration, `tolerate` and `tools`.
static GUARD_OPTIONS: LazyLock<Fields> = LazyLock::new(|| {
    let mut fields = CONFIG.clone();
    fields.retain(|name, _| SECTIONS.contains(&name.as_str()));
    for name in ["tolerate", "tools"] {
        let (spec, default) = (Spec::Strings, None);
        fields.insert(name.into(), Field { spec, default });
    }
    fields
});

impl Default for Settings {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Settings> = LazyLock::new(|| Settings::from_checked(Value::Null));
        DEFAULTS.clone()
    }
}

impl Settings {
    /// From the plugin's whole `config` map. As in the host, a key with no value takes its default.
    pub fn from_config(config: Value) -> Result<Self, OptionError> {
        Ok(Self::from_checked(checked_config(config)?))
    }

    /// From the options of `StreamGuard`.
    pub fn from_guard_options(mut options: Value) -> Result<Self, OptionError> {
        check_fields(&GUARD_OPTIONS, &mut options, "")?;
        Ok(Self::from_checked(options))
    }

    /// From the options of a class that takes only one section, as `RepeaterDetector` takes `repeater`.
    pub fn from_section(section: &str, mut options: Value) -> Result<Self, OptionError> {
        check(&CONFIG[section].spec, &mut options, "")?;
        let config = Map::from_iter([(section.to_owned(), options)]);
        Ok(Self::from_checked(config.into()))
    }

    /// With the sanitizer off, for text whose markup is gone already.
    pub fn loops_only(&self) -> Self {
        let mut settings = self.clone();
        settings.dsml.enabled = false;
        settings
    }

    /// With the detectors off where `watch` does not cover the kind.
    pub fn for_kind(mut self, kind: Kind) -> Self {
        self.detector.enabled &= self.watch.covers(kind);
        self.repeater.enabled &= self.watch.covers(kind);
        self
    }

    /// Of `detector`, `repeater` and `dsml`, switches off all but `section`.
    pub fn only(mut self, section: &str) -> Self {
        self.detector.enabled &= section == "detector";
        self.repeater.enabled &= section == "repeater";
        self.dsml.enabled &= section == "dsml";
        self
    }

    /// From options that have been checked, as by [`checked_config`]. Those left out take their defaults.
    pub(crate) fn from_checked(mut checked: Value) -> Self {
        fill_defaults(&CONFIG, &mut checked);
        let mut settings: Self =
            serde_json::from_value(checked).expect("checked options have the types of `Settings`");
        // A smaller window could never hold enough lines.
        settings.repeater.window_size = settings
            .repeater
            .window_size
            .max(settings.repeater.threshold);
        settings
    }
}

/// The plugin's whole `config` map, with every default filled in.
pub fn checked_config(mut config: Value) -> Result<Value, OptionError> {
    if !config.is_null() {
        drop_nulls(&mut config);
        check_fields(&CONFIG, &mut config, "")?;
    }
    fill_defaults(&CONFIG, &mut config);
    Ok(config)
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(map) = value {
        map.retain(|_, member| !member.is_null());
        map.values_mut().for_each(drop_nulls);
    }
}

fn fill_defaults(fields: &Fields, value: &mut Value) {
    for (name, field) in fields {
        let member = &mut value[name];
        match (&field.spec, &field.default) {
            (Spec::Section { fields }, _) => fill_defaults(fields, member),
            (_, Some(default)) if member.is_null() => *member = default.clone(),
            _ => {}
        }
    }
}

fn check_fields(fields: &Fields, value: &mut Value, path: &str) -> Result<(), OptionError> {
    let Value::Object(map) = value else {
        let path = if path.is_empty() { "options" } else { path };
        return Err(wrong_value(path, "an object", value));
    };
    let dot = if path.is_empty() { "" } else { "." };
    for (name, member) in map {
        let path = format!("{path}{dot}{name}");
        let Some(field) = fields.get(name) else {
            let known = Vec::from_iter(fields.keys().map(String::as_str)).join(", ");
            let message = format!("unknown option {path}; the options are {known}");
            return Err(OptionError(message));
        };
        check(&field.spec, member, &path)?;
    }
    Ok(())
}

fn check(spec: &Spec, value: &mut Value, path: &str) -> Result<(), OptionError> {
    let within = |min: f64, max: f64| value.as_f64().filter(|n| (min..=max).contains(n));
    let allowed = match spec {
        Spec::Section { fields } => return check_fields(fields, value, path),
        Spec::Integer { min, max } => match within(*min, *max) {
            Some(number) if number.fract() == 0.0 => {
                // JavaScript reads YAML's `30.0` as the integer 30, so it is accepted here too.
                *value = (number as u64).into();
                return Ok(());
            }
            _ => format!("an integer from {min} to {max}"),
        },
        Spec::Number { min, max } if within(*min, *max).is_none() => {
            format!("a number from {min} to {max}")
        }
        Spec::Choice { choices } if !choices.iter().any(|choice| value == choice) => {
            format!("one of {}", choices.join(", "))
        }
        Spec::Boolean if !value.is_boolean() => "true or false".into(),
        Spec::String if !value.is_string() => "a string".into(),
        Spec::Strings if !is_string_list(value) => "a list of strings".into(),
        _ => return Ok(()),
    };
    Err(wrong_value(path, &allowed, value))
}

fn is_string_list(value: &Value) -> bool {
    matches!(value, Value::Array(items) if items.iter().all(Value::is_string))
}

fn wrong_value(path: &str, allowed: &str, value: &Value) -> OptionError {
    let given = value.to_string();
    OptionError(format!("{path} must be {allowed}, not {given:.80}"))
}
