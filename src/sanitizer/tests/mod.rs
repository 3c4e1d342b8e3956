//! Cases are written once, with what must be removed between `⟦` and `⟧`, and `§` for the marker.

mod caps;
mod dialects;
mod examples;
mod harness;
mod kept;
mod leaks;
mod mentions;
mod properties;
mod search;
mod sequels;

use super::{Context, Report};
use harness::{check_in, context, run_in, units};

const MARKER: &str = "｜DSML｜";
/// One whole V4 call.
const CALL: &str = "<§tool_calls>\n<§invoke name=\"grep\">\n<§parameter name=\"pattern\" string=\"true\">TODO</§parameter>\n</§invoke>\n</§tool_calls>";

/// Checks a case whole, unit by unit and at seeded cuts, and returns its report.
#[track_caller]
fn verify(case: &str) -> Report {
    verify_in(&context(), case)
}

#[track_caller]
fn verify_in(context: &Context, case: &str) -> Report {
    let case = case.replace('§', MARKER);
    let input = units(&case.replace(['⟦', '⟧'], ""));
    let visible: String = case.split(['⟦', '⟧']).step_by(2).collect();
    let next = |seed: &usize| Some((seed * 75 + 74) % 65537);
    let seeds = std::iter::successors(Some(input.len()), next);
    let sizes: Vec<_> = seeds.map(|seed| 1 + seed % 13).take(32).collect();
    let outcome = check_in(context, &input, &sizes);
    let shown = String::from_utf16_lossy(&outcome.shown);
    assert!(shown == visible, "{case:.600}\n-- shows --\n{shown:.600}");
    let again = run_in(context, &outcome.shown, &[]);
    assert!(
        again.hidden.is_empty(),
        "a second pass changes {shown:.600}"
    );
    outcome.report
}

/// Checks that each case comes out as it went in, with both kinds of line ending.
#[track_caller]
fn assert_kept(cases: &[impl AsRef<str>]) {
    for case in cases.iter().map(AsRef::as_ref) {
        assert_eq!(verify(case), Report::default());
        assert_eq!(verify(&case.replace('\n', "\r\n")), Report::default());
    }
}

/// Each call as `name{arguments}`.
fn calls(report: &Report) -> Vec<String> {
    let calls = report.calls.iter();
    calls
        .map(|call| format!("{}{}", call.name, call.arguments))
        .collect()
}

/// [`CALL`] with another value.
fn call_with(value: &str) -> String {
    CALL.replace("TODO", value)
}
