//! The `dsh-stream-guard` command: reads the arguments, asks the questions and words the results.

mod language;

mod arguments;
mod choose;
mod clean;
mod config;
mod console;
mod escape;
mod inputs;
mod launch;
mod listing;
mod problems;
mod report;
mod scan;
mod undo;
mod workers;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::language::Language;
use crate::logs::layout::{Target, own_home};
use crate::logs::{Cleaner, hosts};
use arguments::{Arguments, Command};
use console::Console;
pub use escape::escape_for_terminal;
use launch::Launch;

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
    launch: Launch,
    console: &'a Console,
}

/// Returns the exit code: 0 if the job was done, 1 if any of it was not, 2 for a wrong command line or configuration.
pub fn run(arguments: Vec<OsString>, script: Option<&Path>) -> u8 {
    let language = Language::choose(&arguments);
    let console = Console::default();
    let (message, code) = match dispatch(arguments, Launch::detect(script), language, &console) {
        Ok(()) => return console.exit_code(),
        Err(Stop::Refused(message)) => (message, 1),
        Err(Stop::Usage(message)) => (message, 2),
    };
    console.note(&format!("dsh-stream-guard: {message}"));
    code
}

fn dispatch(
    arguments: Vec<OsString>,
    launch: Launch,
    language: Language,
    console: &Console,
) -> Result<(), Stop> {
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
            if !matches!(launch, Launch::Name) {
                let start = launch.line(&[]);
                console.lines([
                    "",
                    &words!(
                        language,
                        "Here, run it as: {start} <command>",
                        "在此环境中请这样运行：{start} <命令>"
                    ),
                ]);
            }
            return Ok(());
        }
        Command::Version => {
            console.line(env!("CARGO_PKG_VERSION"));
            return Ok(());
        }
    };
    check_relative_paths(&arguments, &launch, language)?;
    let home = home(&arguments, language)?;
    subcommand(&Context {
        arguments,
        language,
        home,
        launch,
        console,
    })
}

/// `dsh plugin exec` runs the command in the profile's folder. It makes `./name` absolute first, but not a bare `name`,
/// which is then not found.
fn check_relative_paths(
    arguments: &Arguments,
    launch: &Launch,
    language: Language,
) -> Result<(), Stop> {
    let data = arguments
        .data
        .as_deref()
        .map(Path::new)
        .filter(|data| !data.starts_with("~"));
    let paths = arguments
        .paths
        .iter()
        .chain(&arguments.config)
        .map(PathBuf::as_path);
    let mut missed = paths
        .chain(data)
        .filter(|path| path.is_relative() && !path.exists() && !inputs::is_stdin(path));
    match (launch, missed.next().map(Path::display)) {
        (Launch::Profile(_), Some(path)) => Err(Stop::Usage(words!(
            language,
            "DSH runs this command in the profile's folder, which has no \"{path}\". Write ./{path}, or a full path.",
            "DSH 在 profile 的文件夹中运行本命令，那里没有“{path}”。请写成 ./{path} 或完整路径。"
        ))),
        _ => Ok(()),
    }
}

fn absolute(path: &Path) -> String {
    let absolute = std::path::absolute(path);
    absolute.as_deref().unwrap_or(path).display().to_string()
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

    /// The line that runs another subcommand on the same files. `options` come before the paths.
    fn line_to_run(&self, subcommand: &str, options: &[String]) -> String {
        let mut words = [&[subcommand.to_owned()], options].concat();
        if self.arguments.data.is_some() {
            words.extend(["--data".into(), absolute(&self.home)]);
        }
        words.extend(self.arguments.paths.iter().map(|path| absolute(path)));
        self.launch.line(&words)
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
