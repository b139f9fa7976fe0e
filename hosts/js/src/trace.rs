//! Verification traces.

use groundcheck::trace::{self, Measurements, Project, TestRun};
use groundcheck::{Kind, Source};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::{json, source, with_options};

/// A trace that has been read, and is kept while the files that it needs are fetched.
#[wasm_bindgen]
pub struct Trace {
    read: trace::Trace,
    root: Option<String>,
}

#[wasm_bindgen]
impl Trace {
    /// Reads one.
    #[wasm_bindgen(constructor)]
    pub fn new(input: Vec<u8>, file: Option<String>, root: Option<String>) -> Self {
        Self { read: trace::Trace::read(source(input, file)), root }
    }

    fn project<'a>(&'a self, files: &'a Files) -> Project<'a> {
        Project {
            files: &files.workspace,
            trace: Some(self.read.source().name()),
            root: self.root.as_deref(),
        }
    }

    /// Files to read before it is asked anything.
    pub fn needs(&self, files: &Files) -> Vec<String> {
        self.read.needs(self.project(files))
    }

    /// What is left to do.
    pub fn resume(&self, files: &Files) -> String {
        json(&self.read.resume(self.project(files)))
    }

    /// Whether its verdict follows.
    pub fn audit(&self, files: &Files, lcov: Option<Vec<u8>>, mutation_report: Option<Vec<u8>>) -> String {
        let lcov = lcov.map(|bytes| Source::new("<lcov>", bytes));
        let mutants = mutation_report.map(|bytes| Source::new("<mutationReport>", bytes));
        json(&self.read.audit(
            self.project(files),
            Measurements { lcov: lcov.as_ref(), mutation_report: mutants.as_ref() },
        ))
    }

    /// Its next line.
    pub fn append(&self, files: &Files, record: Vec<u8>) -> String {
        json(&self.read.append(&Source::new("<record>", record), self.project(files)))
    }

    /// It as a new, valid trace.
    pub fn repair(&self) -> String {
        json(&self.read.repair())
    }
}

/// Finds the paths through a graph.
#[wasm_bindgen(js_name = planPaths)]
pub fn plan_paths(input: Vec<u8>, file: Option<String>, options: &str) -> String {
    with_options(Kind::Paths, options, |options| trace::plan_paths(&source(input, file), &options))
}

/// The coverage of some tests.
#[wasm_bindgen]
#[derive(Default)]
pub struct TestRuns(Vec<TestRun>);

#[wasm_bindgen]
impl TestRuns {
    /// Starts with none.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one.
    pub fn add(&mut self, name: String, lcov: Vec<u8>, passed: bool) {
        self.0.push(TestRun { lcov: Source::new(name, lcov), passed });
    }

    /// Ranks the lines that the failing ones reach.
    pub fn rank(&self, options: &str) -> String {
        with_options(Kind::Rank, options, |options| trace::rank_lines(&self.0, &options))
    }
}
