//! Parses the rows of one batch and checks their order. It needs nothing from other batches, so they run in parallel.

use super::Problem;
use super::deltas::drop_deltas;
use super::reader::{Batch, Place};
use super::row::{self, Body, Row};

/// What one batch holds. Lines are counted from the batch's start.
#[derive(Default)]
pub struct Part<'a> {
    pub bytes: u64,
    pub lines: u64,
    /// The rows that matter to the conversation.
    pub rows: Vec<(Place, Row<'a>)>,
    pub next_seq: Option<u64>,
    pub torn: bool,
    /// The place, line and `seq` of the first event.
    first: Option<(Place, u64, u64)>,
    flaw: Option<(Place, u64, Flaw)>,
}

#[derive(Clone, Copy)]
enum Flaw {
    SharedHeaderFrame,
    BadRow,
    SequenceGap,
}

impl<'a> Part<'a> {
    pub fn of(batch: &'a mut Batch, header: Place) -> Self {
        let mut part = Self {
            bytes: batch.bytes.len() as u64,
            ..Self::default()
        };
        for (place, line) in batch.rows_mut() {
            let (line, deltas) = drop_deltas(line);
            part.lines += 1;
            let json = simdutf8::basic::from_utf8(line).ok().map(row::trimmed);
            if place <= header || json == Some("") {
                continue;
            }
            if place.frame == header.frame {
                part.note(place, Flaw::SharedHeaderFrame);
            }
            match json.and_then(Row::parse) {
                Some(row) => part.add(place, row, deltas),
                None if line.ends_with(b"\n") => part.note(place, Flaw::BadRow),
                None => part.torn = true,
            }
        }
        part
    }

    /// The first damage, given the `seq` that should come first and the number of lines before this batch.
    pub fn flaw(&self, expected_seq: u64, earlier_lines: u64) -> Option<(Place, Problem)> {
        let gap = self.first.filter(|&(.., seq)| seq != expected_seq);
        let gap = gap.map(|(place, line, _)| (place, line, Flaw::SequenceGap));
        let (place, line, flaw) = self
            .flaw
            .into_iter()
            .chain(gap)
            .min_by_key(|&(place, ..)| place)?;
        let line = earlier_lines + line;
        let problem = match flaw {
            Flaw::SharedHeaderFrame => Problem::SharedHeaderFrame,
            Flaw::BadRow => Problem::BadRow { line },
            Flaw::SequenceGap => Problem::SequenceGap { line },
        };
        Some((place, problem))
    }

    fn note(&mut self, place: Place, flaw: Flaw) {
        self.flaw.get_or_insert((place, self.lines, flaw));
    }

    fn add(&mut self, place: Place, row: Row<'a>, dropped_deltas: u64) {
        // Only deltas that are rows of their own use up sequence numbers.
        let events = row.events
            + if matches!(row.body, Body::Stream) {
                dropped_deltas
            } else {
                0
            };
        self.first.get_or_insert((place, self.lines, row.seq));
        let expected = self.next_seq.replace(row.seq.saturating_add(events));
        if expected.is_some_and(|expected| expected != row.seq) {
            self.note(place, Flaw::SequenceGap);
        }
        if !matches!(row.body, Body::Stream | Body::Other) {
            self.rows.push((place, row));
        }
    }
}
