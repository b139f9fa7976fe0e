//! The reader of test output, on what real runners printed and on forms that those runs do not show.

mod captured;
mod forms;

use super::{Counts, read};

/// Each summary as `runner passed/failed/skipped`, followed by its flags.
fn summaries(output: &str) -> Vec<String> {
    let describe = |summary: &super::Summary| {
        let mut text = summary.runner.to_owned();
        if let Some(Counts { passed, failed, skipped }) = summary.tests {
            text += &format!(" {passed}/{failed}/{skipped}");
        }
        for (is_set, flag) in
            [(summary.has_failed, " failed"), (summary.is_empty, " empty"), (summary.is_partial, " partial")]
        {
            if is_set {
                text += flag;
            }
        }
        text
    };
    read(output).summaries.iter().map(describe).collect()
}
