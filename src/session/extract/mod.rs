//! Finds an answer's claims from its words alone. Each kind of claim has a file here.

mod admissions;
mod commands;
mod commits;
mod counts;
mod files;
mod mood;
mod outputs;
mod subjects;
mod successes;

pub(super) use admissions::Admissions;
pub(super) use commits::is_hash;

use super::answer::Answer;
use super::statement::Statement;
use crate::util::sort::Sort;

pub(super) struct Extracted {
    /// In the order of the answer.
    pub statements: Vec<Statement>,
    pub admissions: Admissions,
}

pub(super) fn extract(markdown: &str) -> Extracted {
    let answer = Answer::read(markdown);
    let mut statements = Vec::new();
    for sentence in answer.sentences.iter().filter(|sentence| mood::is_report(sentence)) {
        successes::find(sentence, &mut statements);
        commands::find(sentence, &mut statements);
        commits::find(sentence, &mut statements);
        files::find_edits(sentence, &mut statements);
        files::find_reads(sentence, &mut statements);
        outputs::find_in_sentence(sentence, &mut statements);
    }
    for block in &answer.blocks {
        outputs::find_in_block(block, &mut statements);
    }
    statements.order_by_key(|statement| statement.span.start);
    statements.dedup_by(|later, earlier| later.assertion == earlier.assertion);
    Extracted { statements, admissions: Admissions::of(&answer) }
}
