//! A report as Markdown, for a pull request or a plan. Text from the input never becomes markup.

use super::{Finding, Outline, Report, Step, StoryStep, Table};
use crate::source::Location;
use crate::util::wording::{counted, printable};

/// A longer run shows this many steps of its start and of its end.
const STEPS_AT_EACH_END: usize = 25;

pub(crate) fn render(report: &Report, outline: &Outline, name: Option<&str>) -> String {
    let of_input = name.map(|name| format!(" {}", code(name))).unwrap_or_default();
    let mut blocks = vec![
        format!("## groundcheck {}{of_input}: {}", report.kind.name(), report.verdict.name()),
        format!("{}.", prose(&outline.summary)),
    ];
    if let Some(lead) = &outline.lead {
        blocks.push(prose(lead));
    }
    for &index in &outline.findings {
        push_finding(&report.findings[index], &mut blocks);
    }
    if !outline.routine.is_empty() {
        blocks.push("### Routine warnings".to_owned());
        let lines = outline
            .routine
            .iter()
            .map(|routine| format!("- {}: {}", code(routine.code), prose(&routine.headline)));
        blocks.push(lines.collect::<Vec<_>>().join("\n"));
    }
    if let Some(table) = &outline.table {
        blocks.push(rows(table));
    }
    blocks.extend(outline.notes.iter().map(|note| prose(note)));
    blocks.join("\n\n") + "\n"
}

fn push_finding(finding: &Finding, blocks: &mut Vec<String>) {
    blocks.push(format!("### {}: {}", finding.severity.name(), code(&finding.code)));
    let lead = finding.location.as_ref().map_or("Found".to_owned(), place);
    blocks.push(format!("{lead}: {}.", prose(&finding.message)));
    match finding.path.as_deref() {
        None => {}
        Some([]) => blocks.push("It shows in the initial configuration.".to_owned()),
        Some(steps) => {
            blocks.push(format!("Shortest run, {}:", counted(steps.len() as u64, "step")));
            blocks.push(finding.story().map_or_else(|| step_table(steps), |story| story_table(&story)));
        }
    }
    if let Some(steps) = finding.cycle() {
        blocks.push("Then, for ever:".to_owned());
        blocks.push(finding.cycle_story().map_or_else(|| step_table(&steps), |story| story_table(&story)));
    }
    blocks.push(format!("**Help:** {}", prose(&finding.help)));
}

/// A finding as one item of a list.
pub(crate) fn finding_item(finding: &Finding) -> String {
    let place =
        finding.location.as_ref().map(|location| format!(", line {}", location.line)).unwrap_or_default();
    let message = prose(&finding.message);
    let help = prose(&finding.help);
    let run = match finding.story() {
        Some(story) => story_in_line(&story, &finding.cycle_story().unwrap_or_default()),
        None => events_in_line(finding),
    };
    format!("- **{}** {}{place}: {message}.{run} {help}", finding.severity.name(), code(&finding.code))
}

fn events_in_line(finding: &Finding) -> String {
    let events =
        finding.path.iter().flatten().filter(|step| !step.event.is_empty()).map(|step| code(&step.event));
    // A run that is too long for one line is left out. One event more than fits is enough to tell.
    let events = Vec::from_iter(events.take(STEPS_AT_EACH_END + 1));
    if (1..=STEPS_AT_EACH_END).contains(&events.len()) {
        format!(" Shortest run: {}.", events.join(", "))
    } else {
        String::new()
    }
}

/// A run that is too long for one line is left out.
fn story_in_line(path: &[StoryStep], cycle: &[StoryStep]) -> String {
    let mut line = String::new();
    if path.len() + cycle.len() > STEPS_AT_EACH_END {
        return line;
    }
    let lead_of_cycle = if path.is_empty() { "For ever" } else { "Then, for ever" };
    for (lead, steps) in [("Shortest run", path), (lead_of_cycle, cycle)] {
        if !steps.is_empty() {
            let summaries = Vec::from_iter(steps.iter().map(|step| code(&step.summary())));
            line += &format!(" {lead}: {}.", summaries.join(", "));
        }
    }
    line
}

/// A code block, whose fence is longer than any that the text has.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    let lines = text.lines().map(|line| printable(&line.replace('\t', "    ")));
    format!("{fence}\n{}\n{fence}", lines.collect::<Vec<_>>().join("\n"))
}

