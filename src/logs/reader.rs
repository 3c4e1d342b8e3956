//! Streams a log, plain or a series of zstd frames, as batches of whole rows.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use memchr::{memchr, memrchr};
use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer};

use super::{Problem, memory};

/// The limit on one row, and on any input that has to be held whole.
pub const MAX_ROW_BYTES: usize = 128 << 20;

/// Enough work to be worth handing to another core, and little enough to stay in its cache.
const BATCH_BYTES: usize = 256 << 10;
const SMALL_BATCH_BYTES: usize = 16 << 10;
const STEP_BYTES: usize = 64 << 10;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// Where a row starts. In a plain log each row counts as a frame of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The file offset of the row's frame.
    pub frame: u64,
    /// Decoded bytes of that frame before the row.
    within: u64,
}

#[derive(Default)]
pub struct Batch {
    pub bytes: Vec<u8>,
    compressed: bool,
    /// Offsets into `bytes` at which the place is known: the start, and each frame's start.
    marks: Vec<(usize, Place)>,
}

impl Batch {
    /// Each row with its line ending, which only the last row of a plain log can lack.
    pub fn rows(&self) -> impl Iterator<Item = (Place, &[u8])> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = Some(&self.bytes[start..]).filter(|rest| !rest.is_empty())?;
            let row = memchr(b'\n', rest).map_or(rest, |newline| &rest[..=newline]);
            let place = self.place_at(start);
            start += row.len();
            Some((place, row))
        })
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = (Place, &mut [u8])> {
        let lengths = Vec::from_iter(self.rows().map(|(place, row)| (place, row.len())));
        let mut rest = &mut self.bytes[..];
        lengths
            .into_iter()
            .map_while(move |(place, length)| Some((place, rest.split_off_mut(..length)?)))
    }

    fn place_at(&self, offset: usize) -> Place {
        let (start, mut place) =
            self.marks[self.marks.partition_point(|&(start, _)| start <= offset) - 1];
        let moving = if self.compressed {
            &mut place.within
        } else {
            &mut place.frame
        };
        *moving += (offset - start) as u64;
        place
    }
}

pub struct Reader<R> {
    input: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    decoder: Option<Decoder<'static>>,
    /// The file offset of the next byte of `input`.
    position: u64,
    /// The file offset after the last whole frame.
    intact: u64,
    batch: Batch,
    batch_bytes: usize,
    /// The buffers of finished batches, for reuse.
    spare: Vec<Vec<u8>>,
    /// How much of `batch` is whole rows.
    whole: usize,
    ended: bool,
    flaw: Option<Problem>,
}

/// How the input ended. Rows at or past `intact` come from a torn or damaged frame.
pub struct Ending {
    pub intact: u64,
    pub torn: bool,
    pub flaw: Option<Problem>,
}

impl<R: Read> Reader<R> {
    /// `input` stands at the start of a frame, `position` bytes into the file.
    pub fn new(mut input: R, position: u64) -> io::Result<Self> {
        let mut magic = Vec::new();
        input.by_ref().take(4).read_to_end(&mut magic)?;
        let compressed = magic == ZSTD_MAGIC;
        let marks = vec![(
            0,
            Place {
                frame: position,
                within: 0,
            },
        )];
        Ok(Self {
            input: BufReader::with_capacity(STEP_BYTES, Cursor::new(magic).chain(input)),
            decoder: compressed.then(Decoder::new).transpose()?,
            position,
            intact: position,
            batch: Batch {
                bytes: Vec::with_capacity(BATCH_BYTES + STEP_BYTES),
                compressed,
                marks,
            },
            batch_bytes: BATCH_BYTES,
            spare: Vec::new(),
            whole: 0,
            ended: false,
            flaw: None,
        })
    }

    /// For a caller that stops soon, so that little is decoded in vain.
    pub fn in_small_batches(self) -> Self {
        Self {
            batch_bytes: SMALL_BATCH_BYTES,
            ..self
        }
    }

