//! `dart test` and `flutter test`.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, after_digits};

const RUNNER: &str = "dart test";

pub(super) const READER: Reader = Reader { starts: &[], after_number: &[":"], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for line in lines {
        let Some((counts, words)) = progress(line.text) else { continue };
        if matches!(
            words,
            "All tests passed!" | "All other tests passed!" | "All tests skipped." | "Some tests failed."
        ) {
            found.add_counts(RUNNER, line, counts).has_failed |= words == "Some tests failed.";
        } else if let Some(name) = words.strip_suffix(" [E]") {
            found.add_failed_name(RUNNER, line, name);
        }
    }
}

/// Every line has the counts so far: `00:02 +3 ~1 -2: words`.
fn progress(line: &str) -> Option<(Counts, &str)> {
    let after_clock = after_digits(after_digits(line)?.strip_prefix(':')?)?;
    let (numbers, words) = after_clock.strip_prefix(" +")?.split_once(": ")?;
    let mut numbers = numbers.split(' ');
    let mut counts = Counts { passed: numbers.next()?.parse().ok()?, ..Counts::default() };
    for number in numbers {
        match number.strip_prefix('~') {
            Some(skipped) => counts.skipped = skipped.parse().ok()?,
            None => counts.failed = number.strip_prefix('-')?.parse().ok()?,
        }
    }
    Some((counts, words))
}
