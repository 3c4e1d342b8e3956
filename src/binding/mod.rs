//! The Node-API boundary: the only module that knows of Node.

mod command;
mod gathered;
mod incidents;
mod progress;
mod push;
mod response;
mod session;
mod slots;
mod streams;
mod verdict;
