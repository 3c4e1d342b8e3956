//! The incident log.
