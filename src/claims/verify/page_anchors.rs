//! The anchors that a Markdown page has, on a forge or on a site that is built from it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::explicit_ids;
use super::github_anchors::{heading_anchors, html_headings};
use crate::code::is_source;
use crate::source::markdown::{front_matter, with_admonitions_as_items};
use crate::util::identifier::letters_and_digits;
use crate::util::vocabulary::Vocabulary;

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

/// What turns a page into HTML.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Renderer {
    GitHub,
    /// A site generator or another forge. Each has its own rules for anchors.
    Unknown,
}

#[derive(Default)]
pub(super) struct Anchors {
    /// Exactly those that GitHub gives it, and the explicit ids, in lower case.
    exact: BTreeSet<String>,
    /// The [`key`] of each anchor that some generator gives it.
    keys: HashSet<String>,
    /// How many headings have each key.
    heading_counts: HashMap<String, usize>,
    /// A site generator adds text to the page, which may have more headings.
    has_generated_part: bool,
    /// It has ids in a generator's own markup.
    has_site_ids: bool,
    /// The keys of what a generator may make an anchor of: the argument of a component, as in
    /// `<Option title="retries">`, and a heading or an id in what Markdown takes for code.
    possible: HashSet<String>,
    /// The exact ones again, for suggestions. They are made for the first link that is broken.
    vocabulary: OnceLock<Vocabulary>,
    first_by_key: OnceLock<HashMap<String, String>>,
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
    pub(super) fn has(&self, name: &str, renderer: Renderer) -> bool {
        // GitHub puts this before each id, and finds an anchor with or without it, in either letter case.
        if self.exact.contains(name.to_lowercase().trim_start_matches("user-content-")) {
            return true;
        }
        renderer == Renderer::Unknown && (self.keys.contains(&key(name)) || self.has_repeated_heading(name))
    }

    /// The second heading with the same words gets `-1`, `_1` or `-2`. MkDocs also numbers those with no ASCII letters.
    fn has_repeated_heading(&self, name: &str) -> bool {
        let Some((start, number)) = name.rsplit_once(['-', '_']) else { return false };
        let count = self.heading_counts.get(&key(start)).copied().unwrap_or(0);
        (count >= 2 || start.is_empty()) && number.parse::<usize>().is_ok_and(|number| number <= count)
    }

    /// Whether the page has markup that GitHub does not know.
    pub(super) fn is_for_site(&self) -> bool {
        self.has_generated_part || self.has_site_ids
    }

    /// The anchor with the same letters and digits as a name.
    pub(super) fn spelling_of(&self, name: &str) -> Option<&str> {
        let by_key = || self.exact.iter().rev().map(|spelling| (key(spelling), spelling.clone())).collect();
        self.first_by_key.get_or_init(by_key).get(&key(name)).map(String::as_str)
    }

    /// Whether a site generator may make an anchor that the page does not show.
    pub(super) fn may_get(&self, name: &str) -> bool {
        // Some write a letter and its accent apart, and some keep the names of the tags in a heading.
        let is_decomposed = name.contains(
            |mark| matches!(mark, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}'),
        );
        let has_tag_names =
            name.matches("code").count() >= 2 && self.keys.contains(&key(&name.replace("code", "")));
        self.has_generated_part || is_decomposed || has_tag_names || self.possible.contains(&key(name))
    }

    /// Each as a link would spell it.
    pub(super) fn nearest(&self, name: &str) -> Option<&str> {
        self.vocabulary.get_or_init(|| self.exact.iter().collect()).nearest(name)
    }

