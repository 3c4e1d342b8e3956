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

/// Goes on with a step in which `told` is the user's message and a tool's result, and `written` is all that a model can
/// write: a summary, a report in each of its forms, an answer and a call's argument.
pub fn add_conversation(rows: &mut Vec<String>, told: &str, written: &str) {
    let blocks = |text: &str| json!([{ "type": "text", "text": text }]);
    let message = |kind: &str, text: &str| json!({ "id": kind, "source": { "kind": kind }, "content": blocks(text) });
    let arguments = json!({ "content": written }).to_string();
    let call = |name: &str| json!({ "type": "tool-call", "id": name, "name": name, "arguments": arguments });
    let result = |id: &str, content: Value| json!({ "message": { "source": { "callId": id }, "content": content } });
    let wrapped = json!([{ "type": "tool-result", "content": blocks(written) }]);
    let response = json!([call("read"), call("subagent"), { "type": "text", "text": written }]);
    let events = [
        ("step/start", json!({})),
        (
            "compaction/summary",
            json!({ "compactionId": "c", "summary": blocks(written) }),
        ),
        (
            "agent/inbox/spliced",
            json!({ "inserted": [message("subagent-settled", written)] }),
        ),
        ("user/message", message("user", told)),
        (
            "request/header",
            json!({ "header": { "tools": [{ "name": "read" }] } }),
        ),
        ("user/message", message("subagent-settled", written)),
        (
            "assistant/message",
            json!({ "message": { "content": response } }),
        ),
        ("tool/result", result("read", blocks(told))),
        ("tool/result", result("subagent", wrapped)),
    ];
    let last: Value = serde_json::from_str(&rows[rows.len() - 1]).unwrap();
    let seqs = last["seq"].as_u64().map_or(0, |last| last + 1)..;
    for (seq, (name, data)) in seqs.zip(events) {
        rows.push(format!(
            "{}\n",
            json!({ "type": name, "seq": seq, "data": data })
        ));
    }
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
