//! What holds for every input. The seed is fixed, so a run is repeatable.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::harness::{Outcome, PIECES, check_in, check_settled, context, units};
use super::{CALL, MARKER, call_with};

fn check(input: &[u16], sizes: &[usize]) -> Outcome {
    check_in(&context(), input, sizes)
}

fn sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(1..40_usize, 1..8)
}

/// Up to 40 of the pieces that pass `wanted`.
fn soup(wanted: fn(&str) -> bool) -> impl Strategy<Value = String> {
    let pieces = Vec::from_iter(PIECES.iter().copied().filter(|piece| wanted(piece)));
    vec(select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

/// The same, with some units replaced by surrogate halves.
fn torn_soup() -> impl Strategy<Value = Vec<u16>> {
    let halves = vec((0..600_usize, 0xDBFE..0xDC02_u16), 0..3);
    (soup(|_| true), halves).prop_map(|(text, halves)| {
        let mut text = units(&text);
        for (at, half) in halves {
            text.get_mut(at).into_iter().for_each(|unit| *unit = half);
        }
        text
    })
}

/// Whether no tag can be put together from such pieces.
fn is_harmless(piece: &str) -> bool {
    let signs = [
        "DS",
        "｜",
        "‖",
        "think",
        "parameter",
        "run",
        "<|",
        "minimax",
    ];
    !signs.iter().any(|sign| piece.contains(sign))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_split_changes_nothing(input in torn_soup(), sizes in sizes()) {
        prop_assert_eq!(check(&input, &sizes).all, input);
    }

    #[test]
    fn text_without_markup_comes_out_identical(text in soup(is_harmless), sizes in sizes()) {
        prop_assert_eq!(check(&units(&text), &sizes).shown, units(&text));
    }

    #[test]
    fn a_closed_fence_comes_out_identical(code in soup(|piece| !piece.contains('~')), sizes in sizes()) {
        let text = units(&format!("~~~\n{code}\n~~~\n"));
        prop_assert_eq!(check(&text, &sizes).shown, text);
    }

    #[test]
    fn removing_markup_creates_none(input in torn_soup()) {
        check_settled(&context(), &input, &check(&input, &[]));
    }

    #[test]
    fn parsed_values_are_exact(
        values in btree_map("[a-z_]{1,8}", soup(|piece| !["DS", "｜", "‖", "<|", "minimax"].iter().any(|sign| piece.contains(sign))), 1..4),
        sizes in sizes(),
    ) {
        let parameters: String = values
            .iter()
            .map(|(key, value)| format!("<§parameter name=\"{key}\" string=\"true\">{value}</§parameter>\n"))
            .collect();
        let call = CALL.replace(CALL.lines().nth(2).unwrap(), &parameters);
        let outcome = check(&units(&call.replace('§', MARKER)), &sizes);
        prop_assert!(outcome.shown.is_empty() && outcome.report.recoverable);
        prop_assert_eq!(&values, &serde_json::from_str(&outcome.report.calls[0].arguments).unwrap());
    }
}

#[test]
fn a_lone_surrogate_in_a_value_is_escaped() {
    let mut input = units(&call_with("?").replace('§', MARKER));
    *input.iter_mut().find(|unit| **unit == 0x3F).unwrap() = 0xD83D;
    let report = check(&input, &[]).report;
    assert_eq!(report.calls[0].arguments, r#"{"pattern":"\ud83d"}"#);
}
