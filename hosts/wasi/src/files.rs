//! Open files and locks. WASI has no locks of its own, so a folder beside the file stands for one.

use std::io::{self, Read};
use std::rc::Rc;

use groundcheck_cli::Offsets;
use wasip2::clocks::{monotonic_clock, wall_clock};
use wasip2::filesystem::types::{Descriptor, DescriptorStat, DescriptorType, ErrorCode, PathFlags};
use wasip2::io::streams::{InputStream, StreamError};

use crate::mounts::error;

/// A lock that is older was left by a process that was killed.
const STALE_SECONDS: u64 = 30;
const PAUSE_NANOSECONDS: u64 = 5_000_000;

pub(crate) struct Lock(Rc<Descriptor>, String);

impl Lock {
    pub(crate) fn take((folder, path): (Rc<Descriptor>, String)) -> io::Result<Self> {
        let name = path + ".lock";
        while let Err(code) = folder.create_directory_at(&name) {
            if code != ErrorCode::Exist {
                return Err(error(code));
            }
            if stale(&folder, &name).is_some() {
                clear(&folder, &name).map_err(error)?;
            }
            monotonic_clock::subscribe_duration(PAUSE_NANOSECONDS).block();
        }
        Ok(Self(folder, name))
    }
}

fn stale(folder: &Descriptor, name: &str) -> Option<DescriptorStat> {
    let found = folder.stat_at(PathFlags::empty(), name).ok()?;
    (found.data_modification_timestamp?.seconds.abs_diff(wall_clock::now().seconds) > STALE_SECONDS)
        .then_some(found)
}

/// One waiter at a time, or a second could remove the lock that the first has taken since.
fn clear(folder: &Descriptor, name: &str) -> Result<(), ErrorCode> {
    let turn = format!("{name}.clear");
    let cleared = match folder.create_directory_at(&turn).map(|()| stale(folder, name)) {
        Err(ErrorCode::Exist) if stale(folder, &turn).is_none() => return Ok(()),
        Err(ErrorCode::Exist) | Ok(None) => Ok(()),
        Err(code) => return Err(code),
        // The native command's is an empty file.
        Ok(Some(found)) if found.type_ == DescriptorType::RegularFile && found.size == 0 => {
            folder.unlink_file_at(name)
        }
        Ok(Some(_)) => folder.remove_directory_at(name),
    };
    cleared.and(
        folder
            .remove_directory_at(&turn)
            .or_else(|code| if code == ErrorCode::NoEntry { Ok(()) } else { Err(code) }),
    )
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays is stale before long.
        let _ = self.0.remove_directory_at(&self.1);
    }
}

pub(crate) struct File {
    pub descriptor: Descriptor,
    pub _lock: Option<Lock>,
}

impl Offsets for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let (bytes, _) = self.descriptor.read(buffer.len() as u64, offset).map_err(error)?;
        bytes.as_slice().read(buffer)
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.descriptor.stat().map_err(error)?.size)
    }

    fn append(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[self.descriptor.write(bytes, self.size()?).map_err(error)? as usize..];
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
