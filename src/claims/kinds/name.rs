//! A name: "the `deploy` skill", "the `/scan` command", or one of a project's own pattern.

use std::cell::OnceCell;

use crate::claims::codes::{KIND_MISMATCH, NAME_NOT_FOUND};
use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence};
use crate::claims::exempt::MentionSite;
use crate::claims::facts::ProjectFacts;
use crate::claims::judge::{Judge, Outcome, refuted, unless};
use crate::claims::reason::ReasonCode;
use crate::claims::registry::{FileKind, named};
use crate::util::suggest::nearest;
use crate::util::wording::{listed, quoted, quoted_path};
use crate::workspace::settings::Names;
use crate::workspace::{join, split};

/// What agent hosts have without any file.
const BUILT_IN: &[&str] = &[
    "help", "clear", "compact", "init", "plugin", "plugins", "agents", "hooks", "mcp", "model", "config",
    "review", "resume", "memory", "status", "cost", "login", "logout", "exit", "quit", "doctor",
    "permissions", "context", "skills", "add-dir", "rewind", "export", "plan", "explore", "general-purpose",
    "task", "new", "diff", "security-review",
];

struct Entry<'a> {
    name: &'a str,
    kind: FileKind,
    path: &'a str,
}

/// The workspace's skills, agents and commands, and the project's own names.
pub(in crate::claims) struct Catalog<'a> {
    facts: &'a ProjectFacts<'a>,
    entries: OnceCell<Vec<Entry<'a>>>,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(facts: &'a ProjectFacts<'a>) -> Self {
        Self { facts, entries: OnceCell::new() }
    }

    fn entries(&self) -> &[Entry<'a>] {
        self.entries.get_or_init(|| {
            self.facts
                .files
                .below("")
                .filter_map(|path| named(path).map(|(kind, name)| Entry { name, kind, path }))
                .collect()
        })
    }

    fn called(&self, text: &str) -> impl Iterator<Item = &Entry<'a>> {
        let name = text.trim_start_matches(['/', '@']).rsplit(':').next().unwrap_or_default().to_owned();
        self.entries().iter().filter(move |entry| entry.name == name)
    }

    /// The rule whose pattern the text has, and the places where it must then be.
    fn own<'t>(&self, text: &'t str) -> Option<(&'a Names, &'t str, Vec<String>)> {
        let names = self.facts.settings.names.iter().find(|names| names.pattern.is_match(text))?;
        let name = names.pattern.captures(text)?.iter().flatten().last()?.as_str();
        Some((names, name, names.paths.iter().map(|path| path.replace("{name}", name)).collect()))
    }

    /// The files that a name stands for.
    pub(super) fn files_of(&self, text: &str) -> Vec<&'a str> {
        let files = self.facts.files;
        let places = self
            .own(text)
            .into_iter()
            .flat_map(|(.., places)| places)
            .flat_map(|place| self.at_place(&place));
        let only_file = |folder| {
            Some(files.below(folder).take(2).collect::<Vec<_>>())
                .filter(|all| all.len() == 1)
                .map(|all| all[0])
        };
        let file = |place: &'a str| {
            if files.is_folder(place) {
                files.listed(&join(place, "SKILL.md")).or_else(|| only_file(place))
            } else {
                Some(place)
            }
        };
        let own: Vec<&str> = places.filter_map(file).collect();
        if own.is_empty() { self.called(text).map(|entry| entry.path).collect() } else { own }
    }

    fn at_place(&self, place: &str) -> Vec<&'a str> {
        [place.to_owned(), format!("{place}.md")].iter().flat_map(|path| self.facts.resolve(path)).collect()
    }

    /// How many skills there are in all, and in each folder of them.
    pub(super) fn skill_counts(&self) -> Vec<(&'a str, usize, bool)> {
        let folders: Vec<&str> = self
            .entries()
            .iter()
            .filter(|entry| entry.kind == FileKind::Skill)
            .map(|entry| split(split(entry.path).0).0)
            .collect();
        let each = folders.chunk_by(|one, other| one == other).map(|same| (same[0], same.len(), true));
        (!folders.is_empty()).then_some(("", folders.len(), true)).into_iter().chain(each).collect()
    }
}

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence, catalog: &Catalog) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let is_name = |text: &str| {
            text.starts_with(char::is_alphanumeric)
                && text.chars().all(|letter| letter.is_alphanumeric() || "-_:".contains(letter))
        };
        if !matches!(token.form, Form::Code | Form::Word) || judge.is_taken(sentence, at) {
            continue;
        }
        let site = MentionSite { sentence, at };
        let stated = is_name(token.text.trim_start_matches(['/', '@'])).then(|| stated_kind(site)).flatten();
        let outcome = match (catalog.own(token.text.trim_start_matches('/')), stated) {
            (Some(own), _) => Some(own_name(catalog, own, stated)),
            (None, Some(kind)) => known_name(
                catalog,
                site,
                kind,
                judge.document.is_bold(token) && token.text.contains(['-', '_']),
            ),
            (None, None) => continue,
        };
        let outcome = outcome.map(|outcome| unless(outcome, || judge.excuse(site)));
        judge.add(ClaimKind::Name, sentence, &[at], Ok(outcome));
    }
}

