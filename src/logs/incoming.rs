//! The rows that tell the model something: messages, tool results, compaction summaries and the list of its tools.
//!
//! Their shapes differ between hosts, and plugins add their own. A row that fits none of these is no damage: each
//! function here then returns `None`, and the row counts as any other event.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, from_str};

use super::row::{Block, Body, Prose, prose_of};
use crate::json::{Literal, model_name};

pub struct Incoming<'a> {
    pub sender: Sender<'a>,
    /// The same in each row that holds a copy of this text.
    pub id: Option<Literal<'a>>,
    /// Whether the model reads the text from this row. False for a copy that is only on record.
    pub is_delivery: bool,
    pub time: Option<f64>,
    pub prose: Vec<Prose<'a>>,
    /// A further copy in the same row, which the model never reads.
    pub spare: Vec<Prose<'a>>,
}

pub enum Sender<'a> {
    User,
    /// The system prompt, instructions, reminders and the rounds of a goal.
    Host,
    /// This package's own notices. Markup that they name does not count as discussed.
    Guard,
    /// A subagent's closing message, or a message that one agent sent to another.
    Agent,
    Summary {
        model: String,
    },
    Tool {
        call: Option<Literal<'a>>,
        is_error: bool,
    },
}

/// The `seq` and the body of a row of this type.
pub fn parse<'a>(r#type: &str, json: &'a str) -> Option<(u64, Body<'a>)> {
    match r#type {
        "user/message" => read(json, |row: Event<Message>| {
            vec![row.data.into_incoming(row.time)]
        }),
        "system/message" => read(json, |row: Event<System>| {
            vec![row.data.message.into_incoming(row.time)]
        }),
        // Every message waits in the inbox before it is delivered, and a report may still be waiting.
        "agent/inbox/spliced" => read(json, |row: Event<Inbox>| {
            let waiting = row.data.inserted.into_iter().map(|message| Incoming {
                is_delivery: false,
                ..message.into_incoming(row.time)
            });
            waiting
                .filter(|message| matches!(message.sender, Sender::Agent))
                .collect()
        }),
        "tool/result" => read(json, |row| vec![tool_result(row)]),
        "compaction/summary" => read(json, |row| vec![summary(row)]),
        "request/header" => {
            let row: Event<Request> = from_str(json).ok()?;
            let RequestHeader { tools, system } = row.data.header;
            let tools = tools.iter().map(|tool| tool.name.lossy()).collect();
            Some((row.seq, Body::Request { tools, system }))
        }
        _ => None,
    }
}

fn read<'a, T: Deserialize<'a>>(
    json: &'a str,
    messages: impl FnOnce(Event<T>) -> Vec<Incoming<'a>>,
) -> Option<(u64, Body<'a>)> {
    let row: Event<T> = from_str(json).ok()?;
    Some((row.seq, Body::Incoming(messages(row))))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event<T> {
    seq: u64,
    time: Option<f64>,
    data: T,
    surface_op: Option<Value>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    id: Option<Literal<'a>>,
    content: Vec<Block<'a>>,
    #[serde(default)]
    source: Source<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Source<'a> {
    kind: Cow<'a, str>,
    plugin: Cow<'a, str>,
    compaction_id: Option<Literal<'a>>,
    call_id: Option<Literal<'a>>,
}

impl<'a> Message<'a> {
    fn into_incoming(self, time: Option<f64>) -> Incoming<'a> {
        let sender = match (&*self.source.kind, &*self.source.plugin) {
            ("user", _) => Sender::User,
            ("subagent-settled" | "subagent-report" | "agent-message", _) => Sender::Agent,
            ("compact-checkpoint", _) | ("plugin", "compact") => Sender::Summary {
                model: String::new(),
            },
            ("plugin:stream-guard", _) | ("plugin", "stream-guard") => Sender::Guard,
            _ => Sender::Host,
        };
        Incoming {
            sender,
            id: self.source.compaction_id.or(self.id),
            is_delivery: true,
            time,
            prose: prose_of(&self.content).collect(),
            spare: Vec::new(),
        }
    }
}

#[derive(Deserialize)]
struct System<'a> {
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Deserialize)]
struct Inbox<'a> {
    #[serde(borrow)]
    inserted: Vec<Message<'a>>,
}

#[derive(Deserialize)]
struct ToolResult<'a> {
    #[serde(borrow)]
    message: ResultMessage<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct ResultMessage<'a> {
    id: Option<Literal<'a>>,
    content: Vec<ResultPart<'a>>,
    #[serde(default)]
    source: Source<'a>,
    #[serde(default)]
    is_error: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct ResultPart<'a> {
    r#type: Cow<'a, str>,
    text: Option<Literal<'a>>,
    content: Option<Vec<Block<'a>>>,
    #[serde(default)]
    is_error: bool,
}

/// Before format 4, the content and `isError` are inside one block of the type `tool-result`.
fn tool_result(row: Event<ToolResult>) -> Incoming {
    let message = row.data.message;
    let (mut blocks, mut is_error) = (Vec::new(), message.is_error);
    for part in message.content {
        is_error |= part.is_error;
        match part.content {
            Some(inner) => blocks.extend(inner),
            None => blocks.push(Block {
                r#type: part.r#type,
                text: part.text,
                ..Block::default()
            }),
        }
    }
    Incoming {
        sender: Sender::Tool {
            call: message.source.call_id,
            is_error,
        },
        // A result that replaces another is the host's shortening of it.
        is_delivery: !row.surface_op.as_ref().is_some_and(Value::is_object),
        id: message.id,
        time: row.time,
        prose: prose_of(&blocks).collect(),
        spare: Vec::new(),
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Summary<'a> {
    compaction_id: Option<Literal<'a>>,
    summary: Vec<Block<'a>>,
    #[serde(default)]
    raw_output: Vec<Block<'a>>,
    provider: Option<Literal<'a>>,
    model: Option<Literal<'a>>,
}

fn summary(Event { data, time, .. }: Event<Summary>) -> Incoming {
    Incoming {
        sender: Sender::Summary {
            model: model_name(data.provider, data.model),
        },
        id: data.compaction_id,
        is_delivery: false,
        time,
        prose: prose_of(&data.summary).collect(),
        spare: prose_of(&data.raw_output).collect(),
    }
}

#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    header: RequestHeader<'a>,
}

#[derive(Deserialize)]
struct RequestHeader<'a> {
    #[serde(borrow, default)]
    tools: Vec<Tool<'a>>,
    #[serde(borrow)]
    system: Option<Literal<'a>>,
}

#[derive(Deserialize)]
struct Tool<'a> {
    #[serde(borrow)]
    name: Literal<'a>,
}
