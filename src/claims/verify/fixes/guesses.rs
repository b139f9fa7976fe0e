//! The edits that write what a finding suggests: a near name, or the real value, count or version.
//!
//! None is safe. A near name is a guess, and where a number differs it may be the code that is wrong.

use std::ops::Range;

use serde_json::Value;

use super::spelling::{is_plain_word, percent_encoded};
use super::{Edit, draft, references};
use crate::claims::codes::{COUNT_WRONG, LINE_COUNT_WRONG, SYMBOL_NOT_FOUND, VALUE_WRONG, VERSION_WRONG};
use crate::claims::manifests::version::VersionRange;
use crate::claims::mention::{percent_decoded, span_in};
use crate::claims::statement::{
    AnchorClaim, Assertion, LinkedPart, Predicate, Quantity, Spanned, Statement, ValueClaim,
};
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::Fault;
use crate::code::Literal;
use crate::report::{Code, DraftFix, Safety};
use crate::util::identifier::is_name_character;
use crate::util::wording::{printable, thousands};

/// None if the finding suggests nothing, or if that cannot be written in the place of what is wrong.
pub(in crate::claims::verify) fn guessed_fix(
    verifier: &Verifier,
    statement: &Statement,
    fault: &Fault,
) -> Option<DraftFix> {
    let source = verifier.document.source;
    let evidence = &fault.finding.evidence;
    let is = |code: &Code| fault.code.code == code.code;
    let near = || evidence.get("near")?.get(0)?.as_str();
    let actual = || evidence.get("actual");
    let near_name = |name: &Spanned<String>| name_edit(source, &name.span, &name.value, near()?);
    let near_symbol =
        |span: &Range<usize>| name_edit(source, span, evidence.get("symbol")?.as_str()?, near()?);
    let edit = match &statement.assertion {
        Assertion::Content(claim) if is(&SYMBOL_NOT_FOUND) => near_symbol(&claim.subject.span),
        Assertion::Symbol(symbol) if is(&SYMBOL_NOT_FOUND) => near_symbol(&symbol.span),
        Assertion::Relation(claim) if is(&SYMBOL_NOT_FOUND) => {
            claim.predicate.span().and_then(near_symbol).or_else(|| near_symbol(&claim.subject.span))
        }
        Assertion::Relation(claim) if is(&COUNT_WRONG) => match &claim.predicate {
            Predicate::HasTests(count) | Predicate::HasMemberCount(count, _) => {
                count_edit(source, count, actual()?)
            }
            _ => None,
        },
        // Its name may have a slash or a plugin's name before it.
        Assertion::Name(claim) => {
            name_edit(source, &claim.name.span, evidence.get("name")?.as_str()?, near()?)
        }
        Assertion::Script(claim) => near_name(&claim.name),
        Assertion::RuntimeName(claim) => near_name(&claim.name),
        Assertion::Dependency(claim) if is(&VERSION_WRONG) => {
            version_edit(source, claim.version.as_ref()?, actual()?.as_str()?)
        }
        Assertion::Dependency(claim) => near_name(&claim.name),
        Assertion::Anchor(claim) => {
            anchor_edit(source, &anchor_places(verifier, claim), &claim.name.value, near()?)
        }
        Assertion::ForgeLink(claim) if matches!(claim.part, LinkedPart::Anchor) => anchor_edit(
            source,
            &references::places_of_address(verifier, statement),
            &claim.file.fragment,
            near()?,
        ),
        Assertion::Value(claim) if is(&VALUE_WRONG) => value_edit(source, claim, actual()?),
        Assertion::Length(claim) if is(&LINE_COUNT_WRONG) => count_edit(source, &claim.lines, actual()?),
        Assertion::Count(claim) if is(&COUNT_WRONG) => count_edit(source, &claim.count, actual()?),
        _ => None,
    }?;
    draft(source, format!("Change to {}", printable(&edit.1)), Safety::Unsafe, vec![edit])
}

/// `within` has the name, perhaps with its file or its type before it and its parameters after it.
fn name_edit(source: &str, within: &Range<usize>, old: &str, new: &str) -> Option<Edit> {
    let text = &source[within.clone()];
    let is_whole = |span: &Range<usize>| {
        !source[..span.start].ends_with(is_name_character)
            && !source[span.end..].starts_with(is_name_character)
    };
    let find_in = |part: &str| part.rmatch_indices(old).map(|(_, it)| span_in(source, it)).find(is_whole);
    let span = find_in(text.split('(').next()?).or_else(|| find_in(text))?;
    if can_be_written(source, within, new) { Some((span, new.to_owned())) } else { None }
}

