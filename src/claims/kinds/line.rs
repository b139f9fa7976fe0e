//! A line: `a.rs:40`, `a.rs#L40-L52`, "line 40 of `a.rs`".

use std::rc::Rc;

use crate::claims::details::ClaimKind;
use crate::claims::document::Sentence;
use crate::claims::facts::Pending;
use crate::claims::judge::{Judge, Outcome};
use crate::claims::mention::{Mention, PathRef};
use crate::claims::reason::ReasonCode;
use crate::code::{CodeFile, LINE_OUT_OF_RANGE, Lines};

pub(super) fn claims(judge: &mut Judge, sentence: &Sentence) {
    for (at, token) in sentence.tokens.iter().enumerate() {
        let judged = match &token.mention {
            _ if judge.is_taken(sentence, at) => continue,
            Mention::Lines(..) => Ok(Some(Outcome::Unchecked(ReasonCode::NoFileNamed))),
            Mention::Path(path) if !path.lines.is_empty() => {
                open_cited(judge, path, token.span.start).map(|files| match files {
                    Cited::Missing => None,
                    Cited::Unreadable => Some(Outcome::Unchecked(ReasonCode::NotOneFile)),
                    Cited::Files(files) => Outcome::best(
                        files
                            .iter()
                            .map(|file| out_of_range(file, &path.lines).unwrap_or(Outcome::Confirmed)),
                    ),
                })
            }
            _ => continue,
        };
        let fix = judge.range_fixes.remove(&token.span.start);
        let judged = judged.map(|outcome| Some(outcome?.with_fix(fix)));
        judge.add(ClaimKind::Line, sentence, &[at], judged);
    }
}

pub(super) enum Cited<'a> {
    /// Which is for the check of the path to report.
    Missing,
    Unreadable,
    Files(Vec<Rc<CodeFile<'a>>>),
}

/// The files that a mention stands for. Its lines are noted for the fingerprint, under its `start`.
pub(super) fn open_cited<'a>(
    judge: &mut Judge<'a>,
    path: &PathRef,
    start: usize,
) -> Result<Cited<'a>, Pending> {
    let found = judge.facts.resolve(&path.path);
    if found.is_empty() {
        return Ok(Cited::Missing);
    }
    let Some(files) = judge.facts.open_all(&found)? else { return Ok(Cited::Unreadable) };
    judge.cited.entry(start).or_insert_with(|| {
        files.iter().flat_map(|file| path.lines.iter().map(|lines| (file.clone(), *lines))).collect()
    });
    Ok(Cited::Files(files))
}

pub(super) fn out_of_range(file: &CodeFile, cited: &[Lines]) -> Option<Outcome> {
    file.out_of_range(cited).map(|finding| Outcome::Refuted(&LINE_OUT_OF_RANGE, finding, Vec::new()))
}
