//! A *piece* is one thing in a log that a model wrote: a response, a compaction summary or a subagent's report.

use ahash::AHashSet;
use serde::Serialize;

use super::finding::{Fault, Finding, Origin, examine, excerpt};
use super::reader::Place;
use super::row::{Call, Prose};
use super::{Problem, memory};
use crate::json::Literal;
use crate::options::Settings;
use crate::response::{Ending, Response, Setup, arguments};
use crate::sanitizer::Context;

/// The values of a finding's `kind` besides those of an assistant's own text and reasoning.
pub const SUMMARY: &str = "summary";
pub const REPORT: &str = "report";
pub const TOOL_CALL: &str = "tool-call";

pub(super) struct Piece<'a> {
    pub role: Role,
    /// Shared by the copies of a summary or a report, which are listed once.
    pub id: Option<Literal<'a>>,
    pub prose: Vec<Prose<'a>>,
    pub calls: Vec<Call<'a>>,
    pub origin: Origin,
    pub rows: Affected,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Response,
    Summary,
    Report,
}

/// The rows from a message's first stream record to the message itself, and the context that its markup is judged in.
pub(super) struct Affected {
    pub first: Place,
    pub message: Place,
    pub context: Context,
}

/// A tool call whose arguments loop or end in leaked markup. It has run, so it stays: nothing is cut.
#[derive(Debug, Serialize)]
pub struct FaultyCall {
    #[serde(flatten)]
    pub finding: Finding,
    pub tool: String,
}

/// A piece in which something was found.
pub(super) struct Examined {
    pub id: Option<String>,
    pub findings: Vec<Finding>,
    pub calls: Vec<FaultyCall>,
    pub rows: Affected,
}

impl Piece<'_> {
    /// The size of its text and arguments, still encoded.
    pub fn bytes(&self) -> usize {
        let prose = self.prose.iter().map(|&(.., text)| text);
        let arguments = self.calls.iter().map(|call| call.arguments);
        prose.chain(arguments).map(Literal::bytes).sum()
    }

    pub fn examine(self, settings: &Settings) -> Result<Option<Examined>, Problem> {
        let _room = memory::room_to_repair(self.bytes())?;
        let settings = &self.rows.apply_to(settings);
        let mut findings = Vec::new();
        for &(block, kind, text) in &self.prose {
            let found = examine(&text.units(), kind, settings);
            findings.extend(found.into_iter().map(|finding| Finding {
                kind: match self.role {
                    Role::Response => finding.kind,
                    Role::Summary => SUMMARY,
                    Role::Report => REPORT,
                },
                origin: self.origin_of(block),
                ..finding
            }));
        }
        let faulty = self.calls.iter().filter_map(|call| self.examine_call(call));
        let calls = Vec::from_iter(faulty.chain(self.flood(settings)));
        if findings.is_empty() && calls.is_empty() {
            return Ok(None);
        }
        Ok(Some(Examined {
            id: self.id.map(Literal::lossy),
            findings,
            calls,
            rows: self.rows,
        }))
    }

    fn examine_call(&self, call: &Call) -> Option<FaultyCall> {
        let fault = arguments::examine(&call.arguments.units())?;
        let mut faulty = self.looping_call(call, fault.rule, &fault.sample);
        faulty.finding.cut = fault.at;
        if fault.is_leak() {
            faulty.finding.r#type = Fault::Leak;
        }
        Some(faulty)
    }

    /// A response that makes the same calls over and over is one finding, at the first copy.
    fn flood(&self, settings: &Settings) -> Option<FaultyCall> {
        let mut seen = AHashSet::new();
        let mut calls = self.calls.iter().filter(|_| self.calls.len() > 1);
        let copy = calls.find(|call| !seen.insert((call.name, call.arguments)))?;
        // Whether the copies make a flood is left to the code that the plugin runs.
        let mut response = Response::new(Setup {
            settings: [settings.clone(), settings.clone()],
            acts: false,
            examines_calls: true,
            moves_thinking: false,
            leaves_reasoning_end: false,
            refused: Vec::new(),
            streamed: None,
        });
        for call in &self.calls {
            let part = response.open_call().part;
            response.name_call(part, &call.name.units());
            response.close(part, Some(&call.arguments.units()));
        }
        let is_flood = response.end(Ending::Stop).is_flood;
        is_flood.then(|| self.looping_call(copy, "call-flood", &copy.arguments.units()))
    }

    fn looping_call(&self, call: &Call, rule: &str, sample: &[u16]) -> FaultyCall {
        let finding = Finding {
            r#type: Fault::Loop,
            rule: rule.to_owned(),
            kind: TOOL_CALL,
            origin: self.origin_of(call.block),
            line: 1,
            cut: 0,
            removed_chars: 0,
            before: String::new(),
            excerpt: excerpt(sample),
            after: String::new(),
        };
        let tool = call.name.lossy();
        FaultyCall { finding, tool }
    }

    fn origin_of(&self, block: usize) -> Option<Origin> {
        Some(Origin {
            block,
            ..self.origin.clone()
        })
    }
}

impl Affected {
    pub fn apply_to(&self, settings: &Settings) -> Settings {
        Settings {
            context: self.context.clone(),
            ..settings.clone()
        }
    }
}
