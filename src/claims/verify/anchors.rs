//! Whether the `#part` of a link is a heading of the Markdown file that the link leads to.

use super::outcome::{Checked, Fault, Outcome, Unread};
use super::page_anchors::{Anchors, Renderer};
use super::{Verifier, links, paths, sites};
use crate::claims::ReasonCode;
use crate::claims::codes::ANCHOR_NOT_FOUND;
use crate::claims::document::BlockKind;
use crate::claims::extract::Genre;
use crate::claims::statement::AnchorClaim;
use crate::code::extension;
use crate::util::suggest::is_slip_for;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::split;

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &AnchorClaim) -> Checked<'a> {
    let project = verifier.project;
    let name = &*claim.name.value;
    if !may_be_heading(name) {
        return Ok(None);
    }
    let Some(page) = &claim.page else {
        // A text that is no file, such as a comment, may link to anything on the page that shows it.
        return if project.document.is_some() { by_link(verifier, claim, None) } else { Ok(None) };
    };
    let mut pages = paths::resolve(project, page);
    if pages.len() != 1 {
        return Ok(None);
    }
    if page.path.starts_with('/') {
        // The others are the page's translations, or its other versions.
        let name = split(pages[0]).1;
        let others = links::from_top_of_site(project, &page.path).into_iter().skip(1);
        pages.extend(others.filter(|other| split(other).1 == name));
    }
    let mut outcomes = Vec::new();
    for &path in pages.iter().filter(|path| matches!(extension(path), "md" | "mdx" | "markdown")) {
        outcomes.extend(by_link(verifier, claim, Some(path))?);
    }
    // Only the site's settings tell whether such a link leads to a page or to its translation.
    if outcomes.iter().any(Outcome::is_confirmed) && outcomes.iter().any(Outcome::has_fault) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::FileUnclear)));
    }
    // A page of a site that links to a `README.md` which is not beside it may be a copy of another project's.
    let is_found_only_from_root = pages[0] == page.path && !project.document_folder().is_empty();
    let is_in_doubt = is_found_only_from_root && verifier.extracted.genre == Genre::Guide;
    Ok(Outcome::best(outcomes).map(|outcome| if is_in_doubt { outcome.at_most_warning() } else { outcome }))
}

/// Browsers know `#top`, GitHub reads `#gh-dark-mode-only` as a theme, and the others are lines, routes, templates
/// and text fragments.
pub(super) fn may_be_heading(name: &str) -> bool {
    let is_line =
        name.strip_prefix('L').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()));
    name.contains(char::is_alphanumeric)
        && !is_line
        && !matches!(name, "top" | "_top" | "readme" | "gh-dark-mode-only" | "gh-light-mode-only")
        && !name.contains(['/', '{', '=', '$'])
}

/// For a link within the project. `page` is None if it names none.
fn by_link<'a>(verifier: &Verifier<'a>, claim: &AnchorClaim, page: Option<&'a str>) -> Checked<'a> {
    let Some(anchors) = anchors_of(verifier, page)? else { return Ok(None) };
    let name = &*claim.name.value;
    let may_work_on_site = anchors.has(name, Renderer::Unknown) || anchors.may_get(name);
    let depends_on_renderer = may_work_on_site && !anchors.has(name, Renderer::GitHub);
    if !depends_on_renderer || anchors.is_for_site() || is_shown_elsewhere(verifier, claim)? {
        return on_page(verifier, name, page, Renderer::Unknown);
    }
    let outcome = on_page(verifier, name, page, Renderer::GitHub)?;
    // A site may copy in the README, and a manual may have a site that is built in another repository.
    let project = verifier.project;
    let is_manual = verifier.extracted.genre != Genre::Internal
        && !verifier.is_short_text()
        && !project.document_folder().is_empty();
    let may_be_published = is_manual || sites::has_site(project);
    Ok(if may_be_published { outcome.map(Outcome::at_most_warning) } else { outcome })
}

/// Whether the document and its link are for a site, or for another forge than GitHub.
fn is_shown_elsewhere(verifier: &Verifier, claim: &AnchorClaim) -> Result<bool, Unread> {
    let (project, document) = (verifier.project, verifier.document);
    let has_page_title = document.front_matter.clone().is_some_and(|yaml| {
        document.source[yaml].lines().any(|line| line.starts_with("title:") || line.starts_with("layout:"))
    });
    let is_site_link = claim.page.as_ref().is_some_and(|page| extension(&page.path) != "md");
    let is_mdx = project.document.is_some_and(|path| extension(path) == "mdx");
    if has_page_title || is_site_link || is_mdx || sites::serves_document(project) {
        return Ok(true);
    }
    Ok(match verifier.own_repositories()?.first() {
        Some(own) => own.address.is_on_other_forge(),
        None => project.listing.listed(".gitlab-ci.yml").is_some(),
    })
}

/// `page` is None for a link that names none.
pub(super) fn on_page<'a>(
    verifier: &Verifier<'a>,
    name: &str,
    page: Option<&'a str>,
    renderer: Renderer,
) -> Checked<'a> {
    let Some(anchors) = anchors_of(verifier, page)? else { return Ok(None) };
    let path = page.or(verifier.project.document);
    if anchors.has(name, renderer) {
        return Ok(Some(Outcome::Confirmed(path)));
    }
    if renderer == Renderer::Unknown && anchors.may_get(name) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::GeneratedPage)));
    }
    let respelt = anchors.spelling_of(name);
    let near = respelt.or_else(|| anchors.nearest(name));
    let fault = not_found(name, path.unwrap_or_default(), near);
    let is_slip = respelt.is_some() || near.is_some_and(|near| is_slip_for(name, near));
    let may_be_elsewhere = page.is_none() && !is_slip && may_be_part_of_larger_page(verifier);
    Ok(Some(if may_be_elsewhere { Outcome::Warning(fault) } else { Outcome::Refuted(fault) }))
}

fn not_found(name: &str, path: &str, near: Option<&str>) -> Fault {
    let help = near.map_or("Link to a heading that it has.".to_owned(), |near| {
        format!("Did you mean {}?", quoted(&format!("#{near}")))
    });
    let message = format!("{} has no heading for {}", quoted_path(path), quoted(&format!("#{name}")));
    Fault::new(&ANCHOR_NOT_FOUND, message, help).with("path", path).with("near", Vec::from_iter(near))
}

/// A site joins texts that have no title into one page, or finds a label on any page. A plan has drafts of pages.
fn may_be_part_of_larger_page(verifier: &Verifier) -> bool {
    let document = verifier.document;
    let has_title = document.front_matter.is_some()
        || document.blocks.iter().any(|block| block.kind == BlockKind::Heading { level: 1 });
    let is_long_plan = verifier.extracted.genre == Genre::Internal && verifier.is_long_plan();
    (!has_title && !verifier.project.document_folder().is_empty())
        || is_long_plan
        || sites::links_by_name(verifier.project)
}

fn anchors_of<'v, 'a>(
    verifier: &'v Verifier<'a>,
    page: Option<&'a str>,
) -> Result<Option<&'v Anchors>, Unread> {
    let project = verifier.project;
    let Some(path) = page.filter(|path| Some(*path) != project.document) else {
        return Ok(Some(verifier.own_anchors.get_or_init(|| Anchors::of(verifier.document.source))));
    };
    let files = project.open_all(&[path])?;
    Ok(files.map(|files| project.memo().get_or_init("anchors", path, || Anchors::of(&files[0].text))))
}
