//! The first pass over a file: checks every row, and examines all that a model wrote.
//!
//! A log is read in waves of a few batches. While the next wave is decompressed, this one is parsed on all cores,
//! followed in order as a conversation, and then examined on all cores.

use std::collections::BTreeMap;
use std::io::Read;

use ahash::AHashSet;
use rayon::prelude::*;

use super::conversation::Conversation;
use super::finding::Finding;
use super::part::Part;
use super::piece::{Affected, Examined, FaultyCall};
use super::reader::{Batch, Ending, Place, Reader};
use super::row::{self, Header};
use super::stretches::StuckStretch;
use super::{MAX_ROW_BYTES, Problem, encoding, memory, text};
use crate::json::Literal;
use crate::options::Settings;

/// A wave ends with the batch that reaches this size.
const WAVE_BYTES: usize = 1 << 20;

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
    /// What a clean takes out.
    pub findings: Vec<Finding>,
    pub calls: Vec<FaultyCall>,
    pub stuck: Vec<StuckStretch>,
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
    let mut surveyor = Surveyor {
        survey: Survey::default(),
        conversation: Conversation::new(session.version, header, settings),
        header,
        next_seq: 0,
        flaw: None,
        examined: Vec::new(),
    };
    let mut wave = vec![first];
    while !wave.is_empty() {
        let (added, next) = rayon::join(
            || surveyor.add(&mut wave, settings),
            || next_wave(&mut reader),
        );
        added?;
        reader.reuse(std::mem::replace(&mut wave, next));
    }
    Ok(surveyor.finish(session, reader.ending()))
}

fn next_wave(reader: &mut Reader<impl Read>) -> Vec<Batch> {
    let (mut wave, mut bytes) = (Vec::new(), 0);
    while bytes < WAVE_BYTES
        && let Some(batch) = reader.next()
    {
        bytes += batch.bytes.len();
        wave.push(batch);
    }
    wave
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
    let mut rows = batch
        .rows()
        .map(|(place, line)| (place, str::from_utf8(line).map(row::trimmed)));
    let Some((place, Ok(json))) = rows.find(|(_, json)| *json != Ok("")) else {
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
        memory::append(&mut bytes, &batch.bytes)?;
        if bytes.len() > MAX_ROW_BYTES {
            return Err(Problem::TooLong);
        }
    }
    if let Some(flaw) = rest.ending().flaw {
        return Err(flaw);
    }
    let _room = memory::room_to_repair(bytes.len())?;
    let findings = text::findings(&bytes, settings)?;
    Ok(Survey {
        findings,
        bytes: bytes.len() as u64,
        ..Survey::default()
    })
}

/// What is known of a log so far.
struct Surveyor {
    survey: Survey,
    conversation: Conversation,
    header: Place,
    next_seq: u64,
    flaw: Option<(Place, Problem)>,
    examined: Vec<Examined>,
}

impl Surveyor {
    fn add(&mut self, wave: &mut [Batch], settings: &Settings) -> Result<(), Problem> {
        let parts: Vec<_> = wave
            .par_iter_mut()
            .map(|batch| Part::of(batch, self.header))
            .collect();
        let mut pieces = Vec::new();
        for part in parts {
            self.flaw = self
                .flaw
                .take()
                .or(part.flaw(self.next_seq, self.survey.lines));
            self.next_seq = part.next_seq.unwrap_or(self.next_seq);
            self.survey.bytes += part.bytes;
            self.survey.lines += part.lines;
            self.survey.torn |= part.torn;
            for (place, row) in part.rows {
                self.conversation.follow(place, row, &mut pieces)?;
            }
        }
        let examined = pieces
            .into_par_iter()
            .filter_map(|piece| piece.examine(settings).transpose());
        self.examined
            .extend(examined.collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// Only now is it known which rows came from a torn frame. Those are neither damage nor to be cleaned.
    fn finish(self, session: Session, ending: Ending) -> Survey {
        let is_intact = |place: Place| place.frame < ending.intact;
        let flaw = self.flaw.filter(|&(place, _)| is_intact(place));
        let mut survey = Survey {
            session: Some(Session {
                title: self.conversation.title,
                ..session
            }),
            stuck: self.conversation.stretches.finish(),
            messages: self.conversation.messages,
            torn: self.survey.torn || ending.torn,
            flaw: ending.flaw.or(flaw.map(|(_, problem)| problem)),
            ..self.survey
        };
        let mut listed = AHashSet::new();
        for piece in self.examined {
            if !is_intact(piece.rows.message) {
                break;
            }
            survey.calls.extend(piece.calls);
            if !piece.findings.is_empty() {
                survey.affected.push(piece.rows);
                if piece.id.is_none_or(|id| listed.insert(id)) {
                    survey.findings.extend(piece.findings);
                }
            }
        }
        // One row of the inbox can hold several reports.
        survey.affected.dedup_by_key(|rows| rows.message);
        // In v0 and v1 a report can arrive among the chunks of a response, whose rows then have to include it.
        for later in (1..survey.affected.len()).rev() {
            let first = survey.affected[later].first;
            let rows = &mut survey.affected[later - 1];
            rows.first = rows.first.min(first);
        }
        survey
    }
}
