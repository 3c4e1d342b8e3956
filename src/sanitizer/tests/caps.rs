//! Each cap, from both sides.

use super::harness::{Outcome, run, units};
use super::{CALL, MARKER, assert_kept, call_with, verify};
use crate::sanitizer::{
    Leak, MAX_DOUBT, MAX_HEARD, MAX_HELD, MAX_REMOVED, MAX_SEQUEL, MAX_TAG, MAX_WORDED, PATIENCE,
    Sanitizer,
};

fn marked(text: &str) -> Vec<u16> {
    units(&text.replace('§', MARKER))
}

/// The most units that were held at once, while `filler` followed `start` for twice the length of `cap`.
fn most_held(start: &str, filler: &str, cap: usize) -> usize {
    let input = marked(&format!(
        "{start}{}",
        filler.repeat(2 * cap / filler.chars().count())
    ));
    let (mut sanitizer, mut outcome) = (Sanitizer::default(), Outcome::default());
    let held = (1..=input.len()).map(|pushed| {
        sanitizer.push(&input[pushed - 1..pushed], &mut outcome);
        pushed - outcome.all.len()
    });
    held.max().unwrap()
}

#[test]
fn ordinary_text_is_not_held() {
    assert_eq!(most_held("普通文字 `code` ", "a > b\n```\n", 100), 0);
    assert!(most_held("", "a < b, <div> & ｜x ", 100) <= 2);
}

#[test]
fn every_wait_ends_at_its_cap() {
    let unclosed = CALL.replace("</§parameter>", "");
    let cases = [
        ("<invoke name=\"", "x", MAX_TAG),
        ("", "<", MAX_DOUBT),
        ("<function_calls>", "\n", MAX_DOUBT),
        ("<§tool_calls>", " ", MAX_DOUBT),
        ("a ` b </§invoke>", "x", MAX_DOUBT),
        ("a <§parameter name=\"k\">", "x", MAX_HEARD),
        (
            "<invoke name=\"a\">\n<parameter name=\"k\">",
            "x",
            MAX_DOUBT,
        ),
        ("<tool_call>{\"", "x", MAX_HEARD),
        ("", "</§invoke>\n", PATIENCE),
        ("<｜User｜>", "X", 256 + "<|User|>".len()),
        ("好。</think>", "字", MAX_SEQUEL + "</think>".len()),
        (CALL.split("TODO").next().unwrap(), "x", PATIENCE),
        ("<§tool_calls>\n<§invoke name=\"a\">\n", "x\n\n", MAX_HELD),
        ("```\ncode\n<§parameter name=\"k\">", "x", MAX_HELD),
        ("<§parameter name=\"k\">", "x\n\n", MAX_HEARD),
        ("    code</§invoke>", "\n", MAX_HELD),
        (&unclosed, "x", MAX_HELD),
    ];
    for (start, filler, cap) in cases {
        let held = most_held(start, filler, cap);
        assert!(held.abs_diff(cap) <= 1, "{held} units after {start}");
    }
}

#[test]
fn the_longest_tag() {
    let room = MAX_TAG - marked("<§invoke name=\"\">").len();
    let call = |len| CALL.replace("grep", &"n".repeat(len));
    assert_eq!(verify(&format!("⟦{}⟧", call(room))).calls.len(), 1);
    assert_eq!(verify(&format!("⟦{}⟧", call(room + 1))).calls.len(), 0);
}

#[test]
fn a_false_tag_that_reaches_the_cap_is_not_the_end_of_the_block() {
    let word = "x".repeat(MAX_TAG);
    verify(&format!("⟦<§tool_calls>⟧\n< | DSML | {word}\n\nMore."));
}

#[test]
fn a_false_tag_of_about_the_cap_hides_no_later_leak() {
    for len in MAX_TAG - 20..MAX_TAG + 5 {
        let word = "x".repeat(len);
        verify(&format!("< | DSML | {word}。\nDone.⟦</§invoke>⟧"));
        verify(&format!("<invoke name=\"{word}。\nDone.⟦</§invoke>⟧"));
    }
}

#[test]
fn the_longest_code_span() {
    let room = MAX_DOUBT - marked("</§invoke>`").len();
    verify(&format!("`a. </§invoke>{}`", "x".repeat(room)));
    verify(&format!("`a. ⟦</§invoke>⟧{}`", "X".repeat(room + 1)));
}

#[test]
fn the_longest_gap_and_lead() {
    let gap = " ".repeat(MAX_DOUBT - 1);
    verify(&format!("⟦<§tool_calls>{gap}</§tool_calls>⟧"));
    verify(&format!("⟦<§tool_calls>⟧{gap} ⟦</§tool_calls>⟧"));
    let lead = "<".repeat(MAX_DOUBT - 1);
    verify(&format!("⟦{lead}</§invoke>⟧"));
    verify(&format!("{lead}<⟦</§invoke>⟧\n⟦</§tool_calls>⟧"));
}

#[test]
fn an_open_fence_is_released_unchanged_at_the_cap() {
    let room = MAX_HELD - marked(&call_with("")).len() - 1;
    verify(&format!("```\ncode\n⟦{}⟧", call_with(&"x".repeat(room))));
    verify(&format!("```\ncode\n{}", call_with(&"x".repeat(room + 1))));
}

#[test]
fn a_value_of_any_length_is_hidden_and_kept_up_to_the_cap() {
    let room = MAX_REMOVED - marked(&call_with("")).len();
    for (len, calls) in [(room, 1), (room + 1, 0)] {
        let input = marked(&format!("{}Done.", call_with(&"x".repeat(len))));
        let Outcome { shown, report, .. } = run(&input, &[1000]);
        assert_eq!(shown, units("Done."));
        assert_eq!(report.removed.len(), MAX_REMOVED);
        assert_eq!(report.leak, Leak::InvokeBlock);
        assert_eq!(report.calls.len(), calls);
    }
}

#[test]
fn the_cap_on_removed_text_splits_no_character() {
    let opener = "<§parameter name=\"k\">";
    let value = "x".repeat(MAX_REMOVED - marked(opener).len() - 1);
    let report = run(&marked(&format!("{opener}{value}🙂")), &[]).report;
    assert_eq!(report.removed.len(), MAX_REMOVED - 1);
}

#[test]
fn past_the_hearings_that_read_words_a_doubtful_call_stays() {
    let talk = |mentions: usize| "Then <§invoke> comes.\n".repeat(mentions);
    let announced = "\nLet me search:\n";
    verify(&format!("{}{announced}⟦{CALL}⟧", talk(MAX_WORDED - 1)));
    assert_kept(&[
        format!("{}{announced}{CALL}", talk(MAX_WORDED)),
        format!("{}\nFor example:\n{CALL}", talk(MAX_WORDED)),
    ]);
    // Leaks do not make markup the subject, so there the call still goes.
    let leaks = "Done.⟦</think>⟧Next.\n".repeat(MAX_WORDED);
    verify(&format!("{leaks}{announced}⟦{CALL}⟧"));
}
