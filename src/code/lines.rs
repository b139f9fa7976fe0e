//! Ranges of lines: those that an input cites, and those that a file has.

use std::fmt;

/// Lines that an input cites, counted from 1, with both ends included. No file need have them.
///
/// The numbers are not `usize`, which has 32 bits in WebAssembly: every host must read a citation alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lines {
    pub first: u64,
    pub last: u64,
}

impl Lines {
    /// All lines of any file.
    pub(crate) const ALL: Self = Self { first: 1, last: u64::MAX };

    /// Whether a line of a file is among them.
    pub(crate) fn contains(self, line: usize) -> bool {
        (self.first..=self.last).contains(&(line as u64))
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(formatter, "line {}", self.first)?;
        } else {
            write!(formatter, "lines {}-{}", self.first, self.last)?;
        }
        // The input may have a larger number, which `parse_line_number` could not keep.
        if self.last == u64::MAX {
            formatter.write_str(" or later")?;
        }
        Ok(())
    }
}

/// Reads a line number that has only digits. One that is too large becomes `u64::MAX`, which no file has either.
pub(crate) fn parse_line_number(digits: &str) -> Option<u64> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some(digits.parse().unwrap_or(u64::MAX))
}

/// Lines that a file has, counted from 1, with both ends included.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub first: usize,
    pub last: usize,
}
