//! Which lines of which files an agent has seen.

use std::ops::RangeInclusive;

use super::Activity;

/// Whether the log shows that the agent saw some lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// The event at this position showed them.
    Seen(usize),
    /// They were shown, and the event at this position changed the file afterwards.
    ChangedSince(usize),
    NotSeen,
    /// A subagent, a gap or a command that is not understood may have shown them.
    Unknown,
}

/// What the first events of a log showed.
pub(crate) struct Reads<'a> {
    activity: &'a Activity,
}

impl<'a> Reads<'a> {
    pub(crate) fn of(activity: &'a Activity) -> Self {
        Self { activity }
    }

    /// `path` is absolute or the end of a path. Only the events before the position `end` count.
    pub(crate) fn find(&self, _path: &str, _lines: Option<RangeInclusive<u32>>, _end: usize) -> Reading {
        Reading::Unknown
    }
}
