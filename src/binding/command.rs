//! The command, and the helpers that the plugin shares with it, as Node sees them.

use std::path::Path;

use napi::{Error, Result};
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
