//! Finds repetition loops and leaked DSML tool-call markup in a model's output.
//!
//! Text is UTF-16 throughout, so that offsets mean the same as in JavaScript and lone surrogates survive.

#[macro_use]
pub mod language;

// napi-rs registers no export in a test build; the Node tests cover the binding.
#[cfg(not(test))]
mod binding;
pub mod cli;
pub mod detect;
pub mod fence;
pub mod guard;
pub mod incidents;
pub mod json;
pub mod kind;
pub mod logs;
pub mod options;
pub mod quiet;
pub mod response;
pub mod sanitizer;
pub mod session;
pub mod units;
