//! Tables that classes declare: Django, SQLAlchemy, SQLModel, JPA, TypeORM and Entity Framework.

use super::Schema;
use crate::claims::verify::runtime_names::code_text::{contains_any, first_quoted, words_of};
use crate::code::outline::{Definition, DefinitionKind, Span};
use crate::code::{CodeFile, extension};
use crate::workspace::split;

/// A class that extends only these inherits no columns.
const PLAIN_BASES: &[&str] = &["Model", "Base", "SQLModel", "Serializable"];
/// A field with one of these is kept in no column of its own table.
const RELATIONS: &[&str] =
    &["relationship(", "Relationship(", "ManyToMany", "OneToMany", "Transient", "NotMapped", "Manager("];
/// A field with one of these is kept in a column with `_id` after its name.
const REFERENCES: &[&str] = &["models.ForeignKey", "OneToOneField", "ManyToOne"];

/// A source file with none of these has no model.
pub(super) fn marks(path: &str) -> &'static [&'static str] {
    match extension(path) {
        "py" => &["__tablename__", "= models.", "table=True"],
        "ts" | "java" | "kt" => &["@Entity"],
        "cs" => &["[Table("],
        _ => &[],
    }
}

pub(super) fn read(file: &CodeFile, schema: &mut Schema) {
    if !contains_any(file.text.as_bytes(), marks(file.path)) {
        return;
    }
    let definitions = &file.outline().definitions;
    for (position, class) in definitions.iter().enumerate() {
        if class.kind != DefinitionKind::Class
            || class.parent.is_some_and(|it| definitions[it].kind == DefinitionKind::Class)
        {
            continue;
        }
        let inside =
            definitions[position + 1..].iter().take_while(|it| class.extent.contains(&it.name_start));
        let fields: Vec<&Definition> =
            inside.filter(|it| it.parent == Some(position) && it.parameters.is_none()).collect();
        for name in table_names(file, class) {
            let table = schema.declare(&name);
            table.is_model = true;
            table.is_complete = class.supertypes.iter().all(|base| PLAIN_BASES.contains(&&**base))
                && !text(file, &class.extent).contains("Embedded");
            for column in fields.iter().flat_map(|field| column_names(file, field)) {
                schema.add_column(&name, &column);
            }
        }
    }
}

fn text<'f>(file: &'f CodeFile, span: &Span) -> &'f str {
    file.text.get(span.clone()).unwrap_or_default()
}

/// The string after a key, if it is on the same line.
fn setting<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    first_quoted(text.split_once(key)?.1.lines().next()?)
}

/// The name that a class gives its table, or those that its library makes. Empty if it is no model.
fn table_names(file: &CodeFile, class: &Definition) -> Vec<String> {
    let body = text(file, &class.extent);
    let annotations: String = class.annotations.iter().map(|span| text(file, span)).collect();
    let in_body = setting(body, "__tablename__").or(setting(body, "db_table"));
    if let Some(name) = in_body.or(setting(&annotations, "Table(")).or(setting(&annotations, "@Entity(")) {
        return vec![name.to_owned()];
    }
    let is_django_model = body.contains("= models.")
        && !body.contains("abstract = True")
        && !class.supertypes.contains(&"Migration".to_owned());
    if is_django_model {
        let app = split(split(file.path).0.trim_end_matches("/models")).1;
        vec![format!("{app}_{}", class.name), class.name.clone()]
    } else if annotations.contains("@Entity") || body.contains("table=True") {
        vec![words_of(&class.name).join("_"), class.name.clone()]
    } else {
        Vec::new()
    }
}

fn column_names(file: &CodeFile, field: &Definition) -> Vec<String> {
    let written = text(file, &field.extent);
    let has_any = |marks| contains_any(written.as_bytes(), marks);
    let is_column = match extension(file.path) {
        "py" => has_any(&["Column(", "column(", "models.", "Field("]) || field.declared_type.is_some(),
        "ts" | "js" => has_any(&["Column(", "ManyToOne"]),
        _ => !written.contains("static "),
    };
    if !is_column || field.kind == DefinitionKind::Class || has_any(RELATIONS) {
        return Vec::new();
    }
    let in_snake_case = words_of(&field.name).join("_");
    let mut names = vec![field.name.clone()];
    let renamed = ["db_column", "Column(name", "Column({ name", "Column(\"", "Column('", "_column(\""]
        .iter()
        .find_map(|key| {
            let start = written.find(key)? + key.trim_end_matches(['"', '\'']).len();
            first_quoted(&written[start..])
        });
    match renamed {
        Some(name) => names.push(name.to_owned()),
        None if has_any(REFERENCES) => names.push(format!("{in_snake_case}_id")),
        None if matches!(extension(file.path), "java" | "kt") => names.push(in_snake_case),
        None => {}
    }
    names
}
