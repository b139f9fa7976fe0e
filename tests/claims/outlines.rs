//! Claims about outlines.
