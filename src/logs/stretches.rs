//! Finds the stretches of steps that brought nothing new, with the rules that the plugin uses.
//!
//! A stretch is listed if the plugin would have nudged the model in it. The plugin would later have stopped the turn;
//! the stored one ran on, so here the stretch is followed to its end.

use serde::Serialize;

use super::piece::Piece;
use crate::json::Literal;
use crate::kind::Kind;
use crate::options::StuckOptions;
use crate::session::progress::{OwnedCall, Progress, Step};

#[derive(Debug, Serialize)]
pub struct StuckStretch {
    pub rule: &'static str,
    /// How many steps brought nothing new.
    pub steps: usize,
    pub first: Position,
    pub last: Position,
    /// What repeats.
    pub sample: String,
    pub model: String,
}

/// Where a step's response stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Position {
    pub seq: u64,
    pub turn: Option<u64>,
    pub step: Option<u64>,
}

pub(super) struct Stretches {
    /// `None` if `stuck.enabled` is off.
    progress: Option<Progress>,
    /// The last response, whose results may still be coming.
    open_step: Option<OpenStep>,
    /// The first step of the stretch that is going on, which may be too short to list.
    first_stale: Option<Position>,
    /// The stretch that is going on, once it is long enough.
    current: Option<StuckStretch>,
    ended: Vec<StuckStretch>,
}

struct OpenStep {
    position: Position,
    model: String,
    text: Vec<u16>,
    reasoning: Vec<u16>,
    /// Each with its id.
    calls: Vec<(String, OwnedCall)>,
}

impl Stretches {
    pub fn new(options: &StuckOptions) -> Self {
        let never_stopping = StuckOptions {
            stop_after: 0,
            ..*options
        };
        Self {
            progress: options.enabled.then(|| Progress::new(&never_stopping)),
            open_step: None,
            first_stale: None,
            current: None,
            ended: Vec::new(),
        }
    }

    pub fn begin_step(&mut self, response: &Piece) {
        if self.progress.is_none() {
            return;
        }
        self.end_step();
        let joined = |wanted: Kind| {
            let blocks = response.prose.iter().filter(|(_, kind, _)| *kind == wanted);
            Literal::joined(blocks.map(|&(.., text)| text))
        };
        let calls = response.calls.iter().map(|call| {
            let unanswered = OwnedCall {
                name: call.name.units(),
                arguments: call.arguments.units(),
                result: None,
                is_error: false,
            };
            (call.id.map(Literal::lossy).unwrap_or_default(), unanswered)
        });
        let origin = &response.origin;
        self.open_step = Some(OpenStep {
            position: Position {
                seq: origin.seq,
                turn: origin.turn,
                step: origin.step,
            },
            model: origin.model.clone(),
            text: joined(Kind::Text),
            reasoning: joined(Kind::Reasoning),
            calls: calls.collect(),
        });
    }

    pub fn add_result(&mut self, call_id: &str, text: Vec<u16>, is_error: bool) {
        let mut calls = self.open_step.iter_mut().flat_map(|step| &mut step.calls);
        if let Some((_, call)) = calls.find(|(id, call)| call.result.is_none() && id == call_id) {
            (call.result, call.is_error) = (Some(text), is_error);
        }
    }

    /// The user has spoken, or the history has been compacted.
    pub fn start_afresh(&mut self) {
        self.end_step();
        self.end_stretch();
        self.progress.iter_mut().for_each(Progress::reset);
    }

    pub fn finish(mut self) -> Vec<StuckStretch> {
        self.start_afresh();
        self.ended
    }

    fn end_step(&mut self) {
        let (Some(step), Some(progress)) = (self.open_step.take(), &mut self.progress) else {
            return;
        };
        let calls = step.calls.iter().map(|(_, call)| call.as_call());
        let stuck = progress.step(&Step {
            text: &step.text,
            reasoning: &step.reasoning,
            calls: &Vec::from_iter(calls),
        });
        let steps = progress.stale_steps();
        if steps == 0 {
            return self.end_stretch();
        }
        let first = *self.first_stale.get_or_insert(step.position);
        match (&mut self.current, stuck) {
            (Some(current), _) if steps > current.steps => {
                (current.steps, current.last) = (steps, step.position)
            }
            (None, Some(stuck)) => {
                self.current = Some(StuckStretch {
                    rule: stuck.rule,
                    steps,
                    first,
                    last: step.position,
                    sample: String::from_utf16_lossy(&stuck.sample),
                    model: step.model,
                });
            }
            _ => {}
        }
    }

    fn end_stretch(&mut self) {
        self.first_stale = None;
        self.ended.extend(self.current.take());
    }
}
