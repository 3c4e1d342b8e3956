//! Whether an answer ends by announcing an action of the model's own, in Chinese or English.
//!
//! The last sentence decides. It announces if it ends in a colon that nothing follows, or if one of its clauses states
//! an intent (`clause`). It is no announcement if it hands the turn to someone else: it asks, offers, sets a
//! condition or waits. The weaker the intent, the more of the text before it is searched for such signs.
//!
//! Most answers have neither colon nor intent, and cost one look at that sentence. A short instruction to the user can
//! read exactly like an announcement ("先保存文件。"), and is then taken for one.

mod clause;
mod sentence;
#[cfg(test)]
mod tests;
mod word_list;
mod words;

use crate::fence;
use clause::Intent;
use sentence::{Sentence, normalize};

/// How much of the answer is ever read.
const TAIL_UNITS: usize = 2_048;
/// How far before the last sentence a request to the user still counts.
const NEARBY_UNITS: usize = 240;
/// An answer shorter than this is a remark between steps, not an essay or a set of instructions.
const REMARK_UNITS: usize = 200;
/// How many sentences such as "Then I'll fix it." or "请稍等。" may follow the announcement.
const MAX_SEQUELS: usize = 2;

/// `answer` is the whole answer, or at least its last 2,048 units.
pub fn announces(answer: &[u16]) -> bool {
    let mut text = &answer[answer.len().saturating_sub(TAIL_UNITS)..];
    for _ in 0..=MAX_SEQUELS {
        let Some(last) = Sentence::last_of(text) else {
            return false;
        };
        if is_announcement(&last) {
            return !is_in_fence(last.before, answer.len() >= TAIL_UNITS);
        }
        if words::SEQUELS.strip_from(&last.text).is_none() || hands_over(&last.text) {
            return false;
        }
        text = last.before;
    }
    false
}

fn is_announcement(sentence: &Sentence) -> bool {
    let Sentence { text, before } = sentence;
    if text.ends_with(':') {
        return !is_label(text) && !words::REQUESTS.occur_in(text);
    }
    let Some((intent, start)) = clause::first_intent(text) else {
        return false;
    };
    if hands_over(text) || words::CONDITIONS.occur_in(&text[..start]) {
        return false;
    }
    let nearby = normalize(&before[before.len().saturating_sub(NEARBY_UNITS)..]);
    let has_question = nearby.contains('?');
    if words::REQUESTS.occur_in(&nearby) || has_question && words::YOU.occur_in(&nearby) {
        return false;
    }
    let is_imminent = || {
        !has_question
            && !words::JOBS.occur_in(&nearby)
            && !words::SOME_TIME.occur_in(text)
            && !words::PLANS.occur_in(&normalize(before))
    };
    match intent {
        Intent::Immediate => true,
        Intent::Future => is_imminent(),
        Intent::Impersonal => {
            let is_advice = words::YOU.occur_in(text) || words::ADVICE.occur_in(text);
            before.len() < REMARK_UNITS && !is_advice && is_imminent()
        }
    }
}

/// In the tail of a longer answer a fence line counts only if it names a language, since a bare one may be a closer.
fn is_in_fence(before: &[u16], is_tail: bool) -> bool {
    let is_letter = |&unit: &u16| crate::units::is_ascii_letter(unit);
    fence::open_at_end(before)
        .is_some_and(|open| !is_tail || before[open.opener].iter().any(is_letter))
}

/// Whether the sentence leaves the next move to the user, to a job or to another day.
fn hands_over(sentence: &str) -> bool {
    [&words::REQUESTS, &words::JOBS, &words::NOT_NOW]
        .iter()
        .any(|list| list.occur_in(sentence))
}

/// Whether a sentence that ends in a colon is only the name of a blank in a form, such as "Signature:" or "日期：".
fn is_label(sentence: &str) -> bool {
    let ideographs = sentence.chars().filter(|&it| it >= '\u{3400}').count();
    let is_short = sentence.split(' ').count() < 3 && ideographs < 7;
    is_short && clause::first_intent(sentence).is_none() && !clause::starts_with_action(sentence)
}
