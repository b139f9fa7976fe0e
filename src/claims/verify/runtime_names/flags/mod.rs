//! Whether a program of the project takes a flag.

mod declarations;
mod programs;

use std::cell::OnceCell;
use std::collections::HashSet;

use self::declarations::{declared_flags, may_declare_flags};
use self::programs::Program;
use super::code_text::{contains_any, has_any_spelling, has_in_code, is_test_or_sample, spellings, words_of};
use super::{Evidence, Missing, claims, is_spelt_in_code, only_file};
use crate::claims::ReasonCode;
use crate::claims::statement::{FlagOwner, ProgramName, RuntimeNameClaim, RuntimeNameKind};
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::OpenFile;
use crate::claims::verify::search::Purpose;
use crate::code::{CodeFile, extension, is_source};
use crate::util::identifier::{letters_and_digits, names_in};
use crate::util::suggest::nearest;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::split;

/// Libraries add these to a program by themselves.
const BUILT_IN: &[&str] = &["--help", "--version", "--install-completion", "--show-completion"];
/// Code with one of these takes flags that it does not declare.
const OPEN_ENDED: &[&str] = &[
    "parse_known_args",
    "allowUnknownOption",
    "ignore_unknown_options",
    "allow_external_subcommands",
    "trailing_var_arg",
    "DisableFlagParsing",
    "execute_from_command_line",
];
/// A script with one of these, and no flag of its own, hands its arguments to another program.
const FORWARDING: &[&str] = &["$@", "${@", "$*", "argv", "ARGV", "$args"];

#[derive(Default)]
pub(super) struct Cache<'a> {
    programs: OnceCell<&'a [Program]>,
    parsers: OnceCell<Vec<Parser<'a>>>,
    /// The flags that the document gives only to programs of other projects.
    of_other_programs: OnceCell<HashSet<String>>,
}

/// A file that declares flags.
struct Parser<'a> {
    file: OpenFile<'a>,
    /// Each with its dashes.
    flags: &'a [String],
}

impl<'a> Parser<'a> {
    fn of(verifier: &Verifier<'a>, file: OpenFile<'a>) -> Self {
        let flags: &Vec<String> =
            verifier.project.memo().get_or_init("flags", file.path, || declared_flags(&file));
        Self { file, flags }
    }

    fn declares(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag)
    }

    /// Its file's name up to the first dot.
    fn stem(&self) -> &str {
        split(self.file.path).1.split('.').next().unwrap_or_default()
    }

    fn is_named_after(&self, subcommand: &str) -> bool {
        !subcommand.is_empty() && letters_and_digits(self.stem()) == letters_and_digits(subcommand)
    }

    /// Whether it is another subcommand's file, beside that of this subcommand.
    fn is_sibling_of(&self, other: &Self, subcommand: &str) -> bool {
        const SHARED: &[&str] = &[
            "root", "main", "common", "global", "shared", "flag", "opt", "arg", "mod", "index", "init",
            "cli", "core", "base",
        ];
        let stem = letters_and_digits(self.stem());
        split(self.file.path).0 == split(other.file.path).0
            && !stem.contains(&letters_and_digits(subcommand))
            && !SHARED.iter().any(|word| stem.contains(word))
            && !has_in_code(&other.file, self.stem())
    }
}

/// Whose flag it is.
enum Owner<'a> {
    Script(OpenFile<'a>),
    /// With the word after its name, which may be a subcommand.
    Program(&'a Program, String),
    /// No program is named, so it may be any of the project's.
    Unnamed,
    OtherProject,
}

pub(super) fn is_of_other_program(verifier: &Verifier, claim: &RuntimeNameClaim) -> Result<bool, Unread> {
    let RuntimeNameKind::Flag(owner) = &claim.kind else { return Ok(false) };
    Ok(matches!(owner_of(verifier, claim, owner)?, Owner::OtherProject))
}

pub(super) fn evidence<'a>(
    verifier: &Verifier<'a>,
    claim: &RuntimeNameClaim,
    owner: &FlagOwner,
) -> Result<Evidence<'a>, Unread> {
    let flag = &*claim.name.value;
    match owner_of(verifier, claim, owner)? {
        Owner::Script(file) => of_script(verifier, claim, file),
        Owner::Program(program, subcommand) => of_program(verifier, flag, Some(program), &subcommand),
        Owner::Unnamed => of_program(verifier, flag, None, ""),
        Owner::OtherProject => Ok(Evidence::NoClaim),
    }
}

