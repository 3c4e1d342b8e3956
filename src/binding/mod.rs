//! The Node-API boundary: the only module that knows of Node.

mod command;
mod progress;
mod push;
mod streams;
