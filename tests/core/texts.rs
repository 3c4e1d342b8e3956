//! Random text that sets off every rule.

use dsh_stream_guard::kind::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn piece() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => "([a-z]{1,8} ){1,9}[a-z]{2,6}[.,]?( |\n|\n\n|\r\n)",
        4 => "[好执行开始写现在就做文件检查一二三十]{1,14}[。，]?\n?",
        2 => "[😀𠀀𠀁a。]{1,9}",
        1 => "[ \n\t]{1,5}|[-=*|#>`~<0-9 ]{1,8}",
        1 => "\n(```|~~~|- |> |\\| )[a-z]{0,3}\n?",
        1 => "</?｜DSML｜(invoke|tool_calls|parameter)( name=\"a\")?>\n?|</think>",
    ]
}

/// A few pieces: once, in a cycle, shuffled, or with a counter.
fn stretch() -> impl Strategy<Value = String> {
    let order = prop::collection::vec(any::<prop::sample::Index>(), 1..250);
    (prop::collection::vec(piece(), 1..7), order, 0..5).prop_map(|(pieces, order, shape)| {
        let copy = pieces.concat();
        match shape {
            0 => copy.repeat(order.len()),
            1 => order.iter().map(|at| at.get(&pieces).as_str()).collect(),
            2 => (0..order.len()).map(|n| format!("{n}{copy}")).collect(),
            _ => copy,
        }
    })
}

pub fn any_kind() -> impl Strategy<Value = Kind> {
    prop::sample::select(&[Kind::Text, Kind::Reasoning])
}

/// Lines that come in a cycle, shuffled or numbered, with lines that come once among them.
pub fn loop_of_lines() -> impl Strategy<Value = Vec<u16>> {
    let line = "([a-z]{2,7} ){0,8}[a-z]{2,6}\\.|[好执行开始写现在就做]{1,14}。";
    let order = prop::collection::vec((any::<prop::sample::Index>(), 0..1000), 20..700);
    let odd_lines_in_1000 = prop::sample::select(&[0, 5, 30, 150, 1000]);
    (
        prop::collection::vec(line, 1..7),
        order,
        any::<bool>(),
        odd_lines_in_1000,
    )
        .prop_map(|(lines, order, is_shuffled, odd)| {
            let text = order.iter().enumerate().map(|(n, (which, roll))| {
                let line = if is_shuffled {
                    which.get(&lines)
                } else {
                    &lines[n % lines.len()]
                };
                if *roll < odd {
                    format!("{n} {line}\n")
                } else {
                    format!("{line}\n")
                }
            });
            String::from_iter(text).encode_utf16().collect()
        })
}

pub fn mixed_text() -> impl Strategy<Value = Vec<u16>> {
    prop::collection::vec(stretch(), 1..6).prop_map(|all| all.concat().encode_utf16().collect())
}