fn is_quoted(MentionSite { sentence, at }: MentionSite) -> bool {
    matches!([sentence.before(at, 1), sentence.word(at + 1)], ["\"", "\""] | ["“", "”"])
}

/// From the noun after its list or before it, or from its column.
fn stated_kind(site: MentionSite) -> Option<FileKind> {
    let (sentence, token) = (site.sentence, &site.sentence.tokens[site.at]);
    let kind = |word: &str| match word.trim_end_matches('s') {
        "skill" => Some(FileKind::Skill),
        "command" | "slash-command" => Some(FileKind::Command),
        "agent" | "subagent" | "sub-agent" => Some(FileKind::Agent),
        _ => None,
    };
    let (first, last) = site.list();
    let after = sentence.skip(last + 1, &["\"", "”", "'", "slash", "custom"]);
    let after = if sentence.says(after, "is a") || sentence.says(after, "is an") {
        sentence.skip(after + 2, &["slash"])
    } else {
        after
    };
    let is_compound = matches!(
        sentence.word(after + 1),
        "file"
            | "files"
            | "directory"
            | "folder"
            | "field"
            | "flag"
            | "option"
            | "type"
            | "line"
            | "name"
            | "tool"
            | "frontmatter"
            | "skill"
    );
    let before = sentence.skip_back(first, &["\"", "“", "named", "called", ":", "(", "are", "—", "-"]);
    let is_apart = token.form == Form::Code || token.text.starts_with('/') || is_quoted(site);
    let is_listed = site.at == 0 && is_apart && matches!(sentence.word(1), "" | "-" | "—" | ":" | "|" | "(");
    let label = token.column.as_ref().or(sentence.labels.last()).filter(|label| {
        is_listed
            && label.words.len() <= 2
            && (token.column.is_some() || token.text.starts_with('/') || label.has(&["skills"]))
    });
    let is_run = token.text.starts_with('/')
        && token.form == Form::Code
        && matches!(sentence.before(first, 1), "run" | "invoke" | "type" | "running");
    let leading = kind(sentence.word(before)).filter(|_| {
        is_apart
            && (before + 1 == first
                || sentence.word(before).ends_with('s')
                || sentence.before(first, 1).ends_with("ed")
                || sentence.before(first, 1) == "\"")
    });
    kind(sentence.word(after))
        .filter(|_| !is_compound && (first < last || !sentence.word(after).ends_with('s') || !is_apart))
        .or(leading)
        .or_else(|| kind(label?.words.last()?))
        .or(is_run.then_some(FileKind::Command))
}

