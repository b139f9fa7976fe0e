//! What the checks of one run learn about the project, kept so that no thread has to learn it again.

use std::sync::{Arc, Mutex, OnceLock};

use elsa::sync::FrozenMap;

use super::FormerFiles;
use super::{File, Listing};

/// A handle that can be sent to other threads. It is right only for as long as the files stay the same.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct ProjectCache {
    pub(super) working_tree: Arc<TreeCache>,
    pub(super) commit: Arc<TreeCache>,
    pub(super) former_files: Arc<OnceLock<FormerFiles>>,
}

#[derive(Default)]
pub(super) struct TreeCache {
    /// Its [memo](super::Workspace::memo) has the indexes that checks make.
    pub listing: Mutex<Option<Listing>>,
    /// Files that many checks read, such as source code and contracts.
    pub files: FrozenMap<String, Arc<File>>,
}
