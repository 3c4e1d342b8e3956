//! What holds for any text. The seed is fixed, so a failure repeats.

use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::response::repair::repair;
use proptest::prelude::*;

use crate::streaming::{is_well_formed, stream};
use crate::texts::{mixed_text, seeded};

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
