//! A request that is under way.

use std::mem::take;

use groundcheck::api::{Run, RunState};
use groundcheck::{File, ProjectFiles};
use wasm_bindgen::prelude::*;

use crate::files::Files;

/// One run of the core. Its inputs are attached first, and then it is started and stepped.
#[wasm_bindgen]
#[derive(Default)]
pub struct Check {
    attachments: Vec<Vec<u8>>,
    run: Option<Run<'static>>,
    /// Why the last step ended.
    pause: Option<RunState>,
}

#[wasm_bindgen]
impl Check {
    /// With no inputs yet.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the bytes of an input, and gives its number for `{"attachment": number}`.
    pub fn attach(&mut self, bytes: Vec<u8>) -> usize {
        self.attachments.push(bytes);
        self.attachments.len() - 1
    }

    /// Starts a request that has no files.
    pub fn start(&mut self, request: &str) {
        self.start_in(request, ProjectFiles::none());
    }

    /// Starts one that is held against the files as they are listed now.
    #[wasm_bindgen(js_name = startWithFiles)]
    pub fn start_with_files(&mut self, request: &str, files: &Files) {
        self.start_in(request, ProjectFiles::in_snapshot(&files.workspace));
    }

    /// Does one slice of the work. Gives the report when there is no more to do.
    pub fn step(&mut self) -> Option<String> {
        match self.run.as_mut()?.step() {
            RunState::Done(answer) => {
                self.run = None;
                return Some(answer.json());
            }
            pause => self.pause = Some(pause),
        }
        None
    }

    /// How far the work has come, as JSON. `null` if the last step ended for another reason.
    pub fn progress(&self) -> String {
        match &self.pause {
            Some(RunState::Progress(progress)) => serde_json::json!(progress).to_string(),
            _ => "null".to_owned(),
        }
    }

    /// The files that the last step asked for.
    #[wasm_bindgen(js_name = neededFiles)]
    pub fn needed_files(&mut self) -> Vec<String> {
        match &mut self.pause {
            Some(RunState::NeedsFiles(paths)) => take(paths),
            _ => Vec::new(),
        }
    }

    /// Gives a file's content, or why it cannot be had. With neither, there is no such file.
    pub fn provide(&self, path: &str, content: Option<Vec<u8>>, cause: Option<String>) {
        if let Some(run) = &self.run {
            run.provide(
                path,
                content.map(File::Content).or(cause.map(File::Refused)).unwrap_or(File::Missing),
            );
        }
    }

    /// Whether the last step asked for the next piece of a log.
    #[wasm_bindgen(js_name = needsLog)]
    pub fn needs_log(&self) -> bool {
        matches!(self.pause, Some(RunState::NeedsLog))
    }

    /// Gives that piece. Giving none ends the log.
    #[wasm_bindgen(js_name = pushLog)]
    pub fn push_log(&self, piece: Vec<u8>) {
        if let Some(run) = &self.run {
            run.push_log(piece);
        }
    }
}

impl Check {
    fn start_in(&mut self, request: &str, files: ProjectFiles<'static>) {
        self.run = Some(Run::with_attachments(request, take(&mut self.attachments), files.into()));
    }
}
