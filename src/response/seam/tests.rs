use super::*;

const STEPS: &str = "To move the service:\n1. Stop the old server.\n2. Copy the data folder.\n3. Point the name at the new host.\n";
const COPY: &str = "Let me check that once more.\n";
const FOUR: &str = "4. Start the new server.";

fn interrupted(text: &str, by: &str) -> Interrupted {
    let (text, repeated) = (units::of(text), units::of(&COPY.repeat(3)[5..]));
    let by = match by {
        "loop" => Interruption::Loop {
            repeated: &repeated,
            streamed: &text,
        },
        "limit" => Interruption::TokenLimit,
        _ => Interruption::Pause,
    };
    Interrupted::new(text.clone(), &by)
}

fn joined(text: &str, by: &str, next: &str) -> String {
    String::from_utf16_lossy(&interrupted(text, by).join(&units::of(next)))
}

/// What a reader has who gets `next` one unit at a time.
fn streamed(text: &str, by: &str, next: &str) -> String {
    let (earlier, next) = (interrupted(text, by), units::of(next));
    let seam = (1..=next.len())
        .find_map(|end| Seam::find(&earlier, &next[..end], end == next.len()))
        .unwrap();
    text.to_owned() + &String::from_utf16_lossy(&earlier.to_stream(&seam, &next))
}

#[track_caller]
fn check(text: &str, by: &str, next: &str, expected: &str) {
    assert_eq!(joined(text, by, next), expected);
    assert_eq!(streamed(text, by, next), expected);
}

#[test]
fn an_answer_that_carries_on_follows_the_kept_text() {
    check(STEPS, "pause", FOUR, &format!("{STEPS}{FOUR}"));
    check(
        "The port is 8080.",
        "pause",
        "Done.",
        "The port is 8080.\n\nDone.",
    );
    check(
        "端口是 8080。\n",
        "pause",
        "\n\n已改好。",
        "端口是 8080。\n\n已改好。",
    );
}

#[test]
fn an_answer_that_starts_over_is_there_once() {
    let whole = format!("{STEPS}{FOUR}");
    check(STEPS, "pause", &whole, &whole);
    check(
        "The port is 8080.",
        "pause",
        "The port is 8080.",
        "The port is 8080.",
    );
    check(
        "端口是 8080。",
        "pause",
        "端口是 8080。已改好。",
        "端口是 8080。已改好。",
    );
    let looped = format!("{STEPS}{COPY}");
    assert_eq!(joined(&looped, "loop", &whole), whole);
    assert_eq!(
        streamed(&looped, "loop", &whole),
        format!("{looped}\n{FOUR}")
    );
    let sorry = format!("Sorry, once more.\n\n{whole}");
    assert_eq!(joined(&looped, "loop", &sorry), sorry);
    assert_eq!(
        streamed(&looped, "loop", &sorry),
        format!("{looped}\n{FOUR}")
    );
}

#[test]
fn a_reworded_start_replaces_the_old_one() {
    let reworded = format!("{STEPS}{FOUR}").replace("To move the", "How to move the");
    assert_eq!(joined(STEPS, "pause", &reworded), reworded);
}

#[test]
fn a_start_that_is_cut_shorter_loses_nothing() {
    check(STEPS, "pause", &STEPS[..70], STEPS);
}

#[test]
fn repeated_last_lines_are_dropped() {
    let again = format!("3. Point the name at the new host.\n{FOUR}");
    check(STEPS, "pause", &again, &format!("{STEPS}{FOUR}"));
}

#[test]
fn text_that_only_looks_like_a_repeat_stays() {
    let letter = |name| {
        format!(
            "Dear families of class three,\nThe trip is on Friday.\nPlease sign for {name}.\n\n"
        )
    };
    let (first, rest) = (
        ["Ann", "Bo"].map(letter).concat(),
        ["Cy", "Di", "Ed"].map(letter).concat(),
    );
    check(&first, "pause", &rest, &format!("{first}{rest}"));
    check(
        "Go to step 1",
        "pause",
        "Go to step 10.",
        "Go to step 1\n\nGo to step 10.",
    );
    let zeros = "0, 0, 0, 0, 0, 0\n".repeat(3);
    let matrix = format!("The matrix:\n{zeros}");
    check(&matrix, "limit", &zeros, &format!("{matrix}{zeros}"));
}

#[test]
fn halves_meet_at_the_token_limit() {
    for (first, second, whole) in [
        (
            "It reads the conf",
            "ig first.",
            "It reads the config first.",
        ),
        (
            "It reads the conf",
            "It reads the config first.",
            "It reads the config first.",
        ),
        (
            "So it reads the conf",
            "reads the config first.",
            "So it reads the config first.",
        ),
        ("先读取配", "置文件。", "先读取配置文件。"),
        ("It is read.", "Then written.", "It is read. Then written."),
        ("1. Stop it.", "2. Copy it.", "1. Stop it.\n2. Copy it."),
        ("See example.", "com now.", "See example.com now."),
    ] {
        check(first, "limit", second, whole);
    }
}

#[test]
fn an_open_fence_stays_one_fence() {
    let first = "Here:\n```js\nconst port = 8080\n";
    let whole = format!("{first}listen(port)\n```\nDone.");
    for by in ["pause", "limit"] {
        for next in [
            "listen(port)\n```\nDone.",
            "```js\nlisten(port)\n```\nDone.",
            "```\nlisten(port)\n```\nDone.",
            "```js\nconst port = 8080\nlisten(port)\n```\nDone.",
            "Continuing:\n\n```js\nlisten(port)\n```\nDone.",
            "接着上面：\n```js\nlisten(port)\n```\nDone.",
            &whole,
        ] {
            check(first, by, next, &whole);
        }
    }
    check(
        "```py\nf(a, ",
        "limit",
        "```py\nf(a, b)\n```",
        "```py\nf(a, b)\n```",
    );
    check(
        "```py\nf(a)",
        "limit",
        "```\nDone.",
        "```py\nf(a)\n```\nDone.",
    );
}

#[test]
fn a_fence_that_is_opened_again_is_no_fresh_start() {
    for (first, rest) in [
        (r#"{"port":8080,"hosts":["north","sou"#, r#"th","west"]}"#),
        ("#..#\n#.##\n#..#\n#.##\n#..#\n#.##\n", "####\n#..#\n####"),
    ] {
        for intro in ["", "好的：\n"] {
            let opening = format!("{intro}```json\n{first}");
            let next = format!("```json\n{rest}\n```\nThat is the whole file, as asked.");
            check(&opening, "limit", &next, &(opening.clone() + &next[8..]));
        }
    }
}

#[test]
fn a_fence_is_closed_before_something_else() {
    let first = "```js\nconst port = 8080\n";
    for next in [
        "That is all.",
        "The second file:\n```js\nrun()\n```",
        "```sh\nnode a.js\n```",
    ] {
        check(first, "pause", next, &format!("{first}```\n\n{next}"));
    }
}
