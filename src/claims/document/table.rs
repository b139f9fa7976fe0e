//! A table's row as sentences. Cells that hold one thing each are read together, with the words that their
//! columns imply: `| open | db.ts | 40 |` reads as "`open` | `db.ts` | line 40".

use std::rc::Rc;

use super::tokens::{MAX_TOKENS, sentences, token};
use super::{Form, Label, LabelKind, Sentence, Token};
use crate::claims::mention::{Mention, line_ranges};

#[derive(Default)]
pub(super) struct Rows<'a> {
    head: Vec<Rc<Label>>,
    cells: Vec<Vec<Token<'a>>>,
}

impl<'a> Rows<'a> {
    pub(super) fn add_cell(&mut self, mut tokens: Vec<Token<'a>>) {
        let column = self.head.get(self.cells.len());
        tokens.iter_mut().for_each(|token| token.column = column.cloned());
        self.cells.push(tokens);
    }

    /// A heading can make a claim too.
    pub(super) fn end_head(&mut self, outer: &[Rc<Label>]) -> Vec<Sentence<'a>> {
        self.head = self.cells.iter().map(|cell| Label::of(LabelKind::Cell, cell)).collect();
        self.end_row(outer)
    }

    pub(super) fn end_row(&mut self, outer: &[Rc<Label>]) -> Vec<Sentence<'a>> {
        let cells = std::mem::take(&mut self.cells);
        let says_something = |cell: &&Vec<Token>| {
            let head = cell.split(|token| token.word == "(").next().unwrap_or(cell);
            cell.iter().all(|token| matches!(token.mention, Mention::None)) && head.len() <= 4
        };
        let labels: Rc<[_]> = outer
            .iter()
            .cloned()
            .chain(cells.iter().filter(says_something).map(|cell| Label::of(LabelKind::Cell, cell)))
            .collect();
        let has_symbol =
            cells.iter().any(|cell| matches!(cell[..], [Token { mention: Mention::Symbol(_), .. }]));
        let (mut together, mut others) = (Vec::new(), Vec::new());
        for mut cell in cells.into_iter().filter(|cell| !cell.is_empty()) {
            imply_words(&mut cell, has_symbol);
            let is_plain =
                |token: &Token| token.form == Form::Mark || !matches!(token.mention, Mention::None);
            let is_value = cell[0]
                .column
                .as_ref()
                .is_some_and(|column| column.has(&["value", "default", "line", "lines"]));
            if cell.len() <= 8
                && (is_value
                    || cell.iter().filter(|token| !is_plain(token)).count()
                        <= usize::from(cell.len() > 1 && is_plain(&cell[0])))
            {
                let start = cell[0].span.start;
                together.extend((!together.is_empty()).then(|| token(Form::Mark, "|", start..start)));
                together.extend(cell);
                others.extend((together.len() >= MAX_TOKENS).then(|| std::mem::take(&mut together)));
            } else {
                others.extend(sentences(cell));
            }
        }
        let all = [together].into_iter().chain(others).filter(|tokens| !tokens.is_empty());
        all.zip(0..)
            .map(|(tokens, index)| Sentence { tokens, labels: labels.clone(), opens_block: index == 0 })
            .collect()
    }
}

fn imply_words(cell: &mut Vec<Token>, has_symbol: bool) {
    let (Some(column), Some(last)) = (cell[0].column.clone(), cell.last()) else { return };
    let word = |word: &'static str, at: usize| Token {
        column: Some(column.clone()),
        ..token(Form::Word, word, at..at)
    };
    let (start, end, is_number) =
        (cell[0].span.start, last.span.end, matches!(last.mention, Mention::Number(_)));
    let is_only = |any: &[&str]| {
        column.words.iter().all(|word| {
            any.contains(&&**word)
                || matches!(&**word, "of" | "total" | "approx" | "count" | "current" | "number")
        }) && column.has(any)
    };
    let is_place = is_only(&["line", "lines", "line(s)"])
        && !column.has(&["count", "total"])
        && (!column.has(&["lines"]) || has_symbol || !is_number);
    if is_place && line_ranges(&cell[0].text).is_some() {
        cell.insert(0, word("line", start));
    } else if let Some(noun) =
        ["lines", "loc", "files", "skills", "commands", "agents"].into_iter().find(|noun| {
            is_number
                && is_only(
                    &[noun, noun.trim_end_matches('s'), "code"]
                        [..2 + usize::from(*noun == "lines" && column.words.len() == 3)],
                )
        })
    {
        cell.push(word(noun, end));
    }
}
