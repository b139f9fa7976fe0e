//! A code block that is introduced by a place, such as `db.ts:40-44`, and so is said to be the code there.

use std::ops::Range;

use super::citation::{misplaced, with_real_line};
use super::line::{Cited, open_cited, out_of_range};
use super::path::judge_path;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Fence, Form, Sentence};
use crate::claims::exempt::{MentionSite, guess, intent};
use crate::claims::fixes::line_fix;
use crate::claims::judge::{Judge, Judged, Outcome, unless};
use crate::claims::mention::{Mention, PathRef};
use crate::claims::reason::ReasonCode;
use crate::claims::written::{Syntax, Written};
use crate::code::{CodeFile, LINE_OUT_OF_RANGE, Placement, extension};

const NO_CODE: &[&str] = &["console", "output", "log", "mermaid", "shell-session", "diff", "patch"];
const FAMILIES: &[&[&str]] = &[
    &["ts", "tsx", "mts", "js", "jsx", "mjs", "cjs", "typescript", "javascript"],
    &["py", "python"],
    &["rs", "rust"],
    &["go", "golang"],
    &["sh", "bash", "zsh", "shell"],
    &["json", "jsonc"],
    &["yaml", "yml"],
    &["md", "markdown"],
];

pub(super) fn claims(judge: &mut Judge, fence: &Fence) {
    let intro = &judge.document.sentences[fence.intro.clone()];
    if NO_CODE.contains(&&*fence.language()) || fence.text.trim().is_empty() {
        return;
    }
    if let Some((path, span, skipped)) = own_place(judge.document.source, fence) {
        let code = fence.text.split_inclusive('\n').skip(skipped).collect::<String>();
        let (kind, judged) = match quote(judge, fence, intro, &path, &code, span.start) {
            Ok(None) => (ClaimKind::Path, judge_path(judge, &path, true)),
            judged => (ClaimKind::Citation, judged),
        };
        let is_proposed = || {
            intent::is_proposed(fence, intro)
                .then_some(ReasonCode::Planned)
                .filter(|_| kind == ClaimKind::Path)
        };
        judge.list(kind, span, judged.map(|outcome| outcome.map(|outcome| unless(outcome, is_proposed))));
    } else if let Some((MentionSite { sentence, at }, path)) = introduced(intro) {
        // The place stays free for what the sentence itself attributes to it, and for the check of its lines.
        let start = sentence.tokens[at].span.start;
        let judged = quote(judge, fence, intro, path, &fence.text, start).map(|outcome| {
            let outcome = outcome?;
            if matches!(&outcome, Outcome::Refuted(code, ..) if code.code == LINE_OUT_OF_RANGE.code) {
                return None;
            }
            Some(unless(outcome, || {
                guess::is_guess(MentionSite { sentence, at }).then_some(ReasonCode::Guess)
            }))
        });
        judge.note_citation(start, &judged);
        judge.list(ClaimKind::Citation, sentence.tokens[at].span.clone(), judged);
    }
}

/// A place in the opening line or in a first comment, where it stands, and how many lines of code that takes.
fn own_place(source: &str, fence: &Fence) -> Option<(PathRef, Range<usize>, usize)> {
    let cites = |word: &str, within: &Range<usize>| {
        let mut path = PathRef::parse(word, Form::Code).filter(|path| !path.lines.is_empty())?;
        path.written = Vec::from_iter(Written::find(Syntax::Bare, source, within, word));
        Some(path)
    };
    let opening = fence.span.start..fence.line_starts.first().map_or(fence.span.end, |start| start - 1);
    let (line, span) = fence.lines().next()?;
    let in_info = lines_before_path(source, fence, &opening)
        .or_else(|| fence.info.split([' ', '"', '=', '\'']).find_map(|word| cites(word, &opening)));
    if let Some(path) = in_info {
        return Some((path, opening, 0));
    }
    let comment = ["//", "#", "/*", "--"].iter().find_map(|mark| line.trim_start().strip_prefix(mark))?;
    let words: Vec<&str> = comment
        .split([' ', '(', ')'])
        .filter(|word| !matches!(&*word.to_lowercase(), "" | "file:" | "from" | "source:" | "*/"))
        .collect();
    let [word] = words[..] else { return None };
    Some((cites(word, &span)?, span, 1))
}

