//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::Arg::{Long, Short, Value};
use lexopt::{Error, Parser, ValueExt};

use super::Language;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Command {
    Scan,
    Clean,
    Undo,
    Report,
    #[default]
    Help,
    Version,
}

/// Each subcommand, with the options that it takes besides `--data` and `--lang`.
const COMMANDS: [(&str, Command, &[&str]); 5] = [
    ("scan", Command::Scan, &["all", "json", "profile", "config"]),
    (
        "clean",
        Command::Clean,
        &["all", "yes", "dry-run", "force", "profile", "config"],
    ),
    ("undo", Command::Undo, &["all", "yes", "force"]),
    ("report", Command::Report, &["json"]),
    ("help", Command::Help, &[]),
];

#[derive(Debug, Default)]
pub struct Arguments {
    pub command: Command,
    pub paths: Vec<PathBuf>,
    pub data: Option<String>,
    pub profile: Option<String>,
    pub config: Option<PathBuf>,
    pub all: bool,
    pub json: bool,
    pub yes: bool,
    pub dry_run: bool,
    pub force: bool,
}

impl Arguments {
    pub fn parse(words: Vec<OsString>, language: Language) -> Result<Self, String> {
        let mut arguments = Self::default();
        let options = arguments
            .read(Parser::from_args(words))
            .map_err(|error| explain(error, language))?;
        // The first word that is no option, which `read` has put among the paths, is the subcommand.
        if arguments.paths.is_empty()
            || options
                .iter()
                .any(|option| option == "help" || option == "version")
        {
            return Ok(arguments);
        }
        let name = arguments.paths.remove(0).display().to_string();
        let Some(&(_, command, allowed)) = COMMANDS.iter().find(|(known, ..)| *known == name)
        else {
            return Err(words!(
                language,
                "unknown command \"{name}\"; the commands are scan, clean, undo and report.",
                "没有“{name}”命令；可用的命令是 scan、clean、undo 和 report。"
            ));
        };
        let is_allowed =
            |option: &str| allowed.contains(&option) || ["data", "lang"].contains(&option);
        if let Some(option) = options.iter().find(|option| !is_allowed(option)) {
            return Err(words!(
                language,
                "{name} does not take --{option}.",
                "{name} 不支持 --{option}。"
            ));
        }
        if arguments.profile.is_some() && arguments.config.is_some() {
            return Err(words!(
                language,
                "give --profile or --config, not both.",
                "--profile 和 --config 只能选一个。"
            ));
        }
        Ok(Self {
            command,
            ..arguments
        })
    }

    pub fn reads_stdin(&self) -> bool {
        self.paths.iter().any(|path| super::inputs::is_stdin(path))
    }

    /// Returns the long names of the options that were given.
    fn read(&mut self, mut parser: Parser) -> Result<Vec<String>, Error> {
        let mut options = Vec::new();
        while let Some(argument) = parser.next()? {
            let name = match argument {
                Value(path) => {
                    self.paths.push(path.into());
                    continue;
                }
                Long(name) => name.to_owned(),
                Short('h') => "help".into(),
                Short('V') => "version".into(),
                Short('y') => "yes".into(),
                Short(_) => return Err(argument.unexpected()),
            };
            // An empty value is most often a shell variable that was not set, and must not mean the default home.
            let mut value = || match parser.value()?.string()? {
                value if value.trim().is_empty() => Err(Error::MissingValue {
                    option: Some(format!("--{name}")),
                }),
                value => Ok(value),
            };
            match name.as_str() {
                "help" => self.command = Command::Help,
                "version" => self.command = Command::Version,
                "data" => self.data = Some(value()?),
                "profile" => self.profile = Some(value()?),
                "config" => self.config = Some(value()?.into()),
                "lang" => _ = Language::named(&value()?).ok_or("--lang: zh | en")?,
                "all" => self.all = true,
                "json" => self.json = true,
                "yes" => self.yes = true,
                "dry-run" => self.dry_run = true,
                "force" => self.force = true,
                _ => return Err(Error::UnexpectedOption(format!("--{name}"))),
            }
            options.push(name);
        }
        Ok(options)
    }
}

fn explain(error: Error, language: Language) -> String {
    match error {
        Error::UnexpectedOption(option) => {
            words!(
                language,
                "unknown option {option}; see --help.",
                "没有 {option} 选项；请查看 --help。"
            )
        }
        Error::MissingValue {
            option: Some(option),
        } => words!(language, "{option} needs a value.", "{option} 需要一个值。"),
        Error::UnexpectedValue { option, .. } => {
            words!(language, "{option} takes no value.", "{option} 不接受值。")
        }
        other => words!(language, "wrong value for {other}", "取值有误：{other}"),
    }
}
