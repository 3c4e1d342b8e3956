mod properties;
mod sample;

use std::io::{self, Cursor, Read};

use super::rewrite::Rewritten;
use super::survey::{Expect, survey};
use super::verify::verify;
use super::{Cleaner, MAX_ROW_BYTES, Problem, clean_bytes};
use crate::options::Settings;
use sample::{
    LEAK, REFRAIN, add_conversation, compressed, decompressed, frame, frames, looping, rows,
    spellings,
};

fn clean(log: impl AsRef<[u8]>) -> Result<Vec<u8>, Problem> {
    clean_bytes(log.as_ref(), &Cleaner::default())
}

fn clean_text(log: &str) -> String {
    String::from_utf8(clean(log).unwrap()).unwrap()
}

#[test]
fn frames_without_an_affected_row_keep_their_bytes() {
    let log = compressed(&rows(4, &["Fine.".into(), looping(), "Done.".into()], 4), 2);
    let cleaned = clean(&log).unwrap();
    let (old, new) = (frames(&log), frames(&cleaned));
    let same: Vec<_> = old.iter().zip(&new).map(|(old, new)| old == new).collect();
    assert_eq!(same, [true, true, false, true]);
    const CHECKSUM_FLAG: u8 = 4;
    assert_ne!(new[2][4] & CHECKSUM_FLAG, 0);
}

#[test]
fn a_torn_last_frame_is_kept_wherever_it_ends() {
    for version in [0, 4] {
        let rows = rows(version, &[looping(), LEAK.into()], 64);
        let first_message = rows
            .iter()
            .position(|row| row.contains("assistant/message"))
            .unwrap();
        let (whole, last) = rows.split_at(first_message + 1);
        let (whole, last) = (compressed(whole, 3), frame(&last.concat()));
        let expected = clean(&whole).unwrap();
        assert_ne!(expected, whole);
        for torn in (1..last.len()).map(|length| &last[..length]) {
            assert_eq!(
                clean([&whole, torn].concat()).unwrap(),
                [&expected, torn].concat()
            );
        }
    }
}

#[test]
fn a_torn_last_row_is_kept_wherever_it_ends() {
    let whole = rows(0, &[looping()], 64).concat();
    let last = r#"{"type":"user/message","seq":99,"data":{"text":"继续"}}"#.as_bytes();
    for torn in (1..last.len()).map(|length| &last[..length]) {
        let expected = [&clean(&whole).unwrap(), torn].concat();
        assert_eq!(clean([whole.as_bytes(), torn].concat()).unwrap(), expected);
    }
}

#[test]
fn a_log_of_many_batches_is_cleaned_as_its_messages_are() {
    let answers: Vec<_> = (0..120)
        .map(|n| {
            if n % 3 == 0 {
                format!("Step {n}.")
            } else {
                looping()
            }
        })
        .collect();
    let expected: Vec<_> = answers
        .iter()
        .map(|answer| [(); 3].map(|()| clean_text(answer)))
        .collect();
    for (version, batch) in [(0, 5), (0, 100_000), (4, 7)] {
        let cleaned = clean(compressed(&rows(version, &answers, 3), batch)).unwrap();
        assert!(
            spellings(&decompressed(&cleaned)) == expected,
            "v{version}, {batch} rows a frame"
        );
    }
}

