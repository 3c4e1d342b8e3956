#![no_main]

use dsh_stream_guard::sanitizer::{may_spell_call, trailing_closers};
use dsh_stream_guard_fuzz::harness::{check_in, check_settled, context, units};
use dsh_stream_guard_fuzz::{sizes, text};

libfuzzer_sys::fuzz_target!(|input: ([u8; 3], bool, &[u8])| {
    let (cuts, discussed, bytes) = input;
    let text = text(bytes, 6000);
    let mut context = context();
    if discussed {
        context.discussed.note(&units("DSML </think>"));
    }
    let outcome = check_in(&context, &text, &sizes(cuts));
    check_settled(&context, &text, &outcome);

    context.discussed.note(&text);
    assert!(!outcome.report.recoverable || may_spell_call(&text));
    assert!(trailing_closers(&text).is_none_or(|at| at < text.len()));
});
