//! Imports and exports, of ES modules and of CommonJS.

use std::collections::HashSet;

use crate::code::outline::head::Head;
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::{TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, Visibility};

/// Reads `import … from "a"`, and returns its end.
pub(super) fn import(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let mut module = start + 1;
    while (tokens.is_name(module) && !tokens.is(module, "import"))
        || matches!(tokens.text(module), "{" | "," | "*")
    {
        if tokens.is(module, "{") {
            reader.announce(module, reader.block.anonymous(Content::Opaque));
        }
        module = tokens.next(module);
    }
    if tokens.is_string(module) {
        add_import(reader, start, start + 1..module - 1, module);
        return module + 1;
    }
    let end = tokens.end_of(module, &[]);
    if tokens.is(module, "=") {
        required_names(reader, start, start + 1..module, module + 1..end);
    }
    end
}

fn add_import(reader: &mut Reader, start: usize, clause: TokenRange, module: usize) {
    let tokens = reader.tokens;
    let is_keyword = |at| {
        matches!(tokens.text(at), "type" | "typeof" | "as")
            && (tokens.is_name(at + 1) || matches!(tokens.text(at + 1), "{" | "*"))
    };
    let import = reader.import(tokens.unquoted(module), start..tokens.skip(module + 1, ")"));
    for at in clause {
        import.is_wildcard |= matches!(tokens.text(at), "*" | "...");
        if tokens.is_name(at) && !is_keyword(at) {
            import.names.push(tokens.text(at).to_owned());
        }
    }
}

/// If a variable is set to `require("a")` or `await import("a")`, adds that import.
pub(super) fn required_names(
    reader: &mut Reader,
    start: usize,
    pattern: TokenRange,
    value: TokenRange,
) -> bool {
    let tokens = reader.tokens;
    let open = tokens.skip(value.start, "await") + 1;
    let after = tokens.next(open);
    let has_member = tokens.is(after, ".") && tokens.path_end(after) == value.end;
    if !is_import_call(tokens, open) || (after != value.end && !has_member) {
        return false;
    }
    add_import(reader, start, pattern, open + 1);
    if has_member && let Some(import) = reader.outline.imports.last_mut() {
        import.names.push(tokens.text(after + 1).to_owned());
    }
    reader.announce(open, reader.block.anonymous(Content::Expression));
    true
}

fn is_import_call(tokens: &Tokens, open: usize) -> bool {
    tokens.is_string(open + 1)
        && tokens.is(open + 2, ")")
        && matches!(tokens.text_before(open, 1), "require" | "import")
}

/// Adds the import of a `require("a")` or `import("a")` whose bracket this is.
pub(super) fn import_call(reader: &mut Reader, open: usize) {
    let tokens = reader.tokens;
    if is_import_call(tokens, open) {
        reader.import(tokens.unquoted(open + 1), open - 1..open + 3).is_wildcard = true;
    }
}

/// Exports what a declaration has defined, from this position among the definitions on.
pub(super) fn export_declaration(reader: &mut Reader, first: usize) {
    for position in first..reader.outline.definitions.len() {
        let definition = &reader.outline.definitions[position];
        let (name, start) = (definition.name.clone(), definition.name_start);
        reader.export_as(&name, start);
    }
}

/// Reads an `export` that declares nothing, and returns its end.
pub(super) fn export_statement(reader: &mut Reader, head: &Head) -> usize {
    let tokens = reader.tokens;
    let start = tokens.skip(head.rest, "export");
    if head.has(tokens, "default") || tokens.is(start, "default") {
        reader.export_as("default", tokens.start(start));
        return tokens.skip_statement(start);
    }
    let list = tokens.skip(start, "type");
    let mut from = tokens.next(list);
    match tokens.text(list) {
        "=" => {
            let end = tokens.end_of(list, &[]);
            export_value(reader, list + 1..end);
            return end;
        }
        "{" => {
            reader.announce(list, reader.block.anonymous(Content::Opaque));
            for item in tokens.items(tokens.inside(list)) {
                reader.export(item.end - 1);
            }
        }
        "*" if tokens.is(from, "as") => {
            reader.export(from + 1);
            from += 2;
        }
        "*" => reader.outline.has_wildcard_export = true,
        _ => return list,
    }
    if !tokens.is(from, "from") || !tokens.is_string(from + 1) {
        return from;
    }
    add_import(reader, head.start, list..from, from + 1);
    from + 2
}

/// Exports what `module.exports` is set to.
pub(super) fn export_value(reader: &mut Reader, value: TokenRange) {
    let tokens = reader.tokens;
    if !tokens.is(value.start, "{") {
        let name = tokens.skip(value.start, "async") + 1;
        if value.len() == 1 && tokens.is_name(value.start) {
            reader.export(value.start);
        } else if matches!(tokens.text(name - 1), "function" | "class")
            && tokens.is_name(name)
            && !tokens.is(name, "extends")
        {
            reader.export(name);
            super::declaration(reader, &mut Head::read(tokens, value.start));
        }
        // Its properties are exported too.
        reader.outline.has_wildcard_export = true;
        return;
    }
    for item in tokens.items(tokens.inside(value.start)) {
        let key = tokens.skip(Head::read(tokens, item.start).rest, "*");
        if tokens.is_name(key) || tokens.is_string(key) {
            reader.export(key);
        } else {
            reader.outline.has_wildcard_export = true;
        }
    }
}

/// Looks at a statement that starts with this path for `exports[name] = …` and `Object.assign(exports, …)`.
pub(super) fn note_computed_exports(reader: &mut Reader, path: TokenRange) {
    let tokens = reader.tokens;
    let is_exports = |path: TokenRange| matches!(tokens.text_of(path), "exports" | "module.exports");
    let is_computed = match tokens.text(path.end) {
        "[" => is_exports(path),
        "(" => {
            is_exports(path.end + 1..tokens.path_end(path.end + 1)) || tokens.is(path.start, "__exportStar")
        }
        _ => false,
    };
    if is_computed {
        reader.outline.may_generate_names = true;
        reader.outline.has_wildcard_export = true;
    }
}

/// A definition at the top level is public also if a later statement exports it.
pub(super) fn publish_exported_definitions(reader: &mut Reader) {
    let tokens = reader.tokens;
    let mut exported = HashSet::new();
    for at in tokens.outermost(0..tokens.list.len()) {
        let list = match (tokens.text(at), tokens.text(at + 1)) {
            ("export", "{") | ("export", "default" | "=" | "type") | ("exports", "=") => at + 1,
            ("exports", ".") => at + 3,
            _ => continue,
        };
        let value = if tokens.is(list, "{") { list } else { list + 1 };
        exported
            .extend((value..tokens.next(value)).filter(|&at| tokens.is_name(at)).map(|at| tokens.text(at)));
    }
    for definition in &mut reader.outline.definitions {
        let is_top_level = definition.owner.is_none() && definition.kind != DefinitionKind::Field;
        if is_top_level
            && definition.visibility == Visibility::Private
            && exported.contains(definition.name.as_str())
        {
            definition.visibility = Visibility::Public;
        }
    }
}
