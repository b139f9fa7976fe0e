//! Reads `groundcheck.json`, and says what is wrong with it.

use regex_lite::Regex;

use super::{Base, DocumentKind, DocumentSettings, Names, Override, SETTINGS_PATH, Settings};
use crate::report::{Code, Collector, Finding, Severity};
use crate::source::shape::{FILLED, FLAG, Shape, TEXT, closed, violations};
use crate::source::{Node, ParseError, ParseErrors, Source};
use crate::util::glob::Glob;
use crate::util::suggest::suggest;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::path::is_absolute;
use crate::workspace::{File, Workspace, normalized};

pub(crate) const SETTINGS_INVALID: Code = Code {
    code: "SETTINGS_INVALID",
    severity: Severity::Error,
    title: "The settings cannot be used",
    explanation: "`groundcheck.json` is not JSON, has an unknown key or code, has a malformed pattern, names a `base` that \
        is no folder, or is for a newer version. Going on without it could change a verdict, so nothing is checked.",
    example: r#""severity": { "PATH_NOT_FUND": "warning" }"#,
};

const PLACE: Shape = Shape::Text(|text| text.contains("{name}"), "a path with `{name}` in it");
const NAMES: Shape =
    closed(&[("pattern", FILLED), ("path", Shape::OneOrList(&PLACE, 20))], &[("kind", FILLED)]);
const SEVERITIES: Shape = Shape::Map(&Shape::Choice(&["error", "warning", "info", "off"]));
const PATH: Shape = Shape::Text(is_inside_root, "a path from the root that stays inside it");
const KIND: Shape = Shape::Choice(&["internal", "guide", "prompt", "history", "sample"]);
const OVERRIDE: Shape = closed(
    &[("files", Shape::OneOrList(&FILLED, 1000))],
    &[("severity", SEVERITIES), ("exclude", FLAG), ("ownCommit", FLAG), ("base", PATH), ("kind", KIND)],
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
        ("baseline", PATH),
        ("exclude", Shape::List(&FILLED, 0, 1000)),
        ("ownCommit", FLAG),
        ("overrides", Shape::List(&OVERRIDE, 0, 1000)),
    ],
);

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
        let settings = source
            .json_document("names", &mut errors)
            .map(|root| Self::read(&root, &source, codes, &mut errors));
        let is_sound = errors.listed.is_empty();
        findings.add_parse_errors(&SETTINGS_INVALID, errors, Some(&source));
        if is_sound { settings } else { None }
    }

    /// False if the base of a document is no folder among the files. `findings` then says so.
    pub(crate) fn check_base(
        &self,
        document: Option<&str>,
        files: &Workspace,
        findings: &mut Collector,
    ) -> bool {
        let Some(base) = self.stated_base(document) else { return true };
        if base.folder.is_empty() || files.is_folder(&base.folder) {
            return true;
        }
        let message = format!("{} is not a folder of the project", quoted_path(&base.folder));
        let finding = Finding::new(&SETTINGS_INVALID, message, "Give its path from the root.");
        findings.add_invalid(&SETTINGS_INVALID, Finding { location: Some(base.location.clone()), ..finding });
        false
    }

    fn read(root: &Node, source: &Source, codes: &[&Code], errors: &mut ParseErrors) -> Self {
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
        settings.general = DocumentSettings::read(root, source, codes, errors);
        for node in root.items_at("overrides") {
            let files = match node.get("files") {
                Some(one) if one.text().is_some() => globs(std::slice::from_ref(one), errors),
                _ => globs(node.items_at("files"), errors),
            };
            settings
                .overrides
                .push(Override { files, settings: DocumentSettings::read(node, source, codes, errors) });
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
}

impl DocumentSettings {
    fn read(node: &Node, source: &Source, codes: &[&Code], errors: &mut ParseErrors) -> Self {
        let mut settings = Self {
            is_excluded: node.flag_at("exclude"),
            is_at_own_commit: node.flag_at("ownCommit"),
            base: node
                .text_at("base")
                .map(|path| Base { folder: normalized(path), location: source.locate(node.span_at("base")) }),
            kind: node.text_at("kind").and_then(kind_named),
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

fn is_inside_root(path: &str) -> bool {
    !path.is_empty() && !is_absolute(path) && normalized(path).split('/').next() != Some("..")
}

fn kind_named(name: &str) -> Option<DocumentKind> {
    Some(match name {
        "internal" => DocumentKind::Internal,
        "guide" => DocumentKind::Guide,
        "prompt" => DocumentKind::Prompt,
        "history" => DocumentKind::History,
        "sample" => DocumentKind::Sample,
        _ => return None,
    })
}
