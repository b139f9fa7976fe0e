//! What kind of document it is, and so whose files it speaks of.

use crate::claims::document::{Document, Form};
use crate::claims::mention::Mention;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Genre {
    /// A plan, a review, a rule file, an issue text or notes for maintainers. It speaks of this project as it is.
    Internal,
    /// A manual, a tutorial or a blog post. It speaks of the reader's project.
    Guide,
    /// A changelog or an upgrade guide. It speaks of earlier versions.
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
const SITE_FOLDERS: &[&str] = &[
    "docs", "doc", "documentation", "site", "website", "www", "book", "guide", "guides", "manual", "content",
    "pages", "blog", "tutorial", "tutorials", "examples",
];
const HISTORY: &[&str] = &[
    "changelog", "changelogs", "changeset", "history", "news", "releases", "upgrading", "upgrade",
    "migrating",
];
const FIXTURE_FOLDERS: &[&str] = &[
    "test", "tests", "testsuite", "testdata", "fixtures", "fixture", "__tests__", "__fixtures__",
    "snapshots", "templates", "template",
];

impl Genre {
    /// `path` is None for a text that is no file of the project, such as an issue.
    pub(super) fn of(document: &Document, path: Option<&str>) -> Self {
        let path = path.unwrap_or_default().to_lowercase();
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let is_in = |names: &[&str]| {
            folders.split('/').any(|folder| {
                names.contains(&folder.trim_start_matches(['_', '.'])) || names.contains(&folder)
            })
        };
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let words = || stem.split(|mark: char| !mark.is_alphabetic());
        let is_internal = is_in(INTERNAL) || words().any(|word| INTERNAL.contains(&word));
        let is_changelog = words().next().is_some_and(|first| HISTORY.contains(&first))
            || matches!(&*stem.replace('_', "-"), "changes" | "release-notes");
        if is_in(&["node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty"]) {
            Self::Fixture
        } else if (is_changelog || is_in(HISTORY) || is_in(&["release-notes"])) && !is_internal {
            Self::History
        } else if is_in(&["skills", "agents", "commands"]) && !is_in(SITE_FOLDERS) {
            Self::Prompt
        } else if is_in(FIXTURE_FOLDERS)
            && !matches!(stem, "readme" | "claude" | "agents")
            && !is_in(SITE_FOLDERS)
        {
            Self::Fixture
        } else if cites_lines(document) {
            Self::Internal
        } else if speaks_to_reader(document)
            && !path.is_empty()
            && !matches!(stem, "claude" | "agents" | "contributing")
        {
            Self::Guide
        } else if is_in(SITE_FOLDERS) && !is_internal {
            Self::Guide
        } else {
            Self::Internal
        }
    }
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
