//! Answers what the chat, the plugin's page and `/guard` ask of the log. Each answer takes one pass, newest line first.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::Path;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::{Value, json};

use super::stored::Stored;
use crate::json::Literal;
use crate::logs::row::trimmed;
use crate::units;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Query {
    /// The latest `limit` incidents of a session and its subagents, oldest first, and how many came before them.
    Session { id: String, limit: usize },
    /// Counts by day and by model, and the latest `limit` incidents, newest first. `midnights` are the bounds of the
    /// days in milliseconds, ascending. The browser works them out, since it may be in another time zone.
    Overview { midnights: Vec<i64>, limit: usize },
    /// The first `limit` UTF-16 units of one incident's removed text, or null if it has left the log.
    Text { of: Identity, limit: usize },
}

/// The fields by which one incident is found again. A line has no id, and its position changes when the log rotates.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    time: String,
    session: Option<String>,
    rule: String,
    removed_chars: u32,
}

impl Query {
    /// A log that does not exist is an empty one.
    pub fn run(&self, home: &Path) -> io::Result<Value> {
        let [older, current] = super::files(home);
        let log = [read(&older)?, read(&current)?];
        Ok(match self {
            Self::Session { id, limit } => session(&log, id, *limit),
            Self::Overview { midnights, limit } => overview(&log, midnights, *limit),
            Self::Text { of, limit } => text(&log, of, *limit).into(),
        })
    }
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    let named = |error: io::Error| io::Error::other(format!("{}: {error}", file.display()));
    // Anything but a file, such as a link to a device, may have no end.
    match file.metadata() {
        Ok(metadata) if metadata.is_file() => std::fs::read(file).map_err(named),
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(named(error))
        }
        _ => Ok(Vec::new()),
    }
}

/// The incidents whose lines hold `needle`, newest first. Searching is much quicker than parsing.
fn holding<'a>(log: &'a [Vec<u8>], needle: &str) -> impl Iterator<Item = Stored<'a>> {
    let finder = Finder::new(needle).into_owned();
    (log.iter().rev())
        .flat_map(|file| lines_backward(file))
        .filter(move |line| finder.find(line).is_some())
        .filter_map(|line| Stored::parse(trimmed(simdutf8::basic::from_utf8(line).ok()?)))
}

fn lines_backward(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = memchr::memrchr_iter(b'\n', file).map(|at| at + 1);
    starts.chain([0]).scan(file.len(), |end, start| {
        Some(&file[start..std::mem::replace(end, start)])
    })
}

fn session(log: &[Vec<u8>], id: &str, limit: usize) -> Value {
    let is_it = |name: Option<Literal>| name.is_some_and(|name| name.lossy() == id);
    let literal = Value::from(id).to_string();
    let mut found = holding(log, &literal).filter(|it| is_it(it.session) || is_it(it.root));
    let mut incidents = Vec::from_iter(found.by_ref().take(limit).map(|it| it.listed()));
    incidents.reverse();
    json!({ "incidents": incidents, "earlier": found.count() })
}

fn overview(log: &[Vec<u8>], midnights: &[i64], limit: usize) -> Value {
    type ByRule = BTreeMap<String, u64>;
    let mut days = vec![ByRule::new(); midnights.len().saturating_sub(1)];
    let mut models = BTreeMap::<String, ByRule>::new();
    let mut latest = Vec::new();
    for incident in holding(log, "") {
        let Some(day) = day_of(&incident, midnights).and_then(|index| days.get_mut(index)) else {
            continue;
        };
        for counts in [day, models.entry(incident.model()).or_default()] {
            *counts.entry(incident.rule.lossy()).or_default() += 1;
        }
        if latest.len() < limit {
            latest.push(incident.listed());
        }
    }
    json!({ "days": days, "models": models, "latest": latest })
}

fn day_of(incident: &Stored, midnights: &[i64]) -> Option<usize> {
    let time = incident.timestamp()?.as_millisecond();
    midnights.partition_point(|&it| it <= time).checked_sub(1)
}

