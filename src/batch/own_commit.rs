//! Holds a document against the commit that it was written at. What was false then is an invention, and an error.
//! What has become false since is drift, and a warning.

use std::collections::{BTreeMap, BTreeSet};

use super::known::{Key, keys};
use crate::claims::{Claim, Details, Status};
use crate::report::{Code, FILE_NOT_READ, Finding, Report, Severity, Verdict};
use crate::source::Source;
use crate::util::wording::{printable, quoted_path};

pub(super) const OWN_COMMIT_UNKNOWN: Code = Code {
    code: "OWN_COMMIT_UNKNOWN",
    severity: Severity::Warning,
    title: "A document cannot be held against its own commit",
    explanation: "The clone lacks the commit that the document was written at, or files of it. So it is held against \
        today's files, and what has only drifted is an error too. Fetch the whole history: in GitHub Actions, with \
        `fetch-depth: 0`.",
    example: "groundcheck check --own-commit   # in a shallow clone",
};

const SHORT_HASH_DIGITS: usize = 10;

/// The commit that a document's front matter names.
pub fn pinned_commit(source: &Source) -> Option<String> {
    crate::claims::pinned_commit(source)
}

/// What a commit is to a document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CommitRole {
    /// The front matter names it.
    Pinned,
    /// It last changed the document.
    LastEdit,
    /// It is the parent of that one.
    BeforeLastEdit,
}

/// What today's text of a document comes to at the commit that it was written at.
pub struct OwnCommit<'a> {
    /// The commit's hash.
    pub hash: &'a str,
    #[allow(missing_docs)]
    pub role: CommitRole,
    /// The report against that commit's files.
    pub report: Report,
    /// Given a commit and a path from the root, the hash of the last commit since then that changed the path.
    pub last_change_of: &'a dyn Fn(&str, &str) -> Option<String>,
}

impl OwnCommit<'_> {
    /// Sorts the findings against today's files into inventions and drift.
    pub fn apply_to(&self, today: &mut Report) {
        // A claim that could not be checked then must not be taken for one that was true then.
        if self.report.verdict == Verdict::Invalid || self.report.count_of(FILE_NOT_READ.code) > 0 {
            return note_unknown_commit(today, "its files cannot all be read");
        }
        let mut then: BTreeMap<Key, Severity> = BTreeMap::new();
        let keys_then = keys(&self.report);
        for (finding, key) in self.report.findings.iter().zip(&keys_then) {
            then.entry(key.clone()).or_insert(finding.severity);
        }
        let details_then = Details::of(&self.report).unwrap_or_default();
        let details_today = Details::of(today).unwrap_or_default();
        let keys_today = keys(today);
        let mut findings = std::mem::take(&mut today.findings);
        for (finding, key) in findings.iter_mut().zip(&keys_today) {
            if details_today.reading_of(finding).is_none() {
                continue;
            }
            // A fix is for today's files. It would make the document false of its own commit, or move that commit.
            finding.fixes.clear();
            match then.get(key) {
                Some(&severity) => self.mark_as_invention(finding, severity),
                None => self.mark_as_drift(finding, confirmed_claim(&details_then, finding)),
            }
        }
        let known_today = BTreeSet::from_iter(&keys_today);
        for (finding, key) in self.report.findings.iter().zip(&keys_then) {
            if finding.severity == Severity::Error && !known_today.contains(key) {
                findings.extend(self.found_only_then(finding, &details_today));
            }
        }
        today.replace_findings(findings);
    }

    /// A plan is often committed together with the work that makes it false. So what is confirmed at the commit before
    /// is no invention either.
    pub fn excuse_what_was_true(&self, today: &mut Report) {
        let details_then = Details::of(&self.report).unwrap_or_default();
        let mut findings = std::mem::take(&mut today.findings);
        for finding in findings.iter_mut().filter(|finding| finding.severity == Severity::Error) {
            if finding.evidence.contains_key("ownCommit")
                && let Some(then) = confirmed_claim(&details_then, finding)
            {
                self.mark_as_drift(finding, Some(then));
            }
        }
        today.replace_findings(findings);
    }

    fn mark_as_invention(&self, finding: &mut Finding, severity_then: Severity) {
        finding.severity = finding.severity.min(severity_then);
        finding.help += &format!(" It was already so at {}.", self.in_words());
        finding.evidence.insert("ownCommit".to_owned(), self.hash.into());
    }

    /// `then` is the same claim at the document's commit, if it was confirmed there.
    fn mark_as_drift(&self, finding: &mut Finding, then: Option<&Claim>) {
        finding.severity = finding.severity.max(Severity::Warning);
        let state = if then.is_some() { "true" } else { "not refuted" };
        let mut help = format!("It was {state} at {}.", self.in_words());
        if let Some(path) = then.and_then(|claim| claim.confirmed_by.as_deref())
            && let Some(hash) = (self.last_change_of)(self.hash, path)
        {
            help += &format!(" Commit {} last changed {}.", short(&hash), quoted_path(path));
            finding.evidence.insert("changedBy".to_owned(), hash.into());
        }
        finding.help = help;
        finding.message += &format!(" ({state} at {})", short(self.hash));
        finding.evidence.insert("ownCommit".to_owned(), self.hash.into());
        finding.evidence.insert("drift".to_owned(), true.into());
    }

    /// An error at the document's commit that today's files do not give.
    fn found_only_then(&self, finding: &Finding, today: &Details) -> Option<Finding> {
        let mut finding = Finding { fixes: Vec::new(), ..finding.clone() }.with("ownCommit", self.hash);
        if confirmed_claim(today, &finding).is_none() {
            finding.help += &format!(" This is at {}.", self.in_words());
            return Some(finding);
        }
        // A document is often committed just before its code, or written while that was not yet committed.
        if self.role != CommitRole::Pinned {
            return None;
        }
        finding.severity = Severity::Warning;
        finding.help = format!("This is at {}. It is true of today's files.", self.in_words());
        Some(finding)
    }

    fn in_words(&self) -> String {
        let role = match self.role {
            CommitRole::Pinned => "which the document names",
            CommitRole::LastEdit => "which last changed the document",
            CommitRole::BeforeLastEdit => "just before the document was last changed",
        };
        format!("commit {}, {role}", short(self.hash))
    }
}

fn short(hash: &str) -> &str {
    hash.get(..SHORT_HASH_DIGITS).unwrap_or(hash)
}

/// The confirmed claim that the words of a finding make. It may start before them: once a file is gone the finding is
/// at its path, while the claim was about a symbol in it.
fn confirmed_claim<'d>(details: &'d Details, finding: &Finding) -> Option<&'d Claim> {
    details.claim_around(finding.location.as_ref()?).filter(|claim| claim.status == Status::Confirmed)
}

/// Says why errors that may be mere drift stay errors. `cause` is worded to follow "since".
pub fn note_unknown_commit(report: &mut Report, cause: &str) {
    if report.count(Severity::Error) == 0 {
        return;
    }
    let message = format!("the document is not held against its own commit, since {}", printable(cause));
    let help = "Fetch the whole history, as with `git fetch --unshallow`, and check again.";
    let mut findings = std::mem::take(&mut report.findings);
    findings.push(Finding::new(&OWN_COMMIT_UNKNOWN, message, help));
    report.replace_findings(findings);
}
