//! A symbol that is said to be in a file: "`open` in `db.ts`", `db.ts::open`.

use std::rc::Rc;

use super::attribution::Attribution;
use super::citation::symbol_of;
use crate::claims::codes::{SIGNATURE_DIFFERS, SYMBOL_NOT_FOUND};
use crate::claims::exempt::MentionSite;
use crate::claims::exempt::outside::is_library_owner;
use crate::claims::judge::{Judge, Judged, Outcome, refuted, unless};
use crate::claims::mention::{PathRef, Symbol};
use crate::claims::reason::ReasonCode;
use crate::claims::search::SearchReach;
use crate::code::{CodeFile, Lines, Parameter, Placement, is_source, parameters};
use crate::report::Finding;
use crate::util::suggest::nearest;
use crate::util::wording::{listed, quoted, quoted_path};

pub(super) fn in_file(judge: &Judge, site: MentionSite, attribution: &Attribution, path: &PathRef) -> Judged {
    let (facts, token) = (judge.facts, &site.sentence.tokens[site.at]);
    let named = facts.resolve(&path.path);
    let found: Vec<&str> = named
        .iter()
        .flat_map(|&path| {
            facts.files.below(path).take(101).chain((!facts.files.is_folder(path)).then_some(path))
        })
        .collect();
    let Some(files) = facts.open_all(&found)?.filter(|_| attribution.is_explicit || found.len() == 1) else {
        return Ok(None);
    };
    let Some(symbol) = symbol_of(token) else {
        return Ok(files
            .iter()
            .any(|file| matches!(file.place_quote(&token.text, &[Lines::ALL]), Placement::There))
            .then_some(Outcome::Confirmed));
    };
    let having = files.iter().filter(|file| file.has(&symbol.name));
    let owner =
        symbol.owners.last().filter(|owner| symbol.is_scoped && owner.starts_with(char::is_uppercase));
    let of_file = |file: &Rc<CodeFile>| match owner {
        Some(owner) if owner != "Self" && !file.has(owner) => Outcome::Unchecked(ReasonCode::TypeNotInFile),
        _ => signature(symbol, file).unwrap_or(Outcome::Confirmed),
    };
    if let Some(outcome) = Outcome::best(having.map(of_file)) {
        return Ok(Some(unless(outcome, || {
            judge.excuse(site).or(is_changed(site).then_some(ReasonCode::ProposedSignature))
        })));
    }
    // What is said to be in a folder is often a file or a package, and in settings a key that the reader may set.
    let is_entry = found.iter().any(|path| path.split(['/', '.']).any(|part| part == symbol.name));
    let is_in_code = named.iter().all(|path| is_source(path))
        || (found != named && symbol.looks_like_code() && found.iter().any(|path| is_source(path)));
    let says_defined =
        site.sentence.has(&["defined", "declared", "defines", "declares", "script"]) && found == named;
    if !attribution.is_explicit || is_entry || !(is_in_code || says_defined) {
        return Ok(None);
    }
    let is_library = symbol
        .owners
        .first()
        .is_some_and(|owner| is_library_owner(owner) && !matches!(&**owner, "self" | "this" | "Self"));
    if let Some(reason) = judge.excuse(site).or(is_library.then_some(ReasonCode::LibrarySymbol)) {
        return Ok(Some(Outcome::Unchecked(reason)));
    }
    let near = nearest(
        &symbol.name,
        files
            .iter()
            .take(5)
            .flat_map(|file| file.defined_names())
            .filter(|name| 2 * name.len() >= symbol.name.len()),
    );
    let others = judge.search.having(&symbol.name, SearchReach::Near).unwrap_or_default();
    let defining: Vec<&str> = others
        .iter()
        .filter(|file| !file.definitions(&symbol.name).is_empty())
        .map(|file| file.path)
        .take(3)
        .collect();
    let others =
        if defining.is_empty() { others.iter().map(|file| file.path).take(3).collect() } else { defining };
    let place = if let [only] = named[..] { only } else { &path.path };
    Ok(Some(
        not_found(format!("{} is not in {}", quoted(&symbol.name), quoted_path(place)), near, &others)
            .with("symbol", &*symbol.name)
            .with("path", place),
    ))
}

pub(super) fn not_found(message: String, near: Option<&str>, others: &[&str]) -> Outcome {
    let elsewhere = (!others.is_empty())
        .then(|| format!("It is in {}.", listed(others.iter().map(|path| quoted_path(path)), "and")));
    let hints: Vec<String> =
        elsewhere.into_iter().chain(near.map(|near| format!("Did you mean {}?", quoted(near)))).collect();
    let help = if hints.is_empty() {
        "Look the name up. If it is still to be added, say so.".to_owned()
    } else {
        hints.join(" ")
    };
    refuted(&SYMBOL_NOT_FOUND, message, help).with("near", Vec::from_iter(near)).with("files", others)
}

pub(super) fn is_changed(site: MentionSite) -> bool {
    site.sentence.has(&[
        "change", "changes", "update", "extend", "becomes", "become", "will", "should", "would", "→", "->",
        "new",
    ])
}

/// A warning if the symbol is written with parameters, and no function of that name in the file has those.
pub(super) fn signature(symbol: &Symbol, file: &CodeFile) -> Option<Outcome> {
    let list = symbol
        .arguments
        .as_deref()
        .filter(|list| !list.contains(['…', '"', '\'']) && !list.contains("...)"))?;
    let given = parameters(list, file.path).filter(|given| !given.is_empty())?;
    let known: Vec<(usize, Vec<Parameter>)> = file
        .signatures(&symbol.name)
        .into_iter()
        .map(|(line, real)| Some((line, real?)))
        .collect::<Option<_>>()?;
    let fits = |real: &[Parameter]| {
        let mut rest = given.iter().peekable();
        let is_same = |given: &&Parameter, real: &Parameter| {
            given.name.trim_start_matches('_') == real.name.trim_start_matches('_')
        };
        real.iter().all(|real| rest.next_if(|given| is_same(given, real)).is_some() || real.is_optional)
            && rest.next().is_none()
    };
    // It may be a call, whose arguments have names of their own, or give only the types.
    let call = format!("{}({})", symbol.name, list.split(')').next()?);
    let is_call = matches!(file.place_quote(&call, &[Lines::ALL]), Placement::There);
    let are_values = given.iter().any(|given| {
        given.name.starts_with(char::is_uppercase)
            || matches!(&*given.name, "true" | "false" | "null" | "nil")
    });
    let (line, real) = known.first().filter(|_| {
        !is_call && !known.iter().any(|(_, real)| fits(real) || (are_values && real.len() >= given.len()))
    })?;
    let names = |all: &[Parameter]| {
        quoted(&format!("({})", all.iter().map(|parameter| &*parameter.name).collect::<Vec<_>>().join(", ")))
    };
    let message =
        format!("{} is given with {}, but takes {}", quoted(&symbol.name), names(&given), names(real));
    let help = format!("It is defined at {}.", quoted_path(&format!("{}:{line}", file.path)));
    Some(Outcome::Warning(
        &SIGNATURE_DIFFERS,
        Finding::new(&SIGNATURE_DIFFERS, message, help).with("path", file.path).with("line", *line),
        Vec::new(),
    ))
}
