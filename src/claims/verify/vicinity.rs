//! Signs that cited lines are the right ones, although the subject next to the citation is not on them.
//!
//! A citation often backs a whole clause. In "the autosave keeps advancing `lastSaved` (`app.ts:40`)", line 40 may
//! well be the autosave.

use crate::claims::statement::Subject;
use crate::code::{CodeFile, Lines, Placement};

/// A longer block is a class or a module, and where it starts says little about what is in it.
const MAX_BLOCK_LINES: usize = 80;
/// Of the lines that have a subject, no more than these are looked at.
const MAX_USES: usize = 200;

/// Whether the file declares the subject as a function, a type or a constant. A citation then means that declaration.
pub(super) fn declares(file: &CodeFile, subject: &Subject) -> bool {
    let Subject::Symbol(symbol) = subject else { return false };
    let is_at_top_level = |line: &usize| !file.line(*line).starts_with([' ', '\t']);
    let definitions = file.definitions(&symbol.name);
    definitions.iter().any(is_at_top_level)
        || (symbol.is_constant() && !definitions.is_empty())
        || !file.signatures(&symbol.name).is_empty()
        || file.type_definitions(&symbol.name).next().is_some()
}

/// Whether the cited line is in a block that the subject opens, as `if TYPE_CHECKING:` does, or opens a block that
/// has the subject.
pub(super) fn shares_block(file: &CodeFile, subject: &Subject, placement: &Placement, cited: Lines) -> bool {
    let lines: Vec<usize> = match (subject, placement) {
        (Subject::Symbol(symbol), _) => {
            file.uses_in_code(&symbol.name).map(|(line, ..)| line).take(MAX_USES).collect()
        }
        (_, Placement::Moved(real)) => vec![real.line],
        _ => Vec::new(),
    };
    // The caller has checked that the file has the cited line, so the cast loses nothing.
    let cited = cited.first as usize;
    let is_in_block = |opening: usize, inner: usize| {
        (opening + 1..opening + MAX_BLOCK_LINES).contains(&inner) && inner <= file.extent(opening).last
    };
    let may_be_inside = !declares(file, subject);
    lines.into_iter().any(|line| is_in_block(line, cited) || (may_be_inside && is_in_block(cited, line)))
}

/// Whether the cited lines have a word of the sentence that is rare in the file.
pub(super) fn is_described(file: &CodeFile, description: &[String], cited: Lines) -> bool {
    /// A word is rare if the file has it at most once in this many lines.
    const RARITY: usize = 30;
    let at_place =
        file.cited_lines(cited).take(MAX_BLOCK_LINES).collect::<Vec<_>>().join("\n").to_lowercase();
    let mut stems =
        description.iter().map(|word| stem(word)).filter(|stem| at_place.contains(stem)).peekable();
    if stems.peek().is_none() {
        return false;
    }
    let text = file.text.to_lowercase();
    stems.any(|stem| {
        (text.matches(&stem).count() - at_place.matches(&stem).count()) * RARITY <= file.line_count()
    })
}

/// `spawn` for "spawned" and "Spawns".
fn stem(word: &str) -> String {
    const SHORTEST_STEM: usize = 5;
    let word = word.to_lowercase();
    let shortened = ["ing", "ed", "es", "s"].iter().find_map(|ending| word.strip_suffix(ending));
    shortened.filter(|stem| stem.len() >= SHORTEST_STEM).unwrap_or(&word).to_owned()
}