#[test]
fn damage_is_refused_and_named() {
    let rows = rows(4, &[looping(), "Done.".into()], 8);
    let with = |at: usize, row: &str| {
        [&rows[..at].concat(), row, &rows[at + 1..].concat()]
            .concat()
            .into_bytes()
    };
    let header = frame(&rows[0]);
    let mut bad_checksum = compressed(&rows, 9);
    *bad_checksum.last_mut().unwrap() ^= 1;
    let half_a_row = [header.clone(), frame(&rows[1][..9]), frame(&rows[1][9..])].concat();
    let bad_frame = format!("BadFrame({})", header.len());
    let cases = [
        (bad_checksum, bad_frame.as_str()),
        (half_a_row, &bad_frame),
        (frame(&rows.concat()), "SharedHeaderFrame"),
        (
            with(3, "{\"type\":\"step/start\",\"seq\":2,}\n"),
            "BadRow { line: 4 }",
        ),
        (with(3, ""), "SequenceGap { line: 4 }"),
        (with(0, ""), "NoHeader"),
        (with(0, &rows[0].replace('4', "5")), "UnknownVersion(5)"),
        (
            with(2, &rows[2].replacen(r#""text","#, r#""reasoning","#, 1)),
            "StreamMismatch(1)",
        ),
        (b"\x89PNG\0".to_vec(), "NotText"),
    ];
    for (log, expected) in cases {
        assert_eq!(format!("{:?}", clean(log).unwrap_err()), expected);
    }
}

#[test]
fn an_endless_row_is_refused_at_the_limit() {
    let header = rows(4, &[], 1).concat();
    let mut endless = io::repeat(b'x').take(u64::MAX);
    let found = survey(
        header.as_bytes().chain(&mut endless),
        Expect::Log,
        &Settings::default(),
    )
    .unwrap();
    assert!(matches!(found.flaw, Some(Problem::TooLong)));
    assert!(u64::MAX - endless.limit() < (MAX_ROW_BYTES + (1 << 20)) as u64);
}

#[test]
fn chunks_of_a_failed_attempt_are_not_those_of_the_message() {
    let log = rows(0, &[LEAK.into(), format!("Reading.\n{LEAK}")], 999);
    // The first step's message and the second step's start become other events, as when a request is retried.
    let log = log.concat().replacen("assistant/message", "llm/retry", 1);
    let log = log.replace(r#""step/start","seq":4"#, r#""llm/retry-started","seq":4"#);
    let cleaned = clean_text(&log);
    let changed = log
        .lines()
        .zip(cleaned.lines())
        .map(|(old, new)| old != new);
    assert_eq!(
        Vec::from_iter(changed),
        [&[false; 6][..], &[true; 3]].concat()
    );
}

#[test]
fn markup_that_a_clean_takes_out_of_a_report_excuses_none_after_it() {
    let mut log = rows(4, &[], 8);
    let flood = "<｜DSML｜tool_calls>".repeat(38) + ",\"dt";
    (0..2).for_each(|_| add_conversation(&mut log, "Go on.", &flood));
    let cleaned = clean_text(&log.concat());
    assert_eq!(clean_text(&cleaned), cleaned);
}

#[test]
fn reads_the_early_form_of_a_v0_message() {
    let early = |log: &str| {
        log.replace(r#""message":{"content""#, r#""provenance":{},"content""#)
            .replace("]}},\"source", "]},\"source")
    };
    let log = rows(0, &[looping()], 8).concat();
    assert_eq!(clean_text(&early(&log)), early(&clean_text(&log)));
    assert!(early(&log).contains("provenance") && clean_text(&log) != log);
}

#[test]
fn line_endings_and_byte_order_marks_count_for_nothing_and_are_kept() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    let text = format!("{}\n{LEAK}", looping());
    let log = rows(0, std::slice::from_ref(&text), 8);
    for input in [&text, &log.concat(), &log.join("\n")] {
        let cleaned = clean_text(input);
        assert!(!cleaned.contains("DSML"));
        for form in forms {
            assert_eq!(clean(form(input)).unwrap(), form(&cleaned));
        }
    }
    assert_eq!(
        clean_text(&text.replace('\n', "\r")),
        clean_text(&text).replace('\n', "\r")
    );
    assert_eq!(
        clean_text(&looping()),
        format!(
            "The install fails.\n{REFRAIN}\n[1716 characters removed]\n\nSo the mirror is stale."
        )
    );
}

#[test]
fn reading_back_catches_every_wrong_write() {
    let rows = rows(4, &["One.".into(), "Two.".into()], 8);
    let (header, middle, last) = (
        frame(&rows[0]),
        frame(&rows[1..3].concat()),
        frame(&rows[3..].concat()),
    );
    let passes = |new_middle: &[u8], new_last: &[u8]| {
        let start = header.len() as u64;
        let stretch = Rewritten {
            old: start..start + middle.len() as u64,
            new_bytes: new_middle.len() as u64,
        };
        let old = [&header[..], &middle, &last].concat();
        let new = [&header, new_middle, new_last].concat();
        verify(Cursor::new(old), Cursor::new(new), &[stretch]).is_ok()
    };
    let edited = |from, to| frame(&rows[1..3].concat().replace(from, to));
    assert!(passes(&edited("One.", "1."), &last));
    let wrong_middles = [
        edited("One.", "\""),
        edited("\"seq\":1", "\"seq\":2"),
        frame(&rows[1]),
        [frame(&rows[1]), frame(&rows[2])].concat(),
        middle[..middle.len() - 1].to_vec(),
    ];
    assert!(!wrong_middles.iter().any(|wrong| passes(wrong, &last)));
    assert!(!passes(&middle, &last[1..]) && !passes(&middle, &[&last[..], &[0]].concat()));
}
