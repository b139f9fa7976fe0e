//! Scripts that are named without a command: "the `build` script in package.json", "the make target `lint`".

use super::arguments::is_name;
use super::session::Run;
use crate::claims::document::Form;
use crate::claims::extract::Passage;
use crate::claims::statement::{Packages, ScriptClaim, ScriptKind, ScriptScope, Spanned, Wording};
use crate::workspace::split;

/// What is called by one of the nouns, and the words that name its tool or its manifest.
const KINDS: &[(ScriptKind, &[&str], &[&str])] = &[
    (ScriptKind::NpmScript, &["script", "scripts"], &["npm", "pnpm", "yarn", "package.json"]),
    (ScriptKind::ComposerScript, &["script", "scripts"], &["composer", "composer.json"]),
    (ScriptKind::MakeTarget, &["target", "targets"], &["make", "makefile"]),
    (ScriptKind::JustRecipe, &["recipe", "recipes"], &["just", "justfile"]),
];

pub(super) fn script_at(passage: &Passage, at: usize) -> Option<Run> {
    let sentence = passage.sentence;
    let token = &sentence.tokens[at];
    if token.form != Form::Code || !is_name(&token.text) || token.text.contains(['.', '/']) {
        return None;
    }
    if !KINDS.iter().any(|(_, nouns, _)| sentence.has_any(nouns)) {
        return None;
    }
    let series = passage.site(at).series();
    let after = series.end() + 1;
    KINDS.iter().find_map(|&(kind, nouns, tools)| {
        let noun = if sentence.is_any(after, nouns) {
            after
        } else if sentence.is_any(after, tools) && sentence.is_any(after + 1, nouns) {
            after + 1
        } else {
            sentence
                .skip_back(*series.start(), &[":", "called", "named"])
                .filter(|&at| sentence.is_any(at, nouns))?
        };
        let is_manifest = |at: usize| {
            let name = split(&sentence.tokens[at].text).1.to_lowercase();
            tools.last() == Some(&&*name)
        };
        // "The `justfile` recipes" and "the `test` scripts" name no single one.
        let is_group = series.start() == series.end() && sentence.word(noun).ends_with('s');
        if is_group || is_manifest(at) || tools.contains(&&*token.text) {
            return None;
        }
        // In "the `release` script edits package.json", it may be any script.
        let is_its_place = |place: usize| {
            place < at
                || matches!(
                    sentence.word_skipping_back(place, &["the", "root", "our"]),
                    "in" | "of" | "from" | "to" | "("
                )
        };
        let manifest = (0..sentence.len()).find(|&place| is_manifest(place) && is_its_place(place));
        if manifest.is_none() && !sentence.has_any_before(noun, 1, tools) {
            return None;
        }
        let folder = manifest.map_or("", |at| split(&sentence.tokens[at].text).0);
        let packages = if folder.is_empty() { Packages::Any } else { Packages::Nearest };
        let scope = ScriptScope { folders: vec![folder.to_owned()], packages, ..ScriptScope::default() };
        let name = Spanned { value: token.text.to_string(), span: token.span.clone() };
        Some(Run::of_script(ScriptClaim::new(kind, name, scope)))
    })
}

/// "Add a `lint` script" proposes it, and "it has no `lint` script" denies it, wherever in the sentence the verb is.
pub(super) fn wording(passage: &Passage, at: usize) -> Wording {
    let sentence = passage.sentence;
    if sentence.has_any_in(0..at, &["add", "adding", "create", "define", "new", "introduce", "needs"]) {
        Wording::Proposed
    } else if sentence.has_any_in(0..at, &["no", "without", "lacks", "missing"]) {
        Wording::Dismissed
    } else {
        super::wording_of_command(passage, at)
    }
}
