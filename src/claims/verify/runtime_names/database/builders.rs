//! Schemas that code builds with one column to a line: Rails, Ecto, Alembic, Laravel, Knex, Drizzle, Entity Framework
//! and Prisma.

use super::Schema;
use crate::claims::verify::runtime_names::code_text::{
    contains_any, first_name, first_quoted, first_word, indentation, inside_bracket, is_in_comment,
    last_word, places, text_after,
};
use crate::code::{CodeFile, extension};

/// Calls whose first argument is a table, and whose block has its columns.
const OPENING: &[&str] = &[
    "create_table", "change_table", "createTable", "alterTable", "CreateTable", "pgTable", "sqliteTable",
    "mysqlTable", "defineTable", "Schema::create", "Schema::table", "create table", "alter table",
    "batch_alter_table", "Table",
];
/// What a block can have besides columns.
const NOT_COLUMNS: &[&str] = &["index", "unique", "primary", "foreign", "check", "constraint", "comment"];

/// A source file with none of these builds no schema.
pub(super) fn marks(path: &str) -> &'static [&'static str] {
    match extension(path) {
        "ts" | "js" | "mjs" | "cjs" => &["Table("],
        "py" => &["Table(", "_table(", "_column("],
        "rb" => &["_table", "_column", "add_reference"],
        "ex" | "exs" => &[" table(:"],
        "php" => &["Schema::"],
        "cs" => &["CreateTable(", "migrationBuilder"],
        _ => &[],
    }
}

/// Reads up to the byte `end`.
pub(super) fn read(file: &CodeFile, end: usize, schema: &mut Schema) {
    if extension(file.path) == "prisma" {
        return read_prisma(file, schema);
    }
    if !contains_any(file.text.as_bytes(), marks(file.path)) {
        return;
    }
    // The table whose block is being read, with the indentation of its first line.
    let mut open: Option<(&str, usize)> = None;
    let mut line_start = 0;
    for line in file.text[..end].split_inclusive('\n') {
        let start = line_start + indentation(line);
        line_start += line.len();
        if line.trim().len() <= 1 || is_in_comment(file, start) {
            continue;
        }
        let text = text_after(&file.text, start);
        open = open.filter(|(_, depth)| indentation(line) > *depth);
        if let Some((table, is_whole)) = opened_table(file, text) {
            schema.declare(table).is_complete = is_whole;
            schema.declare(table).is_model |= extension(file.path) != "py";
            open = Some((table, indentation(line)));
            // A small table of Drizzle fits on one line.
            for field in line.split_once('{').map_or("", |(_, fields)| fields).split("),") {
                read_column(table, field.trim(), schema);
            }
        } else if let Some((table, _)) = open {
            read_column(table, line.trim(), schema);
        } else {
            read_change(text, schema);
        }
    }
}

/// The table that the first line of a text opens, and whether its block is sure to have all its columns.
fn opened_table<'t>(file: &CodeFile, text: &'t str) -> Option<(&'t str, bool)> {
    let line = text.lines().next()?;
    let (call, at) = OPENING.iter().find_map(|call| Some((*call, places(line, call).next()?)))?;
    let arguments = text[at + call.len()..].trim_start_matches('(').trim_start().trim_start_matches("name:");
    // Libraries for terminals have a `Table` too.
    if call == "Table" && !arguments.contains("Column(") {
        return None;
    }
    let is_whole =
        matches!(call, "pgTable" | "sqliteTable" | "mysqlTable") || file.path.ends_with("schema.rb");
    Some((first_name(arguments)?, is_whole))
}

