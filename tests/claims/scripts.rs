//! Claims about scripts.
