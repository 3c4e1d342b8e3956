//! The running processes on Windows, Linux and Android.

use std::ffi::OsString;
use std::io;

use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind::Always};

use super::Process;

pub(super) fn processes() -> io::Result<Vec<Process>> {
    let wanted = ProcessRefreshKind::nothing().without_tasks();
    let wanted = wanted
        .with_exe(Always)
        .with_cmd(Always)
        .with_environ(Always)
        .with_cwd(Always);
    let mut system = System::new().map_err(io::Error::other)?;
    if system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted) == 0 {
        return Err(io::Error::other("the system lists no processes"));
    }
    let strings = |items: &[OsString]| {
        items
            .iter()
            .map(|item| item.to_string_lossy().into_owned())
            .collect()
    };
    let living = system
        .processes()
        .values()
        .filter(|process| process.status() != ProcessStatus::Zombie);
    let processes = living.map(|process| Process {
        pid: process.pid().as_u32(),
        program: process
            .exe()
            .map_or(process.name(), |path| path.as_os_str())
            .to_string_lossy()
            .into_owned(),
        arguments: strings(process.cmd()),
        environment: strings(process.environ()),
        folder: process.cwd().map(Into::into),
    });
    Ok(processes.collect())
}