/// The place in an opening line as Cursor writes it: `40:44:db.ts`.
fn lines_before_path(source: &str, fence: &Fence, opening: &Range<usize>) -> Option<PathRef> {
    let [first, last, name] = fence.info.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
    let mut path = PathRef::parse(&format!("{name}:{first}-{last}"), Form::Code)
        .filter(|path| !path.lines.is_empty())?;
    if let Some(info) = Written::find(Syntax::Bare, source, opening, &fence.info) {
        let mut start = info.span.start;
        for (syntax, part) in [(Syntax::Lines, first), (Syntax::RangeEnd, last), (Syntax::Bare, name)] {
            path.written.push(Written { syntax, span: start..start + part.len() });
            start += part.len() + ":".len();
        }
    }
    Some(path)
}

/// The one place in the sentence that leads into the block, if that is a label or ends in a colon.
fn introduced<'s>(intro: &'s [Sentence<'s>]) -> Option<(MentionSite<'s>, &'s PathRef)> {
    let sentence = intro.last()?;
    let mut places = sentence.tokens.iter().enumerate().filter_map(|(at, token)| match &token.mention {
        Mention::Path(path) if !path.lines.is_empty() => Some((MentionSite { sentence, at }, &**path)),
        _ => None,
    });
    let leads_in =
        sentence.word(sentence.tokens.len() - 1) != "." || sentence.has(&["below", "following", "follows"]);
    places.next().filter(|_| leads_in && places.next().is_none())
}

fn quote(
    judge: &mut Judge,
    fence: &Fence,
    intro: &[Sentence],
    path: &PathRef,
    code: &str,
    start: usize,
) -> Judged {
    let Cited::Files(files) = open_cited(judge, path, start)? else { return Ok(None) };
    let source = judge.document.source;
    if let [file] = &files[..]
        && file.out_of_range(&path.lines).is_some()
        && !intent::is_proposed(fence, intro)
        && let Some(fix) = line_fix(source, path, file, &file.place_quote(code, &path.lines), 1)
    {
        judge.range_fixes.insert(start, fix);
    }
    let family = |name: &str| FAMILIES.iter().position(|family| family.contains(&name));
    let of_file = |file: &CodeFile| {
        let placement = file.place_quote(code, &path.lines);
        let fix = line_fix(source, path, file, &placement, files.len());
        if let Some(outcome) =
            out_of_range(file, &path.lines).filter(|_| !matches!(placement, Placement::There))
        {
            return with_real_line(outcome, &placement, code.trim().lines().next().unwrap_or_default())
                .with_fix(fix);
        }
        let is_other_language = family(&fence.language())
            .is_some_and(|own| Some(own) != family(extension(file.path)))
            || fence.language() == "text";
        let speaks_of_output = intro.last().is_some_and(|last| {
            last.has(&[
                "output", "prints", "error", "fails", "input", "produces", "returns", "result", "gives",
                "throws",
            ]) && fence.language().is_empty()
        });
        // A few lines that the file has elsewhere may be what is proposed here too.
        let is_open = matches!(placement, Placement::Nowhere(_)) || code.lines().count() < 3;
        unless(misplaced("the quoted code", placement, file, &path.lines).with_fix(fix), || match () {
            _ if is_open && intent::is_proposed(fence, intro) => Some(ReasonCode::ProposedCode),
            _ => (is_open && (is_other_language || speaks_of_output)).then_some(ReasonCode::OtherCode),
        })
    };
    Ok(Outcome::best(files.iter().map(|file| of_file(file))))
}
