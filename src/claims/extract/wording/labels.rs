//! What a heading, a lead-in or a column says of the things that are listed under it.

use super::verbs::{Action, Tense, Verb};
use crate::claims::document::{Label, LabelKind, Site};
use crate::claims::statement::Wording;

/// What a label calls the things that are listed under it.
pub(super) const THINGS: &[&str] = &[
    "file", "files", "module", "modules", "function", "functions", "type", "types", "api", "apis",
    "component", "components", "test", "tests", "skill", "skills", "command", "commands", "agents",
    "structure", "layout", "directory", "directories", "path", "paths", "name", "names", "location",
    "symbols", "methods", "classes", "constants", "code", "packages", "helpers", "tree",
];
/// A heading further out than this is about too much to speak for one mention.
const MAX_HEADING_DEPTH: usize = 3;

/// For a mention whose own sentence does not tell.
pub(super) fn from_labels(site: Site) -> Wording {
    let is_file_of_step = site.is_path() && site.at == 2 && site.sentence.word(1) == ":";
    for (depth, label) in site.labels().enumerate() {
        let is_near = label.kind != LabelKind::Heading || depth < MAX_HEADING_DEPTH;
        if is_near && announces_new_things(label) {
            return Wording::Proposed;
        }
        // "**File**: `a.ts`" is the object of the verb in the title of its step.
        match opening_action(label) {
            Some(Action::Edit) if depth == 0 && (is_file_of_step || label.words.len() == 1) => {
                return Wording::Presupposed;
            }
            Some(Action::Create)
                if depth == 0 && is_file_of_step && label.has_any(&["create", "scaffold"]) =>
            {
                return Wording::Proposed;
            }
            _ => {}
        }
        if depth < 2 && announces_sources(label) {
            return Wording::Presupposed;
        }
    }
    // "Test: `a.test.ts`" under "Files:" is one of the files of a step.
    let is_among_files =
        is_file_of_step && site.labels().next().is_some_and(|label| label.words == ["files"]);
    if is_among_files || site.labels().any(is_work_label) { Wording::WorkItem } else { Wording::Neutral }
}

/// The action of the verb that a title such as "Step 2: Rework the cache" starts with.
fn opening_action(label: &Label) -> Option<Action> {
    let is_numbering =
        |word: &str| !word.starts_with(char::is_alphabetic) || matches!(word, "step" | "task" | "phase");
    let verb = Verb::of(label.words.iter().find(|word| !is_numbering(word))?)?;
    if verb.tense == Tense::Pending { Some(verb.action) } else { None }
}

/// "References", "Current state", "Files to modify": what is listed is there already.
fn announces_sources(label: &Label) -> bool {
    const SOURCES: &[&str] = &[
        "references", "reference", "sources", "evidence", "existing", "current", "modify", "modified",
        "reviewed",
    ];
    label.words.len() <= 4
        && label.has_any(SOURCES)
        && !label.has_any(&["new", "create", "created", "add", "added"])
}

/// Whether a label stands above work that is still to be done.
pub(in crate::claims) fn is_work_label(label: &Label) -> bool {
    const WORK: &[&str] = &[
        "task", "tasks", "step", "steps", "phase", "changes", "todo", "remaining", "impact", "affected",
        "criteria", "recommendation", "recommendations", "action", "testing", "design", "implementation",
    ];
    match label.kind {
        LabelKind::OpenTask => true,
        LabelKind::Element => {
            label.has_any(&["task", "tasks", "verification", "criteria", "objective", "output"])
        }
        LabelKind::Heading | LabelKind::LeadIn => {
            label.words.iter().take(3).any(|word| WORK.contains(&word.as_str()))
        }
        LabelKind::Cell => false,
    }
}

/// "New files", "Files to create", "Proposed layout", "Create:".
pub(in crate::claims) fn announces_new_things(label: &Label) -> bool {
    let words: Vec<&str> = label
        .words
        .iter()
        .flat_map(|word| word.split('/'))
        .filter(|word| !word.starts_with(char::is_numeric))
        .collect();
    let is_heading = label.kind == LabelKind::Heading;
    (0..words.len()).any(|at| {
        let is_last = at + 1 == words.len();
        let is_of_things =
            words.len() <= 2 || words[at + 1..].iter().take(3).any(|word| THINGS.contains(word));
        let previous = if at > 0 { words[at - 1] } else { "" };
        match words[at] {
            "proposed" | "planned" | "deliverables" => true,
            "requirements" => previous == "implementation",
            "new" => is_of_things && !label.has_any(&["what's", "existing"]),
            "target" | "future" | "desired" | "suggested" | "recommended" => {
                label.has_any(&["structure", "layout", "tree"])
            }
            "create" | "creates" | "generate" | "generates" | "produces" => {
                !is_heading || is_of_things || is_last || (at > 0 && label.has_any(THINGS))
            }
            "add" | "write" | "introduce" => is_last || (label.kind == LabelKind::LeadIn && is_of_things),
            "created" | "added" => previous == "be" || (label.kind == LabelKind::Cell && words.len() == 1),
            "after" | "to" | "destination" => words.len() == 1,
            _ => false,
        }
    })
}
