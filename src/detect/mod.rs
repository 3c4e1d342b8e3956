//! Finds exact cycles: each run of 16 units proposes the distance to its last occurrence as a period.

use crate::options::{DetectorOptions, Settings};

/// How many recent units the detectors can look back on.
pub const HISTORY: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub rule: &'static str,
    /// The text before this offset is healthy, or the first copy.
    pub cut: usize,
    /// How much text it took to be sure.
    pub at: usize,
    pub sample: Vec<u16>,
}

pub struct Detector {
    min_chars: usize,
    text: Vec<u16>,
    last_seen: Vec<usize>,
    hash: u64,
    length: usize,
    period: usize,
    run: usize,
}

impl Detector {
    pub fn new(settings: &Settings) -> Option<Self> {
        (settings.detector.enabled || settings.repeater.enabled)
            .then(|| Self::cycles_only(settings.detector))
    }

    pub fn cycles_only(options: DetectorOptions) -> Self {
        Self {
            min_chars: options.cycle_min_chars,
            text: vec![0; HISTORY],
            last_seen: vec![0; 1 << 14],
            hash: 0,
            length: 0,
            period: 0,
            run: 0,
        }
    }

    pub fn push(&mut self, text: &[u16]) -> Option<Box<Loop>> {
        let mut found = None;
        for &unit in text {
            let at = self.length;
            self.text[at % HISTORY] = unit;
            self.length += 1;
            self.hash =
                (self.hash << 4).wrapping_add(u64::from(unit).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            let seen = std::mem::replace(&mut self.last_seen[(self.hash >> 50) as usize], at);
            if self.period > 0 && self.text[(at - self.period) % HISTORY] == unit {
                self.run += 1;
            } else {
                (self.period, self.run) = ((at - seen).min(16_000), 0);
            }
            if self.run >= self.min_chars.max(2 * self.period) {
                let mut cut = self.length - self.run;
                while cut > self.period
                    && self.length - cut < HISTORY / 2
                    && self.text[(cut - 1) % HISTORY]
                        == self.text[(cut - 1 - self.period) % HISTORY]
                {
                    cut -= 1;
                }
                let sample = (cut - self.period..cut)
                    .take(200)
                    .map(|i| self.text[i % HISTORY])
                    .collect();
                found.get_or_insert(Box::new(Loop {
                    rule: "cycle",
                    cut,
                    at: self.length,
                    sample,
                }));
                self.run = 0;
            }
        }
        found
    }
}
