//! Whether the project's repository has a commit.

use super::Verifier;
use super::neighbours::is_called;
use super::outcome::{Checked, Fault, Outcome};
use crate::claims::ReasonCode;
use crate::claims::codes::COMMIT_NOT_FOUND;
use crate::claims::extract::Genre;
use crate::claims::statement::{CommitClaim, CommitSource};
use crate::util::wording::quoted;
use crate::workspace::GitObject;

/// How people start a hash that they make up for an example.
const STAND_INS: &[&str] =
    &["abc", "def", "1234", "0123", "0000", "a1b2", "1a2b", "deadbeef", "aaaa", "ffff"];

/// The name under which git has the commit of a hash, a branch or a tag.
pub(super) fn object_name(revision: &str) -> String {
    format!("{revision}^{{commit}}")
}

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &CommitClaim) -> Checked<'a> {
    if let CommitSource::Link(repository) = &claim.source
        && verifier.own_repository(repository)?.is_none()
    {
        return Ok(None);
    }
    let hash = &*claim.hash.value;
    let object = verifier.git_object(&object_name(hash))?;
    let reason = match (object.as_deref(), &claim.source) {
        (Some(GitObject::Commit), _) => return Ok(Some(Outcome::Confirmed(None))),
        (_, CommitSource::Shape) => return Ok(None),
        (None, _) => Some(ReasonCode::NoHistory),
        (Some(GitObject::Missing), _) => reason_to_be_missing(verifier, claim),
        (Some(_), _) => Some(ReasonCode::SeveralMeanings),
    };
    Ok(Some(reason.map_or_else(|| Outcome::Warning(not_found(hash)), Outcome::Unchecked)))
}

/// Why it is no fault that the repository lacks the commit.
fn reason_to_be_missing(verifier: &Verifier, claim: &CommitClaim) -> Option<ReasonCode> {
    let extracted = verifier.extracted;
    let is_stand_in = STAND_INS.iter().any(|start| claim.hash.value.starts_with(start));
    if verifier.checkout().is_shallow {
        Some(ReasonCode::NoHistory)
    } else if matches!(claim.source, CommitSource::Link(_)) {
        None
    } else if extracted.repository.as_ref().is_some_and(|name| !is_called(verifier.project, name)) {
        Some(ReasonCode::OtherProject)
    } else if extracted.genre == Genre::Guide {
        Some(ReasonCode::ReadersProject)
    } else if extracted.genre == Genre::Prompt {
        Some(ReasonCode::Prompt)
    } else if is_stand_in && !verifier.is_short_text() {
        Some(ReasonCode::Example)
    } else {
        None
    }
}

fn not_found(hash: &str) -> Fault {
    let help = "Copy the hash from `git log`. If the commit was squashed or rebased, give the one that took its place.";
    Fault::new(&COMMIT_NOT_FOUND, format!("the repository has no commit {}", quoted(hash)), help)
        .with("commit", hash)
}
