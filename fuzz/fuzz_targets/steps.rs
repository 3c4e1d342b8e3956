#![no_main]

use dsh_stream_guard::options::StuckOptions;
use dsh_stream_guard::session::progress::{Action, Call, Progress, Step, rule};
use dsh_stream_guard_fuzz::streaming::is_well_formed;
use dsh_stream_guard_fuzz::text;

/// A step's text, its reasoning and its calls, each made of texts that are picked by number, so that steps repeat.
type Picks = (u8, u8, [Option<(u8, u8, u8, bool)>; 2]);

libfuzzer_sys::fuzz_target!(|input: (u8, [&[u8]; 6], Vec<Picks>)| {
    let texts = input.1.map(|bytes| text(bytes, 3_000));
    let pick = |number: u8| &texts[usize::from(number) % texts.len()][..];
    let all_well_formed = texts.iter().all(|text| is_well_formed(text));
    let stop_after = usize::from(input.0 % 32);
    let mut progress = Progress::new(&StuckOptions {
        enabled: true,
        stop_after,
    });
    let mut nudged = false;

    for &(text, reasoning, calls) in input.2.iter().cycle().take(40) {
        let calls = Vec::from_iter(calls.into_iter().flatten().map(
            |(name, arguments, result, is_error)| Call {
                name: pick(name),
                arguments: pick(arguments),
                result: (result > 0).then(|| pick(result)),
                is_error,
            },
        ));
        let before = progress.stale_steps();
        let stuck = progress.step(&Step {
            text: pick(text),
            reasoning: pick(reasoning),
            calls: &calls,
        });
        assert!([0, before + 1].contains(&progress.stale_steps()));
        nudged &= before > 0 && progress.stale_steps() > 0;

        let Some(stuck) = stuck else { continue };
        assert!(stuck.sample.len() <= 200, "{stuck:?} is too long");
        assert!(
            is_well_formed(&stuck.sample) || !all_well_formed,
            "{stuck:?} splits a character"
        );
        if stuck.action == Action::Stop {
            assert!(
                (1..=stuck.steps).contains(&stop_after) && stuck.rule != rule::FILLER,
                "{stuck:?} is too early"
            );
        } else {
            assert!(
                !std::mem::replace(&mut nudged, true),
                "{stuck:?} is a second nudge"
            );
        }
    }
});
