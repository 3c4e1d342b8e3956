//! The Node-API boundary: the only module that knows of Node.

mod command;
mod push;
mod streams;
