//! Tables in text: cells between pipes or tabs, and what their headings say that they hold.

use super::words::{lower_words, place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    From,
    Event,
    Guard,
    To,
    Action,
    /// What is done on entering or leaving a state.
    EntryOrExit,
    /// Words for the reader.
    Note,
    Unknown,
}

pub(super) struct Grid<'a> {
    pub head: Row<'a>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row<'a>>,
}

pub(super) struct Row<'a> {
    pub line: &'a str,
    pub cells: Vec<&'a str>,
}

const FROM: &[&str] = &[
    "from", "current", "source", "present", "old", "previous", "src", "start", "initial", "origin", "before",
    "starting",
];
const TO: &[&str] = &[
    "to", "next", "target", "targets", "new", "destination", "dest", "dst", "resulting", "result", "end",
    "after", "final", "becomes",
];
const STATE: &[&str] = &["state", "states", "status", "statuses", "phase", "mode", "stage"];
const EVENT: &[&str] = &[
    "event", "events", "trigger", "triggers", "triggered", "input", "on", "signal", "stimulus", "command",
    "message", "transition", "via", "cause",
];
const GUARD: &[&str] =
    &["guard", "guards", "condition", "conditions", "precondition", "preconditions", "if", "when"];
const ACTION: &[&str] = &["action", "actions", "update", "updates", "effect", "effects", "output", "outputs"];
const NOTE: &[&str] = &[
    "note", "notes", "description", "comment", "comments", "meaning", "remarks", "reason", "why", "id", "no",
];
/// Words that leave a heading's meaning as it is.
const FILLER: &[&str] = &[
    "s", "the", "allowed", "valid", "possible", "can", "may", "go", "goes", "transition", "transitions",
    "name",
];

fn column(heading: &str) -> Column {
    let words = lower_words(&heading.replace("State", " state").replace('→', " to "));
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&&**word));
    let is_only =
        |own: &[&str]| words.iter().all(|word| [own, STATE, FILLER].iter().any(|any| any.contains(&&**word)));
    if has(TO) && is_only(TO) {
        Column::To
    } else if (has(FROM) || has(STATE)) && is_only(FROM) {
        Column::From
    } else if has(&["entry", "exit", "enter", "onentry", "onexit"])
        && (has(ACTION) || words[0].starts_with("on"))
    {
        Column::EntryOrExit
    } else if has(EVENT) && (!has(ACTION) || has(&EVENT[..4])) {
        Column::Event
    } else if has(GUARD) {
        Column::Guard
    } else if has(ACTION) {
        Column::Action
    } else if has(NOTE) || words.is_empty() {
        Column::Note
    } else {
        Column::Unknown
    }
}

/// Finds From and To among headings that say it only together: "Current phase" and "New phase", or "Event"
/// and then "Transition".
fn guess_ends(headings: &[&str], columns: &mut [Column]) {
    let words = Vec::from_iter(headings.iter().map(|heading| lower_words(heading)));
    let starting =
        |first: &[&str]| words.iter().position(|words| words.len() > 1 && first.contains(&&*words[0]));
    if columns.contains(&Column::To) || !columns.contains(&Column::Event) {
        return;
    }
    let (from, to) = (starting(&FROM[..6]), starting(&TO[..5]));
    if let Some((from, to)) = from.zip(to).filter(|&(from, to)| words[from][1..] == words[to][1..]) {
        columns[from] = Column::From;
        columns[to] = Column::To;
    }
    let second_event = (0..columns.len())
        .filter(|&at| columns[at] == Column::Event)
        .nth(1)
        .filter(|&at| words[at] == ["transition"]);
    if let Some(to) = to.filter(|&to| STATE.contains(&&*words[to][1])).or(second_event) {
        columns[to] = Column::To;
    }
}

fn is_rule(line: &str) -> bool {
    line.contains("--") && line.bytes().all(|mark| b"-:|+= \t".contains(&mark)) && !line.contains("- | -")
        || line.bytes().all(|mark| b"-:|+=".contains(&mark))
}

