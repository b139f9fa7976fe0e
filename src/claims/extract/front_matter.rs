//! What a document's front matter says of it: which project it is about, and which files it was made from.

use crate::claims::document::{Document, Surroundings};
use crate::claims::statement::{Assertion, InputClaim, Spanned, Statement, Wording};
use crate::source::{ParseErrors, parse_yaml};

/// The last part of `repository:`. It is read by line, since agents' front matter is often no valid YAML.
pub(super) fn repository(document: &Document) -> Option<String> {
    let yaml = &document.source[document.front_matter.clone()?];
    let value = yaml.lines().find_map(|line| line.strip_prefix("repository:"))?;
    let name = value.trim().trim_matches(['"', '\'', '/']).rsplit('/').next()?.trim_end_matches(".git");
    if name.is_empty() { None } else { Some(name.to_owned()) }
}

/// Each file under `inputs_consumed`, with its digest at the time.
pub(super) fn inputs(document: &Document) -> Vec<Statement> {
    let source = document.source;
    let Some(yaml) =
        document.front_matter.clone().filter(|yaml| source[yaml.clone()].contains("inputs_consumed"))
    else {
        return Vec::new();
    };
    let statement = |span, claim| Statement {
        assertion: Assertion::Input(claim),
        span,
        wording: Wording::Presupposed,
        is_hedged: false,
        surroundings: Surroundings::default(),
        mentions: Vec::new(),
    };
    let Some(root) = parse_yaml(source, yaml.clone(), &mut ParseErrors::default()) else {
        return vec![statement(yaml, None)];
    };
    let mut statements = Vec::new();
    for input in root.items_at("inputs_consumed") {
        let Some(path) = input.text_at("path") else { continue };
        let path = Spanned { value: path.to_owned(), span: input.span_at("path").range() };
        // As it is written, since YAML takes a digest of digits alone for a number.
        let span = input.span_at("sha256_at_creation").range();
        let digest = Spanned { value: source[span.clone()].trim_matches(['"', '\'']).to_owned(), span };
        statements.push(statement(path.span.clone(), Some(InputClaim { path, digest })));
    }
    statements
}
