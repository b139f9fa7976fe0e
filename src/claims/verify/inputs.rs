//! Whether a file that a document was made from still has the digest that its front matter gives.

use super::outcome::{Checked, Fault, Outcome};
use super::outside::not_kept_here;
use super::project::Project;
use crate::claims::ReasonCode;
use crate::claims::codes::INPUT_CHANGED;
use crate::claims::statement::InputClaim;
use crate::util::digest::{hex_digest, is_digest_of, sha256};
use crate::util::wording::quoted_path;

pub(super) fn verify<'a>(project: &Project<'a>, claim: Option<&InputClaim>) -> Checked<'a> {
    let Some(claim) = claim else { return Ok(Some(Outcome::Unchecked(ReasonCode::BadFrontMatter))) };
    let (path, digest) = (&*claim.path.value, &*claim.digest.value);
    if hex_digest(digest).is_none() {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NoDigest)));
    }
    let changed = |how: &str| {
        let message = format!("{} {how} since this document was made from it", quoted_path(path));
        Fault::new(&INPUT_CHANGED, message, "See whether the document still holds, or make it anew.")
            .with("path", path)
    };
    let found = project.resolve(path);
    if found.is_empty() {
        let reason = not_kept_here(project, path)?;
        return Ok(Some(
            reason.map_or_else(|| Outcome::Refuted(changed("has been removed")), Outcome::Unchecked),
        ));
    }
    // All are asked for before any is missed, so that one more round is enough.
    let contents: Vec<_> = found.iter().map(|path| project.bytes(path)).collect();
    let mut outcomes = Vec::new();
    for (path, bytes) in found.into_iter().zip(contents) {
        outcomes.push(match bytes?.map(sha256) {
            None => Outcome::Unchecked(ReasonCode::NotOneFile),
            Some(actual) if is_digest_of(digest, &actual) => Outcome::Confirmed(Some(path)),
            Some(actual) => Outcome::Refuted(changed("has changed").with("actual", actual)),
        });
    }
    Ok(Outcome::best(outcomes))
}
