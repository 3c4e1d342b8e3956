//! Reading the incident log, as Node sees it.

use std::panic::catch_unwind;
use std::path::PathBuf;

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

use crate::incidents::Query;

pub struct ReadIncidents {
    home: PathBuf,
    query: Query,
}

impl Task for ReadIncidents {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> Result<String> {
        // This runs on a thread of Node's pool, where a panic would end the host.
        catch_unwind(|| self.query.run(&self.home).map(|answer| answer.to_string()))
            .map_err(|_| Error::from_reason("reading the incident log panicked"))?
            .map_err(|error| Error::from_reason(error.to_string()))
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
