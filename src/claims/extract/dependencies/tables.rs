//! A row of a table that has a column of versions.

use super::cues::{is_other_time, lists_dependencies};
use super::names::{is_package_name, is_version};
use super::spanned;
use crate::claims::document::{Block, BlockKind, Document, Form, Label, Token};
use crate::claims::statement::{Assertion, DependencyClaim, Spanned, Statement, Tie, Wording};
use crate::util::sort::Sort;

const NAME_COLUMNS: &[&str] =
    &["package", "library", "dependency", "crate", "module", "technology", "tech", "tool"];

fn gives_present_version(column: &Label) -> bool {
    const PRESENT: &[&str] = &["current", "installed", "pinned", "locked", "declared"];
    const OTHER: &[&str] =
        &["min", "minimum", "max", "fixed", "patched", "old", "affected", "added", "available"];
    let is_of_versions =
        column.has_any(&["version", "version(s)"]) || (column.words.len() == 1 && column.has_any(PRESENT));
    is_of_versions && !is_other_time(column) && !column.has_any(OTHER)
}

pub(in crate::claims::extract) fn in_row(document: &Document, block: &Block) -> Option<Statement> {
    if block.kind != BlockKind::Row {
        return None;
    }
    let sentences = &document.sentences[block.sentences.clone()];
    let is_in = |token: &Token, test: fn(&Label) -> bool| token.column.as_deref().is_some_and(test);
    let mut tokens: Vec<&Token> = sentences.iter().flat_map(|sentence| &sentence.tokens).collect();
    tokens.retain(|token| token.column.is_some() && token.form != Form::Link);
    tokens.order_by_key(|token| token.span.start);
    let at = tokens.iter().position(|token| is_in(token, gives_present_version))?;
    let mut cell = tokens[at..].iter().take_while(|token| is_in(token, gives_present_version));
    let is_minimum = matches!(&*tokens[at].word, ">=" | "≥");
    let mut version = spanned(cell.nth(usize::from(is_minimum)).filter(|token| is_version(&token.text))?);
    if is_minimum {
        version.value.insert_str(0, ">=");
    }
    let labels = &sentences.first()?.labels;
    if cell.any(|token| matches!(&*token.word, "latest" | "new" | "→" | "->"))
        || labels.iter().any(|label| is_other_time(label))
    {
        return None;
    }

    let named = tokens[..at].iter().find(|token| is_in(token, |column| column.has_any(NAME_COLUMNS)));
    let column = named.or(tokens[..at].last())?.column.as_deref()?;
    let is_in_name_column =
        |token: &&&Token| token.column.as_deref().is_some_and(|own| std::ptr::eq(own, column));
    let words: Vec<&&Token> =
        tokens[..at].iter().filter(is_in_name_column).take_while(|token| token.form != Form::Mark).collect();
    let (first, last) = (words.first()?, words.last()?);
    if words.len() > 2 || !words.iter().all(|word| is_package_name(&word.text)) {
        return None;
    }
    let text = Vec::from_iter(words.iter().map(|word| &*word.text)).join(" ");
    let name = Spanned { value: text, span: first.span.start..last.span.end };
    let is_listed = column.has_any(&["dependency"]) || labels.iter().any(|label| lists_dependencies(label));
    Some(Statement {
        span: name.span.start..version.span.end,
        mentions: vec![name.span.start],
        wording: Wording::Neutral,
        is_hedged: false,
        surroundings: block.surroundings,
        assertion: Assertion::Dependency(DependencyClaim {
            name,
            is_exact: words.len() == 1 && first.form == Form::Code,
            version: Some(version),
            tie: if is_listed { Tie::Listed } else { Tie::Used },
            manifest: None,
        }),
    })
}
