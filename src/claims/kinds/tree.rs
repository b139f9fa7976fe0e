//! The entries of a drawn directory tree.

use std::ops::Range;

use super::name::Catalog;
use super::path::judge_path;
use super::{count, length};
use crate::claims::details::ClaimKind;
use crate::claims::document::{Fence, Form};
use crate::claims::exempt::intent;
use crate::claims::exempt::not_path::{Likeness, likeness};
use crate::claims::judge::{Judge, Outcome, unless};
use crate::claims::mention::PathRef;
use crate::claims::reason::ReasonCode;
use crate::claims::written::{Syntax, Written};

struct Entry {
    path: String,
    span: Range<usize>,
    line_end: usize,
    /// Why the remark after it, or after a folder that it is in, excuses it.
    excuse: Option<ReasonCode>,
    parent: Option<usize>,
}

fn entries(fence: &Fence) -> Vec<Entry> {
    let is_drawing =
        |character: char| character.is_whitespace() || "│├└─┬┣┗━┃|`+\\-📁📂📄".contains(character);
    let has_branches =
        ["├─", "└─", "|-- ", "`-- ", "+-- ", "┣", "┗"].iter().any(|branch| fence.text.contains(branch));
    let is_listing = || {
        fence.lines().filter(|(line, _)| !line.trim().is_empty()).all(|(line, _)| {
            line.split_whitespace().next().is_some_and(|name| likeness(name, Form::Code, false).is_some())
        })
    };
    let opens_with_folder = fence.text.split_whitespace().next().is_some_and(|first| first.ends_with('/'));
    if !(has_branches || (opens_with_folder && is_listing())) {
        return Vec::new();
    }
    let (mut all, mut open): (Vec<Entry>, Vec<(usize, usize)>) = Default::default();
    for (line, span) in fence.lines() {
        let text = line.trim_start_matches(is_drawing);
        let Some(name) = text
            .split_whitespace()
            .next()
            .filter(|name| !name.starts_with(['#', '$', '(']) && !name.starts_with("//"))
        else {
            continue;
        };
        let (depth, remark) =
            (line[..line.len() - text.len()].chars().count(), text[name.len()..].trim().to_lowercase());
        open.truncate(open.iter().take_while(|(outer, _)| *outer < depth).count());
        let parent = open.last().map(|(_, index)| *index);
        // In "creates new connections", the word is about what the code does.
        let says = |any: &[&str]| {
            remark.split(['(', ')', '[', ']', ',', ';', ':', '-', '—', '#']).any(|clause| {
                let mut words =
                    clause.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
                let ends = [words.next(), words.next_back()];
                ends.into_iter().flatten().any(|word| any.contains(&word))
            })
        };
        let excuse = match () {
            _ if says(&[
                "new", "create", "add", "planned", "proposed", "future", "todo", "generated", "optional",
                "moved", "renamed",
            ]) || remark.contains(['✨', '🆕']) =>
            {
                Some(ReasonCode::Planned)
            }
            _ if says(&["removed", "deleted", "remove", "delete", "missing", "gitignored", "ignored"]) => {
                Some(ReasonCode::SaidAbsent)
            }
            _ if remark.starts_with(char::is_alphanumeric) && !text[name.len()..].starts_with("  ") => {
                Some(ReasonCode::TreeLabel)
            }
            _ => parent.and_then(|parent| all[parent].excuse),
        };
        let start = span.end - text.len();
        let path = parent
            .map_or(name.to_owned(), |parent| format!("{}/{name}", all[parent].path.trim_end_matches('/')));
        open.extend((open.len() < crate::limits::MAX_NESTING).then_some((depth, all.len())));
        all.push(Entry { path, span: start..start + name.len(), line_end: span.end, excuse, parent });
    }
    all
}

