//! A symbol that is given with no file: a member such as `Color::Teal`, or a function with its signature.

use std::rc::Rc;

use super::symbol::{is_changed, not_found, signature};
use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence};
use crate::claims::exempt::MentionSite;
use crate::claims::exempt::outside::is_library_owner;
use crate::claims::judge::{Judge, Judged, Outcome, unless};
use crate::claims::mention::{Mention, Symbol};
use crate::claims::reason::ReasonCode;
use crate::claims::search::SearchReach;
use crate::code::{CodeFile, extension, without_comment};
use crate::util::identifier::is_name_character;
use crate::util::suggest::nearest;
use crate::util::wording::{quoted, quoted_path};

/// A type can have these without its code naming them.
const INHERITED: &[&str] = &[
    "default", "clone", "from", "into", "try_from", "from_str", "to_string", "fmt", "eq", "cmp", "hash",
    "parse", "builder", "iter", "serialize", "deserialize", "values", "valueOf", "prototype", "name",
    "value",
];

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let Mention::Symbol(symbol) = &token.mention else { continue };
        if judge.is_taken(sentence, at) || (token.form == Form::Word && !symbol.is_scoped) {
            continue;
        }
        let site = MentionSite { sentence, at };
        let judged = match symbol.owners.last() {
            Some(owner) if owner.starts_with(char::is_uppercase) && owner.len() > 1 => {
                member(judge, symbol, owner)
            }
            None if symbol.arguments.as_deref().is_some_and(|list| list.len() > 1) && !is_changed(site) => {
                function(judge, symbol)
            }
            _ => continue,
        };
        let judged = judged.map(|outcome| outcome.map(|outcome| unless(outcome, || judge.excuse(site))));
        judge.add(ClaimKind::Symbol, sentence, &[at], judged);
    }
}

/// Without types or a keyword it is as likely a call as a signature, so only the files at hand are looked in.
fn function(judge: &Judge, symbol: &Symbol) -> Judged {
    let is_typed = symbol.is_declared
        || symbol.arguments.as_deref().is_some_and(|list| list.contains(": ") && !list.contains('{'));
    let files =
        judge.search.having(&symbol.name, if is_typed { SearchReach::Near } else { SearchReach::Named })?;
    let defining = files.iter().filter(|file| !file.definitions(&symbol.name).is_empty());
    let is_called_so = |file: &Rc<CodeFile>| {
        symbol.arguments.as_ref().is_some_and(|list| file.text.contains(&format!("{}({list}", symbol.name)))
    };
    let outcomes = defining.map(|file| {
        signature(symbol, file).filter(|_| !files.iter().any(is_called_so)).unwrap_or(Outcome::Confirmed)
    });
    Ok(Outcome::best(outcomes))
}

fn member(judge: &Judge, symbol: &Symbol, owner: &str) -> Judged {
    const LIBRARY: Judged = Ok(Some(Outcome::Unchecked(ReasonCode::LibraryType)));
    if symbol.owners.iter().any(|owner| is_library_owner(owner)) {
        return if symbol.is_scoped { LIBRARY } else { Ok(None) };
    }
    let mut files = Vec::new();
    for reach in [SearchReach::Named, SearchReach::Near, SearchReach::Wide] {
        files = judge.search.having(owner, reach)?;
        if let Some(file) = files.iter().find(|file| has_member(file, owner, &symbol.name)) {
            return Ok(Some(
                signature(symbol, file)
                    .filter(|_| file.type_definitions(owner).next().is_some())
                    .unwrap_or(Outcome::Confirmed),
            ));
        }
        // Only what is written with `::`, or whose type is at hand, is worth reading everything for.
        if reach == SearchReach::Near
            && !symbol.is_scoped
            && files.iter().all(|file| file.type_definitions(owner).next().is_none())
        {
            return Ok(None);
        }
    }
    let definitions: Vec<(&Rc<CodeFile>, usize, &str)> = files
        .iter()
        .flat_map(|file| file.type_definitions(owner).map(move |(line, kind)| (file, line, kind)))
        .collect();
    let Some(&(file, line, _)) = definitions.first() else {
        return if symbol.is_scoped { LIBRARY } else { Ok(None) };
    };
    let is_variant =
        symbol.name.starts_with(char::is_uppercase) && definitions.iter().all(|(.., kind)| *kind == "enum");
    let is_open = |&(file, line, kind): &(&Rc<CodeFile>, usize, &str)| {
        let head = file.line(line);
        (kind == "type" && extension(file.path) != "go")
            || head.contains(" extends ")
            || head.contains('$')
            || (kind == "class" && (head.contains('(') || head.contains(" : ")))
    };
    if !is_variant && files.iter().any(|file| file.has(&symbol.name)) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NotAMember)));
    }
    if !is_variant
        && (INHERITED.contains(&&*symbol.name)
            || definitions.iter().any(is_open)
            || !judge.search.is_exhaustive())
    {
        return Ok(Some(Outcome::Unchecked(ReasonCode::MaybeInherited)));
    }
    let extent = file.extent(line);
    let body = (line..=extent.last)
        .take(2000)
        .flat_map(|line| without_comment(file.line(line)).split(|character| !is_name_character(character)));
    let near = nearest(&symbol.name, body.filter(|word| *word != owner).chain(file.defined_names()));
    let message = format!(
        "{}, at {}, has no member {}",
        quoted(owner),
        quoted_path(&format!("{}:{line}", file.path)),
        quoted(&symbol.name)
    );
    Ok(Some(not_found(message, near, &[]).with("symbol", &*symbol.name).with("path", file.path)))
}

/// Whether the file uses the two together, or has the member in the type's definition or in a block for it.
fn has_member(file: &CodeFile, owner: &str, name: &str) -> bool {
    let blocks: Vec<_> =
        file.definitions(owner).into_iter().map(|line| (line, file.extent(line).last)).collect();
    let is_together = |before: &str| {
        before.strip_suffix("::").or(before.strip_suffix('.')).is_some_and(|rest| {
            crate::util::identifier::whole_names(rest, owner).any(|at| at + owner.len() == rest.len())
        })
    };
    // Once for each line, since a minified file has all its uses on one.
    let mut code = (0, 0);
    file.uses(name).any(|(line, before, _)| {
        if code.0 != line {
            code = (line, without_comment(file.line(line)).len());
        }
        code.1 > before.len()
            && (is_together(before)
                || blocks.iter().any(|(first, last)| (*first..=*last).contains(&line))
                || (before.starts_with("func (") && before.contains(owner)))
    })
}
