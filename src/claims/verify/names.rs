//! Whether the project has a skill, an agent or a command of some name, or a name of its own pattern.

use std::collections::HashMap;

use super::Verifier;
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::{OpenFile, Project};
use crate::claims::codes::{KIND_MISMATCH, NAME_NOT_FOUND};
use crate::claims::extract::Genre;
use crate::claims::registry::{FileKind, named};
use crate::claims::statement::NameClaim;
use crate::claims::{Occasion, ReasonCode};
use crate::util::suggest::{is_slip_for, nearest};
use crate::util::wording::{listed, printable, quoted, quoted_path};
use crate::workspace::settings::Names;
use crate::workspace::{join, split};

/// What agent hosts have without any file.
const BUILT_IN: &[&str] = &[
    "help", "clear", "compact", "init", "plugin", "plugins", "agents", "hooks", "mcp", "model", "config",
    "review", "resume", "memory", "status", "cost", "login", "logout", "exit", "quit", "doctor",
    "permissions", "context", "skills", "add-dir", "rewind", "export", "plan", "explore", "general-purpose",
    "task", "new", "diff", "security-review",
];

struct Entry {
    name: String,
    kind: FileKind,
    path: String,
}

/// The project's skills, agents and commands.
pub(super) struct Catalog<'a> {
    project: &'a Project<'a>,
}

/// A name that has a pattern from the settings.
struct OwnName<'a, 't> {
    rule: &'a Names,
    name: &'t str,
    /// The paths at one of which it must be.
    places: Vec<String>,
}

/// The plugin and the name of `/plugin:name`.
fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(['/', '@']);
    text.rsplit_once(':').unwrap_or(("", text))
}

impl<'a> Catalog<'a> {
    pub(super) fn new(project: &'a Project<'a>) -> Self {
        Self { project }
    }

    fn entries(&self) -> &'a [Entry] {
        let entry = |path: &str| {
            named(path).map(|(kind, name)| Entry { name: name.to_owned(), kind, path: path.to_owned() })
        };
        let all = || Vec::from_iter(self.project.listing.paths().filter_map(entry));
        self.project.memo().get_or_init::<Vec<_>>("catalog", "", all)
    }

    fn called(&self, name: &str) -> impl Iterator<Item = &'a Entry> {
        let entries = self.entries();
        let positions = self.project.memo().get_or_init("catalog by name", "", || {
            let mut positions: HashMap<String, Vec<usize>> = HashMap::new();
            for (position, entry) in entries.iter().enumerate() {
                positions.entry(entry.name.clone()).or_default().push(position);
            }
            positions
        });
        positions.get(name).into_iter().flatten().map(|&position| &entries[position])
    }

    fn own_name<'t>(&self, text: &'t str) -> Option<OwnName<'a, 't>> {
        let text = text.trim_start_matches('/');
        let rule = self.project.settings.names.iter().find(|rule| rule.pattern.is_match(text))?;
        let name = rule.pattern.captures(text)?.iter().flatten().last()?.as_str();
        Some(OwnName {
            rule,
            name,
            places: rule.paths.iter().map(|path| path.replace("{name}", name)).collect(),
        })
    }

    /// What is at the places of a name, with `.md` after them or without.
    fn at_places(&self, own: &OwnName) -> Vec<&'a str> {
        let spellings = own.places.iter().flat_map(|place| [place.clone(), format!("{place}.md")]);
        spellings.flat_map(|path| self.project.resolve(&path)).collect()
    }

    /// The files that a name stands for.
    pub(super) fn files_of(&self, text: &str) -> Vec<&'a str> {
        let listing = self.project.listing;
        let file_at = |place: &'a str| match listing.below(place).take(2).collect::<Vec<_>>()[..] {
            [] => Some(place),
            [only] => Some(only),
            _ => listing.listed(&join(place, "SKILL.md")),
        };
        let places = self.own_name(text).map(|own| self.at_places(&own)).unwrap_or_default();
        let files: Vec<&str> = places.into_iter().filter_map(file_at).collect();
        if files.is_empty() {
            self.called(split_name(text).1).map(|entry| &*entry.path).collect()
        } else {
            files
        }
    }

    /// How many skills there are in all, and in each folder of them.
    pub(super) fn skill_counts(&self) -> Vec<(&'a str, usize)> {
        let skills = self.entries().iter().filter(|entry| entry.kind == FileKind::Skill);
        let folders: Vec<&str> = skills.map(|entry| split(split(&entry.path).0).0).collect();
        if folders.is_empty() {
            return Vec::new();
        }
        let each = folders.chunk_by(|one, other| one == other).map(|same| (same[0], same.len()));
        [("", folders.len())].into_iter().chain(each).collect()
    }
}

pub(super) fn verify<'a>(verifier: &Verifier<'a>, claim: &NameClaim) -> Checked<'a> {
    let catalog = &verifier.catalog;
    let outcome = match (catalog.own_name(&claim.name.value), claim.kind) {
        (Some(own), _) => Some(of_own_pattern(catalog, &own, claim.kind)),
        (None, Some(kind)) => of_known_kind(verifier, claim, kind)?,
        (None, None) => None,
    };
    let is_planned = || verifier.is_planned_name(claim.name.value.trim_start_matches('/'));
    Ok(outcome.map(|outcome| {
        if outcome.has_fault() && is_planned() { Outcome::Unchecked(ReasonCode::Planned) } else { outcome }
    }))
}

