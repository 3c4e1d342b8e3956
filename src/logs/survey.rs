//! The first pass over a file: checks every row and examines every assistant message, a batch to a core.

use std::collections::BTreeMap;
use std::io::Read;

use rayon::prelude::*;

use super::finding::{Finding, Origin, examine};
use super::reader::{Batch, Place, Reader};
use super::row::{self, Body, Header, MessageRow, Row};
use super::{MAX_ROW_BYTES, Problem, encoding, text};
use crate::json::Literal;
use crate::options::Settings;

#[derive(Clone, Copy, PartialEq)]
pub enum Expect {
    Log,
    /// A log, or else a plain text.
    Anything,
}

#[derive(Default)]
pub struct Survey {
    /// Absent for a plain text.
    pub session: Option<Session>,
    pub findings: Vec<Finding>,
    /// The number of assistant messages by model.
    pub messages: BTreeMap<String, u64>,
    /// Decoded bytes read.
    pub bytes: u64,
    pub lines: u64,
    /// The file ends in half a frame or half a row, as after a crash.
    pub torn: bool,
    /// Damage that rules out cleaning. What could be read is still surveyed.
    pub flaw: Option<Problem>,
    pub(super) affected: Vec<Affected>,
}

pub struct Session {
    pub id: String,
    pub version: u64,
    /// Milliseconds since 1970.
    pub created: Option<i64>,
    pub title: Option<String>,
}

/// The rows that hold a message with findings and its stream records.
pub(super) struct Affected {
    pub first: Place,
    pub message: Place,
}

pub fn survey(
    input: impl Read + Send,
    expect: Expect,
    settings: &Settings,
) -> Result<Survey, Problem> {
    let mut reader = Reader::new(encoding::decoded(input), 0)?;
    let first = reader.next().unwrap_or_default();
    let Some((header, session)) = read_header(&first)? else {
        if expect == Expect::Anything && !reader.is_compressed() && !resembles_log(&first.bytes) {
            return survey_text(first.bytes, reader, settings);
        }
        return Err(reader.ending().flaw.unwrap_or(Problem::NoHeader));
    };
    let mut parts: Vec<_> = std::iter::once(first)
        .chain(&mut reader)
        .enumerate()
        .par_bridge()
        .map(|(order, batch)| (order, Part::of(&batch, header, settings)))
        .collect();
    parts.sort_unstable_by_key(|&(order, _)| order);

    let ending = reader.ending();
    let mut whole = Whole {
        survey: Survey {
            torn: ending.torn,
            flaw: ending.flaw,
            ..Survey::default()
        },
        session,
        intact: ending.intact,
        next_seq: 0,
        boundary: header,
    };
    parts.into_iter().for_each(|(_, part)| whole.add(part));
    Ok(Survey {
        session: Some(whole.session),
        ..whole.survey
    })
}

/// The session that an input is the log of, read from its start alone.
pub fn identify(input: impl Read + Send) -> Result<Option<Session>, Problem> {
    let first = Reader::new(encoding::decoded(input), 0)?
        .in_small_batches()
        .next()
        .unwrap_or_default();
    Ok(read_header(&first)?.map(|(_, session)| session))
}

fn read_header(batch: &Batch) -> Result<Option<(Place, Session)>, Problem> {
    let rows = batch
        .rows()
        .map(|(place, line)| (place, str::from_utf8(line).map(row::trimmed)));
    let Some((place, Ok(json))) = rows.into_iter().find(|(_, json)| *json != Ok("")) else {
        return Ok(None);
    };
    let Some(header) = Header::parse(json) else {
        return Ok(None);
    };
    if header.version > row::NEWEST_VERSION {
        return Err(Problem::UnknownVersion(header.version));
    }
    let session = Session {
        id: header.id.map(Literal::lossy).unwrap_or_default(),
        version: header.version,
        created: header.created_at.map(|time| time as i64),
        title: None,
    };
    Ok(Some((place, session)))
}

