//! The anchors that GitHub gives a Markdown page.

use std::collections::HashMap;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The anchor of each heading, in Markdown or in HTML, in the order of the page.
pub(super) fn heading_anchors(markdown: &str) -> Vec<String> {
    let mut headings = Headings::default();
    let mut heading: Option<String> = None;
    let mut html = String::new();
    let mut image_depth = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::End(TagEnd::Heading(_)), _) => headings.add(&heading.take().unwrap_or_default()),
            // What describes an image is not among a heading's words.
            (Event::Start(Tag::Image { .. }), _) => image_depth += 1,
            (Event::End(TagEnd::Image), _) => image_depth -= 1,
            (Event::Text(text) | Event::Code(text), Some(words)) if image_depth == 0 => *words += &text,
            (Event::Html(line), _) => html += &line,
            (Event::End(TagEnd::HtmlBlock), _) => {
                for words in html_headings(&std::mem::take(&mut html)) {
                    headings.add(&words);
                }
            }
            _ => {}
        }
    }
    headings.anchors
}

#[derive(Default)]
struct Headings {
    anchors: Vec<String>,
    /// For each anchor that is taken, how many later headings have asked for it too.
    repeats: HashMap<String, usize>,
}

impl Headings {
    /// The second heading with the same words gets `-1`, or the next number that is free.
    fn add(&mut self, words: &str) {
        let slug = slug(words);
        let mut anchor = slug.clone();
        while self.repeats.contains_key(&anchor) {
            let repeats = self.repeats.entry(slug.clone()).or_default();
            *repeats += 1;
            anchor = format!("{slug}-{repeats}");
        }
        self.repeats.insert(anchor.clone(), 0);
        self.anchors.push(anchor);
    }
}

/// Each space becomes a hyphen, also beside a mark or an emoji that is dropped.
fn slug(words: &str) -> String {
    let is_kept = |character: &char| {
        character.is_alphabetic()
            || matches!(character, ' ' | '-')
            || character.general_category_group() == GeneralCategoryGroup::Mark
            || matches!(
                character.general_category(),
                GeneralCategory::DecimalNumber | GeneralCategory::ConnectorPunctuation
            )
    };
    words.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The words of each `<h1>` to `<h6>`, without tags and entities.
pub(super) fn html_headings(html: &str) -> impl Iterator<Item = String> {
    let elements =
        html.split("<h").skip(1).filter(|rest| rest.starts_with(|level| ('1'..='6').contains(&level)));
    elements.map(|element| {
        let inner = element.split("</h").next().unwrap_or_default();
        let text: String = inner.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
        let mut pieces = text.split('&');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |words, piece| match piece.split_once(';') {
            Some((entity, rest)) if !entity.contains(' ') => words + rest,
            _ => words + piece,
        })
    })
}
