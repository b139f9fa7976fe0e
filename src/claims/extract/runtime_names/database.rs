//! Tables and columns: "the `orders` table has a `total` column", `orders.total`, or a list of a table's columns.

use super::{is_called, is_entry, near_labels, new_claim};
use crate::claims::document::{BlockKind, Form, Label, LabelKind, Sentence, Site};
use crate::claims::extract::Passage;
use crate::claims::statement::{RuntimeNameClaim, RuntimeNameKind};

const TABLE: &[&str] = &["table", "tables"];
const COLUMN: &[&str] = &["column", "columns"];
const DATABASE: &[&str] = &["column", "columns", "table", "database", "schema", "sql", "migration"];

pub(super) fn claim(passage: &Passage, at: usize) -> Option<RuntimeNameClaim> {
    let site = passage.site(at);
    let token = site.token();
    if token.form != Form::Code {
        return None;
    }
    let claim = |name, kind| new_claim(passage.document.source, token.span.clone(), name, kind);
    let text = token.text.trim_start_matches("public.");
    if let Some((table, column)) = text.split_once('.') {
        let is_explicit = is_called(site, COLUMN);
        let is_file = site.sentence.path(at).is_some() && !column.contains('_');
        let is_member_of_type = table.starts_with(char::is_uppercase);
        let looks_like_column =
            (site.sentence.has_any(DATABASE) || column.contains('_')) && !is_file && !is_member_of_type;
        if !is_name(table)
            || !is_name(column)
            || !(is_explicit || looks_like_column)
            || is_called(site, TABLE)
        {
            return None;
        }
        let kind = RuntimeNameKind::Column(Some(table.to_owned()));
        return Some(RuntimeNameClaim { is_explicit, ..claim(column, kind) });
    }
    if !is_name(text) {
        return None;
    }
    if is_table(site) || (is_entry(passage, at) && is_listed_under(site, "table")) {
        return Some(claim(text, RuntimeNameKind::Table));
    }
    let table = if is_called(site, COLUMN) {
        table_in_sentence(site)
    } else if is_entry(passage, at) && is_listed_as_column(site) {
        table_above(passage)
    } else {
        return None;
    };
    Some(claim(text, RuntimeNameKind::Column(table)))
}

/// A name in capitals is a constant's, or a type of SQL.
fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.contains(char::is_lowercase)
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn is_table(site: Site) -> bool {
    const OTHER_TABLES: &[&str] = &["toml", "lua", "html", "markdown", "lookup", "hash", "routing"];
    let (sentence, series) = (site.sentence, site.series());
    let after = series.end() + 1;
    // In "the `orders` table (`id`, `total`)", the names in brackets are columns.
    let follows_noun = sentence.word_skipping_back(*series.start(), &["named", "called"]) == "table"
        || sentence.word_skipping_back(*series.start(), &[":", "("]) == "tables";
    let noun_after = sentence.skip(after, &["database", "db", "sql", "join"]);
    (follows_noun || sentence.is_any(noun_after, TABLE))
        && !is_called(site, COLUMN)
        && !sentence.is_any(noun_after + 1, &["below", "above"])
        && !sentence.has_any(OTHER_TABLES)
}

/// Whether its column is headed "Table", or the nearest title ends in "tables".
fn is_listed_under(site: Site, singular: &str) -> bool {
    let Some(label) = near_labels(site).next() else { return false };
    let last = label.words.last().map_or("", String::as_str);
    last.strip_suffix('s') == Some(singular) || (label.kind == LabelKind::Cell && label.has_any(&[singular]))
}

/// An entry under "Columns", or under a lead-in such as "Columns of `orders`:".
fn is_listed_as_column(site: Site) -> bool {
    let opens_with_noun = |label: &Label| label.words.first().is_some_and(|first| first == "columns");
    is_listed_under(site, "column") || near_labels(site).next().is_some_and(opens_with_noun)
}

/// The table that a column is put in: "the `total` column of `orders`", "`orders` has a `total` column".
fn table_in_sentence(site: Site) -> Option<String> {
    const FILLERS: &[&str] = &[
        "the", "a", "an", "its", "table", "table's", "column", "columns", "also", "already", "now",
        "existing", "nullable", "following", ":", "(", "'", "s",
    ];
    const HAVING: &[&str] = &["has", "have", "contains", "includes", "with", "stores", "holds", "defines"];
    let (sentence, series) = (site.sentence, site.series());
    let after = sentence.skip(series.end() + 1, COLUMN);
    if sentence.is_any(after, &["of", "in", "on", "to", "from"]) {
        return table_at(sentence, sentence.skip(after + 1, &["the", "existing", "table"]));
    }
    let mut before = sentence.skip_back(*series.start(), FILLERS)?;
    if sentence.is_any(before, HAVING) {
        before = sentence.skip_back(before, FILLERS)?;
    }
    table_at(sentence, before)
}

/// A name in code marks, or a plain word before "table".
fn table_at(sentence: &Sentence, at: usize) -> Option<String> {
    let token = sentence.tokens.get(at)?;
    let name = token.text.trim_start_matches("public.");
    let is_named = token.form == Form::Code || sentence.word(at + 1) == "table";
    let is_pronoun = sentence.is_any(at, &["this", "that", "each", "every", "same", "new"]);
    if is_named && is_name(name) && !is_pronoun { Some(name.to_owned()) } else { None }
}

/// The one name in what leads into a list of columns, or else in the heading right above it.
fn table_above(passage: &Passage) -> Option<String> {
    let document = passage.document;
    let list_start = passage.surroundings.list?;
    let first_entry = document.sentences.partition_point(|sentence| sentence.span().start < list_start);
    let blocks_above = document.blocks.partition_point(|block| block.sentences.end <= first_entry);
    for block in document.blocks[..blocks_above].iter().rev().take(2) {
        let sentence = document.sentences[block.sentences.clone()].last()?;
        let is_heading = matches!(block.kind, BlockKind::Heading { .. });
        let mut names = (0..sentence.len())
            .filter(|&at| sentence.tokens[at].form == Form::Code && sentence.path(at).is_none());
        match (names.next(), names.next()) {
            (Some(at), None) if is_heading || sentence.has_any(DATABASE) => return table_at(sentence, at),
            (None, _) if is_heading => return table_at(sentence, 0),
            (None, _) => {}
            _ => return None,
        }
    }
    None
}
