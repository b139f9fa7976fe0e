//! Whether a file is as long as it is said to be.

use super::Verifier;
use super::outcome::{Checked, Fault, Outcome};
use crate::claims::ReasonCode;
use crate::claims::codes::LINE_COUNT_WRONG;
use crate::claims::statement::{LengthClaim, LengthScope};
use crate::code::CodeFile;
use crate::util::wording::{quoted_path, thousands};

/// An approximate length of a short file may be off by this many lines.
const LEAST_SLACK: f64 = 5.0;

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &LengthClaim) -> Checked<'a> {
    let name = &claim.file.value;
    let paths = if claim.is_path { verifier.project.resolve(name) } else { verifier.catalog.files_of(name) };
    if paths.is_empty() {
        return Ok(None);
    }
    let Some(files) = verifier.project.open_all(&paths)? else {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NotOneFile)));
    };
    let given = &verifier.document.source[claim.lines.span.clone()];
    Ok(match claim.scope {
        // Of several files with one name, a long document may mean one that is yet to come.
        LengthScope::WholeFile if files.len() > 1 && !verifier.is_short_text() => {
            Outcome::best(files.iter().map(|file| of_file(verifier, claim, given, file).at_most_warning()))
        }
        LengthScope::WholeFile => {
            Outcome::best(files.iter().map(|file| of_file(verifier, claim, given, file)))
        }
        LengthScope::Part => Some(Outcome::Unchecked(ReasonCode::PartialSize)),
        LengthScope::SeveralFiles => Some(Outcome::Unchecked(ReasonCode::CombinedSize)),
    })
}

fn of_file<'a>(verifier: &Verifier, claim: &LengthClaim, given: &str, file: &CodeFile<'a>) -> Outcome<'a> {
    let count = file.line_count();
    let mut right_counts = vec![count];
    // `wc -l` does not count a last line that is not ended.
    if !file.text.ends_with('\n') {
        right_counts.push(count.saturating_sub(1));
    }
    if claim.is_of_code {
        let lines = || (1..=count).map(|line| file.line(line)).filter(|line| !line.trim().is_empty());
        right_counts.extend([lines().count(), (1..=count).filter(|&line| file.has_code_on(line)).count()]);
    }
    let admits = |count: usize| claim.lines.value.admits(count, LEAST_SLACK);
    if right_counts.into_iter().any(admits) {
        return Outcome::Confirmed(Some(file.path));
    }
    let message =
        format!("{} is given as {given} lines, but has {}", quoted_path(file.path), thousands(count as u64));
    let fault = Fault::new(&LINE_COUNT_WRONG, message, format!("Write {count}, or leave the length out."));
    let fault = fault.with("path", file.path).with("actual", count);
    // Editors and agents' tools show one more line after the last line break.
    let is_off_by_one = admits(count + 1) || (!verifier.is_short_text() && admits(count.saturating_sub(1)));
    if is_off_by_one && (claim.lines.value.is_exact() || !verifier.is_short_text()) {
        Outcome::Warning(fault)
    } else {
        Outcome::Refuted(fault)
    }
}