fn known_name(
    catalog: &Catalog,
    MentionSite { sentence, at }: MentionSite,
    kind: FileKind,
    is_bold: bool,
) -> Option<Outcome> {
    let text = &*sentence.tokens[at].text;
    if catalog.called(text).any(|entry| entry.kind == kind) {
        return Some(Outcome::Confirmed);
    }
    // "The right skill" names none, and "the `cargo` command" is a program.
    let is_marked = is_bold
        || sentence.tokens[at].form == Form::Code
        || text.starts_with('/')
        || is_quoted(MentionSite { sentence, at })
        || (text.contains('_') && sentence.before(at, 1) == "the");
    let is_slash = text.starts_with('/') || sentence.word(at + 1) == "slash";
    let other = catalog.called(text).next();
    if !(is_marked || (other.is_some() && text.contains('-') && sentence.before(at, 1) == "the"))
        || (kind == FileKind::Command && !is_slash && other.is_none())
    {
        return None;
    }
    let (plugin, name) = text
        .trim_start_matches(['/', '@'])
        .rsplit_once(':')
        .unwrap_or(("", text.trim_start_matches(['/', '@'])));
    let is_foreign = !plugin.is_empty()
        && !catalog.entries().iter().any(|entry| entry.path.split('/').any(|part| part == plugin));
    Some(match other {
        Some(other) => mismatch(name, kind.name(), other),
        None if BUILT_IN.contains(&&*name.to_lowercase()) && kind != FileKind::Skill => {
            Outcome::Unchecked(ReasonCode::BuiltInName)
        }
        None if catalog.entries().is_empty() || is_foreign => Outcome::Unchecked(ReasonCode::InstalledName),
        None => not_found(
            name,
            kind.name(),
            catalog.entries().iter().filter(|entry| entry.kind == kind).map(|entry| entry.name).collect(),
        ),
    })
}

fn own_name(
    catalog: &Catalog,
    (names, name, places): (&Names, &str, Vec<String>),
    stated: Option<FileKind>,
) -> Outcome {
    let is_there = places.iter().any(|place| !catalog.at_place(place).is_empty());
    let kind = stated.map(FileKind::name).or(names.kind.as_deref());
    let is_as_stated = catalog.called(name).any(|entry| Some(entry.kind.name()) == kind);
    let of_place = || {
        named(&format!("{}/SKILL.md", places[0]))
            .or(named(&format!("{}.md", places[0].trim_end_matches(".md"))))
            .map(|(kind, _)| kind.name())
            .or(named(&places[0]).map(|(kind, _)| kind.name()))
    };
    match catalog.called(name).next() {
        _ if is_as_stated => Outcome::Confirmed,
        Some(other) if stated.is_some() || !is_there => {
            mismatch(name, kind.or_else(of_place).unwrap_or("name"), other)
        }
        _ if is_there => Outcome::Confirmed,
        _ => {
            let folders = catalog.facts.resolve(names.paths[0].split("{name}").next().unwrap_or_default());
            let known = folders
                .iter()
                .take(5)
                .flat_map(|folder| catalog.facts.files.children(folder))
                .map(|name| name.trim_end_matches(".md"));
            not_found(name, kind.or_else(of_place).unwrap_or("name"), known.collect()).with("paths", places)
        }
    }
}

fn mismatch(name: &str, stated: &str, other: &Entry) -> Outcome {
    let with_article = |kind: &str| {
        format!(
            "{} {}",
            if kind.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" },
            crate::util::wording::printable(kind)
        )
    };
    let message =
        format!("{} is {}, not {}", quoted(name), with_article(other.kind.name()), with_article(stated));
    refuted(&KIND_MISMATCH, message, format!("It is defined in {}.", quoted_path(other.path)))
        .with("name", name)
        .with("actual", other.kind.name())
        .with("path", other.path)
}

fn not_found(name: &str, kind: &str, mut known: Vec<&str>) -> Outcome {
    known.dedup();
    let near = nearest(name, known.iter().copied());
    let help = match near {
        Some(near) => format!("Did you mean {}?", quoted(near)),
        None if known.is_empty() => "The workspace has none. If it is still to be made, say so.".to_owned(),
        None => format!("The workspace has {}.", listed(known.iter().map(|name| quoted(name)), "and")),
    };
    refuted(
        &NAME_NOT_FOUND,
        format!("there is no {} {}", crate::util::wording::printable(kind), quoted(name)),
        help,
    )
    .with("name", name)
    .with("near", Vec::from_iter(near))
}
