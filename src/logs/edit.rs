//! Mends one message: a summary, a report, or an assistant's response with its stream records.
//!
//! The host checks, at its next format upgrade, that replaying a message's stream gives the stored content. So a
//! block's text changes in three places at once: the content, the `block-end` chunk and the deltas. Only string
//! literals are replaced. Deltas are emptied and never dropped, as each has a sequence number in v0 and v1.

use std::borrow::Cow;

use ahash::AHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, from_str};

use super::finding::{difference, mended};
use super::row::{self, Block, Body, MessageRow, Prose, Row, kind_named};
use super::{Cleaner, Problem, signature};
use crate::json::{Literal, write_literal};
use crate::kind::Kind;
use crate::units::is_blank;

type Replacement<'a> = (Literal<'a>, Vec<u16>);

/// `rows` ends with the message; in v0 and v1 its chunks are among the rows before it. Returns as many rows.
pub fn mend<'a>(rows: &'a str, cleaner: &Cleaner) -> Result<String, Problem> {
    let mut earlier = rows
        .lines()
        .map(row::trimmed)
        .filter(|json| !json.is_empty());
    let json = earlier.next_back().unwrap_or_default();
    let replacements = match Row::parse(json).ok_or(Problem::Changing)?.body {
        Body::Message(message) => mend_response(&message, replay(json, earlier), cleaner)?,
        Body::Incoming(messages) => {
            let blocks = messages
                .iter()
                .flat_map(|message| message.prose.iter().chain(&message.spare));
            let mend = |&(_, kind, literal): &Prose<'a>| {
                Some((literal, mended(&literal.units(), kind, cleaner)?))
            };
            blocks.filter_map(mend).collect()
        }
        _ => return Err(Problem::Changing),
    };
    Ok(splice(rows, replacements))
}

fn mend_response<'a>(
    message: &MessageRow<'a>,
    stream: Option<Stream<'a>>,
    cleaner: &Cleaner,
) -> Result<Vec<Replacement<'a>>, Problem> {
    let mismatch = || Problem::StreamMismatch(message.seq);
    let stream = stream.ok_or_else(mismatch)?;
    // The message and its `finish` chunk each have a copy, and the two must stay equal.
    let replay_states = [message.data.replay_state(), stream.replay_state];
    let mut streamed = stream.blocks;
    let has_stream = !streamed.is_empty();
    streamed.retain(|block| {
        block.kind.is_some() && !(message.data.interrupted && is_blank(&block.text()))
    });

    let stored: Vec<_> = message.data.prose().collect();
    let kinds = stored.iter().map(|&(_, kind, _)| Some(kind));
    if has_stream && !kinds.eq(streamed.iter().map(|block| block.kind)) {
        return Err(mismatch());
    }
    let mut replacements = Vec::new();
    for (order, &(position, kind, literal)) in stored.iter().enumerate() {
        let Some(text) = mended(&literal.units(), kind, cleaner) else {
            continue;
        };
        if let Some(block) = streamed.get(order) {
            if block.end.is_none() && block.deltas.is_empty() {
                return Err(mismatch());
            }
            replacements.extend(block.end.map(|end| (end, text.clone())));
            respell(&block.deltas, &text, &mut replacements);
        }
        if kind == Kind::Reasoning {
            let states = replay_states.iter().flatten();
            replacements.extend(states.filter_map(|state| signature::voided(state, position)));
        }
        replacements.push((literal, text));
    }
    Ok(replacements)
}

/// Makes the deltas spell `text`, changing as few of them as it can.
fn respell<'a>(deltas: &[Literal<'a>], text: &[u16], replacements: &mut Vec<Replacement<'a>>) {
    let spelled: Vec<u16> = deltas.iter().flat_map(|delta| delta.units()).collect();
    let (gone, mut inserted) = difference(&spelled, text);
    let mut end = 0;
    for &delta in deltas {
        let start = end;
        let old = delta.units();
        end += old.len();
        if end < gone.start || start > gone.end {
            continue;
        }
        let head = &old[..gone.start.saturating_sub(start)];
        let tail = &old[gone.end.min(end) - start..];
        let new = [head, std::mem::take(&mut inserted), tail].concat();
        if new != old {
            replacements.push((delta, new));
        }
    }
}

