//! Whether a response goes on inside the code fence that the interrupted answer left open.

use super::Interrupted;
use crate::fence::{self, Open, Run};
use crate::units;

/// The longest line that can be a mere "Here is the rest:".
const MAX_LEAD_IN_UNITS: usize = 160;
/// A lead-in with one of these says that the same code goes on, and not that another piece begins.
const GOES_ON: [&str; 10] = [
    "continu", "resum", "rest of", "remain", "继续", "接着", "接上", "剩余", "剩下", "其余",
];

pub enum Resumption {
    /// The code goes on at this offset.
    Inside(usize),
    /// The fence has to be closed first.
    Outside,
}

pub fn resumption(
    open: &Open,
    earlier: &Interrupted,
    next: &[u16],
    is_complete: bool,
) -> Resumption {
    let is_fence = |line: &std::ops::Range<usize>| Run::opened_by(&next[line.clone()]).is_some();
    let Some(line) = units::lines(next).find(is_fence) else {
        // After a loop the model has seen its fence closed, so an answer without one is prose.
        return match earlier.is_mid_text || !is_complete {
            true => Resumption::Inside(0),
            false => Resumption::Outside,
        };
    };
    let (lead_in, language) = (
        units::trim(&next[..line.start]),
        language_of(&next[line.clone()]),
    );
    let starts_code = || {
        let following = units::lines(&next[line.end..]).next();
        following.is_some_and(|it| !units::is_blank(&next[line.end..][it]))
    };
    let opens = !language.is_empty()
        || fence::open_at_end(next).is_none()
        || (!is_complete && lead_in.is_empty() && starts_code());
    if !opens {
        return Resumption::Inside(0);
    }
    let is_same_code =
        language.is_empty() || language == language_of(&earlier.text[open.opener.clone()]);
    match is_same_code && (lead_in.is_empty() || says_it_goes_on(lead_in)) {
        true => Resumption::Inside(line.end),
        false => Resumption::Outside,
    }
}

fn language_of(fence_line: &[u16]) -> &[u16] {
    let after_run = fence_line
        .rsplit(|&unit| units::is_one_of(unit, "`~"))
        .next();
    units::trim(after_run.unwrap_or_default())
}

fn says_it_goes_on(lead_in: &[u16]) -> bool {
    lead_in.len() <= MAX_LEAD_IN_UNITS && units::sentences(lead_in).count() <= 2 && {
        let lower = String::from_utf16_lossy(lead_in).to_lowercase();
        GOES_ON.iter().any(|cue| lower.contains(cue))
    }
}
