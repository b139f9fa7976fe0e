//! Adds to and removes from a JSON document, and leaves every other byte of it as it is.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

type Place = Range<usize>;

fn place_of(text: &str, part: &RawValue) -> Place {
    let start = part.get().as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.get().len()
}

/// Where the value at some keys is.
fn find(text: &str, keys: &[&str]) -> Option<Place> {
    let root: &RawValue = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let found = keys.iter().try_fold(root, |outer, key| {
        serde_json::from_str::<BTreeMap<String, &RawValue>>(outer.get()).ok()?.get(*key).copied()
    });
    found.map(|found| place_of(text, found))
}

/// The innermost value on the way to some keys that is there, and how many of the keys lead to it.
fn find_innermost(text: &str, keys: &[&str]) -> Option<(usize, Place)> {
    (0..=keys.len()).rev().find_map(|depth| Some((depth, find(text, &keys[..depth])?)))
}

/// Sets the value at some keys, which are made if need be. `None` if something else is in the way.
pub(super) fn set(text: &mut String, keys: &[&str], value: Value) -> Option<()> {
    let (depth, place) = find_innermost(text, keys)?;
    if depth == keys.len() {
        text.replace_range(place, &value.to_string());
        return Some(());
    }
    if !text[place.clone()].starts_with('{') {
        return None;
    }
    let nested = keys[depth + 1..].iter().rfold(value, |inner, key| json!({ *key: inner }));
    add_last(text, place, depth, Some(keys[depth]), &nested)
}

/// Adds an item to the list at some keys, which are made if need be. `None` if something else is in the way.
pub(super) fn push(text: &mut String, keys: &[&str], item: Value) -> Option<()> {
    match find(text, keys) {
        None => set(text, keys, json!([item])),
        Some(list) if text[list.clone()].starts_with('[') => add_last(text, list, keys.len(), None, &item),
        Some(_) => None,
    }
}

/// Adds a member with a key to an object, or an item to a list. `depth` is how deep that is nested.
fn add_last(text: &mut String, outer: Place, depth: usize, key: Option<&str>, value: &Value) -> Option<()> {
    let indent = text
        .lines()
        .nth(1)
        .map(|line| &line[..line.len() - line.trim_start().len()])
        .filter(|indent| !indent.is_empty())
        .unwrap_or("  ");
    let new_line = |depth: usize| {
        format!("{}{}", if text.contains("\r\n") { "\r\n" } else { "\n" }, indent.repeat(depth))
    };
    let mut pretty = Vec::new();
    value
        .serialize(&mut Serializer::with_formatter(
            &mut pretty,
            PrettyFormatter::with_indent(indent.as_bytes()),
        ))
        .ok()?;
    let key = key.map(|key| format!("\"{key}\": ")).unwrap_or_default();
    let added = format!("\n{key}{}", String::from_utf8_lossy(&pretty)).replace('\n', &new_line(depth + 1));
    let end = text[..outer.end - 1].trim_end().len();
    match end == outer.start + 1 {
        true => text.replace_range(end..outer.end - 1, &(added + &new_line(depth))),
        false => text.insert_str(end, &format!(",{added}")),
    }
    Some(())
}

/// Removes the first item that matches from the list at some keys, and then each of those keys that is left empty.
pub(super) fn remove(text: &mut String, keys: &[&str], matches: impl Fn(&Value) -> bool) -> Option<()> {
    let items: Vec<&RawValue> = serde_json::from_str(&text[find(text, keys)?]).ok()?;
    let item =
        place_of(text, items.into_iter().find(|item| item.get().parse().is_ok_and(|item| matches(&item)))?);
    cut(text, item);
    for depth in (1..=keys.len()).rev() {
        if let Some(empty) = find(text, &keys[..depth]).filter(|place| place.len() == 2)
            && let Some(key) = text[..empty.start].rfind(&format!("\"{}\"", keys[depth - 1]))
        {
            cut(text, key..empty.end);
        }
    }
    Some(())
}

/// With the comma and the white space that came with it.
fn cut(text: &mut String, part: Place) {
    let after = |end: usize| text.len() - text[end..].trim_start().len();
    let (start, end) = (text[..part.start].trim_end().len(), after(part.end));
    let whole = match (text[..start].ends_with(','), text[end..].starts_with(',')) {
        (true, _) => start - 1..part.end,
        (_, true) => part.start..after(end + 1),
        _ => start..end,
    };
    text.replace_range(whole, "");
}
