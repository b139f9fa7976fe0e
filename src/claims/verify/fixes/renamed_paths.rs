//! The edits that follow a rename. They keep the style in which the old path was written.

use super::spelling::{file_name, from_base, link_to, replacement, with_end_replaced};
use super::{Edit, draft, renamed_links};
use crate::claims::mention::{PathMention, Role, Syntax, Written};
use crate::claims::statement::PathClaim;
use crate::claims::verify::evidence::is_common;
use crate::claims::verify::renames::Rename;
use crate::claims::verify::{Verifier, paths, sphinx};
use crate::code::path_fix_title;
use crate::report::{DraftFix, Safety};

/// `mention` is the spelling of the claim that led to the old path. None if the new one cannot be written there.
pub(in crate::claims::verify) fn rename_fix(
    verifier: &Verifier,
    claim: &PathClaim,
    mention: &PathMention,
    rename: &Rename,
) -> Option<DraftFix> {
    let edits = if sphinx::follows(verifier.project, mention) {
        vec![sphinx::path_edit(verifier.document.source, verifier.project, mention, rename.new)?]
    } else if mention.role == Role::Link {
        renamed_links::edits(verifier, mention, rename)?
    } else {
        // A command's path has the folder of an earlier `cd` before it, and only its other spelling is written.
        let all_spellings = [mention].into_iter().chain(&claim.other_spellings);
        let written = all_spellings.flat_map(|spelling| &spelling.written).next()?;
        vec![in_text(verifier, mention, written, rename)?]
    };
    draft(verifier.document.source, path_fix_title(rename.new), Safety::Unsafe, edits)
}

fn in_text(verifier: &Verifier, mention: &PathMention, written: &Written, rename: &Rename) -> Option<Edit> {
    let source = verifier.document.source;
    let as_written = written.path(source)?;
    let old = as_written.replace('\\', "/");
    // The folders above an entry of a drawn tree, or those of a `cd`, stay as they are.
    let folders = mention.path.strip_suffix(old.trim_start_matches("./"))?;
    let folders = if mention.path == old { "" } else { folders };
    let found = |new: &String| {
        let read_back = PathMention::parse(&format!("{folders}{new}"), written.clone());
        let role = mention.role;
        read_back.map(|it| paths::resolve(verifier.project, &PathMention { role, ..it })).unwrap_or_default()
    };
    let spellings = spellings(verifier, mention, written.syntax, &old, rename);
    let new = (spellings.iter().find(|new| found(new) == [rename.new]))
        // The whole path of a file at the top is also the name of its namesakes.
        .or_else(|| spellings.iter().find(|new| *new == rename.new && found(new).contains(&rename.new)))?;
    let (span, new) = replacement(source, written, as_written, new.clone())?;
    let keeps_backslashes = as_written.contains('\\') && written.syntax == Syntax::CodeSpan;
    Some((span, if keeps_backslashes { new.replace('/', "\\") } else { new }))
}

/// The ways to write the new path, from the most like `old` to the least.
fn spellings(
    verifier: &Verifier,
    mention: &PathMention,
    syntax: Syntax,
    old: &str,
    rename: &Rename,
) -> Vec<String> {
    let project = verifier.project;
    let slash = if old.ends_with('/') { "/" } else { "" };
    let plain = old.trim_end_matches('/');
    // An import leaves out the extension.
    let (old_path, new_path) = match rename.old.rsplit_once('.') {
        Some((module, _)) if file_name(module) == file_name(plain) => {
            (module, rename.new.rsplit_once('.').map_or(rename.new, |(module, _)| module))
        }
        _ => (&*rename.old, rename.new),
    };
    let mut all = Vec::new();
    // A command needs the way to its file, and `index.ts` alone says too little.
    if !plain.contains('/')
        && !plain.starts_with('@')
        && syntax != Syntax::Bare
        && !is_common(file_name(new_path))
    {
        all.push(file_name(new_path).to_owned());
    }
    all.extend(with_end_replaced(plain, old_path, new_path));
    if plain.starts_with("../") || mention.role == Role::Include {
        all.push(link_to(new_path, plain, project.document));
    }
    // `@src/a.ts` has an agent's host attach the file, and `./a.sh` runs it.
    let mark = ["@./", "@", "./"].into_iter().find(|mark| plain.starts_with(mark)).unwrap_or("");
    all.push(format!("{mark}{}", from_base(project.base, plain, new_path)));
    all.push(rename.new.to_owned());
    all.into_iter().map(|path| path + slash).collect()
}
