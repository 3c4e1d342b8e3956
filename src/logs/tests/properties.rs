//! What holds for every log. The seed is fixed, so a run is repeatable.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::sample::{
    LEAK, REFRAIN, add_conversation, compressed, decompressed, frames, rows, spellings,
};
use super::{Expect, clean, survey};
use crate::options::Settings;

fn answer() -> impl Strategy<Value = String> {
    let refrain = select(
        &[
            REFRAIN,
            "好的，我再检查一遍配置文件。😀",
            "ab",
            "</｜DSML｜invoke>",
        ][..],
    );
    let piece = prop_oneof![
        3 => "[a-z \"\\\\\n\t<`中文😀]{1,60}",
        2 => (refrain, 1..120_usize).prop_map(|(refrain, copies)| refrain.repeat(copies)),
        1 => (1..=LEAK.chars().count()).prop_map(|length| LEAK.chars().take(length).collect()),
        1 => Just(format!("\n{LEAK}\n")),
    ];
    vec(piece, 1..5).prop_map(|pieces| pieces.concat())
}

fn session() -> impl Strategy<Value = Vec<String>> {
    (0..=4_u64, vec(answer(), 1..4), 3..40_usize)
        .prop_map(|(version, answers, delta)| rows(version, &answers, delta))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_cleaned_log_still_parses(rows in session(), batch in 1..30_usize) {
        let log = compressed(&rows, batch);
        let cleaned = clean(&log).unwrap();
        let rows_by_frame = |log| Vec::from_iter(frames(log).into_iter().map(|it| decompressed(it).lines().count()));
        prop_assert_eq!(rows_by_frame(&cleaned), rows_by_frame(&log));
        let found = survey(&cleaned[..], Expect::Log, &Settings::default()).unwrap();
        prop_assert!(found.flaw.is_none() && !found.torn);
        for [deltas, end, content] in spellings(&decompressed(&cleaned)) {
            prop_assert!(deltas == content && end == content && !content.is_empty());
        }
        prop_assert_eq!(decompressed(&cleaned).into_bytes(), clean(rows.concat()).unwrap());
    }

    #[test]
    fn cleaning_again_changes_nothing(mut rows in session(), told in answer(), written in answer(), batch in 1..30_usize) {
        add_conversation(&mut rows, &told, &written);
        let cleaned = clean(compressed(&rows, batch)).unwrap();
        let found = survey(&cleaned[..], Expect::Log, &Settings::default()).unwrap();
        prop_assert!(found.findings.is_empty(), "{:?}", found.findings);
        prop_assert_eq!(clean(&cleaned).unwrap(), cleaned);
    }

    #[test]
    fn a_damaged_log_is_refused_or_keeps_every_row(rows in session(), at: Index, byte in b' '..=b'~') {
        let mut log = rows.concat().into_bytes();
        *at.get_mut(&mut log[rows[0].len()..]) = byte;
        if let Ok(cleaned) = clean(&log) {
            let count = |log: &[u8]| survey(log, Expect::Log, &Settings::default()).map(|it| (it.lines, it.flaw.is_some())).unwrap();
            prop_assert_eq!(count(&cleaned), count(&log));
        }
    }
}
