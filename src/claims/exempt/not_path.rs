//! What has dots or slashes and is no path: addresses, products, word lists, routes, globs and placeholders.

use crate::claims::document::Form;
use crate::code::{extension, is_source};

/// How sure it is that a token is a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::claims) enum Likeness {
    /// It is a path if it exists: `Node.js`, `and/or`, `app/[id]/page.tsx`.
    IfThere,
    /// It is a path if its first folder exists: `src/db`, but not `owner/repo`.
    IfRooted,
    File,
}

const OTHER_EXTENSIONS: &[&str] = &[
    "md", "mdx", "rst", "adoc", "txt", "json", "jsonc", "jsonl", "yaml", "yml", "toml", "ini", "cfg", "conf",
    "xml", "html", "css", "scss", "sql", "proto", "graphql", "wit", "csv", "tsv", "lock", "png", "jpg",
    "jpeg", "gif", "svg", "pdf", "ipynb", "tf", "gradle", "cmake", "nix", "snap", "prisma", "mdc", "bats",
];
const PRODUCTS: &[&str] = &[
    "node", "next", "nuxt", "vue", "react", "three", "d3", "express", "angular", "ember", "chart", "nest",
    "backbone", "alpine", "moment", "p5", "highlight", "pdf", "solid", "llama", "whisper", "docs", "lib",
    "bun", "fly",
];
const DOMAINS: &[&str] =
    &["com", "org", "net", "io", "dev", "ai", "app", "co", "gov", "edu", "rs", "sh", "me", "in", "land"];
const STAND_INS: &[&str] = &[
    "foo", "bar", "baz", "qux", "xxx", "yyy", "xyz", "nnnn", "nnn", "yyyy", "xxxx", "xx", "nn", "my", "your",
    "some", "example", "filename", "myfile", "yourname", "username", "myapp", "myproject", "mypackage",
    "mymodule", "whatever",
];

/// None if it cannot be a path.
pub(in crate::claims) fn likeness(path: &str, form: Form, has_lines: bool) -> Option<Likeness> {
    let name = path.trim_end_matches('/').rsplit('/').next()?;
    let first = path.split('/').next()?;
    let has_slash = path.contains('/');
    let has_extension =
        (is_source(path) || OTHER_EXTENSIONS.contains(&extension(path))) && name.rfind('.') > Some(0);
    let is_special = matches!(name, "Makefile" | "Dockerfile" | "LICENSE" | "Justfile" | "go.mod" | "go.sum")
        || (name.starts_with('.') && name.len() > 4 && form == Form::Code && name.ends_with("ignore"));
    let is_host =
        has_slash && !first.starts_with('.') && first.contains('.') && DOMAINS.contains(&extension(first));
    let is_code = path.contains(|character| "=;|\"'`,!".contains(character)) || path.contains("()");
    if !path.contains(char::is_alphabetic)
        || is_host
        || (is_code && form != Form::Link)
        || path.contains("//")
        || path.contains(['*', '?'])
        || path.starts_with('-')
    {
        return None;
    }
    if form == Form::Link {
        return Some(if is_placeholder(path) {
            Likeness::IfThere
        } else if has_extension {
            Likeness::File
        } else {
            Likeness::IfRooted
        });
    }
    if path.contains(' ') {
        // A command has spaces too, but no folder in its first word.
        return (has_extension
            && first.len() < path.len()
            && !first.contains(' ')
            && path.matches('.').count() == 1 + usize::from(path.starts_with('.')))
        .then_some(Likeness::IfRooted);
    }
    let stem = name.split('.').next()?;
    let is_product = !has_slash
        && !has_lines
        && (PRODUCTS.contains(&&*stem.to_lowercase()) && name != "lib.rs"
            || (form == Form::Word && stem.starts_with(char::is_uppercase) && extension(name) == "js"));
    let ends_in_product = form == Form::Word
        && stem.starts_with(char::is_uppercase)
        && PRODUCTS.contains(&&*stem.to_lowercase());
    let is_word_list = ends_in_product
        || path
            .split('/')
            .rev()
            .skip(1)
            .any(|part| is_source(part) || OTHER_EXTENSIONS.contains(&extension(part)));
    let is_package = path.starts_with('@') && (!has_extension || path.starts_with("@/"));
    match (has_extension, has_slash) {
        (false, false) => is_special.then_some(if has_lines { Likeness::File } else { Likeness::IfThere }),
        _ if is_placeholder(path) || is_product || is_word_list || is_package => Some(Likeness::IfThere),
        (true, _) => Some(Likeness::File),
        (false, true) if path.starts_with('/') || (form == Form::Word && !path.ends_with('/')) => {
            Some(Likeness::IfThere)
        }
        (false, true) => {
            Some(if path.ends_with('/') && form == Form::Code { Likeness::File } else { Likeness::IfRooted })
        }
    }
}

fn is_placeholder(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let parts = || stem.split(['/', '-', '_', '.']);
    path.contains(['<', '>', '{', '}', '[', ']', '$', '%', '…'])
        || path.contains("...")
        || path.contains("path/to/")
        || parts().any(|part| {
            STAND_INS.contains(&&*part.to_lowercase())
                || matches!(part, "NAME" | "N" | "X" | "ID" | "DATE" | "VERSION" | "PATH" | "FILE" | "DIR")
                || part.contains("XXX")
                || part.contains("YYYY")
        })
}

/// Words next to which a token with a slash is something else: "the branch `docs/update`".
pub(in crate::claims) const OTHER_THINGS: &[&str] = &[
    "branch", "branches", "repo", "repository", "route", "endpoint", "label", "labels", "tag", "image",
    "topic", "request", "notification", "method", "rule", "model", "remote", "upstream", "namespace",
];
