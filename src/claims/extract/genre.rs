//! What kind of document it is, and so whose files it speaks of.

use crate::claims::document::{BlockKind, Document, Form, Sentence};
use crate::claims::mention::Mention;
use crate::source::file_type::is_rule_file;
use crate::workspace::settings::DocumentKind;
use crate::workspace::split;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Genre {
    /// A plan, a review, a rule file, an issue text or notes for maintainers. It speaks of this project as it is.
    Internal,
    /// A manual or a tutorial. It speaks of the reader's project.
    Guide,
    /// It is in a folder such as `docs/`, and nothing else shows for whom it is.
    Documentation,
    /// A changelog, an upgrade guide or a blog post. It speaks of earlier versions.
    History,
    /// A skill, an agent or a command. It speaks of whichever project it is run in.
    Prompt,
    /// Data for a test, a template, or a copy of another project's document.
    Fixture,
}

/// Words in a path that show a document to be for those who work on the project.
const INTERNAL: &[&str] = &[
    "plan", "plans", "planning", "review", "reviews", "audit", "audits", "research", "design",
    "architecture", "adr", "adrs", "decisions", "rfc", "rfcs", "spec", "specs", "task", "tasks", "todo",
    "notes", "thoughts", "report", "reports", "analysis", "issue", "issues", "claude", "agents",
    "contributing", "contributor", "development", "dev", "internal", "internals", "handoff", "summary",
];
const DOCS_FOLDERS: &[&str] = &["docs", "doc", "documentation"];
const VENDOR_FOLDERS: &[&str] =
    &["node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty"];
const GUIDE_FOLDERS: &[&str] = &[
    "site", "website", "www", "book", "guide", "guides", "manual", "content", "pages", "tutorial",
    "tutorials", "examples",
];
const HISTORY: &[&str] = &[
    "changelog", "changelogs", "changeset", "history", "news", "releases", "upgrading", "upgrade",
    "migrating", "migration",
];
const FIXTURE_FOLDERS: &[&str] =
    &["test", "tests", "testsuite", "testdata", "fixtures", "fixture", "snapshots", "templates", "template"];

impl From<DocumentKind> for Genre {
    fn from(kind: DocumentKind) -> Self {
        match kind {
            DocumentKind::Internal => Self::Internal,
            DocumentKind::Guide => Self::Guide,
            DocumentKind::Prompt => Self::Prompt,
            DocumentKind::History => Self::History,
            DocumentKind::Sample => Self::Fixture,
        }
    }
}

impl Genre {
    /// `path` is None for a text that is no file of the project, such as an issue.
    pub(super) fn of(document: &Document, path: Option<&str>) -> Self {
        let Some(path) = path.map(str::to_lowercase) else { return Self::Internal };
        let (folders, name) = split(&path);
        let is_in = |names: &[&str]| {
            folders.split('/').any(|folder| names.contains(&folder.trim_matches(['_', '.'])))
        };
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut words = stem.split(|mark: char| !mark.is_alphabetic());
        let is_named_as_history =
            is_in(HISTORY) || words.clone().next().is_some_and(|first| HISTORY.contains(&first));
        let is_dated = path.replace(['-', '_', ' '], "").contains("releasenotes")
            || stem == "changes"
            || is_in(&["blog", "posts"])
            || is_version(stem)
            || lists_versions(document);
        let is_internal = is_in(INTERNAL) || words.any(|word| INTERNAL.contains(&word));
        let is_rule_file = matches!(stem, "claude" | "agents" | "contributing") || is_rule_file(&path);
        let is_published = is_in(GUIDE_FOLDERS) || is_in(DOCS_FOLDERS);
        if is_in(VENDOR_FOLDERS)
            || stem.trim_matches(['_', '.']) == "template"
            || (is_in(FIXTURE_FOLDERS) && !is_published && !is_rule_file && stem != "readme")
        {
            Self::Fixture
        } else if is_dated || (is_named_as_history && !is_internal) {
            Self::History
        } else if is_in(&["skills", "agents", "commands"]) && !is_published {
            Self::Prompt
        } else if is_rule_file || cites_lines(document) {
            Self::Internal
        } else if speaks_to_reader(document)
            || ((is_in(GUIDE_FOLDERS) || folders.contains(".docc")) && !is_internal)
        {
            Self::Guide
        } else if is_in(DOCS_FOLDERS) && !is_internal {
            Self::Documentation
        } else {
            Self::Internal
        }
    }
}

/// `2.10.0`, `v3.1`.
fn is_version(text: &str) -> bool {
    let numbers: Vec<&str> =
        text.trim_start_matches('v').split('-').next().unwrap_or(text).split('.').collect();
    numbers.len() >= 2 && numbers.iter().all(|number| number.parse::<u16>().is_ok())
}

/// Whether several headings start with a version of three parts. Two parts are more often the number of a section.
fn lists_versions(document: &Document) -> bool {
    let headings = document.blocks.iter().filter(|block| matches!(block.kind, BlockKind::Heading { .. }));
    let titles = headings.filter_map(|block| document.sentences[block.sentences.clone()].first());
    let is_release = |title: &&Sentence| {
        let at = title.skip(0, &["version", "release", "["]);
        let has_words = title.word(at + 1).starts_with(char::is_alphabetic);
        is_version(title.word(at)) && title.word(at).matches('.').count() == 2 && !has_words
    };
    titles.filter(is_release).count() >= 3
}

/// Only what is written about the project's own code cites its lines.
fn cites_lines(document: &Document) -> bool {
    let tokens = document.sentences.iter().flat_map(|sentence| &sentence.tokens);
    tokens.filter(|token| matches!(&token.mention, Mention::Path(path) if path.lines.is_some())).count() >= 2
}

/// Whether "you" and "your" are as frequent as in a manual, which has them about once in a hundred words.
fn speaks_to_reader(document: &Document) -> bool {
    let words = || {
        document
            .sentences
            .iter()
            .flat_map(|sentence| &sentence.tokens)
            .filter(|token| token.form == Form::Word)
    };
    let addresses =
        words().filter(|token| matches!(&*token.word, "you" | "your" | "you'll" | "you're")).count();
    addresses >= 4 && 150 * addresses >= words().count()
}
