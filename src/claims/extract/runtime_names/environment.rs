//! Environment variables: "the `PORT` environment variable", `$PORT`, `process.env.PORT`, or a list of them.

use super::{is_called, is_entry, near_labels, new_claim, owning_file};
use crate::claims::document::{CodeBlock, Form, Label, Site};
use crate::claims::extract::Passage;
use crate::claims::statement::{RuntimeNameClaim, RuntimeNameKind};

/// How code reads a variable, up to its name.
const LOOKUPS: &[&str] = &[
    "process.env.", "process.env[", "import.meta.env.", "Bun.env.", "Deno.env.get(", "os.environ[",
    "os.environ.get(", "os.getenv(", "os.Getenv(", "ENV[", "ENV.fetch(", "env::var(", "std::env::var(",
    "System.getenv(", "getenv(", "$env:",
];
const ENVIRONMENT: &[&str] = &["environment", "env", "environmental"];
const VARIABLE: &[&str] = &["variable", "variables", "var", "vars", "override", "overrides"];
const IN_ONE_WORD: &[&str] = &["env", "envs", "env-var", "env-vars", "envvar", "envvars"];

pub(super) fn claim(passage: &Passage, at: usize) -> Option<RuntimeNameClaim> {
    let site = passage.site(at);
    let token = site.token();
    let text = token.text.trim();
    let looked_up = LOOKUPS.iter().find_map(|lookup| text.strip_prefix(lookup));
    let expanded = text.strip_prefix('$').map(|rest| rest.trim_matches(['{', '}']));
    let assigned = text.split_once('=').filter(|(_, value)| !value.contains(' ')).map(|(name, _)| name);
    let name = looked_up.map(|rest| rest.trim_matches(['"', '\'', ']', ')'])).or(expanded).or(assigned);
    let is_written_as_one = name.is_some();
    let name = name.unwrap_or(text);
    // Outside a code span, a word in capitals is more often an abbreviation.
    if !is_variable_name(name) || (token.form == Form::Word && !name.contains('_')) {
        return None;
    }
    let file = owning_file(site, &["reads", "honors", "honours", "respects", "requires", "expects"]);
    let is_read_by_file = file.is_some() && site.sentence.has_any_in(0..at, &["reads"]);
    let is_explicit = looked_up.is_some() || is_called_variable(site) || is_listed_as_variable(passage, at);
    let is_set = name.contains('_') && site.sentence.has_any_before(*site.series().start(), 1, &["set"]);
    if !is_explicit && !is_written_as_one && !is_read_by_file && !is_set {
        return None;
    }
    let claim =
        new_claim(passage.document.source, token.span.clone(), name, RuntimeNameKind::EnvironmentVariable);
    Some(RuntimeNameClaim { file, is_explicit, ..claim })
}

/// The lines `NAME=value` of a block that shows a `.env` file or a list of variables.
pub(super) fn in_code_block(source: &str, block: &CodeBlock) -> Vec<RuntimeNameClaim> {
    let language = block.language();
    let is_announced = block.labels.iter().rev().take(2).any(|label| announces_variables(label));
    let may_be_dotenv = matches!(&*language, "" | "sh" | "bash" | "shell" | "ini" | "text" | "properties");
    if !(matches!(&*language, "env" | "dotenv" | ".env") || (is_announced && may_be_dotenv)) {
        return Vec::new();
    }
    let mut claims = Vec::new();
    for (line, span) in block.lines() {
        if let Some((name, _)) = line.trim().trim_start_matches("export ").split_once('=')
            && is_variable_name(name)
        {
            claims.push(new_claim(source, span, name, RuntimeNameKind::EnvironmentVariable));
        }
    }
    claims
}

/// `APP_PORT`, or `Logging__Level` as .NET has it.
pub(super) fn is_variable_name(name: &str) -> bool {
    name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_uppercase())
        && !name.ends_with('_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && (name.contains("__") || !name.contains(char::is_lowercase))
}

fn is_called_variable(site: Site) -> bool {
    let (sentence, series) = (site.sentence, site.series());
    let starts_phrase = |at: usize| sentence.is_any(at, ENVIRONMENT) && sentence.is_any(at + 1, VARIABLE);
    let noun_before = sentence.skip_back(*series.start(), &[":", "(", "named", "called", "are", "is"]);
    let after = series.end() + 1;
    starts_phrase(sentence.skip(after, &["(", "is", "are", "an", "as"]))
        || noun_before.is_some_and(|noun| noun > 0 && starts_phrase(noun - 1))
        || is_called(site, IN_ONE_WORD)
        || sentence.says(after, "from the environment")
        || sentence.says(after, "in the environment")
}

fn is_listed_as_variable(passage: &Passage, at: usize) -> bool {
    let site = passage.site(at);
    let is_in_column = site.token().column.as_deref().is_some_and(announces_variables);
    is_in_column || (is_entry(passage, at) && near_labels(site).any(announces_variables))
}

/// "Environment variables", "Env", "Required in `.env`".
fn announces_variables(label: &Label) -> bool {
    let is_phrase = |pair: &[String]| ENVIRONMENT.contains(&&*pair[0]) && VARIABLE.contains(&&*pair[1]);
    label.words.windows(2).any(is_phrase)
        || label.has_any(IN_ONE_WORD)
        || label.has_any(&[".env"])
        || label.words == ["environment"]
}