fn splice(source: &str, mut replacements: Vec<Replacement>) -> String {
    replacements.sort_by_key(|(literal, _)| literal.range_in(source).start);
    let mut result = String::new();
    let mut copied = 0;
    for (literal, text) in replacements {
        let range = literal.range_in(source);
        result.push_str(&source[copied..range.start]);
        write_literal(&text, &mut result);
        copied = range.end;
    }
    result + &source[copied..]
}

/// A message's stream, or `None` if its records cannot be read.
fn replay<'a>(message: &'a str, earlier: impl Iterator<Item = &'a str>) -> Option<Stream<'a>> {
    let links: Links = from_str(message).ok()?;
    let mut stream = Stream::default();
    links
        .data
        .stream
        .into_iter()
        .for_each(|record| stream.add(record));

    let mut cited: Vec<_> = links.source_event_seqs.iter().map(Cited::bounds).collect();
    cited.sort_unstable();
    // A message that replaces others cites those, not chunks.
    let cites_chunks = !links.surface_op.is_object();
    for (order, json) in earlier.enumerate() {
        let Some(row) = Row::parse(json) else {
            continue;
        };
        if order == 0 && cites_chunks && cited.first().is_some_and(|&[first, _]| first < row.seq) {
            return None;
        }
        let from_here = &cited[cited.partition_point(|&[_, last]| last < row.seq)..];
        if matches!(row.body, Body::Stream)
            && from_here
                .first()
                .is_some_and(|&[first, _]| first <= row.seq)
        {
            let RecordRow { r#type, data } = from_str(json).ok()?;
            stream.add(Record { r#type, ..data });
        }
    }
    Some(stream)
}

#[derive(Default)]
struct Stream<'a> {
    /// In the order in which their indexes first appear.
    blocks: Vec<Streamed<'a>>,
    positions: AHashMap<u64, usize>,
    replay_state: Option<&'a RawValue>,
}

struct Streamed<'a> {
    /// `None` for a tool call or any other block that is not prose.
    kind: Option<Kind>,
    deltas: Vec<Literal<'a>>,
    closed: bool,
    end: Option<Literal<'a>>,
}

impl Streamed<'_> {
    fn text(&self) -> Vec<u16> {
        let pieces = if self.closed {
            self.end.as_slice()
        } else {
            &self.deltas
        };
        pieces.iter().flat_map(|piece| piece.units()).collect()
    }
}

impl<'a> Stream<'a> {
    fn add(&mut self, record: Record<'a>) {
        let record = match record.chunk {
            Some(chunk) => *chunk,
            None => record,
        };
        self.replay_state = record.replay_state.or(self.replay_state);
        let Some(index) = record.index else { return };
        let position = *self.positions.entry(index).or_insert_with(|| {
            let kind = kind_named(record.block_type.as_ref().unwrap_or(&record.r#type));
            self.blocks.push(Streamed {
                kind,
                deltas: Vec::new(),
                closed: false,
                end: None,
            });
            self.blocks.len() - 1
        });
        let block = &mut self.blocks[position];
        // The host ignores whatever follows a block's first `block-end`.
        if block.closed {
            return;
        }
        block
            .deltas
            .extend(record.text.into_iter().chain(record.texts));
        if let Some(end) = record.block {
            (block.kind, block.end, block.closed) = (kind_named(&end.r#type), end.text, true);
        }
    }
}

/// How a message row points to its stream.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Links<'a> {
    #[serde(borrow)]
    data: Embedded<'a>,
    #[serde(default)]
    source_event_seqs: Vec<Cited>,
    #[serde(default)]
    surface_op: Value,
}

#[derive(Deserialize)]
struct Embedded<'a> {
    #[serde(borrow, default)]
    stream: Vec<Record<'a>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Cited {
    One(u64),
    Range([u64; 2]),
}

impl Cited {
    fn bounds(&self) -> [u64; 2] {
        match *self {
            Self::One(seq) => [seq, seq],
            Self::Range(bounds) => bounds,
        }
    }
}

/// A run of deltas, a chunk, or the wrapper around a chunk. One type serves for all three, as their keys do not clash.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    r#type: Cow<'a, str>,
    index: Option<u64>,
    block_type: Option<Cow<'a, str>>,
    text: Option<Literal<'a>>,
    texts: Vec<Literal<'a>>,
    block: Option<Block<'a>>,
    replay_state: Option<&'a RawValue>,
    chunk: Option<Box<Record<'a>>>,
}

/// A record of v0 and v1, where it is a row.
#[derive(Deserialize)]
struct RecordRow<'a> {
    r#type: Cow<'a, str>,
    #[serde(borrow)]
    data: Record<'a>,
}
