//! A symbol or quoted code that is attributed to a line: "`open()` (`db.ts:40`)".

use super::attribution::Attribution;
use super::line::{Cited, open_cited, out_of_range};
use super::symbol;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence, Token};
use crate::claims::exempt::MentionSite;
use crate::claims::fixes::line_fix;
use crate::claims::judge::{Judge, Judged, Outcome, unless};
use crate::claims::mention::{Mention, PathRef, Symbol};
use crate::code::{CodeFile, Lines, Placement, is_source};
use crate::util::wording::quoted;

const FORGIVEN_LINES: u64 = 20;

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence, attribution: &Attribution) {
    let Mention::Path(path) = sentence.mention(attribution.file) else { return };
    for &at in &attribution.things {
        let (kind, judged) = if path.lines.is_empty() {
            (ClaimKind::Symbol, symbol::in_file(judge, MentionSite { sentence, at }, attribution, path))
        } else {
            (ClaimKind::Citation, cited(judge, MentionSite { sentence, at }, attribution, path))
        };
        if kind == ClaimKind::Citation {
            judge.note_citation(sentence.tokens[attribution.file].span.start, &judged);
        }
        // If nothing is settled about what is in it, the file is still a claim of its own.
        let is_settled = !matches!(judged, Ok(Some(Outcome::Unchecked(_))));
        judge.add(kind, sentence, &[at, attribution.file][..1 + usize::from(is_settled)], judged);
    }
}

pub(super) fn symbol_of<'t>(token: &'t Token) -> Option<&'t Symbol> {
    match &token.mention {
        Mention::Symbol(symbol) => Some(symbol),
        Mention::Path(path) => path.symbol.as_ref(),
        _ => None,
    }
}

fn place(token: &Token, file: &CodeFile, cited: &[Lines]) -> Placement {
    let Some(symbol) = symbol_of(token) else { return file.place_quote(&token.text, cited) };
    let placement = file.place_symbol(&symbol.name, cited);
    // A member is as well cited by the line on which its type starts.
    let at_owner = |owner: &String| {
        file.definitions(owner).iter().any(|&line| cited.iter().any(|cited| cited.first == line as u64))
    };
    if matches!(placement, Placement::Moved(_)) && symbol.owners.last().is_some_and(at_owner) {
        Placement::There
    } else {
        placement
    }
}

fn cited(judge: &mut Judge, site: MentionSite, attribution: &Attribution, path: &PathRef) -> Judged {
    let MentionSite { sentence, at } = site;
    let Cited::Files(files) = open_cited(judge, path, sentence.tokens[attribution.file].span.start)? else {
        return Ok(None);
    };
    let (token, symbol) = (&sentence.tokens[at], symbol_of(&sentence.tokens[at]));
    let of_file = |file: &CodeFile| {
        let placement = place(token, file, &path.lines);
        if matches!(placement, Placement::There) && path.lines.iter().all(|lines| file.has_lines(*lines)) {
            return Some(
                symbol.and_then(|symbol| symbol::signature(symbol, file)).unwrap_or(Outcome::Confirmed),
            );
        }
        let fix = line_fix(judge.document.source, path, file, &placement, files.len());
        if let Some(outcome) = out_of_range(file, &path.lines) {
            let starts_definition = |lines: &Lines| {
                symbol.is_some_and(|it| {
                    file.definitions(&it.name).iter().any(|&line| lines.first.abs_diff(line as u64) <= 2)
                })
            };
            // The end of a definition is forgiven, if it is no further off than a guess would be.
            let is_forgiven = |lines: &Lines| {
                file.has_lines(Lines { last: lines.first, ..*lines })
                    && lines.last <= file.line_count() as u64 + FORGIVEN_LINES
                    && starts_definition(lines)
            };
            let outcome = match outcome {
                Outcome::Refuted(code, finding, fixes) if path.lines.iter().all(is_forgiven) => {
                    Outcome::Warning(code, finding, fixes)
                }
                outcome => outcome,
            };
            return Some(with_real_line(outcome, &placement, &token.text).with_fix(fix));
        }
        // A place at the end of a sentence can stand for another thing that the sentence names.
        let is_for_other = |other: &usize| {
            let is_unattributed =
                !matches!(sentence.mention(sentence.skip(other + 1, &["(", "in", "at"])), Mention::Path(_))
                    || attribution.things.contains(other);
            let token = &sentence.tokens[*other];
            *other != at
                && is_unattributed
                && matches!(token.mention, Mention::Symbol(_) | Mention::Snippet)
                && matches!(place(token, file, &path.lines), Placement::There)
        };
        let last = attribution.things.iter().fold(at, |last, &other| last.max(other));
        let is_defined = symbol
            .is_some_and(|symbol| symbol.looks_like_code() && !file.definitions(&symbol.name).is_empty());
        let is_code = symbol.is_some()
            || (is_source(file.path)
                && token.form == Form::Code
                && !token
                    .text
                    .split(['.', ' ', '/'])
                    .any(|part| part.starts_with('<') && part.ends_with('>')));
        let stands = match placement {
            Placement::Moved(_) => {
                (attribution.is_explicit || is_defined) && !(0..=last).any(|other| is_for_other(&other))
            }
            _ => {
                attribution.is_explicit
                    && is_code
                    && (attribution.things.len() > 1 || !(0..at).any(|other| is_for_other(&other)))
            }
        };
        stands.then(|| {
            unless(misplaced(&quoted(&token.text), placement, file, &path.lines).with_fix(fix), || {
                judge.excuse(site)
            })
        })
    };
    let outcomes: Option<Vec<Outcome>> = files.iter().map(|file| of_file(file)).collect();
    Ok(outcomes.and_then(|outcomes| Outcome::best(outcomes.into_iter())))
}

pub(super) fn with_real_line(outcome: Outcome, placement: &Placement, what: &str) -> Outcome {
    match outcome {
        Outcome::Refuted(code, finding, fixes) => {
            Outcome::Refuted(code, placement.with_real_line(finding, &quoted(what)), fixes)
        }
        outcome => outcome,
    }
}

pub(super) fn misplaced(what: &str, placement: Placement, file: &CodeFile, cited: &[Lines]) -> Outcome {
    let found = file.misplaced(what, placement, cited, "Copy it from the file, or say that it is proposed.");
    found.map_or(Outcome::Confirmed, |(code, finding)| Outcome::Refuted(code, finding, Vec::new()))
}
