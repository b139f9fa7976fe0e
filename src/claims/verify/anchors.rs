//! Whether the `#part` of a link is a heading of the Markdown file that the link leads to.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use memchr::memmem;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::outcome::{Checked, Fault, Outcome, Unread};
use super::{Verifier, paths, sites};
use crate::claims::ReasonCode;
use crate::claims::codes::ANCHOR_NOT_FOUND;
use crate::claims::document::BlockKind;
use crate::claims::extract::Genre;
use crate::claims::statement::AnchorClaim;
use crate::code::{extension, is_source};
use crate::source::markdown::{front_matter, with_admonitions_as_items};
use crate::util::identifier::letters_and_digits;
use crate::util::suggest::{is_slip_for, nearest};
use crate::util::wording::{quoted, quoted_path};

/// VitePress and MkDocs write these without their accents.
const ACCENTED: &[(char, &str)] = &[
    ('a', "àáâãäåą"),
    ('c', "çćč"),
    ('e', "èéêëęě"),
    ('i', "ìíîï"),
    ('n', "ñń"),
    ('o', "òóôõö"),
    ('s', "śšş"),
    ('u', "ùúûü"),
    ('z', "źżž"),
];

/// By the page's path. The document's own is under None.
pub(super) type AnchorCache<'a> = RefCell<HashMap<Option<&'a str>, Rc<Anchors>>>;

#[derive(Default)]
pub(super) struct Anchors {
    /// Each by its [`key`], as a link would spell it.
    names: BTreeMap<String, String>,
    /// A site generator adds text to the page, which may have more headings.
    has_generated_part: bool,
    /// What the page gives to components, as in `<Option title="retries">`. They may make anchors of it.
    in_components: HashSet<String>,
}

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &AnchorClaim) -> Checked<'a> {
    let project = verifier.project;
    let name = &*claim.name.value;
    // Browsers know `#top`, and the others are lines, routes, templates and text fragments.
    let is_line =
        name.strip_prefix('L').is_some_and(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()));
    if key(name).is_empty()
        || matches!(name, "top" | "_top" | "readme")
        || is_line
        || name.contains(['/', '{', '=', '$'])
    {
        return Ok(None);
    }
    let page = match &claim.page {
        Some(page) => match paths::resolve(project, page)[..] {
            [path] if matches!(extension(path), "md" | "mdx") => Some(path),
            _ => return Ok(None),
        },
        // A text that is no file, such as a comment, may link to anything on the page that shows it.
        None if project.document.is_none() => return Ok(None),
        None => None,
    };
    let Some(anchors) = anchors_of(verifier, page.filter(|path| Some(*path) != project.document))? else {
        return Ok(None);
    };
    let path = page.or(project.document);
    // The second heading with the same words gets `-1`.
    let without_count =
        name.rsplit_once(['-', '_']).filter(|(_, count)| count.parse::<u8>().is_ok()).map(|(start, _)| start);
    if [Some(name), without_count].into_iter().flatten().any(|name| anchors.names.contains_key(&key(name))) {
        return Ok(Some(Outcome::Confirmed(path)));
    }
    if anchors.has_generated_part || anchors.in_components.contains(&key(name)) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::GeneratedPage)));
    }
    let near = nearest(name, anchors.names.values().map(String::as_str));
    let help = near.map_or("Link to a heading that it has.".to_owned(), |near| {
        format!("Did you mean {}?", quoted(&format!("#{near}")))
    });
    let path = path.unwrap_or_default();
    let message = format!("{} has no heading for {}", quoted_path(path), quoted(&format!("#{name}")));
    let fault =
        Fault::new(&ANCHOR_NOT_FOUND, message, help).with("path", path).with("near", Vec::from_iter(near));
    let may_be_elsewhere = claim.page.is_none() && may_be_part_of_larger_page(verifier);
    let is_slip = near.is_some_and(|near| is_slip_for(name, near));
    Ok(Some(if may_be_elsewhere && !is_slip { Outcome::Warning(fault) } else { Outcome::Refuted(fault) }))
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

fn anchors_of<'a>(verifier: &Verifier<'a>, page: Option<&'a str>) -> Result<Option<Rc<Anchors>>, Unread> {
    if let Some(known) = verifier.anchors.borrow().get(&page) {
        return Ok(Some(known.clone()));
    }
    let anchors = match page {
        None => Anchors::of(verifier.document.source),
        Some(path) => match verifier.project.open_all(&[path])? {
            Some(files) => Anchors::of(&files[0].text),
            None => return Ok(None),
        },
    };
    Ok(Some(verifier.anchors.borrow_mut().entry(page).or_insert(anchors.into()).clone()))
}

/// Generators agree on the letters and digits of an anchor, and on little else.
fn key(text: &str) -> String {
    let unaccented = |letter: char| {
        ACCENTED.iter().find(|(_, accented)| accented.contains(letter)).map_or(letter, |(plain, _)| *plain)
    };
    letters_and_digits(text)
        .chars()
        .map(|letter| if letter.is_ascii() { letter } else { unaccented(letter) })
        .collect()
}

