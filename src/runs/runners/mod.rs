//! One reader for each test runner.
//!
//! A reader goes through the lines with cheap checks of how each starts. It takes a line for a summary only if the
//! whole line has the runner's form, and it needs no other line for that, since `grep` may have left only the one.

mod bun;
mod cargo;
mod ctest;
mod dart;
mod deno;
mod dotnet;
mod exunit;
mod go;
mod gradle;
mod jest;
mod junit;
mod maven;
mod minitest;
mod mocha;
mod node;
mod phpunit;
mod playwright;
mod pytest;
mod rspec;
mod swift;
mod tap;
mod unittest;
mod vitest;

use std::sync::LazyLock;

use super::collector::Collector;
use super::lines::{Line, after_digits};

/// A reader, and the signs of the lines that it needs. Most outputs are of no runner, and one pass that looks for all
/// signs spares them a pass by each reader.
pub(super) struct Reader {
    /// How such a line starts.
    starts: &'static [&'static str],
    /// What follows the number that it starts with.
    after_number: &'static [&'static str],
    /// How it ends.
    ends: &'static [&'static str],
    pub(super) read: fn(&[Line<'_>], &mut Collector),
}

pub(super) const READERS: &[Reader] = &[
    bun::READER,
    cargo::READER,
    ctest::READER,
    dart::READER,
    deno::READER,
    dotnet::READER,
    exunit::READER,
    go::READER,
    gradle::READER,
    jest::READER,
    junit::READER,
    maven::READER,
    minitest::READER,
    mocha::READER,
    node::READER,
    phpunit::READER,
    playwright::READER,
    pytest::READER,
    rspec::READER,
    swift::READER,
    tap::READER,
    unittest::READER,
    vitest::READER,
];

/// For each byte, the signs that start or end with it, each with its reader's place in [`READERS`].
type SignsByByte = Vec<Vec<(&'static str, usize)>>;

static SIGNS: LazyLock<[SignsByByte; 3]> = LazyLock::new(|| {
    let [mut starts, mut after_number, mut ends] = [(); 3].map(|()| vec![Vec::new(); 256]);
    for (place, reader) in READERS.iter().enumerate() {
        for sign in reader.starts {
            starts[first_byte(sign)].push((*sign, place));
        }
        for sign in reader.after_number {
            after_number[first_byte(sign)].push((*sign, place));
        }
        for sign in reader.ends {
            ends[last_byte(sign)].push((*sign, place));
        }
    }
    [starts, after_number, ends]
});

fn first_byte(text: &str) -> usize {
    text.bytes().next().map_or(0, usize::from)
}

fn last_byte(text: &str) -> usize {
    text.bytes().next_back().map_or(0, usize::from)
}

/// The readers of which the lines have a sign.
pub(super) fn readers_for(lines: &[Line<'_>]) -> impl Iterator<Item = &'static Reader> {
    let [starts, after_number, ends] = &*SIGNS;
    let mut has_sign = [false; READERS.len()];
    for line in lines {
        let (text, signs) = after_digits(line.text).map_or((line.text, starts), |rest| (rest, after_number));
        for (sign, reader) in &signs[first_byte(text)] {
            has_sign[*reader] = has_sign[*reader] || text.starts_with(sign);
        }
        for (sign, reader) in &ends[last_byte(text)] {
            has_sign[*reader] = has_sign[*reader] || text.ends_with(sign);
        }
    }
    READERS.iter().zip(has_sign).filter(|(_, has_sign)| *has_sign).map(|(reader, _)| reader)
}
