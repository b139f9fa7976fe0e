//! The files that a check can look at.

use groundcheck::{File, Workspace, envelope};
use wasm_bindgen::prelude::*;

/// A listing that lasts between calls, and content that is lent for one.
#[wasm_bindgen]
pub struct Files {
    pub(crate) workspace: Workspace,
    before_lending: Vec<(String, File)>,
}

#[wasm_bindgen]
impl Files {
    /// In a partial one, a path that is not listed has not been read. In another, it is missing.
    #[wasm_bindgen(constructor)]
    pub fn new(is_partial: bool) -> Self {
        Self {
            workspace: if is_partial { Workspace::partial() } else { Workspace::default() },
            before_lending: Vec::new(),
        }
    }

    /// Says that files exist, or no longer do. Each path ends in a NUL, and in `/` before that if it is not checked.
    pub fn list(&mut self, paths: Vec<u8>, exist: bool) -> Result<(), String> {
        let file = |path: &str| {
            if !exist {
                File::Missing
            } else if path.ends_with('/') {
                File::Outside
            } else {
                File::Unread
            }
        };
        String::from_utf8_lossy(&paths)
            .split_terminator('\0')
            .try_for_each(|path| self.workspace.set(path, file(path)))
    }

    /// Gives a file's content, or why it cannot be had. With neither, there is no such file.
    pub fn lend(
        &mut self,
        path: String,
        content: Option<Vec<u8>>,
        cause: Option<String>,
    ) -> Result<(), String> {
        let before = self.workspace.get(&path).clone();
        self.workspace
            .set(&path, content.map(File::Content).or(cause.map(File::Refused)).unwrap_or(File::Missing))?;
        self.before_lending.push((path, before));
        Ok(())
    }

    /// Forgets what was lent.
    pub fn restore(&mut self) -> Result<(), String> {
        self.before_lending.drain(..).rev().try_for_each(|(path, file)| self.workspace.set(&path, file))
    }

    /// The sidecars that a path stands for.
    #[wasm_bindgen(js_name = sidecarsAt)]
    pub fn sidecars_at(&self, path: &str) -> Vec<String> {
        envelope::find(path, &self.workspace)
    }
}

impl Files {
    /// None if the caller gave no files.
    pub(crate) fn whole(&self) -> Option<&Workspace> {
        self.workspace.is_whole().then_some(&self.workspace)
    }
}
