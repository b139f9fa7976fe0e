//! How many things a folder has: "6 skills in `plugin/skills/`", "`tests/` has 12 files".

use super::name::Catalog;
use super::quantity::Quantity;
use crate::claims::codes::COUNT_WRONG;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Form, Sentence};
use crate::claims::exempt::{MentionSite, intent};
use crate::claims::judge::{Judge, Outcome, refuted, unless};
use crate::claims::mention::Mention;
use crate::claims::reason::ReasonCode;
use crate::claims::registry::{FileKind, kind_of};
use crate::code::{extension, is_source};
use crate::util::wording::{quoted_path, thousands};
use crate::workspace::{File, Workspace, join, split};

const HOLDING: &[&str] = &[
    "has", "have", "contains", "holds", "ships", "includes", "houses", "provides", "consists", "comprises",
    "defines", "(", ":", "-", "—", "–", "|", "with", "are",
];
const AROUND: &[&str] = &[
    "folder", "directory", "dir", "currently", "now", "already", "only", "just", "exactly", "which", "that",
    ",", "a", "total", "of", "there", "all", "the", "its",
];
const LANGUAGES: &[(&str, &[&str])] = &[
    ("typescript", &["ts", "tsx"]),
    ("javascript", &["js", "jsx", "mjs", "cjs"]),
    ("python", &["py"]),
    ("rust", &["rs"]),
    ("markdown", &["md"]),
    ("yaml", &["yaml", "yml"]),
    ("go", &["go"]),
    ("java", &["java"]),
    ("json", &["json"]),
    ("sql", &["sql"]),
    ("shell", &["sh"]),
];

struct Counted<'s> {
    quantity: Quantity,
    /// The word between the number and the noun, such as "Python".
    sort: &'s str,
    noun: &'s str,
    /// The noun's position.
    end: usize,
}

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence, catalog: &Catalog) {
    for at in 0..sentence.tokens.len() {
        let Some(counted) = counted_at(sentence, at).filter(|_| !judge.is_taken(sentence, at)) else {
            continue;
        };
        let (folder, counts, is_total) = match folder_of(sentence, &counted) {
            Some((folder, is_total)) => {
                let Mention::Path(path) = sentence.mention(folder) else { continue };
                let found = judge.facts.resolve(&path.path);
                let folders = found.iter().filter(|folder| judge.facts.files.is_folder(folder)).take(20);
                (
                    Some(folder),
                    folders.flat_map(|folder| counts_in(judge.facts.files, folder, &counted)).collect(),
                    is_total,
                )
            }
            None if counted.noun == "skills"
                && counted.sort.is_empty()
                && says_how_many(sentence, &counted) =>
            {
                (None, catalog.skill_counts(), true)
            }
            None => continue,
        };
        let Some(&(place, actual, _)) = counts.first() else { continue };
        let is_sure = counts.iter().all(|(.., is_sure)| *is_sure);
        // Some of them cannot be more than all of them.
        let is_too_many = counts.iter().all(|(_, count, _)| counted.quantity.number.low > *count as f64);
        let outcome = if counts
            .iter()
            .any(|(_, count, _)| counted.quantity.admits(*count, 5.0_f64.min(*count as f64 / 2.0)))
        {
            Outcome::Confirmed
        } else if !is_sure || !(is_total || is_too_many) {
            Outcome::Unchecked(ReasonCode::PartialCount)
        } else {
            let (what, place_name) = (
                [counted.sort, counted.noun].join(" "),
                if place.is_empty() { "the workspace".to_owned() } else { quoted_path(place) },
            );
            let message = format!(
                "{place_name} is said to have {} {}, but has {}",
                counted.quantity.text,
                what.trim(),
                thousands(actual as u64)
            );
            refuted(&COUNT_WRONG, message, format!("Write {actual}, or leave the number out."))
                .with("path", place)
                .with("actual", actual)
        };
        let site = MentionSite { sentence, at };
        let outcome = unless(outcome, || {
            (intent::is_intended(site) || intent::is_wanted(site, at + 4))
                .then_some(ReasonCode::WantedCount)
                .or_else(|| judge.excuse(site))
        });
        let positions: Vec<usize> =
            [at, counted.quantity.start, counted.end].into_iter().chain(folder).collect();
        judge.add(ClaimKind::Count, sentence, &positions, Ok(Some(outcome)));
    }
}

fn counted_at<'s>(sentence: &'s Sentence, at: usize) -> Option<Counted<'s>> {
    let quantity = Quantity::at(sentence, at)?;
    let is_noun = |at: &usize| {
        let word = sentence.word(*at);
        (word.len() > 3 && word.ends_with('s') && word != "lines" && sentence.word(at + 1) != "files")
            || matches!(word, "file" | "skill" | "command" | "agent")
    };
    let first = sentence.skip(at + 1, &["existing", "separate", "different", "total", "slash", "top-level"]);
    let end = (first..first + 2).find(is_noun)?;
    let sort = sentence.tokens[first..end]
        .first()
        .map_or("", |token| if token.form == Form::Code { &token.text } else { &token.word });
    Some(Counted { quantity, sort, noun: sentence.word(end), end })
}

