//! The command and the incident log, as Node sees them.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

/// Runs `dsh-stream-guard` with these arguments, and returns its exit code. `script` is the file that Node was given.
#[napi(catch_unwind)]
pub fn run_command(arguments: Vec<String>, script: Option<String>) -> u32 {
    let arguments = arguments.into_iter().map(Into::into).collect();
    crate::cli::run(arguments, script.as_deref().map(Path::new)).into()
}

/// The DSH home, as an absolute path. `setting` stands in for `$DSH_HOME`, of which a worker thread has its own copy.
#[napi(catch_unwind)]
pub fn dsh_home(setting: Option<String>) -> Result<String> {
    let home = crate::logs::layout::own_home(setting)
        .ok_or_else(|| Error::from_reason("this user has no home folder; set DSH_HOME"))?;
    Ok(std::path::absolute(home)?.display().to_string())
}

/// Escapes the controls and reordering marks in `text`. Tabs and line feeds stay.
#[napi(catch_unwind)]
pub fn escape_for_terminal(text: String) -> String {
    crate::cli::escape_for_terminal(&text)
}

pub struct AppendIncident {
    home: PathBuf,
    line: String,
}

impl Task for AppendIncident {
    type Output = ();
    type JsValue = ();

    fn compute(&mut self) -> Result<()> {
        // This runs on a thread of Node's pool, where a panic would end the host.
        catch_unwind(|| crate::incidents::append(&self.home, &self.line))
            .map_err(|_| Error::from_reason("writing the incident log panicked"))?
            .map_err(|error| Error::from_reason(error.to_string()))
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
