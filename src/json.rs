//! JSON strings as JavaScript has them: UTF-16, lone surrogates included, which `String` cannot hold.

use std::fmt::Write;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::value::RawValue;

/// A string literal, quotes included, borrowed from the row that it stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal<'a>(&'a str);

impl<'de: 'a, 'a> Deserialize<'de> for Literal<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of(<&RawValue>::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("expected a string"))
    }
}

impl<'a> Literal<'a> {
    /// `None` if the value is no string.
    pub fn of(value: &'a RawValue) -> Option<Self> {
        value.get().starts_with('"').then(|| Self(value.get()))
    }

    /// Its size while it is encoded.
    pub fn bytes(self) -> usize {
        self.0.len()
    }

    /// The units of several literals, with a line feed between each two.
    pub fn joined(literals: impl Iterator<Item = Self>) -> Vec<u16> {
        let joined = literals.map(Self::units).reduce(|mut joined, next| {
            joined.push(b'\n'.into());
            joined.extend(next);
            joined
        });
        joined.unwrap_or_default()
    }

    pub fn units(self) -> Vec<u16> {
        let mut rest = &self.0[1..self.0.len() - 1];
        // No character takes more UTF-16 units than it takes bytes here.
        let mut units = vec![0; rest.len()];
        let mut length = 0;
        loop {
            let plain = memchr::memchr(b'\\', rest.as_bytes()).unwrap_or(rest.len());
            length += encoding_rs::mem::convert_str_to_utf16(&rest[..plain], &mut units[length..]);
            let Some(&letter) = rest.as_bytes().get(plain + 1) else {
                units.truncate(length);
                return units;
            };
            rest = &rest[plain + 2..];
            units[length] = match letter {
                b'b' => 0x08,
                b't' => 0x09,
                b'n' => 0x0a,
                b'f' => 0x0c,
                b'r' => 0x0d,
                b'u' => {
                    let digits;
                    (digits, rest) = rest.split_at(4);
                    u16::from_str_radix(digits, 16).expect("the parser checked the escape")
                }
                other => other.into(),
            };
            length += 1;
        }
    }

    pub fn lossy(self) -> String {
        String::from_utf16_lossy(&self.units())
    }

    /// Where the literal stands in `source`, the text that it was parsed from.
    pub fn range_in(self, source: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - source.as_ptr().addr();
        start..start + self.0.len()
    }
}

/// How a model is named in every listing: `provider/model`.
pub fn model_name(provider: Option<Literal>, model: Option<Literal>) -> String {
    Vec::from_iter(provider.into_iter().chain(model).map(Literal::lossy)).join("/")
}

/// Appends what `JSON.stringify` makes of `units`.
pub fn write_literal(units: &[u16], out: &mut String) {
    out.push('"');
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('"') => out.push_str("\\\""),
            Ok('\\') => out.push_str("\\\\"),
            Ok('\x08') => out.push_str("\\b"),
            Ok('\t') => out.push_str("\\t"),
            Ok('\n') => out.push_str("\\n"),
            Ok('\x0c') => out.push_str("\\f"),
            Ok('\r') => out.push_str("\\r"),
            Ok(control @ ..' ') => _ = write!(out, "\\u{:04x}", control as u32),
            Ok(character) => out.push(character),
            Err(lone) => _ = write!(out, "\\u{:04x}", lone.unpaired_surrogate()),
        }
    }
    out.push('"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_survives_a_round_trip() {
        let units: Vec<u16> = (0..=u16::MAX).collect();
        let mut json = String::new();
        write_literal(&units, &mut json);
        assert_eq!(
            serde_json::from_str::<Literal>(&json).unwrap().units(),
            units
        );
    }

    #[test]
    fn reads_escapes_that_it_never_writes() {
        let literal: Literal = serde_json::from_str(r#""\/\u4E2D\ud83d\ude00""#).unwrap();
        assert_eq!(literal.lossy(), "/中😀");
    }
}