/// The position of the folder, and whether the words say that these are all it has.
fn folder_of(sentence: &Sentence, counted: &Counted) -> Option<(usize, bool)> {
    let is_path = |at: &usize| matches!(sentence.mention(*at), Mention::Path(_));
    let is_narrowed = |at: usize| {
        matches!(
            sentence.word(at),
            "that"
                | "which"
                | "with"
                | "without"
                | "for"
                | "whose"
                | "using"
                | "left"
                | "named"
                | "to"
                | "about"
                | "on"
        ) || sentence.word(at).ends_with("ed")
            || sentence.word(at).ends_with("ing")
    };
    let link = sentence.skip(
        counted.end + 1,
        &["live", "sit", "exist", "are", "defined", "located", "stored", "found", "kept", "currently"],
    );
    let after = sentence.skip(link + 1, &["the", "folder", "directory"]);
    let start = counted.quantity.start;
    if matches!(sentence.word(link), "in" | "under" | "inside" | "within" | "(" | "of") && is_path(&after) {
        let end = sentence.skip(after + 1, &["folder", "directory", ")", "today", "now"]);
        let ends = matches!(sentence.word(end), "" | "." | "," | ";" | ":" | "and" | "(" | "—" | "-" | "|");
        let is_all = matches!(sentence.before(start, 1), "the" | "all" | "its" | "our") && !is_narrowed(end);
        let stands_alone = sentence
            .skip_back(start, &["only", "just", "exactly", "(", ":", "currently", ",", "and"])
            > start;
        return Some((
            after,
            is_all
                || ((says_how_many(sentence, counted) || stands_alone) && ends)
                || (says_how_many(sentence, counted) && !is_narrowed(end)),
        ));
    }
    let before = Some(sentence.skip_back(start, &[HOLDING, AROUND].concat())).filter(is_path)?;
    (before + 1..start).any(|at| HOLDING.contains(&sentence.word(at))).then_some((
        before,
        !is_narrowed(counted.end + 1) && !(before..start).any(|at| sentence.word(at) == "includes"),
    ))
}

/// "There are six", "it ships six".
fn says_how_many(sentence: &Sentence, counted: &Counted) -> bool {
    let verb = sentence.skip_back(
        counted.quantity.start,
        &["currently", "now", "only", "just", "exactly", "already", "a", "total", "of", "with"],
    );
    let is_whole =
        !matches!(sentence.word(counted.end + 1), "that" | "which" | "with" | "for" | "whose" | "to")
            && !sentence.word(counted.end + 1).ends_with("ed");
    is_whole
        && (matches!(
            sentence.word(verb),
            "has"
                | "have"
                | "ships"
                | "contains"
                | "provides"
                | "defines"
                | "comes"
                | "keeps"
                | "bundles"
                | "count"
                | "counted"
        ) || (sentence.word(verb) == "are" && sentence.before(verb, 1) == "there"))
}

/// Each way to count such things in a folder, the most likely first, and whether the noun is sure to mean one of them.
fn counts_in<'a>(
    files: &Workspace,
    folder: &'a str,
    Counted { sort, noun, .. }: &Counted,
) -> Vec<(&'a str, usize, bool)> {
    let extensions = LANGUAGES
        .iter()
        .find(|(name, endings)| name == sort || endings.contains(sort))
        .map(|(_, endings)| *endings);
    let is_of_sort = |path: &&str| match (extensions, *sort) {
        (Some(endings), _) => endings.contains(&extension(path)),
        (_, "source") => is_source(path),
        (_, "test" | "spec") => kind_of(path) == FileKind::Test,
        _ => !sort.starts_with(['.', '*']) || path.ends_with(sort.trim_start_matches('*')),
    };
    let knows_sort = extensions.is_some()
        || matches!(*sort, "" | "source" | "test" | "spec")
        || sort.starts_with(['.', '*']);
    let all: Vec<&str> =
        files.below(folder).filter(|path| *files.get(path) != File::Outside).filter(is_of_sort).collect();
    let direct: Vec<&str> = all.iter().copied().filter(|path| split(path).0 == folder).collect();
    let is_item = |path: &&&str| {
        !["index.", "mod.", "__init__.", "README", "."].iter().any(|start| split(path).1.starts_with(start))
    };
    let is_shown = |path: &&&str| !split(path).1.starts_with('.');
    let folders = files.children(folder).filter(|name| files.is_folder(&join(folder, name))).count();
    let of_kind = |kind| all.iter().filter(|path| kind_of(path) == kind).count();
    let is_own_noun = split(folder).1.trim_end_matches('s') == noun.trim_end_matches('s')
        && !matches!(
            *noun,
            "tests" | "specs" | "routes" | "types" | "hooks" | "handlers" | "models" | "utils" | "helpers"
        );
    let items = direct.iter().filter(is_item).count();
    let (counts, is_sure) = match noun.trim_end_matches('s') {
        "skill" if of_kind(FileKind::Skill) > 0 => (vec![of_kind(FileKind::Skill), folders], true),
        "command" if of_kind(FileKind::Command) > 0 => (vec![of_kind(FileKind::Command)], true),
        "agent" | "subagent" if of_kind(FileKind::Agent) > 0 => (vec![of_kind(FileKind::Agent)], true),
        "file" => (
            vec![
                all.len(),
                direct.len(),
                all.iter().filter(is_shown).count(),
                direct.iter().filter(is_shown).count(),
            ],
            true,
        ),
        "folder" | "subfolder" | "directorie" | "subdirectorie" | "dir" => (vec![folders], true),
        "entrie" => (vec![direct.len() + folders], true),
        "module" | "package" | "crate" | "plugin" | "test" => {
            (vec![folders, items, items + folders, direct.len(), all.len()], is_own_noun)
        }
        _ if is_own_noun => (vec![items + folders, items, folders, direct.len(), all.len(), items / 2], true),
        _ => (Vec::new(), false),
    };
    counts
        .into_iter()
        .enumerate()
        .filter(|(index, count)| *index == 0 || *count > 0)
        .map(|(_, count)| (folder, count, is_sure && knows_sort && !all.is_empty()))
        .collect()
}