/// Rows that lost their header, or were reformatted, must never be cut as if they were prose.
fn resembles_log(start: &[u8]) -> bool {
    let start = String::from_utf8_lossy(start);
    row::trimmed(&start).starts_with(['{', '['])
        && (start.contains(r#""seq""#) || start.contains(r#""createdAt""#))
}

fn survey_text(
    mut bytes: Vec<u8>,
    mut rest: Reader<impl Read>,
    settings: &Settings,
) -> Result<Survey, Problem> {
    encoding::as_text(&bytes)?;
    for batch in &mut rest {
        bytes.extend(batch.bytes);
        if bytes.len() > MAX_ROW_BYTES {
            return Err(Problem::TooLong);
        }
    }
    if let Some(flaw) = rest.ending().flaw {
        return Err(flaw);
    }
    let findings = text::findings(&bytes, settings)?;
    Ok(Survey {
        findings,
        bytes: bytes.len() as u64,
        ..Survey::default()
    })
}

/// What one batch holds. Lines are counted from the batch's start.
#[derive(Default)]
struct Part {
    bytes: u64,
    lines: u64,
    /// The place, line and `seq` of the first event.
    first: Option<(Place, u64, u64)>,
    next_seq: Option<u64>,
    flaw: Option<(Place, u64, Flaw)>,
    torn: bool,
    title: Option<String>,
    messages: BTreeMap<String, u64>,
    /// The last row that no later message's chunks can precede.
    boundary: Option<Place>,
    /// Each affected message: the boundary before it if that is in this batch, its place, and its findings.
    affected: Vec<(Option<Place>, Place, Vec<Finding>)>,
}

enum Flaw {
    SharedHeaderFrame,
    BadRow,
    SequenceGap,
}

impl Part {
    fn of(batch: &Batch, header: Place, settings: &Settings) -> Self {
        let mut part = Self {
            bytes: batch.bytes.len() as u64,
            ..Self::default()
        };
        for (place, line) in batch.rows() {
            part.lines += 1;
            let json = simdutf8::basic::from_utf8(line).ok().map(row::trimmed);
            if place <= header || json == Some("") {
                continue;
            }
            if place.frame == header.frame {
                part.note(place, Flaw::SharedHeaderFrame);
            }
            match json.and_then(Row::parse) {
                Some(row) => part.add_row(place, row, settings),
                None if line.ends_with(b"\n") => part.note(place, Flaw::BadRow),
                None => part.torn = true,
            }
        }
        part
    }

    fn note(&mut self, place: Place, flaw: Flaw) {
        self.flaw.get_or_insert((place, self.lines, flaw));
    }

    fn add_row(&mut self, place: Place, row: Row, settings: &Settings) {
        self.first.get_or_insert((place, self.lines, row.seq));
        let expected = self.next_seq.replace(row.seq.saturating_add(row.events));
        if expected.is_some_and(|expected| expected != row.seq) {
            self.note(place, Flaw::SequenceGap);
        }
        match row.body {
            Body::Message(message) => {
                self.add_message(place, &message, settings);
                self.boundary = Some(place);
            }
            Body::StepStart => self.boundary = Some(place),
            Body::Title(title) => self.title = Some(title.lossy()),
            Body::Stream | Body::Other => {}
        }
    }

    fn add_message(&mut self, place: Place, row: &MessageRow, settings: &Settings) {
        let (turn, step, model) = (row.data.turn, row.data.step, row.data.model());
        let mut findings = Vec::new();
        for (block, kind, text) in row.data.prose() {
            for finding in examine(&text.units(), kind, settings) {
                let time = row.time.map(|time| time as i64);
                let origin = Some(Origin {
                    seq: row.seq,
                    turn,
                    step,
                    block,
                    time,
                    model: model.clone(),
                });
                findings.push(Finding { origin, ..finding });
            }
        }
        if !findings.is_empty() {
            self.affected.push((self.boundary, place, findings));
        }
        *self.messages.entry(model).or_default() += 1;
    }
}

/// The parts so far, joined in file order.
struct Whole {
    survey: Survey,
    session: Session,
    intact: u64,
    next_seq: u64,
    boundary: Place,
}

impl Whole {
    fn add(&mut self, part: Part) {
        let survey = &mut self.survey;
        let gap = part.first.filter(|&(.., seq)| seq != self.next_seq);
        let flaws = part
            .flaw
            .into_iter()
            .chain(gap.map(|(place, line, _)| (place, line, Flaw::SequenceGap)));
        let flaw = flaws
            .filter(|(place, ..)| place.frame < self.intact)
            .min_by_key(|&(place, ..)| place);
        if let Some((_, line, flaw)) = flaw {
            let line = survey.lines + line;
            survey.flaw.get_or_insert(match flaw {
                Flaw::SharedHeaderFrame => Problem::SharedHeaderFrame,
                Flaw::BadRow => Problem::BadRow { line },
                Flaw::SequenceGap => Problem::SequenceGap { line },
            });
        }
        let embedded = self.session.version >= row::EMBEDDED_STREAM_VERSION;
        for (boundary, message, findings) in part.affected {
            if message.frame < self.intact {
                let first = if embedded {
                    message
                } else {
                    boundary.unwrap_or(self.boundary)
                };
                survey.affected.push(Affected { first, message });
                survey.findings.extend(findings);
            }
        }
        for (model, count) in part.messages {
            *survey.messages.entry(model).or_default() += count;
        }
        survey.bytes += part.bytes;
        survey.lines += part.lines;
        survey.torn |= part.torn;
        self.session.title = part.title.or(self.session.title.take());
        self.next_seq = part.next_seq.unwrap_or(self.next_seq);
        self.boundary = part.boundary.unwrap_or(self.boundary);
    }
}
