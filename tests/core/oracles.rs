//! Each fast rule beside a naive one that is plainly right.

use std::collections::HashMap;

use dsh_stream_guard::detect::{Detector, Loop};
use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::options::Settings;
use proptest::prelude::*;

use crate::texts::seeded;

fn first_loop(mut detector: Detector, text: &str) -> Option<Box<Loop>> {
    let found = detector.push(&Vec::from_iter(text.encode_utf16()));
    found.or_else(|| detector.finish())
}

/// For reasoning, where a cut is the rule's own.
fn only(section: &str) -> Detector {
    Detector::new(&Settings::default().only(section), Kind::Reasoning).unwrap()
}

/// Tries every period at every place. Returns how much text it takes, and where the second copy begins.
fn naive_cycle(text: &[u8]) -> Option<(usize, usize)> {
    let mut matched = vec![0; text.len()];
    (1..=text.len()).find_map(|now| {
        (1..now).find_map(|period| {
            let obeys = text[now - 1] == text[now - 1 - period];
            matched[period] = if obeys { matched[period] + 1 } else { 0 };
            (matched[period] + period >= 600.max(period * 9 / 4))
                .then(|| (now, now - matched[period]))
        })
    })
}

fn naive_similarity(one: &str, other: &str) -> f64 {
    let mut bag = HashMap::<char, usize>::new();
    one.chars().for_each(|it| *bag.entry(it).or_default() += 1);
    let shared = other.chars().filter(|it| {
        let left = bag.entry(*it).or_default();
        std::mem::replace(left, left.saturating_sub(1)) > 0
    });
    100.0 * shared.count() as f64 / one.len().max(other.len()) as f64
}

/// How many phrases it takes until 23 of the last 30 have another copy at most 60 phrases away.
fn naive_pool(phrases: &[&String]) -> Option<usize> {
    (1..=phrases.len()).find(|&now| {
        let recurs = |&at: &usize| {
            (at.saturating_sub(60)..now).any(|other| other != at && phrases[other] == phrases[at])
        };
        (now.saturating_sub(30)..now).filter(recurs).count() >= 23
    })
}

/// The line with which the numbers have stepped evenly for 4,800 units since their second, and that second line.
fn naive_counter(lines: &[(u32, String)]) -> Option<(usize, usize)> {
    let step = |line: usize| lines[line].0 - lines[line - 1].0;
    // A number is judged when the next one begins, so the last is not.
    (2..lines.len() - 1).find_map(|last| {
        let second = (1..=last)
            .rev()
            .take_while(|&line| step(line) == step(last))
            .last()?;
        let units: usize = lines[second..=last].iter().map(|line| line.1.len()).sum();
        (units - ".\n".len() >= 4800).then_some((last, second))
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_cycle_is_found_at_the_same_character(
        before in "[a-z]{0,200}",
        unit in "[a-z]{1,9}|[a-z]{10,700}",
        length in 400..1800usize,
        after in "[a-z]{40}",
    ) {
        let text = before + &String::from_iter(unit.chars().cycle().take(length)) + &after;
        let found = first_loop(Detector::cycles_only(Settings::default().detector), &text);
        prop_assert_eq!(found.map(|it| (it.at, it.cut)), naive_cycle(text.as_bytes()));
    }

    #[test]
    fn lines_are_duplicates_at_the_same_similarity(
        sentence in "([a-z]{3,7} ){5,12}[a-z]{3,7}",
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[a-z]{0,2}"), 0..6),
    ) {
        let mut variant = sentence.clone();
        for (place, letters) in edits {
            let at = 1 + place.index(variant.len() - 2);
            variant.replace_range(at..=at, &letters);
        }
        let [one, other] = [sentence, variant].map(|words| words + ".");
        let text = format!("{one}\n{other}\n{one}\n{other}\n{one}\n");
        let kept = one.len() + 1 + if one == other { 0 } else { other.len() + 1 };
        let expected = (naive_similarity(&one, &other) >= 95.0).then_some(kept);
        prop_assert_eq!(first_loop(only("repeater"), &text).map(|it| it.cut), expected);
    }

    #[test]
    fn a_pool_is_found_at_the_same_phrase(
        filler in prop::collection::hash_set("[a-z]{2,6}\\.\n", 5..12),
        phrases in prop::collection::vec((0..100, any::<prop::sample::Index>(), "[a-z]{12}\\.\n"), 100),
        percent_filler in 50..100,
    ) {
        let mut filler = Vec::from_iter(filler);
        filler.sort();
        let phrases = Vec::from_iter(phrases.iter().map(|(roll, which, fresh)| {
            if *roll < percent_filler { which.get(&filler) } else { fresh }
        }));
        let text = String::from_iter(phrases.iter().map(|it| it.as_str()));
        let found = first_loop(only("detector"), &text).map(|it| text[..it.at].matches('.').count());
        prop_assert_eq!(found, naive_pool(&phrases));
    }

    #[test]
    fn a_counter_is_found_at_the_same_number(
        words in "([a-z]{3,7} ){4,8}",
        start in 0..5000u32,
        // About half of these texts have a run that is long enough.
        jumps in prop::collection::vec(prop::bool::weighted(0.012), 280),
    ) {
        let mut number = start;
        let lines = Vec::from_iter(jumps.iter().map(|&jumps| {
            number += if jumps { 7 } else { 1 };
            (number, format!("{words}{number}.\n"))
        }));
        let text = String::from_iter(lines.iter().map(|line| line.1.as_str()));
        let line_of = |at: usize| text[..at].matches('\n').count();
        let found = first_loop(only("detector"), &text).map(|it| (it.at, line_of(it.cut)));
        // It is told at the end of the batch that holds the first digit of the next line.
        let told_at = |last: usize| {
            let next_line: usize = lines[..=last].iter().map(|line| line.1.len()).sum();
            (next_line + words.len() + 1).next_multiple_of(128).min(text.len())
        };
        prop_assert_eq!(found, naive_counter(&lines).map(|(last, second)| (told_at(last), second)));
    }
}
