//! A text or reasoning part of a response. An answer can hold a second block, of leading `<thinking>`, and can take up
//! an answer that was interrupted.

use std::rc::Rc;

use super::Setup;
use super::block::{Block, Reach, Settled};
use super::seam::{Interrupted, Seam};
use super::thinking::{Pieces, Splitter};
use crate::detect::Loop;
use crate::kind::Kind;
use crate::options::Settings;
use crate::quiet::Quiet;
use crate::units;

pub struct TextPart {
    block: Block,
    /// The settings of `block`, where they are not the response's.
    own_settings: Option<Box<Settings>>,
    opens_answer: bool,
    /// Whether a delta needs more than `block`.
    has_extras: bool,
    splitter: Option<Splitter>,
    thinking: Option<Box<Thinking>>,
    joint: Option<Joint>,
}

struct Thinking {
    block: Block,
    /// The whole part as it came, tags included.
    arrived: Vec<u16>,
    /// What the last delta added to the reasoning.
    news: Vec<u16>,
}

/// Holds the text back until it is known how much of it the reader has already.
struct Joint {
    earlier: Rc<Interrupted>,
    /// The seam is looked for again at this length, which grows by a share of itself to keep the cost linear.
    next_try: usize,
}

/// A loop, and whether it lies in the leading `<thinking>`.
pub struct Found(Box<Loop>, bool);

pub struct SettledText {
    pub block: Settled,
    pub thought: Option<Settled>,
}

impl TextPart {
    /// `opens_answer` says that no part before this one holds an answer.
    pub fn new(kind: Kind, opens_answer: bool, setup: &Setup) -> Self {
        Self::with(None, kind, opens_answer, setup)
    }

    /// The part that a response begins with. From a server with no reasoning parser, it holds the reasoning too.
    pub fn first(kind: Kind, setup: &Setup) -> Self {
        let own_settings = (kind == Kind::Text && setup.leaves_reasoning_end).then(|| {
            let mut settings = Box::new(setup.settings_for(kind).clone());
            settings.context.may_begin_as_reasoning = true;
            settings
        });
        Self::with(own_settings, kind, true, setup)
    }

    fn with(
        own_settings: Option<Box<Settings>>,
        kind: Kind,
        opens_answer: bool,
        setup: &Setup,
    ) -> Self {
        let settings = own_settings.as_deref().unwrap_or(setup.settings_for(kind));
        let opens_answer = opens_answer && kind == Kind::Text;
        let splitter = (opens_answer && setup.moves_thinking).then(Splitter::default);
        let earlier = setup.streamed.clone().filter(|_| opens_answer);
        let joint = earlier.map(|earlier| Joint {
            earlier,
            next_try: 0,
        });
        Self {
            block: Block::new(kind, settings),
            own_settings,
            opens_answer,
            has_extras: splitter.is_some() || joint.is_some(),
            splitter,
            thinking: None,
            joint,
        }
    }

