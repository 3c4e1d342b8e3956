//! Searches a complete text for tags, whatever Markdown surrounds them.

use super::lexer::{Lexed, lex};
use super::tag::{Ending, Form, Role, Tag};
use super::units::{LEFT_BRACKET, LESS, NEWLINE, SPACE, is_space, len_before, trim};

/// How much of a value's end is searched for closers and their openers.
const MAX_SEARCHED: usize = 1 << 16;
/// How much of a value's end must hold the start of a closer for that search to be made.
const MAX_CLOSER: usize = 48;

/// Every tag that has its first bracket, with its offset.
pub(super) fn tags(text: &[u16]) -> impl Iterator<Item = (usize, Tag)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += len_before(text.get(at..)?, |unit| {
                (unit == LESS) | (unit == LEFT_BRACKET)
            });
            let start = at;
            match lex(&text[at..], true) {
                Lexed::Tag(tag) => {
                    at += tag.len;
                    return Some((start, tag));
                }
                _ => at += 1,
            }
        }
    })
}

/// Whether `text` holds the opener of a call in one of DeepSeek's own grammars, quoted or not.
pub fn may_spell_call(text: &[u16]) -> bool {
    tags(text).any(|(_, tag)| {
        matches!(tag.form, Form::Marked | Form::Barred | Form::Token)
            && (tag.opens(Role::Wrapper) || tag.opens(Role::Invoke))
    })
}

/// Where the leaked closers of a call begin that end a tool argument's value. White space before them is the value's.
///
/// A closer whose opener stands in the value is content. So is a single closer that is the whole value or follows a
/// space, as in a search for it, and so are unmarked closers, unless they close both an argument and its call.
pub fn trailing_closers(value: &[u16]) -> Option<usize> {
    let solid = trim(value);
    let end = &solid[solid.len().saturating_sub(MAX_CLOSER)..];
    if !tags(end).any(|(_, tag)| tag.closes || tag.role == Role::Control) {
        return None;
    }
    let skipped = value.len().saturating_sub(MAX_SEARCHED);
    let text = &value[skipped..];
    let is_blank = |from: usize, to: usize| text[from..to].iter().all(|&unit| is_space(unit));
    // How many openers wait for a closer, by role and by whether they are marked.
    let mut open = [[0_usize; 2]; Role::COUNT];
    let mut run: Option<Closers> = None;
    let mut previous_end = 0;
    for (at, tag) in tags(text) {
        run = run.filter(|_| is_blank(previous_end, at));
        previous_end = at + tag.len;
        let waiting = &mut open[tag.role as usize][usize::from(tag.form.is_certain())];
        match (tag.closes, *waiting) {
            _ if tag.role == Role::Control => {}
            (true, 0) if tag.is_of_call() => run.get_or_insert(Closers::at(at)).add(&tag),
            (true, _) => (*waiting, run) = (waiting.saturating_sub(1), None),
            (false, _) => {
                (*waiting, run) = (*waiting + usize::from(tag.ending != Ending::Empty), None)
            }
        }
    }
    let run = run.filter(|_| is_blank(previous_end, text.len()))?;
    let line = text[..run.start].rsplit(|&unit| unit == NEWLINE).next()?;
    let is_named = is_blank(0, run.start) || (line.ends_with(&[SPACE]) && !trim(line).is_empty());
    let is_leak = match run.marked {
        true => run.count > 1 || !is_named,
        false => run.closes_argument && run.closes_call,
    };
    is_leak.then_some(skipped + run.start)
}

/// Closers without openers, with only white space between them.
#[derive(Default)]
struct Closers {
    start: usize,
    count: usize,
    marked: bool,
    closes_argument: bool,
    closes_call: bool,
}

impl Closers {
    fn at(start: usize) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    fn add(&mut self, tag: &Tag) {
        self.count += 1;
        self.marked |= tag.form.is_certain();
        self.closes_argument |= tag.role == Role::Parameter;
        // `</parameter></function>` alone also ends an edit to an API description.
        self.closes_call |= tag.role == Role::Wrapper || (tag.role == Role::Invoke && tag.exact);
    }
}
