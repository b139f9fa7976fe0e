//! The workspace's files with what an agent would otherwise have to recall of them.

use serde::{Deserialize, Serialize};

use super::definitions::{Definition, definitions_in};
use crate::code::{CodeFile, extension, is_source};
use crate::report::{
    Collector, Facts, Finding, INPUT_UNREADABLE, Kind, OPTION_INVALID, Outline, Report, Table,
};
use crate::source::{ParseErrors, markdown, parse_yaml};
use crate::util::digest::sha256;
use crate::util::glob::Glob;
use crate::util::wording::{counted, quoted, quoted_path, quoted_up_to};
use crate::workspace::settings::Settings;
use crate::workspace::{File, ProjectFiles, Workspace, split};

/// What a file is, as its path tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum FileKind {
    Skill,
    Agent,
    Command,
    Hook,
    Source,
    Test,
    Doc,
    Config,
    Other,
}

impl FileKind {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        ["skill", "agent", "command", "hook", "source", "test", "doc", "config", "other"][self as usize]
    }
}

/// The kind and the name, if the path is of a skill, an agent or a command.
pub(super) fn named(path: &str) -> Option<(FileKind, &str)> {
    let mut parts = path.strip_suffix(".md")?.rsplit('/');
    match [parts.next()?, parts.next()?, parts.next().unwrap_or_default()] {
        ["SKILL", name, "skills"] => Some((FileKind::Skill, name)),
        ["SKILL", name, _] if parts.next() == Some("skills") => Some((FileKind::Skill, name)),
        ["README" | "index", ..] => None,
        [name, "agents", _] => Some((FileKind::Agent, name)),
        [name, "commands", _] => Some((FileKind::Command, name)),
        [name, _, "commands"] if path.contains(".claude/commands/") => Some((FileKind::Command, name)),
        _ => None,
    }
}

pub(super) fn kind_of(path: &str) -> FileKind {
    let (folder, name) = split(path);
    let is_in = |any: &[&str]| folder.split('/').any(|part| any.contains(&part));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_test = is_in(&["test", "tests", "__tests__", "spec"])
        || name.starts_with("test_")
        || [".test", ".spec", "_test", "Test", "Tests"].iter().any(|end| stem.ends_with(end));
    match (named(path), extension(path)) {
        (Some((kind, _)), _) => kind,
        (_, "md" | "mdx" | "rst" | "adoc" | "txt") => FileKind::Doc,
        // In source code, a folder of that name is React's.
        _ if is_in(&["hooks", ".githooks", ".husky"]) && !is_in(&["src"]) && !is_test => FileKind::Hook,
        _ if is_source(path) && !stem.ends_with(".config") => {
            if is_test {
                FileKind::Test
            } else {
                FileKind::Source
            }
        }
        (_, "json" | "jsonc" | "yaml" | "yml" | "toml" | "ini" | "cfg" | "conf" | "lock" | "xml" | "mod") => {
            FileKind::Config
        }
        _ if name.starts_with('.')
            || stem.ends_with(".config")
            || matches!(name, "Makefile" | "Dockerfile") =>
        {
            FileKind::Config
        }
        _ => FileKind::Other,
    }
}

/// What the registry can say of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RegistryField"))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Field {
    Path,
    Kind,
    LineCount,
    Sha256,
    ExportedSymbols,
    Frontmatter,
    Definitions,
}

/// A file must be read for these.
const FIELDS_OF_CONTENT: &[Field] =
    &[Field::LineCount, Field::Sha256, Field::ExportedSymbols, Field::Frontmatter, Field::Definitions];

/// Options for listing files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RegistryOptions {
    /// Only files of these kinds.
    pub kind: Option<Vec<FileKind>>,
    /// Only files that one of these matches, as a line of `.gitignore` would.
    pub glob: Option<Vec<String>>,
    /// Only these, and the path. With `path` and `kind` alone, no file is read. Default: all but `definitions`.
    pub fields: Option<Vec<Field>>,
}

impl RegistryOptions {
    fn wants(&self, field: Field) -> bool {
        match &self.fields {
            Some(fields) => fields.contains(&field),
            None => field != Field::Definitions,
        }
    }
}

/// The `details` of the list of files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RegistryDetails {
    /// In the byte order of their paths.
    pub files: Vec<RegisteredFile>,
}

/// One file. A field is absent if it was not asked for, or if the file has no such thing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct RegisteredFile {
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<FileKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line_count: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exported_symbols: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frontmatter: Option<Facts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub definitions: Option<Vec<Definition>>,
    /// Comes with `definitions`. If false, a bracket, a string or a comment is left open, and some may be missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read_cleanly: Option<bool>,
}

