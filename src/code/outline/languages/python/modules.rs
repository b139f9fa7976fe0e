//! Python's imports and exports.

use crate::code::outline::Visibility;
use crate::code::outline::reader::Reader;
use crate::code::outline::tokens::TokenRange;

/// `import a.b as c, d`.
pub(super) fn import(reader: &mut Reader, statement: TokenRange) {
    let tokens = reader.tokens;
    for item in tokens.items(statement.start + 1..statement.end) {
        let path_end = tokens.path_end(item.start);
        let names = &mut reader.import(tokens.text_of(item.start..path_end), statement.clone()).names;
        names.push(tokens.text(path_end - 1).to_owned());
        if tokens.is(path_end, "as") {
            names.push(tokens.text(path_end + 1).to_owned());
        }
    }
}

/// `from a import b as c, d`. Returns the tokens of the names that it passes on to other modules.
pub(super) fn import_from(reader: &mut Reader, statement: TokenRange) -> Vec<usize> {
    let tokens = reader.tokens;
    let keyword = tokens.find(statement.clone(), &["import"]);
    let list =
        if tokens.is(keyword + 1, "(") { tokens.inside(keyword + 1) } else { keyword + 1..statement.end };
    let is_package = tokens.syntax.is(&super::PACKAGE);
    let import = reader.import(tokens.text_of(statement.start + 1..keyword), statement);
    import.is_wildcard = tokens.is(list.start, "*");
    let mut passed_on = Vec::new();
    for item in tokens.items(list).filter(|item| tokens.is_name(item.start)) {
        let (original, local) = (tokens.text(item.start), tokens.text(item.end - 1));
        import.names.push(original.to_owned());
        if local != original {
            import.names.push(local.to_owned());
        }
        // `a as a` is how a module says that it passes a name on.
        if !local.starts_with('_') && (is_package || (item.len() > 1 && local == original)) {
            passed_on.push(item.end - 1);
        }
    }
    passed_on
}

/// Exports the strings in a statement that sets or extends `__all__`.
pub(super) fn export_listed(reader: &mut Reader, statement: TokenRange) {
    let tokens = reader.tokens;
    let value = tokens.find(statement.clone(), &["=", "+=", "("]);
    for at in value..statement.end {
        if tokens.is_string(at) {
            reader.export(at);
        }
        reader.outline.has_wildcard_export |= tokens.is_name(at);
    }
}

/// Without `__all__`, a module exports what it defines at the top level, but for names that start with `_`.
pub(super) fn export_unlisted(reader: &mut Reader, passed_on: &[usize]) {
    reader.export_definitions(|definition| {
        definition.owner.is_none()
            && definition.visibility == Visibility::Public
            && !definition.name.starts_with('_')
    });
    for &name in passed_on {
        reader.export(name);
    }
    reader.outline.has_wildcard_export = reader.outline.imports.iter().any(|import| import.is_wildcard);
}
