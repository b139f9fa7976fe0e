//! The flags for checking many files, and `groundcheck init`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

const FILES: &str = "Which files";
const NEW: &str = "Only what is new";
const FIXES: &str = "Fixes";

#[derive(Args, Default)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true).conflicts_with("rev")))]
#[command(group(
    ArgGroup::new("baseline_change")
        .args(["write_baseline", "prune_baseline"])
        .conflicts_with_all(["no_baseline", "since", "staged", "fix", "diff"])
))]
pub(crate) struct Batch {
    /// Show only errors, and nothing at all for a pass
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Show how many findings each code has, in place of the findings
    #[arg(long)]
    pub statistics: bool,
    /// The most files to check at once [default: the number of cores, up to 8]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Skip files that match, as a line of `.gitignore` at the root would; may be repeated
    #[arg(long, value_name = "GLOB", help_heading = FILES)]
    pub exclude: Vec<String>,
    /// Skip a file that the settings exclude, also if it is named
    #[arg(long, help_heading = FILES)]
    pub force_exclude: bool,
    /// Skip a file of no kind that can be checked, also if it is named
    #[arg(long, help_heading = FILES)]
    pub skip_unknown: bool,

    /// Leave out the findings that this file accepts [default: the settings', else groundcheck-baseline.json]
    #[arg(long, value_name = "FILE", help_heading = NEW)]
    pub baseline: Option<PathBuf>,
    /// Show the findings that the baseline accepts, too
    #[arg(long, conflicts_with = "baseline", help_heading = NEW)]
    pub no_baseline: bool,
    /// Accept all findings of the checked files, by writing them to the baseline
    #[arg(long, help_heading = NEW)]
    pub write_baseline: bool,
    /// Take stale entries out of the baseline, and accept nothing new
    #[arg(long, help_heading = NEW)]
    pub prune_baseline: bool,
    /// Show only what has become false since this commit, or since the branch left it
    #[arg(long, value_name = "COMMIT", conflicts_with = "rev", help_heading = NEW)]
    pub since: Option<String>,
    /// Check what is staged, and show only what committing it would make false
    #[arg(long, conflicts_with = "rev", help_heading = NEW)]
    pub staged: bool,
    /// Hold each document against the commit that it was written at, so that later drift is only a warning
    #[arg(long, conflicts_with = "rev", help_heading = NEW)]
    pub own_commit: bool,

    /// Apply the safe fixes to documents: a citation that moved, a file that git saw renamed
    #[arg(long, help_heading = FIXES)]
    pub fix: bool,
    /// Print the fixes as a patch, and change no file
    #[arg(long, conflicts_with_all = ["format", "statistics"], help_heading = FIXES)]
    pub diff: bool,
    /// Also apply guesses, such as a near name, or the code's value for the document's
    #[arg(long, requires = "fixing", help_heading = FIXES)]
    pub unsafe_fixes: bool,
}

impl Batch {
    pub(crate) fn is_about_a_change(&self) -> bool {
        self.since.is_some() || self.staged
    }

    pub(crate) fn changes_baseline(&self) -> bool {
        self.write_baseline || self.prune_baseline
    }

    pub(crate) fn is_fixing(&self) -> bool {
        self.fix || self.diff
    }

    /// Whether there is more to tell than a report has, so that the run ends on a summary even for one file.
    pub(crate) fn needs_summary(&self) -> bool {
        let may_skip = self.skip_unknown || self.force_exclude || !self.exclude.is_empty();
        self.quiet
            || self.statistics
            || may_skip
            || self.is_about_a_change()
            || self.changes_baseline()
            || self.is_fixing()
    }
}

#[derive(Args)]
pub(crate) struct Init {
    /// The project's folder [default: the enclosing git root, else .]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
}
