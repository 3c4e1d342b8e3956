//! The incident log: one JSON line for each thing the guard did, in `<home>/stream-guard/incidents.jsonl`.

mod append;
mod query;
pub mod record;
mod stored;
mod summary;

use std::path::{Path, PathBuf};

pub use append::append;
pub use query::Query;
pub use summary::Summary;

/// The `v` of a line.
const FORMAT_VERSION: u64 = 1;

/// The log's two files, the older one first.
pub fn files(home: &Path) -> [PathBuf; 2] {
    ["incidents.1.jsonl", "incidents.jsonl"]
        .map(|name| crate::logs::private::store(home).join(name))
}
