//! The preopened folders as one tree of absolute paths. Nothing else exists.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use groundcheck_cli::Entry;
use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{
    Descriptor, DescriptorFlags, DescriptorType, ErrorCode, OpenFlags, PathFlags,
};

const MAX_LINKS: usize = 40;

pub(crate) struct Mounts {
    folders: Vec<(PathBuf, Rc<Descriptor>)>,
    here: PathBuf,
}

pub(crate) fn error(code: ErrorCode) -> io::Error {
    match code {
        ErrorCode::NoEntry => ErrorKind::NotFound.into(),
        ErrorCode::Exist => ErrorKind::AlreadyExists.into(),
        ErrorCode::IsDirectory => ErrorKind::IsADirectory.into(),
        ErrorCode::NotDirectory => ErrorKind::NotADirectory.into(),
        ErrorCode::NotPermitted | ErrorCode::Access | ErrorCode::ReadOnly => io::Error::new(
            ErrorKind::PermissionDenied,
            "the WASI host does not allow it: the place is not preopened, or not preopened for writing",
        ),
        _ => io::Error::other(code.name()),
    }
}

pub(crate) fn entry(kind: DescriptorType) -> Entry {
    match kind {
        DescriptorType::RegularFile => Entry::File,
        DescriptorType::Directory => Entry::Folder,
        DescriptorType::SymbolicLink => Entry::Link,
        _ => Entry::Other,
    }
}

impl Mounts {
    /// A folder with a relative name, such as `.`, lies below `/`. Without a working folder, the first counts as that.
    pub(crate) fn new() -> Self {
        let given = get_directories();
        let first = given.first().map(|(_, name)| name.clone()).filter(|name| name.starts_with('/'));
        let absolute = |name: &str| Path::new("/").join(name).components().collect::<PathBuf>();
        let here = absolute(&wasip2::cli::environment::initial_cwd().or(first).unwrap_or_default());
        Self {
            folders: given.into_iter().map(|(folder, name)| (absolute(&name), folder.into())).collect(),
            here,
        }
    }

    /// The innermost folder that holds an absolute path, and the path from there.
    fn holding(&self, path: &Path) -> io::Result<(Rc<Descriptor>, String)> {
        let holders = self.folders.iter().filter_map(|(name, folder)| {
            Some((folder.clone(), Path::new(".").join(path.strip_prefix(name).ok()?)))
        });
        let (folder, rest) = holders
            .min_by_key(|(_, rest)| rest.components().count())
            .ok_or_else(|| io::Error::other("it is in no preopened folder"))?;
        Ok((folder, rest.to_string_lossy().trim_end_matches('/').to_owned()))
    }

    /// The names in a folder that lead to preopened ones.
    fn leading_in(&self, folder: &Path) -> Vec<OsString> {
        self.folders
            .iter()
            .filter_map(|(name, _)| Some(name.strip_prefix(folder).ok()?.iter().next()?.to_owned()))
            .collect()
    }

    fn kind_at(&self, path: &Path) -> io::Result<Entry> {
        if !self.leading_in(path).is_empty() {
            return Ok(Entry::Folder);
        }
        let (folder, rest) = self.holding(path)?;
        Ok(entry(folder.stat_at(PathFlags::empty(), &rest).map_err(error)?.type_))
    }

    pub(crate) fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let (mut real, mut rest, mut links) = (self.here.clone(), path.to_owned(), 0);
        while let Some(part) = rest.components().next() {
            let mut later = PathBuf::from_iter(rest.components().skip(1));
            if part == Component::ParentDir {
                _ = real.pop()
            } else if part != Component::CurDir {
                real.push(part)
            }
            if self.kind_at(&real)? == Entry::Link {
                let (folder, name) = self.holding(&real)?;
                later = Path::new(&folder.readlink_at(&name).map_err(error)?).join(later);
                real.pop();
                links += 1;
                if links > MAX_LINKS {
                    return Err(io::Error::other("its links lead in a circle"));
                }
            }
            rest = later;
        }
        Ok(real)
    }

    /// With all but its last part resolved.
    fn unfollowed(&self, path: &Path) -> io::Result<PathBuf> {
        path.parent()
            .zip(path.file_name())
            .map_or_else(|| self.resolve(path), |(folder, name)| Ok(self.resolve(folder)?.join(name)))
    }

    /// The folder and the path with which to make or change a file.
    pub(crate) fn place(&self, path: &Path) -> io::Result<(Rc<Descriptor>, String)> {
        self.holding(&self.unfollowed(path)?)
    }

    pub(crate) fn kind(&self, path: &Path) -> io::Result<Entry> {
        self.kind_at(&self.unfollowed(path)?)
    }

    pub(crate) fn open(&self, path: &Path, flags: OpenFlags) -> io::Result<Descriptor> {
        let (folder, rest) = self.holding(&self.resolve(path)?)?;
        folder.open_at(PathFlags::empty(), &rest, flags, DescriptorFlags::READ).map_err(error)
    }

    pub(crate) fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>> {
        let real = self.resolve(folder)?;
        let mut entries = std::collections::BTreeMap::from_iter(
            self.leading_in(&real).into_iter().map(|name| (name, Entry::Folder)),
        );
        if self.holding(&real).is_ok() {
            let stream = self.open(&real, OpenFlags::DIRECTORY)?.read_directory().map_err(error)?;
            while let Some(found) = stream.read_directory_entry().map_err(error)? {
                entries.entry(found.name.into()).or_insert(entry(found.type_));
            }
        }
        Ok(entries.into_iter().collect())
    }
}
