//! One response: its blocks and calls, what is kept of them, and what was found.
//!
//! A [`Response`] is fed the parts of a stream in any wire format. It says what to show for each delta and when to
//! stop reading, and ends as an [`Outcome`]. What follows from that is the [session's](crate::session) decision.

pub mod arguments;
mod block;
mod call;
pub mod ending;
pub mod marker;
mod outcome;
pub mod repair;
pub mod seam;
mod text;
pub mod thinking;

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::kind::Kind;
use crate::options::Settings;
use crate::quiet::Quiet;
use block::Reach;
pub use block::Settled;
pub use call::{Call, Fingerprint, Json};
pub use outcome::{Ending, Outcome, SettledPart};
use seam::Interrupted;
pub use text::SettledText;
use text::TextPart;

/// This many calls that repeat an earlier one make a flood. It is high, since an agent may press one key twenty times.
const FLOOD_COPIES: usize = 32;

/// What holds for a whole response.
pub struct Setup {
    /// For text, and for reasoning.
    pub settings: [Settings; 2],
    /// False in `observe` mode, where nothing is stopped or taken out.
    pub acts: bool,
    pub examines_calls: bool,
    pub moves_thinking: bool,
    /// In a response with no reasoning of its own, the `</think>` of `reasoning</think>answer` stays.
    pub leaves_reasoning_end: bool,
    /// The faults that calls were refused for since the user last spoke, as [`Call::fingerprint_of`] gives them.
    pub refused: Vec<Fingerprint>,
    /// An interrupted answer that the reader already has. This response's deltas are joined to it as they stream.
    pub streamed: Option<Rc<Interrupted>>,
}

impl Setup {
    fn settings_for(&self, kind: Kind) -> &Settings {
        &self.settings[usize::from(kind == Kind::Reasoning)]
    }
}

enum Part {
    Text(Box<TextPart>),
    Call(Box<Call>),
    Settled(SettledPart),
    /// Only while it is being settled.
    Taken,
}

pub struct Response {
    setup: Setup,
    parts: Vec<Part>,
    has_answer: bool,
    /// The latest call, until it has been compared with those before it.
    uncounted: Option<usize>,
    calls: BTreeSet<Fingerprint>,
    /// How many calls have repeated an earlier one.
    copies: usize,
}

/// What a delta has brought besides text to show.
#[derive(Default)]
pub struct News {
    /// Reasoning that stood in the answer.
    pub thought: Vec<u16>,
    /// Nothing more is to be read: the response ends as [`Ending::Cut`].
    pub stops: bool,
}

pub struct OpenedCall {
    pub part: usize,
    /// As [`Call::is_held`].
    pub is_held: bool,
    /// As [`News::stops`].
    pub stops: bool,
}

