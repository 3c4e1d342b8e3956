//! Where the shown text stands in Markdown: in a fence, after an open backtick, in a quote, or in prose.
//!
//! It needs constant space, and of a long text it reads little but the fence lines and the last paragraph. It is fed
//! only what is shown, so a fence inside a leaked value opens nothing, and a fence right after a removed tag does.
//!
//! It departs from CommonMark where that keeps more text: a fence opens at any indentation and outlives its list item,
//! and four spaces after a blank line are code even in a list. A quote has no lazy continuation lines.

mod skim;

use skim::{last_blank_line, through_fence_sign};

use super::candidate::may_start_tag;
use super::units::{BACKSLASH, BACKTICK, LEFT_BRACKET, NEWLINE, ascii, len_before};
use crate::fence::{self, CODE_INDENT, Run, is_blank};

/// A shorter text is quicker to read in full.
const MIN_SKIM: usize = 32;

/// What surrounds the next unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Prose,
    /// After a backtick run that has not been paired yet.
    Span,
    /// After other text on a line of indented code.
    Indented,
    /// In a fence that holds nothing so far, not even a blank line.
    EmptyFence,
    Fence,
}

/// How far the current line has been read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    /// Only indentation and list markers so far.
    #[default]
    Indent,
    /// After `-`, `*`, `+` or `1.`; a space makes it a list marker.
    Bullet,
    Number,
    /// In a run of backticks or tildes; `leading` when it starts the line.
    Run {
        leading: bool,
    },
    /// After a run that closes the fence unless more than whitespace follows.
    Closing,
    /// After a backslash.
    Escape,
    Text,
}

#[derive(Clone, Copy)]
struct Fence {
    opener: Run,
    empty: bool,
    kept: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Markdown {
    phase: Phase,
    /// The width of this line's indentation and list markers.
    column: u32,
    listed: bool,
    /// The line above is prose, so indentation does not make this one code.
    in_paragraph: bool,
    /// This line is indented code.
    indented: bool,
    /// Nothing in the rest of this line is markup.
    line_kept: bool,
    run: Run,
    /// The length of the unpaired backtick run in this paragraph, or 0.
    span: u32,
    /// The fence that begins when this line ends.
    opening: Option<Run>,
    fence: Option<Fence>,
    after_markup: bool,
}

impl Markdown {
    pub fn at_line_start(&self) -> bool {
        self.phase == Phase::Indent && !self.listed
    }

    /// Whether the line holds nothing but a list marker so far.
    pub fn after_list_marker(&self) -> bool {
        self.phase == Phase::Indent && self.listed
    }

    /// Whether the line is indented on purpose. One space may be an accident, and so may space between removed tags.
    pub fn is_indented(&self) -> bool {
        self.column > 1 && !self.after_markup
    }

    pub fn after_backtick(&self) -> bool {
        matches!(self.phase, Phase::Run { .. }) && self.run.sign == BACKTICK
    }

    /// Whether only whitespace was shown since the last removal.
    pub fn after_markup(&self) -> bool {
        self.after_markup
    }

    pub fn in_fence(&self) -> bool {
        self.fence.is_some()
    }

    /// The state as it is if no more backticks or tildes follow.
    fn settled(mut self) -> Self {
        if let Phase::Run { leading } = self.phase {
            self.end_run(leading);
        }
        self
    }

    pub fn place(&self) -> Place {
        let settled = self.settled();
        match settled.fence {
            Some(_) if settled.phase == Phase::Closing => Place::Prose,
            Some(fence) if fence.empty => Place::EmptyFence,
            Some(_) => Place::Fence,
            None if settled.indented => Place::Indented,
            None if settled.span > 0 => Place::Span,
            None => Place::Prose,
        }
    }

    /// Whether the open backtick run is long enough for a fence, although it did not start its line.
    pub fn in_loose_fence(&self) -> bool {
        self.settled().span >= fence::MIN_LEN
    }

    pub fn note_removal(&mut self) {
        self.after_markup = true;
    }

    /// Stops looking for markup until the line ends.
    pub fn keep_line(&mut self) {
        self.line_kept = true;
    }

    /// Stops looking for markup until the fence closes.
    pub fn keep_fence(&mut self) {
        if let Some(fence) = &mut self.fence {
            fence.kept = true;
        }
    }

    /// Whether markup may start with this unit here.
    pub fn exposes(&self, unit: u16) -> bool {
        may_start_tag(unit, self.at_line_start()) && !self.is_kept()
    }

    /// Reads `text`, passing over the lines that cannot matter to what follows it.
    pub fn read(&mut self, mut text: &[u16]) {
        while text.len() > MIN_SKIM {
            let (part, rest) = text.split_at(through_fence_sign(text));
            let first_line = len_before(part, |unit| unit == NEWLINE) + 1;
            let (first_line, lines) = part.split_at(first_line.min(part.len()));
            self.read_all(first_line);
            // No fence opens or closes before the last of these lines, and a blank line resets all else.
            let passed = match self.fence {
                Some(_) => lines.iter().rposition(|&unit| unit == NEWLINE),
                None => last_blank_line(lines),
            };
            let (passed, needed) = lines.split_at(passed.unwrap_or(0));
            if !passed.iter().all(|&unit| is_blank(unit)) {
                self.after_markup = false;
                self.fill_fence();
            }
            self.read_all(needed);
            text = rest;
        }
        self.read_all(text);
    }

