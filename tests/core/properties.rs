//! What holds for any text. The seed is fixed, so a failure repeats.

use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::logs::{Cleaner, clean_bytes};
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::response::marker::without;
use dsh_stream_guard::response::repair::repair;
use proptest::prelude::*;

use crate::streaming::{is_well_formed, stream};
use crate::texts::{any_kind, loop_of_lines, mixed_text, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_result_depends_on_the_split(
        text in mixed_text(), kind in any_kind(),
        sizes in prop::collection::vec(prop_oneof![1..8usize, 1..6000usize], 1..6),
    ) {
        let whole = stream(&text, kind, &[usize::MAX]);
        prop_assert_eq!(&stream(&text, kind, &[1]), &whole);
        prop_assert_eq!(&stream(&text, kind, &sizes), &whole);
    }

    #[test]
    fn a_cut_and_a_sample_never_split_a_character(text in mixed_text(), kind in any_kind()) {
        if let (shown, Some(found)) = stream(&text, kind, &[3]) {
            prop_assert!(found.cut <= found.at && found.at <= shown.len());
            prop_assert!(is_well_formed(&shown[..found.cut]));
            prop_assert!(is_well_formed(&found.sample));
            prop_assert!((1..=200).contains(&found.sample.len()));
        }
    }

    #[test]
    fn a_repair_only_removes_and_leaves_nothing_to_repair(text in mixed_text(), kind in any_kind()) {
        let settings = Settings::default();
        if let Some(repaired) = repair(&text, kind, &settings) {
            let mut original = text.iter();
            prop_assert!(repaired.text.iter().all(|kept| original.any(|unit| unit == kept)));
            prop_assert!(is_well_formed(&repaired.text));
            prop_assert!(repair(&repaired.text, kind, &settings).is_none());
        }
    }

    #[test]
    fn a_cut_in_an_answer_keeps_every_line_that_has_no_other_copy(text in loop_of_lines()) {
        if let (shown, Some(found)) = stream(&text, Kind::Text, &[5]) {
            let read = String::from_utf16_lossy(&shown[..found.at]);
            let finished = &read[..read.rfind('\n').unwrap_or(0)];
            let kept = String::from_utf16_lossy(&shown[..found.cut]);
            prop_assert_eq!(first_lost(finished, &kept), None, "by {}", found.rule);
        }
    }

    #[test]
    fn markers_give_a_second_clean_nothing_to_do(text in loop_of_lines()) {
        let clean = |bytes: &[u8]| clean_bytes(bytes, &Cleaner::default()).unwrap();
        let once = clean(String::from_utf16_lossy(&text).as_bytes());
        prop_assert_eq!(String::from_utf8(clean(&once)), String::from_utf8(once));
    }

    #[test]
    fn a_repair_of_an_answer_keeps_a_copy_of_every_line(text in loop_of_lines()) {
        if let Some(repaired) = repair(&text, Kind::Text, &Settings::default()) {
            let [original, kept] = [&text, &repaired.text].map(|it| String::from_utf16_lossy(it));
            prop_assert_eq!(first_lost(&original, &kept), None);
            prop_assert_eq!(without(&repaired.shown, &repaired.loops), repaired.text);
        }
    }
}

/// The first line of `original` that `kept` lacks.
fn first_lost<'a>(original: &'a str, kept: &str) -> Option<&'a str> {
    original
        .lines()
        .find(|line| !kept.contains(&format!("{line}\n")))
}
