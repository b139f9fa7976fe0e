//! One record, cut down to what it does to the state of a trace.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::details::Status;
use crate::code::{Lines, parse_line_number};
use crate::limits::MAX_EXACT_INTEGER;
use crate::source::{Node, ParseError, Span, Value};
use crate::util::wording::quoted;

/// The weights of evidence, the strongest first.
pub(super) const WEIGHTS: [&str; 4] = ["◆◆◆+", "◆◆◆", "◆◆○", "◆○○"];

/// The categories of paths, in the order in which they are run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Category {
    Happy,
    Negative,
    Edge,
    #[default]
    Other,
}

impl Category {
    const NAMED: [Self; 3] = [Self::Happy, Self::Negative, Self::Edge];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Happy => "HAPPY",
            Self::Negative => "NEGATIVE",
            Self::Edge => "EDGE",
            Self::Other => "other",
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        Self::NAMED.into_iter().find(|category| text.eq_ignore_ascii_case(category.name()))
    }
}

/// An id or a file, as its position in [`Names`].
pub(super) type Name = u32;

/// What a record does when the trace is replayed.
#[derive(Clone, Copy)]
pub(super) enum Event {
    Schema,
    Header,
    Path {
        id: Name,
        category: Category,
        is_killer: bool,
        status: Option<Status>,
    },
    Start(Option<Name>),
    Deferred(Option<Name>),
    /// With no file, it cites the artifact.
    Evidence {
        id: Option<Name>,
        file: Option<Name>,
    },
    /// The spans are of `pass_file_hash` and `pass_files`, and empty where those are not given.
    Result {
        id: Name,
        status: Status,
        hash: Span,
        files: Span,
    },
    Coverage,
    Footer,
    Resume,
    Drift,
    Other,
}

/// Interns the ids and file paths of a trace, so that each is stored once.
#[derive(Clone, Default)]
pub(super) struct Names {
    positions: HashMap<Rc<str>, Name>,
    pub all: Vec<Rc<str>>,
    /// The last two names that were added. A path's records follow each other and mostly cite one file, so this
    /// spares most of the hashing.
    recent: [Name; 2],
}

impl Names {
    pub(super) fn find(&self, name: &str) -> Option<Name> {
        self.positions.get(name).copied()
    }

    pub(super) fn add(&mut self, name: &str) -> Name {
        if let Some(&known) =
            self.recent.iter().find(|&&at| self.all.get(at as usize).is_some_and(|it| **it == *name))
        {
            return known;
        }
        let position = self.find(name).unwrap_or_else(|| {
            let name = Rc::<str>::from(name);
            let position = self.all.len() as Name;
            self.positions.insert(name.clone(), position);
            self.all.push(name);
            position
        });
        self.recent = [position, self.recent[0]];
        position
    }

    pub(super) fn get(&self, name: Name) -> &str {
        &self.all[name as usize]
    }
}

/// A string that is not blank, or a whole number.
pub(super) fn word<'n>(node: &'n Node) -> Option<Cow<'n, str>> {
    let text = node.text().map(str::trim_ascii).filter(|text| !text.is_empty());
    text.map(Cow::from).or_else(|| Some(node.integer()?.to_string().into()))
}

/// A field, unless it is missing or null.
pub(super) fn non_null<'n, 't>(record: &'n Node<'t>, key: &str) -> Option<&'n Node<'t>> {
    record.get(key).filter(|node| !matches!(node.value, Value::Null))
}

/// A word, or an object that has one as its id or its path.
pub(super) fn named<'n>(node: &'n Node) -> Option<Cow<'n, str>> {
    word(node).or_else(|| ["id", "req_id", "path", "file"].into_iter().find_map(|key| word(node.get(key)?)))
}

/// The names in a field that has one name, or a list of them.
pub(super) fn names_at(record: &Node, key: &str) -> Vec<String> {
    let all = record.get(key).into_iter().flat_map(|node| [node].into_iter().chain(node.items()));
    all.filter_map(named).map(Cow::into_owned).collect()
}

/// `12`, `"12"` or `"12-15"`. A report repeats the number, so it must be one that JavaScript holds exactly.
pub(super) fn line_range(node: &Node) -> Option<Lines> {
    let Some(text) = node.text() else {
        let line = u64::try_from(node.integer()?).ok()?;
        return Some(Lines { first: line, last: line });
    };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let first: u64 = first.trim().parse().ok()?;
    let last: u64 = last.trim().parse().ok()?;
    if first <= last && last <= MAX_EXACT_INTEGER as u64 { Some(Lines { first, last }) } else { None }
}

pub(super) fn cites_artifact(evidence: &Node) -> bool {
    evidence.get("source").and_then(Node::text).is_some_and(|source| source.eq_ignore_ascii_case("artifact"))
}

/// The key under which a piece of evidence has its line.
pub(super) fn line_key(evidence: &Node) -> &'static str {
    let is_given = |key| non_null(evidence, key).is_some();
    if cites_artifact(evidence) && (is_given("line_in_artifact") || !is_given("line")) {
        "line_in_artifact"
    } else {
        "line"
    }
}

