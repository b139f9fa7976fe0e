//! Where a name is defined, called and referred to, and how far a definition reaches.

use super::outline::{Call, Definition, DefinitionKind};
use super::{CodeFile, Extent};
use crate::util::identifier::{names_in, whole_names};

/// The extent of each definition may take a scan of the file, so a name that is assigned all over must be cut short.
const MAX_DEFINITIONS: usize = 200;

pub(super) fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl DefinitionKind {
    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Struct | Self::Interface | Self::Enum | Self::TypeAlias)
    }
}

impl Definition {
    /// Ruby's `save!` and `empty?` are looked for without their marks, which no name in prose has.
    pub(super) fn plain_name(&self) -> &str {
        self.name.trim_end_matches(['!', '?'])
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        self.plain_name() == name
    }
}

impl CodeFile<'_> {
    /// The definitions that a byte is in, from the innermost out.
    pub(crate) fn definitions_around(&self, offset: usize) -> impl Iterator<Item = &Definition> {
        let all = &self.outline().definitions;
        // They are in the order of the text, so what is around the byte is the last that starts before it, or owns that.
        let last = all.partition_point(|definition| definition.extent.start <= offset).checked_sub(1);
        let outwards = std::iter::successors(last, |&index| all[index].parent).map(|index| &all[index]);
        outwards.filter(move |definition| definition.extent.contains(&offset))
    }

    /// A name, and those that the file's imports give it: the `b` of `a as b` and of `{ a: b }`.
    pub(crate) fn local_names<'s>(&'s self, name: &'s str) -> Vec<&'s str> {
        let mut names = vec![name];
        for import in self.outline().imports.iter().filter(|import| import.names.iter().any(|it| it == name))
        {
            let text = &self.text[import.span.clone()];
            for at in whole_names(text, name) {
                let after = &text[at + name.len()..];
                let renamed = after.strip_prefix(" as ").or(after.strip_prefix(": "));
                names.extend(renamed.and_then(|rest| names_in(rest).next()).filter(|alias| *alias != name));
            }
        }
        names
    }

    /// Others import a default export under any name that they like.
    pub(crate) fn is_default_export(&self, name: &str) -> bool {
        self.uses_in_code(name).any(|(_, before, _)| {
            before.trim_start().starts_with("export default") || before.trim() == "module.exports ="
        })
    }

    pub(crate) fn calls_of<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Call> {
        let names = self.local_names(name);
        let calls = self.outline().calls.iter();
        calls.filter(move |call| names.contains(&self.text[call.name.clone()].trim_end_matches(['!', '?'])))
    }

    /// The bytes at which code has a name, but for where it defines, imports or exports it.
    pub(crate) fn references<'s>(&'s self, name: &'s str) -> impl Iterator<Item = usize> {
        let defining: Vec<usize> =
            self.definitions_of(name).map(|definition| definition.name_start).collect();
        let imports = &self.outline().imports;
        self.local_names(name).into_iter().flat_map(|name| self.offsets_in_code(name)).filter(move |at| {
            let import = imports[..imports.partition_point(|import| import.span.start <= *at)].last();
            let line = self.line(self.line_at(*at)).trim_start();
            let is_in_export_list = line.starts_with("export {") || line.starts_with("__all__");
            defining.binary_search(at).is_err()
                && !import.is_some_and(|import| import.span.contains(at))
                && !is_in_export_list
        })
    }

    /// The lines on which a name is defined. In settings and in an object, a key at the start of a line is defined too.
    pub(crate) fn definitions(&self, name: &str) -> Vec<usize> {
        let outlined = self.definitions_of(name).map(|definition| self.line_at(definition.name_start));
        let mut lines: Vec<usize> = outlined.take(MAX_DEFINITIONS).collect();
        if lines.is_empty() {
            let signs: &[char] = if self.outline().language.is_some() { &[':'] } else { &[':', '='] };
            let is_key = |before: &str, after: &str| {
                let after = after.trim_start_matches([' ', '"']);
                matches!(before.trim(), "" | "\"" | "export")
                    && after.starts_with(signs)
                    && !after.starts_with("::")
            };
            let keys = self.uses_in_code(name).filter(|(_, before, after)| is_key(before, after));
            lines.extend(keys.map(|(line, ..)| line).take(MAX_DEFINITIONS));
        }
        lines
    }

    /// The definition or the block that starts on a line, with the comments and annotations above it.
    pub(crate) fn extent(&self, line: usize) -> Extent {
        let on_line = self
            .line_starts()
            .get(line.wrapping_sub(1))
            .map_or(0..0, |&start| start..start + self.line(line).len());
        let defined =
            self.outline().definitions.iter().find(|definition| on_line.contains(&definition.name_start));
        let (start, last) = match defined {
            Some(definition) => {
                (self.line_at(definition.extent.start), self.line_at(definition.extent.end.saturating_sub(1)))
            }
            None => (line, self.end_by_indentation(line)),
        };
        let is_comment = |number: &usize| !self.line(*number).trim().is_empty() && !self.has_code_on(*number);
        Extent {
            first: (1..start).rev().take_while(is_comment).last().unwrap_or(start),
            last: last.max(line),
        }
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
            if indentation(line) > depth || continues || self.is_in_string(self.line_starts()[number - 1] - 1)
            {
                last = number;
            } else if self.has_code_on(number) {
                break;
            }
        }
        last
    }
}
