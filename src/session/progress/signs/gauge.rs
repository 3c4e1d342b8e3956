//! Numbers that say how far some work has come. When they change, that is news; a changed counter or time is not.

use super::excerpt::{Excerpt, Word};
use crate::session::progress::memory::fingerprint;

/// A longer text is not searched. It may be the log of a failing run, whose progress bars differ each time.
const MAX_UNITS: usize = 600;

/// The fingerprint of the gauges in a text, if it has any: `45%`, `17/50`, `17 of 50`, `33 remaining`, `(3, 4)`.
pub fn gauge(text: &[u16]) -> Option<u64> {
    if text.len() > MAX_UNITS {
        return None;
    }
    let excerpt = Excerpt::of(&[text]);
    let numbers = excerpt
        .words()
        .filter(|word| word.is_number() && is_gauge(*word));
    numbers.fold(None, |earlier, number| {
        Some(fingerprint((earlier, number.text)))
    })
}

fn is_gauge(number: Word) -> bool {
    let is_amount = number.after.starts_with('%')
        || number.precedes(&["remaining", "left", "passed", "passing"])
        || number.follows(&["remaining", "passed", "剩余", "还剩", "还有", "通过"]);
    let counts_tries = || number.follows(&["attempt", "retry", "try", "round", "重试", "尝试"]);
    is_amount || is_position(number) || (is_part_of_total(number) && !counts_tries())
}

/// The first number of `17/50` or `17 of 50`. With a second slash it is a date.
fn is_part_of_total(number: Word) -> bool {
    let total = ["/", " / ", " of "]
        .iter()
        .find_map(|sign| number.after.strip_prefix(sign));
    total
        .and_then(after_number)
        .is_some_and(|rest| !rest.starts_with('/'))
        && !number.before.ends_with('/')
}

/// Either number of `(3, 4)`.
fn is_position(number: Word) -> bool {
    let is_in_pair =
        |character: char| character.is_ascii_digit() || matches!(character, ',' | ' ' | '-');
    let (before, after) = (
        number.before.trim_end_matches(is_in_pair),
        number.after.trim_start_matches(is_in_pair),
    );
    let has_comma =
        number.after.starts_with(',') || number.before.trim_end_matches([' ', '-']).ends_with(',');
    has_comma && before.ends_with('(') && after.starts_with(')')
}

fn after_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|character: char| character.is_ascii_digit());
    (rest.len() < text.len()).then_some(rest)
}
