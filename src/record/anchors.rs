//! Anchors: the files that a unit is about. A mistake in one is only ever a warning.

use serde::Serialize;

use super::audit::Audit;
use super::codes::RECORD_ANCHOR;
use super::context::owned;
use super::rule::Rule;
use crate::source::{Node, Source};
use crate::util::identifier::whole_names;
use crate::util::secrets::{secrets, secrets_overlapping, shown};
use crate::util::wording::listed;
use crate::workspace::{File, split};

/// How many occurrences of a symbol are tested for being inside a secret. Each test runs the slow patterns.
const MAX_LOOKS_FOR_SECRET: usize = 50;

#[derive(Serialize)]
pub(super) struct Anchor {
    pub path: String,
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<[i64; 2]>,
}

/// The path without a leading `./`. The error says why it is not a plain path from the root.
pub(super) fn plain_path(path: &str) -> Result<&str, &'static str> {
    let path = path.trim().strip_prefix("./").unwrap_or(path.trim());
    if path.starts_with('/')
        || (path.starts_with(|drive: char| drive.is_ascii_alphabetic()) && path[1..].starts_with(':'))
    {
        Err("is absolute")
    } else if path.contains(|character: char| character == '\\' || character.is_control()) {
        Err("has a backslash or a control character")
    } else if path.split('/').any(|segment| matches!(segment, "" | "." | "..")) {
        Err("has an empty, `.` or `..` part")
    } else {
        Ok(path)
    }
}

impl Audit<'_> {
    pub(super) fn check_anchors(&mut self, nodes: &[Node]) -> Vec<Anchor> {
        let mut kept: Vec<Anchor> = Vec::new();
        for node in nodes {
            let Some(anchor) = self.read_anchor(node) else { continue };
            let repeats = |other: &Anchor| {
                (&other.path, &other.role, &other.commit, &other.symbol)
                    == (&anchor.path, &anchor.role, &anchor.commit, &anchor.symbol)
                    && (anchor.symbol.is_some() || other.lines == anchor.lines)
            };
            if kept.iter().any(repeats) {
                self.note(
                    &RECORD_ANCHOR,
                    Rule::Repeat,
                    node.span_at("path"),
                    "this anchor is left out, since it repeats another".to_owned(),
                    "Remove it.",
                );
            } else {
                self.check_anchor_file(node, &anchor);
                kept.push(anchor);
            }
        }
        kept
    }

    /// The anchor as it is saved, without the parts that are wrong. `None` if its path is.
    fn read_anchor(&mut self, node: &Node) -> Option<Anchor> {
        let given = node.text_at("path")?;
        let path = match plain_path(given) {
            Ok(path) => path.to_owned(),
            Err(cause) => {
                let message = format!("this anchor is left out, since {} {cause}", shown(given));
                let help = "Give a file's path from the root, with `/` between its parts.";
                self.note(&RECORD_ANCHOR, Rule::Path, node.span_at("path"), message, help);
                return None;
            }
        };
        let mut symbol = owned(node, "symbol");
        if symbol
            .as_deref()
            .is_some_and(|symbol| !secrets(symbol).is_empty() || self.is_in_secret(symbol, &path))
        {
            symbol = None;
            self.note(
                &RECORD_ANCHOR,
                Rule::SecretSymbol,
                node.span_at("symbol"),
                "this symbol is left out, since it may be part of a secret".to_owned(),
                "Name a function or a type.",
            );
        }
        let mut commit = owned(node, "commit");
        if let Some(hash) = &commit
            && !self.context.commits.iter().any(|(known, paths)| known == hash && paths.contains(&path))
        {
            commit = None;
            let message = format!("this commit is left out, since it is not known to have {}", shown(&path));
            self.note(
                &RECORD_ANCHOR,
                Rule::Commit,
                node.span_at("commit"),
                message,
                "Give a commit of this repository that has the file.",
            );
        }
        let lines = node
            .items_at("lines")
            .iter()
            .filter_map(Node::integer)
            .collect::<Vec<_>>()
            .first_chunk()
            .copied();
        if let Some([start, end]) = lines
            && end < start
        {
            self.note(
                &RECORD_ANCHOR,
                Rule::Lines,
                node.span_at("lines"),
                format!("the last line, {end}, is raised to the first, {start}"),
                "Give the first line and then the last.",
            );
        }
        Some(Anchor {
            path,
            role: owned(node, "role")?,
            symbol,
            commit,
            lines: lines.map(|[start, end]| [start, end.max(start)]),
        })
    }

    /// Whether the file has the symbol inside a secret, so that saving the symbol would give part of that
    /// away.
    fn is_in_secret(&mut self, symbol: &str, path: &str) -> bool {
        match self.files.map(|files| files.get(path)) {
            Some(File::Content(bytes)) => {
                let text = Source::lossy(bytes);
                let mut places = text
                    .match_indices(symbol)
                    .take(MAX_LOOKS_FOR_SECRET)
                    .map(|(at, _)| at..at + symbol.len());
                places.any(|place| {
                    secrets_overlapping(&text, &place)
                        .iter()
                        .any(|secret| secret.start <= place.start && place.end <= secret.end)
                })
            }
            Some(File::Unread) => {
                self.findings.need(path);
                false
            }
            _ => false,
        }
    }

    /// Warns if the working tree lacks the anchor's file, or the file lacks its symbol.
    fn check_anchor_file(&mut self, node: &Node, Anchor { path, role, symbol, commit, .. }: &Anchor) {
        // An anchor with a commit is about that commit, and the file may have changed since.
        if commit.is_some() {
            return;
        }
        let Some(files) = self.files else { return };
        let mut warn = |rule, member, message: String, help: &str| {
            self.note(&RECORD_ANCHOR, rule, node.span_at(member), message, help)
        };
        match (files.get(path), symbol) {
            (File::Missing, _) if files.is_folder(path) => {
                warn(Rule::Folder, "path", format!("{} is a folder", shown(path)), "Name a file in it.")
            }
            (File::Outside, _) => {
                let message = format!("{} is a folder, or is not looked into", shown(path));
                warn(Rule::Folder, "path", message, "Name a file that git does not ignore.")
            }
            (File::Missing, _) => {
                let was_deleted =
                    role == "evidence" && self.context.edits.iter().any(|edit| edit.path == *path);
                if !was_deleted {
                    let near = files.near_paths(split(path).1, [split(path).0].into_iter());
                    let help = if near.is_empty() {
                        "Check the path.".to_owned()
                    } else {
                        format!("Did you mean {}?", listed(near.into_iter().map(shown), "or"))
                    };
                    self.note(
                        &RECORD_ANCHOR,
                        Rule::Missing,
                        node.span_at("path"),
                        format!("there is no file {}", shown(path)),
                        &help,
                    );
                }
            }
            (File::Content(bytes), Some(symbol))
                if whole_names(&Source::lossy(bytes), symbol).next().is_none() =>
            {
                warn(
                    Rule::Symbol,
                    "symbol",
                    format!("{} is not in {}", shown(symbol), shown(path)),
                    "Give the name as the file has it.",
                );
            }
            (File::Refused(cause), Some(symbol)) => {
                warn(
                    Rule::Unread,
                    "symbol",
                    format!("{} was not looked for, since {} {cause}", shown(symbol), shown(path)),
                    "Check it yourself.",
                );
            }
            _ => {}
        }
    }
}