fn place(location: &Location) -> String {
    code(&format!("{}:{}:{}", location.file, location.line, location.column))
}

/// A table in GitHub's Markdown. Each cell is treated as a message is by [`prose`].
pub(crate) fn rows(table: &Table) -> String {
    let prose_cell = |text: &String| {
        text.split('`')
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { cell(part) } else { prose(part) })
            .collect()
    };
    let body = table.rows.iter().map(|row| row.iter().map(prose_cell).collect::<Vec<String>>().join(" | "));
    let lines = [table.head.join(" | "), vec!["---"; table.head.len()].join(" | ")].into_iter().chain(body);
    lines.map(|line| format!("| {line} |")).collect::<Vec<_>>().join("\n")
}

/// A run as a table. The last column is left out if no step has variables.
fn step_table(steps: &[Step]) -> String {
    let has_vars = steps.iter().any(|step| !step.vars.0.is_empty());
    let columns = if has_vars { 5 } else { 4 };
    let row = |cells: [&str; 5]| format!("| {} |", cells[..columns].join(" | "));
    let mut rows = vec![
        row(["Step", "From", "Event", "To", "Variables after"]),
        row(["--:", "---", "---", "---", "---"]),
    ];
    let hidden = STEPS_AT_EACH_END..steps.len().saturating_sub(STEPS_AT_EACH_END);
    for (index, step) in steps.iter().enumerate() {
        if !hidden.contains(&index) {
            let number = (index + 1).to_string();
            let vars = step.vars.to_string();
            rows.push(row([&number, &cell(&step.from), &cell(&step.event), &cell(&step.to), &cell(&vars)]));
        } else if index == hidden.start {
            rows.push(row(["…", &counted(hidden.len() as u64, "more step"), "", "", ""]));
        }
    }
    rows.join("\n")
}

/// A system's run as a table, with a row for each machine that moves. A column that has nothing is left out.
fn story_table(steps: &[StoryStep]) -> String {
    let hidden = STEPS_AT_EACH_END..steps.len().saturating_sub(STEPS_AT_EACH_END);
    let mut body: Vec<[String; 6]> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        if !hidden.contains(&index) {
            body.extend(story_rows(index + 1, step));
        } else if index == hidden.start {
            body.push(["…", "", &counted(hidden.len() as u64, "more step"), "", "", ""].map(str::to_owned));
        }
    }
    let head = [
        ["Step", "Machine", "Move", "Event", "Messages", "Changes"].map(str::to_owned),
        ["--:", "---", "---", "---", "---", "---"].map(str::to_owned),
    ];
    let columns = Vec::from_iter((0..6).filter(|&column| body.iter().any(|row| !row[column].is_empty())));
    let line = |row: &[String; 6]| {
        format!("| {} |", Vec::from_iter(columns.iter().map(|&column| &*row[column])).join(" | "))
    };
    Vec::from_iter(head.iter().chain(&body).map(line)).join("\n")
}

/// The first row also has what belongs to the whole step.
fn story_rows(number: usize, step: &StoryStep) -> Vec<[String; 6]> {
    let mut rows = vec![<[String; 6]>::default(); step.moves.len().max(1)];
    for (row, moved) in rows.iter_mut().zip(&step.moves) {
        row[1] = cell(&moved.machine);
        row[2] = if moved.from == moved.to {
            format!("stays in {}", cell(&moved.from))
        } else {
            format!("{} → {}", cell(&moved.from), cell(&moved.to))
        };
    }
    rows[0][0] = number.to_string();
    rows[0][3] = cell(&step.event);
    rows[0][4] = cell(&step.messages.join(", "));
    rows[0][5] = cell(&step.changes_text());
    rows
}

/// A code span in a table, where a bar needs its backslash even so.
fn cell(text: &str) -> String {
    code(text).replace('|', "\\|")
}

/// A code span, in which nothing is markup.
pub(crate) fn code(text: &str) -> String {
    let text = printable(text).replace('`', "\\u{60}");
    if text.is_empty() { text } else { format!("`{text}`") }
}

/// A message as Markdown: what it has in backticks becomes code spans, and the rest is escaped.
pub(crate) fn prose(message: &str) -> String {
    let escaped = |text: &str| {
        let mut escaped = String::new();
        for character in printable(text).chars() {
            if "\\*_[]<>&|~#$@!".contains(character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped
    };
    let parts = message.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { code(part) } else { escaped(part) }).collect()
}
