//! A path: `src/db/open.ts`, a relative link, `@src/a.ts`, or the script of a command.

use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence, Token};
use crate::claims::exempt::not_path::{Likeness, OTHER_THINGS};
use crate::claims::exempt::{MentionSite, elsewhere, intent};
use crate::claims::fixes::path_fix;
use crate::claims::judge::{Judge, Judged, Outcome, unless};
use crate::claims::mention::{Mention, PathRef};
use crate::claims::reason::ReasonCode;
use crate::claims::written::{Syntax, Written};
use crate::code::{PATH_NOT_FOUND, extension, is_source, path_not_found};
use crate::workspace::split;

const RUNNERS: &[&str] = &[
    "node", "python", "python3", "bash", "sh", "bun", "deno", "tsx", "npx", "pytest", "ruby", "cat", "source",
];

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let path = match &token.mention {
            _ if judge.is_taken(sentence, at) => continue,
            Mention::Path(path) => &**path,
            Mention::Snippet => &match script(judge.document.source, token)
                .filter(|script| judge.facts.is_rooted(&script.path))
            {
                Some(script) => script,
                None => continue,
            },
            _ => continue,
        };
        let is_other_thing = [sentence.before(at, 1), sentence.before(at, 2), sentence.word(at + 1)]
            .iter()
            .any(|word| OTHER_THINGS.contains(word));
        let is_pointed_to =
            matches!(sentence.before(at, 1), "see" | "read" | "in" | "per" | "update" | "edit" | "modify")
                || matches!(
                    sentence.word(at + 1),
                    "describes" | "explains" | "documents" | "says" | "lists" | "covers" | "is" | "has"
                );
        let judged = judge_path(judge, path, is_pointed_to).map(|outcome| {
            let outcome = outcome.filter(|outcome| {
                matches!(outcome, Outcome::Confirmed) || path.likeness == Likeness::File || !is_other_thing
            })?;
            let is_planned = || {
                let (folder, name) = split(&path.path);
                let has_namesake = judge.facts.files.named_like(name).any(|other| split(other).1 == name);
                intent::is_file_of_step(
                    MentionSite { sentence, at },
                    has_namesake && !judge.planned.contains(folder),
                )
            };
            Some(unless(outcome, || {
                judge.excuse(MentionSite { sentence, at }).or(is_planned().then_some(ReasonCode::Planned))
            }))
        });
        judge.add(ClaimKind::Path, sentence, &[at], judged);
    }
}

/// The file that a command such as `node scripts/a.js` runs.
fn script(source: &str, command: &Token) -> Option<PathRef> {
    let mut words = command.text.split(' ');
    words.next().filter(|program| RUNNERS.contains(program))?;
    let argument = words.find(|word| word.contains('/') || word.starts_with(['>', '-', '|']))?;
    let path = PathRef::parse(argument, Form::Code)
        .filter(|path| path.likeness == Likeness::File && is_source(&path.path))?;
    Some(PathRef {
        written: Vec::from_iter(Written::find(Syntax::Bare, source, &command.span, argument)),
        ..path
    })
}

pub(super) fn judge_path(judge: &Judge, mention: &PathRef, is_pointed_to: bool) -> Judged {
    let (facts, path) = (judge.facts, &*mention.path);
    let is_own =
        facts.document.is_some_and(|own| facts.candidates(path).iter().any(|candidate| candidate == own));
    if is_own || !facts.resolve(path).is_empty() || is_page(judge, mention) {
        return Ok(Some(Outcome::Confirmed));
    }
    let is_link = mention.form == Form::Link;
    match mention.likeness {
        Likeness::IfThere => return Ok(None),
        Likeness::IfRooted if !facts.is_rooted(path) && !path.ends_with('/') => return Ok(None),
        _ if is_link && matches!(extension(path), "" | "html") && !has_plain_parent(judge, path) => {
            return Ok(Some(Outcome::Unchecked(ReasonCode::SitePage)));
        }
        _ => {}
    }
    if judge.is_planned_path(path) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::Planned)));
    }
    if let Some(reason) = facts.outside(path, !mention.lines.is_empty() || is_link)? {
        return Ok(Some(Outcome::Unchecked(reason)));
    }
    let near = near_paths(judge, path);
    // A name in another letter case, or with another extension far away, says little.
    let is_close = |other: &&str| {
        (is_source(other) && is_source(path))
            || (extension(other) == extension(path)
                && (is_pointed_to || !split(other).1.eq_ignore_ascii_case(path)))
    };
    Ok(Some(
        elsewhere::excuse(judge, mention, near.iter().any(is_close), is_pointed_to)
            .map_or_else(|| not_found(judge, mention, &near), Outcome::Unchecked),
    ))
}

/// A site's link leaves out `.md`, or has `.html` for it.
fn is_page(judge: &Judge, mention: &PathRef) -> bool {
    let stem = mention.path.trim_end_matches('/').trim_end_matches(".html");
    let endings: &[&str] = if mention.form == Form::Link {
        &["md", "mdx", "rst"]
    } else {
        &["ts", "tsx", "js", "py", "rs", "go", "md"]
    };
    // A module is named without its extension too.
    matches!(extension(&mention.path), "" | "html")
        && endings.iter().any(|ending| !judge.facts.resolve(&format!("{stem}.{ending}")).is_empty())
}

/// Whether a link without an extension leads into a folder of code, which no site generator makes pages of.
fn has_plain_parent(judge: &Judge, path: &str) -> bool {
    let parents = judge.facts.resolve(split(path.trim_end_matches('/')).0);
    extension(path).is_empty()
        && parents.iter().any(|parent| judge.facts.files.below(parent).take(50).any(is_source))
}

pub(super) fn near_paths<'a>(judge: &Judge<'a>, path: &str) -> Vec<&'a str> {
    let (folder, name) = split(path.trim_start_matches('@').trim_end_matches('/'));
    let named = judge.search.named_folders().filter(|_| folder.is_empty());
    let own = judge.facts.document.map(|document| split(document).0).filter(|_| matches!(folder, "" | "."));
    let folders = judge
        .facts
        .resolve(folder)
        .into_iter()
        .chain(own)
        .chain(named)
        .chain(matches!(folder, "" | ".").then_some(""));
    judge.facts.files.near_paths(name, folders.take(8))
}

fn not_found(judge: &Judge, mention: &PathRef, near: &[&str]) -> Outcome {
    let mut finding = path_not_found(&mention.path, near);
    if near.is_empty() {
        finding.help += " If it is still to be made, say so, for instance with `(new)`.";
    }
    let fixes = near.iter().filter_map(|near| path_fix(judge.document.source, judge.facts, mention, near));
    Outcome::Refuted(&PATH_NOT_FOUND, finding, fixes.collect())
}
