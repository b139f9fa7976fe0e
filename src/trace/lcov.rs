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

/// By path. The sections of one file are merged, since a run of several tests has one for each.
pub(super) fn read<'a>(
    source: &'a Source,
    root: Option<&str>,
) -> Result<BTreeMap<String, FileCoverage<'a>>, ParseError> {
    const HELP: &str = "Give the LCOV file that a coverage tool wrote, such as `lcov.info`.";
    source.text()?;
    let (mut files, mut open) = (BTreeMap::<String, FileCoverage>::new(), None);
    for (number, line) in (1..).map_while(|number| Some((number, source.line(number)?.trim()))) {
        let error = |message: String| ParseError::new(source.line_span(number), message, HELP);
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        // Some tools write `-` for a branch that was never come to, and counts too large for any integer.
        let is_hit = |count: &str| {
            if count.trim() == "-" { Some(false) } else { Some(count.trim().parse::<f64>().ok()? > 0.0) }
        };
        match (&*key.to_ascii_uppercase(), &mut open) {
            ("SF", _) => open = Some(files.entry(from_root(value, root)).or_default()),
            ("END_OF_RECORD", _) => open = None,
            ("DA" | "BRDA", None) => return Err(error(format!("{} comes before any `SF:`", quoted(line)))),
            ("DA", Some(file)) => {
                let mut parts = value.split(',');
                let read =
                    parts.next().and_then(|line| line.trim().parse().ok()).zip(parts.next().and_then(is_hit));
                let (line, is_hit) =
                    read.ok_or_else(|| error(format!("{} is not `DA:line,count`", quoted(line))))?;
                *file.lines.entry(line).or_default() |= is_hit;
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
