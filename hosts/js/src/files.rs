//! The files that a check can look at.

use groundcheck::{File, Workspace};
use wasm_bindgen::prelude::*;

/// A listing that lasts between calls. Content is given to each run that asks for it.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files {
    pub(crate) workspace: Workspace,
}

#[wasm_bindgen]
impl Files {
    /// With no files yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that files exist, or no longer do. Each path ends in a NUL, and in `/` before that if it is not checked.
    pub fn list(&mut self, paths: Vec<u8>, exist: bool) -> Result<(), String> {
        for path in String::from_utf8_lossy(&paths).split_terminator('\0') {
            let file = match (exist, path.ends_with('/')) {
                (false, _) => File::Missing,
                (true, true) => File::Outside,
                (true, false) => File::Unread,
            };
            // An editor sets a file on every keystroke, and any change makes the core list the project again.
            if *self.workspace.get(path) != file {
                self.workspace.set(path, file)?;
            }
        }
        Ok(())
    }
}
