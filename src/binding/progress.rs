//! `SessionGuard`, as Node sees it.
