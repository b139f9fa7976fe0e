//! Where a name is defined, and how far its definition reaches.

use super::comments::is_comment;
use super::{CodeFile, Extent, without_comment};
use crate::util::identifier::names_in;

/// A name that follows one of these is being defined.
const KEYWORDS: &[&str] = &[
    "fn", "def", "function", "func", "fun", "class", "struct", "enum", "trait", "interface", "type", "const",
    "let", "var", "val", "static", "mod", "module", "namespace", "record", "union", "object", "impl",
    "define", "macro_rules", "mut",
];
const TYPE_KEYWORDS: &[&str] = &["class", "struct", "enum", "trait", "interface", "type", "union", "record"];
/// A line that starts with one of these uses its names, and defines none.
const STATEMENTS: &[&str] = &[
    "return", "await", "yield", "new", "throw", "raise", "if", "else", "elif", "while", "for", "in", "match",
    "switch", "case", "assert", "not", "and", "or", "with", "defer", "go", "import", "use", "from",
];
/// The extent of each definition takes a scan of the file, so a name that is assigned all over must be cut short.
const MAX_DEFINITIONS: usize = 200;

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether a name is being defined, from what is before and after it on its line.
pub(super) fn defines(before: &str, after: &str) -> bool {
    let lead = before.trim();
    let after = without_comment(after).trim_start();
    // `for` is no sure sign of a use, since `for (const item of` defines a name.
    let is_statement =
        names_in(lead).next().is_some_and(|first| STATEMENTS.contains(&first) && first != "for");
    if is_comment(before) || is_statement {
        return false;
    }
    follows_keyword(lead, after) || defines_without_keyword(lead, after)
}

/// `fn open`, `function* open`, `impl Read for Db`, `func (db *Db) Open(`.
fn follows_keyword(lead: &str, after: &str) -> bool {
    let keyword = lead.trim_end_matches(['*', '!', ' ']);
    let is_impl = lead.starts_with("impl") && (lead.ends_with(" for") || lead.ends_with('>'));
    let is_go_method = lead.starts_with("func (") && lead.ends_with(')') && after.starts_with(['(', '[']);
    is_impl
        || is_go_method
        || names_in(keyword)
            .next_back()
            .is_some_and(|last| KEYWORDS.contains(&last) && keyword.ends_with(last))
}

/// `public Db open(path) {`, `LIMIT = 5`, `name: string`, or `Db struct {` in a group of Go types.
fn defines_without_keyword(lead: &str, after: &str) -> bool {
    let has_only_modifiers = !lead.contains(['=', '(', '{', '"', '\'', '!', '|'])
        && !lead.ends_with(['.', ',', ':'])
        && !lead.starts_with("for ");
    // A call can end its line with a brace too, if it takes a callback or an object.
    let opens_body =
        after.ends_with('{') && !after.ends_with("=> {") && !after.contains("({") && !after.ends_with(", {");
    let is_function = after.starts_with(['(', '<'])
        && (opens_body || (!lead.is_empty() && (!after.ends_with(';') || after.contains("=>"))));
    let is_assigned = (after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>"))
        || (after.starts_with(':') && !after.starts_with("::"));
    has_only_modifiers
        && (is_function || is_assigned || after.starts_with("struct ") || after.starts_with("interface "))
}

/// The keyword with which a definition makes a type. None if it defines something else.
fn type_keyword<'t>(before: &'t str, after: &str) -> Option<&'t str> {
    let keyword = names_in(before).next_back().filter(|word| TYPE_KEYWORDS.contains(word))?;
    // Kotlin and C++ write `enum class Color`, and Python `class Color(Enum)`.
    let has_enum_base = after.starts_with('(')
        && names_in(after).any(|base| base.ends_with("Enum") || base.ends_with("Flag"));
    if has_enum_base || names_in(before).any(|word| word == "enum") { Some("enum") } else { Some(keyword) }
}

/// The name that a line defines, if that is among its first words.
fn defined_name(line: &str) -> Option<&str> {
    names_in(line).take(6).find(|word| {
        let at = word.as_ptr().addr() - line.as_ptr().addr();
        !KEYWORDS.contains(word)
            && !STATEMENTS.contains(word)
            && defines(&line[..at], &line[at + word.len()..])
    })
}

impl CodeFile<'_> {
    /// The lines on which a name is defined.
    pub(crate) fn definitions(&self, name: &str) -> Vec<usize> {
        self.uses(name)
            .filter(|(_, before, after)| defines(before, after))
            .map(|(line, ..)| line)
            .take(MAX_DEFINITIONS)
            .collect()
    }

    /// The lines on which a name is defined as a type, each with its keyword.
    pub(crate) fn type_definitions<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str)> {
        self.uses(name)
            .filter(|(_, before, after)| defines(before, after))
            .filter_map(|(line, before, after)| Some((line, type_keyword(before, after)?)))
    }

    /// The definition that starts on a line, with the comments and attributes above it.
    pub(crate) fn extent(&self, line: usize) -> Extent {
        let is_preamble = |number: &usize| {
            is_comment(self.line(*number))
                || ["@", "#[", "["].iter().any(|start| self.line(*number).trim_start().starts_with(start))
        };
        let first = (1..line).rev().take_while(is_preamble).last().unwrap_or(line);
        Extent { first, last: self.end_by_indentation(line).max(self.end_by_brackets(line).unwrap_or(line)) }
    }

    /// The last line before the first one that is indented no more than `start` and does not continue it.
    fn end_by_indentation(&self, start: usize) -> usize {
        let depth = indentation(self.line(start));
        let mut last = start;
        for number in start + 1..=self.line_count() {
            let line = self.line(number);
            let text = line.trim();
            if text.is_empty() {
                continue;
            }
            let continues = indentation(line) == depth
                && (text.starts_with([')', ']', '}', '{', '>']) || matches!(text, "where" | "end"));
            if indentation(line) > depth || continues {
                last = number;
            } else if !is_comment(line) {
                break;
            }
        }
        last
    }

    /// The line of the brace that closes the one at the end of `start`. Indentation alone ends too early if a long
    /// string or a label in the body stands further left than the definition.
    fn end_by_brackets(&self, start: usize) -> Option<usize> {
        if !without_comment(self.line(start)).ends_with('{') {
            return None;
        }
        let depth = indentation(self.line(start));
        (start + 1..=self.line_count()).find(|&number| {
            let line = self.line(number);
            indentation(line) == depth && line.trim_start().starts_with('}')
        })
    }

    /// The names that the file defines at its top level or as methods, to suggest one for a name that it lacks.
    pub(crate) fn defined_names(&self) -> impl Iterator<Item = &str> {
        let may_define = |line: &&str| {
            line.len() < 300 && (indentation(line) == 0 || (line.contains('(') && !line.contains(" = ")))
        };
        (1..=self.line_count()).map(|number| self.line(number)).filter(may_define).filter_map(defined_name)
    }
}
