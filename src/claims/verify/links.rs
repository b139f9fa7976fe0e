//! Where a link leads, on a forge or on a site that is built from the project's Markdown.

use super::project::Project;
use super::sites;
use crate::claims::mention::PathMention;
use crate::code::{extension, is_source};
use crate::workspace::path::ancestors;
use crate::workspace::{join, normalized, split};

/// What a site's address leaves out of a page's path.
const PAGE_ENDINGS: &[&str] = &[
    ".md", ".mdx", ".rst", ".html", "/index.md", "/index.mdx", "/_index.md", "/README.md", "/page.mdx",
    "/page.md",
];
/// A site serves what is in these as if it were at its top.
const ASSET_FOLDERS: &[&str] = &["", "public", "static"];

/// Whether the destination is an address on a site, and not the name of a file.
pub(super) fn is_page_address(path: &str) -> bool {
    let ending = extension(path.trim_end_matches('/'));
    matches!(ending, "" | "html")
        || path.ends_with('/')
        || ending.starts_with(|first: char| first.is_ascii_digit())
}

pub(super) fn resolve<'a>(project: &Project<'a>, mention: &PathMention) -> Vec<&'a str> {
    let path = &*mention.path;
    let found =
        *project.resolved_links.borrow_mut().entry(path.to_owned()).or_insert_with(|| follow(project, path));
    match found {
        Some(found) => vec![found],
        // A citation, or a link in a text that is no file, names its file as prose does.
        None if mention.lines.is_some() || project.document.is_none() || is_source(path) => {
            project.resolve(path)
        }
        None => Vec::new(),
    }
}

pub(super) fn follow<'a>(project: &Project<'a>, path: &str) -> Option<&'a str> {
    if path.starts_with('/') {
        return from_top_of_site(project, path).first().copied();
    }
    // A site gives `a/b.md` the address `a/b/`, so its links start one folder further down.
    let from_own_address = || {
        let (address, _) = project.document?.rsplit_once('.')?;
        if path.starts_with("../") && extension(path) != "md" { at(project, address, path) } else { None }
    };
    // The address of `a/b/page.mdx` is `a/b`, so its links start one folder further up.
    let from_parent = || {
        let (folder, name) = split(project.document?);
        if name.starts_with("page.") { at(project, split(folder).0, path) } else { None }
    };
    at(project, project.document_folder(), path)
        .or_else(from_parent)
        .or_else(from_own_address)
        // Editors open a link from the root too, and agents write them so.
        .or_else(|| at(project, "", path))
        .or_else(|| at(project, top_of_docsify_site(project)?, path))
}

/// Docsify starts every link at the top of its site, where it keeps these files.
pub(super) fn top_of_docsify_site<'a>(project: &Project<'a>) -> Option<&'a str> {
    let is_top = |folder: &&str| {
        ["_sidebar.md", ".nojekyll"].iter().any(|name| project.listing.listed(&join(folder, name)).is_some())
    };
    ancestors(project.document_folder()).find(is_top)
}

/// The page, the file or the folder at a path from a folder.
fn at<'a>(project: &Project<'a>, folder: &str, path: &str) -> Option<&'a str> {
    let target = normalized(&join(folder, path.trim_start_matches('/')));
    let exact = || if target.is_empty() { Some("") } else { project.listing.listed(&target) };
    let page = || {
        let stem = target.trim_end_matches(".html");
        PAGE_ENDINGS
            .iter()
            .find_map(|ending| project.listing.listed(format!("{stem}{ending}").trim_start_matches('/')))
    };
    // For `guide/`, the page `guide/index.md` says more than the folder.
    if is_page_address(path) { page().or_else(exact) } else { exact().or_else(page) }
}

/// The top of a site is some folder above the document, so a path from it may lead to several files: to a page, and to
/// its translation. The nearest comes first. An address may start with a part that is no folder.
pub(super) fn from_top_of_site<'a>(project: &Project<'a>, path: &str) -> Vec<&'a str> {
    // On a forge, the path of a Markdown file starts at the root.
    let is_for_forge = extension(path) == "md" && !sites::serves_document(project);
    if is_for_forge && let Some(found) = at(project, "", path) {
        return vec![found];
    }
    let without_first_part = match path[1..].split_once('/') {
        Some((first, _)) if is_for_forge && project.listing.is_folder(first) => None,
        Some((_, rest)) if !rest.is_empty() => Some(rest),
        _ => None,
    };
    for path in [Some(path), without_first_part].into_iter().flatten() {
        for assets in ASSET_FOLDERS {
            let tops = ancestors(project.document_folder());
            let found: Vec<&str> = tops.filter_map(|top| at(project, &join(top, assets), path)).collect();
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
}

/// A folder other than the document's from which a path leads somewhere, and where it leads.
pub(super) fn resolve_from_outer_folder<'a>(project: &Project<'a>, path: &str) -> Option<(String, &'a str)> {
    let from = |folder: &str| Some((folder.to_owned(), at(project, folder, path)?));
    let by_its_end = || {
        let found = *project.resolve(path).first()?;
        Some((found.strip_suffix(path.trim_start_matches(['.', '/']))?.to_owned(), found))
    };
    ancestors(project.document_folder()).find_map(from).or_else(by_its_end)
}
