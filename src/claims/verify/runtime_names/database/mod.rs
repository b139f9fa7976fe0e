//! Whether the project's database has a table or a column.

mod builders;
mod models;
mod schema;
mod sql;

pub(super) use self::schema::Schema;
use self::schema::Table;
use super::code_text::{contains_any, is_test_or_sample};
use super::{Evidence, Missing, is_spelt_in_code};
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::statement::RuntimeNameClaim;
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::search::Purpose;
use crate::code::{CodeFile, extension, is_source};
use crate::util::identifier::letters_and_digits;
use crate::util::memo::Recent;
use crate::util::sort::Sort;
use crate::util::suggest::nearest;
use crate::util::wording::{quoted, quoted_path};

/// All documents have the same schema, unless the project is too large for a search to cover it.
const KEPT_SCHEMAS: usize = 8;
/// Databases and libraries add these columns by themselves.
const IMPLICIT_COLUMNS: &[&str] = &["id", "rowid"];
/// Libraries make the tables that start so.
const LIBRARY_TABLES: &[&str] = &[
    "pg_", "sqlite_", "information_schema", "schema_migrations", "django_", "auth_", "alembic_", "_prisma",
    "knex_", "flyway_", "goose_", "_sqlx", "__", "active_storage", "ar_internal", "AspNet",
];
/// How the part of a migration starts that undoes it.
const UNDOING: &[&str] = &[
    "-- +goose Down", "-- +migrate Down", "-- migrate:down", "def downgrade", "def down", "def self.down",
    "function down", "async down", "exports.down", "const down", "void Down",
];

fn schema<'v>(verifier: &'v Verifier) -> Result<&'v Schema, Unread> {
    let cache = &verifier.runtime_names.schema;
    if let Some(schema) = cache.get() {
        return Ok(schema);
    }
    let may_declare = |path: &str, bytes: &[u8]| {
        let is_marked = matches!(extension(path), "sql" | "prisma")
            || (is_source(path)
                && [sql::MARKS, builders::marks(path), models::marks(path)]
                    .iter()
                    .any(|it| contains_any(bytes, it)));
        is_marked && !is_test_or_sample(path) && !path.ends_with("down.sql")
    };
    let files = verifier.search.files_for(Purpose::DeclaresTables, &may_declare)?;
    let mut files: Vec<_> =
        files.iter().map(|file| ((!is_migration(file.path), with_padded_numbers(file.path)), file)).collect();
    // Migrations run in the order of their numbers. What other files declare holds whatever those have dropped.
    files.order_by(|(one, _), (other, _)| one.cmp(other));
    let paths: Vec<&str> = files.iter().map(|(_, file)| file.path).collect();
    let recent = verifier.project.memo().get_or_init("schemas", "", || Recent::new(KEPT_SCHEMAS));
    let schema =
        recent.get_or_init(&paths.join("\0"), 1, || read_schema(files.iter().map(|(_, file)| &***file)));
    Ok(cache.get_or_init(|| schema))
}

fn read_schema<'f>(files: impl Iterator<Item = &'f CodeFile<'f>>) -> Schema {
    let mut schema = Schema::default();
    for file in files {
        schema.start_file(file.path, is_migration(file.path));
        let end = end_of_changes(file);
        sql::read(file, end, &mut schema);
        builders::read(file, end, &mut schema);
        models::read(file, &mut schema);
    }
    schema
}

/// The evidence outlives the schema, so it has the listing's copy of the path.
fn declared_in<'a>(verifier: &Verifier<'a>, path: &str) -> Evidence<'a> {
    verifier.project.listing.listed(path).map_or(Evidence::NoClaim, Evidence::Declared)
}

fn is_migration(path: &str) -> bool {
    let path = path.to_lowercase();
    ["migrat", "alembic/", "drizzle/"].iter().any(|part| path.contains(part))
}

/// So that `V2` comes before `V10`.
fn with_padded_numbers(path: &str) -> String {
    let runs = path.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit());
    let padded = runs.map(|run| {
        let text = String::from_utf8_lossy(run);
        if run[0].is_ascii_digit() { format!("{text:0>20}") } else { text.into_owned() }
    });
    padded.collect()
}

fn end_of_changes(file: &CodeFile) -> usize {
    let undoing = UNDOING.iter().filter_map(|start| file.text.find(start)).min();
    match undoing {
        Some(start) if is_migration(file.path) || extension(file.path) == "sql" => start,
        _ => file.text.len(),
    }
}

