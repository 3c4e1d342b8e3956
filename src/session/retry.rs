//! Whether a failed request is made again, once the host has given up on it.

use super::Session;
use super::config::{Mode, Policy};
use super::verdict::{Next, Verdict};
use crate::incidents::record::{Action, Incident, Retry};

const MAX_RETRY_AFTER_MS: u64 = 60_000;
/// Hosts report a refusal under the code of a broken stream, so only its message tells.
const REFUSALS: [&str; 3] = ["refusal", "refused to", "content_filter"];
/// This error is retried only once: if it comes again, the cause is not transient.
const TRIED_ONCE: &str = "MALFORMED_RESPONSE";

pub struct Failed {
    pub code: String,
    pub message: String,
    /// The wait that the provider has asked for.
    pub retry_after_ms: u64,
    /// The first and the longest wait of the provider's retry policy.
    pub initial_delay_ms: u64,
    pub max_delay_ms: u64,
}

impl Session {
    pub fn judge_failure(&mut self, failed: &Failed, policy: &Policy) -> Verdict {
        let (dsml, code, earlier) = (&policy.dsml, &failed.code, self.retried.len());
        let message = failed.message.to_lowercase();
        let is_transient = dsml.retry_codes.contains(code)
            && !dsml.never_codes.contains(code)
            && !REFUSALS.iter().any(|word| message.contains(word))
            && failed.retry_after_ms <= MAX_RETRY_AFTER_MS;
        let has_attempts =
            earlier < dsml.max_consecutive && !(code == TRIED_ONCE && self.retried.contains(code));
        if !(dsml.enabled && dsml.auto_continue && is_transient && has_attempts)
            || self.counts.spend(policy).is_err()
        {
            return Verdict::default();
        }
        self.retried.push(code.clone());
        let doubled = failed
            .initial_delay_ms
            .saturating_mul(2u64.saturating_pow(earlier as u32));
        let delay_ms = doubled.min(failed.max_delay_ms).max(failed.retry_after_ms);
        let mut incident = Incident::new(format!("error:{code}"), Action::Observed);
        let mut next = Next::Nothing;
        if policy.mode != Mode::Observe {
            let attempts = if code == TRIED_ONCE {
                earlier + 1
            } else {
                dsml.max_consecutive
            };
            incident.retry = Some(Retry {
                attempt: earlier + 1,
                attempts,
                delay_ms,
            });
            (incident.action, next) = (Action::Retried, Next::Retry(delay_ms));
        }
        Verdict {
            next,
            incidents: vec![incident],
            ..Verdict::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::session::config::Config;

    fn server_error() -> Failed {
        Failed {
            code: "SERVER".into(),
            message: "connect: connection refused".into(),
            retry_after_ms: 0,
            initial_delay_ms: 500,
            max_delay_ms: 10_000,
        }
    }

    fn waits(failed: &Failed) -> Vec<u64> {
        let config = Config::new(json!({ "dsml": { "maxConsecutive": 7 } }), None).unwrap();
        let mut session = Session::default();
        let wait = || match session.judge_failure(failed, &config.policy).next {
            Next::Retry(delay) => Some(delay),
            _ => None,
        };
        std::iter::from_fn(wait).take(10).collect()
    }

    #[test]
    fn the_wait_doubles_up_to_the_limit_until_the_attempts_are_spent() {
        assert_eq!(
            waits(&server_error()),
            [500, 1000, 2000, 4000, 8000, 10_000, 10_000]
        );
    }

    #[test]
    fn a_wait_that_the_provider_asks_for_is_honoured_up_to_a_minute() {
        let asking = |retry_after_ms| {
            waits(&Failed {
                retry_after_ms,
                ..server_error()
            })
        };
        assert_eq!(asking(3000)[..4], [3000, 3000, 3000, 4000]);
        assert_eq!(asking(60_000)[0], 60_000);
        assert!(asking(60_001).is_empty());
    }

    #[test]
    fn a_refusal_is_not_retried_and_a_malformed_response_once() {
        let failing = |code: &str, message: &str| {
            waits(&Failed {
                code: code.into(),
                message: message.into(),
                ..server_error()
            })
            .len()
        };
        assert_eq!(
            failing("MALFORMED_RESPONSE", "unsupported stop reason refusal"),
            0
        );
        assert_eq!(
            failing("PI_AI_ERROR", "The model refused to complete the request"),
            0
        );
        assert_eq!(
            failing("PI_AI_ERROR", "Provider finish_reason: content_filter"),
            0
        );
        assert_eq!(failing("MALFORMED_RESPONSE", "bad event"), 1);
    }
}
