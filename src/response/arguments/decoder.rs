//! Resolves the escapes of JSON strings, and tells where each string opens and closes. It can stop at any unit.
//!
//! It checks no grammar. An unknown escape stands for its letter, and a `\u` without four digits is dropped.

use super::window::Window;
use crate::units::len_before;

pub const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

#[derive(Default)]
pub struct Decoder {
    in_string: bool,
    escape: Escape,
}

#[derive(Clone, Copy, Default)]
enum Escape {
    #[default]
    None,
    Begun,
    Hex {
        digits: u8,
        value: u16,
    },
}

pub enum Event {
    None,
    /// The quote is the last unit of the window.
    StringOpened,
    /// The quote was read, and is not yet in the window.
    StringClosed,
}

fn is_special(unit: u16) -> bool {
    (unit == QUOTE) | (unit == BACKSLASH)
}

impl Decoder {
    pub fn in_string(&self) -> bool {
        self.in_string
    }

    /// Whether `json` decodes to itself and changes no state.
    #[inline]
    pub fn passes(&self, json: &[u16]) -> bool {
        matches!(self.escape, Escape::None)
            && !json
                .iter()
                .fold(false, |found, &unit| found | is_special(unit))
    }

    /// Decodes up to the first event, and returns how many units that took.
    pub fn decode(&mut self, json: &[u16], out: &mut Window) -> (usize, Event) {
        let mut rest = json;
        loop {
            if matches!(self.escape, Escape::None) {
                let text;
                (text, rest) = rest.split_at(len_before(rest, is_special));
                out.append(text);
            }
            let Some(&unit) = rest.split_off_first() else {
                return (json.len(), Event::None);
            };
            if let Some(event) = self.step(unit, out) {
                return (json.len() - rest.len(), event);
            }
        }
    }

    fn step(&mut self, unit: u16, out: &mut Window) -> Option<Event> {
        let letter = u8::try_from(unit).map_or(char::REPLACEMENT_CHARACTER, char::from);
        match (std::mem::take(&mut self.escape), letter) {
            (Escape::Begun, 'u') => {
                self.escape = Escape::Hex {
                    digits: 0,
                    value: 0,
                }
            }
            (Escape::Begun, 'b') => out.push(0x08),
            (Escape::Begun, 't') => out.push(0x09),
            (Escape::Begun, 'n') => out.push(0x0a),
            (Escape::Begun, 'f') => out.push(0x0c),
            (Escape::Begun, 'r') => out.push(0x0d),
            (Escape::Begun, _) => out.push(unit),
            (Escape::Hex { digits, value }, _) if letter.is_ascii_hexdigit() => {
                let value = value << 4 | letter.to_digit(16).unwrap_or(0) as u16;
                let digits = digits + 1;
                if digits == 4 {
                    out.push(value);
                } else {
                    self.escape = Escape::Hex { digits, value };
                }
            }
            (Escape::Hex { .. }, '\\') => {
                // An endless run of broken escapes must decode to something, or the rules would never see it.
                out.push(char::REPLACEMENT_CHARACTER as u16);
                self.escape = Escape::Begun;
            }
            (_, '\\') if self.in_string => self.escape = Escape::Begun,
            (_, '"') if self.in_string => {
                self.in_string = false;
                return Some(Event::StringClosed);
            }
            (_, '"') => {
                self.in_string = true;
                out.push(unit);
                return Some(Event::StringOpened);
            }
            _ => out.push(unit),
        }
        None
    }
}
