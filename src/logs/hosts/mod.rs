//! Finds a running DSH that could be using a home. Old hosts take no lock, so this is all there is to go by.
//!
//! A host is known by the program or the script that it runs, never by a word somewhere in its arguments. Its home
//! comes from its own environment; a host whose home cannot be learned counts.

#[cfg(any(target_vendor = "apple", test))]
mod ps;
#[cfg(not(target_vendor = "apple"))]
mod system;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(target_vendor = "apple")]
use ps::processes;
#[cfg(not(target_vendor = "apple"))]
use system::processes;

use super::layout::{home_from, resolved};

const HOST_PROGRAMS: [&str; 4] = ["dsh", "dsh-desktop", "deepseek harness", "deepseek-harness"];
/// The programs in the PyPI wheels, whose names go on with the platform.
const HOST_PROGRAM_PREFIXES: [&str; 2] = ["deepseek-harness-sdk-runtime-", "dsh-jsonrpc-agent"];
/// The subcommand that runs pnpm, and through it perhaps this command. It opens no session.
const PLUGIN_SUBCOMMAND: &str = "plugin";
const RUNTIMES: [&str; 5] = ["node", "nodejs", "bun", "deno", "electron"];
const HOST_SCRIPT_FOLDERS: [&str; 4] = [
    "/@deepseek-ai/dsh/",
    "/@deepseek-ai/dsh-desktop-host/",
    "/deepseek-harness/apps/",
    "/dsh/lib/bin.js",
];
/// Runtime options whose value is the next argument, and so is not the script.
const OPTIONS_WITH_VALUE: [&str; 8] = [
    "-r",
    "--require",
    "--import",
    "--loader",
    "--experimental-loader",
    "--env-file",
    "-C",
    "--conditions",
];

#[derive(Debug, Default)]
struct Process {
    pid: u32,
    program: String,
    /// With the program first. Empty if they cannot be read.
    arguments: Vec<String>,
    /// `NAME=value` entries. Empty if they cannot be read.
    environment: Vec<String>,
    folder: Option<PathBuf>,
}

pub struct Host {
    pub pid: u32,
    /// False if the process is hidden from us, and only may be a host of this home.
    pub certain: bool,
}

/// A process that is, or may be, a host of one of `homes`, which are [`resolved`] paths.
pub fn running_on(homes: &[&Path]) -> io::Result<Option<Host>> {
    let look = || -> io::Result<Vec<Host>> {
        let others = processes()?
            .into_iter()
            .filter(|process| process.pid != std::process::id());
        Ok(others
            .filter_map(|process| process.as_host_of(homes))
            .collect())
    };
    let mut hosts = look()?;
    if !hosts.is_empty() && !hosts.iter().any(|host| host.certain) {
        // A process is also unreadable for the moment in which it starts or ends.
        std::thread::sleep(Duration::from_millis(500));
        hosts = Vec::from_iter(
            look()?
                .into_iter()
                .filter(|host| hosts.iter().any(|seen| seen.pid == host.pid)),
        );
    }
    Ok(hosts.into_iter().max_by_key(|host| host.certain))
}

impl Process {
    fn as_host_of(&self, homes: &[&Path]) -> Option<Host> {
        if !self.may_be_host() {
            return None;
        }
        match self.home() {
            Some(home) if !homes.contains(&home.as_path()) => None,
            home => Some(Host {
                pid: self.pid,
                certain: home.is_some(),
            }),
        }
    }

    fn may_be_host(&self) -> bool {
        let spellings = [&self.program].into_iter().chain(self.arguments.first());
        let names = Vec::from_iter(spellings.map(|path| stem(path)));
        let entry = if names.iter().any(|name| is_host_program(name)) {
            0
        } else if !names.iter().any(|name| RUNTIMES.contains(&name.as_str())) {
            return false;
        } else if self.arguments.is_empty() {
            return true;
        } else {
            let folder = self.folder.clone().unwrap_or_default();
            match self.script() {
                Some(script) if is_host_script(folder.join(&self.arguments[script])) => script,
                _ => return false,
            }
        };
        self.arguments
            .get(entry + 1)
            .is_none_or(|word| word != PLUGIN_SUBCOMMAND)
    }

    /// The position of the script among the arguments of a runtime.
    fn script(&self) -> Option<usize> {
        let mut arguments = self
            .arguments
            .iter()
            .map(String::as_str)
            .enumerate()
            .skip(1);
        loop {
            match arguments.next()? {
                (_, "-e" | "--eval" | "-p" | "--print") => return None,
                (_, option) if OPTIONS_WITH_VALUE.contains(&option) => _ = arguments.next(),
                (_, option) if option.starts_with('-') || option == "run" => {}
                (position, _) => return Some(position),
            }
        }
    }