impl RegisteredFile {
    /// Fills in the fields that come from the content.
    fn describe(&mut self, path: &str, bytes: &[u8], options: &RegistryOptions) {
        if options.wants(Field::Sha256) {
            self.sha256 = Some(sha256(bytes));
        }
        let file = CodeFile::new(path, bytes);
        let is_binary = file.text.contains('\0');
        if is_binary {
            return;
        }
        if options.wants(Field::LineCount) {
            self.line_count = Some(file.line_count());
        }
        if options.wants(Field::ExportedSymbols) && file.outline().language.is_some() {
            self.exported_symbols = Some(file.outline().exports.clone());
        }
        if options.wants(Field::Frontmatter) && extension(path).starts_with("md") {
            self.frontmatter = front_matter(&file.text);
        }
        if options.wants(Field::Definitions) && file.outline().language.is_some() {
            self.definitions = Some(definitions_in(&file));
            self.read_cleanly = Some(file.outline().is_clean);
        }
    }
}

/// Lists the files of a workspace, but for those that the settings ignore.
pub fn list_files(files: &Workspace, options: &RegistryOptions) -> Report {
    let project = ProjectFiles::in_snapshot(files);
    let mut report = list_project(&project, options);
    report.add_needs(&project.take_unread());
    report
}

pub(crate) fn list_project(project: &ProjectFiles, options: &RegistryOptions) -> Report {
    let mut findings = Collector::default();
    let mut details = RegistryDetails::default();
    let globs = options.glob.iter().flatten().filter_map(|pattern| {
        let malformed = || {
            Finding::new(
                &OPTION_INVALID,
                format!("{} is not a glob", quoted(pattern)),
                "Write it as a line of `.gitignore`.",
            )
        };
        let glob = Glob::new(pattern);
        if glob.is_none() {
            findings.add_invalid(&OPTION_INVALID, malformed());
        }
        glob
    });
    let globs: Vec<Glob> = globs.collect();
    let files = &match project.known_paths() {
        Ok(listing) => project.with_settings(listing),
        Err(message) => {
            let help = "Name a folder that can be read.";
            findings.add_invalid(&INPUT_UNREADABLE, Finding::new(&INPUT_UNREADABLE, message, help));
            return findings.finish(Kind::Registry, &details);
        }
    };
    let Some(settings) = super::load_settings(Some(files), &mut findings) else {
        return findings.finish(Kind::Registry, &details);
    };
    let reads = FIELDS_OF_CONTENT.iter().any(|field| options.wants(*field));
    for path in files.below("").filter(|path| is_chosen(path, &settings, options, &globs)) {
        let mut entry = RegisteredFile {
            path: path.to_owned(),
            kind: options.wants(Field::Kind).then(|| kind_of(path)),
            ..RegisteredFile::default()
        };
        let file = match files.get(path) {
            File::Unread if reads => project.read_listed(path),
            known => known,
        };
        match file {
            File::Outside | File::Missing => continue,
            File::Unread if reads => findings.need(path),
            File::Refused(cause) => findings.cannot_read(path, cause),
            File::Content(bytes) if reads => entry.describe(path, bytes, options),
            _ => {}
        }
        details.files.push(entry);
    }
    findings.finish(Kind::Registry, &details)
}

fn is_chosen(path: &str, settings: &Settings, options: &RegistryOptions, globs: &[Glob]) -> bool {
    options.kind.as_ref().is_none_or(|kinds| kinds.contains(&kind_of(path)))
        && (options.glob.is_none() || globs.iter().any(|glob| glob.covers(path)))
        && !settings.ignores(path)
}

/// Agent hosts take `description: Use when: ...`, which is not YAML, so such front matter is read line by line.
fn front_matter(text: &str) -> Option<Facts> {
    let (range, _) = markdown::front_matter(text)?;
    let by_line = || {
        text[range.clone()]
            .lines()
            .filter(|line| line.starts_with(char::is_alphabetic))
            .filter_map(|line| line.split_once(": "))
            .map(|(key, value)| (key.to_owned(), value.trim().into()))
            .collect()
    };
    parse_yaml(text, range.clone(), &mut ParseErrors::default())
        .map_or_else(|| Some(by_line()), |root| root.to_json().as_object().cloned())
}

fn names_with_lines(definitions: &[Definition]) -> String {
    let each = definitions.iter().map(|definition| format!("{}:{}", definition.name, definition.line));
    each.collect::<Vec<_>>().join(", ")
}

pub(crate) fn registry_outline(report: &Report) -> Outline {
    let details: RegistryDetails = report.details.typed().unwrap_or_default();
    let row = |file: &RegisteredFile| {
        let described = file
            .frontmatter
            .as_ref()
            .and_then(|facts| Some(facts.get("description")?.as_str()?.trim().to_owned()));
        let about = file
            .exported_symbols
            .as_ref()
            .map(|names| names.join(", "))
            .or(file.definitions.as_deref().map(names_with_lines))
            .or(described)
            .or(file.sha256.clone().filter(|_| file.line_count.is_none()))
            .filter(|about| !about.is_empty());
        vec![
            quoted_path(&file.path),
            file.kind.map_or("", FileKind::name).to_owned(),
            file.line_count.map(|count| count.to_string()).unwrap_or_default(),
            about.map(|about| quoted_up_to(&about, 200)).unwrap_or_default(),
        ]
    };
    let table = Table::of(
        &["path", "kind", "lines", "exports, or description"],
        details.files.iter().map(row).collect(),
    );
    Outline { table, ..Outline::in_full(report, &counted(details.files.len() as u64, "file"), []) }
}
