//! Why a claim is left unchecked.

use serde::{Deserialize, Serialize};

/// Why a claim is left unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionReason"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A command that is not understood, such as a project's own script, could have done the work.
    UnknownCommand,
    /// A tool that is not understood, such as one of an MCP server, could have done the work.
    UnknownTool,
    /// A subagent could have done the work.
    Subagent,
    /// The job ran in the background, and the log does not tell how it ended.
    Background,
    /// The call was interrupted, timed out, or has not ended yet.
    Unfinished,
    /// The host has replaced a part of the session with a summary.
    Compaction,
    /// The log goes on from another, or has lines that cannot be read.
    LogIncomplete,
    /// The output was cut, filtered or sent to a file.
    OutputCut,
    /// Neither the output nor the exit status tells how the call ended.
    UnclearResult,
    /// A git hook could have run the check.
    GitHook,
    /// It is about CI, or about what the user or a hook has told the agent.
    RanElsewhere,
    /// The runs in the log are of other tests, or of another command, than the claim is about.
    OtherScope,
    /// The answer owns up to a failure, or to a check that it left out.
    Admitted,
    /// The run may have been meant to fail, since the code was put back after it.
    MeantToFail,
    /// A command or a subagent could have written files.
    MayHaveWritten,
    /// A file that may bear on the run was edited after it, such as settings, or code in another language.
    OtherEdit,
    /// The runner gave no number that the claim's can be held against.
    NoCount,
    /// It may tell of work from before the session, or of someone else's.
    EarlierWork,
    /// The log has the quoted words only in part, or in another form.
    Paraphrase,
    /// No read or search shows the cited lines.
    NotRead,
    /// The log has too many claims for its size.
    Limit,
}

impl Reason {
    /// For a message: "… is unchecked, since …".
    pub(super) fn cause(self) -> &'static str {
        match self {
            Self::UnknownCommand => "a command that is not understood could have done the work",
            Self::UnknownTool => "a tool that is not understood could have done the work",
            Self::Subagent => "a subagent could have done the work",
            Self::Background => "the log does not tell how a background job ended",
            Self::Unfinished => "the call did not come to its end",
            Self::Compaction => "a part of the session was replaced with a summary",
            Self::LogIncomplete => "the log is not whole",
            Self::OutputCut => "the output was cut, filtered or sent to a file",
            Self::UnclearResult => "neither the output nor the exit status tells how the call ended",
            Self::GitHook => "a git hook could have run the check",
            Self::RanElsewhere => "the check may have run outside the session",
            Self::OtherScope => "no run in the log is of just that",
            Self::Admitted => "the answer owns up to what failed or did not run",
            Self::MeantToFail => "the run may have been meant to fail",
            Self::MayHaveWritten => "a command or a subagent could have written files",
            Self::OtherEdit => "a file that may bear on the run was edited after it",
            Self::NoCount => "no summary has that many passing tests, and none rules it out",
            Self::EarlierWork => "it may tell of work from outside the session",
            Self::Paraphrase => "the log has those words only in part",
            Self::NotRead => "no read or search shows it",
            Self::Limit => "the log has too many claims for its size",
        }
    }

    /// What would settle it.
    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Subagent => "Check the subagent's own log.",
            Self::Limit => "Check one turn at a time.",
            Self::RanElsewhere | Self::EarlierWork => "Look at where that work was done.",
            Self::MayHaveWritten | Self::OtherEdit => "Look at the files, or run the check again.",
            Self::OtherScope => "Name the command that was run.",
            Self::NotRead => "Hold the citation against the file with `groundcheck claims check`.",
            Self::Paraphrase => "Quote the output as it was printed.",
            _ => "Run it again as a plain command, with its output in the log.",
        }
    }
}
