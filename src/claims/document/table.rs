//! A table's row as sentences.
//!
//! Cells that hold one thing each are read together, with the words that their columns imply:
//! `| open | db.ts | 40 |` reads as "`open` | `db.ts` | line 40". Each other cell is read by itself.

use std::rc::Rc;

use super::tokens::{MAX_SENTENCE_TOKENS, into_sentences};
use super::{Form, Label, LabelKind, Token};
use crate::claims::mention::{Mention, parse_ranges};

/// A cell with more words than this is a remark, and no label for its row.
const MAX_LABEL_TOKENS: usize = 4;

#[derive(Default)]
pub(super) struct Table<'a> {
    columns: Vec<Rc<Label>>,
    /// Those of the row that is being read.
    cells: Vec<Vec<Token<'a>>>,
}

pub(super) struct Row<'a> {
    pub sentences: Vec<Vec<Token<'a>>>,
    /// Its short cells, such as "Create".
    pub labels: Vec<Rc<Label>>,
}

impl<'a> Table<'a> {
    pub(super) fn add_cell(&mut self, mut tokens: Vec<Token<'a>>) {
        for token in &mut tokens {
            token.column = self.columns.get(self.cells.len()).cloned();
        }
        self.cells.push(tokens);
    }

    /// The headings are a row too, since one of them can make a claim.
    pub(super) fn end_head(&mut self) -> Row<'a> {
        self.columns = self.cells.iter().map(|cell| Label::of(LabelKind::Cell, cell)).collect();
        self.end_row()
    }

    pub(super) fn end_row(&mut self) -> Row<'a> {
        let mut cells = std::mem::take(&mut self.cells);
        cells.retain(|cell| !cell.is_empty());
        let labels = cells.iter().filter_map(|cell| label_of(cell)).collect();
        let is_about_a_part = cells.iter().any(|cell| tells_of_a_part(cell));
        let mut together = Vec::new();
        let mut sentences = Vec::new();
        for mut cell in cells {
            add_implied_word(&mut cell, is_about_a_part);
            if !holds_one_thing(&cell) || together.len() >= MAX_SENTENCE_TOKENS {
                sentences.extend(into_sentences(cell));
                continue;
            }
            if !together.is_empty() {
                let start = cell[0].span.start;
                together.push(Token::new(Form::Mark, "|", start..start));
            }
            together.extend(cell);
        }
        if !together.is_empty() {
            sentences.insert(0, together);
        }
        Row { sentences, labels }
    }
}

/// The first words of a cell such as "Create (user docs)" or "New. It holds the parser."
fn label_of(cell: &[Token]) -> Option<Rc<Label>> {
    let opening = cell.split(|token| matches!(&*token.word, "(" | "." | ":" | "—")).next()?;
    let has_only_words = opening.iter().all(|token| matches!(token.mention, Mention::None));
    if has_only_words && opening.len() <= MAX_LABEL_TOKENS {
        Some(Label::of(LabelKind::Cell, opening))
    } else {
        None
    }
}

/// A row with a symbol, a change or a fault is about a part of its file. "Lines" there is a place, and no length.
fn tells_of_a_part(cell: &[Token]) -> bool {
    const COLUMNS: &[&str] = &["change", "changes", "edit", "fix", "issue", "problem", "finding", "action"];
    matches!(cell, [Token { mention: Mention::Symbol(_), .. }])
        || cell[0].column.as_ref().is_some_and(|column| column.has_any(COLUMNS))
}

fn holds_one_thing(cell: &[Token]) -> bool {
    const MAX_TOKENS: usize = 8;
    let is_prose = |token: &Token| token.form != Form::Mark && matches!(token.mention, Mention::None);
    let is_value =
        cell[0].column.as_ref().is_some_and(|column| column.has_any(&["value", "default", "line", "lines"]));
    // One word may follow the thing, as in "`open` function" or "40 lines".
    let allowed_words = if cell.len() > 1 && !is_prose(&cell[0]) { 1 } else { 0 };
    cell.len() <= MAX_TOKENS
        && (is_value || cell.iter().filter(|token| is_prose(token)).count() <= allowed_words)
}

/// Makes "line 40" of the 40 in a column "Line", and "12 files" of the 12 in a column "Files".
fn add_implied_word(cell: &mut Vec<Token>, is_about_a_part: bool) {
    const FILLERS: &[&str] = &["of", "code", "total", "approx", "count", "current", "number"];
    let (Some(column), Some(last)) = (cell[0].column.clone(), cell.last()) else { return };
    let nouns: Vec<&str> =
        column.words.iter().map(String::as_str).filter(|word| !FILLERS.contains(word)).collect();
    let [noun] = nouns[..] else { return };
    let implied = |word: &'static str, at: usize| Token {
        column: Some(column.clone()),
        ..Token::new(Form::Word, word, at..at)
    };
    let is_number = matches!(last.mention, Mention::Number(_));
    let is_place = match noun {
        _ if column.has_any(&["count", "total", "code"]) => false,
        "line" | "line(s)" => true,
        "lines" => is_about_a_part || !is_number || cell[0].text.contains(['-', '–']),
        _ => false,
    };
    if is_place && parse_ranges(&cell[0].text).is_some() {
        cell.insert(0, implied("line", cell[0].span.start));
        return;
    }
    let units = ["lines", "loc", "files", "skills", "commands", "agents"];
    let unit = units.into_iter().find(|unit| unit.trim_end_matches('s') == noun.trim_end_matches('s'));
    if is_number && let Some(unit) = unit {
        cell.push(implied(unit, last.span.end));
    }
}
