//! The names that a file offers to others.

use std::collections::HashSet;

use super::comments::is_comment;
use super::{CodeFile, extension, without_comment};
use crate::util::identifier::names_in;

/// Finds the names that one line exports. It is given the line without its comment, and the text from the start of
/// that line on, for a list that goes over several lines.
type ExportsOfLine = for<'a> fn(&'a str, &'a str) -> Vec<&'a str>;

/// The exported names, in the order of the text. None for a language that is not known.
pub(crate) fn exported_symbols(file: &CodeFile) -> Option<Vec<String>> {
    let exports_of_line: ExportsOfLine = match extension(file.path) {
        "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => javascript_exports,
        "py" | "pyi" => python_exports,
        "rs" => rust_exports,
        "go" => go_exports,
        "java" | "cs" => public_members,
        "c" | "h" => c_exports,
        _ => return None,
    };
    // A Python module that has `__all__` exports those names and no others.
    if extension(file.path).starts_with("py")
        && let Some((line, _)) = file.assignments("__all__").next()
    {
        let list = file.text_from(line).split_once('=')?.1.split([']', ')']).next()?;
        return Some(list.lines().map(without_comment).flat_map(names_in).map(str::to_owned).collect());
    }
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    // Inside a comment or a string of several lines, the mark that will close it.
    let mut awaited = None;
    for number in 1..=file.line_count() {
        let line = file.line(number);
        if let Some(mark) = awaited {
            // A string's mark also opens one, so an even number of them leaves it open.
            let closes = if mark == "*/" { line.contains(mark) } else { line.matches(mark).count() % 2 == 1 };
            if closes {
                awaited = None;
            }
            continue;
        }
        awaited = left_open(line);
        if is_comment(line) {
            continue;
        }
        for name in exports_of_line(without_comment(line), file.text_from(number)) {
            if seen.insert(name) {
                names.push(name.to_owned());
            }
        }
    }
    Some(names)
}

/// What closes the comment or the string that a line opens and leaves open.
fn left_open(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("/*") {
        return if line.contains("*/") { None } else { Some("*/") };
    }
    if is_comment(line) {
        return None;
    }
    let is_unpaired = |mark: &str| line.matches(mark).count() % 2 == 1;
    if let Some(mark) = ["\"\"\"", "'''"].into_iter().find(|mark| is_unpaired(mark)) {
        return Some(mark);
    }
    // A lone backtick anywhere else is more likely inside a string or a pattern.
    let opens_template =
        ["= `", "return `", "(`"].iter().any(|start| line.contains(start)) || line.trim() == "`";
    if opens_template && is_unpaired("`") { Some("`") } else { None }
}

/// The names after the first in `const a = 1, b = f(c, d)`.
fn further_variables(line: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut depth = 0;
    let mut open_quote = None;
    for (at, mark) in line.char_indices() {
        if let Some(open) = open_quote {
            if mark == open {
                open_quote = None;
            }
            continue;
        }
        match mark {
            '"' | '\'' | '`' => open_quote = Some(mark),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                let rest = line[at + 1..].trim_start();
                if let Some(name) = names_in(rest).next()
                    && rest.strip_prefix(name).is_some_and(|after| after.trim_start().starts_with('='))
                {
                    names.push(name);
                }
            }
            _ => {}
        }
    }
    names
}

/// The names of `A, B` at the start of a text.
fn names_with_commas(text: &str) -> Vec<&str> {
    let is_name = |part: &&str| names_in(part).next() == Some(part.trim());
    let parts = text.split('=').next().unwrap_or(text).split(',');
    // The last name may have a type after it, as in `A, B int`.
    let whole = parts.clone().take_while(is_name).count();
    parts.take(whole + 1).filter_map(|part| names_in(part).next()).collect()
}

/// The first word that is none of the keywords, as a list of one name or none.
fn first_name<'a>(text: &'a str, keywords: &[&str]) -> Vec<&'a str> {
    names_in(text).find(|word| !keywords.contains(word)).into_iter().collect()
}

/// The names in `a, b as c` or `a, b: c`, up to the closing mark.
fn names_in_list(text: &str, close: char) -> Vec<&str> {
    let items = text
        .split(close)
        .next()
        .unwrap_or_default()
        .lines()
        .map(without_comment)
        .flat_map(|line| line.split(','));
    items
        .filter(|item| !item.ends_with('*'))
        .filter_map(|item| names_in(item.split(": ").next()?).next_back())
        .collect()
}