impl Anchors {
    fn of(markdown: &str) -> Self {
        let body = &markdown[front_matter(markdown).map_or(0, |(_, rest)| rest)..];
        let mut anchors = Self { has_generated_part: body.lines().any(is_generated), ..Self::default() };
        anchors.add_explicit_ids(body);
        anchors.add_html_headings(body);
        anchors.in_components = arguments_of_components(body).map(key).collect();
        // VitePress makes an anchor of a heading as it is written, with `rarr` for `&rarr;`.
        for written in body.lines().filter(|line| line.starts_with('#') && line.contains('&')) {
            anchors.names.entry(key(written)).or_default();
        }
        let mut heading: Option<String> = None;
        for event in Parser::new(&with_admonitions_as_items(body)) {
            match (event, &mut heading) {
                (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(words)) => *words += &text,
                // Some generators leave out a badge such as `<Badge>new</Badge>`, and all that follows it.
                (Event::InlineHtml(_), Some(words)) => anchors.add_heading(words),
                (Event::End(TagEnd::Heading(_)), Some(words)) => {
                    anchors.add_heading(words);
                    if let Some((before_attributes, _)) = words.split_once('{') {
                        anchors.add_heading(before_attributes);
                    }
                    heading = None;
                }
                _ => {}
            }
        }
        anchors
    }

    fn add_heading(&mut self, words: &str) {
        let kept = words
            .trim()
            .chars()
            .filter(|character| character.is_alphanumeric() || " -_".contains(*character));
        self.names.insert(key(words), kept.collect::<String>().to_lowercase().replace(' ', "-"));
        // Some generators take the `<name>` of `profile.<name>.retries` for a tag, and drop it.
        if words.contains('<') {
            let outside_tags =
                words.split('<').map(|part| part.split_once('>').map_or(part, |(_, rest)| rest));
            self.names.entry(key(&outside_tags.collect::<String>())).or_default();
        }
        // MkDocs drops all that is not ASCII.
        if !words.is_ascii() {
            self.names.entry(key(&words.replace(|letter: char| !letter.is_ascii(), ""))).or_default();
        }
    }

    fn add_html_headings(&mut self, markdown: &str) {
        for element in
            markdown.split("<h").skip(1).filter(|rest| rest.starts_with(|level| ('1'..='6').contains(&level)))
        {
            let inner = element.split("</h").next().unwrap_or_default();
            let texts = inner.split('<').take(20).filter_map(|tag| Some(tag.split_once('>')?.1));
            self.add_heading(&texts.collect::<String>());
        }
    }

    /// `{#id}` after a heading, and `id="…"` or `name="…"` in HTML.
    fn add_explicit_ids(&mut self, markdown: &str) {
        for marks in ["{#", "{ #", "{: #", "{:#", " id=", " name=", "\n("] {
            for at in memmem::find_iter(markdown.as_bytes(), marks) {
                let rest = markdown[at + marks.len()..].trim_start_matches(['"', '\'']);
                let id = rest.split(['"', '\'', '}', '>', ')', ' ', '\n']).next().unwrap_or_default();
                self.names.insert(key(id), id.to_owned());
            }
        }
    }
}

/// The quoted texts in the tags of components and of shortcodes.
fn arguments_of_components(markdown: &str) -> impl Iterator<Item = &str> {
    let tags = markdown
        .split('<')
        .skip(1)
        .filter(|tag| tag.starts_with(|first: char| first.is_uppercase() || first == ' '));
    tags.flat_map(|tag| tag.split('>').next().unwrap_or(tag).split('"').skip(1).step_by(2))
}

/// Whether a line has a site generator put in other text: an include, a template's tag, a component, an API's reference.
fn is_generated(line: &str) -> bool {
    const DIRECTIVES: &[&str] = &["{% for", "{%- for", "```{"];
    // After `:::`, these open a box in VitePress and Docusaurus. Any other name is that of something to document.
    const CONTAINERS: &[&str] =
        &["tip", "info", "note", "warning", "danger", "caution", "details", "code-group", "raw", "v-pre"];
    let text = line.trim_start();
    let is_api_reference = text
        .strip_prefix("::: ")
        .is_some_and(|name| !name.trim_end().contains(' ') && !CONTAINERS.contains(&name.trim_end()));
    let is_variable = text.starts_with("{{ ") && text.trim_end().ends_with("}}");
    let opens_long_tag = matches!(text.trim_end(), "{%" | "{%-");
    is_api_reference
        || is_variable
        || opens_long_tag
        || includes_text(text)
        || DIRECTIVES.iter().any(|start| text.starts_with(start))
}

/// Each generator has its own marks for an include. One of source code brings no headings.
fn includes_text(line: &str) -> bool {
    const MARKS: &[&str] = &["--8<--", "{", "<!--", "::", "[!", "@", "!!", "```", "import ", "<Include"];
    const SIGNS: &[&str] = &[".md", "include", "readfile", "partial"];
    if !MARKS.iter().any(|mark| line.starts_with(mark)) {
        return false;
    }
    let line = line.to_lowercase();
    let names_code = line.split([' ', '"', '\'', ':', '}', ')']).any(is_source);
    !names_code && SIGNS.iter().any(|sign| line.contains(sign))
}
