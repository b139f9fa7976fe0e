//! `groundcheck.json`: a project's own names, the paths to leave alone, and how each document is to be checked.

use regex_lite::Regex;

use crate::report::{Code, Collector, Finding, Severity};
use crate::source::shape::{FILLED, FLAG, Shape, TEXT, closed, violations};
use crate::source::{Node, ParseError, ParseErrors, Source};
use crate::util::glob::Glob;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;
use crate::workspace::{File, Workspace};

/// Where the settings are, from the project's root.
pub const SETTINGS_PATH: &str = "groundcheck.json";

pub(crate) const SETTINGS_INVALID: Code = Code {
    code: "SETTINGS_INVALID",
    severity: Severity::Error,
    title: "The settings cannot be used",
    explanation: "`groundcheck.json` is not JSON, has an unknown key or code, has a malformed pattern, or is for a newer \
        version. Going on without it could change a verdict, so nothing is checked.",
    example: r#""severity": { "PATH_NOT_FUND": "warning" }"#,
};

const PLACE: Shape = Shape::Text(|text| text.contains("{name}"), "a path with `{name}` in it");
const NAMES: Shape =
    closed(&[("pattern", FILLED), ("path", Shape::OneOrList(&PLACE, 20))], &[("kind", FILLED)]);
const SEVERITIES: Shape = Shape::Map(&Shape::Choice(&["error", "warning", "info", "off"]));
const OVERRIDE: Shape = closed(
    &[("files", Shape::OneOrList(&FILLED, 1000))],
    &[("severity", SEVERITIES), ("exclude", FLAG), ("ownCommit", FLAG)],
);
/// A file that says it is of version 1 has none of these.
const KEYS_OF_VERSION_2: &[&str] = &["baseline", "exclude", "overrides", "ownCommit"];
pub(crate) const SETTINGS: Shape = closed(
    &[],
    &[
        ("$schema", TEXT),
        (
            "version",
            Shape::Other(
                |node| matches!(node.integer(), Some(1 | 2)),
                "1 or 2, the versions that this groundcheck reads",
            ),
        ),
        ("names", Shape::List(&NAMES, 0, 100)),
        ("hook", closed(&[], &[("finalAnswers", FLAG)])),
        ("ignore", Shape::List(&FILLED, 0, 1000)),
        ("severity", SEVERITIES),
        ("baseline", FILLED),
        ("exclude", Shape::List(&FILLED, 0, 1000)),
        ("ownCommit", FLAG),
        ("overrides", Shape::List(&OVERRIDE, 0, 1000)),
    ],
);

/// A kind of name that a project declares.
pub(crate) struct Names {
    pub pattern: Regex,
    /// Where such a name must exist. Each has `{name}` in it.
    pub paths: Vec<String>,
    pub kind: Option<String>,
}

/// A project's settings. Without the file, they change nothing.
#[derive(Default)]
#[doc(hidden)]
pub struct Settings {
    /// Whether the hook also checks an agent's final answers.
    pub checks_final_answers: bool,
    pub(crate) names: Vec<Names>,
    /// The baseline's path from the root.
    pub baseline: Option<String>,
    ignore: Vec<Glob>,
    exclude: Vec<Glob>,
    /// What holds for a document unless an override says otherwise.
    general: DocumentSettings,
    overrides: Vec<Override>,
}

/// What can be set for some documents only. What is not set is left as it was.
#[derive(Default)]
struct DocumentSettings {
    /// None turns a code off.
    severities: Vec<(String, Option<Severity>)>,
    is_excluded: Option<bool>,
    is_at_own_commit: Option<bool>,
}

struct Override {
    files: Vec<Glob>,
    settings: DocumentSettings,
}

impl Settings {
    /// From the files. If they cannot be had, `findings` says why. `codes` are those whose severity can be set.
    pub(crate) fn load(files: Option<&Workspace>, codes: &[&Code], findings: &mut Collector) -> Option<Self> {
        let source = match files.map_or(&File::Missing, |files| files.get(SETTINGS_PATH)) {
            File::Missing => return Some(Self::default()),
            File::Content(bytes) => Source::new(SETTINGS_PATH, &bytes[..]),
            File::Refused(cause) => {
                findings.add_invalid(
                    &SETTINGS_INVALID,
                    Finding::new(
                        &SETTINGS_INVALID,
                        format!("`{SETTINGS_PATH}` {cause}"),
                        "Mend it, or move it away.",
                    ),
                );
                return None;
            }
            File::Unread | File::Outside => {
                findings.need(SETTINGS_PATH);
                return None;
            }
        };
        let mut errors = ParseErrors::default();
        let settings =
            source.json_document("names", &mut errors).map(|root| Self::read(&root, codes, &mut errors));
        let is_sound = errors.listed.is_empty();
        findings.add_parse_errors(&SETTINGS_INVALID, errors, Some(&source));
        if is_sound { settings } else { None }
    }

