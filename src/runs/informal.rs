//! The last line of a project's own test script, such as `Results: 27 passed, 0 failed`.

use super::{Counts, Summary, without_escapes};

/// A line that is longer is prose.
const MAX_LINE_BYTES: usize = 100;

/// Ordinary text can look the same, so this is only for the output of a program that is known to be a test.
pub(crate) fn read_informal(output: &str) -> Vec<Summary> {
    let output = without_escapes(output);
    let mut summaries: Vec<Summary> = Vec::new();
    for line in output.lines().filter(|line| line.len() <= MAX_LINE_BYTES && line.contains("ed")) {
        let lower = line.to_ascii_lowercase();
        let words =
            Vec::from_iter(lower.split([' ', ',', '\t', '|']).filter(|word| !matches!(*word, "" | "tests")));
        let (passed, failed) = (count_of(&words, "passed"), count_of(&words, "failed"));
        if let Some(passed) = passed {
            let tests = Some(Counts { passed, ..Counts::default() });
            summaries.push(Summary {
                runner: "script",
                line: line.trim().to_owned(),
                tests,
                ..Summary::default()
            });
        }
        // The failures may have a line of their own.
        if let (Some(failed @ 1..), Some(Summary { tests: Some(tests), has_failed, line: own, .. })) =
            (failed, summaries.last_mut())
        {
            (tests.failed, *has_failed, *own) = (failed, true, line.trim().to_owned());
        }
    }
    summaries
}

/// The number of `27 passed` or `passed: 27`.
fn count_of(words: &[&str], what: &str) -> Option<u64> {
    let labelled = words.windows(2).find(|pair| pair[0].strip_suffix(':') == Some(what)).map(|pair| pair[1]);
    let leading =
        words.windows(2).find(|pair| pair[1].trim_end_matches(['.', '!']) == what).map(|pair| pair[0]);
    labelled.or(leading)?.split('/').next()?.parse().ok()
}
