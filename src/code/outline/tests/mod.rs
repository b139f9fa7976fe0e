//! Source text in, a description of its outline out.

mod definitions;
mod lexing;

use std::fmt::Write;
use std::sync::Arc;

use super::{DeclaredParameter, Definition, FileOutline, Span};

/// One line for each import and each definition, and one for the calls.
fn describe(path: &str, text: &str) -> String {
    let outline = FileOutline::of(path, text);
    let mut lines = Vec::new();
    for import in &outline.imports {
        let wildcard = if import.is_wildcard { " *" } else { "" };
        let names = String::from_iter(import.names.iter().map(|name| format!(" {name}")));
        lines.push(format!("import {}:{names}{wildcard}", import.module));
    }
    lines.extend(outline.definitions.iter().map(|definition| describe_definition(text, definition)));
    let calls = outline
        .calls
        .iter()
        .map(|call| format!(" {}{}", part(text, "", &call.receiver, "."), &text[call.name.clone()]));
    lines.push(format!("calls:{}", String::from_iter(calls)));
    lines.join("\n")
}

fn describe_definition(text: &str, definition: &Definition) -> String {
    let Definition { name, kind, visibility, extent, .. } = definition;
    let [first, last] = [extent.start, extent.end].map(|at| text[..at].matches('\n').count());
    let mut line = format!("{first}-{last} {visibility:?} {kind:?} ");
    for annotation in &definition.annotations {
        write!(line, "{} ", &text[annotation.clone()]).unwrap();
    }
    if let Some(owner) = &definition.owner {
        write!(line, "{owner}.").unwrap();
    }
    line += name;
    if let Some(parameters) = &definition.parameters {
        let described = Vec::from_iter(parameters.iter().map(|one| describe_parameter(text, one)));
        write!(line, "({})", described.join(", ")).unwrap();
    }
    line += &part(text, ": ", &definition.declared_type, "");
    line += &part(text, " = ", &definition.value, "");
    if !definition.supertypes.is_empty() {
        write!(line, " < {}", definition.supertypes.join(" ")).unwrap();
    }
    if definition.may_generate_members {
        line += " …";
    }
    line
}

fn describe_parameter(text: &str, parameter: &DeclaredParameter) -> String {
    let label = parameter.label.as_ref().map_or(String::new(), |label| format!("{label} "));
    let mark = if parameter.is_optional { "?" } else { "" };
    let (declared_type, default) =
        (part(text, ": ", &parameter.declared_type, ""), part(text, " = ", &parameter.default, ""));
    format!("{label}{}{mark}{declared_type}{default}", parameter.name)
}

/// The text of a span on one line between two marks, or nothing.
fn part(text: &str, before: &str, span: &Option<Span>, after: &str) -> String {
    let Some(span) = span else { return String::new() };
    format!("{before}{}{after}", Vec::from_iter(text[span.clone()].split_whitespace()).join(" "))
}

/// Lines are counted from 0, since each text starts with a line break. The same is expected with CRLF and a BOM.
#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let described = describe(path, &text);
        assert!(described == expected.trim(), "{path} has this outline:\n{described}\n");
        let outline = FileOutline::of(path, &text);
        assert_eq!(outline.is_clean, outline.language.is_some());
    }
    // No part of a text may cause a panic.
    for (at, _) in text.char_indices() {
        describe(path, &text[..at]);
        describe(path, &text[at..]);
    }
}

#[test]
fn a_parent_is_the_definition_that_another_is_written_in() {
    let outline = FileOutline::of("a.ts", "class A { b() { const [c, d] = e } f = 1 }\nlet g");
    let parents = Vec::from_iter(outline.definitions.iter().map(|definition| definition.parent));
    assert_eq!(parents, [None, Some(0), Some(1), Some(1), Some(0), None]);
}

#[test]
fn code_that_may_define_or_export_more_is_noted() {
    for (path, text, may_generate_names, has_wildcard_export) in [
        ("a.rs", "make!(a);", true, false),
        ("a.rs", "fn a() { make!(a); }", false, false),
        ("a.rs", "pub use a::*;", false, true),
        ("a.rs", "use a::*;", false, false),
        ("a.py", "globals()[name] = 1", true, false),
        ("a.py", "def __getattr__(name): pass", true, false),
        ("a.py", "from a import *", false, true),
        ("a.py", "from a import *\n__all__ = ['b']", false, false),
        ("a.py", "__all__ = ['b'] + other.__all__", false, true),
        ("a.js", "Object.assign(module.exports, a)", true, true),
        ("a.js", "Object.assign(other, a)", false, false),
        ("a.js", "module.exports = { ...a }", false, true),
        ("a.ts", "export * from 'a'", false, true),
        ("a.ts", "export * as b from 'a'", false, false),
        ("a.c", "DECLARE(a)\nint b;", true, false),
        ("a.c", "int b(void) { DECLARE(a); }", false, false),
    ] {
        let outline = FileOutline::of(path, text);
        assert_eq!(
            (outline.may_generate_names, outline.has_wildcard_export),
            (may_generate_names, has_wildcard_export),
            "{text}"
        );
    }
}

#[test]
fn the_cache_goes_by_text_and_language() {
    let first = FileOutline::cached("a.py", "a = 1");
    assert!(Arc::ptr_eq(&first, &FileOutline::cached("b.py", "a = 1")));
    assert_eq!(FileOutline::cached("a.py", "b = 1").exports, ["b"]);
    assert!(FileOutline::cached("a.go", "a = 1").exports.is_empty());
}

#[test]
fn deep_nesting_needs_no_stack() {
    for (path, opener) in
        [("a.ts", "function a() {"), ("a.tsx", "<a>{`${"), ("a.rb", "def a\n"), ("a.rs", "use a::{")]
    {
        assert!(!FileOutline::of(path, &opener.repeat(20_000)).is_clean);
    }
}
