//! The running processes on macOS, from `ps`, which joins arguments and variables with spaces.

use std::path::Path;

use super::Process;

/// No path is taken to hold more spaces than this.
const MAX_PATH_WORDS: usize = 8;

#[cfg(target_vendor = "apple")]
pub(super) fn processes() -> std::io::Result<Vec<Process>> {
    let list = |options| {
        let mut ps = std::process::Command::new("/bin/ps");
        // In any other locale `ps` escapes the bytes of a Chinese path.
        let output = ps
            .args([options, "-o", "pid=,command="])
            .env("LC_ALL", "en_US.UTF-8")
            .output()?;
        if !output.status.success() {
            return Err(std::io::Error::other(format!("ps: {}", output.status)));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    };
    Ok(parse(&list("-axww")?, &list("-axwwE")?))
}

/// The second list is the first with each process's environment added to its line.
fn parse(commands: &str, with_environments: &str) -> Vec<Process> {
    let longer: ahash::AHashMap<_, _> = by_pid(with_environments).collect();
    let processes = by_pid(commands).map(|(pid, command)| {
        let environment = longer.get(&pid).and_then(|line| line.strip_prefix(command));
        Process {
            pid,
            arguments: arguments(command),
            environment: variables(environment.unwrap_or_default()),
            ..Process::default()
        }
    });
    processes.collect()
}

fn by_pid(list: &str) -> impl Iterator<Item = (u32, &str)> {
    let lines = list.lines().filter_map(|line| line.trim().split_once(' '));
    lines.filter_map(|(pid, rest)| Some((pid.parse().ok()?, rest.trim_start())))
}

/// Words that together name an existing file are one argument.
fn arguments(command: &str) -> Vec<String> {
    let words: Vec<_> = command.split(' ').collect();
    let (mut rest, mut arguments) = (&words[..], Vec::new());
    while let [first, ..] = rest {
        let most = if first.starts_with('/') {
            rest.len().min(MAX_PATH_WORDS)
        } else {
            1
        };
        let count = (2..=most)
            .rfind(|&count| Path::new(&rest[..count].join(" ")).is_file())
            .unwrap_or(1);
        arguments.push(rest[..count].join(" "));
        rest = &rest[count..];
    }
    arguments
}

/// A word without `=` continues the value before it.
fn variables(environment: &str) -> Vec<String> {
    let mut variables: Vec<String> = Vec::new();
    for word in environment.trim_start().split(' ') {
        match variables.last_mut() {
            Some(last) if !word.contains('=') => *last = format!("{last} {word}"),
            _ if word.is_empty() => {}
            _ => variables.push(word.to_owned()),
        }
    }
    variables
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn rejoins_paths_and_values_that_hold_spaces() {
        let folder = tempfile::tempdir().unwrap();
        let app = folder.path().join("DeepSeek Harness").display().to_string();
        std::fs::write(&app, "").unwrap();
        let commands = format!("    1 /sbin/launchd\n  812 {app} --flag x\n");
        let longer = format!(
            "    1 /sbin/launchd\n  812 {app} --flag x HOME=/u DSH_HOME=/u/我的 数据 A=b\n"
        );
        let [launchd, host] = &parse(&commands, &longer)[..] else {
            panic!("two processes")
        };
        assert!(launchd.environment.is_empty());
        assert_eq!(host.arguments, [&app, "--flag", "x"]);
        assert_eq!(
            host.as_host_of(&[Path::new("/u/我的 数据")])
                .map(|host| host.pid),
            Some(812)
        );
        assert!(host.as_host_of(&[Path::new("/u/.dsh")]).is_none());
    }
}
