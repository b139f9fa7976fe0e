//! Whether a citation that does not hold as it was read is a mistake. All the evidence is weighed here.
//!
//! A citation often backs a whole clause: in "the autosave keeps advancing `lastSaved` (`app.ts:40`)", line 40 may well
//! be the autosave. And code beside a citation is often a paraphrase, or what is proposed for that place. So in a long
//! document, an error needs the file to show what was meant, or the project to show that a name is invented.

use super::Verifier;
use super::citations::{Citation, is_there};
use super::outcome::Unread;
use super::project::OpenFile;
use crate::claims::statement::{Attribution, Naming, Subject};
use crate::code::outline::DefinitionKind;
use crate::code::{CodeFile, Lines, Placement, is_prose};
use crate::util::identifier::{has_several_words, letters_and_digits, names_in, whole_names};

/// A longer block is a class or a module, and where it starts says little about what is in it.
const MAX_BLOCK_LINES: usize = 80;
/// Lines that are closer than this to the cited ones may be of the same piece of code.
const VICINITY: u64 = 25;
/// Of the lines that have a subject, no more than these are looked at.
const MAX_USES: usize = 200;

/// `placement` is not `There`.
pub(super) fn is_beyond_doubt(citation: &Citation, placement: &Placement) -> Result<bool, Unread> {
    let Citation { verifier, claim, file, .. } = citation;
    if verifier.is_short_text() {
        return Ok(true);
    }
    // A document has a name wherever it speaks of the thing, so that is no sign that the lines are of that document.
    if claim.place.naming != Naming::Direct && is_prose(file.path) {
        return Ok(false);
    }
    // In "`a.ts` calls `open` from `db.ts` (line 9)", the line is of the first file.
    if fits_other_file(citation)? {
        return Ok(false);
    }
    if matches!(placement, Placement::Moved(real) if is_cited_nearby(citation, real.line)) {
        return Ok(false);
    }
    let cited = citation.lines.ranges[0];
    // "After `open` (around line 90)" may be at the end of a long function.
    let is_roughly_right =
        matches!(placement, Placement::Moved(real) if distance(cited, real.line) < 3 * VICINITY);
    if citation.lines.is_approximate && is_roughly_right {
        return Ok(false);
    }
    Ok(match (placement, &claim.subject.value) {
        (Placement::Moved(real), Subject::Block { .. }) => {
            !citation.is_for_rival() && !leads_up_to(file, cited, real.line)
        }
        (Placement::Moved(_), _) => is_surely_moved(citation, placement),
        (_, Subject::Symbol(symbol)) => verifier.search.is_nowhere(&symbol.name)?,
        // Prose rewords code, and gives its fix in the same place. A call with a name that is nowhere is neither.
        (_, Subject::Code(code)) => !code.contains([' ', '+']) && has_invented_name(citation, code)?,
        // A plan shows new code beside the lines that it is modelled on. One name with a slip is no new code.
        (_, Subject::Block { code, .. }) if verifier.is_long_plan() => {
            let mut unknown = citation.unknown_words(code);
            unknown.next().is_some_and(|first| {
                unknown.all(|word| word == first) && file.distinct_names().has_slip(first, &|_| true)
            })
        }
        (_, Subject::Block { code, .. }) => has_invented_name(citation, code)?,
        (_, Subject::Quotation(words)) => is_invented_quotation(verifier, file, words),
    })
}

/// For a symbol, a code span or words that the file has at another line.
fn is_surely_moved(citation: &Citation, placement: &Placement) -> bool {
    let Citation { claim, file, lines, .. } = citation;
    let subject = &claim.subject.value;
    let is_near = |line: usize| lines.ranges.iter().any(|cited| distance(*cited, line) < VICINITY);
    let is_far = !lines_with_subject(file, subject, placement).into_iter().any(is_near);
    let is_explicit = claim.attribution == Attribution::Explicit;
    if declares(file, subject) {
        if is_explicit && is_far {
            return true;
        }
        let is_only_subject = is_explicit || claim.rivals.is_empty();
        return is_only_subject && !is_described(citation);
    }
    // `items[index]` may be the author's own shorthand, which the file has elsewhere by chance.
    let is_fragment = match subject {
        Subject::Code(code) => names_in(code).count() < 3 || !code.contains([' ', '(']),
        _ => false,
    };
    is_explicit && is_far && !is_fragment && !is_described(citation)
}

/// Whether some file that the document names has the subject at the cited lines.
fn fits_other_file(citation: &Citation) -> Result<bool, Unread> {
    let subject = &citation.claim.subject.value;
    // To look for one name is much faster than to compare a quote.
    let first_name = match subject {
        Subject::Symbol(symbol) => Some(&*symbol.name),
        Subject::Code(code) | Subject::Block { code, .. } => code
            .lines()
            .flat_map(|line| names_in(citation.file.code_of(line)))
            .find(|name| has_several_words(name)),
        Subject::Quotation(_) => None,
    };
    let may_have_it = |other: &&OpenFile| {
        other.has_lines(citation.lines.ranges[0]) && first_name.is_none_or(|name| other.has(name))
    };
    let others = citation.verifier.search.named_files()?;
    Ok(others.iter().filter(may_have_it).any(|other| is_there(subject, other, citation.lines)))
}