    fn read_all(&mut self, text: &[u16]) {
        let mut at = 0;
        loop {
            if self.phase == Phase::Text && !self.after_markup {
                at += len_before(&text[at..], |unit| {
                    (unit == NEWLINE) | (unit == BACKTICK) | (unit == BACKSLASH)
                });
            }
            let Some(&unit) = text.get(at) else { return };
            self.read_unit(unit);
            at += 1;
        }
    }

    fn fill_fence(&mut self) {
        if let Some(fence) = &mut self.fence {
            fence.empty = false;
        }
    }

    fn is_kept(&self) -> bool {
        // Whitespace left between removed tags is no indentation.
        let indented = self.phase == Phase::Indent && self.is_indented_code() && !self.after_markup;
        self.line_kept || indented || self.fence.is_some_and(|fence| fence.kept)
    }

    fn is_indented_code(&self) -> bool {
        self.column >= CODE_INDENT && !self.in_paragraph && !self.listed && self.fence.is_none()
    }

    #[inline(always)]
    fn read_unit(&mut self, unit: u16) {
        if let Phase::Run { leading } = self.phase {
            if unit == self.run.sign {
                self.run.len = self.run.len.saturating_add(1);
                self.after_markup = false;
                return;
            }
            self.end_run(leading);
        }
        if unit == NEWLINE {
            return self.end_line();
        }
        let space = is_blank(unit);
        self.after_markup &= space;
        match (self.phase, ascii(unit)) {
            (Phase::Indent, _) if space => self.column = fence::column_after(self.column, unit),
            (Phase::Closing, _) if space => {}
            (Phase::Indent, _) => self.start_content(unit),
            (Phase::Number, b'0'..=b'9') => self.widen(1),
            (Phase::Number, b'.' | b')') => self.mark(Phase::Bullet),
            (Phase::Bullet, b' ' | b'\t') => {
                self.mark(Phase::Indent);
                self.listed = true;
                self.span = 0;
            }
            (Phase::Escape, _) => self.phase = Phase::Text,
            _ => self.read_text(unit),
        }
    }

    fn widen(&mut self, by: u32) {
        self.column = self.column.saturating_add(by);
    }

    /// Takes one unit of a list marker.
    fn mark(&mut self, next: Phase) {
        self.phase = next;
        self.widen(1);
    }

    #[inline(always)]
    fn start_content(&mut self, unit: u16) {
        self.indented |= self.is_indented_code();
        self.line_kept |= self.indented && unit != LEFT_BRACKET && may_start_tag(unit, true);
        self.fill_fence();
        match (ascii(unit), self.fence) {
            (b'`' | b'~', _) => self.start_run(unit, true),
            (_, Some(_)) => self.phase = Phase::Text,
            (b'-' | b'*' | b'+', None) => self.mark(Phase::Bullet),
            (b'0'..=b'9', None) => self.mark(Phase::Number),
            // A quote, a heading or a table row: no code span reaches into it.
            (first @ (b'>' | b'#' | b'|'), None) => {
                self.line_kept |= first == b'>';
                self.span = 0;
                self.phase = Phase::Text;
            }
            (_, None) => self.read_text(unit),
        }
    }

    #[inline(always)]
    fn read_text(&mut self, unit: u16) {
        match ascii(unit) {
            b'`' if self.fence.is_none() => self.start_run(unit, false),
            b'\\' if self.span == 0 => self.phase = Phase::Escape,
            _ => self.phase = Phase::Text,
        }
    }

    fn start_run(&mut self, unit: u16, leading: bool) {
        self.phase = Phase::Run { leading };
        self.run = Run {
            sign: unit,
            len: 1,
            column: self.column,
        };
    }

    fn end_run(&mut self, leading: bool) {
        let run = self.run;
        self.phase = Phase::Text;
        if let Some(Fence { opener, .. }) = self.fence {
            if opener.is_matched_by(run) {
                self.phase = Phase::Closing;
            }
            return;
        }
        if leading && run.len >= fence::MIN_LEN {
            self.opening = Some(run);
            self.span = 0;
        } else {
            // An info string has no backticks: "```a``` b" is a span.
            self.opening.take_if(|opener| opener.sign == BACKTICK);
        }
        if run.sign == BACKTICK && self.span == 0 {
            self.span = run.len;
        } else if run.sign == BACKTICK && self.span == run.len {
            self.span = 0;
        }
    }

    #[inline(always)]
    fn end_line(&mut self) {
        let quoted = self.line_kept || self.indented || self.fence.is_some();
        self.in_paragraph = !(self.at_line_start() || quoted);
        self.fill_fence();
        if let Some(opener) = self.opening.take() {
            self.fence = Some(Fence {
                opener,
                empty: true,
                kept: false,
            });
        } else if self.phase == Phase::Closing {
            self.fence = None;
        }
        if !self.in_paragraph {
            self.span = 0;
        }
        self.phase = Phase::Indent;
        self.column = 0;
        self.listed = false;
        self.indented = false;
        self.line_kept = false;
    }
}
