use proptest::prelude::*;
use serde_json::json;

use super::*;

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn streamed(json: &[u16], size: usize) -> Option<Box<Fault>> {
    let mut watch = ArgumentWatch::default();
    let mut faults: Vec<_> = json.chunks(size).flat_map(|it| watch.push(it)).collect();
    faults.extend(watch.finish());
    assert!(faults.len() <= 1, "a call has one fault at most");
    faults.pop()
}

/// The fault of these arguments, which must be the same however they are split.
fn fault(json: &str) -> Option<Box<Fault>> {
    let json = units(json);
    let whole = examine(&json);
    for size in [1, 7] {
        assert_eq!(streamed(&json, size), whole, "in deltas of {size}");
    }
    whole
}

fn rule(json: &str) -> Option<&'static str> {
    fault(json).map(|fault| fault.rule)
}

fn write(content: &str) -> String {
    json!({ "path": "notes/out.txt", "content": content }).to_string()
}

fn lines(count: usize, line: impl FnMut(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// Numbers below `limit`, in no order.
fn dice(limit: usize) -> impl FnMut() -> usize {
    let mut state = 1u64;
    move || {
        state = state * 48_271 % 0x7fff_ffff;
        state as usize % limit
    }
}

/// Text that never repeats.
fn prose(length: usize) -> String {
    let mut roll = dice(32);
    let letters = b"abcdefghijklmnopqrstuvwxyz     \n";
    (0..length).map(|_| char::from(letters[roll()])).collect()
}

fn ascii_only(json: &str) -> String {
    let escape = |unit: u16| match unit {
        ..0x80 => char::from(unit as u8).to_string(),
        _ => format!("\\u{unit:04X}"),
    };
    json.encode_utf16().map(escape).collect()
}

#[test]
fn a_cycle_in_a_value_is_reported_within_8000_units() {
    let (paragraph, page) = (prose(700), prose(2_300));
    let wide_row = format!("[{}0],\n", "0, ".repeat(99));
    let cycles = [
        "    // check the result once more\n",
        "然后再检查一遍配置。",
        "a",
        "\n",
        "\"\\",
        "0, ",
        "😀",
        &wide_row,
        &paragraph,
        &page,
    ];
    for cycle in cycles {
        for lead in [0, 1_111, 2_600, 40_001] {
            let healthy = prose(lead).to_uppercase();
            let start = write(&healthy).len();
            let found = fault(&write(
                &(healthy + &cycle.repeat(12_000 / cycle.chars().count())),
            ));
            let found = found.unwrap_or_else(|| panic!("missed {cycle:?} after {lead}"));
            assert_eq!(found.rule, "arguments:cycle");
            assert!(
                found.at - start <= 8_000,
                "{cycle:?} took {}",
                found.at - start
            );
            let sample = String::from_utf16(&found.sample).unwrap();
            assert!(
                !sample.is_empty() && cycle.repeat(2).contains(&sample),
                "{sample:?}"
            );
        }
    }
}

#[test]
fn a_cycle_in_the_structure_is_reported_within_8000_units() {
    let cycles = [
        " ",
        "\n\t",
        "1,",
        "[",
        "\"a\",",
        "{\"id\":1,\"tag\":\"x\"},",
        "\"\"",
    ];
    for cycle in cycles {
        let found = fault(&format!("{{\"items\":[{}", cycle.repeat(9_000))).expect(cycle);
        assert_eq!(found.rule, "arguments:cycle");
        assert!(found.at <= 8_000, "{cycle:?} took {}", found.at);
    }
}

#[test]
fn a_long_period_is_reported_after_a_few_copies() {
    for period in [3_000, 6_000, 16_000] {
        let found = fault(&write(&prose(period).repeat(8))).unwrap();
        assert_eq!(found.rule, "arguments:cycle");
        assert!((3 * period..5 * period).contains(&found.at), "{}", found.at);
    }
}

#[test]
fn one_comment_600_times_is_a_cycle_however_short() {
    for comment in [
        "# x\n",
        "// TODO\r\n",
        "// 待办\n\n",
        "// Done.\n",
        "/* set up the cache */\n",
    ] {
        let found = fault(&write(&format!("let a = 1\n{}", comment.repeat(600)))).expect(comment);
        assert_eq!(found.rule, "arguments:cycle");
        assert_eq!(
            String::from_utf16_lossy(&found.sample).trim(),
            comment.trim()
        );
    }
}

#[test]
fn a_cycle_has_one_alphabet_wherever_it_begins() {
    let cycle = lines(30, |n| format!("row {}, kept\n", n * 37));
    for lead in [0, 77, 1_111] {
        let found = fault(&write(&(prose(lead).to_uppercase() + &cycle.repeat(30)))).unwrap();
        assert_eq!(String::from_iter(found.alphabet), "0123456789ekoprtw");
    }
}

#[test]
fn a_pool_of_phrases_is_reported() {
    let english = [
        "Let me check. ",
        "Wait. ",
        "That is right.\n",
        "Once more! ",
        "OK. ",
    ];
    let chinese = ["再看一下。", "等等！", "没错。\n", "应该可以了。", "继续。"];
    for pool in [english, chinese] {
        let mut roll = dice(pool.len());
        let found = fault(&write(&lines(12_000, |_| pool[roll()].into()))).unwrap();
        assert_eq!(found.rule, "arguments:pool");
        assert!(found.at < 45_000, "{}", found.at);
    }
}

#[test]
fn a_counter_without_end_is_reported() {
    let in_value = write(&lines(9_000, |n| format!("print(\"step {n} done\")\n")));
    let in_structure = format!("{{\"ids\":[{}", lines(40_000, |n| format!("{n},")));
    for json in [in_value, in_structure] {
        let found = fault(&json).unwrap();
        assert_eq!(found.rule, "arguments:runaway");
        assert!(found.at < 200_000, "{}", found.at);
    }
}

#[test]
fn honest_repetition_passes() {
    let seed = |n| {
        format!(
            "INSERT INTO users (id, name, mail, role) VALUES ({n}, 'user{n}', 'user{n}@example.com', 'member');\n"
        )
    };
    let matrix = |size: usize| format!("  [{}0],\n", "0, ".repeat(size - 1)).repeat(size);
    let mut bit = dice(2);
    let files = [
        ("300 seed rows", lines(300, seed)),
        ("1,000 seed rows", lines(1_000, seed)),
        (
            "sed lines",
            lines(400, |n| {
                format!("sed -i '{n}s/old_name/new_name/' src/app.py\n")
            }),
        ),
        ("a zero matrix", matrix(40)),
        ("1,024 zeros", "0x00, ".repeat(1_024)),
        ("a zero to a line", "0\n".repeat(2_000)),
        ("a null to a line", "  null,\n".repeat(600)),
        ("padding", "nop\n".repeat(1_024)),
        (
            "a Go board",
            ". . . . . . . . . . . . . . . . . . .\n".repeat(19),
        ),
        ("a tile map", format!("#{}#\n", ".".repeat(78)).repeat(60)),
        (
            "random bits",
            lines(30_000, |n| {
                format!("{}.0{}", bit(), if n % 50 == 49 { '\n' } else { ',' })
            }),
        ),
        (
            "a line 100 times on request",
            "I will not push to main on a Friday.\n".repeat(100),
        ),
        ("two copies of a long text", prose(15_000).repeat(2)),
        ("a very long file", prose(300_000)),
    ];
    for (name, content) in files {
        assert_eq!(rule(&write(&content)), None, "{name}");
    }
}

#[test]
fn an_edit_may_repeat_its_old_text() {
    let old = lines(900, |n| {
        format!("const field{n} = read(source, 'field{n}') ?? fallback\n")
    });
    let edit = json!({ "old_string": old, "new_string": old + "done()\n" });
    assert_eq!(rule(&edit.to_string()), None);
}

#[test]
fn escapes_are_no_evidence() {
    let honest = write(&"这一行是占位文字😀".repeat(300));
    assert_eq!(rule(&ascii_only(&honest)), None);

    let looping = write(&"这一行是占位文字😀\n".repeat(900));
    let [plain, escaped] = [fault(&looping), fault(&ascii_only(&looping))].map(Option::unwrap);
    assert_eq!((plain.rule, plain.sample), (escaped.rule, escaped.sample));
}

#[test]
fn broken_json_is_read_as_far_as_it_goes() {
    for json in [
        "",
        "{",
        "not JSON \\",
        r#"{"a":"b\"#,
        r#"{"a":"\u4e"#,
        r#"{"a":"\u4e"}"#,
        r#""\x""#,
    ] {
        assert_eq!(rule(json), None, "{json}");
    }
    for cycle in [r"\u00", r"\q", "raw\n"] {
        let json = format!("{{\"a\":\"{}", cycle.repeat(9_000));
        assert_eq!(rule(&json), Some("arguments:cycle"), "{cycle}");
    }
}

proptest! {
    #[test]
    fn strings_decode_as_a_json_parser_reads_them(text in "(?s).{0,60}", size in 1..9usize) {
        let json = units(&ascii_only(&json!(text).to_string()));
        let mut watch = ArgumentWatch::default();
        for delta in json.chunks(size) {
            watch.push(delta);
        }
        prop_assert_eq!(watch.window.since(0), units(&format!("\"{text}\"")));
    }
}

const CLOSERS: &str = "</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>";
const OPENERS: &str = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"read\">\n<｜DSML｜parameter name=\"path\" string=\"true\">";

#[test]
fn a_value_that_ends_in_closers_is_reported() {
    for lead in ["done()\n".into(), prose(70_000)] {
        let complete = write(&format!("{lead}{CLOSERS}"));
        let cut_off = complete.trim_end_matches(['"', '}']);
        let not_last = json!({ "edits": [{ "text": lead + CLOSERS }], "path": "a" }).to_string();
        for json in [&complete, &ascii_only(&complete), cut_off, &not_last] {
            let found = fault(json).unwrap();
            assert_eq!(found.rule, "arguments:closers");
            assert_eq!(found.sample, units(CLOSERS));
        }
    }
}

#[test]
fn a_leak_after_a_whole_call_or_a_pattern_is_reported() {
    let calls = [
        write(&format!("{OPENERS}a.txt{CLOSERS}\n{CLOSERS}")),
        json!({ "pattern": format!("TODO{CLOSERS}") }).to_string(),
        json!({ "old_string": "a", "new_string": format!("b{CLOSERS}") }).to_string(),
    ];
    for json in calls {
        assert_eq!(rule(&json), Some("arguments:closers"), "{json}");
    }
}

#[test]
fn markup_that_is_meant_passes() {
    let leak = format!("done()\n{CLOSERS}");
    let calls = [
        write(&format!("{OPENERS}a.txt{CLOSERS}")),
        write(&format!(
            "{}{OPENERS}{}{CLOSERS}\n",
            prose(40_000),
            prose(9_000)
        )),
        write(&format!("const LEAK = `{CLOSERS}`\n")),
        write("<target>\n  <parameter>1</parameter>\n</target>"),
        json!({ "command": "grep -rn '</｜DSML｜invoke>' logs" }).to_string(),
        json!({ "pattern": CLOSERS }).to_string(),
        json!({ "old_string": leak, "new_string": "done()\n" }).to_string(),
        json!({ "oldText": leak, "newText": leak.replace("done", "end") }).to_string(),
    ];
    for json in calls {
        assert_eq!(rule(&json), None, "{json:.300}");
    }
}
