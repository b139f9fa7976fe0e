//! A name: "the `deploy` skill", "the `/scan` command", or one of a project's own pattern.

use super::Passage;
use crate::claims::document::{Form, Site};
use crate::claims::registry::FileKind;
use crate::claims::statement::{Assertion, NameClaim, Spanned, Statement};
use crate::workspace::settings::Names;

pub(super) fn statements(passage: &Passage, own_names: &[Names]) -> Vec<Statement> {
    (0..passage.sentence.len()).filter_map(|at| statement_at(passage, at, own_names)).collect()
}

fn statement_at(passage: &Passage, at: usize, own_names: &[Names]) -> Option<Statement> {
    let site = passage.site(at);
    let token = site.token();
    if !matches!(token.form, Form::Code | Form::Word) {
        return None;
    }
    let is_marked = is_set_apart(site) || is_name_in_prose(passage, site);
    let may_be_name = is_marked || (token.text.contains('-') && site.sentence.word_before(at, 1) == "the");
    let kind = if may_be_name && has_shape_of_name(&token.text) { stated_kind(site) } else { None };
    let is_own = own_names.iter().any(|names| names.pattern.is_match(token.text.trim_start_matches('/')));
    if kind.is_none() && !is_own {
        return None;
    }
    let claim = NameClaim {
        name: Spanned { value: token.text.to_string(), span: token.span.clone() },
        kind,
        is_marked,
        is_slash_command: token.text.starts_with('/') || site.sentence.word(at + 1) == "slash",
    };
    Some(passage.statement(&[at], passage.wording(at), Assertion::Name(claim)))
}

fn has_shape_of_name(text: &str) -> bool {
    let name = text.trim_start_matches(['/', '@']);
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter))
}

/// In a code span, in quotation marks, or after a slash.
fn is_set_apart(site: Site) -> bool {
    let marks = [site.sentence.word_before(site.at, 1), site.sentence.word(site.at + 1)];
    site.token().form == Form::Code
        || site.token().text.starts_with('/')
        || matches!(marks, ["\"", "\""] | ["“", "”"])
}

/// "The right skill" names none, but "the ship_it skill" and "the **ship-it** skill" do.
fn is_name_in_prose(passage: &Passage, site: Site) -> bool {
    let (token, source) = (site.token(), passage.document.source);
    let is_bold = source[..token.span.start].ends_with("**") && source[token.span.end..].starts_with("**");
    (is_bold && token.text.contains(['-', '_']))
        || (token.text.contains('_') && site.sentence.word_before(site.at, 1) == "the")
}

fn kind_named(word: &str) -> Option<FileKind> {
    match word.trim_end_matches('s') {
        "skill" => Some(FileKind::Skill),
        "command" | "slash-command" => Some(FileKind::Command),
        "agent" | "subagent" | "sub-agent" => Some(FileKind::Agent),
        _ => None,
    }
}

fn stated_kind(site: Site) -> Option<FileKind> {
    let token = site.token();
    let is_run = token.text.starts_with('/')
        && token.form == Form::Code
        && matches!(
            site.sentence.word_before(*site.series().start(), 1),
            "run" | "invoke" | "type" | "running"
        );
    let kind = kind_after(site).or_else(|| kind_before(site)).or_else(|| kind_in_label(site));
    if kind.is_none() && is_run { Some(FileKind::Command) } else { kind }
}

/// "The `deploy` skill", "`deploy` is a skill".
fn kind_after(site: Site) -> Option<FileKind> {
    /// In "the `deploy` skill folder", the name is not the skill's.
    const HEAD_NOUNS: &[&str] = &[
        "file", "files", "directory", "folder", "field", "flag", "option", "type", "line", "name", "tool",
        "frontmatter", "skill",
    ];
    let sentence = site.sentence;
    let (first, last) = site.series().into_inner();
    let mut noun = sentence.skip(last + 1, &["\"", "”", "'", "slash", "custom"]);
    if sentence.says(noun, "is a") || sentence.says(noun, "is an") {
        noun = sentence.skip(noun + 2, &["slash"]);
    }
    // "The `git` commands" are several, and none has that name.
    let is_plural_of_one = first == last && sentence.word(noun).ends_with('s');
    if is_plural_of_one || sentence.is_any(noun + 1, HEAD_NOUNS) {
        None
    } else {
        kind_named(sentence.word(noun))
    }
}

/// "Skill `deploy`", "a skill named `deploy`", "skills: `a`, `b`".
fn kind_before(site: Site) -> Option<FileKind> {
    let sentence = site.sentence;
    let first = *site.series().start();
    let noun = sentence.skip_back(first, &["\"", "“", "named", "called", ":", "(", "are", "—", "-"])?;
    let introduces = noun + 1 == first
        || sentence.word(noun).ends_with('s')
        || matches!(sentence.word_before(first, 1), "named" | "called" | "\"");
    if introduces && is_set_apart(site) { kind_named(sentence.word(noun)) } else { None }
}

/// A name that opens its item under "Skills", or its row in a column "Skill".
fn kind_in_label(site: Site) -> Option<FileKind> {
    let token = site.token();
    let is_listed =
        site.at == 0 && is_set_apart(site) && site.sentence.is_any(1, &["", "-", "—", ":", "|", "("]);
    let label = site.labels().next().filter(|label| is_listed && label.words.len() <= 2)?;
    // A list under "Commands" is more often of programs.
    if token.column.is_none() && !token.text.starts_with('/') && !label.has_any(&["skills"]) {
        return None;
    }
    kind_named(label.words.last()?)
}
