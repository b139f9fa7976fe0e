//! Text that speaks of another project or another time: a changelog, a prompt, a name that any project may have.

use crate::claims::document::Form;
use crate::claims::exempt::not_path::Likeness;
use crate::claims::judge::Judge;
use crate::claims::mention::PathRef;
use crate::claims::reason::ReasonCode;
use crate::code::{extension, is_source};
use crate::workspace::split;

const CONVENTIONAL: &[&str] = &[
    "main", "lib", "mod", "build", "index", "setup", "__init__", "__main__", "conftest", "manage", "readme",
    "changelog", "contributing", "claude", "agents", "gemini", "skill", "file", "script", "test", "app",
    "generated",
];

const HOST_FOLDERS: &[&str] = &[".claude/rules", ".claude/skills", ".cursor/rules"];

pub(in crate::claims) fn is_history(document: &str) -> bool {
    let name = split(document).1.to_lowercase().replace('_', "-");
    matches!(
        name.split('.').next(),
        Some("changelog" | "changes" | "history" | "news" | "release-notes" | "releases")
    )
}

/// Skills, agents and commands are run in other projects, and name those projects' files.
fn is_prompt(document: &str) -> bool {
    document.split('/').rev().skip(1).any(|folder| matches!(folder, "skills" | "agents" | "commands"))
}

/// Why a path that is not there need not be meant as one of this workspace. `has_near` tells that one is like it,
/// and `is_pointed_to` that the words send the reader to it.
pub(in crate::claims) fn excuse(
    judge: &Judge,
    mention: &PathRef,
    has_near: bool,
    is_pointed_to: bool,
) -> Option<ReasonCode> {
    let (facts, path) = (judge.facts, mention.path.trim_start_matches("./"));
    let name = split(path.trim_end_matches('/')).1;
    let (is_bare, stem) = (name == path.trim_end_matches('/'), name.split('.').next().unwrap_or(name));
    let is_plain_word = stem.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_document = extension(name) == "md" && is_pointed_to && mention.form == Form::Code;
    match () {
        _ if mention.form == Form::Link => None,
        _ if facts.document.is_some_and(is_prompt)
            && !facts.candidates(split(path).0).iter().any(|parent| facts.files.is_folder(parent))
            && !(is_source(name) && facts.files.named_like(name).any(|other| split(other).1 == name)) =>
        {
            Some(ReasonCode::Prompt)
        }
        _ if !mention.lines.is_empty() => None,
        _ if HOST_FOLDERS.contains(&path.trim_end_matches('/')) => Some(ReasonCode::CommonFolderName),
        _ if path.ends_with('/') && !facts.is_rooted(path) && !has_near => Some(ReasonCode::OtherProject),
        _ if !is_bare || mention.likeness != Likeness::File => None,
        _ if CONVENTIONAL.contains(&&*stem.to_lowercase()) => Some(ReasonCode::CommonFileName),
        _ if judge.document.is_in_address(name) => Some(ReasonCode::LinkedElsewhere),
        _ if is_source(name)
            && !extension(name).contains("js")
            && !extension(name).contains("ts")
            && !facts.has_extension(extension(name)) =>
        {
            Some(ReasonCode::OtherLanguage)
        }
        _ if has_near => None,
        _ if !is_source(name) && !is_document => Some(ReasonCode::RuntimeFile),
        _ => (mention.form == Form::Word && is_plain_word).then_some(ReasonCode::CommonFileName),
    }
}