fn owner_of<'a>(
    verifier: &Verifier<'a>,
    claim: &RuntimeNameClaim,
    owner: &FlagOwner,
) -> Result<Owner<'a>, Unread> {
    if let Some(mention) = &claim.file {
        let file = only_file(verifier, &mention.path)?.filter(|file| is_runnable(file));
        return Ok(file.map_or(Owner::OtherProject, Owner::Script));
    }
    match owner {
        FlagOwner::Command(name) => owner_named(verifier, name),
        FlagOwner::Nearby(names) if names.is_empty() => {
            let is_given_to_other = of_other_programs(verifier)?.contains(&claim.name.value);
            Ok(if is_given_to_other { Owner::OtherProject } else { Owner::Unnamed })
        }
        FlagOwner::Nearby(names) => {
            let mut owners = Vec::new();
            for name in names {
                owners.push(owner_named(verifier, name)?);
            }
            let names_other = owners.iter().any(|owner| matches!(owner, Owner::OtherProject));
            Ok(if names_other { Owner::OtherProject } else { owners.swap_remove(0) })
        }
    }
}

fn is_runnable(file: &CodeFile) -> bool {
    is_source(file.path) || file.text.starts_with("#!")
}

fn owner_named<'a>(verifier: &Verifier<'a>, name: &ProgramName) -> Result<Owner<'a>, Unread> {
    let cache = &verifier.runtime_names.flags.programs;
    if cache.get().is_none() {
        _ = cache.set(programs::of_project(verifier.project)?);
    }
    if let Some(program) = cache.get().copied().into_iter().flatten().find(|program| program.is_run_by(name))
    {
        return Ok(Owner::Program(program, name.subcommand.clone()));
    }
    if name.name.contains(['/', '.']) {
        let module = format!("{}.py", name.name.replace('.', "/"));
        for path in [&name.name, &module] {
            if let Some(file) = only_file(verifier, path)?.filter(|file| is_runnable(file)) {
                return Ok(Owner::Script(file));
            }
        }
    }
    Ok(Owner::OtherProject)
}

fn of_other_programs<'v>(verifier: &'v Verifier) -> Result<&'v HashSet<String>, Unread> {
    let cache = &verifier.runtime_names.flags.of_other_programs;
    if let Some(flags) = cache.get() {
        return Ok(flags);
    }
    let (mut of_others, mut own) = (HashSet::new(), HashSet::new());
    for (_, claim) in claims(verifier) {
        if let RuntimeNameKind::Flag(FlagOwner::Command(name)) = &claim.kind {
            let is_other = matches!(owner_named(verifier, name)?, Owner::OtherProject);
            if is_other { &mut of_others } else { &mut own }.insert(claim.name.value.clone());
        }
    }
    Ok(cache.get_or_init(|| &of_others - &own))
}

fn parsers<'v, 'a>(verifier: &'v Verifier<'a>) -> Result<&'v [Parser<'a>], Unread> {
    let cache = &verifier.runtime_names.flags.parsers;
    if let Some(parsers) = cache.get() {
        return Ok(parsers);
    }
    let files = verifier.search.files_for(Purpose::DeclaresFlags, &|path, bytes| {
        may_declare_flags(path, bytes) && !is_test_or_sample(path)
    })?;
    let parsers = files.into_iter().map(|file| Parser::of(verifier, file));
    Ok(cache.get_or_init(|| parsers.filter(|parser| !parser.flags.is_empty()).collect()))
}

