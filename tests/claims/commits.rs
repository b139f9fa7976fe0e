//! Claims about commits.
