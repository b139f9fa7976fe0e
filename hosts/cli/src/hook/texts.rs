//! The prose that a call is about to publish or to save.

use serde_json::Value;

use super::{Site, gh, patch};
use crate::system::System;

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
}

#[derive(Default)]
pub(super) struct Written {
    pub texts: Vec<Text>,
    /// Every file that the call changes, as it will be.
    pub files: Vec<(String, String)>,
}

impl Text {
    pub(super) fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), path: None, before: None }
    }
}

pub(super) fn of_call(site: &Site, system: &dyn System) -> Written {
    let (call, mut written) = (site.call, Written::default());
    if let Some(line) = call.command() {
        written.texts = gh::texts(site, &line, system);
    } else if let Some(tool) =
        call.tool.strip_prefix("MCP:").or_else(|| call.tool.strip_prefix("mcp__")?.rsplit("__").next())
    {
        if publishes(tool) && is_this_project(site, call.input["repo"].as_str(), system) {
            gather(&call.input, "", &mut written.texts);
        }
    } else if call.tool.contains("Plan") {
        written.texts.extend(call.input["plan"].as_str().map(|plan| Text::new("the plan", plan)));
    }
    let edits = patch::edits(call);
    let is_markdown =
        |path: &str| [".md", ".markdown", ".mdx"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    for edit in edits.iter().filter(|_| edits.iter().any(|edit| is_markdown(&edit.path))) {
        let path = site.inside(&edit.path, system);
        let before = path.as_ref().and_then(|path| site.text_of(path, system));
        let text = edit.applied_to(before.as_deref().unwrap_or_default());
        written.files.extend(path.clone().map(|path| (path, text.clone())));
        // Markdown outside the project is about it only where a host keeps its plans.
        if is_markdown(&edit.path) && (path.is_some() || edit.path.replace('\\', "/").contains("/plans/")) {
            written.texts.push(Text {
                name: path.clone().unwrap_or_else(|| "the plan".to_owned()),
                text,
                path,
                before,
            });
        }
    }
    written
}

/// By the words of its name, such as `create_issue` or `addCommentToJiraIssue`.
fn publishes(tool: &str) -> bool {
    let spaced = String::from_iter(
        tool.chars()
            .flat_map(|mark| {
                [if mark.is_uppercase() { Some('_') } else { None }, Some(mark.to_ascii_lowercase())]
            })
            .flatten(),
    );
    [NOUNS, VERBS].iter().all(|any| spaced.split(['_', '-', '.']).any(|word| any.contains(&word)))
}

/// Its depth is bounded by the JSON parser's.
fn gather(value: &Value, key: &str, texts: &mut Vec<Text>) {
    match value {
        Value::String(text) if PROSE_KEYS.contains(&key) => {
            texts.push(Text::new(&format!("the {key}"), text))
        }
        Value::Array(items) => items.iter().for_each(|item| gather(item, key, texts)),
        Value::Object(members) => members.iter().for_each(|(key, member)| gather(member, key, texts)),
        _ => {}
    }
}

/// An issue for another repository is about other files. A fork has the same name, so the owner does not count.
pub(super) fn is_this_project(site: &Site, repository: Option<&str>, system: &dyn System) -> bool {
    let name = |place: &str| {
        place
            .trim()
            .trim_end_matches('/')
            .trim_end_matches(".git")
            .rsplit(['/', ':'])
            .next()
            .map(str::to_lowercase)
    };
    let config = site.text_of(".git/config", system).unwrap_or_default();
    let remotes = Vec::from_iter(config.lines().filter_map(|line| line.trim().strip_prefix("url")).map(name));
    repository.is_none_or(|repository| remotes.is_empty() || remotes.contains(&name(repository)))
}
