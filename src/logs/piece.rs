//! One thing that a model wrote, and what is wrong with it.

use serde::Serialize;

use super::finding::{Fault, Finding, Origin, examine};
use super::reader::Place;
use super::row::{Call, Prose};
use super::{Problem, memory};
use crate::json::Literal;
use crate::options::Settings;
use crate::response::arguments;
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

/// The rows that hold a message and its stream records, and what its markup is judged by.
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
        let calls = Vec::from_iter(self.calls.iter().filter_map(|call| self.examine_call(call)));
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
        let finding = Finding {
            r#type: if fault.rule.ends_with(":closers") {
                Fault::Leak
            } else {
                Fault::Loop
            },
            rule: fault.rule.to_owned(),
            kind: TOOL_CALL,
            origin: self.origin_of(call.block),
            line: 1,
            cut: fault.at,
            removed_chars: 0,
            before: String::new(),
            excerpt: String::from_utf16_lossy(&fault.sample),
            after: String::new(),
        };
        let tool = call.name.lossy();
        Some(FaultyCall { finding, tool })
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
