//! What a site that is built from the project's Markdown may serve although no file has that path.

use super::links::{follow, is_page_address, resolve, top_of_docsify_site};
use super::outcome::Unread;
use super::project::{OpenFile, Project};
use crate::claims::mention::{PathMention, Role};
use crate::code::extension;
use crate::source::markdown::front_matter;
use crate::util::vocabulary::Vocabulary;
use crate::workspace::path::ancestors;
use crate::workspace::{join, split};

/// Whether a site may serve something for a link that leads to no file.
pub(super) fn may_serve(project: &Project, link: &PathMention) -> Result<bool, Unread> {
    let is_found_by_name =
        link.role != Role::Include && links_by_name(project) && has_namesake(project, link);
    if is_found_by_name || has_page_of_other_type(project, link) || is_in_navigation(project, link)? {
        return Ok(true);
    }
    let is_address = is_page_address(&link.path);
    let is_from_top = link.path.starts_with('/');
    let is_generated = matches!(extension(&link.path), "xml" | "json" | "txt") || link.name() == "api";
    if link.role == Role::Include {
        return Ok(false);
    }
    if !is_address && !is_from_top {
        return Ok(is_generated && has_site(project) && !project.document_folder().is_empty());
    }
    Ok(is_generated || !has_sibling_pages(project, link) || (is_address && may_be_declared(project, link)?))
}

/// Whether a site generator has its settings in a folder above the document.
pub(super) fn has_site(project: &Project) -> bool {
    const SETTINGS: &[&str] = &[
        "mkdocs.", "book.toml", "docusaurus.", ".vitepress", "_config.", "hugo.", "_sidebar.", "docfx.",
        "astro.config.", "website", ".vuepress", "mint.json", "docs.json", "zensical.", "next.config.",
        "retype.",
    ];
    has_above_document(project, SETTINGS) || links_by_name(project)
}

/// Whether a site has the document among its pages. Most generators leave out what is at the root, such as the README.
pub(super) fn serves_document(project: &Project) -> bool {
    const SERVING_THEIR_OWN_FOLDER: &[&str] =
        &["_config.", "_sidebar.", ".vitepress", ".vuepress", "retype.", "mint.json"];
    match project.document_folder() {
        "" | ".github" => has_above_document(project, SERVING_THEIR_OWN_FOLDER),
        _ => has_site(project),
    }
}

/// ExDoc, DocC, Doxygen and Sphinx find a page, an image or a label by its name, in whichever folder it is.
pub(super) fn links_by_name(project: &Project) -> bool {
    let folder = project.document_folder();
    folder.contains(".docc")
        || (!folder.is_empty() && has_above_document(project, &["mix.exs", "conf.py", "Doxyfile"]))
}

/// Whether the document's folder, or one above it, has an entry whose name starts in one of these ways.
fn has_above_document(project: &Project, starts: &[&str]) -> bool {
    ancestors(project.document_folder())
        .any(|folder| starts.iter().any(|start| project.listing.has_child_starting_with(folder, start)))
}

/// Whether some folder has the file that a link names, or the page that its address is made from.
pub(super) fn has_namesake(project: &Project, mention: &PathMention) -> bool {
    let name = mention.name();
    let is_page = |path: &str| matches!(extension(path), "" | "md" | "mdx" | "html" | "rst");
    let mut alike = project.listing.named_like(name);
    alike.any(|other| split(other).1.eq_ignore_ascii_case(name) || (is_page(name) && is_page(other)))
}

/// Whether the folder that a page would be in has other pages, each with a file of its own.
fn has_sibling_pages(project: &Project, link: &PathMention) -> bool {
    let folders = folders_led_into(project, link);
    let has_any = |start| folders.iter().any(|folder| project.listing.has_child_starting_with(folder, start));
    // `[name]` is a route that serves any name.
    has_any("") && !has_any("[")
}

