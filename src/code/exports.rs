//! The names that a file offers to others.

use std::collections::HashSet;

use super::definitions::{is_comment, words};
use super::{CodeFile, extension, without_comment};

/// In the order of the text. None for a language that is not known.
pub(crate) fn exported_symbols(file: &CodeFile) -> Option<Vec<String>> {
    let of_line: for<'a> fn(&'a str, &'a str) -> Vec<&'a str> = match extension(file.path) {
        "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => script,
        "py" | "pyi" => python,
        "rs" => rust,
        "go" => go,
        "java" | "cs" => public_member,
        "c" | "h" => c,
        _ => return None,
    };
    let declared = file.assignments("__all__").next().filter(|_| extension(file.path).starts_with("py"));
    if let Some((line, _)) = declared {
        let list = file.onwards(line).split_once('=')?.1.split([']', ')']).next()?;
        return Some(list.lines().map(without_comment).flat_map(words).map(str::to_owned).collect());
    }
    let (mut seen, mut closing) = (HashSet::new(), None);
    let code = (1..=file.line_count()).filter(|&number| {
        let (line, was_open) = (file.line(number), closing);
        closing = match closing {
            Some("*/") => closing.filter(|_| !line.contains("*/")),
            Some(mark) => closing.filter(|_| line.matches(mark).count() % 2 == 0),
            None => left_open(line),
        };
        was_open.is_none() && !is_comment(line)
    });
    let names = code.flat_map(|number| of_line(without_comment(file.line(number)), file.onwards(number)));
    Some(names.filter(|name| seen.insert(*name)).map(str::to_owned).collect())
}

/// What closes the comment or the string that a line opens and leaves open.
fn left_open(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("/*") {
        return (!line.contains("*/")).then_some("*/");
    }
    // A lone backtick elsewhere is more likely in a string or a pattern.
    let opens_template =
        ["= `", "return `", "(`"].iter().any(|start| line.contains(start)) || line.trim() == "`";
    let marks = ["\"\"\"", "'''"].into_iter().chain(opens_template.then_some("`"));
    marks.into_iter().find(|mark| !is_comment(line) && line.matches(mark).count() % 2 == 1)
}

/// The further names of `const a = 1, b = f(c, d)`.
fn further_declared(line: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote) = (0, None);
    let commas = line.char_indices().filter(move |&(_, mark)| {
        match (quote, mark) {
            (Some(open), _) => quote = quote.filter(|_| open != mark),
            (_, '"' | '\'' | '`') => quote = Some(mark),
            (_, '(' | '[' | '{') => depth += 1,
            (_, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        mark == ',' && depth == 0 && quote.is_none()
    });
    commas.filter_map(|(at, _)| {
        let rest = line[at + 1..].trim_start();
        let name = words(rest).next()?;
        rest.strip_prefix(name)?.trim_start().starts_with('=').then_some(name)
    })
}

/// The names of `A, B` at the start of a text.
fn names_with_commas(text: &str) -> Vec<&str> {
    let is_name = |part: &&str| words(part).next() == Some(part.trim());
    let parts = text.split('=').next().unwrap_or(text).split(',');
    let whole = parts.clone().take_while(is_name).count();
    parts.take(whole + 1).filter_map(|part| words(part).next()).collect()
}

fn first_name<'a>(text: &'a str, keywords: &[&str]) -> Vec<&'a str> {
    words(text).find(|word| !keywords.contains(word)).into_iter().collect()
}

/// The names in `a, b as c` or `a, b: c`, up to the closing mark.
fn listed(text: &str, close: char) -> Vec<&str> {
    let items = text
        .split(close)
        .next()
        .unwrap_or_default()
        .lines()
        .map(without_comment)
        .flat_map(|line| line.split(','));
    items
        .filter(|item| !item.ends_with('*'))
        .filter_map(|item| words(item.split(": ").next()?).next_back())
        .collect()
}