fn javascript_exports<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    const KEYWORDS: &[&str] = &[
        "export", "default", "declare", "abstract", "async", "function", "class", "const", "let", "var",
        "enum", "interface", "type", "namespace", "as",
    ];
    let line = line.trim_start();
    if ["export {", "export type {", "export const {", "module.exports = {"]
        .iter()
        .any(|start| line.starts_with(start))
    {
        return onwards.split_once('{').map_or(Vec::new(), |(_, list)| names_in_list(list, '}'));
    }
    if let Some(rest) = line.trim_start_matches("module.").strip_prefix("exports.") {
        return first_name(rest, &[]);
    }
    if line.starts_with("export default") {
        let can_have_name = names_in(line).any(|word| word == "function" || word == "class");
        let head = line.split(['(', '{']).next().unwrap_or(line);
        return match first_name(head, KEYWORDS)[..] {
            // `export default class extends Base` has no name of its own.
            [name] if can_have_name && name != "extends" => vec![name],
            _ => vec!["default"],
        };
    }
    if !line.starts_with("export ") || line.starts_with("export * from") {
        return Vec::new();
    }
    let mut names = first_name(line, KEYWORDS);
    if matches!(names_in(line).nth(1), Some("const" | "let" | "var")) {
        names.extend(further_variables(line));
    }
    names
}

/// In Python, what is defined at the top level and does not start with `_`.
fn python_exports<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    let is_definition = ["def ", "async def ", "class "].iter().any(|start| line.starts_with(start));
    let is_assignment = line.split_once('=').is_some_and(|(left, right)| {
        !right.starts_with('=')
            && !left.starts_with(char::is_whitespace)
            && left
                .split([':', ','])
                .next()
                .is_some_and(|name| names_in(name).next() == Some(name.trim_end()))
    });
    let mut names = if is_definition {
        first_name(line, &["def", "async", "class"])
    } else if is_assignment {
        names_with_commas(line)
    } else {
        Vec::new()
    };
    names.retain(|name| !name.starts_with('_'));
    names
}

fn rust_exports<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    const KINDS: &[&str] = &[
        "fn", "struct", "enum", "trait", "type", "const", "static", "mod", "union", "async", "unsafe",
        "extern",
    ];
    match line.trim_start().strip_prefix("pub ") {
        Some(rest) if rest.starts_with("use ") => names_in_list(onwards, ';'),
        Some(rest) if names_in(rest).next().is_some_and(|kind| KINDS.contains(&kind)) => {
            first_name(rest, &[KINDS, &["mut", "C"]].concat())
        }
        _ => Vec::new(),
    }
}

/// In Go, what is declared at the top level and starts with a capital letter.
fn go_exports<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    let names = match line.split_once(' ') {
        // A group in brackets has one declaration on each line that is indented once.
        Some(("const" | "var" | "type", "(")) => {
            let members = onwards.lines().skip(1).take_while(|line| !line.starts_with(')'));
            members
                .filter(|line| !line.starts_with("\t\t") && !is_comment(line))
                .filter_map(|line| names_in(line).next())
                .collect()
        }
        // A method has its receiver before its name.
        Some(("func", rest)) if rest.starts_with('(') => {
            first_name(rest.split_once(')').map_or("", |(_, rest)| rest), &[])
        }
        Some(("const" | "var", rest)) => names_with_commas(rest),
        Some(("func" | "type", rest)) => first_name(rest, &[]),
        _ => Vec::new(),
    };
    names.into_iter().filter(|name| name.starts_with(char::is_uppercase)).collect()
}

/// The name before the first bracket or sign of a declaration.
fn declared_name(line: &str) -> Vec<&str> {
    let head = line.split(['(', '=', '{', ';', ':']).next().unwrap_or(line).trim_end();
    // Type parameters and the brackets of an array follow the name.
    let head = if head.ends_with(['>', ']']) {
        head.rsplit_once(['<', '[']).map_or(head, |(name, _)| name)
    } else {
        head
    };
    let of_type = names_in(head)
        .skip_while(|word| !["class", "interface", "enum", "record", "struct"].contains(word))
        .nth(1);
    of_type.or(names_in(head).next_back()).into_iter().collect()
}

/// In Java and C#, what is declared `public`.
fn public_members<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    if line.trim_start().starts_with("public ") { declared_name(line) } else { Vec::new() }
}

/// In C, everything at the top level that is not `static`.
fn c_exports<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    let last_word = |text: &'a str| Vec::from_iter(names_in(text).next_back());
    if line.starts_with("#define") {
        return first_name(line, &["define"]);
    }
    // The end of `typedef struct { ... } Name;`.
    if line.starts_with('}') && line.ends_with(';') {
        return last_word(line);
    }
    let is_label = line.ends_with(':');
    if !line.starts_with(char::is_alphabetic) || line.starts_with("static ") || is_label {
        return Vec::new();
    }
    let first_word = names_in(line).next();
    if first_word == Some("typedef") {
        // A pointer to a function has its name in the middle: `typedef int (*Name)(void);`.
        if let Some((_, rest)) = line.split_once("(*") {
            return first_name(rest, &[]);
        }
        return if line.ends_with(';') { last_word(line) } else { Vec::new() };
    }
    if line.contains(['(', '=', ';']) {
        return last_word(line.split(['(', '=', '[', ';']).next().unwrap_or(line));
    }
    if matches!(first_word, Some("struct" | "enum" | "union")) { declared_name(line) } else { Vec::new() }
}
