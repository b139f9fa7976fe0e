//! The targets that make, just and Cargo are given.

use super::arguments::{Arguments, Word, is_name, part_of};
use super::session::moved;
use crate::claims::statement::{Packages, ScriptClaim, ScriptKind, ScriptScope};

/// With one of these, a line that starts with "make" or "just" is a sentence.
const ENGLISH: &[&str] = &[
    "a", "an", "the", "sure", "this", "that", "these", "those", "them", "to", "of", "in", "is", "are", "for",
    "with", "and", "or", "your", "our", "some", "any", "no", "not", "like", "as", "sense", "use", "changes",
];

pub(super) fn claims(program: &str, words: &[Word], scope: &ScriptScope) -> Vec<ScriptClaim> {
    let is_sentence = || words.iter().take(4).any(|word| ENGLISH.contains(&&*word.value));
    match program {
        "make" | "gmake" if !is_sentence() => make(words, scope),
        "just" if !is_sentence() => just(words, scope),
        "cargo" => cargo(words, scope),
        _ => Vec::new(),
    }
}

fn make(words: &[Word], scope: &ScriptScope) -> Vec<ScriptClaim> {
    const FOLDER: &[&str] = &["-C", "--directory"];
    const FILE: &[&str] = &["-f", "--file", "--makefile"];
    let arguments = Arguments::of(words, &[FOLDER, FILE, &["-I", "-o", "-W"]].concat());
    let mut scope = arguments.values(FOLDER).iter().fold(scope.clone(), |scope, to| moved(&scope, &to.value));
    if let Some(folder) =
        words.iter().find_map(|word| word.value.strip_prefix("-C").filter(|rest| !rest.is_empty()))
    {
        scope = moved(&scope, folder);
    }
    scope.file = arguments.values(FILE).first().map(|file| file.value.clone());
    // A remark may follow the targets with no `#` before it: "make test → all pass".
    let is_target_or_setting =
        |word: &&&Word| word.value.starts_with(|first: char| first.is_ascii_alphanumeric());
    let targets = arguments.operands.iter().take_while(is_target_or_setting);
    let has_remark = words.iter().any(|word| matches!(&*word.value, "-" | "->" | "=>"));
    let targets = targets.take(if has_remark { 1 } else { usize::MAX });
    targets.map(|&target| ScriptClaim::new(ScriptKind::MakeTarget, target.clone(), scope.clone())).collect()
}

fn just(words: &[Word], scope: &ScriptScope) -> Vec<ScriptClaim> {
    const FILE: &[&str] = &["-f", "--justfile"];
    const HARMLESS: &[&str] =
        &["-f", "--justfile", "-n", "--dry-run", "-v", "--verbose", "-q", "--quiet", "--yes"];
    let has_other_option = |word: &Word| word.value.starts_with('-') && !HARMLESS.contains(&&*word.value);
    if words.first().is_some_and(has_other_option) {
        return Vec::new();
    }
    let mut arguments = Arguments::of(words, FILE);
    arguments.operands.retain(|word| !word.value.contains('='));
    arguments.end_options_at(0);
    let Some(&first) = arguments.operands.first() else { return Vec::new() };
    let (mut scope, first) = match first.value.rsplit_once('/') {
        Some((folder, recipe)) => (moved(scope, folder), part_of(first, recipe)),
        None => (scope.clone(), first.clone()),
    };
    scope.file = arguments.values(FILE).first().map(|file| file.value.clone());
    let second = arguments.operands.get(1).map(|&second| ScriptClaim {
        after: Some(first.value.clone()),
        ..ScriptClaim::new(ScriptKind::JustRecipe, second.clone(), scope.clone())
    });
    [ScriptClaim::new(ScriptKind::JustRecipe, first, scope)].into_iter().chain(second).collect()
}

fn cargo(words: &[Word], scope: &ScriptScope) -> Vec<ScriptClaim> {
    const BUILDING: &[&str] = &[
        "build", "b", "check", "c", "run", "r", "test", "t", "bench", "clippy", "doc", "fix", "rustc",
        "nextest",
    ];
    const OTHER_COMMANDS: &[&str] = &[
        "add", "clean", "fetch", "fmt", "help", "info", "init", "install", "login", "metadata", "new",
        "package", "publish", "remove", "search", "tree", "uninstall", "update", "vendor", "version", "yank",
    ];
    const PACKAGE: &[&str] = &["-p", "--package"];
    const TARGETS: &[(&str, ScriptKind)] = &[
        ("--bin", ScriptKind::CargoBinary),
        ("--example", ScriptKind::CargoExample),
        ("--test", ScriptKind::CargoTest),
        ("--bench", ScriptKind::CargoBenchmark),
        ("--features", ScriptKind::CargoFeature),
        ("-F", ScriptKind::CargoFeature),
    ];
    let mut takes_value = [PACKAGE, &["--manifest-path", "--config", "--color", "-Z"]].concat();
    takes_value.extend(TARGETS.iter().map(|(option, _)| option));
    let arguments = Arguments::of(words, &takes_value);
    let Some(&command) = arguments.operands.first() else { return Vec::new() };
    if OTHER_COMMANDS.contains(&&*command.value) {
        return Vec::new();
    }
    if !BUILDING.contains(&&*command.value) {
        let alias = ScriptClaim::new(ScriptKind::CargoAlias, command.clone(), scope.clone());
        return vec![ScriptClaim { may_be_program: true, ..alias }];
    }
    let mut scope = match arguments.values(&["--manifest-path"]).first() {
        Some(manifest) => moved(scope, manifest.value.trim_end_matches("Cargo.toml")),
        None => scope.clone(),
    };
    scope.packages = Packages::Any;
    let packages = arguments.values(PACKAGE);
    let of_package = |&name: &&Word| ScriptClaim::new(ScriptKind::CargoPackage, name.clone(), scope.clone());
    let mut claims: Vec<ScriptClaim> = packages.iter().map(of_package).collect();
    if let [package] = packages[..]
        && is_name(&package.value)
    {
        scope.packages = Packages::Named(package.value.clone());
    }
    for (option, kind) in TARGETS {
        for list in arguments.values(&[option]) {
            let names = list.value.split([',', ' ']);
            claims.extend(names.map(|name| ScriptClaim::new(*kind, part_of(list, name), scope.clone())));
        }
    }
    // `serde/std` is a feature of a dependency, and `serde@1` a dependency.
    claims.retain(|claim| !claim.name.value.contains(['/', '@', ':']));
    claims
}
