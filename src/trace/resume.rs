//! What is left to do, and which earlier results a change of the code has voided.

use std::borrow::Cow;

use super::codes::TRACE_STALE;
use super::details::{Action, Details, PathReason, PathState, Status};
use super::files::Files;
use super::freshness::{Freshness, FreshnessCheck};
use super::log::TracedPath;
use super::{Project, Trace};
use crate::report::{Collector, Finding, Kind, Report};
use crate::util::sort::Sort;
use crate::util::wording::quoted;

impl Trace {
    /// Says for each path whether to skip it, traverse it or check it again. Work that is left is no failure.
    pub fn resume(&self, project: Project) -> Report {
        let files = Files::new(project);
        let mut findings = self.lines.damage.clone();
        let details = self.progress(&files, &mut findings, |_| {});
        files.report_unread(&mut findings);
        findings.finish(Kind::Trace, &details)
    }

    /// Files that a resume will need. A host that reads these first spares a long trace a second report.
    pub fn needs(&self, project: Project) -> Vec<String> {
        let files = Files::new(project);
        let mut was_looked_up = vec![false; self.lines.names.all.len()];
        let hashed = self
            .log
            .paths
            .iter()
            .filter(|path| path.status.is_resolved() && path.result.is_some_and(|it| it.hash.end > 0));
        for name in hashed.flat_map(|path| &path.evidence).filter_map(|item| item.file) {
            if !was_looked_up[name as usize] {
                was_looked_up[name as usize] = true;
                files.find(self.lines.names.get(name));
            }
        }
        let mut findings = Collector::default();
        files.report_unread(&mut findings);
        findings.finish(Kind::Trace, &()).needs
    }

    /// The state of each path, and the queue. `on_freshness` is given the freshness of each path in turn.
    pub(super) fn progress(
        &self,
        files: &Files,
        findings: &mut Collector,
        mut on_freshness: impl FnMut(Freshness),
    ) -> Details {
        let mut check = FreshnessCheck::new(self, files);
        let state = |path: &TracedPath| {
            let id = self.lines.names.all[path.id as usize].clone();
            let freshness = if path.status.is_resolved() { check.freshness(path) } else { Freshness::NoHash };
            if let (Freshness::WhitespaceChanged(paths), Some(result)) = (&freshness, path.result) {
                findings.add(&TRACE_STALE, || {
                    let message =
                        format!("{paths} changed in white space since the result of {}", quoted(&id));
                    let help = "The result holds, but the lines that it cites may have moved.";
                    Finding::new(&TRACE_STALE, message, help)
                        .at(&self.source, result.hash)
                        .with("pathId", &*id)
                });
            }
            let (code, reason) = reason(path.status, &freshness);
            let (status, action) = decide(path.status, code);
            on_freshness(freshness);
            PathState { id, status, action, reason, reason_code: Some(code) }
        };
        let paths: Vec<PathState> = self.log.paths.iter().map(state).collect();
        let mut queue: Vec<usize> = (0..paths.len()).filter(|&at| paths[at].action != Action::Skip).collect();
        queue.order_by_key(|&at| self.log.paths[at].run_order());
        let queue = queue.into_iter().map(|at| paths[at].id.clone()).collect();
        Details { mode: self.log.mode, next_seq: self.lines.next_number, paths, queue, ..Details::default() }
    }
}

/// What decides a path's action, as a code and in words. The files matter only once it has passed or failed.
fn reason(status: Status, freshness: &Freshness) -> (PathReason, Cow<'static, str>) {
    match status {
        Status::Pending => (PathReason::NotStarted, "it has not been started".into()),
        Status::Interrupted => (PathReason::Interrupted, "it was started, and has no result".into()),
        Status::Deferred => (PathReason::Deferred, "it was deferred".into()),
        Status::DecayQueued => (PathReason::Voided, "its pass was voided".into()),
        Status::VInconclusive => (PathReason::Inconclusive, "its result is inconclusive".into()),
        Status::Pass | Status::VPass | Status::Fail | Status::VFail => match freshness {
            Freshness::Unchanged => (PathReason::Unchanged, "its files are unchanged".into()),
            Freshness::WhitespaceChanged(paths) => {
                (PathReason::WhitespaceChanged, format!("{paths} changed in white space only").into())
            }
            Freshness::Changed(paths) => (PathReason::Changed, format!("{paths} changed").into()),
            Freshness::Gone(path) => (PathReason::Gone, format!("{path} is gone").into()),
            Freshness::NoHash => (PathReason::NoHash, "its result has no hash of its files".into()),
            Freshness::Unread => (PathReason::Unread, "its files have not been read".into()),
        },
    }
}

/// The status to report for a path, and what to do with it.
fn decide(status: Status, reason: PathReason) -> (Status, Action) {
    match reason {
        PathReason::Unchanged | PathReason::WhitespaceChanged => (status, Action::Skip),
        _ if status.is_failure() => (status, Action::Recheck),
        // A pass is void once its files may have changed. While they are only unread, that is not known.
        PathReason::Changed | PathReason::Gone | PathReason::NoHash => {
            (Status::DecayQueued, Action::Traverse)
        }
        _ => (status, Action::Traverse),
    }
}
