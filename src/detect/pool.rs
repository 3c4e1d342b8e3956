//! Phrase pools: a handful of filler phrases ("OK.", "Go.", "好。", "执行。") in shifting order.
//!
//! A phrase is filler if it is short, holds only words, and comes again within two windows. A pool is a window that is
//! mostly filler. Honest text has recurring phrases too, and the checks here are what tells it apart:
//!
//! - A refrain or a quoted list keeps its order and comes only a few times.
//! - A form or a report has a new label for every few phrases.
//! - A trace of numbered steps keeps its order, and has no filler between the steps.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::collections::vec_deque::Iter;

use super::Loop;
use super::history::Recent;
use super::layout::{Layout, Style};
use super::phrase::{self, Content, MAX_FILLER_UNITS};
use super::rules::Evidence;
use super::sightings::Sightings;
use super::units::{Makeup, count_values, trim};
use crate::kind::Kind;
use crate::options::DetectorOptions;

/// Two answers in any order ("Yes.", "No.") are data.
const MIN_DISTINCT: usize = 3;
/// Phrases that keep their order must each have come this often within the window.
const MANY_COPIES: usize = 5;
/// Filler is shuffled if one phrase in this many follows another phrase than it did the last time.
const PHRASES_PER_REORDERED: usize = 3;
/// Shuffled phrases with more letters than this, on average, may be facts that are gone through again.
const BRIEF_LETTERS: usize = 17;
/// Chinese phrases can say more than that and still be filler, if they are this short and have `SHORT_COPIES`.
const SHORT_UNITS: usize = 16;
const SHORT_COPIES: usize = 3;
/// With a label for every this many phrases, or fewer, the text is a list of records.
const PHRASES_PER_LABEL: usize = 8;
/// How many windows a pool must last where its phrases are list items, code or not sentences.
const PATIENT_WINDOWS: usize = 5;

/// A pool with numbers in it has at least this many kinds of phrase; "Try 5. No. Try 6. Yes." has three.
const MIN_DISTINCT_WITH_NUMBERS: usize = 4;
/// In it, at least one phrase in this many is filler with no number.
const PHRASES_PER_PLAIN_FILLER: usize = 10;
/// All its phrases are recurring sentences, but for this many in a window.
const ODD_PHRASES: usize = 2;
/// Between rows of digits, at least one phrase in this many is filler.
const PHRASES_PER_FILLER_IN_ROWS: usize = 3;
/// How long rows of digits may alternate with filler in reasoning, in multiples of the base evidence.
const DIGIT_ROWS_EVIDENCE: usize = 5;
/// A shorter number is the index of a list item.
const MIN_DIGIT_ROW_UNITS: usize = 8;

/// How many windows back a cut can go.
const REMEMBERED_WINDOWS: usize = 8;
/// A cut leaves at most this many phrases of a shuffled pool, since what is left gets imitated.
const KEPT_PHRASES: usize = 2;
/// Where the pool began, one filler phrase outweighs this many units of a fresh phrase.
const FRESH_UNITS_PER_FILLER: usize = 8;

#[derive(Default)]
struct Phrase {
    start: usize,
    end: usize,
    content: Content,
    hash: u32,
    /// Known only once the phrase recurs.
    style: Style,
    /// Which copy it is, from 1.
    copy: usize,
    recurs: bool,
    has_later_copy: bool,
    /// It follows another phrase than it did the last time.
    is_reordered: bool,
    /// Worked out when first asked, since a phrase is judged many times.
    is_said: OnceCell<bool>,
}

impl Phrase {
    fn is_filler(&self) -> bool {
        self.recurs && self.content == Content::Words
    }

    fn text<'a>(&self, recent: Recent<'a>) -> &'a [u16] {
        recent.slice(self.start..self.end)
    }

    fn is_sentence(&self, recent: Recent) -> bool {
        self.style == Style::Prose
            && *self
                .is_said
                .get_or_init(|| phrase::is_said(self.text(recent)))
    }
}

pub struct Pool {
    window: usize,
    min_filler: usize,
    kind: Kind,
    /// How long rows of digits may alternate with filler.
    digit_rows_needed: usize,
    /// Newest first.
    phrases: VecDeque<Phrase>,
    phrase_start: usize,
    /// How many phrases in the window recur, and how many of those hold no number.
    recurring: usize,
    filler: usize,
    sightings: Sightings,
    /// For how many phrases the window has been mostly recurring.
    suspect: usize,
    /// Since when it has been a pool: the value of `suspect`, and the offset.
    pool_since: Option<(usize, usize)>,
}

/// How long a pool must last.
enum Patience {
    Phrases(usize),
    Units(usize),
}

