//! A code block that is introduced by a place, such as `db.ts:40-44`, and so is said to be the code there.

use std::ops::Range;

use super::citation::{misplaced, with_real_line};
use super::line::{Cited, open_cited, out_of_range};
use super::path::judge_path;
use crate::claims::details::ClaimKind;
use crate::claims::document::{Fence, Form, Sentence};
use crate::claims::exempt::{MentionSite, guess, intent};
use crate::claims::judge::{Judge, Judged, Outcome, unless};
use crate::claims::mention::{Mention, PathRef};
use crate::claims::reason::ReasonCode;
use crate::code::{CodeFile, Placement, extension};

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
    if let Some((path, span, skipped)) = own_place(fence) {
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
            let outcome = outcome.filter(|outcome| !matches!(outcome, Outcome::Refuted(code, _) if code.code == crate::code::LINE_OUT_OF_RANGE.code))?;
            Some(unless(outcome, || guess::is_guess(MentionSite { sentence, at }).then_some(ReasonCode::Guess)))
        });
        judge.list(ClaimKind::Citation, sentence.tokens[at].span.clone(), judged);
    }
}

/// A place in the opening line or in a first comment, where it stands, and how many lines of code that takes.
fn own_place(fence: &Fence) -> Option<(PathRef, Range<usize>, usize)> {
    let cites = |word: &str| PathRef::parse(word, Form::Code).filter(|path| !path.lines.is_empty());
    // Cursor writes `40:44:db.ts`.
    let reordered = match fence.info.splitn(3, ':').collect::<Vec<_>>()[..] {
        [first, last, path] => cites(&format!("{path}:{first}-{last}")),
        _ => None,
    };
    let in_info = reordered.or_else(|| fence.info.split([' ', '"', '=', '\'']).find_map(cites));
    let opening = fence.span.start..fence.line_starts.first().map_or(fence.span.end, |start| start - 1);
    let (line, span) = fence.lines().next()?;
    let comment = ["//", "#", "/*", "--"].iter().find_map(|mark| line.trim_start().strip_prefix(mark));
    let words: Vec<&str> = comment
        .unwrap_or_default()
        .split([' ', '(', ')'])
        .filter(|word| !matches!(&*word.to_lowercase(), "" | "file:" | "from" | "source:" | "*/"))
        .collect();
    in_info
        .map(|path| (path, opening, 0))
        .or_else(|| Some((cites(words.first().filter(|_| words.len() == 1)?)?, span, 1)))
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
    let family = |name: &str| FAMILIES.iter().position(|family| family.contains(&name));
    let of_file = |file: &CodeFile| {
        let placement = file.place_quote(code, &path.lines);
        if let Some(outcome) =
            out_of_range(file, &path.lines).filter(|_| !matches!(placement, Placement::There))
        {
            return with_real_line(outcome, &placement, code.trim().lines().next().unwrap_or_default());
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
        unless(misplaced("the quoted code", placement, file, &path.lines), || match () {
            _ if is_open && intent::is_proposed(fence, intro) => Some(ReasonCode::ProposedCode),
            _ => (is_open && (is_other_language || speaks_of_output)).then_some(ReasonCode::OtherCode),
        })
    };
    Ok(Outcome::best(files.iter().map(|file| of_file(file))))
}
