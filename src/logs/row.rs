//! The parts of a log's rows that matter here, in formats v0 to v4. Text is borrowed from the row, still encoded.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::from_str;
use serde_json::value::RawValue;

use super::encoding::BOM;
use super::incoming::{self, Incoming};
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
    Incoming(Vec<Incoming<'a>>),
    /// What holds for the following requests: the names of their tools and, in early formats, the system prompt.
    Request {
        tools: Vec<String>,
        system: Option<Literal<'a>>,
    },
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
            other => match incoming::parse(other, json) {
                Some((seq, body)) => single(seq, body),
                None => single(seq()?, Body::Other),
            },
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
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    replay_state: Option<&'a RawValue>,
    provider: Option<Literal<'a>>,
    model: Option<Literal<'a>>,
}

impl<'a> MessageData<'a> {
    fn content(&self) -> Option<&[Block<'a>]> {
        self.message
            .as_ref()
            .map(|message| &message.content[..])
            .or(self.content.as_deref())
    }

    pub fn prose(&self) -> impl Iterator<Item = Prose<'a>> {
        prose_of(self.content().unwrap_or_default())
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'a>> {
        let blocks = self.content().unwrap_or_default().iter().enumerate();
        let calls = blocks.filter(|(_, block)| block.r#type == "tool-call");
        calls.filter_map(|(position, block)| {
            Some(Call {
                block: position,
                id: block.id.and_then(Literal::of),
                name: Literal::of(block.name?)?,
                arguments: Literal::of(block.arguments?)?,
            })
        })
    }

    pub fn model(&self) -> String {
        let Source {
            provider, model, ..
        } = self.source();
        model_name(provider, model)
    }

    pub fn replay_state(&self) -> Option<&'a RawValue> {
        self.source().replay_state
    }

    fn source(&self) -> Source<'a> {
        let message = self.message.as_ref();
        message
            .map_or(self.provenance, |it| it.source)
            .unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub text: Option<Literal<'a>>,
    /// These three are strings in a tool call, and may be anything in a block that a plugin defines.
    pub id: Option<&'a RawValue>,
    pub name: Option<&'a RawValue>,
    pub arguments: Option<&'a RawValue>,
}

/// A text or reasoning block, with its position in the content.
pub type Prose<'a> = (usize, Kind, Literal<'a>);

pub fn prose_of<'a>(content: &[Block<'a>]) -> impl Iterator<Item = Prose<'a>> {
    let blocks = content.iter().enumerate();
    blocks.filter_map(|(position, block)| Some((position, kind_named(&block.r#type)?, block.text?)))
}

pub struct Call<'a> {
    /// Its position in the content.
    pub block: usize,
    pub id: Option<Literal<'a>>,
    pub name: Literal<'a>,
    pub arguments: Literal<'a>,
}

/// The kind of a block type, or of the delta or run that is named after it.
pub fn kind_named(name: &str) -> Option<Kind> {
    match name {
        "text" | "text-delta" | "text-chunks" => Some(Kind::Text),
        "reasoning" | "reasoning-delta" | "reasoning-chunks" => Some(Kind::Reasoning),
        _ => None,
    }
}
