//! The `workspace` resource.

use std::cell::RefCell;

use groundcheck::{File, Workspace};

use crate::{bytes, wit};

pub(crate) struct Files(pub RefCell<Workspace>);

impl wit::GuestWorkspace for Files {
    fn new(partial: bool) -> Self {
        Self(RefCell::new(if partial { Workspace::partial() } else { Workspace::default() }))
    }

    fn set(&self, path: String, file: wit::File) -> Result<(), String> {
        let file = match file {
            wit::File::Missing => File::Missing,
            wit::File::Unread => File::Unread,
            wit::File::Outside => File::Outside,
            wit::File::Refused(cause) => File::Refused(cause),
            wit::File::Content(content) => File::Content(bytes(content)),
        };
        self.0.borrow_mut().set(&path, file)
    }
}
