//! Compares a type as prose gives it with the type that code declares.

use crate::util::identifier::is_name_character;

/// Prose leaves these out: "returns `Db`" for `Promise<Db | null>`.
const WRAPPERS: &[&str] = &[
    "option", "optional", "null", "none", "nil", "undefined", "promise", "task", "future", "awaitable",
    "result", "error", "nullable", "mapped", "readonly", "final", "const", "mut",
];
const SYNONYMS: &[(&str, &str)] = &[("bool", "boolean"), ("str", "string"), ("integer", "int")];
const NUMBERS: &[&str] = &[
    "number", "int", "long", "short", "byte", "float", "double", "decimal", "bigdecimal", "biginteger",
    "bigint", "usize", "isize", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "int32",
    "int64", "uint", "uint32", "uint64", "float32", "float64",
];
const FRACTIONS: &[&str] = &["float", "double", "decimal", "bigdecimal", "f32", "f64", "float32", "float64"];
const OTHER_BUILT_IN: &[&str] =
    &["boolean", "string", "uuid", "date", "datetime", "instant", "localdate", "localdatetime", "duration"];

/// The names of a type in lower case, without their modules, and with a `[]` for each array.
fn words_of(written: &str) -> Vec<String> {
    let mut words = Vec::new();
    // The arrow of a function's type stands for itself, so that `() => Db` is not `Db`.
    let written = written.replace("=>", " arrow ").replace("->", " arrow ");
    let mut rest = written.as_str();
    while let Some(start) = rest.find(|it| is_name_character(it) || it == '[') {
        let is_lifetime = rest[..start].ends_with("&'");
        rest = &rest[start..];
        if let Some(after) = rest.strip_prefix('[') {
            if after.starts_with(']') {
                words.push("[]".to_owned());
            }
            rest = after;
            continue;
        }
        let (name, after) = rest.split_at(rest.find(|it| !is_name_character(it)).unwrap_or(rest.len()));
        let is_module = after.starts_with("::") || after.starts_with(['.', '\\']);
        if !is_module && !is_lifetime {
            let name = name.to_lowercase();
            let usual = SYNONYMS.iter().find(|(other, _)| *other == name);
            words.push(usual.map_or(name, |(_, usual)| (*usual).to_owned()));
        }
        rest = after;
    }
    words
}

fn without_wrappers(written: &str) -> Vec<String> {
    let mut words = words_of(written);
    words.retain(|word| !WRAPPERS.contains(&word.as_str()));
    words
}

pub(in crate::claims::verify) fn is_same_type(given: &str, declared: &str) -> bool {
    let given = words_of(given);
    !given.is_empty() && (given == words_of(declared) || given == without_wrappers(declared))
}

/// The one name that a type is made of, in lower case. None for a collection, a union or a function.
pub(super) fn only_name(written: &str) -> Option<String> {
    let [name] = <[String; 1]>::try_from(without_wrappers(written)).ok()?;
    if written.contains(['(', '{', '"', '\'']) { None } else { Some(name) }
}

pub(super) fn is_built_in(name: &str) -> bool {
    NUMBERS.contains(&name) || OTHER_BUILT_IN.contains(&name)
}

/// Whether prose may rightly call a declared type by another built-in name, as a settings file writes it.
pub(super) fn may_stand_for(given: &str, declared: &str) -> bool {
    let is_plain = NUMBERS.contains(&declared) || matches!(declared, "boolean" | "string");
    let is_number = NUMBERS.contains(&declared);
    match given {
        "number" | "int" | "float" | "string" if !is_plain => true,
        "number" => is_number,
        "int" => is_number && !FRACTIONS.contains(&declared),
        "float" => declared == "number" || FRACTIONS.contains(&declared),
        _ => false,
    }
}

/// Whether both are built-in types, and surely not the same one.
pub(in crate::claims::verify) fn is_other_built_in(given: &str, declared: &str) -> bool {
    let (Some(given), Some(declared)) = (only_name(given), only_name(declared)) else { return false };
    given != declared && is_built_in(&given) && is_built_in(&declared) && !may_stand_for(&given, &declared)
}
