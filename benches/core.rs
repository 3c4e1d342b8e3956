//! The core alone, without the N-API boundary. The text is that of the Node benchmarks.

use std::hint::black_box;
use std::process::Command;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dsh_stream_guard::guard::Guard;
use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::options::Settings;

fn healthy_text(language: &str) -> Vec<u16> {
    let output = Command::new("node")
        .args(["benches/texts.mjs", language])
        .output()
        .expect("Node is installed");
    Vec::from_iter(String::from_utf8_lossy(&output.stdout).encode_utf16())
}

fn guard_block(settings: &Settings, text: &[u16], delta_units: usize) {
    let (mut guard, mut buffer) = (Guard::new(settings, Kind::Text), Vec::new());
    for delta in text.chunks(delta_units) {
        black_box(guard.push(delta, &mut buffer));
    }
    guard.finish(&mut buffer);
    assert!(guard.take_loop().is_none(), "the text is healthy");
}

fn sections(criterion: &mut Criterion) {
    for language in ["en", "zh"] {
        let text = healthy_text(language);
        let mut group = criterion.benchmark_group(language);
        group.throughput(Throughput::Elements(text.len() as u64));
        for section in ["all", "detector", "repeater", "dsml"] {
            let settings = match section {
                "all" => Settings::default(),
                _ => Settings::default().only(section),
            };
            for delta_units in [4, 64] {
                group.bench_function(format!("{section}/{delta_units}"), |bencher| {
                    bencher.iter(|| guard_block(&settings, &text, delta_units));
                });
            }
        }
    }
}

criterion_group!(benches, sections);
criterion_main!(benches);
