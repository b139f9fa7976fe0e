//! Where a link leads, on a forge or on a site that is built from the project's Markdown.

use super::outcome::Unread;
use super::project::Project;
use crate::claims::mention::PathMention;
use crate::code::{extension, is_source};
use crate::source::markdown::front_matter;
use crate::workspace::path::ancestors;
use crate::workspace::{join, normalized, split};

/// What a site's address leaves out of a page's path.
const PAGE_ENDINGS: &[&str] =
    &[".md", ".mdx", ".rst", ".html", "/index.md", "/index.mdx", "/_index.md", "/README.md"];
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

fn follow<'a>(project: &Project<'a>, path: &str) -> Option<&'a str> {
    if path.starts_with('/') {
        return from_top_of_site(project, path);
    }
    // A site gives `a/b.md` the address `a/b/`, so its links start one folder further down.
    let from_own_address = || {
        let (address, _) = project.document?.rsplit_once('.')?;
        if path.starts_with("../") && extension(path) != "md" { at(project, address, path) } else { None }
    };
    at(project, project.document_folder(), path)
        .or_else(from_own_address)
        // Editors open a link from the root too, and agents write them so.
        .or_else(|| at(project, "", path))
        .or_else(|| at(project, top_of_docsify_site(project)?, path))
}

/// Whether a site generator has its settings in a folder above the document.
pub(super) fn has_site(project: &Project) -> bool {
    const SETTINGS: &[&str] = &[
        "mkdocs.", "book.toml", "docusaurus.", ".vitepress", "_config.", "hugo.", "conf.py", "_sidebar.",
        "docfx.", "astro.config.", "Doxyfile", "website",
    ];
    let mut names = ancestors(project.document_folder()).flat_map(|folder| project.listing.children(folder));
    names.any(|name| SETTINGS.iter().any(|start| name.starts_with(start)))
}

/// Docsify starts every link at the top of its site, where it keeps these files.
fn top_of_docsify_site<'a>(project: &Project<'a>) -> Option<&'a str> {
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

/// The top of a site is some folder above the document. Its addresses may start with a part that is no folder.
fn from_top_of_site<'a>(project: &Project<'a>, path: &str) -> Option<&'a str> {
    let without_first_part = path[1..].split_once('/').map(|(_, rest)| rest).filter(|rest| !rest.is_empty());
    for path in [Some(path), without_first_part].into_iter().flatten() {
        for assets in ASSET_FOLDERS {
            let found =
                ancestors(project.document_folder()).find_map(|top| at(project, &join(top, assets), path));
            if found.is_some() {
                return found;
            }
        }
    }
    None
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

/// Whether the folder that a page would be in has other pages.
pub(super) fn has_sibling_pages(project: &Project, mention: &PathMention) -> bool {
    let folder = split(mention.path.trim_end_matches('/')).0;
    let parent = PathMention {
        path: if folder.is_empty() { ".".to_owned() } else { format!("{folder}/") },
        ..mention.clone()
    };
    resolve(project, &parent).iter().any(|found| {
        let folder = if project.listing.is_folder(found) { found } else { split(found).0 };
        project.listing.children(folder).next().is_some()
    })
}

/// Whether a link to `a.md` has a page `a.mdx`, or the reverse. A site gives both the same address.
pub(super) fn has_page_of_other_type(project: &Project, mention: &PathMention) -> bool {
    let Some((stem, "md" | "mdx")) = mention.path.rsplit_once('.') else { return false };
    has_site(project) && follow(project, stem).is_some_and(|page| matches!(extension(page), "md" | "mdx"))
}

/// Whether MkDocs is told of a page that no file has. A script then copies it in before the site is built.
pub(super) fn is_in_navigation(project: &Project, mention: &PathMention) -> Result<bool, Unread> {
    if project.listing.named_like(mention.name()).any(|other| split(other).1 == mention.name()) {
        return Ok(false);
    }
    for folder in ancestors(project.document_folder()) {
        if let Some(settings) = project.open_if_listed(&join(folder, "mkdocs.yml"))? {
            return Ok(settings.has(mention.name()));
        }
    }
    Ok(false)
}

/// Whether a site may serve an address that no file has: front matter or settings declare it, or a file's name has a
/// number or a date before it.
pub(super) fn may_be_declared(project: &Project, mention: &PathMention) -> Result<bool, Unread> {
    const MAX_FILES: usize = 3000;
    const SETTINGS: &[&str] = &[
        "_redirects", "netlify.", "vercel.", "mkdocs.", "book.", "hugo.", "config.", "_config.",
        "docusaurus.", "redirects.", "docs.json",
    ];
    let name = mention.name().trim_end_matches(".html").to_lowercase();
    let top = project.document.and_then(|own| own.split_once('/')).map_or("", |(top, _)| top);
    let is_page = |path: &&str| matches!(extension(path), "md" | "mdx" | "html");
    let is_settings = |path: &&str| SETTINGS.iter().any(|start| split(path).1.starts_with(start));
    let has_name = |path: &str| {
        let stem = split(path).1.split('.').next().unwrap_or_default().to_lowercase();
        stem != name && stem.strip_suffix(&name).is_some_and(|start| !start.contains(char::is_alphabetic))
    };
    let at_root = project.listing.children("").filter(is_settings);
    let in_site = project.listing.below(top).filter(|path| is_page(path) || is_settings(path));
    let paths: Vec<&str> = at_root.chain(in_site).take(MAX_FILES).collect();
    if paths.iter().any(|path| has_name(path)) {
        return Ok(true);
    }
    for file in project.open_each(&paths)? {
        let declarations = if is_page(&file.path) {
            front_matter(&file.text).map_or("", |(yaml, _)| &file.text[yaml])
        } else {
            &file.text
        };
        let is_part_of_name =
            |mark: char| mark.is_alphanumeric() || "-_".contains(mark) || name.contains(mark);
        if declarations.split(|mark| !is_part_of_name(mark)).any(|word| word == name) {
            return Ok(true);
        }
    }
    Ok(false)
}
