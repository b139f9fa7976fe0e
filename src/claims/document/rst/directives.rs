//! What starts with two dots: directives, link targets, footnotes and comments.

use std::ops::Range;

use pulldown_cmark::Event;

use super::{Item, Parser};
use crate::claims::mention::{PathMention, Role, Shape, span_in};

/// Their argument is the language of their body.
const CODE: &[&str] = &["code", "code-block", "sourcecode", "prompt", "code-tab"];
/// Their text may start on the directive's own line.
const NOTES: &[&str] = &[
    "note", "warning", "tip", "hint", "important", "caution", "attention", "danger", "error", "seealso",
    "todo",
];
/// Their body is no prose, or speaks of another version of the project.
const UNREAD: &[&str] = &[
    "raw", "math", "graphviz", "graph", "digraph", "uml", "plot", "autosummary", "csv-table", "index",
    "meta", "productionlist", "parsed-literal", "doctest", "testcode", "testsetup", "testcleanup",
    "testoutput", "ipython", "jupyter-execute", "jinja", "deprecated", "versionchanged", "versionremoved",
];
/// Sphinx makes these pages itself.
const BUILT_IN_PAGES: &[&str] = &["self", "genindex", "modindex", "py-modindex", "search"];

/// What is in a folder of such a name is written when the site is built.
const GENERATED_FOLDERS: &[&str] = &["generated", "gen", "autogen", "autosummary", "auto_examples", "build"];

/// The name and the argument of the directive that a line starts, also one that defines a substitution.
pub(super) fn split(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(".. ")?.trim_start();
    let rest = match rest.strip_prefix('|') {
        Some(substitution) => substitution.split_once('|')?.1.trim_start(),
        None => rest,
    };
    let (name, argument) = rest.split_once("::")?;
    let name = name.trim_end();
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_:.".contains(letter));
    let ends_there = argument.is_empty() || argument.starts_with([' ', '\t']);
    if is_name && ends_there { Some((name, argument.trim())) } else { None }
}

/// The text and the target of `text <target>`. With no brackets, all is the target.
pub(super) fn split_target(written: &str) -> (Option<&str>, &str) {
    match written.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
        Some((text, target)) if text.is_empty() || text.ends_with(char::is_whitespace) => {
            (Some(text), target)
        }
        _ => (None, written),
    }
}

/// Whether a target names a file of the project, and no pattern, other project or file that is generated.
pub(super) fn is_own_file(target: &str) -> bool {
    !target.is_empty()
        && !target.contains(['*', '?', '|', '<', ':', '\n', '\\', '%'])
        && !BUILT_IN_PAGES.contains(&target.trim_start_matches('/'))
        && !target
            .split('/')
            .rev()
            .skip(1)
            .any(|folder| GENERATED_FOLDERS.contains(&folder.trim_matches('_')))
}

impl<'a> Parser<'a> {
    pub(super) fn explicit_markup(&mut self, lines: Range<usize>) -> usize {
        let (first, text) = (lines.start, self.text(lines.start));
        // Two dots and a blank line only end what is before them.
        if text == ".." && self.skip_blank(first + 1..lines.end) > first + 1 {
            return first + 1;
        }
        let whole = first..self.indented(first + 1..lines.end, self.lines[first].indent).end;
        if let Some((name, argument)) = split(text) {
            self.directive(&name.to_lowercase(), argument, whole.clone());
        } else if text.starts_with(".. [")
            && let Some(label_end) = text.find("] ")
        {
            self.text_after_marker(label_end + 1, whole.clone());
        } else if text.starts_with(".. _") {
            if let Some((_, target)) = text.split_once(": ") {
                self.link_target(target.trim());
            }
        } else if text[2..].trim_start().starts_with("groundcheck:") {
            self.items.push(Item::Comment(self.span(&whole)));
        }
        whole.end
    }

    fn directive(&mut self, name: &str, argument: &'a str, whole: Range<usize>) {
        let start = self.lines[whole.start].start;
        let after_first = whole.start + 1..whole.end;
        let has_options = !after_first.is_empty() && self.is_option(after_first.start);
        let options_end = if has_options { self.next_blank(after_first.clone()) } else { after_first.start };
        let options = after_first.start..options_end;
        let body = self.skip_blank(options_end..whole.end)..whole.end;
        match name {
            "include" | "literalinclude" => self.included_file(argument),
            "image" | "figure" => {
                self.linked_file(argument);
                self.blocks(body);
            }
            "toctree" => body.for_each(|line| self.linked_file(split_target(self.text(line)).1)),
            "list-table" => {
                let has_head = self.option(options, "header-rows").is_some_and(|rows| rows != "0");
                self.list_table(body, has_head);
            }
            "mermaid" if body.is_empty() => self.included_file(argument),
            "mermaid" => self.code_block("mermaid", start, body),
            _ if CODE.contains(&name) => {
                self.code_block(if argument == "none" { "text" } else { argument }, start, body);
            }
            _ if UNREAD.contains(&name) => {
                if let Some(file) = self.option(options, "file") {
                    self.included_file(file);
                }
                // What led into it does not lead into the next block.
                self.event(Event::Rule, start..start);
            }
            _ if NOTES.contains(&name) && !argument.is_empty() && !has_options => {
                self.text_after_marker(span_in(self.source, argument).start - start, whole);
            }
            _ => self.blocks(body),
        }
    }

    /// Reads text that starts on the line of its marker.
    fn text_after_marker(&mut self, marker_length: usize, lines: Range<usize>) {
        let next = self.skip_blank(lines.start + 1..lines.end);
        self.drop_marker(lines.start, marker_length);
        if next < lines.end {
            let outer_indent = self.lines[lines.start].indent.min(self.lines[next].indent);
            self.lines[lines.start].indent = outer_indent;
        }
        self.blocks(lines);
    }

    fn is_option(&self, line: usize) -> bool {
        self.text(line).starts_with(':') && super::blocks::marker_length(self.text(line)).is_some()
    }

    fn option(&self, mut options: Range<usize>, name: &str) -> Option<&'a str> {
        options.find_map(|line| {
            Some(self.text(line).strip_prefix(':')?.strip_prefix(name)?.strip_prefix(':')?.trim())
        })
    }

    fn included_file(&mut self, argument: &str) {
        // Sphinx starts a path with a slash at its source folder, and each folder above the document is tried anyway.
        let path = argument.trim_start_matches('/');
        if is_own_file(path)
            && let Some(mention) = PathMention::bare(path, span_in(self.source, path))
        {
            self.items.push(Item::Include(PathMention {
                role: Role::Include,
                shape: Shape::Path,
                ..mention
            }));
        }
    }

    /// An image, or a page that is named without its ending.
    fn linked_file(&mut self, path: &str) {
        if is_own_file(path)
            && let Some(mention) = PathMention::of_link(path, span_in(self.source, path))
        {
            self.items.push(Item::Include(mention));
        }
    }

    /// The address of `.. _name: address`. One that ends in `_` is the name of another target.
    fn link_target(&mut self, address: &str) {
        if !address.ends_with('_') && !address.starts_with('#') {
            self.linked_file(address);
        }
    }
}
