//! Coverage in LCOV's format.

use std::collections::{BTreeMap, HashMap};

use super::files::from_root;
use crate::source::{ParseError, Source};
use crate::util::wording::quoted;

/// For each line and each branch of a file, whether it was reached.
#[derive(Default)]
pub(super) struct FileCoverage<'a> {
    pub lines: HashMap<u32, bool>,
    pub branches: HashMap<&'a str, bool>,
}

/// The coverage of each file, by its path. A run of several tests has a section for each, so those are merged.
pub(super) fn read<'a>(
    source: &'a Source,
    root: Option<&str>,
) -> Result<BTreeMap<String, FileCoverage<'a>>, ParseError> {
    const HELP: &str = "Give the LCOV file that a coverage tool wrote, such as `lcov.info`.";
    source.text()?;
    let mut files = BTreeMap::<String, FileCoverage>::new();
    // The file whose section is being read.
    let mut open = None;
    for (number, line) in (1..).map_while(|number| Some((number, source.line(number)?.trim()))) {
        let error = |message: String| ParseError::new(source.line_span(number), message, HELP);
        let (key, value) = line.split_once(':').unwrap_or((line, ""));

        match (&*key.to_ascii_uppercase(), &mut open) {
            ("SF", _) => open = Some(files.entry(from_root(value, root)).or_default()),
            ("END_OF_RECORD", _) => open = None,
            ("DA" | "BRDA", None) => return Err(error(format!("{} comes before any `SF:`", quoted(line)))),
            ("DA", Some(file)) => {
                let mut parts = value.split(',');
                let line_number = parts.next().and_then(|number| number.trim().parse().ok());
                let (Some(line_number), Some(is_hit)) = (line_number, parts.next().and_then(is_hit)) else {
                    return Err(error(format!("{} is not `DA:line,count`", quoted(line))));
                };
                *file.lines.entry(line_number).or_default() |= is_hit;
            }
            ("BRDA", Some(file)) => {
                let read = value.rsplit_once(',').and_then(|(branch, count)| Some((branch, is_hit(count)?)));
                let (branch, is_hit) = read.ok_or_else(|| {
                    error(format!("{} is not `BRDA:line,block,branch,count`", quoted(line)))
                })?;
                *file.branches.entry(branch).or_default() |= is_hit;
            }
            _ => {}
        }
    }
    if open.is_some() {
        let end = source.readable().trim_end().len();
        return Err(ParseError::new(
            end..end,
            "the last section has no `end_of_record`, so the file was cut off",
            HELP,
        ));
    }
    if files.is_empty() {
        return Err(ParseError::new(source.line_span(1), "there is no `SF:` line, so this is no LCOV", HELP));
    }
    Ok(files)
}

/// Whether a count is above zero. None if it is no count.
fn is_hit(count: &str) -> Option<bool> {
    // Some tools write `-` for a branch that was never come to, and counts too large for any integer.
    match count.trim() {
        "-" => Some(false),
        count => Some(count.parse::<f64>().ok()? > 0.0),
    }
}