fn of_script<'a>(
    verifier: &Verifier<'a>,
    claim: &RuntimeNameClaim,
    file: OpenFile<'a>,
) -> Result<Evidence<'a>, Unread> {
    let flag = &*claim.name.value;
    let script = Parser::of(verifier, file);
    let file = &script.file;
    if script.declares(flag) {
        return Ok(Evidence::Declared(file.path));
    }
    let spellings = spellings(flag);
    let text = file.text.as_bytes();
    let takes_others =
        contains_any(text, OPEN_ENDED) || (script.flags.is_empty() && contains_any(text, FORWARDING));
    if takes_others || may_take(&script, flag, &spellings) {
        return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    }
    // A file that declares no flag leaves that to code which it calls.
    let is_imported = |other: &Parser| {
        let imports = &file.outline().imports;
        imports.iter().any(|import| names_in(&import.module).any(|part| part == other.stem()))
    };
    if script.flags.is_empty()
        && let Some(other) =
            parsers(verifier)?.iter().find(|other| other.declares(flag) && is_imported(other))
    {
        return Ok(Evidence::Declared(other.file.path));
    }
    let is_used_by_script = |other: &Parser| {
        script.flags.is_empty() || extension(file.path) == "go" || has_in_code(file, other.stem())
    };
    if parsers(verifier)?.iter().any(|other| may_take(other, flag, &spellings) && is_used_by_script(other)) {
        return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    }
    // A runner may take the flag for itself, unless the words say that the file does.
    if script.flags.is_empty() && (claim.file.is_none() || may_be_declared_otherwise(verifier, flag)?) {
        return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    }
    Ok(Evidence::Missing(Missing {
        message: format!("{} has no flag {}", quoted_path(file.path), quoted(flag)),
        near: nearest(flag, script.flags.iter().map(String::as_str)).map(str::to_owned),
        is_tied_to_project: true,
    }))
}

fn of_program<'a>(
    verifier: &Verifier<'a>,
    flag: &str,
    program: Option<&Program>,
    subcommand: &str,
) -> Result<Evidence<'a>, Unread> {
    let all = parsers(verifier)?;
    let programs = verifier.runtime_names.flags.programs.get().copied().unwrap_or_default();
    let is_its_own = |parser: &&Parser| program.is_none_or(|it| it.may_include(parser.file.path, programs));
    let own: Vec<&Parser> = all.iter().filter(is_its_own).collect();
    let of_subcommand = own.iter().find(|parser| parser.is_named_after(subcommand));
    let is_of_other_subcommand =
        |parser: &Parser| of_subcommand.is_some_and(|it| parser.is_sibling_of(it, subcommand));
    let declaring = || own.iter().filter(|parser| parser.declares(flag) && !is_of_other_subcommand(parser));
    if let Some(parser) = declaring().find(|parser| parser.is_named_after(subcommand)).or(declaring().next())
    {
        return Ok(Evidence::Declared(parser.file.path));
    }
    if own.is_empty() {
        return Ok(Evidence::NoClaim);
    }
    let spellings = spellings(flag);
    if all.iter().any(|parser| may_take(parser, flag, &spellings))
        || may_be_declared_otherwise(verifier, flag)?
    {
        return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    }
    let takes_others = own.iter().any(|parser| contains_any(parser.file.text.as_bytes(), OPEN_ENDED));
    let flags = own.iter().flat_map(|parser| parser.flags).map(String::as_str);
    Ok(Evidence::Missing(Missing {
        message: match program {
            Some(program) => format!("{} has no flag {}", quoted(&program.name), quoted(flag)),
            None => format!("no program of the project has the flag {}", quoted(flag)),
        },
        near: nearest(flag, flags).map(str::to_owned),
        is_tied_to_project: program.is_some() && !takes_others,
    }))
}

/// Whether a file that parses flags has the name in some way that is not known to declare one.
fn may_take(parser: &Parser, flag: &str, spellings: &[String]) -> bool {
    const NEGATING: &[&str] =
        &["yargs", "minimist", "meow", "allowNegative", "allowNo", "negatable", "inversion", "absl", "Thor"];
    let file = &parser.file;
    let may_be_negation = flag.strip_prefix("--no-").is_some_and(|positive| {
        contains_any(file.text.as_bytes(), NEGATING) && has_any_spelling(file, positive)
    });
    let is_spelt = || spellings.iter().any(|spelling| has_in_code(file, spelling));
    BUILT_IN.contains(&flag) || parser.declares(flag) || may_be_negation || is_spelt()
}

/// Whether any code has the flag, or a name of the same several words from which a library may make it.
fn may_be_declared_otherwise(verifier: &Verifier, flag: &str) -> Result<bool, Unread> {
    let name = flag.trim_start_matches("--no-");
    if words_of(name).len() > 1 {
        return is_spelt_in_code(verifier, name);
    }
    Ok(verifier.search.files_containing(&[flag])?.any(|file| has_in_code(&file, flag)))
}
