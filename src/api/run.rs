//! A request that is under way.

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

use serde_json::Value;

use super::context::Context;
use super::request::{self, Request, Unusable};
use crate::report::{Report, json_line, report_line};
use crate::source::Source;
use crate::util::job::Progress;
use crate::workspace::{File, ProjectFiles};

/// What a request came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What was found.
    pub report: Report,
    /// After a record was accepted for saving: the text with which to replace the store.
    pub store: Option<String>,
    /// The input first, and then any further ones that findings can be in.
    sources: Vec<Rc<Source>>,
}

impl Answer {
    pub(super) fn new(report: Report, source: Rc<Source>) -> Self {
        Self { report, store: None, sources: vec![source] }
    }

    /// Adds further inputs that findings can be in.
    #[cfg(feature = "fsm")]
    pub(super) fn with_sources(mut self, further: Vec<Rc<Source>>) -> Self {
        self.sources.extend(further);
        self
    }

    /// The text that the first finding is in, or else the input, as it may be shown beside the findings.
    pub fn source(&self) -> Option<Rc<Source>> {
        let place = self.report.findings.first().and_then(|finding| finding.location.as_ref());
        let has_it = |source: &&Rc<Source>| place.is_some_and(|place| place.file == source.name());
        self.sources.iter().find(has_it).or(self.sources.first()).map(|source| self.shown(source))
    }

    /// All the texts that findings can be in, such as each of several composed models. A location has the name of its own.
    pub fn sources(&self) -> Vec<Rc<Source>> {
        self.sources.iter().map(|source| self.shown(source)).collect()
    }

    fn shown(&self, source: &Rc<Source>) -> Rc<Source> {
        #[cfg(feature = "record")]
        if self.report.kind == crate::report::Kind::Record {
            return crate::record::redacted(source, &self.report).into();
        }
        source.clone()
    }

    /// The report on one line. A new store is one more key in it, `store`.
    pub fn json(&self) -> String {
        let mut json = report_line(&self.report);
        if let Some(store) = &self.store {
            json.insert_str(json.len() - 1, &format!(r#","store":{}"#, json_line(store)));
        }
        json
    }
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        Self { report, store: None, sources: Vec::new() }
    }
}

/// Why [`Run::step`] has returned.
#[derive(Debug)]
#[non_exhaustive]
pub enum RunState {
    /// A slice of long work is done.
    Progress(Progress),
    /// Give these with [`Run::provide`]. One that is not given is in the report's `needs`, and rules out `pass`.
    NeedsFiles(Vec<String>),
    /// Give the next piece of a streamed log with [`Run::push_log`]. Giving none ends the log.
    NeedsLog,
    /// The answer will have new text for this file, as a path from the root. A host that writes it takes its lock now,
    /// and the run then reads the file once more.
    NeedsLock(&'static str),
    /// The run is over.
    Done(Box<Answer>),
}

/// A request that is under way. Dropping it cancels the work and frees its memory.
pub struct Run<'a> {
    /// None once it is done.
    work: Option<Pin<Box<dyn Future<Output = Answer> + 'a>>>,
    context: Rc<Context<'a>>,
}

impl<'a> Run<'a> {
    /// Prepares a run. Several runs may share their files.
    pub fn new(request: impl Into<Request>, files: impl Into<Rc<ProjectFiles<'a>>>) -> Self {
        Self::start(Ok(request.into()), Vec::new(), files.into())
    }

    /// The same for a request as JSON. One that cannot be read gives a report that says why.
    pub fn from_json(request: &str, files: impl Into<Rc<ProjectFiles<'a>>>) -> Self {
        Self::with_attachments(request, Vec::new(), files.into())
    }

    /// The same with inputs of the form `{"attachment": 0}`.
    #[doc(hidden)]
    pub fn with_attachments(request: &str, attachments: Vec<Vec<u8>>, files: Rc<ProjectFiles<'a>>) -> Self {
        Self::start(request::parse(request).and_then(request::read), attachments, files)
    }

    /// The same for JSON that is already parsed.
    #[doc(hidden)]
    pub fn from_value(request: Value, attachments: Vec<Vec<u8>>, files: Rc<ProjectFiles<'a>>) -> Self {
        Self::start(request::read(request), attachments, files)
    }

    fn start(
        request: Result<Request, Unusable>,
        attachments: Vec<Vec<u8>>,
        files: Rc<ProjectFiles<'a>>,
    ) -> Self {
        let context = Rc::new(Context::new(files, attachments));
        let own = context.clone();
        let work = async move {
            let mut answer = match request {
                Ok(request) => request.answer(&own).await,
                Err((kind, rejection)) => rejection.report(kind).into(),
            };
            // Whatever a checker made of it, a file that was asked for and never given rules out `pass`.
            answer.report.add_needs(&own.never_given.take());
            answer
        };
        Self { work: Some(Box::pin(work)), context }
    }

    /// Lifts the limit on a document's findings of one code, for a host that will take known ones away.
    #[doc(hidden)]
    pub fn list_all_findings(&self) {
        self.context.lists_all_findings.set(true);
    }

    /// Works until the host is needed, or a slice of a few milliseconds is full.
    ///
    /// # Panics
    /// If it has already given [`RunState::Done`].
    pub fn step(&mut self) -> RunState {
        let work = self.work.as_mut().expect("a run is not stepped after it is done");
        match work.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop())) {
            Poll::Ready(answer) => {
                self.work = None;
                RunState::Done(answer.into())
            }
            Poll::Pending => {
                let waiting_for = self.context.waiting_for.take();
                waiting_for.unwrap_or_else(|| RunState::Progress(self.context.pace.progress()))
            }
        }
    }

    /// Gives a file that the run needs, or is expected to need.
    pub fn provide(&self, path: &str, file: File) {
        self.context.files.provide(path, file);
    }

    /// Gives the next piece of a streamed log.
    pub fn push_log(&self, piece: Vec<u8>) {
        self.context.log_piece.set(Some(piece));
    }

    /// Does all the work, with no more files than it has.
    pub fn finish(mut self) -> Answer {
        loop {
            if let RunState::Done(answer) = self.step() {
                return *answer;
            }
        }
    }
}
