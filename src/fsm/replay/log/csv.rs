//! Values divided by commas, semicolons, tabs or bars, under a header.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use memchr::memchr_iter;

use super::fields::{Fields, Survey};
use super::lines::{Line, MAX_LINE_BYTES};
use super::{Damage, Entry, Read};
use crate::util::wording::{counted, thousands};

/// Of those that a header has equally often, the last is taken.
const DELIMITERS: [u8; 4] = *b"|;,\t";

pub(in crate::fsm::replay) struct Csv {
    rows: Rows,
    /// Empty until it is read.
    header: Vec<Vec<u8>>,
    columns: Fields<usize>,
    /// What is above it is no part of the table.
    first_line: u64,
}

/// Puts lines together as rows, since a value in quotes may have line breaks.
struct Rows {
    reader: Box<Reader>,
    /// The values of the row, one after another, and where each ends. Both have spare room.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    length: usize,
    count: usize,
    first_line: u64,
    is_open: bool,
    /// How many quotation marks the row has, if it has several lines.
    quotes: usize,
}

/// Spreadsheets write `sep=;` above the header.
fn declared_delimiter(line: &[u8]) -> Option<u8> {
    if let [b's', b'e', b'p', b'=', delimiter] = line { Some(*delimiter) } else { None }
}

fn delimiter(sample: &[Line]) -> u8 {
    let first = sample.iter().find(|line| !line.is_blank()).map_or(&[][..], |line| line.bytes);
    let outside_quotes = || first.trim_ascii().split(|&byte| byte == b'"').step_by(2).flatten();
    let count = |delimiter: &u8| outside_quotes().filter(|&byte| byte == delimiter).count();
    let commonest = DELIMITERS.into_iter().max_by_key(count).filter(|delimiter| count(delimiter) > 0);
    declared_delimiter(first).or(commonest).unwrap_or(b',')
}

/// Gives the names of the columns.
pub(super) fn survey(sample: &[Line], survey: &mut Survey) -> Vec<String> {
    let mut csv = Csv::new(sample, Fields::default());
    let mut names = Vec::new();
    for &line in sample {
        let is_entry = matches!(csv.read(line), Read::Entry(_));
        if names.is_empty() {
            names =
                Vec::from_iter(csv.header.iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()));
            names.iter().for_each(|name| survey.add(name, b""));
        } else if is_entry {
            names.iter().zip(csv.rows.values()).for_each(|(name, value)| survey.add(name, value));
        }
    }
    names
}

impl Csv {
    pub(super) fn new(sample: &[Line], columns: Fields<usize>) -> Self {
        let rows = Rows {
            reader: ReaderBuilder::new().delimiter(delimiter(sample)).build().into(),
            bytes: vec![0; 1024],
            ends: vec![0; 64],
            length: 0,
            count: 0,
            first_line: 0,
            is_open: false,
            quotes: 0,
        };
        Self { rows, header: Vec::new(), columns, first_line: sample.first().map_or(0, |line| line.number) }
    }

    pub(super) fn read(&mut self, line: Line) -> Read<'_> {
        let is_above_header = self.header.is_empty() && declared_delimiter(line.bytes).is_some();
        if !self.rows.is_open && (line.is_blank() || is_above_header) {
            return Read::Nothing;
        }
        if line.number < self.first_line {
            return Read::Text;
        }
        if let Err(damage) = self.rows.add(line) {
            return Read::Damaged(damage);
        }
        let rows = &self.rows;
        if rows.is_open || rows.values().all(<[u8]>::is_empty) {
            return Read::Nothing;
        }
        if self.header.is_empty() {
            self.header = rows.values().map(<[u8]>::to_vec).collect();
        }
        // Files that were joined each bring their header.
        if rows.values().eq(self.header.iter().map(Vec::as_slice)) {
            return Read::Nothing;
        }
        let width = self.header.len();
        if rows.count < width && !line.has_end {
            return Read::Damaged(Damage::cut_short(rows.first_line));
        }
        if rows.count < width || (width..rows.count).any(|column| !rows.value(column).is_empty()) {
            let cause = format!("it has {}, and the header has {width}", counted(rows.count as u64, "value"));
            return Read::Damaged(Damage { line: rows.first_line, cause });
        }
        let mut entry = Entry { line: rows.first_line, values: Fields::default(), may_be_cut: None };
        for (role, column) in self.columns.iter().enumerate() {
            let Some(column) = *column else { continue };
            let value = rows.value(column);
            if !value.is_empty() {
                entry.values[role] = Some(value.into());
            }
            if !line.has_end && column == width - 1 {
                entry.may_be_cut = Some(role);
            }
        }
        Read::Entry(entry)
    }

    /// A quotation mark that is never closed would hide the rest of the log.
    pub(super) fn finish(&self) -> Option<Damage> {
        if !self.rows.is_open {
            return None;
        }
        let cause = "a quotation mark in it is not closed, so the rest of the log is not read".to_owned();
        Some(Damage { line: self.rows.first_line, cause })
    }
}

impl Rows {
    fn add(&mut self, line: Line) -> Result<(), Damage> {
        let is_continued = self.is_open;
        if !is_continued {
            (self.length, self.count, self.quotes, self.first_line) = (0, 0, 0, line.number);
        }
        if self.length + self.count + line.bytes.len() > MAX_LINE_BYTES {
            self.reader.reset();
            self.is_open = false;
            return Err(Damage::too_long(self.first_line));
        }
        // To the reader, no input means the end of the file.
        if !line.bytes.is_empty() {
            self.feed(line.bytes);
        }
        self.is_open = !self.feed(b"\n");
        if is_continued || self.is_open {
            self.quotes += memchr_iter(b'"', line.bytes).count();
        }
        // The reader would let a stray quotation mark swallow the rows up to the next one.
        if !self.is_open && self.quotes % 2 == 1 {
            let cause =
                format!("a quotation mark in it is not closed before line {}", thousands(line.number));
            return Err(Damage { line: self.first_line, cause });
        }
        Ok(())
    }

    /// Tells whether the row is complete.
    fn feed(&mut self, mut input: &[u8]) -> bool {
        loop {
            let (result, read, written, ended) =
                self.reader.read_record(input, &mut self.bytes[self.length..], &mut self.ends[self.count..]);
            input = &input[read..];
            self.length += written;
            self.count += ended;
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty => return false,
                ReadRecordResult::Record | ReadRecordResult::End => return true,
            }
        }
    }

    fn value(&self, column: usize) -> &[u8] {
        let start = if column == 0 { 0 } else { self.ends[column - 1] };
        self.bytes[start..self.ends[column]].trim_ascii()
    }

    fn values(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.count).map(|column| self.value(column))
    }
}
