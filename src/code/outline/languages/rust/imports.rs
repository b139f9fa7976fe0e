//! Rust's `use`.

use crate::code::outline::reader::{Reader, short_copy};
use crate::code::outline::tokens::TokenRange;

/// Adds one import for each module that the tree of a `use` takes names from.
pub(super) fn use_tree(reader: &mut Reader, statement: TokenRange, tree: TokenRange, is_exported: bool) {
    let tokens = reader.tokens;
    let mut lists = vec![(String::new(), tree)];
    while let Some((prefix, list)) = lists.pop() {
        let first_import = reader.outline.imports.len();
        for item in tokens.items(list) {
            let path_end = tokens.path_end(item.start);
            let leaf =
                if tokens.is(path_end, "::") { path_end + 1 } else { path_end.max(item.start + 1) - 1 };
            let module = match (prefix.as_str(), tokens.text_of(item.start..leaf.max(item.start + 1) - 1)) {
                ("", "") if tokens.is_name(leaf) => tokens.text(leaf).to_owned(),
                (whole, "") | ("", whole) => whole.to_owned(),
                (prefix, rest) => format!("{prefix}::{rest}"),
            };
            if tokens.is(leaf, "{") {
                lists.push((short_copy(&module), tokens.inside(leaf)));
                continue;
            }
            let original = if tokens.is(leaf, "self") {
                module.rsplit("::").next().unwrap_or("")
            } else {
                tokens.text(leaf)
            };
            let local = if tokens.is(leaf + 1, "as") { tokens.text(leaf + 2) } else { original };
            let is_wildcard = original == "*";
            if is_exported && is_wildcard {
                reader.outline.has_wildcard_export = true;
            } else if is_exported && local != "_" {
                reader.export_as(local, tokens.start(leaf));
            }
            let import = match reader.outline.imports[first_import..].last_mut() {
                Some(import) if import.module == module => import,
                _ => reader.import(&module, statement.clone()),
            };
            import.is_wildcard |= is_wildcard;
            if !is_wildcard {
                import.names.push(original.to_owned());
            }
            if local != original && local != "_" {
                import.names.push(local.to_owned());
            }
        }
    }
}