fn text(log: &[Vec<u8>], of: &Identity, limit: usize) -> Option<String> {
    let incident = holding(log, &of.time).find(|it| {
        it.time == of.time
            && it.removed_chars == of.removed_chars
            && it.rule.lossy() == of.rule
            && it.session.map(Literal::lossy) == of.session
    })?;
    let removed = incident.removed?.units();
    Some(String::from_utf16_lossy(units::start(&removed, limit)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = 86_400_000;

    fn line(day: u8, session: &str, more: Value) -> String {
        let time = format!("1970-01-{day:02}T00:00:00.000Z");
        let mut line =
            json!({ "v": 1, "time": time, "session": session, "rule": "cycle", "action": "cut" });
        let fields = line.as_object_mut().unwrap();
        fields.extend(more.as_object().cloned().unwrap_or_default());
        format!("{line}\n")
    }

    fn ask(files: [String; 2], query: Value) -> Value {
        let home = tempfile::tempdir().unwrap();
        for (path, content) in crate::incidents::files(home.path()).iter().zip(files) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        let query: Query = serde_json::from_value(query).unwrap();
        query.run(home.path()).unwrap()
    }

    fn turns(list: &Value) -> Value {
        let incidents = list.as_array().unwrap();
        incidents.iter().map(|it| it["turn"].clone()).collect()
    }

    #[test]
    fn a_session_has_its_own_incidents_and_its_subagents_from_both_files() {
        let older = line(1, "a", json!({ "turn": 1 })) + &line(1, "a", json!({ "turn": 2 }));
        let current = line(2, "b", json!({ "root": "a", "turn": 3 }))
            + &line(2, "c", json!({ "sample": "a", "turn": 4 }))
            + &line(2, "a", Value::Null);
        let query = json!({ "ask": "session", "id": "a", "limit": 3 });
        let answer = ask([older, current], query);
        assert_eq!(turns(&answer["incidents"]), json!([2, 3, null]));
        assert_eq!(answer["earlier"], 1);
    }

    #[test]
    fn a_bom_crlf_and_bad_lines_cost_no_incident() {
        let good = |turn: u8| line(1, "a", json!({ "turn": turn }));
        let later_format = line(1, "a", json!({ "v": 2 }));
        let torn = "{\"v\":1,\"session\":\"a\"";
        let log = format!("\u{feff}{}\n{torn}\n{later_format}{}", good(1), good(2));
        let files = [String::new(), log.trim_end().replace('\n', "\r\n")];
        let answer = ask(files, json!({ "ask": "session", "id": "a", "limit": 9 }));
        assert_eq!(turns(&answer["incidents"]), json!([1, 2]));
    }

    #[test]
    fn an_overview_counts_only_the_days_asked_for() {
        let by = |turn: u8| json!({ "provider": "p", "model": "m", "turn": turn });
        let log = [(1, 1), (2, 2), (3, 3), (3, 4), (4, 5)].map(|(day, n)| line(day, "a", by(n)));
        let query = json!({ "ask": "overview", "midnights": [DAY, 2 * DAY, 3 * DAY], "limit": 2 });
        let answer = ask([String::new(), log.concat()], query);
        assert_eq!(answer["days"], json!([{ "cycle": 1 }, { "cycle": 2 }]));
        assert_eq!(answer["models"], json!({ "p/m": { "cycle": 3 } }));
        assert_eq!(turns(&answer["latest"]), json!([4, 3]));
    }

    #[test]
    fn a_text_is_found_by_its_incident_and_ends_between_characters() {
        let with = |text: &str, chars: u8| json!({ "removed": text, "removedChars": chars });
        let log = line(1, "a", with("x😀😀", 5)) + &line(1, "a", with("other!", 6));
        let text = |chars: u8, limit: u8| {
            let of = json!({ "time": "1970-01-01T00:00:00.000Z", "session": "a", "rule": "cycle", "removedChars": chars });
            let query = json!({ "ask": "text", "of": of, "limit": limit });
            ask([log.clone(), String::new()], query)
        };
        assert_eq!(text(5, 4), "x😀");
        assert_eq!(text(5, 99), "x😀😀");
        assert_eq!(text(7, 99), Value::Null);
    }
}
