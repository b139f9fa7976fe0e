//! The parameters of a function, as code or a document writes them.

use super::definitions::words;
use super::{CodeFile, extension, without_comment};
use crate::util::identifier::is_name_character;

#[derive(PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub is_optional: bool,
}

/// Splits at the commas that are outside all brackets, up to the bracket that closes the list.
fn items(list: &str) -> Option<Vec<&str>> {
    let (mut items, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, byte) in list.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b'>' if list[..at].ends_with(['-', '=']) => {}
            b')' | b',' if depth == 0 => {
                items.push(list[start..at].trim());
                start = at + 1;
                if byte == b')' {
                    return Some(items.into_iter().filter(|item| !item.is_empty()).collect());
                }
            }
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `list` starts after the opening bracket. None if an item is no parameter, such as a literal or a pattern.
pub(crate) fn parameters(list: &str, path: &str) -> Option<Vec<Parameter>> {
    let has_type_first =
        matches!(extension(path), "java" | "cs" | "c" | "h" | "cc" | "cpp" | "hpp" | "dart" | "php");
    let mut all = Vec::new();
    for item in items(list)?.into_iter().filter(|item| !matches!(*item, "*" | "/" | "void")) {
        let head = item.split([':', '=']).next()?.trim();
        let mut names = words(head)
            .filter(|word| !["mut", "private", "public", "protected", "readonly", "final"].contains(word));
        let name = if has_type_first || head.starts_with('&') { names.next_back() } else { names.next() }?;
        let is_plain = head.starts_with(|first| is_name_character(first) || "&*.@".contains(first))
            && !name.starts_with(|first: char| first.is_ascii_digit());
        if !is_plain || (head.contains(['.', '(']) && !head.contains([' ', '\t']) && !head.starts_with("..."))
        {
            return None;
        }
        if !matches!(name, "self" | "cls" | "this") {
            let is_optional = item.replace("=>", "").contains('=')
                || head.ends_with('?')
                || head.starts_with('*')
                || head.contains("...");
            all.push(Parameter { name: name.to_owned(), is_optional });
        }
    }
    Some(all)
}

impl CodeFile<'_> {
    /// The parameters of each function of that name, with its line. None where they cannot be told.
    pub(crate) fn signatures(&self, name: &str) -> Vec<(usize, Option<Vec<Parameter>>)> {
        let signature = |line: usize| {
            let text = self.onwards(line).lines().take(40).map(without_comment).collect::<Vec<_>>().join(" ");
            let after = &text[crate::util::identifier::whole_names(&text, name).next()? + name.len()..];
            let (between, list) = after.split_once('(')?;
            let is_arrow =
                matches!(between.replace(' ', "").as_str(), "=" | "=async" | "=function" | "=asyncfunction");
            (between.trim().is_empty()
                || is_arrow
                || (between.starts_with(['<', '[']) && between.ends_with(['>', ']'])))
            .then(|| (line, parameters(list, self.path)))
        };
        self.definitions(name).into_iter().filter_map(signature).collect()
    }
}
