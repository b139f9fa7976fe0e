//! Open files, and standard input.

use std::io::{self, Read};

use groundcheck_cli::Offsets;
use wasip2::filesystem::types::Descriptor;
use wasip2::io::streams::{InputStream, StreamError};

use super::mounts::error;

pub(crate) struct File(pub Descriptor);

impl Offsets for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let (bytes, _) = self.0.read(buffer.len() as u64, offset).map_err(error)?;
        bytes.as_slice().read(buffer)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.0.stat().map_err(error)?.size)
    }

    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[self.0.write(bytes, self.size()?).map_err(error)? as usize..];
        }
        Ok(())
    }
}

pub(crate) struct Stdin(pub InputStream);

pub(crate) fn stream_error(fault: StreamError) -> io::Error {
    match fault {
        StreamError::Closed => io::ErrorKind::BrokenPipe.into(),
        StreamError::LastOperationFailed(cause) => io::Error::other(cause.to_debug_string()),
    }
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.blocking_read(buffer.len() as u64) {
                Ok(bytes) if bytes.is_empty() && !buffer.is_empty() => {}
                Err(StreamError::Closed) => return Ok(0),
                read => return read.map_err(stream_error)?.as_slice().read(buffer),
            }
        }
    }
}
