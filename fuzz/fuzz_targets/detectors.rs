#![no_main]

use dsh_stream_guard::guard::{Guard, Kind};
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::repair::repair;
use dsh_stream_guard_fuzz::harness::deltas;
use dsh_stream_guard_fuzz::{sizes, text};

/// What was shown, and the first loop's rule, cut and sample.
type Streamed = (Vec<u16>, Option<(&'static str, usize, Vec<u16>)>);

fn stream(text: &[u16], sizes: &[usize], settings: &Settings) -> Streamed {
    let mut guard = Guard::new(settings);
    let (mut shown, mut buffer) = (Vec::new(), Vec::new());
    for delta in deltas(text, sizes) {
        shown.extend_from_slice(guard.push(delta, &mut buffer));
    }
    guard.finish(&mut buffer);
    shown.append(&mut buffer);
    let found = guard.take_loop();
    (shown, found.map(|it| (it.rule, it.cut, it.sample)))
}

fn is_whole(text: &[u16]) -> bool {
    char::decode_utf16(text.iter().copied()).all(|decoded| decoded.is_ok())
}

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], &[u8])| {
    let (text, settings) = (text(input.1, 12_000), Settings::default());
    let lossy = || String::from_utf16_lossy(&text);
    let whole = stream(&text, &[], &settings);
    let split = stream(&text, &sizes(input.0), &settings);
    assert!(whole == split, "the split matters in {:?}", lossy());

    if let (shown, Some((rule, cut, sample))) = &whole {
        let kept_whole = is_whole(&shown[..*cut]) && is_whole(sample);
        assert!(
            kept_whole || !is_whole(&text),
            "{rule} splits a character in {:?}",
            lossy()
        );
    }
    if let Some(once) = repair(&text, Kind::Text, &settings) {
        assert!(
            is_whole(&once.text) || !is_whole(&text),
            "repair splits a character in {:?}",
            lossy()
        );
        let twice = repair(&once.text, Kind::Text, &settings);
        assert!(twice.is_none(), "a second repair changes {:?}", lossy());
    }
});
