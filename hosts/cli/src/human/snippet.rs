//! A finding's headline, and the source that it is about.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use groundcheck::wording::{is_unprintable, printable};
use groundcheck::{Finding, Location, Severity, Source};

/// A longer span shows only its first line.
const MAX_LINES: u32 = 8;
/// How many characters are shown of a very long line, such as minified JSON, before and from the span's start.
const CHARS_BEFORE: usize = 20;
const CHARS_FROM: usize = 110;
/// Stands in for the file's name until the place is written in.
const PLACE: &str = "PLACE";

/// `source` is the text that the finding's location is in.
pub(super) fn render(finding: &Finding, source: Option<&Source>, color: bool) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::NOTE,
    };
    let group = Group::with_title(level.primary_title(printable(&finding.message)).id(&finding.code));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() }.term_width(4 * CHARS_FROM);
    let placed = finding.location.as_ref().and_then(|location| Some((location, excerpt(source?, location)?)));
    let Some((location, (text, span))) = placed else {
        let place = finding.location.as_ref().map(|location| format!("\n --> {}", place(location)));
        return renderer.render(&[group]) + &place.unwrap_or_default();
    };
    let snippet = Snippet::source(text).path(PLACE).line_start(location.line as usize).fold(false);
    let rendered = renderer.render(&[group.element(snippet.annotation(AnnotationKind::Primary.span(span)))]);
    // The library counts the column in the excerpt and in its own unit, but editors need the report's.
    let line = |(index, line): (usize, &str)| match line.split_once(PLACE) {
        Some((arrow, _)) if index == 1 => format!("{arrow}{}", place(location)),
        _ => line.to_owned(),
    };
    rendered.lines().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn place(location: &Location) -> String {
    printable(&format!("{}:{}:{}", location.file, location.line, location.column))
}

/// The lines of a location, safe to print, and the bytes of them that it covers.
fn excerpt(source: &Source, location: &Location) -> Option<(String, Range<usize>)> {
    let first = source.line(location.line)?;
    let start = byte_at(first, location.column);
    let lines: Vec<&str> = (location.line..=location.end_line)
        .take(MAX_LINES as usize)
        .filter_map(|line| source.line(line))
        .collect();
    let is_whole = location.end_line - location.line < MAX_LINES
        && lines.iter().all(|line| line.len() <= CHARS_BEFORE + CHARS_FROM);
    let (before, marked, after) = if is_whole {
        let (text, last) = (lines.join("\n"), lines.last()?);
        let end = text.len() - last.len() + byte_at(last, location.end_column);
        (text[..start].to_owned(), text[start..end].to_owned(), text[end..].to_owned())
    } else {
        let end = if location.end_line == location.line {
            byte_at(first, location.end_column)
        } else {
            first.len()
        };
        let from = first[..start].char_indices().nth_back(CHARS_BEFORE).map_or(0, |(at, _)| at);
        let to = first[start..].char_indices().nth(CHARS_FROM).map_or(first.len(), |(at, _)| start + at);
        let (opening, closing) = (if from > 0 { "…" } else { "" }, if to < first.len() { "…" } else { "" });
        let end = end.min(to);
        (
            format!("{opening}{}", &first[from..start]),
            first[start..end].to_owned(),
            format!("{}{closing}", &first[end..to]),
        )
    };
    let is_unsafe = |character| is_unprintable(character) && character != '\n' && character != '\t';
    let [before, marked, after] = [before, marked, after].map(|part| part.replace(is_unsafe, "\u{fffd}"));
    let span = before.len()..before.len() + marked.len();
    // An empty span at the end of a line still needs something to point at.
    Some((
        format!("{before}{marked}{after}{}", if marked.is_empty() && after.is_empty() { " " } else { "" }),
        span,
    ))
}

/// The byte offset of a column, which counts UTF-16 units from 1.
fn byte_at(line: &str, column: u32) -> usize {
    let mut units = 1;
    let past = line.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > column as usize
    });
    past.map_or(line.len(), |(at, _)| at)
}
