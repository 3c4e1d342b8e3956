//! The `dsh-stream-guard` command.
