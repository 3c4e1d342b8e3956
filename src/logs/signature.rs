//! Voids the signature of reasoning that was edited, since a provider that checks it would refuse the session.
//!
//! The host keeps signatures in a `replayState`, which has an entry for each block of the message. It sends reasoning
//! whose signature is empty as it does reasoning that never had one.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::json::Literal;
use crate::units;

#[derive(Deserialize)]
struct ReplayState<'a> {
    response: Response,
    #[serde(borrow)]
    blocks: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Response {
    api: Option<String>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow, alias = "thinkingSignature")]
    signature: Option<Literal<'a>>,
}

/// The signature of the block at `position`, and what is to stand in its place. The state of an adapter that is not
/// known here is left alone.
pub fn voided(replay_state: &RawValue, position: usize) -> Option<(Literal<'_>, Vec<u16>)> {
    let ReplayState { response, blocks } = serde_json::from_str(replay_state.get()).ok()?;
    let signature = blocks.get(position)?.signature?;
    match response.api.as_deref() {
        // On this API it is mostly no signature, but the name of the field that the reasoning is sent in.
        Some("openai-completions") => (!signature.lossy().starts_with("reasoning"))
            .then(|| (signature, units::of("reasoning_content"))),
        _ => Some((signature, Vec::new())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn voids_a_signature_and_keeps_the_name_of_a_field() {
        for (api, entry, expected) in [
            ("null", r#"{"signature":"c2ln"}"#, Some("")),
            (
                r#""anthropic-messages""#,
                r#"{"thinkingSignature":"c2ln"}"#,
                Some(""),
            ),
            (
                r#""openai-completions""#,
                r#"{"thinkingSignature":"reasoning"}"#,
                None,
            ),
            (
                r#""openai-completions""#,
                r#"{"thinkingSignature":"[{}]"}"#,
                Some("reasoning_content"),
            ),
            ("null", "{}", None),
            ("null", r#"{"signature":7}"#, None),
        ] {
            let json = format!(r#"{{"response":{{"api":{api}}},"blocks":[{{}},{entry}]}}"#);
            let found = voided(serde_json::from_str(&json).unwrap(), 1);
            assert_eq!(
                found.map(|(_, text)| text),
                expected.map(units::of),
                "{json}"
            );
        }
    }
}