/// Whether a link's last part is a slip for a page in the folder that it leads to, whatever their extensions.
pub(super) fn has_near_page(project: &Project, link: &PathMention) -> bool {
    let stem = |name: &str| name.split('.').next().unwrap_or(name).to_lowercase();
    let wanted = stem(link.name());
    // `v3` beside `v2` may be made when the site is built.
    let is_meant = |other: &str| other != wanted && !other.ends_with(char::is_numeric);
    let has_meant = |folder: &str| {
        let stems = || Vocabulary::from_iter(project.listing.children(folder).map(stem));
        project.memo().get_or_init("stems", folder, stems).has_slip(&wanted, &is_meant)
    };
    wanted.len() > 4 && folders_led_into(project, link).into_iter().any(has_meant)
}

fn folders_led_into<'a>(project: &Project<'a>, link: &PathMention) -> Vec<&'a str> {
    let folder = split(link.path.trim_end_matches('/')).0;
    let parent = PathMention {
        path: if folder.is_empty() { ".".to_owned() } else { format!("{folder}/") },
        ..link.clone()
    };
    let folders = resolve(project, &parent).into_iter();
    folders.map(|found| if project.listing.is_folder(found) { found } else { split(found).0 }).collect()
}

/// Whether a link to `a.md` has a page `a.mdx`, or the reverse. A site gives both the same address.
fn has_page_of_other_type(project: &Project, mention: &PathMention) -> bool {
    let Some((stem, "md" | "mdx")) = mention.path.rsplit_once('.') else { return false };
    has_site(project) && follow(project, stem).is_some_and(|page| matches!(extension(page), "md" | "mdx"))
}

/// Whether MkDocs or Docsify is told of a page that no file has. A script or an alias then brings it from elsewhere.
fn is_in_navigation(project: &Project, mention: &PathMention) -> Result<bool, Unread> {
    if let Some(top) = top_of_docsify_site(project)
        && let Some(settings) = project.open_if_listed(&join(top, "index.html"))?
    {
        return Ok(settings.text.contains(&format!("/{}", mention.name().trim_end_matches(".md"))));
    }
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
fn may_be_declared(project: &Project, mention: &PathMention) -> Result<bool, Unread> {
    const MAX_FILES: usize = 3000;
    const SETTINGS: &[&str] = &[
        "_redirects", "netlify.", "vercel.", "mkdocs.", "book.", "hugo.", "config.", "_config.",
        "docusaurus.", "redirects.", "docs.json", "next.config.", "astro.config.", "mint.json",
    ];
    let name = mention.name().trim_end_matches(".html").to_lowercase();
    let top = project.document.and_then(|own| own.split_once('/')).map_or("", |(top, _)| top);
    let is_page = |path: &&str| matches!(extension(path), "md" | "mdx" | "html");
    let is_settings = |path: &&str| SETTINGS.iter().any(|start| split(path).1.starts_with(start));
    let paths: &Vec<String> = project.memo().get_or_init("pages and settings", top, || {
        let at_root = project.listing.children("").filter(is_settings);
        let in_site = project.listing.below(top).filter(|path| is_page(path) || is_settings(path));
        at_root.chain(in_site).take(MAX_FILES).map(str::to_owned).collect()
    });
    let stems: &Vec<String> = project.memo().get_or_init("stems of pages", top, || {
        paths.iter().map(|path| split(path).1.split('.').next().unwrap_or_default().to_lowercase()).collect()
    });
    let is_number_or_date = |start: &str| !start.is_empty() && !start.contains(char::is_alphabetic);
    if stems.iter().any(|stem| stem.strip_suffix(&name).is_some_and(is_number_or_date)) {
        return Ok(true);
    }
    let declarations: &Vec<String> = project.memo().get_or_try_init("declarations of pages", top, || {
        let files = project.open_each(&Vec::from_iter(paths.iter().map(String::as_str)))?;
        let declarations_in = |file: &OpenFile| {
            if is_page(&file.path) {
                front_matter(&file.text).map(|(yaml, _)| file.text[yaml].to_owned()).unwrap_or_default()
            } else {
                file.text.to_string()
            }
        };
        Ok(files.iter().map(declarations_in).collect())
    })?;
    let is_part_of_name = |mark: char| mark.is_alphanumeric() || "-_".contains(mark) || name.contains(mark);
    let mut with_name = declarations.iter().filter(|text| text.contains(&name));
    Ok(with_name.any(|text| text.split(|mark| !is_part_of_name(mark)).any(|word| word == name)))
}
