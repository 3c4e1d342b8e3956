//! The parts of a log's rows that matter here, in formats v0 to v4. Text is borrowed from the row, still encoded.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::from_str;

use super::encoding::BOM;
use crate::json::{Literal, model_name};
use crate::kind::Kind;

pub const NEWEST_VERSION: u64 = 4;

/// Until this version a message's chunks are rows of their own; from it on they are inside the message.
pub const EMBEDDED_STREAM_VERSION: u64 = 2;

/// The JSON of a row, which is empty for a blank line.
pub fn trimmed(line: &str) -> &str {
    line.trim_start_matches(BOM).trim_ascii()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header<'a> {
    pub version: u64,
    #[serde(borrow)]
    pub id: Option<Literal<'a>>,
    pub created_at: Option<f64>,
}

impl<'a> Header<'a> {
    pub fn parse(json: &'a str) -> Option<Self> {
        from_str(json)
            .ok()
            .filter(|_| type_of(json).is_some_and(|name| name == "session"))
    }
}

pub struct Row<'a> {
    pub seq: u64,
    /// How many sequence numbers the row uses up.
    pub events: u64,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Message(Box<MessageRow<'a>>),
    Title(Literal<'a>),
    StepStart,
    /// A chunk, or a run of deltas.
    Stream,
    Other,
}

impl<'a> Row<'a> {
    /// Checks the whole row in one pass.
    pub fn parse(json: &'a str) -> Option<Self> {
        let single = |seq, body| {
            Some(Self {
                seq,
                events: 1,
                body,
            })
        };
        let seq = || from_str::<Event>(json).ok().map(|event| event.seq);
        match &*type_of(json)? {
            "assistant/message" => {
                let message: Box<MessageRow> = from_str(json).ok()?;
                message.data.content()?;
                single(message.seq, Body::Message(message))
            }
            "text-chunks" | "reasoning-chunks" | "tool-call-chunks" => {
                let run: Run = from_str(json).ok()?;
                Some(Self {
                    seq: run.seq0,
                    events: run.data.members.len() as u64,
                    body: Body::Stream,
                })
            }
            "assistant/chunk" => single(seq()?, Body::Stream),
            "step/start" => single(seq()?, Body::StepStart),
            "session/title" => {
                let title = from_str::<Data<Title>>(json);
                single(
                    seq()?,
                    title.map_or(Body::Other, |row| Body::Title(row.data.title)),
                )
            }
            _ => single(seq()?, Body::Other),
        }
    }
}

fn type_of(json: &str) -> Option<Cow<'_, str>> {
    #[derive(Deserialize)]
    struct Typed {
        r#type: String,
    }
    // The host writes the type first, which spares a pass over the row.
    let first = json
        .strip_prefix(r#"{"type":""#)
        .and_then(|rest| rest.split_once('"'));
    match first {
        Some((name, _)) if !name.contains('\\') => Some(name.into()),
        _ => from_str::<Typed>(json).ok().map(|row| row.r#type.into()),
    }
}

#[derive(Deserialize)]
struct Event {
    seq: u64,
}

#[derive(Deserialize)]
struct Data<T> {
    data: T,
}

#[derive(Deserialize)]
struct Title<'a> {
    #[serde(borrow)]
    title: Literal<'a>,
}

#[derive(Deserialize)]
struct Run {
    seq0: u64,
    data: RunData,
}

#[derive(Deserialize)]
struct RunData {
    #[serde(rename = "texts", alias = "args")]
    members: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct MessageRow<'a> {
    pub seq: u64,
    pub time: Option<f64>,
    #[serde(borrow)]
    pub data: MessageData<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct MessageData<'a> {
    pub turn: Option<u64>,
    pub step: Option<u64>,
    #[serde(default)]
    pub interrupted: bool,
    message: Option<Message<'a>>,
    /// Early v0 logs, which the host still opens, have these two in place of `message`.
    content: Option<Vec<Block<'a>>>,
    provenance: Option<Source<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: Vec<Block<'a>>,
    source: Option<Source<'a>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    provider: Option<Literal<'a>>,
    model: Option<Literal<'a>>,
}

impl<'a> MessageData<'a> {
    fn content(&self) -> Option<&Vec<Block<'a>>> {
        self.message
            .as_ref()
            .map(|message| &message.content)
            .or(self.content.as_ref())
    }

    /// The text and reasoning blocks, each with its position in the content.
    pub fn prose(&self) -> impl Iterator<Item = (usize, Kind, Literal<'a>)> {
        let blocks = self.content().into_iter().flatten().enumerate();
        blocks.filter_map(|(position, block)| {
            Some((position, kind_named(&block.r#type)?, block.text?))
        })
    }

    pub fn model(&self) -> String {
        let source = self
            .message
            .as_ref()
            .map_or(self.provenance, |message| message.source);
        let Source { provider, model } = source.unwrap_or_default();
        model_name(provider, model)
    }
}

#[derive(Deserialize)]
pub struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    #[serde(borrow)]
    pub text: Option<Literal<'a>>,
}

/// The kind of a block type, or of the delta or run that is named after it.
pub fn kind_named(name: &str) -> Option<Kind> {
    match name {
        "text" | "text-delta" | "text-chunks" => Some(Kind::Text),
        "reasoning" | "reasoning-delta" | "reasoning-chunks" => Some(Kind::Reasoning),
        _ => None,
    }
}
