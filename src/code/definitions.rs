//! Where a name is defined, and how far its definition reaches.

use super::{CodeFile, Extent, without_comment};
use crate::util::identifier::is_name_character;

const KEYWORDS: &[&str] = &[
    "fn", "def", "function", "func", "fun", "class", "struct", "enum", "trait", "interface", "type", "const",
    "let", "var", "val", "static", "mod", "module", "namespace", "record", "union", "object", "impl",
    "define", "macro_rules", "mut",
];
const STATEMENTS: &[&str] = &[
    "return", "await", "yield", "new", "throw", "raise", "if", "else", "elif", "while", "for", "in", "match",
    "switch", "case", "assert", "not", "and", "or", "with", "defer", "go", "import", "use", "from",
];
const MAX_DEFINITIONS: usize = 200;

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|character| !is_name_character(character)).filter(|word| !word.is_empty())
}

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub(super) fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "*/", "# "].iter().any(|start| line.trim_start().starts_with(start))
        || line.trim() == "*"
}

/// Whether a name is being defined, from what is before and after it on its line.
pub(super) fn defines(before: &str, after: &str) -> bool {
    let (lead, after) = (before.trim(), without_comment(after).trim_start());
    if is_comment(before)
        || words(lead).next().is_some_and(|first| STATEMENTS.contains(&first) && first != "for")
    {
        return false;
    }
    let keyword = lead.trim_end_matches(['*', '!', ' ']);
    let is_impl = lead.starts_with("impl") && (lead.ends_with(" for") || lead.ends_with('>'));
    let is_go_method = lead.starts_with("func (") && lead.ends_with(')') && after.starts_with(['(', '[']);
    if is_impl
        || is_go_method
        || words(keyword).next_back().is_some_and(|last| KEYWORDS.contains(&last) && keyword.ends_with(last))
    {
        return true;
    }
    let has_only_modifiers = !lead.contains(['=', '(', '{', '"', '\'', '!', '|'])
        && !lead.ends_with(['.', ',', ':'])
        && !lead.starts_with("for ");
    let opens_body =
        after.ends_with('{') && !after.ends_with("=> {") && !after.contains("({") && !after.ends_with(", {");
    let is_function = after.starts_with(['(', '<'])
        && (opens_body || (!lead.is_empty() && (!after.ends_with(';') || after.contains("=>"))));
    let is_assigned = (after.starts_with('=') && !after.starts_with("==") && !after.starts_with("=>"))
        || (after.starts_with(':') && !after.starts_with("::"));
    has_only_modifiers
        && (is_function || is_assigned || after.starts_with("struct ") || after.starts_with("interface "))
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

    /// Those on which it is defined as a type, each with its keyword.
    pub(crate) fn type_definitions<'s>(&'s self, name: &'s str) -> impl Iterator<Item = (usize, &'s str)> {
        self.uses(name).filter(|(_, before, after)| defines(before, after)).filter_map(
            |(line, before, after)| {
                let is_enum = words(before).any(|word| word == "enum")
                    || (after.starts_with('(')
                        && words(after).any(|base| base.ends_with("Enum") || base.ends_with("Flag")));
                let keyword = words(before).next_back().filter(|word| {
                    ["class", "struct", "enum", "trait", "interface", "type", "union", "record"]
                        .contains(word)
                })?;
                Some((line, if is_enum { "enum" } else { keyword }))
            },
        )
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

    fn end_by_indentation(&self, start: usize) -> usize {
        let (depth, mut last) = (indentation(self.line(start)), start);
        for number in (start + 1..=self.line_count()).filter(|&number| !self.line(number).trim().is_empty()) {
            let (line, text) = (self.line(number), self.line(number).trim());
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

    /// For a body in which a long string or a label stands further left than its definition.
    fn end_by_brackets(&self, start: usize) -> Option<usize> {
        let depth = indentation(self.line(start));
        let closes = |&number: &usize| {
            indentation(self.line(number)) == depth && self.line(number).trim_start().starts_with('}')
        };
        without_comment(self.line(start))
            .ends_with('{')
            .then(|| (start + 1..=self.line_count()).find(closes))?
    }

    /// The names that the file defines, to suggest one for a name that it lacks.
    pub(crate) fn defined_names(&self) -> impl Iterator<Item = &str> {
        (1..=self.line_count())
            .map(|number| self.line(number))
            .filter(|line| {
                line.len() < 300 && (indentation(line) == 0 || line.contains('(') && !line.contains(" = "))
            })
            .filter_map(|line| {
                words(line).take(6).find(|word| {
                    let at = word.as_ptr() as usize - line.as_ptr() as usize;
                    !KEYWORDS.contains(word)
                        && !STATEMENTS.contains(word)
                        && defines(&line[..at], &line[at + word.len()..])
                })
            })
    }
}
