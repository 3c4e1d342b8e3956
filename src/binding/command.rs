//! The command and the incident log, as Node sees them.