/// The position of a weight in [`WEIGHTS`].
pub(super) fn weight(node: &Node) -> Option<usize> {
    WEIGHTS.iter().position(|weight| Some(*weight) == node.text().map(str::trim_ascii))
}

/// Reads a field that a record must have. `wanted` says in the error what it should be.
fn required<'n, T>(
    record: &'n Node,
    key: &str,
    wanted: &str,
    read: impl FnOnce(&'n Node) -> Option<T>,
) -> Result<T, ParseError> {
    let Some(node) = record.get(key) else {
        return Err(ParseError::new(
            record.span,
            format!("the record has no {}", quoted(key)),
            format!("Add it, as {wanted}."),
        ));
    };
    read(node).ok_or_else(|| {
        ParseError::new(
            node.span,
            format!("{} must be {wanted}, but it is {}", quoted(key), node.describe()),
            "Correct the value.",
        )
    })
}

/// The record's event, and whether its type starts with `V_`, as in a virtual trace.
///
/// Only the fields that a replay needs are required here. The audit checks the rest.
pub(super) fn read(record: &Node, names: &mut Names) -> Result<(Event, bool), ParseError> {
    const ID: &str = "a name such as `P1`";
    if !matches!(record.value, Value::Object(_)) {
        let message = format!("a record must be an object, but this is {}", record.describe());
        return Err(ParseError::new(
            record.span,
            message,
            "Write one such as `{\"type\":\"PATH\",\"id\":\"P1\"}`.",
        ));
    }
    let kind = required(record, "type", "a string such as `PATH`", word)?;
    // Types are nearly always in capitals already, and are then not copied.
    let kind = if kind.bytes().any(|byte| byte.is_ascii_lowercase()) {
        kind.to_ascii_uppercase().into()
    } else {
        kind
    };
    let kind = &*kind;
    let (kind, is_virtual) = kind.strip_prefix("V_").map_or((kind, false), |rest| (rest, true));
    let mut path_id = || record.get("path_id").and_then(word).map(|id| names.add(&id));
    let event = match kind {
        "PATH" => Event::Path {
            id: names.add(&required(record, "id", ID, word)?),
            category: record.text_at("category").and_then(Category::parse).unwrap_or_default(),
            is_killer: record.is_true("killer"),
            status: record.text_at("status").and_then(Status::parse),
        },
        "PATH_START" => Event::Start(path_id()),
        "PATH_DEFERRED" => Event::Deferred(path_id()),
        "PATH_EVIDENCE" => {
            let id = path_id();
            let file = if cites_artifact(record) {
                record.get("file").and_then(word)
            } else {
                Some(required(record, "file", "a path", word)?)
            };
            required(record, line_key(record), "a line such as `12` or `\"12-15\"`", line_range)?;
            required(record, "weight", "`◆◆◆+`, `◆◆◆`, `◆◆○` or `◆○○`", weight)?;
            Event::Evidence { id, file: file.map(|file| names.add(&file)) }
        }
        "PATH_RESULT" => {
            let wanted =
                if is_virtual { "`V_PASS`, `V_FAIL` or `V_INCONCLUSIVE`" } else { "`PASS` or `FAIL`" };
            let id = names.add(&required(record, "path_id", ID, word)?);
            let status = required(record, "status", wanted, |node| {
                Status::parse(node.text()?).filter(|it| it.is_result())
            })?;
            let span = |key| record.get(key).map(|node| node.span).unwrap_or_default();
            let status = if is_virtual { status.virtual_form() } else { status };
            Event::Result { id, status, hash: span("pass_file_hash"), files: span("pass_files") }
        }
        "SCHEMA" => Event::Schema,
        "HEADER" => Event::Header,
        "COVERAGE" => Event::Coverage,
        "FOOTER" => Event::Footer,
        "RESUME_START" => Event::Resume,
        "DRIFT" if is_virtual => Event::Drift,
        _ => Event::Other,
    };
    Ok((event, is_virtual))
}

/// `src/pay.py:12` or `pay.py:12-14 (else)`, as its file, its lines and the rest.
pub(super) fn split_place(text: &str) -> Option<(&str, Lines, &str)> {
    let colon = text.match_indices(':').map(|(at, _)| at).find(|&at| {
        at > 0 && text[at + 1..].trim_start_matches('L').starts_with(|first: char| first.is_ascii_digit())
    })?;
    fn number(text: &str) -> Option<(u64, &str)> {
        let text = text.trim_start_matches('L');
        let rest = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
        Some((parse_line_number(&text[..text.len() - rest.len()])?, rest))
    }
    let (first, rest) = number(&text[colon + 1..])?;
    let (last, rest) = rest.strip_prefix('-').and_then(number).unwrap_or((first, rest));
    Some((&text[..colon], Lines { first, last: last.max(first) }, rest.trim()))
}
