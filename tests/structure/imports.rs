//! Imports point one way: from what combines checkers, to the checkers, to the base.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

/// A module may use those of the layers before its own.
const BASE: &[&[&str]] = &[
    &["limits"],
    &["util"],
    &["source"],
    &["report"],
    &["workspace"],
    &["code", "runs", "shell"],
    &["conversation"],
];
const CHECKERS: &[&str] = &["claims", "envelope", "fsm", "record", "repro", "session", "trace"];
/// The gate applies the checkers of claims, records and sessions.
const POLICY: &[&str] = &["gate"];
const ABOVE: &[&str] = &["api", "batch", "lib"];

fn layer(module: &str) -> Option<usize> {
    BASE.iter().chain([&CHECKERS, &POLICY, &ABOVE]).position(|layer| layer.contains(&module))
}

/// The first name of each path that starts with `crate::`.
fn used(tokens: TokenStream) -> BTreeSet<String> {
    let (tokens, mut names) = (Vec::from_iter(tokens), BTreeSet::new());
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [TokenTree::Group(group), ..] => names.extend(used(group.stream())),
            [TokenTree::Ident(word), TokenTree::Punct(_), _, next, ..] if word == "crate" => {
                let list = match next {
                    TokenTree::Group(group) => Vec::from_iter(group.stream()),
                    name => vec![name.clone()],
                };
                let paths = list.split(|token| token.to_string() == ",");
                names.extend(paths.filter_map(|path| path.first()).map(ToString::to_string));
            }
            _ => {}
        }
    }
    names
}

/// What the crate's root passes on has no layer, so only the top may use that.
fn forbidden(module: &str, code: TokenStream) -> Vec<String> {
    let own = layer(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
    let is_allowed = |name: &str| {
        name == module || ABOVE.contains(&module) || layer(name).is_some_and(|other| other < own)
    };
    used(code)
        .into_iter()
        .filter(|name| !is_allowed(name))
        .map(|name| format!("{module} uses {name}"))
        .collect()
}

#[test]
fn no_module_uses_its_own_layer_or_a_later_one() {
    let sources = crate::sources();
    let all = sources.iter().flat_map(|(module, file)| forbidden(module, file.to_token_stream()));
    assert_eq!(BTreeSet::from_iter(all), BTreeSet::new());
}

#[test]
fn each_form_of_path_is_seen() {
    let code = quote::quote! {
        use crate::{report::Code, trace};
        pub(crate) fn judge() { format!("{}", crate::fsm::codes(crate::Format)); }
    };
    assert_eq!(forbidden("claims", code), ["claims uses Format", "claims uses fsm", "claims uses trace"]);
}
