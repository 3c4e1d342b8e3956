//! What is left of a complete block, and what a user's word lets through.

use dsh_stream_guard::detect::Detector;
use dsh_stream_guard::guard::Guard;
use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::logs::{Cleaner, clean_bytes};
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::response::repair::repair;
use dsh_stream_guard::units;

const LINE: &str = "Let me read the lock file once more.\n";

fn repaired(text: &str, kind: Kind) -> Option<String> {
    let repair = repair(&units::of(text), kind, &Settings::default());
    repair.map(|it| String::from_utf16_lossy(&it.text))
}

fn numbered(count: usize, rest: &str) -> String {
    String::from_iter((1..=count).map(|n| format!("Parcel {n} {rest}\n")))
}

#[test]
fn a_runaway_whose_lines_differ_stays_in_an_answer_and_goes_from_reasoning() {
    let text = numbered(600, "is still waiting at the depot.");
    assert_eq!(repaired(&text, Kind::Text), None);
    assert!(repaired(&text, Kind::Reasoning).is_some_and(|it| it.len() < 100));
}

#[test]
fn the_text_that_many_records_share_stays_in_each() {
    let body = format!(
        "is held.\n{LINE}It can be collected from the depot on any weekday.\nBring the card that was left."
    );
    assert_eq!(repaired(&numbered(300, &body), Kind::Text), None);
}

#[test]
fn lines_between_and_after_the_copies_are_kept() {
    let [one, other] = ["The port is 8080.\n", "The user is admin.\n"];
    let text = [LINE.repeat(30), one.into(), LINE.repeat(30), other.into()].concat();
    let kept = repaired(&text, Kind::Text).unwrap();
    assert_eq!(kept.replace(LINE, ""), [one, other].concat());
    assert!(
        kept.starts_with(LINE) && kept.matches(LINE).count() <= 2,
        "{kept}"
    );
}

#[test]
fn clean_leaves_a_marker_where_it_cut_an_answer() {
    let text = LINE.repeat(11) + "Done.\n";
    let cleaned = clean_bytes(text.as_bytes(), &Cleaner::default()).unwrap();
    let expected = format!("{LINE}\n[370 characters removed]\n\nDone.\n");
    assert_eq!(String::from_utf8_lossy(&cleaned), expected);
}

#[test]
fn a_loop_that_breaks_off_in_a_sentence_is_still_running() {
    let running = units::of(&(LINE.repeat(6) + "Let me"));
    let ended = units::of(&(LINE.repeat(6) + "Done."));
    let mut detector = Detector::new(&Settings::default(), Kind::Text).unwrap();
    let found = detector.push(&running).unwrap();
    assert_eq!(found.end(&running), running.len());
    assert_eq!(found.end(&ended), 6 * LINE.len());
}

#[test]
fn an_allowed_repetition_passes_up_to_a_generous_bound() {
    let settings = Settings {
        allowed: vec![LINE.trim().into()],
        ..Settings::default()
    };
    let is_cut = |text: String| {
        let mut detector = Detector::new(&settings, Kind::Text).unwrap();
        detector.push(&units::of(&text)).is_some()
    };
    assert!(!is_cut(LINE.repeat(250_000 / LINE.len())));
    assert!(is_cut(LINE.repeat(260_000 / LINE.len())));
    assert!(is_cut("Something else comes again and again.\n".repeat(5)));
}

#[test]
fn the_end_of_the_text_is_known_with_every_rule_off() {
    let text = units::of(&numbered(9000, "arrived."));
    let mut guard = Guard::new(&Settings::default().only("none"), Kind::Text);
    guard.push(&text, &mut Vec::new());
    guard.finish(&mut Vec::new());
    assert!(guard.recent().len() >= 2048 && text.ends_with(guard.recent()));
}
