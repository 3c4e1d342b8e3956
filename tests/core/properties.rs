//! What holds for any text. The seed is fixed, so a failure repeats.

use dsh_stream_guard::detect::Loop;
use dsh_stream_guard::guard::{Guard, Kind};
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::repair::repair;
use proptest::prelude::*;

use crate::texts::{mixed_text, seeded};

/// The text that is shown and the first loop, with deltas of these sizes in turn.
fn stream(text: &[u16], sizes: &[usize]) -> (Vec<u16>, Option<Box<Loop>>) {
    let mut guard = Guard::new(&Settings::default());
    let (mut shown, mut buffer, mut first) = (Vec::new(), Vec::new(), None);
    let (mut rest, mut sizes) = (text, sizes.iter().cycle());
    while !rest.is_empty() {
        let delta = rest.split_off(..rest.len().min(*sizes.next().unwrap()));
        shown.extend_from_slice(guard.push(delta.unwrap(), &mut buffer));
        first = first.or(guard.take_loop());
    }
    guard.finish(&mut buffer);
    shown.extend(buffer);
    (shown, first.or(guard.take_loop()))
}

fn is_well_formed(text: &[u16]) -> bool {
    String::from_utf16(text).is_ok()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_result_depends_on_the_split(
        text in mixed_text(),
        sizes in prop::collection::vec(prop_oneof![1..8usize, 1..6000usize], 1..6),
    ) {
        let whole = stream(&text, &[usize::MAX]);
        prop_assert_eq!(&stream(&text, &[1]), &whole);
        prop_assert_eq!(&stream(&text, &sizes), &whole);
    }

    #[test]
    fn a_cut_and_a_sample_never_split_a_character(text in mixed_text()) {
        if let (shown, Some(found)) = stream(&text, &[3]) {
            prop_assert!(found.cut <= found.at && found.at <= shown.len());
            prop_assert!(is_well_formed(&shown[..found.cut]));
            prop_assert!(is_well_formed(&found.sample));
            prop_assert!((1..=200).contains(&found.sample.len()));
        }
    }

    #[test]
    fn a_repair_only_removes_and_leaves_nothing_to_repair(text in mixed_text()) {
        let settings = Settings::default();
        if let Some(repaired) = repair(&text, Kind::Text, &settings) {
            let mut original = text.iter();
            prop_assert!(repaired.text.iter().all(|kept| original.any(|unit| unit == kept)));
            prop_assert!(is_well_formed(&repaired.text));
            prop_assert!(repair(&repaired.text, Kind::Text, &settings).is_none());
        }
    }
}
