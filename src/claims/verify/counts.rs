//! Whether a folder has as many things as it is said to have.

use super::Verifier;
use super::outcome::{Fault, Outcome};
use crate::claims::ReasonCode;
use crate::claims::codes::COUNT_WRONG;
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::CountClaim;
use crate::code::{extension, is_source};
use crate::util::wording::{quoted_path, thousands};
use crate::workspace::{File, Workspace, join, split};

const LANGUAGES: &[(&str, &[&str])] = &[
    ("typescript", &["ts", "tsx"]),
    ("javascript", &["js", "jsx", "mjs", "cjs"]),
    ("python", &["py"]),
    ("rust", &["rs"]),
    ("markdown", &["md"]),
    ("yaml", &["yaml", "yml"]),
    ("go", &["go"]),
    ("java", &["java"]),
    ("json", &["json"]),
    ("sql", &["sql"]),
    ("shell", &["sh"]),
];
/// A folder named after one of these holds files with any number of them.
const MANY_TO_A_FILE: &[&str] =
    &["tests", "specs", "routes", "types", "hooks", "handlers", "models", "utils", "helpers"];
const MAX_FOLDERS: usize = 20;

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &CountClaim) -> Option<Outcome<'a>> {
    let listing = verifier.project.listing;
    // Each folder with a count that is right for it, the most likely first.
    let counts: Vec<(&str, usize)> = match &claim.folder {
        None => verifier.catalog.skill_counts(),
        Some(mention) => {
            let folders =
                verifier.project.resolve(&mention.path).into_iter().filter(|path| listing.is_folder(path));
            let counts_of = |folder: &'a str| {
                let subject = [folder, &claim.sort, &claim.noun.value].join("\0");
                let counts =
                    listing.memo().get_or_init("counts", &subject, || right_counts(listing, folder, claim));
                counts.iter().map(move |&count| (folder, count))
            };
            folders.take(MAX_FOLDERS).flat_map(counts_of).collect()
        }
    };
    let &(folder, actual) = counts.first()?;
    let given = claim.count.value;
    // Some of them cannot be more than all of them.
    let is_too_many = counts.iter().all(|&(_, count)| given.low > count as f64);
    if !claim.is_total && !is_too_many {
        return Some(Outcome::Unchecked(ReasonCode::PartialCount));
    }
    if let Some(&(folder, _)) =
        counts.iter().find(|&&(_, count)| given.admits(count, (count as f64 / 4.0).min(5.0)))
    {
        return Some(Outcome::Confirmed(Some(folder).filter(|folder| !folder.is_empty())));
    }
    let place = if folder.is_empty() { "the workspace".to_owned() } else { quoted_path(folder) };
    let things = format!("{} {}", claim.sort, claim.noun.value);
    let given = &verifier.document.source[claim.count.span.clone()];
    let message =
        format!("{place} is said to have {given} {}, but has {}", things.trim(), thousands(actual as u64));
    let fault = Fault::new(&COUNT_WRONG, message, format!("Write {actual}, or leave the number out."));
    Some(Outcome::Refuted(fault.with("path", folder).with("actual", actual)))
}

/// None if it is not known what the word before the noun picks out.
fn is_of_sort(path: &str, sort: &str) -> Option<bool> {
    if let Some((_, endings)) =
        LANGUAGES.iter().find(|(name, endings)| *name == sort || endings.contains(&sort))
    {
        return Some(endings.contains(&extension(path)));
    }
    match sort {
        "" => Some(true),
        "source" => Some(is_source(path)),
        "test" | "spec" => Some(kind_of(path) == FileKind::Test),
        _ if sort.starts_with(['.', '*']) => Some(path.ends_with(sort.trim_start_matches('*'))),
        _ => None,
    }
}

/// The counts that the words can mean in a folder. Empty if they do not mean files or folders.
fn right_counts(listing: &Workspace, folder: &str, claim: &CountClaim) -> Vec<usize> {
    let is_counted =
        |path: &&str| *listing.get(path) != File::Outside && is_of_sort(path, &claim.sort) == Some(true);
    let files: Vec<&str> = listing.below(folder).filter(is_counted).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let count = |test: &dyn Fn(&str) -> bool| files.iter().filter(|path| test(path)).count();
    let is_direct = |path: &str| split(path).0 == folder;
    let is_visible = |path: &str| !split(path).1.starts_with('.');
    let of_kind = |kind| count(&|path| kind_of(path) == kind);
    let subfolders = listing.children(folder).filter(|name| listing.is_folder(&join(folder, name))).count();
    let noun = claim.noun.value.trim_end_matches('s');
    let mut counts = match noun {
        "skill" if of_kind(FileKind::Skill) > 0 => vec![of_kind(FileKind::Skill)],
        "command" if of_kind(FileKind::Command) > 0 => vec![of_kind(FileKind::Command)],
        "agent" | "subagent" if of_kind(FileKind::Agent) > 0 => vec![of_kind(FileKind::Agent)],
        // With and without subfolders and hidden files, as `find` and `ls` count them.
        "file" => vec![
            files.len(),
            count(&is_direct),
            count(&is_visible),
            count(&|path| is_direct(path) && is_visible(path)),
        ],
        "folder" | "subfolder" | "directorie" | "subdirectorie" | "dir" => return vec![subfolders],
        "entrie" => vec![count(&is_direct) + subfolders],
        _ if split(folder).1.trim_end_matches('s') == noun
            && !MANY_TO_A_FILE.contains(&&*claim.noun.value) =>
        {
            vec![things_in(&files, folder)]
        }
        _ => Vec::new(),
    };
    counts.retain(|&count| count > 0);
    counts
}

/// How many things a folder that is named after them has. `a.ts`, `a.test.ts` and `a/` are one thing.
fn things_in(files: &[&str], folder: &str) -> usize {
    const NO_THING: &[&str] = &["", "index", "mod", "__init__", "README", "__tests__"];
    let stems = files.iter().filter_map(|path| path[folder.len() + 1..].split(['/', '.']).next());
    stems.filter(|stem| !NO_THING.contains(stem)).collect::<std::collections::HashSet<_>>().len()
}
