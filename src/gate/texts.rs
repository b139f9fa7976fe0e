//! The prose that a call is about to publish or to save.

use serde_json::Value;

use super::{Gate, gh, patch};

const NOUNS: &[&str] =
    &["issue", "issues", "comment", "comments", "discussion", "pull", "pr", "review", "reply", "merge"];
const VERBS: &[&str] = &["create", "update", "add", "write", "edit", "post", "submit", "reply", "save"];
const PROSE_KEYS: &[&str] =
    &["title", "body", "description", "content", "text", "comment", "commentBody", "summary"];

pub(super) struct Text {
    /// What a message calls it.
    pub name: String,
    pub text: String,
    /// Its place in the project, if it has one.
    pub path: Option<String>,
    /// What that file has now. A claim that is false there too is not this call's.
    pub before: Option<String>,
    /// It is the title of an issue or a pull request, whose body is another text of the call.
    pub is_title: bool,
    /// It tells of work that was done, so it is held against the session's log too.
    pub account: Option<Account>,
}

/// A text in which an agent tells what it did.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Account {
    FinalAnswer,
    /// The body of a pull request that is being opened.
    NewPullRequest,
    /// The body of one that is open already, and may tell of runs in other sessions.
    EditedPullRequest,
}

#[derive(Default)]
pub(super) struct Written {
    pub texts: Vec<Text>,
    /// Every file that the call changes, as it will be.
    pub files: Vec<(String, String)>,
}

impl Text {
    pub(super) fn new(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_owned(), text.to_owned());
        Self { name, text, path: None, before: None, is_title: false, account: None }
    }

    /// For a field such as `title` or `body`. `account` is what the call's body is.
    pub(super) fn of_field(key: &str, text: &str, account: Option<Account>) -> Self {
        let account = if matches!(key, "body" | "description") { account } else { None };
        Self { is_title: key == "title", account, ..Self::new(&format!("the {key}"), text) }
    }
}

pub(super) fn of_call(gate: &Gate) -> Written {
    let call = gate.call;
    let mut written = Written::default();
    if let Some(line) = call.command_line() {
        written.texts = gh::texts(gate, &line);
    } else if mcp_tool(&call.tool).is_some() {
        if is_publishing_tool(&call.tool) && is_this_project(gate, call.input["repo"].as_str()) {
            gather(&call.input, "", pull_request_of(&call.tool), &mut written.texts);
        }
    } else if call.tool.contains("Plan")
        && let Some(plan) = call.input["plan"].as_str()
    {
        written.texts.push(Text::new("the plan", plan));
    }
    let edits = patch::edits(call);
    // Other files matter only for what the Markdown of the same call says of them.
    if edits.iter().any(|edit| is_markdown(&edit.path)) {
        for edit in &edits {
            add_edit(gate, edit, &mut written);
        }
    }
    written
}

fn add_edit(gate: &Gate, edit: &patch::FileEdit, written: &mut Written) {
    let path = gate.path_from_root(&edit.path);
    let before = path.as_ref().and_then(|path| gate.text_of(path));
    let text = edit.applied_to(before.as_deref().unwrap_or_default());
    if let Some(path) = &path {
        written.files.push((path.clone(), text.clone()));
    }
    // Markdown outside the project is about it only where a host keeps its plans.
    if is_markdown(&edit.path) && (path.is_some() || edit.path.replace('\\', "/").contains("/plans/")) {
        let name = path.clone().unwrap_or_else(|| "the plan".to_owned());
        written.texts.push(Text { name, text, path, before, is_title: false, account: None });
    }
}

pub(super) fn is_markdown(path: &str) -> bool {
    [".md", ".markdown", ".mdx"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

/// The name of an MCP tool without its server: `mcp__SERVER__NAME`, or `MCP:NAME` in Cursor.
fn mcp_tool(tool: &str) -> Option<&str> {
    tool.strip_prefix("MCP:").or_else(|| tool.strip_prefix("mcp__")?.rsplit("__").next())
}

/// Whether the name of an MCP tool, such as `create_issue` or `addCommentToJiraIssue`, has any of some words.
fn name_has(tool: &str, words: &[&str]) -> bool {
    let Some(tool) = mcp_tool(tool) else { return false };
    let mut snake_case = String::new();
    for letter in tool.chars() {
        if letter.is_uppercase() {
            snake_case.push('_');
        }
        snake_case.push(letter.to_ascii_lowercase());
    }
    snake_case.split(['_', '-', '.']).any(|word| words.contains(&word))
}

/// Whether it is an MCP tool that publishes prose.
pub(super) fn is_publishing_tool(tool: &str) -> bool {
    name_has(tool, NOUNS) && name_has(tool, VERBS)
}

/// For an MCP tool that writes the body of a pull request, or of GitLab's merge request. A review or a comment is
/// mostly about the work of others.
fn pull_request_of(tool: &str) -> Option<Account> {
    let is_remark =
        name_has(tool, &["comment", "comments", "discussion", "note", "reply", "review", "thread"]);
    if is_remark || !name_has(tool, &["pull", "pr", "merge"]) {
        None
    } else if name_has(tool, &["create"]) {
        Some(Account::NewPullRequest)
    } else {
        Some(Account::EditedPullRequest)
    }
}

/// Its depth is bounded by the JSON parser's.
fn gather(value: &Value, key: &str, account: Option<Account>, texts: &mut Vec<Text>) {
    match value {
        Value::String(text) if PROSE_KEYS.contains(&key) => texts.push(Text::of_field(key, text, account)),
        Value::Array(items) => items.iter().for_each(|item| gather(item, key, account, texts)),
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| gather(member, key, account, texts))
        }
        _ => {}
    }
}

/// An issue for another repository is about other files. A fork has the same name, so the owner does not count.
pub(super) fn is_this_project(gate: &Gate, repository: Option<&str>) -> bool {
    let Some(repository) = repository else { return true };
    let name = |place: &str| {
        place
            .trim()
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':'])
            .next()
            .map(str::to_lowercase)
    };
    let config = gate.text_of(".git/config").unwrap_or_default();
    let remotes = Vec::from_iter(config.lines().filter_map(|line| line.trim().strip_prefix("url")).map(name));
    remotes.is_empty() || remotes.contains(&name(repository))
}
