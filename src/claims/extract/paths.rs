//! Paths and lines: `src/db.ts`, `db.ts:40`, "line 40", a link, `@AGENTS.md`.

use std::rc::Rc;

use super::attribution::place_at;
use super::{Passage, wording};
use crate::claims::document::{Document, Form, LabelKind, Surroundings};
use crate::claims::mention::{Mention, PathMention, Role, Shape, Syntax, Written};
use crate::claims::statement::{AnchorClaim, Assertion, PathClaim, Spanned, Statement, Wording};

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| statement_at(passage, at)).collect()
}

fn statement_at(passage: &Passage, at: usize) -> Option<Statement> {
    let token = &passage.sentence.tokens[at];
    let mut mention = match &token.mention {
        Mention::Lines(_) => return lines_alone(passage, at),
        Mention::Path(mention) => mention.clone(),
        _ => return None,
    };
    if mention.role == Role::Word && is_in_text_of_image(passage, at) {
        return None;
    }
    if mention.role != Role::Link
        && mention.lines.is_none()
        && is_called_something_else(passage, at, &mention)
    {
        Rc::make_mut(&mut mention).shape = Shape::Doubtful;
    }
    // An agent's host copies in the file of an `@path` that has a line to itself.
    if mention.path.starts_with('@') && token.form == Form::Word && passage.sentence.len() == 1 {
        Rc::make_mut(&mut mention).role = Role::Include;
    }
    // The reader follows a link, whatever the sentence says of it. Only a plan may link to what it will make.
    let wording = match (passage.wording(at), mention.role) {
        (Wording::Proposed, Role::Link) => Wording::WorkItem,
        (Wording::WorkItem | Wording::Example | Wording::Dismissed, Role::Link) => Wording::Neutral,
        (wording, _) => wording,
    };
    let claim = PathClaim {
        other_spellings: with_words_before(passage, at),
        other_files: if passage.is_heading { passage.context.labelled.clone() } else { Vec::new() },
        addresses_reader: wording::addresses_reader(passage.site(at)),
        mention,
    };
    Some(passage.statement(&[at], wording, Assertion::Path(claim)))
}

/// The `old.png` of `![old.png](new.png)` is what an editor once called the image.
fn is_in_text_of_image(passage: &Passage, at: usize) -> bool {
    let start = passage.span(at).start;
    let mut links = passage.sentence.tokens.iter().filter(|token| token.form == Form::Link);
    links
        .any(|link| link.span.contains(&start) && passage.document.source[link.span.clone()].starts_with('!'))
}

fn lines_alone(passage: &Passage, at: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    // `:8080` is more often a port.
    const PORTS: &[&str] =
        &["80", "443", "3000", "4000", "5000", "5173", "5432", "6379", "8000", "8080", "8443", "9000"];
    let is_port = sentence.tokens[at].text.strip_prefix(':').is_some_and(|number| {
        PORTS.contains(&number) || matches!(sentence.word_before(at, 1), "on" | "port")
    });
    if is_port {
        return None;
    }
    let mut place = place_at(passage, at);
    // "Line 4 of the output" is of no file.
    if sentence.word(at + 1) == "of" && !sentence.has_any_in(at..at + 4, &["file"]) {
        place.files.clear();
    }
    // "It moved from line 37 to line 29", "it was at line 37".
    let is_former = (sentence.word_before(at, 1) == "from"
        && sentence.has_any_before(at, 3, &["moved", "shifted"]))
        || sentence.has_any_before(at, 2, &["was", "previously", "formerly", "originally", "old"]);
    let wording = if is_former { Wording::Dismissed } else { passage.or_guessed(at, Wording::Presupposed) };
    Some(passage.statement(&[at], wording, Assertion::Lines(place)))
}

/// "The branch `docs/update`", "is served at `/api/schema.yaml`".
fn is_called_something_else(passage: &Passage, at: usize, mention: &PathMention) -> bool {
    const OTHER_THINGS: &[&str] = &[
        "branch", "branches", "repo", "repository", "route", "endpoint", "label", "labels", "tag", "image",
        "topic", "request", "notification", "method", "rule", "model", "remote", "upstream", "namespace",
    ];
    const SERVING: &[&str] = &[
        "http", "api", "url", "route", "routes", "endpoint", "get", "post", "served", "serves", "available",
        "request",
    ];
    let sentence = passage.sentence;
    if mention.path.starts_with('/') {
        let is_under_route_label =
            passage.site(at).labels().any(|label| label.kind == LabelKind::Cell && label.has_any(SERVING));
        return sentence.has_any(SERVING) || is_under_route_label;
    }
    mention.shape == Shape::Possible && sentence.has_any_in(at.saturating_sub(2)..at + 2, OTHER_THINGS)
}

/// In running text, "User Guide/setup.md" is two tokens. These are the paths that start at each of the words before.
fn with_words_before(passage: &Passage, at: usize) -> Vec<PathMention> {
    const MAX_SPACES: usize = 3;
    let tokens = &passage.sentence.tokens;
    let Some(mention) = passage.sentence.path(at).filter(|mention| mention.role == Role::Word) else {
        return Vec::new();
    };
    let words_before = (0..at).rev().take(MAX_SPACES).take_while(|&first| tokens[first].form == Form::Word);
    let from_word = |first: usize| {
        let span = tokens[first].span.start..mention.span.end;
        let longer = PathMention::with_spaces(
            passage.document.source.get(span.clone())?,
            Written { syntax: Syntax::Prose, span },
        )?;
        Some(PathMention { lines: mention.lines.clone(), ..longer })
    };
    words_before.filter_map(from_word).collect()
}

pub(super) fn includes_and_anchors(document: &Document) -> Vec<Statement> {
    let statement = |span: &std::ops::Range<usize>, assertion| Statement {
        assertion,
        span: span.clone(),
        wording: Wording::Presupposed,
        is_hedged: false,
        surroundings: Surroundings::default(),
        mentions: Vec::new(),
    };
    let includes = document.includes.iter().map(|mention| Statement {
        mentions: vec![mention.span.start],
        ..statement(&mention.span, Assertion::Path(PathClaim::of(mention.clone())))
    });
    let anchors = document.fragments.iter().map(|fragment| {
        let name = Spanned { value: fragment.name.clone(), span: fragment.span.clone() };
        statement(&fragment.span, Assertion::Anchor(AnchorClaim { page: fragment.page.clone(), name }))
    });
    includes.chain(anchors).collect()
}
