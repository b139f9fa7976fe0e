//! Claims about runtime names.
