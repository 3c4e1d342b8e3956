//! Cleans a file on disk. The file itself is only ever touched by a rename.

use std::fs::{self, File};
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::backup::{self, Backups, Record};
use super::encoding::{Utf16, read_limited};
use super::layout::{self, Target};
use super::replace::{Stamp, replace, unchanged};
use super::rewrite::rewrite;
use super::staged::{Fingerprint, Staged, remove_if_present};
use super::survey::{Survey, survey};
use super::verify::verify;
use super::{Cleaner, Problem, clean_bytes, lock, private};
use crate::options::Settings;

/// Surveys a file, which `input` reads. One that the host no longer uses is an error.
pub fn inspect(
    target: &Target,
    input: impl Read + Send,
    settings: &Settings,
) -> Result<Survey, Problem> {
    let survey = survey(input, layout::expectation(&target.path), settings)?;
    if let Some(session) = &survey.session {
        target.check_live(&session.id)?;
    }
    Ok(survey)
}

/// Cleans a file that had no flaw when it was surveyed, at `stamp`. Returns the path of its backup.
pub fn clean(
    target: &Target,
    survey: &Survey,
    stamp: Stamp,
    cleaner: &Cleaner,
) -> Result<PathBuf, Problem> {
    let backups = Backups::of(target);
    let _locks = lock_both(target, &backups)?;
    let path = layout::resolved(&target.path);
    let session = survey.session.as_ref();
    session.map_or(Ok(()), |session| target.check_live(&session.id))?;
    let number = backups
        .records()?
        .first()
        .map_or(1, |(newest, _)| newest.saturating_add(1));
    // A killed run may have left files under this number, but no record.
    backups.remove(number)?;

    let mut copy = Staged::beside(&backups.copy(number))?;
    io::copy(&mut File::open(&path)?, &mut copy.file)?;
    let copied = verify(File::open(&path)?, &copy.file, &[]);
    let metadata = unchanged(&path, stamp)?;
    copied?;
    private::give_owner(&copy.file, &metadata);
    let cleaned = Staged::beside(&path)?;
    write_cleaned(&copy.file, &cleaned.file, survey, cleaner)?;
    cleaned.resemble(&metadata)?;

    let record = Record {
        v: backup::FORMAT_VERSION,
        path: backup::recorded_path(target),
        time: jiff::Timestamp::now().to_string(),
        session: session.map(|session| session.id.clone()),
        title: session.and_then(|session| session.title.clone()),
        before: Fingerprint::of(&copy.file)?,
        after: Fingerprint::of(&cleaned.file)?,
    };
    copy.commit()?;
    let committed = (|| {
        backups.add(number, &record)?;
        if let Some(cache) = target.projection_cache() {
            move_if_present(&cache, &backups.cache(number))?;
        }
        replace(&path, stamp, cleaned)
    })();
    if committed.is_err() {
        _ = backups.remove(number);
    }
    committed.map(|()| backups.copy(number))
}

/// Writes the cleaned form of `source`, syncs it and reads it back.
fn write_cleaned(
    mut source: &File,
    mut output: &File,
    survey: &Survey,
    cleaner: &Cleaner,
) -> Result<(), Problem> {
    let mut start = Vec::new();
    source.rewind()?;
    source.take(2).read_to_end(&mut start)?;
    if survey.session.is_none() || Utf16::of(&start).is_some() {
        let cleaned = clean_bytes(&read_limited(start.chain(source))?, cleaner)?;
        output.write_all(&cleaned)?;
        output.sync_all()?;
        return verify(Cursor::new(cleaned), output, &[]);
    }
    let mut buffered = BufWriter::with_capacity(128 << 10, output);
    let rewritten = rewrite(source, &mut buffered, &survey.affected, cleaner)?;
    buffered.flush()?;
    output.sync_all()?;
    verify(source, output, &rewritten)
}

/// Keeps both the host and a second run of the command away, until the result is dropped.
pub(super) fn lock_both(target: &Target, backups: &Backups) -> Result<impl Sized + use<>, Problem> {
    let session = target
        .session_folder()
        .map(lock::lock_session)
        .transpose()?;
    Ok((session, backups.lock()?))
}

/// Copies rather than renames: the two may be on different volumes.
pub(super) fn move_if_present(from: &Path, to: &Path) -> io::Result<()> {
    if from.exists() {
        let mut staged = Staged::beside(to)?;
        io::copy(&mut File::open(from)?, &mut staged.file)?;
        staged.resemble(&fs::metadata(from)?)?;
        staged.commit()?;
    }
    remove_if_present(from)
}
