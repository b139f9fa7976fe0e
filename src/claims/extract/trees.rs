//! The entries of a drawn directory tree.

use std::cell::OnceCell;
use std::ops::Range;

use super::context::Context;
use super::wording::{MODALS, announces_new_things, is_hedged, is_work_label};
use super::{Passage, counts, lengths};
use crate::claims::document::{CodeBlock, Document, Sentence};
use crate::claims::mention::{PathMention, Role, Shape, Syntax, Written};
use crate::claims::statement::{Assertion, PathClaim, Statement, Wording};
use crate::limits::MAX_NESTING;

struct Entry {
    /// With the folders above it.
    path: String,
    name: Range<usize>,
    line_end: usize,
    indentation: usize,
    wording: Wording,
}

pub(super) fn statements(document: &Document, block: &CodeBlock) -> Vec<Statement> {
    if !is_tree(block) {
        return Vec::new();
    }
    let entries = entries(block, wording_of_tree(document, block));
    let top =
        entries.first().filter(|top| entries[1..].iter().all(|entry| entry.indentation > top.indentation));
    let top = top.map(|top| format!("{}/", top.path.trim_end_matches('/')));
    let mut statements = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let mut mention = mention_of(&entry.path, entry);
        // The top of a tree is often the project's own name, which is no folder in it.
        if index == 0 && top.is_some() && mention.is_bare_name() {
            mention.shape = Shape::Doubtful;
        }
        let below_top =
            top.as_ref().and_then(|top| entry.path.strip_prefix(top)).filter(|rest| !rest.is_empty());
        let other_spellings = below_top.map(|path| mention_of(path, entry)).into_iter().collect();
        let sentence = Sentence::of_tree_entry(document.source, &mention, entry.line_end);
        if entry.wording.is_asserted() {
            statements.extend(in_remark(document, block, &sentence));
        }
        statements.push(Statement {
            assertion: Assertion::Path(PathClaim { other_spellings, ..PathClaim::of(mention) }),
            span: entry.name.clone(),
            wording: entry.wording,
            is_hedged: is_hedged(&sentence),
            surroundings: block.surroundings,
            mentions: vec![entry.name.start],
        });
    }
    statements
}

fn mention_of(path: &str, entry: &Entry) -> PathMention {
    // A name with no dot or slash is an entry too, but may as well be a label.
    PathMention::bare(path, entry.name.clone()).filter(|mention| mention.lines.is_none()).unwrap_or_else(
        || PathMention {
            path: path.to_owned(),
            shape: Shape::Doubtful,
            role: Role::Code,
            lines: None,
            symbol: None,
            span: entry.name.clone(),
            written: vec![Written { syntax: Syntax::Bare, span: entry.name.clone() }],
        },
    )
}

/// The lengths and counts in a remark such as "(180 lines)".
fn in_remark(document: &Document, block: &CodeBlock, sentence: &Sentence) -> Vec<Statement> {
    let passage = Passage {
        document,
        sentence,
        earlier: &[],
        block: std::slice::from_ref(sentence),
        lead_in: None,
        heading: None,
        context: &Context::default(),
        surroundings: block.surroundings,
        is_heading: false,
        is_among_guesses: false,
        is_hedged: OnceCell::new(),
    };
    lengths::statements(&passage).into_iter().chain(counts::statements(&passage)).collect()
}

fn is_tree(block: &CodeBlock) -> bool {
    let has_branches =
        ["├─", "└─", "|-- ", "`-- ", "+-- ", "┣", "┗"].iter().any(|branch| block.text.contains(branch));
    let first_words = || block.text.lines().filter_map(|line| line.split_whitespace().next());
    let is_indented_listing = first_words().next().is_some_and(|first| first.ends_with('/'))
        && first_words().all(|word| PathMention::bare(word, 0..0).is_some());
    has_branches || is_indented_listing
}

fn wording_of_tree(document: &Document, block: &CodeBlock) -> Wording {
    let introduction = document.sentences[block.introduction.clone()].last();
    let says = |words: &[&str]| introduction.is_some_and(|sentence| sentence.has_any(words));
    let labels = || block.labels.iter().rev().take(3);
    if labels().any(|label| announces_new_things(label))
        || says(MODALS)
        || says(&["after", "create", "creates", "generates", "produces", "proposed"])
    {
        Wording::Proposed
    } else if says(&["example", "e.g", "your", "suppose", "imagine", "typical"])
        || labels().any(|label| label.has_any(&["example", "output", "result"]))
    {
        Wording::Example
    } else if labels().any(|label| is_work_label(label)) {
        Wording::WorkItem
    } else {
        Wording::Neutral
    }
}

fn entries(block: &CodeBlock, of_tree: Wording) -> Vec<Entry> {
    let is_drawing =
        |character: char| character.is_whitespace() || "│├└─┬┣┗━┃|`+\\-📁📂📄".contains(character);
    let mut entries: Vec<Entry> = Vec::new();
    // The positions of the folders above the current line.
    let mut folders: Vec<usize> = Vec::new();
    for (line, span) in block.lines() {
        let text = line.trim_start_matches(is_drawing);
        let Some(name) = text.split_whitespace().next() else { continue };
        // `(shop)/` is a folder, and `(empty)` a remark.
        let is_remark = name.starts_with(['#', '$', '(']) && !name.ends_with('/');
        if is_remark || name.starts_with("//") {
            continue;
        }
        let indentation = line[..line.len() - text.len()].chars().count();
        folders.retain(|&folder| entries[folder].indentation < indentation);
        let parent = folders.last().map(|&folder| &entries[folder]);
        let path =
            parent.map_or(name.to_owned(), |parent| format!("{}/{name}", parent.path.trim_end_matches('/')));
        let wording =
            wording_of_remark(&text[name.len()..]).unwrap_or(parent.map_or(of_tree, |parent| parent.wording));
        if folders.len() < MAX_NESTING {
            folders.push(entries.len());
        }
        let start = span.end - text.len();
        entries.push(Entry {
            path,
            name: start..start + name.len(),
            line_end: span.end,
            indentation,
            wording,
        });
    }
    entries
}

/// None if the remark after an entry says nothing about whether it is there.
fn wording_of_remark(remark: &str) -> Option<Wording> {
    const NEW: &[&str] = &[
        "new", "create", "add", "planned", "proposed", "future", "todo", "generated", "optional", "moved",
        "renamed", "output",
    ];
    const GONE: &[&str] = &["removed", "deleted", "remove", "delete", "missing", "gitignored", "ignored"];
    let lower_case = remark.to_lowercase();
    // Only the ends of a clause count. In "creates new connections", the word is about what the code does.
    let says = |tags: &[&str]| {
        lower_case.split(['(', ')', '[', ']', ',', ';', ':', '-', '—', '#']).any(|clause| {
            let mut words =
                clause.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
            [words.next(), words.next_back()].into_iter().flatten().any(|word| tags.contains(&word))
        })
    };
    let goes_on_after_one_space =
        remark.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
    if says(NEW) || remark.contains(['✨', '🆕']) || lower_case.contains("not created") {
        Some(Wording::Proposed)
    } else if says(GONE) {
        Some(Wording::Dismissed)
    } else if goes_on_after_one_space {
        // It is the first word of a label, or of a name with spaces.
        Some(Wording::Example)
    } else {
        None
    }
}
