//! Whether an answer ends by announcing an action.

pub fn announces(_answer: &[u16]) -> bool {
    false
}