/// Whether the code has a name that is no ordinary word, and that neither the project has nor the document proposes.
fn has_invented_name(citation: &Citation, code: &str) -> Result<bool, Unread> {
    const MAX_SEARCHES: usize = 8;
    let verifier = citation.verifier;
    for name in citation.unknown_words(code).filter(|word| has_several_words(word)).take(MAX_SEARCHES) {
        if !verifier.is_planned_name(name) && verifier.search.is_nowhere(name)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For words that a file lacks. A few may be a label, a plan also quotes what is to be written, and if the file has
/// half of them, a word was only changed or left out.
pub(super) fn is_invented_quotation(verifier: &Verifier, file: &CodeFile, quotation: &str) -> bool {
    const MIN_WORDS: usize = 5;
    const MIN_WORDS_IN_HALF: usize = 4;
    let words: Vec<&str> = quotation.split_whitespace().collect();
    let (first, second) = words.split_at(words.len() / 2);
    let has = |half: &[&str]| matches!(file.place_words(&half.join(" "), &[Lines::ALL]), Placement::There);
    let has_half = first.len() >= MIN_WORDS_IN_HALF && (has(first) || has(second));
    words.len() >= MIN_WORDS && !verifier.neighbours.plans_new_files && !has_half
}

/// Whether the words right after the citation have the real line, as in "`open` and `close` (`db.ts:22`, `db.ts:9`)".
fn is_cited_nearby(citation: &Citation, real_line: usize) -> bool {
    const REACH_IN_BYTES: usize = 120;
    let after = &citation.verifier.document.source[citation.statement.span.end..];
    let nearby = after[..after.floor_char_boundary(REACH_IN_BYTES)].lines().next().unwrap_or_default();
    whole_names(nearby, &real_line.to_string()).next().is_some()
}

/// Whether the cited lines start a little above a quote, in the same block or at its head.
fn leads_up_to(file: &CodeFile, cited: Lines, quoted_line: usize) -> bool {
    let start = cited.first as usize;
    let depth = |line: usize| file.line(line).len() - file.line(line).trim_start().len();
    let is_blank = |line: usize| file.line(line).trim().is_empty();
    start < quoted_line
        && distance(cited, quoted_line) < VICINITY
        && !is_blank(start)
        && (start + 1..=quoted_line).all(|line| is_blank(line) || depth(line) >= depth(start).max(1))
}

fn distance(cited: Lines, line: usize) -> u64 {
    let line = line as u64;
    cited.first.saturating_sub(line).max(line.saturating_sub(cited.last))
}

fn lines_with_subject(file: &CodeFile, subject: &Subject, placement: &Placement) -> Vec<usize> {
    match (subject, placement) {
        (Subject::Symbol(symbol), _) => {
            file.uses(&symbol.name).map(|(line, ..)| line).take(MAX_USES).collect()
        }
        (_, Placement::Moved(real)) => vec![real.line],
        _ => Vec::new(),
    }
}

/// Whether the file declares the subject as a function, a type or a constant. A citation then means that declaration.
fn declares(file: &CodeFile, subject: &Subject) -> bool {
    let Subject::Symbol(symbol) = subject else { return false };
    file.definitions_of(&symbol.name).any(|definition| {
        definition.parent.is_none()
            || definition.kind == DefinitionKind::Function
            || definition.kind.is_type()
            || symbol.is_constant()
    })
}

/// Whether the cited line is in a block that the subject opens, as `if TYPE_CHECKING:` does, or opens a block that
/// has the subject. The citation then leads its reader to the right place.
pub(super) fn shares_block(citation: &Citation, placement: &Placement) -> bool {
    let (file, subject) = (citation.file, &citation.claim.subject.value);
    // The file has the cited line, so the cast loses nothing.
    let cited = citation.lines.ranges[0].first as usize;
    let is_in_block = |opening: usize, inner: usize| opening < inner && inner <= file.extent(opening).last;
    let lines = lines_with_subject(file, subject, placement);
    if lines.iter().any(|&line| is_in_block(line, cited)) {
        return true;
    }
    if declares(file, subject) {
        return false;
    }
    let is_module_of_file = matches!(subject, Subject::Symbol(symbol)
        if file.path.rsplit(['/', '.']).nth(1).map(letters_and_digits) == Some(letters_and_digits(&symbol.name)));
    is_module_of_file || lines.iter().any(|&line| line < cited + MAX_BLOCK_LINES && is_in_block(cited, line))
}

/// Whether the cited lines have a word of the sentence that is rare in the rest of the file.
fn is_described(citation: &Citation) -> bool {
    /// A word is rare if the file has it at most once in this many lines.
    const RARITY: usize = 30;
    let file = citation.file;
    let cited: Vec<&str> = file.cited_lines(citation.lines.ranges[0]).take(MAX_BLOCK_LINES).collect();
    let cited = cited.join("\n").to_lowercase();
    let stems: Vec<String> = citation
        .claim
        .place
        .description
        .iter()
        .map(|word| stem(word))
        .filter(|stem| cited.contains(stem))
        .collect();
    if stems.is_empty() {
        return false;
    }
    let text = file.text.to_lowercase();
    let count_elsewhere =
        |stem: &String| text.matches(stem).count().saturating_sub(cited.matches(stem).count());
    stems.iter().any(|stem| count_elsewhere(stem) * RARITY <= file.line_count())
}

/// `spawn` for "spawned" and "Spawns".
fn stem(word: &str) -> String {
    const SHORTEST_STEM: usize = 5;
    let word = word.to_lowercase();
    let shortened = ["ing", "ed", "es", "s"].iter().find_map(|ending| word.strip_suffix(ending));
    shortened.filter(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(&word).to_owned()
}
