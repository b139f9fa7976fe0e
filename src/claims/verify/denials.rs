//! What is said not to be there: "I deleted `a.ts`", "`db.ts` does not define `open`".
//!
//! A denial is never confirmed. A misspelt name is not there either, so absence proves nothing about what was meant.

use super::outcome::{Checked, Fault, Outcome, Unread};
use super::places::{self, PlaceFiles};
use super::{Verifier, paths};
use crate::claims::ReasonCode;
use crate::claims::codes::DENIAL_WRONG;
use crate::claims::extract::Genre;
use crate::claims::statement::{Assertion, Attribution, ContentClaim, PathClaim, Statement, Subject};
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::File;

const HELP: &str = "Remove it, or correct the sentence.";

pub(super) fn verify<'a>(verifier: &Verifier<'a>, statement: &Statement) -> Checked<'a> {
    let fault = match &statement.assertion {
        Assertion::Path(claim) if !paths::is_path(verifier.project, claim) => return Ok(None),
        _ if verifier.extracted.genre != Genre::Internal => None,
        Assertion::Path(claim) => path_is_there(verifier, claim),
        Assertion::Content(claim) => definition_is_there(verifier, claim)?,
        _ => None,
    };
    Ok(Some(fault.map_or(Outcome::Unchecked(ReasonCode::SaidAbsent), Outcome::Refuted)))
}

/// Only the very path counts. A file of the same name in another folder is another file.
fn path_is_there(verifier: &Verifier, claim: &PathClaim) -> Option<Fault> {
    let project = verifier.project;
    // To remove `a.ts:40` is to remove that line. What is made again later was rightly said to be gone.
    if claim.mention.lines.is_some() || verifier.extracted.exemptions.is_planned_path(&claim.mention.path) {
        return None;
    }
    let is_tracked = |path: &&str| *project.listing.get(path) != File::Outside;
    let path = project
        .candidates(&claim.mention.path)
        .iter()
        .filter_map(|path| project.listing.listed(path))
        .find(is_tracked)?;
    let message = format!("{} is said to be gone or not to exist, but it is there", quoted_path(path));
    Some(Fault::new(&DENIAL_WRONG, message, HELP).with("path", path))
}

fn definition_is_there(verifier: &Verifier, claim: &ContentClaim) -> Result<Option<Fault>, Unread> {
    let (Subject::Symbol(symbol), Attribution::Explicit) = (&claim.subject.value, claim.attribution) else {
        return Ok(None);
    };
    let PlaceFiles::Open { files, .. } = places::open(verifier, &claim.place)? else { return Ok(None) };
    let [file] = &files[..] else { return Ok(None) };
    let Some(&line) = file.definitions(&symbol.name).first().filter(|_| symbol.owners.is_empty()) else {
        return Ok(None);
    };
    let message = format!(
        "{} is said not to be in {}, but is defined at line {line}",
        quoted(&symbol.name),
        quoted_path(file.path)
    );
    Ok(Some(
        Fault::new(&DENIAL_WRONG, message, HELP)
            .with("symbol", &*symbol.name)
            .with("path", file.path)
            .with("line", line),
    ))
}
