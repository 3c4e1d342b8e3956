//! Whether a call or a message brings anything new, in what it asks or in what it learns.
//!
//! Most calls are new in both, which whole fingerprints show. Words are read only when one of the two is familiar.

use super::Call;
use super::ask::Ask;
use super::memory::{Memory, fingerprint};
use super::signs::{self, Outcome};
use super::words::{self, READ_UNITS, Reading};

/// A call that was last made longer ago is being checked again, not yet repeated.
const RECENT_STEPS: usize = 10;
/// A result up to this long may be a mere "OK", which different calls get without being repeats.
const ACKNOWLEDGEMENT_UNITS: usize = 200;
/// A result up to this long may be a game's map, where the same words in another order are news. A longer one may be a
/// log whose lines were merely shuffled.
const MAP_UNITS: usize = 600;
/// The share of unseen words, in percent, up to which a text is a near copy.
const NEAR_RESULT: usize = 10;
const NEAR_MESSAGE: usize = 20;
const NEAR_ASK: usize = 50;
/// A text with this many numbers, and this percentage of them among its words, is data: its numbers are its news.
const DATA_NUMBERS: usize = 16;
const DATA_SHARE: usize = 40;

/// From the least new to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    /// The same call or message, with at most other numbers in it, or nearly the same call with the same long result.
    Repeat,
    /// Another call, with an error that was seen before.
    SameError,
    /// The same call, with a few new words in its result.
    Little,
    /// A call from long ago, with nothing new in its result.
    Recheck,
    /// Nearly the last call, with nearly its result: one item of a batch, or a futile retry.
    Variant,
    /// New, but a failure.
    Setback,
    New,
}

impl Novelty {
    pub fn is_stale(self) -> bool {
        self < Self::Variant
    }
}

/// Keeps fingerprints of different things apart in one table.
#[derive(Hash)]
enum Fact {
    /// A call, and a result.
    Asked(u64),
    Got(u64),
    AskedAndGot(u64, u64),
    /// The checksums of the letters of a call and of its result, which ignore numbers.
    Spelled(u64, u64),
    /// A result of this call was read word by word.
    Read(u64),
    /// How many words a result had, and their order.
    Counted(u64, usize),
    Ordered(u64),
    Gauge(u64, u64),
}

/// What the agent has asked, learned and said. Both capacities are 7/8 of a power of two: a full hash table.
#[derive(Default)]
pub struct History {
    facts: Memory<3584>,
    phrases: Memory<7168>,
    now: usize,
    stale_steps: usize,
    /// Whether the last call got the same result as a call of the step before.
    pub echoes: bool,
}

impl History {
    pub fn begin_step(&mut self, stale_steps: usize) {
        self.now += 1;
        self.stale_steps = stale_steps;
        self.echoes = false;
    }

    pub fn judge_call(&mut self, call: &Call, ask: &Ask) -> Novelty {
        let result = call.result.unwrap_or_default();
        let answer = fingerprint(result);
        let asked = self.see(Fact::Asked(ask.meaning));
        let got = self.see(Fact::Got(answer));
        self.echoes = got == Some(1);
        let novelty = if self.see(Fact::AskedAndGot(ask.meaning, answer)).is_some() {
            Novelty::Repeat
        } else {
            let letters = ask.values.iter().map(|value| words::letters(value));
            let letters = letters.fold(fingerprint(call.name), u64::wrapping_add);
            let same_letters = self
                .see(Fact::Spelled(letters, words::letters(result)))
                .is_some();
            match (asked, got) {
                (Some(_), Some(_)) => Novelty::Repeat,
                (Some(_), None) => self.judge_changed_result(call, ask, same_letters),
                (None, Some(_)) => self.judge_changed_ask(call, ask, same_letters),
                (None, None) => self.judge_unseen(call, same_letters),
            }
        };
        let is_from_long_ago = asked.is_some_and(|ago| ago > RECENT_STEPS.max(self.stale_steps));
        match novelty {
            // Outside a stretch a setback has the same effect as any news, so the result is not searched for errors.
            Novelty::New if self.stale_steps > 0 && signs::outcome(call) == Outcome::Failure => {
                Novelty::Setback
            }
            _ if is_from_long_ago => novelty.max(Novelty::Recheck),
            _ => novelty,
        }
    }

