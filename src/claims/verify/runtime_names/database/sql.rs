//! `CREATE`, `ALTER` and `DROP`, in a file of SQL or in the strings of source code.

use super::Schema;
use crate::claims::verify::runtime_names::code_text::{contains_any, first_word, is_word_character, strings};
use crate::code::{CodeFile, extension};

/// A source file with none of these has no such statement.
pub(super) const MARKS: &[&str] = &[" TABLE ", "create table ", "alter table "];
/// In a list of columns, these start something else.
const CONSTRAINTS: &[&str] =
    &["constraint", "primary", "foreign", "unique", "check", "index", "exclude", "fulltext", "like"];
/// Stands for a name that code puts in.
const COMPUTED: &str = "?";

/// Reads up to the byte `end`.
pub(super) fn read(file: &CodeFile, end: usize, schema: &mut Schema) {
    if extension(file.path) == "sql" {
        read_statements(&file.text[..end], schema);
    } else if contains_any(file.text.as_bytes(), MARKS) {
        for text in strings(file).take_while(|text| text.span.start < end) {
            if contains_any(text.content.as_bytes(), MARKS) {
                read_statements(text.content, schema);
            }
        }
    }
}

/// Names in lower case and without their schema, brackets, commas and semicolons.
fn tokens(sql: &str) -> Vec<String> {
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = sql;
    while let Some(first) = rest.chars().next() {
        let up_to =
            |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let mut length = first.len_utf8();
        match first {
            '-' if rest.starts_with("--") => length = up_to("\n", 2),
            '/' if rest.starts_with("/*") => length = up_to("*/", 2),
            '\'' => length = up_to("'", 1),
            '\\' if rest[1..].starts_with(['n', 't', 'r']) => length = 2,
            '(' | ')' | ',' | ';' => tokens.push(first.to_string()),
            '{' | '%' => tokens.push(COMPUTED.to_owned()),
            '.' => _ = tokens.pop_if(|schema| schema.starts_with(is_word_character)),
            _ if is_word_character(first) => {
                length = first_word(rest).len();
                tokens.push(rest[..length].to_lowercase());
            }
            _ => {}
        }
        rest = &rest[length..];
    }
    tokens
}

fn read_statements(sql: &str, schema: &mut Schema) {
    const MODIFIERS: &[&str] = &["or", "replace", "virtual", "unlogged", "materialized", "foreign"];
    let tokens = tokens(sql);
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    // Not every dialect ends a statement with a semicolon.
    let statements = tokens.chunk_by(|one, next| *one != ";" && *next != "create");
    for statement in statements {
        let starts_change =
            |pair: &[&str]| pair[0] == "create" || matches!(pair, ["alter" | "drop" | "rename", "table"]);
        let Some(start) = statement.windows(2).position(starts_change) else { continue };
        match (statement[start], skip(&statement[start + 1..], MODIFIERS)) {
            ("create", [kind @ ("table" | "view"), rest @ ..]) => {
                create(without_condition(rest), *kind == "view", schema)
            }
            ("alter", ["table", rest @ ..]) => alter(without_condition(rest), schema),
            ("drop", ["table", rest @ ..]) => {
                for part in parts(without_condition(rest)) {
                    schema.drop_table(part[0]);
                }
            }
            ("rename", ["table", old, "to", new, ..]) => schema.rename_table(old, new),
            _ => {}
        }
    }
}

fn skip<'t>(tokens: &'t [&'t str], words: &[&str]) -> &'t [&'t str] {
    &tokens[tokens.iter().take_while(|token| words.contains(token)).count()..]
}

fn without_condition<'t>(tokens: &'t [&'t str]) -> &'t [&'t str] {
    skip(tokens, &["if", "not", "exists", "only"])
}

/// What commas part, up to a closing bracket that was not opened. None is empty.
fn parts<'t>(tokens: &'t [&'t str]) -> Vec<&'t [&'t str]> {
    let mut parts = Vec::new();
    let (mut start, mut depth) = (0, 0);
    let mut end = tokens.len();
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            ")" | ";" => {
                end = at;
                break;
            }
            "," if depth == 0 => {
                parts.push(&tokens[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&tokens[start..end]);
    parts.retain(|part| !part.is_empty());
    parts
}

fn is_constraint(part: &[&str]) -> bool {
    // A column may be called `key`, and an index of MySQL is `KEY name (…)`.
    CONSTRAINTS.contains(&part[0])
        || matches!(part, ["key", "(", ..] | ["key", _, "(", _, "," | ")"] if !part[part.len() - 2].starts_with(char::is_numeric))
}

fn create(tokens: &[&str], is_view: bool, schema: &mut Schema) {
    match tokens {
        [COMPUTED, ..] => {}
        [table, "(", body @ ..] | [table, "using", _, "(", body @ ..] => {
            let count = |mark: &str| body.iter().filter(|token| **token == mark).count();
            let takes_others = ["like", "inherits", COMPUTED].iter().any(|word| body.contains(word));
            schema.declare(table).is_complete = count(")") > count("(") && !takes_others && !is_view;
            for part in parts(body).into_iter().filter(|part| !is_constraint(part)) {
                schema.add_column(table, part[0]);
            }
        }
        [table, "as" | "like" | "partition" | "with", ..] => schema.declare(table).is_complete = false,
        _ => {}
    }
}

fn alter(tokens: &[&str], schema: &mut Schema) {
    let (table, changes) = match tokens {
        [table, changes @ ..] if *table != COMPUTED && !changes.is_empty() => (*table, changes),
        _ => return schema.has_computed_changes = true,
    };
    for change in parts(changes) {
        let rest = without_condition(skip(&change[1..], &["column"]));
        match (change[0], rest) {
            ("add", [] | [COMPUTED | "(", ..]) => schema.has_computed_changes = true,
            ("add", [column, ..]) if !is_constraint(rest) => schema.add_column(table, column),
            ("drop", [column, ..]) if !is_constraint(rest) => schema.drop_column(table, column),
            ("rename", ["to" | "as", new, ..]) => schema.rename_table(table, new),
            ("rename", [old, "to", new, ..]) | ("change", [old, new, ..]) => {
                schema.rename_column(table, old, new)
            }
            _ => {}
        }
    }
}
