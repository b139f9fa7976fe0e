//! The length of a file: "`plan.md` is 180 lines", "(~180 lines)", "the 180-line `plan.md`".

use super::name::Catalog;
use super::quantity::Quantity;
use crate::claims::codes::LINE_COUNT_WRONG;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Document, Form, Sentence};
use crate::claims::exempt::{MentionSite, intent};
use crate::claims::judge::{Judge, Judged, Outcome, refuted, unless};
use crate::claims::mention::Mention;
use crate::claims::reason::ReasonCode;
use crate::code::{CodeFile, without_comment};
use crate::util::wording::{quoted_path, thousands};

const MEASURING: &[&str] = &[
    "is", "has", "contains", "spans", "runs", "weighs", "comes", "totals", "stands", "measures", "grown",
    "clocks", "sits", "(", "[", ":", "-", "—", "–", "|", ",", "with", "at",
];
const AROUND: &[&str] = &[
    "to", "in", "currently", "now", "already", "only", "just", "exactly", "a", "an", "file", "module",
    "script", "document", "which", "that", "itself", "alone", "skill", "command", "agent", "still", "long",
    "mere", "of", "total", ")", "today",
];
/// After these, the lines are not all of the file.
const PARTIAL: &[&str] = &[
    "added", "changed", "removed", "deleted", "longer", "shorter", "more", "fewer", "less", "modified",
    "new", "each", "per", "above", "below", "later", "earlier", "away", "from", "that", "which", "with",
    "over", "change", "diff", "function", "method", "block", "limit", "max", "header", "comment", "before",
    "after", "net",
];
const CHANGING: &[&str] = &[
    "modify", "modified", "update", "updated", "edit", "edited", "change", "changed", "changes", "add",
    "added", "remove", "removed", "touch", "touched", "fix", "fixed", "diff", "patch", "delete", "deleted",
];

pub(super) fn claims<'a>(judge: &mut Judge<'a>, sentence: &Sentence, catalog: &Catalog<'a>) {
    for at in 0..sentence.tokens.len() {
        let Some((quantity, unit)) = lines_at(sentence, at) else { continue };
        let end = sentence.skip(unit + 1, &["long"]);
        let is_of_code = sentence.word(unit).contains("loc") || sentence.says(end, "of code");
        let is_adjective = sentence.word(unit).contains('-')
            && !is_subject(sentence, end)
            && !matches!(
                sentence.word(end),
                "file" | "module" | "script" | "document" | "skill" | "monolith" | ")"
            );
        if PARTIAL.contains(&sentence.word(end)) || is_adjective {
            continue;
        }
        let Some((site, is_explicit)) = subject_after(sentence, &quantity, unit)
            .or_else(|| subject_before(judge.document, sentence, &quantity, end))
        else {
            continue;
        };
        let paths = match site.sentence.mention(site.at) {
            Mention::Path(path) if !path.lines.is_empty() || path.symbol.is_some() => continue,
            Mention::Path(path) if !path.path.starts_with('/') => judge.facts.resolve(&path.path),
            _ => catalog.files_of(&site.sentence.tokens[site.at].text),
        };
        let is_of_change =
            site.sentence.tokens[..site.at].iter().any(|token| CHANGING.contains(&&*token.word))
                || sentence.labels.last().is_some_and(|label| label.has(CHANGING));
        let is_stated = (quantity.start.saturating_sub(3)..quantity.start)
            .any(|at| matches!(sentence.word(at), "is" | "has" | "currently"));
        let judged = against_files(judge, &paths, &quantity, is_of_code).map(|outcome| {
            let excuse = || match () {
                _ if !is_explicit || (is_of_change && !is_stated) => Some(ReasonCode::PartialSize),
                _ if site.list().0 < site.at && sentence.has(&["total", "combined", "together"]) => {
                    Some(ReasonCode::CombinedSize)
                }
                _ => (intent::is_intended(site)
                    || (intent::is_wanted(site, end.saturating_sub(2)) && !is_stated))
                    .then_some(ReasonCode::WantedSize),
            };
            Some(unless(outcome?, excuse))
        });
        let is_here = std::ptr::eq(site.sentence, sentence);
        judge.add(
            ClaimKind::Length,
            sentence,
            &[unit, quantity.start, site.at][..2 + usize::from(is_here)],
            judged,
        );
    }
}

/// "180 lines" or "180-line" at a position, and the position of the unit.
fn lines_at(sentence: &Sentence, at: usize) -> Option<(Quantity, usize)> {
    if let Some(text) = sentence.word(at).strip_suffix("-line").or(sentence.word(at).strip_suffix("-lines")) {
        let Mention::Number(number) = Mention::of(Form::Word, text) else { return None };
        return Some((Quantity::of(number, text, sentence, at), at));
    }
    let unit = sentence.skip(at + 1, &["or", "so", "total"]);
    Some((
        Quantity::at(sentence, at)
            .filter(|_| matches!(sentence.word(unit), "lines" | "line" | "loc" | "sloc"))?,
        unit,
    ))
}