impl<'a> Row<'a> {
    /// `width` is the number of headings. In a row with too many cells, a `||` is part of a guard.
    fn split(line: &'a str, mark: char, width: usize) -> Self {
        let line = if mark == '\t' { line.trim_matches(' ') } else { line.trim() };
        let is_boxed = mark == '|' && line.starts_with('|');
        let inner = if is_boxed { &line[1..] } else { line };
        let cut = |keeps_pairs: bool| {
            let divides = |&at: &usize| {
                let is_paired = inner[..at].ends_with('|') || inner[at + 1..].starts_with('|');
                mark == '\t' || !(inner[..at].ends_with('\\') || (keeps_pairs && is_paired))
            };
            let ends = inner.match_indices(mark).map(|(at, _)| at).filter(divides).chain([inner.len()]);
            let mut cells: Vec<&str> = ends
                .scan(0, |start, end| Some(inner[std::mem::replace(start, end + 1)..end].trim()))
                .collect();
            if cells.last() == Some(&"") && (is_boxed || cells.len() > width) {
                cells.pop();
            }
            cells
        };
        Self {
            line: line.trim(),
            cells: Some(cut(false)).filter(|cells| cells.len() <= width).unwrap_or_else(|| cut(width > 0)),
        }
    }
}

impl<'a> Grid<'a> {
    /// The table whose headings are the first of these lines, and how many lines it takes.
    pub(super) fn at(lines: &[&'a str]) -> Option<(Self, usize)> {
        let mark = ['|', '\t'].into_iter().find(|&mark| lines[0].trim().contains(mark))?;
        let head = Row::split(lines[0], mark, 0);
        let width = Some(head.cells.len()).filter(|width| *width > 1)?;
        let mut columns: Vec<Column> = head.cells.iter().map(|heading| column(heading)).collect();
        // "From | Action | To" has its events under Action.
        let position = |columns: &[Column], wanted| columns.iter().position(|column| *column == wanted);
        if let (None, Some(action), Some(to)) = (
            position(&columns, Column::Event),
            position(&columns, Column::Action),
            position(&columns, Column::To),
        ) && action < to
        {
            columns[action] = Column::Event;
        }
        guess_ends(&head.cells, &mut columns);
        let is_row = |line: &str| line.contains(mark) || (!line.trim().is_empty() && is_rule(line.trim()));
        // A blank line ends a table, unless more rows like its own follow that are no new table.
        let goes_on = |at: usize| {
            let Some(next) = (at..lines.len()).find(|&at| !lines[at].trim().is_empty()) else { return false };
            let row = Row::split(lines[next], mark, width);
            let is_head = || {
                row.cells
                    .iter()
                    .filter(|cell| matches!(column(cell), Column::From | Column::To | Column::Event))
                    .count()
                    > 2
            };
            let is_ruled = lines.get(next + 1).is_some_and(|line| line.contains('-') && is_rule(line.trim()));
            is_row(lines[next])
                && (is_rule(row.line) || (row.cells.len() == width && !is_ruled && !is_head()))
        };
        let mut length = 1;
        while length < lines.len()
            && (is_row(lines[length]) || (lines[length].trim().is_empty() && goes_on(length)))
        {
            length += lines[length..].iter().take_while(|line| line.trim().is_empty()).count().max(1);
        }
        let rows = lines[1..length].iter().filter(|line| !line.trim().is_empty() && !is_rule(line.trim()));
        let rows = rows.map(|line| Row::split(line, mark, width)).collect();
        (length > 1).then_some((Self { head, columns, rows }, length))
    }

    pub(super) fn position(&self, wanted: Column) -> Option<usize> {
        self.columns.iter().position(|column| *column == wanted)
    }

    /// Whether a heading has a word such as "state".
    pub(super) fn names_states(&self) -> bool {
        self.head
            .cells
            .iter()
            .flat_map(|heading| lower_words(heading))
            .any(|word| STATE[..4].contains(&&*word))
    }

    pub(super) fn range(&self, text: &str) -> std::ops::Range<usize> {
        place(text, self.head.line).start..place(text, self.rows.last().unwrap_or(&self.head).line).end
    }
}

/// A cell's text without Markdown's emphasis, code marks and escapes.
pub(super) fn plain(cell: &str) -> String {
    if cell.starts_with('"') && cell.ends_with('"') && !cell.contains("\\|") {
        return cell.to_owned();
    }
    let text = cell.replace("**", "").replace('`', "");
    let emphasised = ['*', '_'].into_iter().find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark));
    let escapes = [
        ("\\|", "|"),
        ("\\_", "_"),
        ("\\*", "*"),
        ("\\[", "["),
        ("\\]", "]"),
        ("\\<", "<"),
        ("\\>", ">"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
        ("&#124;", "|"),
        ("&nbsp;", " "),
    ];
    let text = escapes
        .iter()
        .fold(emphasised.unwrap_or(&text).to_owned(), |text, (escape, mark)| text.replace(escape, mark));
    text.trim().to_owned()
}