fn of_known_kind<'a>(verifier: &Verifier<'a>, claim: &NameClaim, kind: FileKind) -> Checked<'a> {
    let catalog = &verifier.catalog;
    let (plugin, name) = split_name(&claim.name.value);
    if let Some(entry) = catalog.called(name).find(|entry| entry.kind == kind) {
        let is_of_that_plugin = plugin.is_empty() || entry.path.split('/').any(|part| part == plugin);
        let outcome = Outcome::Confirmed(Some(&entry.path));
        return Ok(Some(if is_of_that_plugin {
            outcome
        } else {
            Outcome::Unchecked(ReasonCode::InstalledName)
        }));
    }
    // "The `cargo` command" is a program, even if a skill has its name.
    if kind == FileKind::Command && !claim.is_slash_command {
        return Ok(None);
    }
    if let Some(other) = catalog.called(name).next() {
        // Hosts offer commands as skills too, and prose does not always tell the two apart.
        let outcome = Outcome::Refuted(mismatch(name, kind.name(), other));
        return Ok(Some(if verifier.is_short_text() { outcome } else { outcome.at_most_warning() }));
    }
    // "The built-in skill" names none.
    if !claim.is_marked {
        return Ok(None);
    }
    if kind != FileKind::Skill && BUILT_IN.contains(&&*name.to_lowercase()) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::BuiltInName)));
    }
    let known: Vec<&str> =
        catalog.entries().iter().filter(|entry| entry.kind == kind).map(|entry| &*entry.name).collect();
    let is_own_plugin = plugin.is_empty()
        || catalog.entries().iter().any(|entry| entry.path.split('/').any(|part| part == plugin));
    let is_for_users = matches!(verifier.extracted.genre, Genre::Guide | Genre::Documentation)
        && verifier.occasion == Occasion::Review;
    if known.is_empty() || !is_own_plugin || is_for_users {
        return Ok(Some(Outcome::Unchecked(ReasonCode::InstalledName)));
    }
    if kind == FileKind::Command && is_command_of_product(verifier, name)? {
        return Ok(None);
    }
    // Whoever wrote a long document, at some time and on some machine, may have had more of them installed.
    let is_slip = !verifier.is_repeated(name) && known.iter().any(|other| is_slip_for(name, other));
    let is_certain = is_slip || verifier.is_short_text() || verifier.occasion == Occasion::Gate;
    let fault = not_found(name, kind.name(), known);
    Ok(Some(if is_certain { Outcome::Refuted(fault) } else { Outcome::Warning(fault) }))
}

/// The product itself may have commands with a slash, as a chat bot has: `command('top')` or `addCommand("top")`.
fn is_command_of_product(verifier: &Verifier, name: &str) -> Result<bool, Unread> {
    let declares = |file: &OpenFile| {
        file.uses_in_code(name)
            .any(|(_, before, _)| before.trim_end_matches(['\'', '"']).to_lowercase().ends_with("command("))
    };
    Ok(verifier.search.first_where(name, declares)?.is_some())
}

fn of_own_pattern<'a>(catalog: &Catalog<'a>, own: &OwnName, stated: Option<FileKind>) -> Outcome<'a> {
    let OwnName { rule, name, places } = own;
    let kind = stated.map(FileKind::name).or(rule.kind.as_deref());
    if let Some(entry) = catalog.called(name).find(|entry| Some(entry.kind.name()) == kind) {
        return Outcome::Confirmed(Some(&entry.path));
    }
    let kind = kind.or_else(|| kind_at(&places[0])).unwrap_or("name");
    match (catalog.at_places(own).first(), catalog.called(name).next()) {
        (Some(_), Some(other)) if stated.is_some() => Outcome::Refuted(mismatch(name, kind, other)),
        (Some(path), _) => Outcome::Confirmed(Some(path)),
        (None, Some(other)) => Outcome::Refuted(mismatch(name, kind, other)),
        (None, None) => {
            let folders = catalog.project.resolve(rule.paths[0].split("{name}").next().unwrap_or_default());
            let siblings = folders.iter().take(5).flat_map(|folder| catalog.project.listing.children(folder));
            let known = siblings.map(|sibling| sibling.trim_end_matches(".md")).collect();
            Outcome::Refuted(not_found(name, kind, known).with("paths", places.clone()))
        }
    }
}

/// The kind of thing that would be at a place such as `skills/deploy`.
fn kind_at(place: &str) -> Option<&'static str> {
    let spellings = [format!("{place}/SKILL.md"), format!("{}.md", place.trim_end_matches(".md"))];
    spellings.iter().find_map(|path| named(path)).map(|(kind, _)| kind.name())
}

fn mismatch(name: &str, stated: &str, other: &Entry) -> Fault {
    let with_article = |kind: &str| {
        format!("{} {}", if kind.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }, printable(kind))
    };
    let message =
        format!("{} is {}, not {}", quoted(name), with_article(other.kind.name()), with_article(stated));
    let fault =
        Fault::new(&KIND_MISMATCH, message, format!("It is defined in {}.", quoted_path(&other.path)));
    fault.with("name", name).with("actual", other.kind.name()).with("path", &*other.path)
}

fn not_found(name: &str, kind: &str, mut known: Vec<&str>) -> Fault {
    known.dedup();
    let near = nearest(name, known.iter().copied());
    let help = match near {
        Some(near) => format!("Did you mean {}?", quoted(near)),
        None if known.is_empty() => "The workspace has none. If it is still to be made, say so.".to_owned(),
        None => format!("The workspace has {}.", listed(known.iter().map(|name| quoted(name)), "and")),
    };
    let message = format!("there is no {} {}", printable(kind), quoted(name));
    Fault::new(&NAME_NOT_FOUND, message, help).with("name", name).with("near", Vec::from_iter(near))
}
