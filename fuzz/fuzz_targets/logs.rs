#![no_main]

use dsh_stream_guard::logs::survey::{Expect, survey};
use dsh_stream_guard::logs::{Cleaner, clean_bytes};
use dsh_stream_guard_fuzz::sample::{add_conversation, compressed, rows};
use dsh_stream_guard_fuzz::text;
use libfuzzer_sys::arbitrary::{self, Arbitrary};

/// Where, how many bytes go, and which come in their place.
type Edit<'a> = (u16, u8, &'a [u8]);

/// Random bytes would never get past the header, so the input is a valid log and the damage done to it.
#[derive(Debug, Arbitrary)]
struct Input<'a> {
    version: u8,
    delta: u8,
    /// 0 leaves the log uncompressed.
    rows_a_frame: u8,
    /// Steps that hold the answers again, as what the model is told and what it writes.
    conversations: u8,
    row_edits: Vec<(u8, Edit<'a>)>,
    file_edits: Vec<Edit<'a>>,
    answers: [&'a [u8]; 2],
}

fn apply(bytes: &mut Vec<u8>, &(at, len, new): &Edit) {
    let start = usize::from(at) % (bytes.len() + 1);
    let end = bytes.len().min(start + usize::from(len));
    bytes.splice(start..end, new.iter().copied());
}

fn log(input: &Input) -> Vec<u8> {
    let answers = input
        .answers
        .map(|answer| String::from_utf16_lossy(&text(answer, 800)));
    let mut rows = rows(
        (input.version % 5).into(),
        &answers,
        4 + usize::from(input.delta),
    );
    for _ in 0..input.conversations % 8 {
        add_conversation(&mut rows, &answers[0], &answers[1]);
    }
    for (index, edit) in &input.row_edits {
        let index = usize::from(*index) % rows.len();
        let mut row = rows[index].clone().into_bytes();
        apply(&mut row, edit);
        rows[index] = String::from_utf8_lossy(&row).into();
    }
    let mut log = match input.rows_a_frame % 8 {
        0 => rows.concat().into_bytes(),
        batch => compressed(&rows, batch.into()),
    };
    for edit in &input.file_edits {
        apply(&mut log, edit);
    }
    log
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (log, cleaner) = (log(&input), Cleaner::default());
    let read = |log| survey(log, Expect::Anything, &cleaner.settings).unwrap();
    let cleaned = match clean_bytes(&log, &cleaner) {
        Ok(cleaned) => cleaned,
        Err(problem) => {
            let damaged = !input.row_edits.is_empty() || !input.file_edits.is_empty();
            return assert!(damaged, "a valid log is refused: {problem:?}");
        }
    };
    let (before, after) = (read(&log[..]), read(&cleaned[..]));
    assert!(after.flaw.is_none(), "{:?}", after.flaw);
    assert!(after.findings.is_empty(), "{:?}", after.findings);
    if before.session.is_some() {
        assert_eq!((before.lines, before.torn), (after.lines, after.torn));
    }
});