pub(super) fn of_table<'a>(verifier: &Verifier<'a>, name: &str) -> Result<Evidence<'a>, Unread> {
    let schema = schema(verifier)?;
    if let Some(table) = schema.table(name) {
        return Ok(declared_in(verifier, &table.file));
    }

    let is_dropped = schema.has_dropped(name);
    if !is_dropped && may_be_other_table(verifier, schema, name)? {
        return Ok(Evidence::NoClaim);
    }
    if LIBRARY_TABLES.iter().any(|start| name.starts_with(start)) {
        return Ok(Evidence::Unclear(ReasonCode::LibrarySymbol));
    }
    // A guide also shows its reader's tables, and a plain word may name a table of any other kind.
    let is_of_own_database = verifier.extracted.genre == Genre::Internal && name.contains('_');
    Ok(Evidence::Missing(Missing {
        message: if is_dropped {
            format!("a migration drops or renames the table {}", quoted(name))
        } else {
            format!("the schema has no table {}", quoted(name))
        },
        near: nearest(name, schema.tables().map(|(name, _)| name)).map(str::to_owned),
        is_tied_to_project: is_dropped || is_of_own_database,
    }))
}

/// For a name that the schema lacks. Code calls many things a table, and libraries derive one's name from a model's.
fn may_be_other_table(verifier: &Verifier, schema: &Schema, name: &str) -> Result<bool, Unread> {
    let stem = |name: &str| letters_and_digits(name).trim_end_matches(['s', 'e', 'i', 'y']).to_owned();
    let own_stem = stem(name);
    Ok(schema.tables().next().is_none()
        || schema.tables().any(|(other, table)| table.is_model && stem(other) == own_stem)
        || is_spelt_in_code(verifier, name)?)
}

pub(super) fn of_column<'a>(
    verifier: &Verifier<'a>,
    claim: &RuntimeNameClaim,
    table_name: Option<&str>,
) -> Result<Evidence<'a>, Unread> {
    let name = &*claim.name.value;
    // `a.b` is usually no column, and is not worth reading a project for that has no sign of a database.
    if !claim.is_explicit && !may_have_database(verifier) {
        return Ok(Evidence::NoClaim);
    }
    let schema = schema(verifier)?;
    let Some(table_name) = table_name else { return of_any_table(verifier, schema, name) };
    let Some(table) = schema.table(table_name) else { return Ok(Evidence::NoClaim) };
    if let Some(file) = table.file_of_column(name) {
        return Ok(declared_in(verifier, file));
    }
    if may_have_column(verifier, schema, table, claim)? {
        return Ok(Evidence::Unclear(ReasonCode::MaybeBuiltAtRunTime));
    }
    Ok(Evidence::Missing(Missing {
        message: format!(
            "the table {}, in {}, has no column {}",
            quoted(table_name),
            quoted_path(&table.file),
            quoted(name)
        ),
        near: nearest(name, table.column_names()).map(str::to_owned),
        is_tied_to_project: true,
    }))
}

fn may_have_database(verifier: &Verifier) -> bool {
    let project = verifier.project;
    project.has_extension("sql")
        || ["schema", "models", "migrations", "db", "database"]
            .iter()
            .any(|name| project.listing.named_like(name).next().is_some())
}

fn may_have_column(
    verifier: &Verifier,
    schema: &Schema,
    table: &Table,
    claim: &RuntimeNameClaim,
) -> Result<bool, Unread> {
    let name = &*claim.name.value;
    // A model's field is often spelt otherwise than its column.
    let letters = letters_and_digits(name);
    let is_other_spelling =
        table.is_model && table.column_names().any(|other| letters_and_digits(other) == letters);
    if is_other_spelling || (IMPLICIT_COLUMNS.contains(&name) && (table.is_model || name == "rowid")) {
        return Ok(true);
    }
    if table.has_dropped(name) {
        return Ok(false);
    }
    // Without the word "column", `orders.total` may as well be a member of a variable.
    let is_of_other_table = schema.tables().any(|(_, other)| other.file_of_column(name).is_some());
    let may_be_member = !claim.is_explicit && !is_of_other_table;
    let is_unsure = !table.is_complete || schema.has_computed_changes || may_be_member;
    Ok(is_unsure && is_spelt_in_code(verifier, name)?)
}

fn of_any_table<'a>(verifier: &Verifier<'a>, schema: &Schema, name: &str) -> Result<Evidence<'a>, Unread> {
    if let Some(file) = schema.tables().find_map(|(_, table)| table.file_of_column(name)) {
        return Ok(declared_in(verifier, file));
    }
    // A column with a plain word for a name is as likely one of a report or of a screen.
    if schema.tables().next().is_none() || !name.contains('_') || is_spelt_in_code(verifier, name)? {
        return Ok(Evidence::NoClaim);
    }
    Ok(Evidence::Missing(Missing {
        message: format!("no table of the schema has a column {}", quoted(name)),
        near: nearest(name, schema.tables().flat_map(|(_, table)| table.column_names())).map(str::to_owned),
        is_tied_to_project: false,
    }))
}
