//! `groundcheck.json`: a project's own names, the paths to leave alone, and the severity of codes.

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
pub(crate) const SETTINGS: Shape = closed(
    &[],
    &[
        ("$schema", TEXT),
        (
            "version",
            Shape::Other(|node| node.integer() == Some(1), "1, the only version that this groundcheck reads"),
        ),
        ("names", Shape::List(&NAMES, 0, 100)),
        ("hook", closed(&[], &[("finalAnswers", FLAG)])),
        ("ignore", Shape::List(&FILLED, 0, 1000)),
        ("severity", Shape::Map(&Shape::Choice(&["error", "warning", "info", "off"]))),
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
    ignore: Vec<Glob>,
    /// None turns a code off.
    severities: Vec<(String, Option<Severity>)>,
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
        for node in root.items_at("ignore") {
            match node.text().map(Glob::new) {
                Some(None) => errors.add(|| {
                    ParseError::new(node.span, "this is not a glob", "Write it as a line of `.gitignore`.")
                }),
                glob => settings.ignore.extend(glob.flatten()),
            }
        }
        for (code, level) in root.members_at("severity") {
            if !codes.iter().any(|known| known.code == code) {
                let help = suggest(code, codes.iter().map(|known| known.code));
                errors.add(|| {
                    ParseError::new(
                        level.span,
                        format!("{} is not a code whose severity can be set", quoted(code)),
                        help,
                    )
                });
            }
            let severity = [Severity::Error, Severity::Warning, Severity::Info]
                .into_iter()
                .find(|known| Some(known.name()) == level.text());
            settings.severities.push((code.to_owned(), severity));
        }
        settings
    }

    /// Whether a path from the root is one to leave alone.
    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.iter().any(|glob| glob.covers(path))
    }

    /// None if the code is turned off.
    pub(crate) fn severity(&self, code: &Code) -> Option<Severity> {
        self.severities
            .iter()
            .find(|(known, _)| known == code.code)
            .map_or(Some(code.severity), |(_, severity)| *severity)
    }
}
