//! Changes many files at once.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::{Stop, console};

/// A change spends much of its time waiting for the disk to sync, so more run at once than a small machine has cores.
const LEAST_THREADS: usize = 8;

/// Runs `change` on each file under a progress bar, and returns the results in the files' order.
pub fn change_each<F: Sync, R: Send>(
    files: &[F],
    label: &'static str,
    size: impl Fn(&F) -> u64 + Sync,
    change: impl Fn(&F) -> R + Sync,
) -> Result<Vec<R>, Stop> {
    let threads = rayon::current_num_threads()
        .max(LEAST_THREADS)
        .min(files.len());
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Stop::Refused(error.to_string()))?;
    let bar = console::progress(label, files.iter().map(&size).sum());
    let results = files.par_iter().with_max_len(1).map(|file| {
        let result = change(file);
        bar.inc(size(file));
        result
    });
    Ok(pool.install(|| results.collect()))
}
