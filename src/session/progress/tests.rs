//! What only the Rust interface shows. The written runs are in `__test__/library/session-guard-runs.mjs`.

use proptest::prelude::*;

use super::*;

const OPTIONS: StuckOptions = StuckOptions {
    enabled: true,
    stop_after: 25,
};

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn call(progress: &mut Progress, arguments: &str, result: &str) -> Option<Action> {
    let call = Call {
        name: &units("tool"),
        arguments: &units(arguments),
        result: Some(&units(result)),
        is_error: false,
    };
    let stuck = progress.step(&Step {
        calls: &[call],
        ..Step::default()
    });
    stuck.map(|stuck| stuck.action)
}

#[test]
fn stale_steps_follow_the_stretch() {
    let mut progress = Progress::new(&OPTIONS);
    let counts = ["a", "a", "a", "b", "a", "b"].map(|name| {
        call(&mut progress, name, name);
        progress.stale_steps()
    });
    assert_eq!(counts, [0, 1, 2, 0, 1, 2]);
}

#[test]
fn new_options_apply_to_the_running_stretch() {
    let mut progress = Progress::new(&OPTIONS);
    for _ in 0..12 {
        call(&mut progress, "a", "a");
    }
    progress.set_options(&StuckOptions {
        stop_after: 10,
        ..OPTIONS
    });
    assert_eq!(call(&mut progress, "a", "a"), Some(Action::Stop));
    assert_eq!(progress.stale_steps(), 0);
}

#[test]
fn memory_keeps_the_recent_and_forgets_the_old() {
    let mut memory = memory::Memory::<8>::default();
    for step in 0..100 {
        assert_eq!(memory.see(memory::fingerprint(step), step), None);
    }
    assert_eq!(memory.see(memory::fingerprint(92usize), 100), Some(8));
    assert_eq!(memory.see(memory::fingerprint(83usize), 100), None);
}

#[test]
fn arguments_are_split_only_outside_their_values() {
    let cases: [(&str, &[&str]); 5] = [
        (
            r#" { "a" : 1 , "b":[{"c":2},3]} "#,
            &["1", r#"[{"c":2},3]"#],
        ),
        (r#"{"a:":"x\",\\","b":"}"}"#, &[r#""x\",\\""#, r#""}""#]),
        (r#"{"a":"never closed}"#, &[r#""never closed"#]),
        ("ls -l, please", &["ls -l, please"]),
        ("{}", &[]),
    ];
    for (arguments, expected) in cases {
        let arguments = units(arguments);
        let values = ask::members(&arguments)
            .into_iter()
            .map(|member| String::from_utf16_lossy(member.value));
        assert_eq!(Vec::from_iter(values), expected);
    }
}

proptest! {
    #[test]
    fn any_repeated_call_is_nudged_once_and_then_stopped(
        arguments in r#"[{}\[\]":,\\ a1好]{0,40}"#,
        result in prop::collection::vec(any::<u16>(), 0..300),
    ) {
        let call = Call { name: &[], arguments: &units(&arguments), result: Some(&result), is_error: false };
        let mut progress = Progress::new(&OPTIONS);
        let found = (0..26).filter_map(|_| progress.step(&Step { calls: &[call], ..Step::default() }));
        prop_assert_eq!(Vec::from_iter(found.map(|stuck| stuck.action)), [Action::Nudge, Action::Stop]);
    }
}
