//! Follows a log's rows in order, and picks out what a model wrote.
//!
//! How markup is judged depends on what came before it: the tools of the request, and the tags that the user or a tool
//! result brought up. So does knowing that a tool result is a subagent's report, and that a step brought nothing new.

use std::collections::BTreeMap;

use ahash::AHashSet;

use super::finding::{Origin, mended};
use super::incoming::{Incoming, Sender};
use super::piece::{Affected, Piece, Role};
use super::reader::Place;
use super::row::{Body, EMBEDDED_STREAM_VERSION, MessageRow, Prose, Row};
use super::stretches::Stretches;
use super::{Cleaner, Problem, memory};
use crate::json::Literal;
use crate::language::Language;
use crate::options::Settings;

/// A tool whose name begins like this hands a task to a subagent, so its result may be that subagent's report.
const SUBAGENT_TOOL_PREFIX: &str = "subagent";

pub struct Conversation {
    pub title: Option<String>,
    /// The number of assistant messages by model.
    pub messages: BTreeMap<String, u64>,
    pub stretches: Stretches,
    /// Their `context` holds what the conversation has brought up so far.
    settings: Settings,
    /// The chunks of the next message all come after this row. `None` in formats that keep chunks in the message.
    boundary: Option<Place>,
    subagent_calls: AHashSet<String>,
}

impl Conversation {
    pub fn new(version: u64, header: Place, settings: &Settings) -> Self {
        Self {
            title: None,
            messages: BTreeMap::new(),
            stretches: Stretches::new(&settings.stuck),
            settings: settings.clone(),
            boundary: (version < EMBEDDED_STREAM_VERSION).then_some(header),
            subagent_calls: AHashSet::new(),
        }
    }

    /// Takes the next row, and adds to `pieces` what has to be examined in it.
    pub fn follow<'a>(
        &mut self,
        place: Place,
        row: Row<'a>,
        pieces: &mut Vec<Piece<'a>>,
    ) -> Result<(), Problem> {
        match row.body {
            Body::Message(message) => pieces.push(self.hear_model(place, &message)?),
            Body::Incoming(messages) => {
                for message in messages {
                    pieces.extend(self.tell_model(place, row.seq, message)?);
                }
            }
            Body::Request { tools, system } => {
                self.settings.context.tools = tools.into();
                let _room = memory::room_to_read(system.map_or(0, Literal::bytes))?;
                self.note(&Literal::joined(system.into_iter()));
            }
            Body::StepStart => self.boundary = self.boundary.and(Some(place)),
            Body::Title(title) => self.title = Some(title.lossy()),
            Body::Stream | Body::Other => {}
        }
        Ok(())
    }

    fn hear_model<'a>(&mut self, place: Place, row: &MessageRow<'a>) -> Result<Piece<'a>, Problem> {
        let piece = Piece {
            role: Role::Response,
            id: None,
            prose: row.data.prose().collect(),
            calls: row.data.calls().collect(),
            origin: Origin {
                seq: row.seq,
                turn: row.data.turn,
                step: row.data.step,
                block: 0,
                time: row.time.map(|time| time as i64),
                model: row.data.model(),
            },
            rows: self.rows(self.boundary.unwrap_or(place), place),
        };
        self.boundary = self.boundary.and(Some(place));
        *self.messages.entry(piece.origin.model.clone()).or_default() += 1;
        let _room = memory::room_to_read(piece.bytes())?;
        for call in &piece.calls {
            let id = call.id.map(Literal::lossy).unwrap_or_default();
            // Some providers number the calls of every response afresh.
            if call.name.lossy().starts_with(SUBAGENT_TOOL_PREFIX) {
                self.subagent_calls.insert(id);
            } else {
                self.subagent_calls.remove(&id);
            }
        }
        self.stretches.begin_step(&piece);
        Ok(piece)
    }

    fn tell_model<'a>(
        &mut self,
        place: Place,
        seq: u64,
        message: Incoming<'a>,
    ) -> Result<Option<Piece<'a>>, Problem> {
        let mut role = None;
        let mut model = String::new();
        let mut result = None;
        match message.sender {
            Sender::Guard => return Ok(None),
            Sender::Host => {}
            Sender::User => self.stretches.start_afresh(),
            Sender::Agent => role = Some(Role::Report),
            Sender::Summary { model: name } => {
                // The model has lost what it read, so reading that again is progress.
                self.stretches.start_afresh();
                (role, model) = (Some(Role::Summary), name);
            }
            Sender::Tool { call, is_error } => {
                let call = call.map(Literal::lossy).unwrap_or_default();
                role = self.subagent_calls.contains(&call).then_some(Role::Report);
                result = Some((call, is_error));
            }
        }
        let rows = self.rows(place, place);
        if message.is_delivery {
            let text = self.read(&message.prose, role.is_some())?;
            if let Some((call, is_error)) = result {
                self.stretches.add_result(&call, text, is_error);
            }
        }
        Ok(role.map(|role| Piece {
            role,
            id: message.id,
            prose: message.prose,
            calls: Vec::new(),
            origin: Origin {
                seq,
                turn: None,
                step: None,
                block: 0,
                time: message.time.map(|time| time as i64),
                model,
            },
            rows,
        }))
    }

    /// Notes the markup that a message brings up, and returns its text.
    fn read(&mut self, prose: &[Prose], is_by_a_model: bool) -> Result<Vec<u16>, Problem> {
        let texts = prose.iter().map(|&(.., text)| text);
        let bytes = texts.clone().map(Literal::bytes).sum();
        if !is_by_a_model {
            let _room = memory::room_to_read(bytes)?;
            let text = Literal::joined(texts);
            self.note(&text);
            return Ok(text);
        }
        // Markup that leaked into a summary or a report must not excuse later leaks, so only its cleaned text is noted.
        let _room = memory::room_to_repair(bytes)?;
        let cleaner = Cleaner::new(self.settings.clone(), Language::English);
        for &(_, kind, text) in prose {
            let text = text.units();
            self.note(&mended(&text, kind, &cleaner).unwrap_or(text));
        }
        Ok(Literal::joined(texts))
    }

    fn note(&mut self, text: &[u16]) {
        self.settings.context.discussed.note(text);
    }

    fn rows(&self, first: Place, message: Place) -> Affected {
        let context = self.settings.context.clone();
        Affected {
            first,
            message,
            context,
        }
    }
}
