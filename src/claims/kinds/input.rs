//! An input that a document's front matter lists under `inputs_consumed`, with its digest at the time.

use crate::claims::codes::INPUT_CHANGED;
use crate::claims::details::ClaimKind;
use crate::claims::judge::{Judge, Judged, Outcome, refuted};
use crate::claims::reason::ReasonCode;
use crate::source::markdown::front_matter;
use crate::source::{ParseErrors, parse_yaml};
use crate::util::digest::{hex_digest, is_digest_of, sha256};
use crate::util::wording::quoted_path;

pub(super) fn claims(judge: &mut Judge) {
    let text = judge.document.source;
    let Some((yaml, _)) =
        front_matter(text).filter(|(yaml, _)| text[yaml.clone()].contains("inputs_consumed"))
    else {
        return;
    };
    let Some(root) = parse_yaml(text, yaml.clone(), &mut ParseErrors::default()) else {
        return judge.list(ClaimKind::Input, yaml, Ok(Some(Outcome::Unchecked(ReasonCode::BadFrontMatter))));
    };
    for input in root.items_at("inputs_consumed") {
        let Some(path) = input.text_at("path") else { continue };
        // As it is written, since YAML takes a digest of digits alone for a number.
        let digest = text[input.span_at("sha256_at_creation").range()].trim_matches(['"', '\'']);
        let judged = against_file(judge, path, digest);
        judge.list(ClaimKind::Input, input.span_at("path").range(), judged);
    }
}

fn against_file(judge: &Judge, path: &str, digest: &str) -> Judged {
    if hex_digest(digest).is_none() {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NoDigest)));
    }
    let changed = |what: &str| {
        let message = format!("{} {what} since this document was made from it", quoted_path(path));
        refuted(&INPUT_CHANGED, message, "See whether the document still holds, or make it anew.")
            .with("path", path)
    };
    let found = judge.facts.resolve(path);
    if found.is_empty() {
        return Ok(Some(
            judge.facts.outside(path, true)?.map_or_else(|| changed("has been removed"), Outcome::Unchecked),
        ));
    }
    let contents: Vec<_> = found.iter().map(|path| judge.facts.bytes(path)).collect();
    let outcome = |bytes: Option<&[u8]>| match bytes.map(sha256) {
        None => Outcome::Unchecked(ReasonCode::NotOneFile),
        Some(actual) if is_digest_of(digest, &actual) => Outcome::Confirmed,
        Some(actual) => changed("has changed").with("actual", actual),
    };
    Ok(Outcome::best(contents.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().map(outcome)))
}