fn is_subject(sentence: &Sentence, at: usize) -> bool {
    sentence.tokens.get(at).is_some_and(|token| {
        token.form == Form::Code
            || !matches!(token.mention, Mention::None | Mention::Number(_))
            || (token.form == Form::Word && matches!(sentence.word(at + 1), "skill" | "command" | "agent"))
    })
}

/// "the 180-line `plan.md`", "all 180 lines of `plan.md`", "at 180 lines, `plan.md` is long".
fn subject_after<'s>(
    sentence: &'s Sentence<'s>,
    quantity: &Quantity,
    unit: usize,
) -> Option<(MentionSite<'s>, bool)> {
    let at = sentence.skip(unit + 1, &["long", "file", "module", "script", "of", "in", "the", ","]);
    let is_whole = match (sentence.before(quantity.start, 2), sentence.before(quantity.start, 1)) {
        _ if sentence.word(unit).contains('-') => {
            !(unit..at).any(|at| matches!(sentence.word(at), "in" | "of" | ","))
        }
        ("", "at") => sentence.before(at, 1) == ",",
        (_, "all") | ("there", "are") => at > unit + 1,
        _ => false,
    };
    (is_whole && is_subject(sentence, at)).then_some((MentionSite { sentence, at }, true))
}

/// The file before the words that measure it, and whether it is surely what is measured.
fn subject_before<'s>(
    document: &'s Document<'s>,
    sentence: &'s Sentence<'s>,
    quantity: &Quantity,
    end: usize,
) -> Option<(MentionSite<'s>, bool)> {
    let at =
        sentence.skip_back(quantity.start, &[MEASURING, AROUND, &["this", "the", "it", "it's"]].concat());
    let gap = || (if at < quantity.start { at + 1 } else { 0 }..quantity.start).map(|at| sentence.word(at));
    let is_whole = sentence.word(end) != "of"
        || matches!(
            sentence.word(end + 1),
            "code" | "markdown" | "typescript" | "javascript" | "python" | "rust" | "go" | "prose" | "text"
        );
    if !gap().any(|word| MEASURING.contains(&word) || word == "it's") && at + 1 != quantity.start {
        return None;
    }
    if is_subject(sentence, at) {
        let is_placed = matches!(sentence.before(at, 1), "in" | "at" | "of" | "from" | "to" | "inside" | "(")
            && !matches!(sentence.before(at, 2), "length" | "size");
        let follows_symbol = (at.saturating_sub(4)..at)
            .any(|at| matches!(sentence.mention(at), Mention::Symbol(_)))
            || sentence.tokens[at].column.is_some()
                && sentence.tokens.iter().any(|token| {
                    matches!(token.mention, Mention::Symbol(_)) && token.span != sentence.tokens[at].span
                });
        let is_aside = matches!(sentence.word(at + 1), "(" | ",");
        let is_part = (is_placed && (!is_aside || follows_symbol))
            || (follows_symbol && sentence.tokens[at].column.is_some());
        return Some((
            MentionSite { sentence, at },
            is_whole
                && !is_part
                && !(sentence.word(at + 1) == "," && matches!(sentence.word(end), "in" | "of")),
        ));
    }
    // "It is 180 lines" is about the one file of the sentence before.
    let all = &document.sentences;
    let earlier = &all[all
        .partition_point(|other| other.tokens[0].span.start < sentence.tokens[0].span.start)
        .checked_sub(1)?];
    let mut named = (0..earlier.tokens.len()).filter(|&at| {
        matches!(earlier.mention(at), Mention::Path(_) | Mention::Symbol(_) | Mention::Snippet)
    });
    let only = named.next().filter(|_| {
        named.next().is_none()
            && at > quantity.start
            && !sentence.opens_block
            && gap().any(|word| matches!(word, "it" | "it's" | "file"))
    })?;
    Some((
        MentionSite { sentence: earlier, at: only },
        is_whole && (gap().any(|word| word == "file") || !matches!(earlier.before(only, 1), "in" | "of")),
    ))
}

fn against_files<'a>(judge: &Judge<'a>, paths: &[&'a str], quantity: &Quantity, is_of_code: bool) -> Judged {
    let of_file = |file: &CodeFile| {
        let count = file.line_count();
        let those = |test: fn(&str) -> bool| {
            if is_of_code { (1..=count).filter(|&line| test(file.line(line))).count() } else { count }
        };
        // `wc -l` does not count a last line that is not ended.
        let counts = [
            count,
            count - usize::from(count > 0 && !file.text.ends_with('\n')),
            those(|line| !line.trim().is_empty()),
            those(|line| !without_comment(line).trim().is_empty()),
        ];
        if counts.iter().any(|&count| quantity.admits(count, 5.0)) {
            return Outcome::Confirmed;
        }
        let message = format!(
            "{} is given as {} lines, but has {}",
            quoted_path(file.path),
            quantity.text,
            thousands(count as u64)
        );
        refuted(&LINE_COUNT_WRONG, message, format!("Write {count}, or leave the length out."))
            .with("path", file.path)
            .with("actual", count)
    };
    Ok(match judge.facts.open_all(paths)? {
        Some(files) => Outcome::best(files.iter().map(|file| of_file(file))),
        None => (!paths.is_empty()).then_some(Outcome::Unchecked(ReasonCode::NotOneFile)),
    })
}
