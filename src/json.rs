//! JSON strings as JavaScript has them: UTF-16, lone surrogates included, which `String` cannot hold.

use std::char::DecodeUtf16Error;
use std::fmt::Write;
use std::ops::Range;
use std::str::Chars;

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::value::RawValue;

/// A string literal, quotes included, borrowed from the JSON that it was parsed from and decoded only on demand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

    /// Its length in the JSON.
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
            let plain = widen_plain_start(rest.as_bytes(), &mut units[length..]);
            length += plain;
            let mut characters = rest[plain..].chars();
            match characters.next() {
                None => break,
                Some('\\') => {
                    units[length] = unescape(&mut characters);
                    length += 1;
                }
                Some(other) => length += other.encode_utf16(&mut units[length..]).len(),
            }
            rest = characters.as_str();
        }
        units.truncate(length);
        units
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

/// Copies bytes to `units` up to the first backslash or non-ASCII byte, and returns how many. It works on eight at a
/// time, so it may leave the last seven to the caller, and may write past the length that it returns.
///
/// Source code has an escape on every line, and a library call for each short run between escapes would be slower.
#[inline]
fn widen_plain_start(bytes: &[u8], units: &mut [u16]) -> usize {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    if bytes.first().is_none_or(|first| !first.is_ascii()) {
        return 0;
    }
    let mut plain = 0;
    for (bytes, units) in bytes
        .as_chunks::<8>()
        .0
        .iter()
        .zip(units.as_chunks_mut::<8>().0)
    {
        *units = bytes.map(u16::from);
        let word = u64::from_le_bytes(*bytes);
        // The XOR turns a backslash into zero, and subtracting one then sets its high bit, as non-ASCII bytes have it.
        let stops = (word | (word ^ (EACH_BYTE * u64::from(b'\\'))).wrapping_sub(EACH_BYTE))
            & (EACH_BYTE << 7);
        if stops != 0 {
            return plain + stops.trailing_zeros() as usize / 8;
        }
        plain += 8;
    }
    plain
}

/// Takes what follows a backslash, which the parser has checked.
fn unescape(characters: &mut Chars) -> u16 {
    match characters.next().unwrap_or_default() {
        'b' => 0x08,
        't' => 0x09,
        'n' => 0x0a,
        'f' => 0x0c,
        'r' => 0x0d,
        'u' => {
            let digits = characters.take(4).filter_map(|digit| digit.to_digit(16));
            digits.fold(0, |unit, digit| unit << 4 | digit as u16)
        }
        other => other as u16,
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
            other => write_decoded(other, out),
        }
    }
    out.push('"');
}

/// Appends `units`, which are JSON already. Only lone surrogates are escaped.
pub fn write_source(units: &[u16], out: &mut String) {
    char::decode_utf16(units.iter().copied()).for_each(|decoded| write_decoded(decoded, out));
}

fn write_decoded(decoded: Result<char, DecodeUtf16Error>, out: &mut String) {
    match decoded {
        Ok(character) => out.push(character),
        Err(lone) => _ = write!(out, "\\u{:04x}", lone.unpaired_surrogate()),
    }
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
    fn an_escape_or_a_wide_character_may_stand_anywhere_in_plain_text() {
        for odd in ["\n", "\\", "\"", "]", "é", "中", "😀", "\\中\u{1}"] {
            for at in 0..=26 {
                let mut text = String::from("abcdefghijklmnopqrstuvwxyz");
                text.insert_str(at, odd);
                let json = serde_json::to_string(&text).unwrap();
                assert_eq!(
                    serde_json::from_str::<Literal>(&json).unwrap().lossy(),
                    text
                );
            }
        }
    }

    #[test]
    fn reads_escapes_that_it_never_writes() {
        let literal: Literal = serde_json::from_str(r#""\/\u4E2D\ud83d\ude00""#).unwrap();
        assert_eq!(literal.lossy(), "/中😀");
    }
}