    pub fn judge_message(&mut self, message: &[u16]) -> Novelty {
        if self
            .see(Fact::AskedAndGot(0, fingerprint(message)))
            .is_some()
        {
            return Novelty::Repeat;
        }
        let same_letters = self
            .see(Fact::Spelled(0, words::letters(message)))
            .is_some();
        let reading = self.read([message]);
        if self.is_news_beside_words(0, message, same_letters) {
            return Novelty::New;
        }
        novelty_of(reading, NEAR_MESSAGE)
    }

    fn judge_changed_result(&mut self, call: &Call, ask: &Ask, same_letters: bool) -> Novelty {
        let result = call.result.unwrap_or_default();
        let mut reading = self.read([result]);
        // The first result of a call was not read, so only its letters can be compared.
        if self.see(Fact::Read(ask.meaning)).is_none() && same_letters {
            reading.unseen = 0;
        }
        // As many words as before, but not the same: a piece has moved on a map. A file that grows has more words.
        let same_count = self
            .see(Fact::Counted(ask.meaning, reading.words))
            .is_some();
        let same_order = self.see(Fact::Ordered(reading.order)).is_some();
        if self.is_news_beside_words(ask.meaning, result, same_letters) {
            return Novelty::New;
        }
        let at_least = match same_count && !same_order {
            true if result.len() <= MAP_UNITS => Novelty::New,
            true => Novelty::Little,
            false => Novelty::Repeat,
        };
        novelty_of(reading, NEAR_RESULT).max(at_least)
    }

    fn judge_changed_ask(&mut self, call: &Call, ask: &Ask, same_letters: bool) -> Novelty {
        let outcome = signs::outcome(call);
        if outcome == Outcome::Failure {
            return Novelty::SameError;
        }
        let reading = self.read(ask.values.iter().copied());
        let is_near = same_letters || 100 * reading.unseen <= NEAR_ASK * reading.words;
        let is_long = call
            .result
            .is_some_and(|result| result.len() > ACKNOWLEDGEMENT_UNITS);
        if is_near && is_long && outcome != Outcome::Success {
            Novelty::Repeat
        } else if same_letters || (is_near && self.echoes) {
            Novelty::Variant
        } else {
            Novelty::New
        }
    }

    /// Neither the call nor its result was seen, but an error may differ only by a time or a request id.
    fn judge_unseen(&mut self, call: &Call, same_letters: bool) -> Novelty {
        let result = call.result.unwrap_or_default();
        let is_short_error =
            || result.len() <= ACKNOWLEDGEMENT_UNITS && signs::outcome(call) == Outcome::Failure;
        if same_letters {
            Novelty::Variant
        } else if is_short_error() && self.read([result]).unseen == 0 {
            Novelty::SameError
        } else {
            Novelty::New
        }
    }

    /// News that comparing words cannot show: a number that measures progress has changed, or the text is too long
    /// to be read whole and its letters differ.
    fn is_news_beside_words(&mut self, source: u64, text: &[u16], same_letters: bool) -> bool {
        (text.len() > READ_UNITS && !same_letters)
            || signs::gauge(text)
                .is_some_and(|gauge| self.see(Fact::Gauge(source, gauge)).is_none())
    }

    fn see(&mut self, fact: Fact) -> Option<usize> {
        self.facts.see(fingerprint(fact), self.now)
    }

    fn read<'a>(&mut self, texts: impl IntoIterator<Item = &'a [u16]>) -> Reading {
        let mut reading = Reading::default();
        for text in texts {
            words::read(text, &mut reading, |run| {
                self.phrases.see(run, self.now).is_none()
            });
        }
        reading
    }
}

/// The novelty of a text that is no exact copy.
fn novelty_of(reading: Reading, near_percent: usize) -> Novelty {
    let Reading {
        words,
        numbers,
        unseen,
        ..
    } = reading;
    let is_data = numbers >= DATA_NUMBERS && 100 * numbers >= DATA_SHARE * words;
    if is_data || 100 * unseen > near_percent * words {
        Novelty::New
    } else if unseen > 0 {
        Novelty::Little
    } else {
        Novelty::Repeat
    }
}