/// `t.string "name"`, `add :name`, `sa.Column("name")`, `$table->string('name')`, `name: text('name')`.
fn read_column(table: &str, line: &str, schema: &mut Schema) {
    let key = first_word(line);
    if line.starts_with("...") || line.contains("timestamps") {
        schema.declare(table).is_complete = false;
    }
    let arguments_start = [line.find(['(', '"', '\'']), line.find(" :")].into_iter().flatten().min();
    let (head, arguments) = line.split_at(arguments_start.unwrap_or(line.len()));
    let call = last_word(head.trim_end()).to_lowercase();
    if NOT_COLUMNS.iter().any(|word| call.contains(word)) && call != "foreignid" {
        return;
    }
    let is_field = line[key.len()..].starts_with(": ") && arguments.starts_with('(') && key != "columns";
    if is_field || line.contains("= table.Column") {
        schema.add_column(table, key);
    }
    let Some(name) = first_name(arguments).or(first_name(arguments.trim_start_matches("(sa.Column"))) else {
        return;
    };
    match &*call {
        "references" | "belongs_to" if key == "t" && !arguments.starts_with('(') => {
            schema.add_column(table, &format!("{name}_id"))
        }
        "remove" | "dropcolumn" | "drop_column" => schema.drop_column(table, name),
        "rename" | "renamecolumn" => {
            if let Some(new) = arguments.split(',').nth(1).and_then(first_name) {
                schema.rename_column(table, name, new);
            }
        }
        _ if !line.starts_with('.')
            && !head.trim_end().ends_with([':', '='])
            && !call.starts_with("drop") =>
        {
            schema.add_column(table, name)
        }
        _ => {}
    }
}

/// `add_column :orders, :total`, `op.drop_table("orders")`, `AddColumn<int>(name: "Total", table: "Orders")`.
fn read_change(text: &str, schema: &mut Schema) {
    let head = text.split(['(', '<', ' ']).find(|word| *word != "await").unwrap_or_default();
    let call = last_word(head).to_lowercase().replace('_', "");
    let Some((_, rest)) = text.split_once(head) else { return };
    let line = rest.lines().next().unwrap_or_default();
    let arguments = match rest.find('(') {
        Some(bracket) if rest.starts_with(['(', '<']) => inside_bracket(&rest[bracket..]),
        _ => line,
    };
    let keyed = |key: &str| first_quoted(arguments.split_once(key)?.1);
    let positional =
        |at: usize| arguments.split(',').nth(at).and_then(|it| first_name(it).or(first_quoted(it)));
    let (table, column) = match keyed("table:") {
        Some(table) => (Some(table), keyed("name:")),
        None => (positional(0), positional(1)),
    };
    let new_name = keyed("newName:").or(keyed("new_column_name"));
    match (&*call, table, column) {
        ("addcolumn", Some(table), Some(column)) => schema.add_column(table, column),
        ("addcolumn", ..) => schema.has_computed_changes = true,
        ("addreference", Some(table), Some(name)) => schema.add_column(table, &format!("{name}_id")),
        ("removecolumn" | "dropcolumn", Some(table), Some(column)) => schema.drop_column(table, column),
        ("renamecolumn" | "altercolumn", Some(table), Some(old)) => {
            if let Some(new) = if call == "renamecolumn" { new_name.or(positional(2)) } else { new_name } {
                schema.rename_column(table, old, new);
            }
        }
        ("droptable", Some(table), _) => schema.drop_table(table),
        ("renametable", Some(old), Some(new)) => schema.rename_table(old, new),
        _ => {}
    }
}

/// A model and its fields are known by their own names, and by those that `@map` gives them.
fn read_prisma(file: &CodeFile, schema: &mut Schema) {
    let mut names = Vec::new();
    let mut columns: Vec<&str> = Vec::new();
    for line in file.text.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let mapped = line.split_once("@map(").and_then(|(_, rest)| first_quoted(rest));
        if let Some(rest) = line.strip_prefix("model ") {
            names = vec![first_word(rest.trim_start())];
            columns.clear();
        } else if line.starts_with("@@") {
            names.extend(mapped.filter(|_| names.len() == 1));
        } else if line.starts_with('}') {
            for name in names.drain(..) {
                let table = schema.declare(name);
                (table.is_complete, table.is_model) = (true, true);
                for column in &columns {
                    schema.add_column(name, column);
                }
            }
        } else if !line.is_empty() && !line.contains("@relation") {
            columns.extend(mapped.into_iter().chain([first_word(line)]));
        }
    }
}