    fn home(&self) -> Option<PathBuf> {
        let variable = |name: &str| {
            let mut pairs = self
                .environment
                .iter()
                .filter_map(|entry| entry.split_once('='));
            pairs
                .find(|(key, _)| *key == name || cfg!(windows) && key.eq_ignore_ascii_case(name))
                .map(|pair| pair.1)
        };
        let user_folder = variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" });
        let home = home_from(variable("DSH_HOME"), user_folder.map(Path::new))?;
        Some(resolved(&if home.is_absolute() {
            home
        } else {
            self.folder.as_ref()?.join(home)
        }))
    }
}

fn is_host_program(name: &str) -> bool {
    HOST_PROGRAMS.contains(&name)
        || HOST_PROGRAM_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix))
}

fn is_host_script(script: PathBuf) -> bool {
    [&script, &resolved(&script)].iter().any(|path| {
        let path = path.to_string_lossy().replace('\\', "/").to_lowercase();
        stem(&path) == "dsh"
            || HOST_SCRIPT_FOLDERS
                .iter()
                .any(|folder| path.contains(folder))
    })
}

/// A file's name in lower case, less its extension.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.')
        .map_or(name, |(stem, _)| stem)
        .to_lowercase()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// `Some(certain)` if the process counts against `/u/.dsh`.
    fn verdict(arguments: &[&str], environment: &[&str]) -> Option<bool> {
        let owned = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
        let process = Process {
            program: arguments.first().copied().unwrap_or("node.exe").into(),
            arguments: owned(arguments),
            environment: owned(environment),
            folder: Some("/u".into()),
            ..Process::default()
        };
        process
            .as_host_of(&[Path::new("/u/.dsh")])
            .map(|host| host.certain)
    }

    #[test]
    fn knows_a_host_by_what_it_runs() {
        let hosts: [&[&str]; 9] = [
            &[
                "/v/runtime/deepseek-harness-sdk-runtime-macos-arm64",
                "--profile",
                "plugin",
            ],
            &[
                r"C:\v\runtime\deepseek-harness-sdk-runtime-win-x64.exe",
                "web",
            ],
            &["/v/runtime/dsh-jsonrpc-agent-pkg-linux-x64"],
            &["node", "/opt/bin/dsh", "web"],
            &[
                "/usr/bin/node",
                "--expose-internals",
                "x/node_modules/@deepseek-ai/dsh/lib/bin.js",
            ],
            &[
                r"C:\Program Files\nodejs\node.exe",
                r"C:\npm\node_modules\@deepseek-ai\dsh\lib\bin.js",
                "web",
            ],
            &[
                "node",
                "--import",
                "tsx",
                "deepseek-harness/apps/cli/src/bin.ts",
            ],
            &[r"D:\Apps\DeepSeek Harness.exe"],
            &["/Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness"],
        ];
        for arguments in hosts {
            assert_eq!(
                verdict(arguments, &["HOME=/u"]),
                Some(true),
                "{arguments:?}"
            );
        }
    }

    #[test]
    fn a_mention_of_dsh_is_no_host() {
        let others: [&[&str]; 8] = [
            &[
                "node",
                "/opt/bin/dsh",
                "plugin",
                "--profile",
                "web",
                "exec",
                "dsh-stream-guard",
            ],
            &[
                "/v/deepseek-harness-sdk-runtime-linux-x64",
                "plugin",
                "--profile",
                "web",
            ],
            &[
                "node",
                "/u/.dsh/profiles/web/node_modules/dsh-stream-guard/bin/dsh-stream-guard.js",
                "clean",
            ],
            &["node", "/opt/bin/dsh-stream-guard", "clean", "/u/dsh"],
            &["vim", "/x/node_modules/@deepseek-ai/dsh/lib/bin.js"],
            &["/opt/dsh/code", "/u/dsh"],
            &[
                "node",
                "/opt/editor/server.js",
                "/x/@deepseek-ai/dsh/lib/bin.js",
            ],
            &["node", "-e", "import('/x/@deepseek-ai/dsh/package.json')"],
        ];
        for arguments in others {
            assert_eq!(verdict(arguments, &["HOME=/u"]), None, "{arguments:?}");
        }
    }

    #[test]
    fn only_a_host_of_this_home_counts() {
        let host = ["node", "/opt/bin/dsh"];
        assert_eq!(verdict(&host, &["HOME=/u", "DSH_HOME=/scratch"]), None);
        assert_eq!(verdict(&host, &["HOME=/other"]), None);
        for setting in [
            "DSH_HOME=/u/.dsh/",
            "DSH_HOME=~/.dsh",
            "DSH_HOME=.dsh",
            "DSH_HOME= ",
        ] {
            assert_eq!(
                verdict(&host, &["HOME=/u", setting]),
                Some(true),
                "{setting}"
            );
        }
    }

    #[test]
    fn what_cannot_be_read_counts() {
        assert_eq!(verdict(&["node", "/opt/bin/dsh"], &[]), Some(false));
        assert_eq!(verdict(&[], &[]), Some(false));
    }
}