    pub(super) fn of(markdown: &str) -> Self {
        let body = &markdown[front_matter(markdown).map_or(0, |(_, rest)| rest)..];
        let mut anchors =
            Self { has_generated_part: lines_outside_code(body).any(is_generated), ..Self::default() };
        let body = &*with_admonitions_as_items(body);
        let prose = explicit_ids::without_code(body);
        let site_ids = explicit_ids::in_site_markup(&prose);
        anchors.has_site_ids = !site_ids.is_empty();
        for id in site_ids.into_iter().chain(explicit_ids::in_attributes(&prose)) {
            anchors.exact.insert(id.to_lowercase().trim_start_matches("user-content-").to_owned());
            anchors.keys.insert(key(id));
        }
        anchors.exact.extend(heading_anchors(body));
        for words in html_headings(&prose) {
            anchors.add_heading(&words);
        }
        let maybe_prose = explicit_ids::without_code_spans(lines_outside_code(body));
        let like_headings = body.lines().filter(|line| line.starts_with("##"));
        let possible = arguments_of_components(body)
            .chain(like_headings)
            .chain(explicit_ids::in_site_markup(&maybe_prose))
            .chain(explicit_ids::in_attributes(&maybe_prose));
        anchors.possible = possible.map(key).collect();
        // VitePress makes an anchor of a heading as it is written, with `rarr` for `&rarr;`.
        let with_entities =
            lines_outside_code(body).filter(|line| line.starts_with('#') && line.contains('&'));
        anchors.keys.extend(with_entities.map(key));
        anchors.add_markdown_headings(body);
        anchors
    }

    fn add_markdown_headings(&mut self, markdown: &str) {
        let mut heading: Option<String> = None;
        for event in Parser::new(markdown) {
            match (event, &mut heading) {
                (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(words)) => *words += &text,
                // Some generators leave out a badge such as `<Badge>new</Badge>`, and all that follows it.
                (Event::InlineHtml(_), Some(words)) => self.add_heading(words),
                (Event::End(TagEnd::Heading(_)), Some(words)) => {
                    self.add_heading(words);
                    self.count_heading(words);
                    if let Some((before_attributes, _)) = words.split_once('{') {
                        self.add_heading(before_attributes);
                    }
                    heading = None;
                }
                _ => {}
            }
        }
    }

    fn count_heading(&mut self, words: &str) {
        *self.heading_counts.entry(key(words)).or_default() += 1;
        if !words.contains(|letter: char| letter.is_ascii_alphanumeric()) {
            *self.heading_counts.entry(String::new()).or_default() += 1;
        }
    }

    fn add_heading(&mut self, words: &str) {
        self.keys.insert(key(words));
        // Some generators take the `<name>` of `profile.<name>.retries` for a tag, and drop it.
        if words.contains('<') {
            let outside_tags =
                words.split('<').map(|part| part.split_once('>').map_or(part, |(_, rest)| rest));
            self.keys.insert(key(&outside_tags.collect::<String>()));
        }
        // MkDocs drops all that is not ASCII.
        if !words.is_ascii() {
            self.keys.insert(key(&words.replace(|letter: char| !letter.is_ascii(), "")));
        }
    }
}

/// The lines that are not in a fenced code block. The line that opens one is kept, since it may be a directive.
fn lines_outside_code(markdown: &str) -> impl Iterator<Item = &str> {
    let mut open_fence: Option<&str> = None;
    markdown.lines().filter(move |line| {
        let text = line.trim_start();
        let fence = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        let is_outside = open_fence.is_none();
        if is_outside && fence.len() >= 3 {
            open_fence = Some(fence);
        } else if open_fence.is_some_and(|open| text.trim_end() == open) {
            open_fence = None;
        }
        is_outside
    })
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
    const DIRECTIVES: &[&str] = &["{% for", "{%- for", "```{eval-rst", "```{auto"];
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
    let is_badge = line.starts_with("[![");
    if is_badge || !MARKS.iter().any(|mark| line.starts_with(mark)) {
        return false;
    }
    let line = line.to_lowercase();
    let names_code = line.split([' ', '"', '\'', ':', '}', ')']).any(is_source);
    !names_code && SIGNS.iter().any(|sign| line.contains(sign))
}
