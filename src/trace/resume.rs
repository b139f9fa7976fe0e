//! What is left to do, and which earlier results a change of the code has voided.

use super::codes::TRACE_STALE;
use super::details::{Action, Details, PathState, Status};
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
            let (status, action, reason) = decide(path.status, &freshness);
            on_freshness(freshness);
            PathState { id, status, action, reason }
        };
        let paths: Vec<PathState> = self.log.paths.iter().map(state).collect();
        let mut queue: Vec<usize> = (0..paths.len()).filter(|&at| paths[at].action != Action::Skip).collect();
        queue.order_by_key(|&at| self.log.paths[at].run_order());
        let queue = queue.into_iter().map(|at| paths[at].id.clone()).collect();
        Details { mode: self.log.mode, next_seq: self.lines.next_number, paths, queue, ..Details::default() }
    }
}

fn decide(status: Status, freshness: &Freshness) -> (Status, Action, std::borrow::Cow<'static, str>) {
    let open = match status {
        Status::Pending => Some("it has not been started"),
        Status::Interrupted => Some("it was started, and has no result"),
        Status::Deferred => Some("it was deferred"),
        Status::DecayQueued => Some("its pass was voided"),
        Status::VInconclusive => Some("its result is inconclusive"),
        Status::Pass | Status::VPass | Status::Fail | Status::VFail => None,
    };
    let (voided, again) =
        if status.is_pass() { (Status::DecayQueued, Action::Traverse) } else { (status, Action::Recheck) };
    match (open, freshness) {
        (Some(reason), _) => (status, Action::Traverse, reason.into()),
        (_, Freshness::Unchanged) => (status, Action::Skip, "its files are unchanged".into()),
        (_, Freshness::WhitespaceChanged(paths)) => {
            (status, Action::Skip, format!("{paths} changed in white space only").into())
        }
        (_, Freshness::Changed(paths)) => (voided, again, format!("{paths} changed").into()),
        (_, Freshness::Gone(path)) => (voided, again, format!("{path} is gone").into()),
        (_, Freshness::NoHash) => (voided, again, "its result has no hash of its files".into()),
        (_, Freshness::Unread) => (status, again, "its files have not been read".into()),
    }
}
