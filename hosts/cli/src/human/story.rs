//! A system's run as a table: who moved, on what, and only what changed.

use groundcheck::StoryStep;
use groundcheck::wording::{counted, printable};
use unicode_width::UnicodeWidthStr;

use super::steps::{gap, hidden_steps};

const HEADINGS: [&str; 6] = ["step", "machine", "move", "event", "messages", "changes"];
/// A step in which more machines move, as in a broadcast to many copies, has no more rows than this.
const MAX_ROWS_OF_STEP: usize = 6;
/// A wider cell does not push the other rows' next column along.
const MAX_PADDED_WIDTH: usize = 48;

type Row = [String; HEADINGS.len()];

pub(super) fn table(steps: &[StoryStep], verbose: bool) -> Vec<String> {
    let hidden = hidden_steps(steps.len(), verbose);
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    let mut gap_at = None;
    for (index, step) in steps.iter().enumerate() {
        if hidden.contains(&index) {
            gap_at = Some(rows.len());
        } else {
            rows.extend(rows_of(index + 1, step, verbose));
        }
    }
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(|column| column_width(&rows, column));
    let mut lines = Vec::from_iter(rows.iter().map(|row| line(row, &widths)));
    if let Some(position) = gap_at {
        lines.insert(position, gap(hidden.len(), widths[0]));
    }
    lines
}

/// One row for each machine that moves. The first also has what belongs to the whole step.
fn rows_of(number: usize, step: &StoryStep, verbose: bool) -> Vec<Row> {
    let is_shortened = !verbose && step.moves.len() > MAX_ROWS_OF_STEP;
    let shown = if is_shortened { MAX_ROWS_OF_STEP - 1 } else { step.moves.len() };
    let mut rows = vec![Row::default(); shown.max(1)];
    for (row, moved) in rows.iter_mut().zip(&step.moves) {
        row[1] = printable(&moved.machine);
        row[2] = printable(&moved.states_text());
    }
    rows[0][0] = number.to_string();
    rows[0][3] = printable(&step.event);
    rows[0][4] = printable(&step.messages.join(", "));
    rows[0][5] = printable(&step.changes_text());
    if is_shortened {
        let more = format!("and {}", counted((step.moves.len() - shown) as u64, "more machine"));
        rows.push(["", "…", &more, "", "", ""].map(str::to_owned));
    }
    rows
}

/// 0 for a column that has nothing below its heading.
fn column_width(rows: &[Row], column: usize) -> usize {
    if rows[1..].iter().all(|row| row[column].is_empty()) {
        return 0;
    }
    rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_PADDED_WIDTH)
}

fn line(row: &Row, widths: &[usize]) -> String {
    let mut line = format!("    {:>width$}", row[0], width = widths[0]);
    for (cell, &width) in row.iter().zip(widths).skip(1) {
        if width > 0 {
            line += &format!("  {cell}{}", " ".repeat(width.saturating_sub(cell.width())));
        }
    }
    line.trim_end().to_owned()
}
