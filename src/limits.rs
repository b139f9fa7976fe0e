//! Limits that hold for every checker.

/// The largest input, in bytes.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// The deepest nesting of objects and lists. It also bounds every recursion over a document.
pub const MAX_NESTING: usize = 64;

/// How many findings of one code a report lists. The rest are counted.
pub const MAX_FINDINGS_PER_CODE: usize = 100;

/// The most paths in a workspace.
pub const MAX_WORKSPACE_PATHS: usize = 1_000_000;

/// The largest integer that every host, JavaScript included, holds exactly.
pub const MAX_EXACT_INTEGER: i64 = (1 << 53) - 1;
