//! The crate's public items. A line in `tests/promised/rust.txt` is for good: an update only adds.
//!
//! The lint `unreachable_pub` makes sure that what is written `pub` can be reached.

use std::collections::BTreeSet;

use quote::{ToTokens, quote};
use syn::{Attribute, ImplItem, Item, UseTree, Visibility};

const PROMISED: &str = "tests/promised/rust.txt";

fn text(tokens: impl ToTokens) -> String {
    let spaced = [
        (" :: ", "::"),
        (" ,", ","),
        (" :", ":"),
        (" < ", "<"),
        ("< ", "<"),
        (" >", ">"),
        ("& ", "&"),
        (" (", "("),
        (",)", ")"),
    ];
    spaced.iter().fold(tokens.to_token_stream().to_string(), |text, (from, to)| text.replace(from, to))
}

fn has(attributes: &[Attribute], written: &str) -> bool {
    attributes.iter().any(|attribute| text(&attribute.meta) == written)
}

fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !has(attributes, "doc(hidden)")
}

/// A type that may grow has a line for each member. Any other has one for them all.
fn of_type(head: String, attributes: &[Attribute], members: Vec<String>, is_closed: bool) -> Vec<String> {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let derived = derives.map(|attribute| text(&attribute.meta.require_list().unwrap().tokens));
    let mut lines = Vec::from_iter(
        derived.flat_map(|list| Vec::from_iter(list.split(", ").map(|name| format!("{head} is {name}")))),
    );
    if is_closed && !has(attributes, "non_exhaustive") {
        lines.push(format!("{head} {{ {} }}", members.join(", ")));
    } else {
        lines.extend(members.iter().map(|member| format!("{head} has {member}")));
        lines.push(head);
    }
    lines
}

fn names(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => names(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(names).collect(),
        name => vec![text(name)],
    }
}

fn of_item(item: &Item) -> Vec<String> {
    match item {
        Item::Fn(it) if is_public(&it.vis, &it.attrs) => vec![text(&it.sig)],
        Item::Mod(it) if is_public(&it.vis, &it.attrs) => vec![format!("mod {}", it.ident)],
        Item::Const(it) if is_public(&it.vis, &it.attrs) => {
            vec![format!("const {}: {}", it.ident, text(&it.ty))]
        }
        Item::Type(it) if is_public(&it.vis, &it.attrs) => {
            vec![format!("type {} = {}", it.ident, text(&it.ty))]
        }
        Item::Use(it) if is_public(&it.vis, &it.attrs) => {
            names(&it.tree).iter().map(|name| format!("use {name}")).collect()
        }
        Item::Struct(it) if is_public(&it.vis, &it.attrs) => {
            let fields = it.fields.iter().filter(|field| is_public(&field.vis, &field.attrs));
            let members = Vec::from_iter(
                fields.map(|syn::Field { ident, colon_token, ty, .. }| text(quote!(#ident #colon_token #ty))),
            );
            let is_closed = members.len() == it.fields.len();
            of_type(format!("struct {}{}", it.ident, text(&it.generics)), &it.attrs, members, is_closed)
        }
        Item::Enum(it) if is_public(&it.vis, &it.attrs) => {
            let cases =
                it.variants.iter().map(|syn::Variant { ident, fields, .. }| text(quote!(#ident #fields)));
            of_type(format!("enum {}{}", it.ident, text(&it.generics)), &it.attrs, cases.collect(), true)
        }
        Item::Impl(it) => {
            let methods = it.items.iter().filter_map(|member| match member {
                ImplItem::Fn(method) if is_public(&method.vis, &method.attrs) => Some(text(&method.sig)),
                _ => None,
            });
            let traits = it.trait_.iter().map(|(_, path, _)| format!("is {}", text(path)));
            methods.chain(traits).map(|member| format!("impl {} {member}", text(&it.self_ty))).collect()
        }
        _ => Vec::new(),
    }
}

fn name_in(line: &str) -> Option<String> {
    line.split(|mark: char| !mark.is_alphanumeric() && mark != '_').nth(1).map(str::to_owned)
}

fn surface() -> BTreeSet<String> {
    let sources = crate::sources();
    // Some items are written in `api`, and are public at the crate's root.
    let root_items = sources.iter().filter(|(module, _)| module == "lib").flat_map(|(_, file)| &file.items);
    let at_the_root = BTreeSet::from_iter(root_items.flat_map(of_item).filter_map(|line| name_in(&line)));
    let mut lines = BTreeSet::new();
    for (module, file) in &sources {
        let is_own = ["claims", "envelope", "fsm", "gate", "limits", "record", "repro", "session", "trace"]
            .contains(&&**module);
        for line in file.items.iter().flat_map(of_item) {
            let is_of_api =
                module == "api" && !name_in(&line).is_some_and(|name| at_the_root.contains(&name));
            lines.insert((if is_own || is_of_api { module } else { "crate" }, line));
        }
    }
    let is_about_another = |line: &str| line.starts_with("use ") || line.starts_with("impl ");
    let defined = BTreeSet::from_iter(
        lines.iter().filter(|(_, line)| !is_about_another(line)).map(|(place, line)| (*place, name_in(line))),
    );
    // Not what is said of a hidden or a private item.
    lines.retain(|(place, line)| defined.contains(&(*place, name_in(line))));
    lines.into_iter().map(|(place, line)| format!("{place}: {line}")).collect()
}

#[test]
fn the_crate_keeps_its_promises() {
    let promised = std::fs::read_to_string(PROMISED).unwrap_or_default();
    let (promised, now) = (BTreeSet::from_iter(promised.lines().map(str::to_owned)), surface());
    // To a caller, a trait that is now implemented by hand is the same as one that was derived.
    let is_kept =
        |line: &String| now.contains(line) || now.contains(&line.replacen(": struct ", ": impl ", 1));
    assert_eq!(
        Vec::from_iter(promised.iter().filter(|line| !is_kept(line))),
        Vec::<&String>::new(),
        "these are gone or changed"
    );
    if std::env::var("INSTA_UPDATE").is_ok_and(|value| value == "always") {
        std::fs::write(PROMISED, Vec::from_iter(&now | &promised).join("\n") + "\n").unwrap();
    } else {
        assert_eq!(&now - &promised, BTreeSet::new(), "these are new");
    }
}