/// Whether no character of a text would end it or become markup.
fn can_be_written(source: &str, within: &Range<usize>, text: &str) -> bool {
    let is_code = source[within.clone()].ends_with('`') || source[within.end..].starts_with('`');
    let is_harmless_in_code = |mark: char| mark.is_alphanumeric() || "_-.:/@{}$".contains(mark);
    !text.is_empty()
        && (text.split(':').all(is_plain_word) || (is_code && text.chars().all(is_harmless_in_code)))
}

/// The stretches that may end in a link's anchor: that in the link itself, or the destinations of definitions.
fn anchor_places(verifier: &Verifier, claim: &AnchorClaim) -> Vec<Range<usize>> {
    let span = &claim.name.span;
    if verifier.document.source[..span.start].ends_with('#') {
        return Vec::from([Range { start: span.start - 1, end: span.end }]);
    }
    let target = claim.page.as_ref().map_or(format!("#{}", claim.name.value), |page| page.path.clone());
    references::definitions(verifier, &target).to_vec()
}

fn anchor_edit(source: &str, places: &[Range<usize>], old: &str, new: &str) -> Option<Edit> {
    places.iter().find_map(|place| {
        let (_, rest) = source[place.clone()].rsplit_once('#')?;
        let name = rest.split([')', '>', '"', '\'', '`', ' ']).next()?;
        if percent_decoded(name) == old { Some((span_in(source, name), percent_encoded(new))) } else { None }
    })
}

/// From the first digit of a text to its last.
fn digits_of(text: &str) -> Option<&str> {
    let digits = text.trim_matches(|mark: char| !mark.is_ascii_digit());
    if digits.is_empty() { None } else { Some(digits) }
}

/// "About" stays. A bound such as "over 100" gives way to the number itself.
fn count_edit(source: &str, count: &Quantity, actual: &Value) -> Option<Edit> {
    let text = &source[count.span.clone()];
    let spelt = || text.rsplit(' ').next()?.split('-').next();
    let mut span = span_in(source, digits_of(text).or_else(spelt)?);
    let rest = &source[span.end..count.span.end];
    span.end += rest.len() - rest.trim_start_matches(['k', 'K', '+']).len();
    if count.value.low != count.value.high {
        span.start = count.span.start;
    }
    let replaced = &source[span.clone()];
    if replaced.contains(['*', '_', '`', '[', '\n']) {
        return None;
    }
    let actual = actual.as_u64()?;
    Some((span, if replaced.contains(',') { thousands(actual) } else { actual.to_string() }))
}

fn value_edit(source: &str, claim: &ValueClaim, actual: &Value) -> Option<Edit> {
    // It is not known which unit the code has.
    if claim.unit.is_some() {
        return None;
    }
    let within = &claim.value.span;
    let text = source[within.clone()].trim_matches(['`', ' ', ';', ',']);
    let (old, new) = match &claim.value.value {
        Literal::Text(old) => (&text[text.find(old.as_str())?..][..old.len()], actual.as_str()?.to_owned()),
        Literal::Flag(_) if text.starts_with(char::is_uppercase) => {
            (text, if actual.as_bool()? { "True" } else { "False" }.to_owned())
        }
        Literal::Flag(_) | Literal::Number(_) => (text, actual.to_string()),
    };
    let is_writable = !old.is_empty() && new.split(' ').all(|word| can_be_written(source, within, word));
    if is_writable { Some((span_in(source, old), new)) } else { None }
}

/// The new version is as exact as the old one was, and keeps its marks: `^17.0` becomes `^18.2`.
fn version_edit(source: &str, version: &Spanned<String>, requirement: &str) -> Option<Edit> {
    let numbers_of = |text| digits_of(text)?.split(|mark: char| !mark.is_ascii_digit() && mark != '.').next();
    let old = numbers_of(&version.value)?;
    let parts: Vec<&str> = numbers_of(requirement)?.split('.').take(old.split('.').count()).collect();
    let new = parts.join(".");
    let corrected = VersionRange::parse(&version.value.replacen(old, &new, 1))?;
    if !VersionRange::alternatives(requirement).iter().any(|own| corrected.contains_least_of(own)) {
        return None;
    }
    let (_, written) = source[version.span.clone()].rmatch_indices(old).next()?;
    Some((span_in(source, written), new))
}
