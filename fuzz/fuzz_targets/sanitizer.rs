#![no_main]

use dsh_stream_guard_fuzz::harness::{check, check_settled};
use dsh_stream_guard_fuzz::{sizes, text};

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], &[u8])| {
    let text = text(input.1, 6000);
    check_settled(&text, &check(&text, &sizes(input.0)));
});
