//! A flag that stands alone: "the `--force` flag", "`cli.py` accepts `--force`", or an entry of a list of options.

use super::{commands, is_called, is_entry, near_labels, new_claim, owning_file};
use crate::claims::document::{Form, Sentence};
use crate::claims::extract::Passage;
use crate::claims::statement::{FlagOwner, ProgramName, RuntimeNameClaim, RuntimeNameKind};

const NOUNS: &[&str] = &["flag", "flags", "option", "options", "switch", "argument", "arguments"];
const ACCEPTING: &[&str] = &["accepts", "takes", "supports", "has", "understands", "parses", "offers"];
/// Programs that prose names with no code marks. Their flags are in the documents of many other projects.
const COMMON_PROGRAMS: &[&str] = &[
    "git", "gh", "npm", "npx", "pnpm", "yarn", "bun", "deno", "node", "node.js", "docker", "podman",
    "kubectl", "helm", "terraform", "cargo", "rustc", "rustup", "clippy", "pip", "uv", "poetry", "python",
    "pytest", "mypy", "ruff", "jest", "vitest", "mocha", "playwright", "eslint", "prettier", "tsc",
    "typescript", "vite", "webpack", "gradle", "maven", "mvn", "dotnet", "cmake", "gcc", "clang", "curl",
    "wget", "rsync", "grep", "ssh", "brew", "apt", "chrome", "chromium", "claude", "codex", "rspec",
    "bundler", "composer", "compiler", "linker", "css", "tailwind",
];
const MAX_NEARBY_PROGRAMS: usize = 8;

pub(super) fn claim(passage: &Passage, at: usize) -> Option<RuntimeNameClaim> {
    let site = passage.site(at);
    let token = site.token();
    if !token.text.starts_with('-') {
        return None;
    }
    // `-f, --force <level>` gives the short form first.
    let name = token.text.split([' ', ',', '/', '|']).find_map(flag_in)?;
    let is_listed = is_entry(passage, at) && near_labels(site).any(|label| label.has_any(NOUNS));
    let is_accepted = site.sentence.has_any_before(*site.series().start(), 2, ACCEPTING);
    let kind = RuntimeNameKind::Flag(FlagOwner::Nearby(nearby_programs(passage, at)));
    Some(RuntimeNameClaim {
        file: owning_file(site, ACCEPTING),
        is_explicit: is_called(site, NOUNS) || is_listed || is_accepted,
        ..new_claim(passage.document.source, token.span.clone(), name, kind)
    })
}

/// The long flag that a word gives, without its value: `--level` for `[--level=3]`.
pub(super) fn flag_in(word: &str) -> Option<&str> {
    let flag = word.trim_start_matches('[').split(['=', '[', ']']).next()?;
    let name = flag.strip_prefix("--")?;
    let is_name = name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && !name.ends_with('-')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    if is_name { Some(flag) } else { None }
}

/// Those of its own sentence, or else those of the sentence before it and of the titles above it.
fn nearby_programs(passage: &Passage, at: usize) -> Vec<ProgramName> {
    let mut programs = programs_in(passage.sentence);
    if programs.is_empty() {
        programs.extend(passage.earlier.last().map(programs_in).unwrap_or_default());
        for label in near_labels(passage.site(at)) {
            let words = label.words.iter().enumerate();
            for (position, word) in words.filter(|(_, word)| COMMON_PROGRAMS.contains(&word.as_str())) {
                let subcommand = label.words.get(position + 1).cloned().unwrap_or_default();
                programs.push(ProgramName { name: word.clone(), subcommand });
            }
        }
    }
    programs
}

fn programs_in(sentence: &Sentence) -> Vec<ProgramName> {
    let program_at = |at: usize| {
        let token = &sentence.tokens[at];
        let word = token.word.trim_end_matches("'s");
        if COMMON_PROGRAMS.contains(&word) {
            return Some(ProgramName { name: word.to_owned(), subcommand: sentence.word(at + 1).to_owned() });
        }
        if token.form != Form::Code || !token.text.starts_with(|first: char| first.is_lowercase()) {
            return None;
        }
        // A single word in code marks is more often a value or a key than a program.
        let is_subject =
            sentence.is_any(at + 1, ACCEPTING) || sentence.is_any(at + 1, &["'", "command", "cli"]);
        let is_command = token.text.contains(' ') || COMMON_PROGRAMS.contains(&&*token.text);
        if is_subject || is_command { commands::program_of(&token.text) } else { None }
    };
    (0..sentence.len()).filter_map(program_at).take(MAX_NEARBY_PROGRAMS).collect()
}
