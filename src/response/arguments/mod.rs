//! Loops and markup in the arguments of a tool call.
