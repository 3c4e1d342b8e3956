//! The second pass over a file: writes it again with the affected messages mended.
//!
//! Rows stay in the frames that they were in, so the header keeps its own. Frames without an affected row, and a
//! torn last frame, are copied without being decoded.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use zstd::stream::raw::{CParameter, Encoder};
use zstd::stream::zio::Writer;

use super::piece::Affected;
use super::reader::{Place, Reader};
use super::{Cleaner, MAX_ROW_BYTES, Problem, edit, encoding, memory};

/// A run of frames that were written anew.
pub struct Rewritten {
    /// Where they are in the source.
    pub old: Range<u64>,
    pub new_bytes: u64,
}

/// `affected` comes from a survey of the log `source`, which is not in UTF-16 and has no flaw.
pub fn rewrite(
    mut source: impl Read + Seek,
    output: &mut (impl Write + Seek),
    affected: &[Affected],
    cleaner: &Cleaner,
) -> Result<Vec<Rewritten>, Problem> {
    source.rewind()?;
    let (mut rewritten, mut copied) = (Vec::new(), 0);
    for neighbours in affected.chunk_by(|one, next| next.first.frame <= one.message.frame) {
        let start = neighbours[0].first.frame;
        let untouched = start.checked_sub(copied).ok_or(Problem::Changing)?;
        io::copy(&mut source.by_ref().take(untouched), output)?;
        let written = output.stream_position()?;
        let reader = Reader::new(&mut source, start)?.in_small_batches();
        copied = rewrite_frames(reader, output, neighbours, cleaner)?;
        rewritten.push(Rewritten {
            old: start..copied,
            new_bytes: output.stream_position()? - written,
        });
        source.seek(SeekFrom::Start(copied))?;
    }
    io::copy(&mut source, output)?;
    Ok(rewritten)
}

/// Rewrites the frames from the reader's first to that of the last message. Returns the file offset after them.
fn rewrite_frames(
    mut reader: Reader<impl Read>,
    output: &mut impl Write,
    messages: &[Affected],
    cleaner: &Cleaner,
) -> Result<u64, Problem> {
    let last_frame = messages.last().map_or(0, |last| last.message.frame);
    let mut messages = messages.iter().peekable();
    let mut frames = Frames {
        output,
        compressed: reader.is_compressed(),
        open: None,
    };
    let mut held = Held::default();
    let mut next_frame = None;
    'rows: for batch in &mut reader {
        for (place, row) in batch.rows() {
            if place.frame > last_frame {
                next_frame = Some(place.frame);
                break 'rows;
            }
            if messages.peek().is_none_or(|next| place < next.first) {
                frames.write(place.frame, row)?;
                continue;
            }
            held.add(place, row)?;
            if let Some(message) = messages.next_if(|next| place == next.message) {
                let cleaner = Cleaner {
                    settings: message.apply_to(&cleaner.settings),
                    ..cleaner.clone()
                };
                held.mend(&cleaner)?;
                if messages.peek().is_none_or(|next| next.first >= place) {
                    std::mem::take(&mut held).write_into(&mut frames)?;
                }
            }
        }
    }
    frames.close()?;
    let ending = reader.ending();
    match ending.flaw {
        Some(flaw) => Err(flaw),
        None if messages.peek().is_some() => Err(Problem::Changing),
        None => Ok(next_frame.unwrap_or(ending.intact)),
    }
}

/// The rows of one response, kept until its message has been read.
#[derive(Default)]
struct Held {
    rows: Vec<u8>,
    frames: Vec<u64>,
}

impl Held {
    fn add(&mut self, place: Place, row: &[u8]) -> Result<(), Problem> {
        if self.rows.len() > MAX_ROW_BYTES {
            return Err(Problem::TooLong);
        }
        memory::append(&mut self.rows, row)?;
        self.frames.push(place.frame);
        Ok(())
    }

    /// Mends the message in the last row.
    fn mend(&mut self, cleaner: &Cleaner) -> Result<(), Problem> {
        let _room = memory::room_to_repair(self.rows.len())?;
        self.rows = edit::mend(encoding::as_text(&self.rows)?, cleaner)?.into_bytes();
        Ok(())
    }

    fn write_into(self, frames: &mut Frames<impl Write>) -> io::Result<()> {
        let rows = self.rows.split_inclusive(|&byte| byte == b'\n');
        self.frames
            .into_iter()
            .zip(rows)
            .try_for_each(|(frame, row)| frames.write(frame, row))
    }
}

/// Writes rows, starting a new frame wherever the source did.
struct Frames<'a, W> {
    output: &'a mut W,
    compressed: bool,
    /// The source's offset of the frame being written, and its encoder.
    open: Option<(u64, Writer<Vec<u8>, Encoder<'static>>)>,
}

impl<W: Write> Frames<'_, W> {
    fn write(&mut self, frame: u64, row: &[u8]) -> io::Result<()> {
        if !self.compressed {
            return self.output.write_all(row);
        }
        let mut writer = match self.open.take() {
            Some((open, writer)) if open == frame => writer,
            Some((_, writer)) => Writer::new(Vec::new(), self.end_frame(writer)?),
            None => {
                let mut encoder = Encoder::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.set_parameter(CParameter::ChecksumFlag(true))?;
                Writer::new(Vec::new(), encoder)
            }
        };
        writer.write_all(row)?;
        self.output
            .write_all(&std::mem::take(writer.writer_mut()))?;
        self.open = Some((frame, writer));
        Ok(())
    }

    /// Returns the encoder, which is costly to make and ready for another frame.
    fn end_frame(
        &mut self,
        mut writer: Writer<Vec<u8>, Encoder<'static>>,
    ) -> io::Result<Encoder<'static>> {
        writer.finish()?;
        let (rest, encoder) = writer.into_inner();
        self.output.write_all(&rest)?;
        Ok(encoder)
    }

    fn close(mut self) -> io::Result<()> {
        self.open
            .take()
            .map_or(Ok(()), |(_, writer)| self.end_frame(writer).map(drop))
    }
}
