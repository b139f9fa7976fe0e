//! Claims about forge links.
