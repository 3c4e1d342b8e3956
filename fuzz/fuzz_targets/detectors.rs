#![no_main]

use dsh_stream_guard::detect::Loop;
use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::options::Settings;
use dsh_stream_guard::response::repair::repair;
use dsh_stream_guard_fuzz::streaming::{is_well_formed, stream};
use dsh_stream_guard_fuzz::{sizes, text};

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], &[u8])| {
    let (text, settings) = (text(input.1, 20_000), Settings::default());
    let lossy = || String::from_utf16_lossy(&text);
    let kind = [Kind::Text, Kind::Reasoning][input.1.len() % 2];
    let whole = stream(&text, kind, &[usize::MAX]);
    let split = stream(&text, kind, &sizes(input.0));
    assert!(whole == split, "the split matters in {:?}", lossy());

    if let (shown, Some(found)) = &whole {
        let Loop {
            rule, cut, sample, ..
        } = &**found;
        let kept_whole = is_well_formed(&shown[..*cut]) && is_well_formed(sample);
        assert!(
            kept_whole || !is_well_formed(&text),
            "{rule} splits a character in {:?}",
            lossy()
        );
    }
    if let Some(once) = repair(&text, kind, &settings) {
        assert!(
            is_well_formed(&once.text) || !is_well_formed(&text),
            "repair splits a character in {:?}",
            lossy()
        );
        let twice = repair(&once.text, kind, &settings);
        assert!(twice.is_none(), "a second repair changes {:?}", lossy());
    }
});
