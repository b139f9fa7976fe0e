//! Tells paths from other things with dots and slashes: addresses, products, word lists, routes and placeholders.

use super::Role;
use crate::code::{extension, is_source};

/// How far the look of a token alone shows that it is a path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::claims) enum Shape {
    /// It is more likely something else: `Node.js`, `and/or`, `src/<name>.ts`.
    Doubtful,
    /// It is a path if it starts in a folder of the project: `src/db`, but not `owner/repo`.
    Possible,
    /// It can be nothing else: `src/db.ts`, `src/db/`.
    Path,
}

/// The extensions of files that are not source code.
const OTHER_EXTENSIONS: &[&str] = &[
    "md", "mdx", "mdc", "markdown", "rst", "adoc", "txt", "json", "jsonc", "jsonl", "yaml", "yml", "toml",
    "ini", "cfg", "conf", "xml", "html", "css", "scss", "sql", "proto", "graphql", "wit", "csv", "tsv",
    "lock", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf", "ipynb", "tf", "gradle", "cmake", "nix",
    "snap", "prisma", "bats", "ejs", "erb", "hbs", "twig", "gd", "plist", "xaml", "razor", "cshtml",
    "csproj", "sln", "jsp", "ftl", "bat",
];
/// With `.js` or the like after them, these are products.
const PRODUCTS: &[&str] = &[
    "node", "next", "nuxt", "vue", "react", "three", "d3", "express", "angular", "ember", "chart", "nest",
    "backbone", "alpine", "moment", "p5", "highlight", "pdf", "solid", "llama", "whisper", "docs", "bun",
    "fly",
];
const DOMAINS: &[&str] =
    &["com", "org", "net", "io", "dev", "ai", "app", "co", "gov", "edu", "rs", "sh", "me", "in", "land"];
const FORGE_PAGES: &[&str] =
    &["tree", "blob", "issues", "pulls", "pull", "wiki", "discussions", "actions", "commit"];
/// Words that stand in for a real name.
const STAND_INS: &[&str] = &[
    "foo", "bar", "baz", "qux", "xxx", "yyy", "xyz", "nnnn", "nnn", "yyyy", "xxxx", "xx", "nn", "my", "your",
    "some", "example", "filename", "myfile", "yourname", "username", "myapp", "myproject", "mypackage",
    "mymodule", "whatever",
];

fn has_file_extension(path: &str) -> bool {
    is_source(path) || OTHER_EXTENSIONS.contains(&extension(path))
}

/// Whether it is a web or mail address, a glob, an option or a number.
fn cannot_be_path(path: &str) -> bool {
    let starts_with_host = path
        .split_once('/')
        .is_some_and(|(first, _)| !first.starts_with('.') && DOMAINS.contains(&extension(first)));
    let is_email_address =
        !path.contains('/') && path.rfind('@') > Some(0) && DOMAINS.contains(&extension(path));
    starts_with_host
        || is_email_address
        || !path.contains(char::is_alphabetic)
        || path.contains("//")
        || path.contains(['*', '?'])
        || path.starts_with('-')
}

/// None if the destination is no file or page of the project.
pub(super) fn shape_of_link(path: &str) -> Option<Shape> {
    // A site generator fills in a destination such as `{{ site.url }}` or `@ref`.
    let is_template = path.contains(['{', '$', '@']);
    // On a forge, `../../issues` leads out of the files to the repository's other pages.
    let after_climbing = path.trim_start_matches("../").split('/').next().filter(|_| path.starts_with("../"));
    let is_forge_page = after_climbing.is_some_and(|part| FORGE_PAGES.contains(&part));
    if cannot_be_path(path) || is_template || is_forge_page || path.starts_with("www.") {
        return None;
    }
    Some(if is_placeholder(path) { Shape::Doubtful } else { Shape::Path })
}

/// None if it cannot be a path.
pub(super) fn shape_of(path: &str, role: Role, has_lines: bool) -> Option<Shape> {
    let is_code = path.contains(|character| "=;|\"'`,!".contains(character)) || path.contains("()");
    if is_code || cannot_be_path(path) {
        return None;
    }
    if path.contains(' ') {
        return shape_with_spaces(path);
    }
    let name = path.trim_end_matches('/').rsplit('/').next()?;
    let has_extension = has_file_extension(path) && name.rfind('.') > Some(0);
    let has_folder = path.contains('/');
    if !has_extension && !has_folder {
        let shape = if has_lines { Shape::Path } else { Shape::Doubtful };
        return if is_known_without_extension(name) { Some(shape) } else { None };
    }
    // `a.ts/b.ts` is two alternatives, `@scope/name` a package, and `@/a.ts` an alias.
    let is_word_list = path.split('/').rev().skip(1).any(has_file_extension);
    let is_package = path.starts_with('@') && (!has_extension || path.starts_with("@/"));
    let is_other = is_word_list || is_package || is_placeholder(path) || is_name_ending(path);
    Some(if is_other || (!has_lines && is_product(path, name, role)) {
        Shape::Doubtful
    } else if has_extension {
        Shape::Path
    } else {
        shape_without_extension(path, role)
    })
}