    /// Takes batches back. Fresh memory for each would cost a page fault for every page.
    pub fn reuse(&mut self, batches: Vec<Batch>) {
        let buffers = batches.into_iter().map(|batch| batch.bytes);
        self.spare
            .extend(buffers.filter(|bytes| bytes.capacity() <= 4 * BATCH_BYTES));
    }

    pub fn is_compressed(&self) -> bool {
        self.decoder.is_some()
    }

    pub fn ending(self) -> Ending {
        let torn = self.flaw.is_none() && self.intact < self.position;
        Ending {
            intact: self.intact,
            torn,
            flaw: self.flaw,
        }
    }

    /// Adds some bytes to the batch, or finds the end of the input.
    fn step(&mut self) -> Result<(), Problem> {
        let input = self.input.fill_buf()?;
        let bytes = &mut self.batch.bytes;
        let before = bytes.len();
        let (consumed, ends_frame) = match &mut self.decoder {
            Some(decoder) => {
                memory::reserve(bytes, STEP_BYTES)?;
                let mut source = InBuffer::around(input);
                let wanted = decoder.run(&mut source, &mut OutBuffer::around_pos(bytes, before));
                (
                    source.pos,
                    wanted.map_err(|_| Problem::BadFrame(self.intact))? == 0,
                )
            }
            None => {
                memory::append(bytes, input)?;
                (input.len(), false)
            }
        };
        let fresh = &bytes[before..];
        self.ended = input.is_empty() && fresh.is_empty();
        self.input.consume(consumed);
        self.position += consumed as u64;

        if before - self.whole + memchr(b'\n', fresh).unwrap_or(fresh.len()) > MAX_ROW_BYTES {
            return Err(Problem::TooLong);
        }
        if let Some(newline) = memrchr(b'\n', fresh) {
            self.whole = before + newline + 1;
        }
        if self.decoder.is_none() {
            self.intact = self.position;
            if self.ended {
                self.whole = bytes.len();
            }
        } else if ends_frame {
            if self.whole < bytes.len() {
                return Err(Problem::BadFrame(self.intact));
            }
            self.intact = self.position;
            self.batch.marks.pop_if(|(start, _)| *start == self.whole);
            self.batch.marks.push((
                self.whole,
                Place {
                    frame: self.intact,
                    within: 0,
                },
            ));
        }
        Ok(())
    }
}

/// The length of a log without the torn frame or row at its end, if it has one.
pub fn finished_bytes(log: impl Read) -> Result<u64, Problem> {
    let mut reader = Reader::new(log, 0)?;
    let mut torn_row = None;
    for batch in &mut reader {
        let last = batch.rows().last().filter(|(_, row)| !row.ends_with(b"\n"));
        torn_row = last.map(|(place, _)| place.frame);
    }
    let ending = reader.ending();
    ending
        .flaw
        .map_or(Ok(torn_row.unwrap_or(ending.intact)), Err)
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        while !self.ended && self.whole < self.batch_bytes {
            if let Err(flaw) = self.step() {
                (self.flaw, self.ended) = (Some(flaw), true);
            }
        }
        let whole = Some(std::mem::take(&mut self.whole)).filter(|&whole| whole > 0)?;
        let capacity = if self.ended {
            0
        } else {
            self.batch_bytes + STEP_BYTES
        };
        let mut bytes = self
            .spare
            .pop()
            .unwrap_or_else(|| Vec::with_capacity(capacity));
        bytes.clear();
        let mut rest = Batch {
            bytes,
            compressed: self.batch.compressed,
            marks: vec![(0, self.batch.place_at(whole))],
        };
        if !self.ended
            && let Err(flaw) = memory::append(&mut rest.bytes, &self.batch.bytes[whole..])
        {
            (self.flaw, self.ended) = (Some(flaw), true);
        }
        self.batch.bytes.truncate(whole);
        Some(std::mem::replace(&mut self.batch, rest))
    }
}