impl Pool {
    pub fn new(options: &DetectorOptions, kind: Kind, evidence: Evidence, start: usize) -> Self {
        let window = options.pool_window;
        Self {
            window,
            min_filler: (window as f64 * options.pool_min_coverage).ceil() as usize,
            kind,
            digit_rows_needed: match kind {
                Kind::Text => evidence.runaway,
                Kind::Reasoning => DIGIT_ROWS_EVIDENCE * evidence.base,
            },
            phrases: VecDeque::with_capacity(2 * window),
            phrase_start: start,
            recurring: 0,
            filler: 0,
            sightings: Sightings::new(2 * window),
            suspect: 0,
            pool_since: None,
        }
    }

    /// How many more phrases cannot make a pool. Each makes at most two recur: itself and its earlier copy.
    pub fn quiet_phrases(&self) -> usize {
        self.min_filler.saturating_sub(self.recurring + 1) / 2
    }

    /// Called with the stop or line break that ends `recent`.
    pub fn end_phrase(&mut self, recent: Recent, layout: &Layout) -> Option<Box<Loop>> {
        let end = recent.now();
        let start = std::mem::replace(&mut self.phrase_start, end);
        let before = recent.slice(0..start).last().copied();
        let Some((content, hash)) = phrase::read(recent.since(start), before) else {
            // White space and closing signs belong to the phrase before them.
            if let Some(last) = self.phrases.front_mut() {
                last.end = end;
                last.is_said.take();
            }
            return None;
        };
        let had_enough_filler = self.filler >= self.min_filler;
        self.add(
            Phrase {
                start,
                end,
                content,
                hash,
                copy: 1,
                ..Phrase::default()
            },
            || layout.style(recent),
        );
        if self.recurring < self.min_filler {
            (self.suspect, self.pool_since) = (0, None);
            return None;
        }
        self.suspect += 1;
        // Judging reads the whole window, so a long suspect stretch is judged only four times in each.
        let is_early =
            self.filler >= self.min_filler && (!had_enough_filler || self.suspect <= self.window);
        (is_early || self.suspect.is_multiple_of(self.window / 4)).then(|| self.judge(recent))?
    }

    fn add(&mut self, mut phrase: Phrase, style: impl Fn() -> Style) {
        if let Some(leaving) = self.phrases.get(self.window - 1) {
            self.recurring -= usize::from(leaving.recurs);
            self.filler -= usize::from(leaving.is_filler());
        }
        let key = (phrase.content != Content::Other).then_some(phrase.hash.into());
        if let Some(age) = self.sightings.add(key).map(|back| back - 1) {
            self.phrases[age].has_later_copy = true;
            phrase.recurs = true;
            phrase.style = style();
            self.phrases[age].style = phrase.style;
            phrase.copy += self.phrases[age].copy;
            phrase.is_reordered = self.predecessor(age + 1) != self.predecessor(0);
            let was_counted = std::mem::replace(&mut self.phrases[age].recurs, true);
            let added = 1 + usize::from(!was_counted && age < self.window - 1);
            self.recurring += added;
            self.filler += added * usize::from(phrase.is_filler());
        }
        self.phrases.truncate(REMEMBERED_WINDOWS * self.window);
        self.phrases.push_front(phrase);
    }

    /// The hash of the phrase of this age. A phrase that came only once is passed over, since it says nothing of order.
    fn predecessor(&self, age: usize) -> Option<u32> {
        let phrase = self.phrases.get(age)?;
        let earlier = self
            .phrases
            .get(age + 1)
            .filter(|it| !phrase.recurs && it.recurs);
        Some(earlier.unwrap_or(phrase).hash)
    }