fn script<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    const KEYWORDS: &[&str] = &[
        "export", "default", "declare", "abstract", "async", "function", "class", "const", "let", "var",
        "enum", "interface", "type", "namespace", "as",
    ];
    let line = line.trim_start();
    if ["export {", "export type {", "export const {", "module.exports = {"]
        .iter()
        .any(|start| line.starts_with(start))
    {
        return onwards.split_once('{').map_or(Vec::new(), |(_, list)| listed(list, '}'));
    }
    match line.trim_start_matches("module.").strip_prefix("exports.") {
        Some(rest) => first_name(rest, &[]),
        None if line.starts_with("export default") => {
            let is_named = words(line).any(|word| word == "function" || word == "class");
            let mut name = first_name(line.split(['(', '{']).next().unwrap_or(line), KEYWORDS)
                .into_iter()
                .filter(|name| is_named && *name != "extends");
            vec![name.next_back().unwrap_or("default")]
        }
        None if line.starts_with("export ") && !line.starts_with("export * from") => {
            let is_variable = matches!(words(line).nth(1), Some("const" | "let" | "var"));
            first_name(line, KEYWORDS)
                .into_iter()
                .chain(further_declared(line).filter(|_| is_variable))
                .collect()
        }
        None => Vec::new(),
    }
}

fn python<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    let is_definition = ["def ", "async def ", "class "].iter().any(|start| line.starts_with(start));
    let is_assignment = line.split_once('=').is_some_and(|(left, right)| {
        !right.starts_with('=')
            && !left.starts_with(char::is_whitespace)
            && left.split([':', ',']).next().is_some_and(|name| words(name).next() == Some(name.trim_end()))
    });
    let names =
        if is_definition { first_name(line, &["def", "async", "class"]) } else { names_with_commas(line) };
    names.into_iter().filter(|name| (is_definition || is_assignment) && !name.starts_with('_')).collect()
}

fn rust<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    const KINDS: &[&str] = &[
        "fn", "struct", "enum", "trait", "type", "const", "static", "mod", "union", "async", "unsafe",
        "extern",
    ];
    match line.trim_start().strip_prefix("pub ") {
        Some(rest) if rest.starts_with("use ") => listed(onwards, ';'),
        Some(rest) if words(rest).next().is_some_and(|kind| KINDS.contains(&kind)) => {
            first_name(rest, &[KINDS, &["mut", "C"]].concat())
        }
        _ => Vec::new(),
    }
}

fn go<'a>(line: &'a str, onwards: &'a str) -> Vec<&'a str> {
    let names = match line.split_once(' ') {
        Some(("const" | "var" | "type", "(")) => {
            let members = onwards.lines().skip(1).take_while(|line| !line.starts_with(')'));
            members
                .filter(|line| !line.starts_with("\t\t") && !is_comment(line))
                .filter_map(|line| words(line).next())
                .collect()
        }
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
fn declared(line: &str) -> Vec<&str> {
    let head = line.split(['(', '=', '{', ';', ':']).next().unwrap_or(line).trim_end();
    let head = if head.ends_with(['>', ']']) {
        head.rsplit_once(['<', '[']).map_or(head, |(name, _)| name)
    } else {
        head
    };
    let of_type = words(head)
        .skip_while(|word| !["class", "interface", "enum", "record", "struct"].contains(word))
        .nth(1);
    of_type.or(words(head).next_back()).into_iter().collect()
}

fn public_member<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    if line.trim_start().starts_with("public ") { declared(line) } else { Vec::new() }
}

fn c<'a>(line: &'a str, _: &'a str) -> Vec<&'a str> {
    let last_word = || words(line).next_back().into_iter().collect();
    match words(line).next() {
        _ if line.starts_with("#define") => first_name(line, &["define"]),
        _ if line.starts_with('}') && line.ends_with(';') => last_word(),
        _ if !line.starts_with(char::is_alphabetic) || line.starts_with("static ") || line.ends_with(':') => {
            Vec::new()
        }
        Some("typedef") if line.contains("(*") => {
            first_name(line.split_once("(*").map_or("", |(_, rest)| rest), &[])
        }
        Some("typedef") if line.ends_with(';') => last_word(),
        Some("typedef") => Vec::new(),
        _ if line.contains(['(', '=', ';']) => {
            words(line.split(['(', '=', '[', ';']).next().unwrap_or(line)).next_back().into_iter().collect()
        }
        Some("struct" | "enum" | "union") => declared(line),
        _ => Vec::new(),
    }
}
