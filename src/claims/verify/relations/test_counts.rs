//! Whether a file or a class has as many tests as is said.

use crate::claims::ReasonCode;
use crate::claims::codes::COUNT_WRONG;
use crate::claims::statement::{Entity, Place, Quantity};
use crate::claims::verify::Verifier;
use crate::claims::verify::definitions::meanings;
use crate::claims::verify::outcome::{Checked, Fault, Outcome};
use crate::claims::verify::places::{self, PlaceFiles};
use crate::code::CodeFile;
use crate::code::outline::Span;
use crate::util::wording::{counted, quoted_path};

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    subject: &Entity,
    place: &Place,
    count: &Quantity,
) -> Checked<'a> {
    let in_part = |file: &CodeFile<'a>, part: &Span, name: &str| in_part(verifier, file, part, name, count);
    Ok(match subject {
        // The tests of a folder are counted as a runner reports them, which its files do not show.
        Entity::File(mention) if !mention.name().contains('.') => None,
        Entity::File(mention) => match places::open(verifier, &Place::of(mention.clone()))? {
            PlaceFiles::Open { files, .. } => {
                Outcome::best(files.iter().filter_map(|file| in_part(file, &(0..file.text.len()), file.path)))
            }
            _ => None,
        },
        Entity::Symbol(symbol) => {
            let groups = meanings(verifier, symbol, Some(place))?.all;
            Outcome::best(
                groups
                    .iter()
                    .filter_map(|group| in_part(&group.file, &group.definition().extent, &symbol.name)),
            )
        }
    })
}

/// None if it has no tests, since the words then count the tests *of* that code.
fn in_part<'a>(
    verifier: &Verifier,
    file: &CodeFile<'a>,
    part: &Span,
    name: &str,
    count: &Quantity,
) -> Option<Outcome<'a>> {
    let tests = file.tests_in(part);
    if tests.count == 0 {
        return None;
    }
    if !file.outline().is_clean {
        return Some(Outcome::Unchecked(ReasonCode::NotReadCleanly));
    }
    if count.value.admits(tests.count, 1.0) {
        return Some(Outcome::Confirmed(Some(file.path)));
    }
    if tests.may_run_as_more && count.value.low > tests.count as f64 {
        return Some(Outcome::Unchecked(ReasonCode::MaybeGenerated));
    }
    let given = &verifier.document.source[count.span.clone()];
    let message = format!("{} has {}, not {given}", quoted_path(name), counted(tests.count as u64, "test"));
    let fault = Fault::new(&COUNT_WRONG, message, "Count them, or say which of them are meant.");
    Some(Outcome::Warning(fault.with("path", file.path).with("actual", tests.count)))
}
