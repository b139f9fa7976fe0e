//! Routes: `GET /orders/{id}`, "the `/health` endpoint", a table of endpoints, or a request to a local server.

use std::ops::Range;

use super::{is_called, is_entry, near_labels, new_claim};
use crate::claims::document::{CodeBlock, Site};
use crate::claims::extract::Passage;
use crate::claims::statement::{HTTP_METHODS, RuntimeNameClaim, RuntimeNameKind};
use crate::code::{is_prose, is_source};
use crate::shell::Invocation;

const NOUNS: &[&str] = &["endpoint", "endpoints", "route", "routes"];
/// Words that show a route to be another service's.
const OTHER_SERVICES: &[&str] = &[
    "external", "upstream", "third-party", "their", "vendor", "github", "gitlab", "stripe", "slack",
    "openai", "anthropic", "google", "twilio", "discord", "telegram", "aws", "s3", "kubernetes",
    "elasticsearch", "ollama", "jira", "shopify", "paypal", "spotify", "notion",
];
/// Any of these before "API" still leaves it the project's own.
const OWN_APIS: &[&str] = &["the", "our", "this", "its", "rest", "http", "json", "public", "admin", "web"];

pub(super) fn claim(passage: &Passage, at: usize) -> Option<RuntimeNameClaim> {
    let site = passage.site(at);
    let token = site.token();
    if !token.text.contains('/') {
        return None;
    }
    let (mut methods, path) = parse(&token.text)?;
    if methods.is_empty() {
        methods = methods_beside(site);
    }
    let is_listed = is_entry(passage, at) && near_labels(site).any(|label| label.has_any(NOUNS));
    let is_in_column = token.column.as_ref().is_some_and(|column| column.has_any(NOUNS));
    let is_explicit = !methods.is_empty() || is_called(site, NOUNS) || is_listed || is_in_column;
    let may_be_route = is_explicit || path.starts_with("/api/") || site.sentence.has_any(NOUNS);
    if !may_be_route || is_of_other_service(site) {
        return None;
    }
    let claim = new_claim(passage.document.source, token.span.clone(), path, RuntimeNameKind::Route(methods));
    Some(RuntimeNameClaim { is_explicit, ..claim })
}

/// The lines of a block that start with a method and a path.
pub(super) fn in_code_block(source: &str, block: &CodeBlock) -> Vec<RuntimeNameClaim> {
    let names_host = block.text.lines().any(|line| line.starts_with("Host:") && !line.contains("localhost"));
    let is_of_other_service = names_host || block.labels.iter().any(|label| label.has_any(OTHER_SERVICES));
    if !matches!(&*block.language(), "" | "http" | "text" | "txt") || is_of_other_service {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for (line, span) in block.lines() {
        if let Some((methods, path)) = parse(line)
            && !methods.is_empty()
        {
            claims.push(new_claim(source, span, path, RuntimeNameKind::Route(methods)));
        }
    }
    claims
}

/// `curl -X POST localhost:3000/orders`.
pub(super) fn in_request(
    source: &str,
    place: Range<usize>,
    request: &Invocation,
) -> Option<RuntimeNameClaim> {
    if request.program != "curl" {
        return None;
    }
    let mut addresses = request.operands().map(|word| word.trim_start_matches("http://"));
    let address = addresses.find(|it| it.starts_with("localhost") || it.starts_with("127.0.0.1"))?;
    let path = path_in(&address[address.find('/')?..])?;
    let methods = request.option_value(&["-X", "--request"]).map(methods_in).unwrap_or_default();
    // Other servers run on the same machine too.
    Some(RuntimeNameClaim {
        is_explicit: false,
        ..new_claim(source, place, path, RuntimeNameKind::Route(methods))
    })
}

/// `GET /orders?page=2`, `GET|POST /orders`, or a path alone.
fn parse(text: &str) -> Option<(Vec<&'static str>, &str)> {
    let mut words = text.split_whitespace();
    let first = words.next()?;
    let methods = methods_in(first);
    if !methods.is_empty() {
        return Some((methods, path_in(words.next()?)?));
    }
    if words.next().is_some() { None } else { Some((methods, path_in(first)?)) }
}

/// None for what stands for many routes or for a file.
fn path_in(word: &str) -> Option<&str> {
    let path = word.split(['?', '#']).next()?;
    let is_pattern = path.contains(['*', '…', '|', ',', '(', '\\']) || path.contains("..");
    let is_route = path.starts_with('/') && !path.starts_with("//") && path.contains(char::is_alphabetic);
    if is_route && !is_pattern && !is_source(path) && !is_prose(path) { Some(path) } else { None }
}

/// Empty unless the word has only methods, as `GET/POST` has.
fn methods_in(word: &str) -> Vec<&'static str> {
    let methods = word.split(['/', '|', ',']).map(|part| HTTP_METHODS.iter().copied().find(|it| *it == part));
    methods.collect::<Option<_>>().unwrap_or_default()
}

/// "a POST request to `/orders`", or the method in a cell of the same row.
fn methods_beside(site: Site) -> Vec<&'static str> {
    let sentence = site.sentence;
    let before = sentence.skip_back(site.at, &["|", "to", "request", "requests", "on"]);
    let methods = before.map(|at| methods_in(&sentence.tokens[at].text)).unwrap_or_default();
    if !methods.is_empty() || site.token().column.is_none() {
        return methods;
    }
    if sentence.word(site.at + 1) == "|"
        && let Some(next) = sentence.tokens.get(site.at + 2)
    {
        return methods_in(&next.text);
    }
    // A cell with a plain word is a label of its row.
    let cells = sentence.labels.iter().filter(|label| label.words.len() == 1);
    cells.flat_map(|label| methods_in(&label.words[0].to_uppercase())).collect()
}

/// "Stripe's `POST /v1/charges`", "the Acme API".
fn is_of_other_service(site: Site) -> bool {
    let sentence = site.sentence;
    let names_service = |at: usize| {
        let word = sentence.word(at);
        let is_proper_noun = at > 0 && sentence.tokens[at].text.starts_with(char::is_uppercase);
        let is_owner = word.ends_with("'s") || (sentence.word(at + 1) == "api" && !OWN_APIS.contains(&word));
        (is_proper_noun && is_owner && !word.is_empty())
            || (at < site.at && OTHER_SERVICES.contains(&word.trim_end_matches("'s")))
    };
    (0..sentence.len()).any(names_service)
        || near_labels(site).any(|label| label.has_any(&["external", "upstream", "third-party"]))
}
