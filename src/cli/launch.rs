//! How the command was started, so that its hints can print a line that starts it again.

use std::env;
use std::path::Path;

use crate::logs::layout::resolved;

pub const NAME: &str = "dsh-stream-guard";

pub enum Launch {
    /// By its name, which is on the user's own `PATH`.
    Name,
    /// By `dsh plugin --profile P exec`, which runs it in the folder of that profile.
    Profile(String),
    /// By its path, or by a package manager, whose additions to the `PATH` end with this run.
    Script(String),
}

impl Launch {
    /// `script` is the file that Node was given.
    pub fn detect(script: Option<&Path>) -> Self {
        let Some(script) = script else {
            return Self::Name;
        };
        let own_path = || Self::Script(script.display().to_string());
        match env::var("npm_command").as_deref() {
            Ok("exec") => current_profile().map_or_else(own_path, Self::Profile),
            Err(_) if is_on_path(script) => Self::Name,
            _ => own_path(),
        }
    }

    /// A line for the user's shell that runs the command with these arguments.
    pub fn line(&self, arguments: &[String]) -> String {
        let start = match self {
            Self::Name => vec![NAME],
            // Older hosts would take the command's own `--profile` for theirs.
            Self::Profile(profile) if arguments.iter().any(|word| word == "--profile") => {
                vec!["dsh", "plugin", "--profile", profile, "--", "exec", NAME]
            }
            Self::Profile(profile) => vec!["dsh", "plugin", "--profile", profile, "exec", NAME],
            Self::Script(script) => vec!["node", script],
        };
        let words = start
            .into_iter()
            .chain(arguments.iter().map(String::as_str));
        Vec::from_iter(words.map(quoted)).join(" ")
    }
}

/// The profile whose folder is the current one.
fn current_profile() -> Option<String> {
    let folder = env::current_dir().ok()?;
    let is_profile =
        folder.parent()?.ends_with("profiles") && folder.join("node_modules").join(NAME).exists();
    is_profile.then(|| folder.file_name()?.to_str().map(String::from))?
}

/// Whether the name leads to `script`: as a link to it, or as a shim in a folder above it, as on Windows.
fn is_on_path(script: &Path) -> bool {
    let (script, path) = (resolved(script), env::var_os("PATH").unwrap_or_default());
    let folder = env::split_paths(&path).find(|folder| folder.join(NAME).is_file());
    folder.is_some_and(|folder| {
        resolved(&folder.join(NAME)) == script || script.starts_with(resolved(&folder))
    })
}

fn quoted(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./:".contains(character);
    if word.chars().all(is_plain) {
        word.to_owned()
    } else if cfg!(windows) {
        // The one form that cmd, PowerShell and Git Bash all take. A final backslash would escape the quote, so a dot
        // follows it, which names the same folder.
        format!("\"{word}{}\"", if word.ends_with('\\') { "." } else { "" })
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
