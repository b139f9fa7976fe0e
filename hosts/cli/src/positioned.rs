//! Reading and appending, for a host whose files are read at offsets.

use std::io::{self, Read, Seek, SeekFrom, Write};

/// An open file.
pub trait Offsets {
    /// Fills the start of the buffer, and tells how much of it. 0 at the end of the file.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
    /// Its length.
    fn size(&self) -> io::Result<u64>;
    /// Adds all the bytes at its end.
    fn append(&self, bytes: &[u8]) -> io::Result<()>;
}

/// Such a file, with a position.
pub struct Positioned<F> {
    file: F,
    position: u64,
}

impl<F> Positioned<F> {
    /// At its start.
    pub fn new(file: F) -> Self {
        Self { file, position: 0 }
    }
}

impl<F: Offsets> Read for Positioned<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(self.position, buffer).inspect(|&length| self.position += length as u64)
    }
}

impl<F: Offsets> Seek for Positioned<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(offset) => self.file.size()?.saturating_add_signed(offset),
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}

impl<F: Offsets> Write for Positioned<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.append(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
