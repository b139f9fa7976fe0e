//! The anchors that a Markdown page has, on a forge or on a site that is built from it.

use std::collections::{BTreeMap, HashSet};

use memchr::memmem;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::code::is_source;
use crate::source::markdown::{front_matter, with_admonitions_as_items};
use crate::util::identifier::letters_and_digits;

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

#[derive(Default)]
pub(super) struct Anchors {
    /// Each by its [`key`], as a link would spell it.
    names: BTreeMap<String, String>,
    /// A site generator adds text to the page, which may have more headings.
    has_generated_part: bool,
    /// The keys of what a generator may make an anchor of: the argument of a component, as in
    /// `<Option title="retries">`, and a heading in HTML, which only some generators read.
    possible: HashSet<String>,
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
    pub(super) fn has(&self, name: &str) -> bool {
        // The second heading with the same words gets `-1`.
        let without_count = name
            .rsplit_once(['-', '_'])
            .filter(|(_, count)| count.parse::<u8>().is_ok())
            .map(|(start, _)| start);
        [Some(name), without_count].into_iter().flatten().any(|name| self.names.contains_key(&key(name)))
    }

    /// Whether a site generator may make an anchor that the page does not show.
    pub(super) fn may_get(&self, name: &str) -> bool {
        // Some write a letter and its accent apart, and some keep the names of the tags in a heading.
        let is_decomposed = name.contains(
            |mark| matches!(mark, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}'),
        );
        let has_tag_names = name.matches("code").count() >= 2 && self.has(&name.replace("code", ""));
        self.has_generated_part || is_decomposed || has_tag_names || self.possible.contains(&key(name))
    }

    /// Each as a link would spell it.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &str> {
        self.names.values().map(String::as_str)
    }

    pub(super) fn of(markdown: &str) -> Self {
        let body = &markdown[front_matter(markdown).map_or(0, |(_, rest)| rest)..];
        let mut anchors =
            Self { has_generated_part: lines_outside_code(body).any(is_generated), ..Self::default() };
        anchors.add_explicit_ids(body);
        anchors.add_html_headings(body);
        let like_headings = body.lines().filter(|line| line.starts_with("##"));
        anchors.possible = arguments_of_components(body).chain(like_headings).map(key).collect();
        // VitePress makes an anchor of a heading as it is written, with `rarr` for `&rarr;`.
        for written in lines_outside_code(body).filter(|line| line.starts_with('#') && line.contains('&')) {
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

    /// `{#id}` or `[#id]` after a heading, and `id="…"` or `name="…"` in HTML.
    fn add_explicit_ids(&mut self, markdown: &str) {
        // Anywhere but in a heading, `[#12]` is the text of a link.
        for heading in lines_outside_code(markdown).filter(|line| line.starts_with('#')) {
            if let Some((_, id)) =
                heading.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once("[#"))
            {
                self.names.insert(key(id), id.to_owned());
            }
        }
        for marks in ["{#", "{ #", "{: #", "{:#", " id=", " name=", "\n("] {
            for at in memmem::find_iter(markdown.as_bytes(), marks) {
                let rest = markdown[at + marks.len()..].trim_start_matches(['"', '\'']);
                let id = rest.split(['"', '\'', '}', '>', ')', ' ', '\n']).next().unwrap_or_default();
                self.names.insert(key(id), id.to_owned());
            }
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
    if !MARKS.iter().any(|mark| line.starts_with(mark)) {
        return false;
    }
    let line = line.to_lowercase();
    let names_code = line.split([' ', '"', '\'', ':', '}', ')']).any(is_source);
    !names_code && SIGNS.iter().any(|sign| line.contains(sign))
}
