//! The incident log, as Node sees it.

use std::io;
use std::panic::{UnwindSafe, catch_unwind};
use std::path::PathBuf;

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

use crate::incidents::Query;

/// Runs `work` on a thread of Node's pool, where a panic would end the host.
fn without_panic<T>(verb: &str, work: impl FnOnce() -> io::Result<T> + UnwindSafe) -> Result<T> {
    catch_unwind(work)
        .map_err(|_| Error::from_reason(format!("{verb} the incident log panicked")))?
        .map_err(|error| Error::from_reason(error.to_string()))
}

pub struct ReadIncidents {
    home: PathBuf,
    query: Query,
}

impl Task for ReadIncidents {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> Result<String> {
        without_panic("reading", || {
            self.query.run(&self.home).map(|answer| answer.to_string())
        })
    }

    fn resolve(&mut self, _: Env, answer: String) -> Result<String> {
        Ok(answer)
    }
}

/// Answers a query about the incident log of a DSH home, off the main thread. Both are JSON.
#[napi(catch_unwind)]
pub fn read_incidents(home: String, query: String) -> Result<AsyncTask<ReadIncidents>> {
    let query = serde_json::from_str(&query)
        .map_err(|error| Error::from_reason(format!("bad incident query: {error}")))?;
    let home = home.into();
    Ok(AsyncTask::new(ReadIncidents { home, query }))
}

pub struct AppendIncident {
    home: PathBuf,
    line: String,
}

impl Task for AppendIncident {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> Result<()> {
        without_panic("writing", || {
            crate::incidents::append(&self.home, &self.line)
        })
    }

    fn resolve(&mut self, _: Env, (): ()) -> Result<()> {
        Ok(())
    }
}

/// Appends one line to the incident log of a DSH home, off the main thread.
#[napi(catch_unwind)]
pub fn append_incident(home: String, line: String) -> AsyncTask<AppendIncident> {
    AsyncTask::new(AppendIncident {
        home: home.into(),
        line,
    })
}
