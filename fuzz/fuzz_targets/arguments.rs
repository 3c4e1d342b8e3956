#![no_main]

use dsh_stream_guard::response::arguments::{ArgumentWatch, examine};
use dsh_stream_guard::response::ending::announces;
use dsh_stream_guard_fuzz::streaming::is_well_formed;
use dsh_stream_guard_fuzz::{sizes, text};

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], &[u8])| {
    let json = text(input.1, 70_000);
    let lossy = || String::from_utf16_lossy(&json);

    let (mut watch, mut faults, mut read) = (ArgumentWatch::default(), Vec::new(), 0);
    for size in sizes(input.0).into_iter().cycle() {
        let delta = &json[read..json.len().min(read + size)];
        if delta.is_empty() {
            break;
        }
        if let Some(fault) = watch.push(delta) {
            assert!((read + 1..=read + delta.len()).contains(&fault.at));
            faults.push(fault);
        }
        read += delta.len();
    }
    faults.extend(watch.finish());
    let whole = Vec::from_iter(examine(&json));
    assert!(faults == whole, "the split matters in {:?}", lossy());

    if let Some(fault) = faults.first() {
        assert!((1..=200).contains(&fault.sample.len()), "{fault:?}");
        // An escape may spell half of a character.
        let is_whole = is_well_formed(&json) && !lossy().contains("\\u");
        assert!(!is_whole || is_well_formed(&fault.sample), "{fault:?}");
    }

    // The same text serves to show that no ending makes this panic.
    announces(&json);
});
