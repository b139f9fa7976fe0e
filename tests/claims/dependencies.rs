//! Claims about dependencies.
