//! The `dsh-stream-guard` command: reads the arguments, asks the questions and words the results.

mod language;

mod arguments;
mod choose;
mod clean;
mod config;
mod console;
mod escape;
mod inputs;
mod listing;
mod problems;
mod report;
mod scan;
mod undo;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;

use crate::language::Language;
use crate::logs::layout::{Target, own_home};
use crate::logs::{Cleaner, hosts};
use arguments::{Arguments, Command};
use console::Console;
pub use escape::escape_for_terminal;

/// Why a run ends early, in the user's language.
enum Stop {
    /// The command line or the configuration is wrong.
    Usage(String),
    Refused(String),
}

/// What every subcommand works with.
struct Context<'a> {
    arguments: Arguments,
    language: Language,
    home: PathBuf,
    console: &'a Console,
}

/// Returns the exit code: 0 if the job was done, 1 if any of it was not, 2 for a wrong command line or configuration.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let language = Language::choose(&arguments);
    let console = Console::default();
    let (message, code) = match dispatch(arguments, language, &console) {
        Ok(()) => return console.exit_code(),
        Err(Stop::Refused(message)) => (message, 1),
        Err(Stop::Usage(message)) => (message, 2),
    };
    console.note(&format!("dsh-stream-guard: {message}"));
    code
}

fn dispatch(arguments: Vec<OsString>, language: Language, console: &Console) -> Result<(), Stop> {
    let arguments = Arguments::parse(arguments, language).map_err(Stop::Usage)?;
    let subcommand = match arguments.command {
        Command::Scan => scan::run,
        Command::Clean => clean::run,
        Command::Undo => undo::run,
        Command::Report => report::run,
        Command::Help => {
            console.lines(
                language
                    .pick(include_str!("help.en.txt"), include_str!("help.zh.txt"))
                    .lines(),
            );
            return Ok(());
        }
        Command::Version => {
            console.line(env!("CARGO_PKG_VERSION"));
            return Ok(());
        }
    };
    let home = home(&arguments, language)?;
    subcommand(&Context {
        arguments,
        language,
        home,
        console,
    })
}

fn home(arguments: &Arguments, language: Language) -> Result<PathBuf, Stop> {
    let home = own_home(arguments.data.clone()).unwrap_or_default();
    if home.is_dir() || (!arguments.paths.is_empty() && !home.as_os_str().is_empty()) {
        return Ok(home);
    }
    let home = home.display();
    Err(Stop::Refused(words!(
        language,
        "there is no DSH home at \"{home}\". Name yours with --data DIR.",
        "“{home}”不是 DSH 数据目录。请用 --data DIR 指定。"
    )))
}

impl Context<'_> {
    fn cleaner(&self) -> Result<Cleaner, Stop> {
        Ok(Cleaner::new(config::settings(self)?, self.language))
    }

    /// Old hosts take no lock, so no session is changed while a host runs on its home.
    fn refuse_while_hosted<'t>(
        &self,
        targets: impl Iterator<Item = &'t Target>,
    ) -> Result<(), Stop> {
        let sessions = targets.filter(|target| target.session_folder().is_some());
        let homes: Vec<_> = sessions.map(|target| target.home.as_path()).collect();
        if self.arguments.force || homes.is_empty() {
            return Ok(());
        }
        let reason = match hosts::running_on(&homes) {
            Ok(None) => return Ok(()),
            Ok(Some(hosts::Host { pid, certain: true })) => {
                words!(
                    self.language,
                    "DSH is running (process {pid})",
                    "DSH 正在运行（进程 {pid}）"
                )
            }
            Ok(Some(hosts::Host { pid, .. })) => {
                words!(
                    self.language,
                    "process {pid} may be DSH",
                    "进程 {pid} 可能是 DSH"
                )
            }
            Err(error) => words!(
                self.language,
                "cannot tell whether DSH is running ({error})",
                "无法判断 DSH 是否在运行（{error}）"
            ),
        };
        Err(Stop::Refused(words!(
            self.language,
            "{reason}, so nothing was changed. Quit DSH, also from the tray, or add --force if these sessions are not open in it.",
            "{reason}，因此未做任何改动。请退出 DSH（包括托盘图标）；若确定这些会话未在其中打开，可加 --force。"
        )))
    }
}
