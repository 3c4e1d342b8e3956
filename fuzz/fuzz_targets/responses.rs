#![no_main]

use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::language::Language;
use dsh_stream_guard::response::Ending;
use dsh_stream_guard::session::config::Config;
use dsh_stream_guard::session::verdict::{Circumstances, Stored};
use dsh_stream_guard::session::{Request, Session};
use dsh_stream_guard_fuzz::streaming::is_well_formed;
use dsh_stream_guard_fuzz::text;
use serde_json::Value;

/// A response: how it ends, its delta size, and its parts. A part is a kind and two texts, picked by number so that
/// responses repeat each other.
type Script = (u8, u8, [Option<(u8, u8, u8)>; 3]);

const ENDINGS: [Ending; 4] = [
    Ending::Stop,
    Ending::TokenLimit,
    Ending::BadInput,
    Ending::Failed,
];
const LEADS: [&str; 4] = ["", "<think>", "```js\n", "{\"a\":\""];

thread_local! {
    static CONFIG: Config = Config::new(Value::Null, None).expect("the defaults are valid");
}

libfuzzer_sys::fuzz_target!(|input: (bool, [Script; 3], [&[u8]; 3])| {
    let (is_one_stream, scripts, texts) = input;
    let texts = texts.map(|bytes| text(bytes, 1_500));
    let all_well_formed = texts.iter().all(|text| is_well_formed(text));
    let pick = |number: u8| &texts[usize::from(number) % texts.len()][..];
    let at = Circumstances {
        language: Language::English,
        is_steered: false,
        is_planning: false,
        shows_last_only: true,
        has_commands: true,
        was_reminded: false,
        withholds_calls: is_one_stream,
        inputs: Vec::new(),
    };
    let (mut session, tools) = (Session::default(), ["read".to_owned()]);

    for (ending, size, parts) in scripts {
        let request = Request {
            tools: tools.clone().into(),
            allowed: Vec::new(),
            is_one_stream,
        };
        let mut response = CONFIG.with(|config| session.respond(config, request));
        let mut ending = ENDINGS[usize::from(ending) % ENDINGS.len()];
        for (kind, first, second) in parts.into_iter().flatten() {
            let lead = Vec::from_iter(LEADS[usize::from(kind / 4) % LEADS.len()].encode_utf16());
            let whole = [&lead, pick(first), pick(second)].concat();
            let part = match kind % 4 {
                0 => response.open_call().part,
                1 => response.open_text(Kind::Reasoning),
                _ => response.open_text(Kind::Text),
            };
            let mut stops = |delta| {
                response
                    .push(part, delta, &mut Vec::new())
                    .1
                    .is_some_and(|news| news.stops)
            };
            if whole
                .chunks(1 + usize::from(size) * usize::from(size))
                .any(&mut stops)
            {
                ending = Ending::Cut;
                break;
            }
            response.close(part, Some(&whole));
        }
        let outcome = response.end(ending);
        let parts = outcome.parts.len();
        let verdict = CONFIG.with(|config| {
            let pending = session.examine(outcome, config, &tools)?;
            Some(session.judge(pending, config, &tools, &at))
        });
        let Some(verdict) = verdict else { continue };
        assert!(ending == Ending::Failed || verdict.parts.len() == parts);
        for stored in &verdict.parts {
            if let Stored::Text { text, .. } = stored {
                assert!(
                    is_well_formed(text) || !all_well_formed,
                    "a character is split"
                );
            }
        }
    }
});
