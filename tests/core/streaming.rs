//! Runs a block through the guard as the binding does. The fuzz target shares this file.

use dsh_stream_guard::detect::Loop;
use dsh_stream_guard::guard::Guard;
use dsh_stream_guard::kind::Kind;
use dsh_stream_guard::options::Settings;

/// The text that is shown and the first loop, with deltas of these sizes in turn.
pub fn stream(text: &[u16], kind: Kind, sizes: &[usize]) -> (Vec<u16>, Option<Box<Loop>>) {
    let mut guard = Guard::new(&Settings::default(), kind);
    let (mut shown, mut buffer, mut first) = (Vec::new(), Vec::new(), None);
    let (mut rest, mut sizes) = (text, sizes.iter().cycle());
    while !rest.is_empty() {
        let delta = rest.split_off(..rest.len().min(*sizes.next().unwrap()));
        shown.extend_from_slice(guard.push(delta.unwrap(), &mut buffer));
        first = first.or(guard.take_loop());
    }
    guard.finish(&mut buffer);
    shown.extend(buffer);
    (shown, first.or(guard.take_loop()))
}

pub fn is_well_formed(text: &[u16]) -> bool {
    String::from_utf16(text).is_ok()
}