impl Response {
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            parts: Vec::new(),
            has_answer: false,
            uncounted: None,
            calls: BTreeSet::new(),
            copies: 0,
        }
    }

    /// Returns the number of the new part. Parts are numbered in the order in which they open.
    pub fn open_text(&mut self, kind: Kind) -> usize {
        self.has_answer = self.has_answer
            || self
                .parts
                .iter()
                .any(|part| matches!(part, Part::Text(it) if it.has_answer()));
        let part = match self.parts.is_empty() {
            true => TextPart::first(kind, &self.setup),
            false => TextPart::new(kind, !self.has_answer, &self.setup),
        };
        self.parts.push(Part::Text(Box::new(part)));
        self.parts.len() - 1
    }

    pub fn open_call(&mut self) -> OpenedCall {
        self.count_last_call();
        let (part, is_held) = (self.parts.len(), self.copies > 0 && self.setup.acts);
        let call = Call::new(is_held, &self.setup);
        self.parts.push(Part::Call(Box::new(call)));
        self.uncounted = Some(part);
        let stops = is_held && self.copies >= FLOOD_COPIES;
        OpenedCall {
            part,
            is_held,
            stops,
        }
    }

    /// Empties a part that the source has replaced with another.
    pub fn discard(&mut self, part: usize) {
        self.uncounted.take_if(|uncounted| *uncounted == part);
        self.parts[part] = Part::Text(Box::new(TextPart::new(Kind::Reasoning, false, &self.setup)));
    }

    pub fn name_call(&mut self, part: usize, name: &[u16]) {
        if let Some(call) = self.call_at(part) {
            call.name = name.to_vec();
        }
    }

    /// Takes a part's next delta. Returns the text to show, which is `delta` itself if that is unchanged.
    #[inline]
    pub fn push<'a>(
        &mut self,
        part: usize,
        delta: &'a [u16],
        buffer: &'a mut Vec<u16>,
    ) -> (&'a [u16], Option<Box<News>>) {
        match &mut self.parts[part] {
            Part::Text(text) => {
                let shown = text.push(delta, buffer, &self.setup);
                match (text.take_loop(), text.take_thought()) {
                    (None, None) => (shown, None),
                    (found, thought) => self.tell(part, shown, found, thought),
                }
            }
            Part::Call(call) => {
                let stops = call.push(delta, &self.setup) && self.setup.acts;
                let news = || {
                    Box::new(News {
                        stops,
                        ..News::default()
                    })
                };
                (delta, stops.then(news))
            }
            Part::Settled(_) | Part::Taken => (delta, None),
        }
    }

    /// As [`Guard::quiet`](crate::guard::Guard::quiet), or for a call as its `ArgumentWatch` says.
    #[inline]
    pub fn quiet(&self, part: usize) -> Quiet {
        match &self.parts[part] {
            Part::Text(text) => text.quiet(),
            Part::Call(call) => Quiet::of_units(call.quiet_units()),
            Part::Settled(_) | Part::Taken => Quiet::default(),
        }
    }

    #[inline]
    pub fn is_call(&self, part: usize) -> bool {
        matches!(self.parts[part], Part::Call(_))
    }

    /// The rare path of `push`. If a loop stops the response, the part of `shown` that lies past the cut is dropped.
    #[cold]
    fn tell<'a>(
        &mut self,
        part: usize,
        shown: &'a [u16],
        found: Option<text::Found>,
        thought: Option<Vec<u16>>,
    ) -> (&'a [u16], Option<Box<News>>) {
        let overhang = found.and_then(|found| {
            let reach = self.reach();
            match &mut self.parts[part] {
                Part::Text(text) => text.meet(found, reach),
                _ => None,
            }
        });
        let news = News {
            thought: thought.unwrap_or_default(),
            stops: overhang.is_some(),
        };
        let shown = &shown[..shown.len().saturating_sub(overhang.unwrap_or(0))];
        (shown, Some(Box::new(news)))
    }

    /// Ends a part, if it is still open. `stored` is its whole text, where the source gives that at the end.
    pub fn close(&mut self, part: usize, stored: Option<&[u16]>) -> &SettledPart {
        let is_text = matches!(self.parts[part], Part::Text(_));
        let reach = if is_text { self.reach() } else { Reach::Wait };
        let settled = match std::mem::replace(&mut self.parts[part], Part::Taken) {
            Part::Text(text) => {
                self.has_answer |= text.has_answer();
                SettledPart::Text(Box::new(text.settle(stored, &self.setup, reach)))
            }
            Part::Call(mut call) => {
                call.settle(stored, &self.setup);
                SettledPart::Call(call)
            }
            Part::Settled(settled) => settled,
            Part::Taken => unreachable!("a response that has panicked is not used again"),
        };
        self.parts[part] = Part::Settled(settled);
        match &self.parts[part] {
            Part::Settled(settled) => settled,
            _ => unreachable!("it was just put there"),
        }
    }

    /// Closes the parts that are still open.
    pub fn end(mut self, ending: Ending) -> Outcome {
        for part in 0..self.parts.len() {
            self.close(part, None);
        }
        self.count_last_call();
        let parts = self.parts.into_iter().filter_map(|part| match part {
            Part::Settled(settled) => Some(settled),
            _ => None,
        });
        Outcome::new(ending, parts.collect(), self.copies >= FLOOD_COPIES)
    }

    /// What a loop in the text may do now. It must not stop the response while a call is half written.
    fn reach(&mut self) -> Reach {
        let is_half = |part: &mut Part| match part {
            Part::Call(call) => !call.check_whole(),
            _ => false,
        };
        if !self.setup.acts {
            Reach::Observe
        } else if self.parts.iter_mut().any(is_half) {
            Reach::Wait
        } else {
            Reach::Stop
        }
    }

    /// Some formats end no call before the response ends, so a call counts once the next one opens.
    fn count_last_call(&mut self) {
        let Some(part) = self.uncounted.take().filter(|_| self.setup.examines_calls) else {
            return;
        };
        let is_settled = matches!(self.parts[part], Part::Settled(_));
        let call = self.call_at(part);
        let whole = call.and_then(|it| (is_settled || it.check_whole()).then(|| it.fingerprint()));
        if whole.is_some_and(|fingerprint| !self.calls.insert(fingerprint)) {
            self.copies += 1;
            self.call_at(part)
                .into_iter()
                .for_each(|call| call.is_copy = true);
        }
    }

    fn call_at(&mut self, part: usize) -> Option<&mut Call> {
        match &mut self.parts[part] {
            Part::Call(call) | Part::Settled(SettledPart::Call(call)) => Some(call),
            _ => None,
        }
    }
}
