//! Links such as `[text][name]`, whose destination is in a definition that several of them may share.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::Parser;

use crate::claims::mention::{PathMention, Role, Syntax, Written};
use crate::claims::statement::{Assertion, Statement};
use crate::claims::verify::Verifier;

/// Each link that shares a definition has the edits of so many in its fix, so that any one fix is enough.
pub(super) const MAX_SHARING_LINKS: usize = 50;

/// Worked out when a fix first needs it.
#[derive(Default)]
pub(in crate::claims::verify) struct References {
    /// Where each definition has its destination, by the path or else the web address that it leads to.
    definitions: OnceCell<HashMap<String, Vec<Range<usize>>>>,
    /// The links that have no destination of their own, by their path.
    links: OnceCell<HashMap<String, Vec<Rc<PathMention>>>>,
}

/// The destinations of the definitions that lead to a path as it is written, or to a web address.
pub(super) fn definitions<'v>(verifier: &'v Verifier, target: &str) -> &'v [Range<usize>] {
    let all = verifier.references.definitions.get_or_init(|| read_definitions(verifier.document.source));
    all.get(target).map_or(&[], Vec::as_slice)
}

/// The links that reach a path, as it is written, through a definition.
pub(super) fn links<'v>(verifier: &'v Verifier, path: &str) -> &'v [Rc<PathMention>] {
    let all = verifier.references.links.get_or_init(|| {
        let mut all: HashMap<String, Vec<Rc<PathMention>>> = HashMap::new();
        for statement in &verifier.extracted.statements {
            if let Assertion::Path(claim) = &statement.assertion
                && is_reference(&claim.mention)
            {
                all.entry(claim.mention.path.clone()).or_default().push(claim.mention.clone());
            }
        }
        all
    });
    all.get(path).map_or(&[], Vec::as_slice)
}

/// The stretches that may have the web address that a statement is about: its definitions, and its own words.
pub(super) fn places_of_address(verifier: &Verifier, statement: &Statement) -> Vec<Range<usize>> {
    let links = &verifier.document.web_links;
    let link = links.get(links.partition_point(|link| link.span.end < statement.span.end));
    let link = link.filter(|link| link.span == statement.span);
    let definitions = link.map_or(&[][..], |link| definitions(verifier, &link.address));
    definitions.iter().take(MAX_SHARING_LINKS).chain([&statement.span]).cloned().collect()
}

pub(super) fn is_reference(mention: &PathMention) -> bool {
    mention.role == Role::Link && mention.written.iter().all(|written| written.syntax != Syntax::Destination)
}

fn read_definitions(source: &str) -> HashMap<String, Vec<Range<usize>>> {
    let mut all: HashMap<String, Vec<Range<usize>>> = HashMap::new();
    let parser = Parser::new(source);
    for (_, definition) in parser.reference_definitions().iter() {
        let Some(label_length) = source[definition.span.clone()].find("]:") else { continue };
        let after_label = definition.span.start + label_length..definition.span.end;
        if let Some(written) = Written::find(Syntax::Destination, source, &after_label, &definition.dest) {
            let path = PathMention::of_link(&definition.dest, 0..0).map(|mention| mention.path);
            all.entry(path.unwrap_or_else(|| definition.dest.to_string())).or_default().push(written.span);
        }
    }
    all
}