/// The top of a tree is often the project's own name, which is no folder in it.
fn rooted(judge: &Judge, fence: &Fence) -> Vec<Entry> {
    let mut all = entries(fence);
    let Some(top) = all
        .first()
        .filter(|_| all[1..].iter().all(|entry| entry.parent.is_some()))
        .map(|top| format!("{}/", top.path.trim_end_matches('/')))
    else {
        return all;
    };
    let found = |skipped: usize| {
        all[1..].iter().filter(|entry| !judge.facts.resolve(&entry.path[skipped..]).is_empty()).count()
    };
    if top == "./"
        || top == "/"
        || (judge.facts.resolve(&top).is_empty() && found(top.len()) > 0)
        || (found(0) == 0 && found(top.len()) > 0)
    {
        all.iter_mut()
            .for_each(|entry| entry.path = entry.path.get(top.len()..).unwrap_or_default().to_owned());
    }
    all
}

fn is_proposal(judge: &Judge, fence: &Fence) -> bool {
    let intro = &judge.document.sentences[fence.intro.clone()];
    fence.labels.iter().rev().take(3).any(|label| intent::announces(label))
        || intro.last().is_some_and(|last| {
            last.has(&[
                "will", "would", "should", "after", "create", "creates", "generates", "produces", "proposed",
            ])
        })
}

/// Notes what a tree marks as new, for the rest of the document.
pub(super) fn plan(judge: &mut Judge, fence: &Fence) {
    let is_proposal = is_proposal(judge, fence);
    for entry in rooted(judge, fence) {
        if (is_proposal || entry.excuse == Some(ReasonCode::Planned))
            && !entry.path.is_empty()
            && judge.facts.resolve(&entry.path).is_empty()
        {
            judge.plan_path(&entry.path);
        }
    }
}

pub(super) fn claims<'a>(judge: &mut Judge<'a>, fence: &Fence, catalog: &Catalog<'a>) {
    let all = rooted(judge, fence);
    let exists: Vec<bool> = all
        .iter()
        .map(|entry| entry.path.is_empty() || !judge.facts.resolve(&entry.path).is_empty())
        .collect();
    let inner = || {
        all.iter().zip(&exists).filter(|(entry, _)| {
            entry.excuse.is_none() && !entry.path.is_empty() && (entry.parent.is_some() || all.len() == 1)
        })
    };
    // A tree of which next to nothing is there shows another project, or is no tree of files.
    let has_own_top =
        all.first().is_some_and(|top| exists[0] && top.path.trim_matches(['/', '.']).contains('/'));
    let is_of_workspace = has_own_top
        || 3 * inner().filter(|(_, exists)| **exists).count() >= inner().count().max(1)
        || all.iter().zip(&exists).filter(|(entry, exists)| entry.parent.is_none() && **exists).count() > 1;
    for entry in
        all.iter().filter(|entry| !entry.path.is_empty() && entry.parent.is_none_or(|parent| exists[parent]))
    {
        let Some(likeness) = likeness(&entry.path, Form::Code, false)
            .or((!entry.path.contains(['/', '.'])).then_some(Likeness::IfThere))
        else {
            continue;
        };
        let remark = judge.document.remark(&entry.path, entry.span.clone(), entry.line_end);
        if entry.excuse.is_none() && is_of_workspace && !is_proposal(judge, fence) {
            length::claims(judge, &remark, catalog);
            count::claims(judge, &remark, catalog);
        }
        if judge.is_taken(&remark, 0) {
            continue;
        }
        let mention = PathRef {
            path: entry.path.clone(),
            likeness,
            lines: Vec::new(),
            symbol: None,
            form: Form::Code,
            written: vec![Written { syntax: Syntax::Bare, span: entry.span.clone() }],
        };
        let judged = judge_path(judge, &mention, true).map(|outcome| {
            outcome.map(|outcome: Outcome| {
                unless(outcome, || entry.excuse.or((!is_of_workspace).then_some(ReasonCode::Example)))
            })
        });
        judge.list(ClaimKind::Path, entry.span.clone(), judged);
    }
}
