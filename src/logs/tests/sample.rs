//! Logs for the tests, as the host lays them out.

use serde_json::{Value, json};
use zstd::stream::raw::CParameter;

pub const REFRAIN: &str = "Let me look at the lock file one more time.\n";
pub const LEAK: &str = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"read\">\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>";

pub fn looping() -> String {
    format!(
        "The install fails.\n{}So the mirror is stale.",
        REFRAIN.repeat(40)
    )
}

/// The rows of a session with one step for each answer, whose deltas are `delta` characters long.
pub fn rows(version: u64, answers: &[String], delta: usize) -> Vec<String> {
    let mut rows =
        vec![json!({ "type": "session", "version": version, "id": "s", "createdAt": 1 })];
    let mut seq = 0;
    let mut take = |count: usize| {
        seq += count;
        seq - count
    };
    for answer in answers {
        let start = take(1);
        rows.push(json!({ "type": "step/start", "seq": start, "data": {} }));
        let characters: Vec<char> = answer.chars().collect();
        let deltas: Vec<String> = characters.chunks(delta).map(String::from_iter).collect();
        let block = json!({ "type": "text", "text": answer });
        let end = json!({ "type": "block-end", "index": 7, "block": block });
        let mut message =
            json!({ "type": "assistant/message", "data": { "message": { "content": [block] } } });
        if version < 2 {
            for texts in deltas.chunks(16) {
                let data = json!({ "index": 7, "texts": texts });
                rows.push(
                    json!({ "type": "text-chunks", "seq0": take(texts.len()), "data": data }),
                );
            }
            let last = take(1);
            rows.push(json!({ "type": "assistant/chunk", "seq": last, "data": { "chunk": end } }));
            message["sourceEventSeqs"] = (start + 1..=last).collect();
        } else {
            let run = json!({ "type": "text-chunks", "index": 7, "texts": deltas });
            message["data"]["stream"] = json!([run, { "type": "chunk", "chunk": end }]);
        }
        message["seq"] = take(1).into();
        rows.push(message);
    }
    rows.iter().map(|row| format!("{row}\n")).collect()
}

pub fn frame(rows: &str) -> Vec<u8> {
    let mut compressor = zstd::bulk::Compressor::new(1).unwrap();
    compressor
        .set_parameter(CParameter::ChecksumFlag(true))
        .unwrap();
    compressor.compress(rows.as_bytes()).unwrap()
}

/// The header in a frame of its own, and the other rows `batch` to a frame.
pub fn compressed(rows: &[String], batch: usize) -> Vec<u8> {
    let batches = [&rows[..1]].into_iter().chain(rows[1..].chunks(batch));
    batches.flat_map(|rows| frame(&rows.concat())).collect()
}

pub fn frames(mut log: &[u8]) -> Vec<&[u8]> {
    let next = || log.split_off(..zstd::zstd_safe::find_frame_compressed_size(log).ok()?);
    std::iter::from_fn(next).collect()
}

pub fn decompressed(log: &[u8]) -> String {
    String::from_utf8(zstd::decode_all(log).unwrap()).unwrap()
}

/// Each message's text three times: from its deltas, its `block-end` and its content.
pub fn spellings(log: &str) -> Vec<[String; 3]> {
    let (mut messages, mut records) = (Vec::new(), Vec::new());
    for row in log
        .lines()
        .map(|row| serde_json::from_str::<Value>(row).unwrap())
    {
        let data = &row["data"];
        records.extend(
            data["stream"]
                .as_array()
                .cloned()
                .unwrap_or(vec![data.clone()]),
        );
        if let Some(content) = data["message"]["content"][0]["text"].as_str() {
            let deltas = records
                .iter()
                .flat_map(|it| it["texts"].as_array())
                .flatten()
                .flat_map(Value::as_str);
            let ends = records
                .iter()
                .flat_map(|it| it["chunk"]["block"]["text"].as_str());
            messages.push([deltas.collect(), ends.collect(), content.to_owned()]);
            records.clear();
        }
    }
    messages
}
