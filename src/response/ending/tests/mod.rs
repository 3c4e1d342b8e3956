//! The two tables hold one answer to a line, with `\n` for a line break.

use proptest::prelude::*;

const ANNOUNCING: &str = include_str!("announcing.txt");
const STANDING: &str = include_str!("standing.txt");

fn announces(answer: &str) -> bool {
    super::announces(&Vec::from_iter(answer.encode_utf16()))
}

/// The answers of `table` that are not judged as `expected`, as they are or with other white space.
fn misjudged(table: &str, expected: bool) -> Vec<String> {
    let answers = table.lines().map(|line| line.replace("\\n", "\n"));
    let is_right = |answer: &str| {
        let windows = format!("\u{feff}{answer}\n\n").replace('\n', "\r\n");
        announces(answer) == expected && announces(&windows) == expected
    };
    answers.filter(|answer| !is_right(answer)).collect()
}

#[test]
fn announcements_are_found() {
    assert_eq!(misjudged(ANNOUNCING, true), [""; 0]);
}

#[test]
fn finished_answers_stand() {
    assert_eq!(misjudged(STANDING, false), [""; 0]);
}

#[test]
fn a_blank_answer_announces_nothing() {
    assert!(!["", " \n", "**", ":", "。"].into_iter().any(announces));
}

#[test]
fn an_announcement_may_follow_a_fence_that_opened_before_the_tail() {
    let code = "let total = total + 1\n".repeat(200);
    assert!(announces(&format!("```js\n{code}```\n\nLet me run it.")));
    assert!(!announces(&format!("{code}```py\nfor row in rows:")));
}

#[test]
fn a_sentence_without_a_subject_stands_after_a_long_answer() {
    let guide = "这个选项决定缓存保留多久。".repeat(30);
    assert!(!announces(&format!("{guide}接下来修改配置。")));
    assert!(announces(&format!("{guide}接下来我来修改配置。")));
}

proptest! {
    #[test]
    fn only_the_tail_is_read(lead in "(?s).{0,40}", end in "(let me |我来|check|改了|ing| so |[ ,:。`“”\n😀]){0,12}") {
        let tail = "Some text.\n".repeat(200) + &end;
        prop_assert_eq!(announces(&(lead + &tail)), announces(&tail));
    }
}