    /// The phrases in the window, newest first.
    fn in_window(&self) -> Iter<'_, Phrase> {
        self.phrases.range(..self.window.min(self.phrases.len()))
    }

    fn count(&self, test: impl Fn(&Phrase) -> bool) -> usize {
        self.in_window().filter(|it| test(it)).count()
    }

    #[cold]
    fn judge(&mut self, recent: Recent) -> Option<Box<Loop>> {
        let is_plain = self.filler >= self.min_filler;
        let is_shuffled =
            PHRASES_PER_REORDERED * self.count(|it| it.is_reordered) >= self.recurring;
        if is_plain && self.has_labels(is_shuffled, recent) {
            self.pool_since = None;
            return None;
        }
        // One of each kind of phrase, in the order of the text.
        let counts = |it: &Phrase| if is_plain { it.is_filler() } else { it.recurs };
        let window = self.phrases.range(..self.in_window().len()).rev();
        let mut distinct = Vec::with_capacity(self.window);
        distinct.extend(window.filter(|it| !it.has_later_copy && counts(it)));
        let patience = if is_plain {
            self.plain_pool(&distinct, is_shuffled, recent)
        } else {
            self.pool_with_numbers(distinct.len(), recent)
        };
        let Some(patience) = patience else {
            self.pool_since = None;
            return None;
        };
        let (phrases, offset) = *self.pool_since.get_or_insert((self.suspect, recent.now()));
        let is_over = match patience {
            Patience::Phrases(needed) => self.suspect - phrases >= needed,
            Patience::Units(needed) => recent.now() - offset >= needed,
        };
        is_over.then(|| {
            let sample = Vec::from_iter(distinct.iter().flat_map(|it| it.text(recent)).copied());
            let kept = if is_shuffled {
                KEPT_PHRASES
            } else {
                distinct.len()
            };
            Loop::new("phrase-pool", self.cut(recent, kept), trim(&sample), recent)
        })
    }

    /// The phrases that stand among the filler. The oldest of the window may be the healthy text before the pool.
    fn others(&self) -> impl Iterator<Item = &Phrase> {
        let oldest = self.in_window().rposition(Phrase::is_filler).unwrap_or(0);
        self.phrases.range(..oldest).filter(|it| !it.is_filler())
    }

    fn has_labels(&self, is_shuffled: bool, recent: Recent) -> bool {
        let labels = self
            .others()
            .filter(|it| !is_shuffled || !it.is_sentence(recent));
        PHRASES_PER_LABEL * labels.count() >= self.window
    }

    fn plain_pool(
        &self,
        distinct: &[&Phrase],
        is_shuffled: bool,
        recent: Recent,
    ) -> Option<Patience> {
        let most = |test: &dyn Fn(&Phrase) -> bool| {
            2 * self.count(|it| it.is_filler() && test(it)) > self.filler
        };
        let mean = |measure: &dyn Fn(&Phrase) -> usize| {
            distinct.iter().map(|it| measure(it)).sum::<usize>() / distinct.len()
        };
        let is_idle = || {
            mean(&|it| Makeup::of(it.text(recent)).letters) <= BRIEF_LETTERS
                || mean(&|it| it.end - it.start) <= SHORT_UNITS
                    && most(&|it| it.copy >= SHORT_COPIES)
        };
        let is_pool = distinct.len() >= MIN_DISTINCT
            && (self.filler >= MANY_COPIES * distinct.len() || is_shuffled && is_idle());
        if !is_pool {
            return None;
        }
        if !most(&|it| it.is_sentence(recent) && count_values(it.text(recent)) == 0) {
            return (self.others().count() == 0).then(|| self.patient());
        }
        Some(Patience::Phrases(0))
    }

    /// Judges a window whose phrases recur only if their numbers are ignored.
    fn pool_with_numbers(&self, distinct: usize, recent: Recent) -> Option<Patience> {
        if PHRASES_PER_PLAIN_FILLER * self.filler < self.recurring {
            return None;
        }
        let is_row = |it: &Phrase| {
            it.content == Content::Numbers && it.end - it.start >= MIN_DIGIT_ROW_UNITS
        };
        if self.count(|it| is_row(it) || it.is_filler()) == self.window
            && PHRASES_PER_FILLER_IN_ROWS * self.filler >= self.window
        {
            return Some(Patience::Units(self.digit_rows_needed));
        }
        let most = |test: &dyn Fn(&Phrase) -> bool| 2 * self.count(test) > self.window;
        let is_pool = distinct >= MIN_DISTINCT_WITH_NUMBERS
            && most(&|it| it.is_reordered)
            && self.count(|it| it.recurs && it.is_sentence(recent)) + ODD_PHRASES >= self.window;
        is_pool.then(|| match self.kind {
            Kind::Reasoning => Patience::Phrases(self.window / 2),
            Kind::Text => self.patient(),
        })
    }

    fn patient(&self) -> Patience {
        Patience::Phrases((PATIENT_WINDOWS - 1) * self.window)
    }

    /// Goes back to where filler took over, and keeps the phrases from there until one comes again.
    fn cut(&self, recent: Recent, most_kept: usize) -> usize {
        let (mut balance, mut best, mut oldest) = (0, 0, 0);
        for (age, phrase) in self.phrases.iter().enumerate() {
            // The more a fresh phrase says, the more filler it takes to outweigh it.
            balance += if phrase.recurs {
                1
            } else {
                -1 - ((phrase.end - phrase.start) / FRESH_UNITS_PER_FILLER) as isize
            };
            if balance > best {
                (best, oldest) = (balance, age);
            }
        }
        let mut age = oldest;
        let is_new = |age: usize| {
            self.phrases
                .range(age + 1..=oldest)
                .all(|it| it.hash != self.phrases[age].hash)
        };
        while age > 0 && oldest - age + 1 < most_kept && is_new(age - 1) {
            age -= 1;
        }
        recent.boundary_from(self.phrases[age].end, MAX_FILLER_UNITS)
    }
}
