//! The edits of a call, and the text that they would leave.

use serde_json::Value;

use super::call::Call;

pub(super) struct FileEdit {
    pub path: String,
    /// The whole of its new text, or else the parts that are replaced.
    content: Option<String>,
    parts: Vec<Replacement>,
}

#[derive(Default)]
struct Replacement {
    old: String,
    new: String,
    is_everywhere: bool,
    /// The line of a patch that says where to start looking.
    after: String,
}

pub(super) fn edits(call: &Call) -> Vec<FileEdit> {
    let input = &call.input;
    if call.tool == "apply_patch" {
        return of_patch(patch_text(call));
    }
    let text = |value: &Value| value.as_str().map(|text| text.replace("\r\n", "\n"));
    let part = |edit: &Value| {
        Some(Replacement {
            old: text(&edit["old_string"])?,
            new: text(&edit["new_string"])?,
            is_everywhere: edit["replace_all"] == true,
            after: String::new(),
        })
    };
    let parts =
        Vec::from_iter(input["edits"].as_array().into_iter().flatten().chain([input]).filter_map(part));
    let content = text(&input["content"]).or_else(|| text(&input["contents"]));
    match call.file() {
        Some(path) if content.is_some() || !parts.is_empty() => {
            vec![FileEdit { path: path.to_owned(), content, parts }]
        }
        _ => Vec::new(),
    }
}

/// The text of an `apply_patch` call, which hosts give under one of two keys, or bare.
fn patch_text(call: &Call) -> &str {
    let input = &call.input;
    [&input["command"], &input["input"], input].into_iter().find_map(Value::as_str).unwrap_or_default()
}

/// Whether an `apply_patch` call adds, updates or deletes any file.
pub(super) fn names_a_file(call: &Call) -> bool {
    patch_text(call).lines().any(|line| line.starts_with("*** ") && line.contains(" File: "))
}

/// Codex's format, which has no line numbers.
fn of_patch(patch: &str) -> Vec<FileEdit> {
    let mut files: Vec<FileEdit> = Vec::new();
    for line in patch.lines() {
        if let Some((verb @ ("*** Add" | "*** Update"), path)) = line.split_once(" File: ") {
            files.push(FileEdit {
                path: path.trim().to_owned(),
                content: if verb == "*** Add" { Some(String::new()) } else { None },
                parts: vec![Replacement::default()],
            });
        }
        let Some(file) = files.last_mut() else { continue };
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", line));
        match (sign, &mut file.content, file.parts.last_mut()) {
            ("+", Some(content), _) => *content += &format!("{text}\n"),
            ("@", ..) => file.parts.push(Replacement {
                after: text.trim_start_matches('@').trim().to_owned(),
                ..Replacement::default()
            }),
            (" " | "-" | "+", None, Some(part)) => {
                if sign != "+" {
                    part.old.extend([text, "\n"]);
                }
                if sign != "-" {
                    part.new.extend([text, "\n"]);
                }
            }
            _ => {}
        }
    }
    files
}

impl FileEdit {
    /// A part whose place is not found is added at the end, so that it is still checked.
    pub(super) fn applied_to(&self, before: &str) -> String {
        let apply = |mut text: String, Replacement { old, new, is_everywhere, after }: &Replacement| {
            let start = text.find(after).unwrap_or(0);
            let found = if old.is_empty() { None } else { text[start..].find(old) };
            match found {
                Some(_) if *is_everywhere => text = text.replace(old, new),
                Some(at) => text.replace_range(start + at..start + at + old.len(), new),
                None if new.is_empty() => {}
                None => text = format!("{text}{}{new}", if text.is_empty() { "" } else { "\n" }),
            }
            text
        };
        self.content.clone().unwrap_or_else(|| self.parts.iter().fold(before.to_owned(), apply))
    }
}
