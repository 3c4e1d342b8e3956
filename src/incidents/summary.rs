//! Sums up the incident log by day, model and rule.

use std::collections::BTreeMap;

use ahash::AHashSet;
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};

use super::stored::Stored;
use crate::json::Literal;
use crate::logs::row::trimmed;

#[derive(Default)]
pub struct Summary {
    groups: BTreeMap<[String; 3], Group>,
    /// Lines that are torn, or in a later format.
    pub skipped: u64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    pub day: String,
    pub model: String,
    pub rule: String,
    pub incidents: u64,
    #[serde(serialize_with = "as_count")]
    pub sessions: AHashSet<String>,
    pub removed_chars: u64,
    pub actions: BTreeMap<String, u64>,
    /// The last one in the log.
    pub sample: String,
}

fn as_count<S: Serializer>(set: &AHashSet<String>, serializer: S) -> Result<S::Ok, S::Error> {
    set.len().serialize(serializer)
}

impl Summary {
    /// Adds the lines of one file. Days are those of `zone`.
    pub fn add(&mut self, log: &[u8], zone: &TimeZone) {
        for line in String::from_utf8_lossy(log).lines().map(trimmed) {
            if !line.is_empty() && self.add_line(line, zone).is_none() {
                self.skipped += 1;
            }
        }
    }

    fn add_line(&mut self, line: &str, zone: &TimeZone) -> Option<()> {
        let incident = Stored::parse(line)?;
        let day = zone.to_datetime(incident.timestamp()?).date();
        let key = [day.to_string(), incident.model(), incident.rule.lossy()];
        let group = self.groups.entry(key).or_insert_with_key(|key| {
            let [day, model, rule] = key.clone();
            Group {
                day,
                model,
                rule,
                ..Group::default()
            }
        });
        group.incidents += 1;
        group.sessions.extend(incident.session.map(Literal::lossy));
        group.removed_chars += u64::from(incident.removed_chars);
        *group.actions.entry(incident.action.lossy()).or_default() += 1;
        if let Some(sample) = incident.sample {
            group.sample = sample.lossy();
        }
        Some(())
    }

    /// In order of day, model and rule.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.values()
    }

    pub fn incidents(&self) -> u64 {
        self.groups().map(|group| group.incidents).sum()
    }
}
