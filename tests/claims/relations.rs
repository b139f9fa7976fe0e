//! Claims about relations.