    fn read(root: &Node, codes: &[&Code], errors: &mut ParseErrors) -> Self {
        violations(root, &SETTINGS, &mut |violation| errors.add(|| violation.fault));
        let mut settings =
            Self { checks_final_answers: root.is_true("hook.finalAnswers"), ..Self::default() };
        for names in root.items_at("names") {
            let Some(pattern) = names.text_at("pattern") else { continue };
            let paths =
                names.text_at("path").into_iter().chain(names.texts_at("path")).map(str::to_owned).collect();
            match Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})$"))) {
                Ok(pattern) => settings.names.push(Names {
                    pattern,
                    paths,
                    kind: names.text_at("kind").map(str::to_owned),
                }),
                Err(error) => errors.add(|| {
                    ParseError::new(
                        names.span_at("pattern"),
                        format!("this is not a regular expression: {error}"),
                        "Write one such as `acme_[a-z-]+`.",
                    )
                }),
            }
        }
        settings.ignore = globs(root.items_at("ignore"), errors);
        settings.exclude = globs(root.items_at("exclude"), errors);
        settings.baseline = root.text_at("baseline").map(str::to_owned);
        settings.general = DocumentSettings::read(root, codes, errors);
        for node in root.items_at("overrides") {
            let files = match node.get("files") {
                Some(one) if one.text().is_some() => globs(std::slice::from_ref(one), errors),
                _ => globs(node.items_at("files"), errors),
            };
            settings
                .overrides
                .push(Override { files, settings: DocumentSettings::read(node, codes, errors) });
        }
        if root.get("version").and_then(Node::integer) == Some(1) {
            for key in KEYS_OF_VERSION_2.iter().filter(|key| root.get(key).is_some()) {
                let message = format!("{} is not a key of version 1", quoted(key));
                let help = "Write `\"version\": 2`. The other keys keep their meaning.";
                errors.add(|| ParseError::new(root.span_at("version"), message, help));
            }
        }
        settings
    }

    /// Whether a path from the root is one to leave alone: claims about it are not checked, and nor is it.
    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.iter().any(|glob| glob.covers(path))
    }

    /// Whether the file at a path from the root is not to be checked. Claims about it still are.
    pub fn excludes(&self, path: &str) -> bool {
        let by_override = self.layers(Some(path)).find_map(|layer| layer.is_excluded);
        by_override.unwrap_or_else(|| self.exclude.iter().any(|glob| glob.covers(path)))
    }

    /// Whether the document at a path from the root is held against the commit that it was written at.
    pub fn is_at_own_commit(&self, document: &str) -> bool {
        self.layers(Some(document)).find_map(|layer| layer.is_at_own_commit) == Some(true)
    }

    /// The severity of a code in the document at a path from the root. None if it is turned off.
    pub(crate) fn severity(&self, code: &Code, document: Option<&str>) -> Option<Severity> {
        let mut chosen = self.layers(document).flat_map(|layer| &layer.severities);
        chosen.find(|(known, _)| known == code.code).map_or(Some(code.severity), |(_, severity)| *severity)
    }

    /// The settings that hold for a document, the strongest first: a later override wins over an earlier one.
    fn layers<'s>(&'s self, document: Option<&'s str>) -> impl Iterator<Item = &'s DocumentSettings> {
        let applies = move |entry: &&Override| {
            document.is_some_and(|path| entry.files.iter().any(|glob| glob.covers(path)))
        };
        self.overrides.iter().rev().filter(applies).map(|entry| &entry.settings).chain([&self.general])
    }
}

impl DocumentSettings {
    fn read(node: &Node, codes: &[&Code], errors: &mut ParseErrors) -> Self {
        let mut settings = Self {
            is_excluded: node.flag_at("exclude"),
            is_at_own_commit: node.flag_at("ownCommit"),
            ..Self::default()
        };
        for (code, level) in node.members_at("severity") {
            if !codes.iter().any(|known| known.code == code) {
                let message = format!("{} is not a code whose severity can be set", quoted(code));
                let help = suggest(code, codes.iter().map(|known| known.code));
                errors.add(|| ParseError::new(level.span, message, help));
            }
            let severity = [Severity::Error, Severity::Warning, Severity::Info]
                .into_iter()
                .find(|known| Some(known.name()) == level.text());
            settings.severities.push((code.to_owned(), severity));
        }
        settings
    }
}

fn globs(nodes: &[Node], errors: &mut ParseErrors) -> Vec<Glob> {
    let mut globs = Vec::new();
    for node in nodes {
        match node.text().map(Glob::new) {
            Some(None) => errors.add(|| {
                ParseError::new(node.span, "this is not a glob", "Write it as a line of `.gitignore`.")
            }),
            glob => globs.extend(glob.flatten()),
        }
    }
    globs
}
