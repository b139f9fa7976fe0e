//! Rows in columns.

use groundcheck::Table;
use groundcheck::wording::printable;
use unicode_width::UnicodeWidthStr;

/// A wider cell does not push the other rows' next column along.
const MAX_PADDED_WIDTH: usize = 60;

pub(super) fn render(table: &Table) -> String {
    // Backticks around a whole cell mark nothing that its column does not.
    let cell = |text: &str| {
        printable(
            text.strip_prefix('`')
                .and_then(|rest| rest.strip_suffix('`'))
                .filter(|inner| !inner.contains('`'))
                .unwrap_or(text),
        )
    };
    let head = table.head.iter().map(|text| cell(text)).collect();
    let rows: Vec<Vec<String>> = [head]
        .into_iter()
        .chain(table.rows.iter().map(|row| row.iter().map(|text| cell(text)).collect()))
        .collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_PADDED_WIDTH);
    let widths: Vec<usize> = (0..table.head.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(text, width)| format!("  {text}{}", " ".repeat(width.saturating_sub(text.width()))));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
