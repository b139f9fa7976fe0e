//! The edits that correct a cited line.

use std::collections::BTreeMap;
use std::ops::Range;

use super::draft;
use crate::claims::codes::VALUE_WRONG;
use crate::claims::mention::{LineMention, written_ranges};
use crate::claims::statement::{Assertion, ContentClaim, ValueClaim};
use crate::claims::verify::Verified;
use crate::claims::verify::outcome::Outcome;
use crate::code::{CodeFile, LINE_OUT_OF_RANGE, Lines, Placement, line_fix_title, parse_line_number};
use crate::report::{DraftFix, Safety};

/// Moves a citation to where its symbol or quote is, or ends its range with the file.
/// `is_unambiguous` tells that the citation can be of no other file and of nothing else in it.
pub(in crate::claims::verify) fn line_fix(
    source: &str,
    mention: &LineMention,
    file: &CodeFile,
    placement: &Placement,
    is_unambiguous: bool,
) -> Option<DraftFix> {
    let (&cited, others) = mention.ranges.split_first()?;
    // Only the first range is changed, so a wrong one after it would keep the finding.
    if others.iter().any(|lines| !file.has_lines(*lines)) {
        return None;
    }
    let (line, is_only_place) = match placement {
        Placement::Moved(found) => (found.line as u64, found.is_only),
        Placement::There if (1..=file.line_count() as u64).contains(&cited.first) => (cited.first, true),
        _ => return None,
    };
    let corrected = file.range_from(line, cited);
    let number = |span: &Range<usize>| parse_line_number(&source[span.clone()]);
    let mut edits = Vec::new();
    for range in written_ranges(source, &mention.written) {
        if number(&range.first) != Some(cited.first) {
            continue;
        }
        edits.push((range.first, line.to_string()));
        if let Some(span) = range.last {
            // The text of a link may give a range where its destination has one line.
            let last = number(&span)?.max(cited.first);
            edits.push((span, file.range_from(line, Lines { last, ..cited }).last.to_string()));
        }
    }
    let is_whole_range = !matches!(placement, Placement::Moved(_)) || fits_range(file, line, cited);
    let is_certain = is_only_place && others.is_empty() && is_unambiguous && is_whole_range;
    draft(source, line_fix_title(corrected), if is_certain { Safety::Safe } else { Safety::Unsafe }, edits)
}

/// Whether a range is about as long as what starts at `line`. A much longer one was about more than that, and need not
/// have moved with it.
fn fits_range(file: &CodeFile, line: u64, cited: Lines) -> bool {
    const SPARE_LINES: u64 = 10;
    let Some(needed) = (cited.last - cited.first).checked_sub(SPARE_LINES + 1) else { return true };
    file.outline().definitions.iter().any(|definition| {
        file.line_at(definition.name_start) as u64 == line
            && (file.line_at(definition.extent.end) as u64).saturating_sub(line) > needed
    })
}

/// Several things can be cited at one place, as in "`open` and `close` (`db.ts:9`)". A fix for one of them must not
/// take the place away from another that is there, and is a guess if the others are wrong too. Lines that the file
/// does not have are reported once.
pub(in crate::claims::verify) fn reconcile_shared_lines(claims: &mut Vec<Verified>) {
    let mut by_lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, claim) in claims.iter().enumerate() {
        if let Assertion::Content(ContentClaim { place, .. }) | Assertion::Value(ValueClaim { place, .. }) =
            &claim.statement.assertion
            && let Some(written) = place.lines.as_ref().and_then(|lines| lines.written.first())
        {
            by_lines.entry(written.span.start).or_default().push(index);
        }
    }
    let mut is_repeated = vec![false; claims.len()];
    for indices in by_lines.values().filter(|indices| indices.len() > 1) {
        let is_needed = indices.iter().any(|&index| claims[index].outcome.is_confirmed());
        let mut is_range_reported = false;
        for &index in indices {
            let (Outcome::Refuted(fault) | Outcome::Warning(fault)) = &mut claims[index].outcome else {
                continue;
            };
            if fault.code.code == LINE_OUT_OF_RANGE.code {
                is_repeated[index] = std::mem::replace(&mut is_range_reported, true);
            }
            // A wrong value is corrected where it stands, and that takes nothing away.
            if is_needed && fault.code.code != VALUE_WRONG.code {
                fault.fixes.clear();
            }
            for fix in &mut fault.fixes {
                fix.safety = Safety::Unsafe;
            }
        }
    }
    let mut flags = is_repeated.into_iter();
    claims.retain(|_| flags.next() == Some(false));
}