fn shape_without_extension(path: &str, role: Role) -> Shape {
    let is_route = path.starts_with('/');
    match (role, path.ends_with('/')) {
        _ if is_route => Shape::Doubtful,
        (Role::Word, false) => Shape::Doubtful,
        (Role::Word, true) | (_, false) => Shape::Possible,
        (_, true) => Shape::Path,
    }
}

/// A command has spaces too, so the project's files must tell which of the two it is.
fn shape_with_spaces(path: &str) -> Option<Shape> {
    let has_one_dot = path.trim_start_matches('.').matches('.').count() == 1;
    let has_shell_marks = path.contains(['<', '>', '{', '$', '&']) || path.contains(" -");
    // A code span that goes on in the next line has a space there.
    if !has_file_extension(path) || !has_one_dot || has_shell_marks || path.contains("/ ") {
        return None;
    }
    let starts_with_folder = path.split(' ').next()?.contains('/');
    let has_folder_in_later_word = path.split(' ').skip(1).any(|word| word.contains('/'));
    if starts_with_folder && !has_folder_in_later_word { Some(Shape::Possible) } else { None }
}

pub(in crate::claims) fn is_known_without_extension(name: &str) -> bool {
    matches!(name, "Makefile" | "Dockerfile" | "LICENSE" | "Justfile" | "go.mod" | "go.sum")
        || (name.starts_with('.') && name.ends_with("ignore") && name != ".ignore")
}

/// `.d.ts` and `_test.go` are how the names of some files end.
fn is_name_ending(path: &str) -> bool {
    let is_private_module =
        path.starts_with("__") || (path.starts_with('_') && !path.contains("test") && !path.contains("spec"));
    !path.contains('/') && is_source(path) && path.starts_with(['.', '_']) && !is_private_module
}

/// `Node.js`, `three.js`, or "Tauri/Next.js" in running text.
fn is_product(path: &str, name: &str, role: Role) -> bool {
    let stem = name.trim_start_matches("non-").split('.').next().unwrap_or(name);
    let is_known = PRODUCTS.contains(&&*stem.to_lowercase());
    let is_proper_noun = role == Role::Word && stem.starts_with(char::is_uppercase);
    if path.contains('/') {
        is_known && is_proper_noun
    } else {
        is_known || (is_proper_noun && extension(name) == "js")
    }
}

/// `src/.../a.ts` can be anything, and `app/src/main/.../Cart.kt` is a real path that was shortened.
fn is_mostly_left_out(path: &str) -> bool {
    match path.rsplit_once("/.../") {
        Some((start, end)) => !start.contains('/') || end.is_empty() || end.contains("..."),
        None => path.contains("..."),
    }
}

/// `ADR-035..039`.
fn is_range_of_names(path: &str) -> bool {
    path.rsplit_once("..").is_some_and(|(_, end)| end.starts_with(|digit: char| digit.is_ascii_digit()))
}

fn is_placeholder(path: &str) -> bool {
    let without_extension = path.rsplit_once('.').map_or(path, |(start, _)| start);
    let is_variable = |word: &str| {
        matches!(word, "NAME" | "N" | "X" | "ID" | "DATE" | "VERSION" | "PATH" | "FILE" | "DIR")
            || word.contains("XXX")
            || word.contains("YYYY")
            || word
                .strip_suffix('N')
                .is_some_and(|start| start.ends_with(|last: char| last.is_lowercase() || last.is_numeric()))
    };
    // `example` is a real folder of many projects, as in Java's `com/example`.
    let is_stand_in = |word: &str| {
        STAND_INS.contains(&&*word.to_lowercase())
            || word
                .strip_prefix("My")
                .or(word.strip_prefix("Your"))
                .is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    let parts = || without_extension.split('/').rev().enumerate();
    path.contains(['<', '>', '{', '}', '$', '%', '…', '§'])
        || is_mostly_left_out(path)
        || path.contains("/../") && !path.starts_with("../")
        || path.contains("path/to/")
        || path.contains("x.x")
        || is_range_of_names(path)
        || parts().any(|(depth, part)| {
            let is_example_folder = depth > 0 && part == "example";
            !is_example_folder
                && part.split(['-', '_', '.']).any(|word| is_stand_in(word) || is_variable(word))
        })
        || path.trim_end_matches('/').rsplit('/').next().is_some_and(|name| name.contains('['))
}
