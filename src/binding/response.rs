//! One response, as Node sees it. Its deltas go through `push`. `lib/addon.d.ts` documents it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use napi::bindgen_prelude::Utf16String;
use napi::{Error, Result};
use napi_derive::napi;

use super::slots::{self, SharedResponse, Slot};
use super::streams::{Call, Found};
use super::verdict::{Situation, Verdict};
use crate::kind::Kind;
use crate::response::{self, Ending, Json, Settled, SettledPart};
use crate::session::config::Config;
use crate::session::{Pending, Request, Session, Side};

#[napi]
pub struct Response {
    session: Rc<RefCell<Session>>,
    config: Rc<Config>,
    tools: Arc<[String]>,
    live: SharedResponse,
    /// Each part's handle for `push`, by its number.
    handles: Vec<u32>,
    /// Between `end` and `judge`.
    pending: Option<Pending>,
}

#[napi(object, object_from_js = false)]
pub struct OpenedCall {
    pub handle: u32,
    pub is_held: bool,
    pub stops: bool,
}

#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct Closed {
    pub block: Option<ClosedBlock>,
    pub thought: Option<ClosedBlock>,
    pub fault: Option<Fault>,
}

#[napi(object, object_from_js = false)]
pub struct ClosedBlock {
    pub rest: Utf16String,
    pub kept: Utf16String,
    pub is_changed: bool,
    pub found: Option<Found>,
    pub leak: &'static str,
    pub calls: Vec<Call>,
    pub removed: Utf16String,
}

#[napi(object, object_from_js = false)]
pub struct Fault {
    pub rule: &'static str,
    pub sample: Utf16String,
}

impl Response {
    pub fn new(session: Rc<RefCell<Session>>, config: Rc<Config>, request: Request) -> Self {
        let tools = Arc::clone(&request.tools);
        let live = Rc::new(RefCell::new(Some(
            session.borrow().respond(&config, request),
        )));
        Self {
            session,
            config,
            tools,
            live,
            handles: Vec::new(),
            pending: None,
        }
    }

    /// The response is taken out while `work` runs, so that after a panic it is never used again.
    fn with<T>(&self, work: impl FnOnce(&mut response::Response) -> T) -> Result<T> {
        slots::catch_up();
        let mut response = self.live.take().ok_or_else(slots::failure)?;
        let result = work(&mut response);
        self.live.replace(Some(response));
        Ok(result)
    }

    fn handle_for(&mut self, part: usize) -> u32 {
        let handle = slots::open(Slot::Part {
            response: Rc::clone(&self.live),
            part,
        });
        self.handles.push(handle);
        handle
    }

    fn take_pending(&mut self) -> Result<Pending> {
        self.pending.take().ok_or_else(slots::failure)
    }
}

#[napi]
impl Response {
    #[napi(catch_unwind)]
    pub fn open_text(&mut self, is_reasoning: bool) -> Result<u32> {
        let kind = if is_reasoning {
            Kind::Reasoning
        } else {
            Kind::Text
        };
        let part = self.with(|response| response.open_text(kind))?;
        Ok(self.handle_for(part))
    }

    #[napi(catch_unwind)]
    pub fn open_call(&mut self) -> Result<OpenedCall> {
        let response::OpenedCall {
            part,
            is_held,
            stops,
        } = self.with(response::Response::open_call)?;
        Ok(OpenedCall {
            handle: self.handle_for(part),
            is_held,
            stops,
        })
    }

    #[napi(catch_unwind)]
    pub fn name_call(&self, part: u32, name: Utf16String) -> Result<()> {
        self.with(|response| response.name_call(part as usize, &name))
    }

    #[napi(catch_unwind)]
    pub fn discard(&self, part: u32) -> Result<()> {
        self.with(|response| response.discard(part as usize))
    }

    #[napi(catch_unwind)]
    pub fn close(&self, part: u32, stored: Option<Utf16String>) -> Result<Option<Closed>> {
        let awaits_rest = self.session.borrow().awaits_rest();
        self.with(
            |response| match response.close(part as usize, stored.as_deref()) {
                SettledPart::Text(text) => {
                    let block = &text.block;
                    let may_change = text.is_changed() || (awaits_rest && block.kind == Kind::Text);
                    let has_news =
                        may_change || !block.rest.is_empty() || !block.report.removed.is_empty();
                    has_news.then(|| Closed {
                        block: Some(ClosedBlock::of(block, may_change)),
                        thought: text
                            .thought
                            .as_ref()
                            .map(|thought| ClosedBlock::of(thought, true)),
                        fault: None,
                    })
                }
                SettledPart::Call(call) => {
                    (call.fault.is_some() || call.json != Json::Valid).then(|| Closed {
                        fault: call.fault.as_ref().map(|fault| Fault {
                            rule: fault.rule,
                            sample: fault.sample.clone().into(),
                        }),
                        ..Closed::default()
                    })
                }
            },
        )
    }

    #[napi(catch_unwind)]
    pub fn end(&mut self, ending: String) -> Result<bool> {
        let ending = Ending::named(&ending)
            .ok_or_else(|| Error::from_reason(format!("unknown ending {ending}")))?;
        slots::catch_up();
        let outcome = self.live.take().ok_or_else(slots::failure)?.end(ending);
        self.free();
        let session = &mut *self.session.borrow_mut();
        self.pending = session.examine(outcome, &self.config, &self.tools);
        Ok(self.pending.is_some())
    }

    #[napi(catch_unwind)]
    pub fn judge(&mut self, situation: Situation) -> Result<Verdict> {
        let pending = self.take_pending()?;
        let session = &mut *self.session.borrow_mut();
        Ok(situation.ask(&self.config, |at| {
            session.judge(pending, &self.config, &self.tools, at)
        }))
    }

    #[napi(catch_unwind)]
    pub fn judge_side(&mut self, is_title: bool, situation: Situation) -> Result<Verdict> {
        let pending = self.take_pending()?;
        let side = if is_title { Side::Title } else { Side::Summary };
        let session = &mut *self.session.borrow_mut();
        Ok(situation.ask(&self.config, |at| {
            session.judge_side(side, pending, &self.config, at.language)
        }))
    }

    /// Gives up the response's memory without waiting for the garbage collector.
    #[napi(catch_unwind)]
    pub fn free(&mut self) {
        self.live.take();
        self.pending = None;
        self.handles.drain(..).for_each(slots::close);
    }
}

impl Drop for Response {
    fn drop(&mut self) {
        self.free();
    }
}

impl ClosedBlock {
    fn of(block: &Settled, is_changed: bool) -> Self {
        Self {
            rest: block.rest.clone().into(),
            kept: block.kept().into(),
            is_changed,
            found: block
                .first_loop
                .clone()
                .filter(|_| block.is_trimmed)
                .map(Found::from),
            leak: block.report.leak.as_str(),
            calls: block.report.calls.iter().map(Call::from).collect(),
            removed: block.report.removed.clone().into(),
        }
    }
}