    /// Returns the text to show now.
    #[inline]
    pub fn push<'a>(
        &mut self,
        delta: &'a [u16],
        buffer: &'a mut Vec<u16>,
        setup: &Setup,
    ) -> &'a [u16] {
        if !self.has_extras {
            return self.block.push(delta, buffer);
        }
        *buffer = self.push_with_extras(delta, setup);
        if buffer == delta { delta } else { buffer }
    }

    #[inline(never)]
    fn push_with_extras(&mut self, delta: &[u16], setup: &Setup) -> Vec<u16> {
        if let Some(thinking) = &mut self.thinking {
            thinking.arrived.extend_from_slice(delta);
        }
        let mut shown = match &mut self.splitter {
            Some(splitter) => {
                let held = splitter.held().to_vec();
                let pieces = splitter.push(delta);
                if self.thinking.is_none() && splitter.found() {
                    self.thinking = Some(Box::new(Thinking {
                        block: Block::new(Kind::Reasoning, setup.settings_for(Kind::Reasoning)),
                        arrived: [self.block.raw(), &held, delta].concat(),
                        news: Vec::new(),
                    }));
                    // The reasoning had an opener after all. `block` has read only white space.
                    if self.own_settings.take().is_some() {
                        let mut block = Block::new(Kind::Text, setup.settings_for(Kind::Text));
                        block.push(self.block.raw(), &mut Vec::new());
                        self.block = block;
                    }
                }
                self.feed(&pieces)
            }
            None => self.block.push(delta, &mut Vec::new()).to_vec(),
        };
        self.splitter.take_if(|splitter| splitter.is_done());
        if self.joint.is_some() {
            shown = self.try_joint();
        }
        self.has_extras =
            self.splitter.is_some() || self.thinking.is_some() || self.joint.is_some();
        shown
    }

    fn feed(&mut self, pieces: &Pieces) -> Vec<u16> {
        let mut buffer = Vec::new();
        if let Some(Thinking { block, news, .. }) = self.thinking.as_deref_mut() {
            news.extend_from_slice(block.push(&pieces.thought, &mut buffer));
        }
        self.block.push(&pieces.answer, &mut buffer).to_vec()
    }

    fn try_joint(&mut self) -> Vec<u16> {
        let shown = self.block.shown();
        let Some(joint) = self.joint.as_mut().filter(|it| shown.len() >= it.next_try) else {
            return Vec::new();
        };
        joint.next_try = shown.len() + shown.len() / 4;
        let Some(seam) = Seam::find(&joint.earlier, shown, false) else {
            return Vec::new();
        };
        let joined = joint.earlier.to_stream(&seam, shown);
        self.joint = None;
        joined
    }

    #[inline]
    pub fn quiet(&self) -> Quiet {
        if self.has_extras {
            Quiet::default()
        } else {
            self.block.quiet()
        }
    }

    #[inline]
    pub fn take_loop(&mut self) -> Option<Found> {
        let in_thought = self.thinking.as_mut().and_then(|it| it.block.take_loop());
        match in_thought {
            Some(found) => Some(Found(found, true)),
            None => Some(Found(self.block.take_loop()?, false)),
        }
    }

    /// The reasoning that the last delta held.
    #[inline]
    pub fn take_thought(&mut self) -> Option<Vec<u16>> {
        let news = &mut self.thinking.as_mut()?.news;
        (!news.is_empty()).then(|| std::mem::take(news))
    }

    /// As [`Block::meet`].
    pub fn meet(&mut self, Found(found, in_thought): Found, reach: Reach) -> Option<usize> {
        match &mut self.thinking {
            Some(thinking) if in_thought => thinking.block.meet(found, reach).map(|_| 0),
            _ => self.block.meet(found, reach),
        }
    }

    pub fn has_answer(&self) -> bool {
        self.block.kind() == Kind::Text && !units::is_blank(self.block.raw())
    }

    /// Ends the part. `stored` is its whole text, where the source gives that at the end: it overrules the deltas.
    pub fn settle(mut self, stored: Option<&[u16]>, setup: &Setup, reach: Reach) -> SettledText {
        let held = self.splitter.take().map(|mut splitter| splitter.finish());
        let released = held.map(|pieces| self.feed(&pieces)).unwrap_or_default();
        let arrived = self
            .thinking
            .as_ref()
            .map_or(self.block.raw(), |it| &it.arrived);
        if let Some(stored) = stored.filter(|&stored| stored != arrived) {
            let part = Self::with(
                self.own_settings,
                self.block.kind(),
                self.opens_answer,
                setup,
            );
            return part.settle_whole(stored, setup, reach);
        }
        let settle = |block: Block, mut released: Vec<u16>| {
            let own_settings = self.own_settings.as_deref();
            let settings = own_settings.unwrap_or(setup.settings_for(block.kind()));
            let mut settled = block.settle(settings, reach);
            released.append(&mut settled.rest);
            Settled {
                rest: released,
                ..settled
            }
        };
        let mut block = settle(self.block, released);
        if let Some(Joint { earlier, .. }) = self.joint {
            let kept = block.kept();
            let seam = Seam::find(&earlier, &kept, true).filter(|_| !units::is_blank(&kept));
            block.rest = seam.map_or_else(Vec::new, |seam| earlier.to_stream(&seam, &kept));
        }
        let thought = self.thinking.map(|it| settle(it.block, it.news));
        SettledText { block, thought }
    }

    /// None of `text` is shown: the reader takes it from what is kept.
    fn settle_whole(mut self, text: &[u16], setup: &Setup, reach: Reach) -> SettledText {
        self.joint = None;
        self.push(text, &mut Vec::new(), setup);
        let mut settled = self.settle(None, setup, reach);
        settled.block.rest.clear();
        if let Some(thought) = &mut settled.thought {
            thought.rest.clear();
        }
        settled
    }
}

impl SettledText {
    pub fn blocks(&self) -> impl Iterator<Item = &Settled> {
        self.thought.iter().chain([&self.block])
    }

    pub fn is_changed(&self) -> bool {
        self.thought.is_some() || self.block.is_changed()
    }
}
