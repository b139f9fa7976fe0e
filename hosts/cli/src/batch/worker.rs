//! Takes one file from its check to its part of the output.

use std::path::Path;

use groundcheck::api::{Answer, SkipReason};
use groundcheck::batch::{
    KnownFindings, Summary, apply_fixes, encode_like, findings_to_show, is_known_uncheckable,
};
use groundcheck::claims::LostClaims;
use groundcheck::wording::quoted;
use groundcheck::{Kind, Report, Source};
use serde_json::{Value, json};

use super::fixes::FixedFile;
use super::inputs::Input;
use super::own_commits::{Document, OwnCommits};
use super::{Outcome, Shared};
use crate::Failure;
use crate::input::{self, MOST_BYTES, name_of};
use crate::output::Detail;
use crate::project::Project;
use crate::system::System;

/// One fix can bring the next fault to light, as a renamed file does a line that has moved. Few take more than three.
const MAX_FIX_ROUNDS: usize = 10;

/// The checks of one thread.
pub(super) struct Worker<'a> {
    shared: &'a Shared<'a>,
    system: &'a dyn System,
    current: Project<'a>,
    before: Option<Project<'a>>,
    own_commits: OwnCommits<'a>,
}

/// A file's answer with only its new findings.
struct Judged {
    answer: Answer,
    /// How many were left out and why, and what is stale.
    left_out: Summary,
    /// All of them, if the baseline is about to change.
    found: Option<KnownFindings>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        shared: &'a Shared<'a>,
        is_only_file: bool,
        system: &'a dyn System,
    ) -> Result<Self, Failure> {
        let mut current = shared.open_current(system)?;
        let mut before = shared.history.before.as_ref().map(|before| before.state.open(system));
        current.shows_progress = is_only_file;
        if let Some(before) = &mut before {
            (before.shows_progress, before.lists_all_findings) = (is_only_file, true);
        }
        Ok(Self { shared, system, current, before, own_commits: OwnCommits::new(shared, system) })
    }

    pub(super) fn check(&mut self, input: &Input) -> Result<Outcome, Failure> {
        let Shared { task, renderer, .. } = self.shared;
        let name = name_of(&input.path);
        let mut outcome = Outcome::default();
        let mut judged = self.judge(input, None)?;
        if task.flags.is_fixing()
            && let Some((fixed, after)) = self.fix(input, &mut judged)?
        {
            // A patch changes no file, and a fix on the disk is not staged: what was checked is then still as it was.
            if !task.flags.diff && !task.flags.staged {
                judged = after;
            }
            outcome.fixed = Some(fixed);
        }
        let Judged { mut answer, left_out, found } = judged;
        if let Some(reason) = self.reason_to_skip(input, &answer.report) {
            outcome.rendered.summary.skip(&name, reason);
        } else {
            if self.current.lists_all_findings && renderer.limits_findings() {
                answer.report.limit_findings();
            }
            let sources = renderer.sources_of(&answer);
            outcome.rendered = renderer.render(answer.report, &name, &sources, self.system);
        }
        outcome.rendered.summary.add(left_out);
        outcome.found = input.from_root.clone().zip(found);
        Ok(outcome)
    }

    fn reason_to_skip(&self, input: &Input, report: &Report) -> Option<SkipReason> {
        if report.count_of("KIND_UNKNOWN") > 0 && (!input.is_named || self.shared.task.flags.skip_unknown) {
            Some(SkipReason::OtherKind)
        } else if report.kind == Kind::Session && !input.is_named {
            Some(SkipReason::SessionLog)
        } else if is_known_uncheckable(report) {
            Some(SkipReason::KnownUncheckable)
        } else {
            None
        }
    }

    /// Checks the file, or `content` in its place, and takes out the findings that are not new.
    fn judge(&mut self, input: &Input, content: Option<&[u8]>) -> Result<Judged, Failure> {
        let Shared { task, settings, baseline, renderer, .. } = self.shared;
        let flags = task.flags;
        let from_root = input.from_root.as_deref();
        let is_at_own_commit = task.revision.is_none()
            && from_root.is_some_and(|path| flags.own_commit || settings.is_at_own_commit(path));
        // A finding past the limit could be a new one, or have a fix.
        self.current.lists_all_findings = !renderer.limits_findings()
            || is_at_own_commit
            || flags.is_about_a_change()
            || flags.is_fixing()
            || from_root.is_some_and(|path| baseline.is_about(path));
        let answer = self.shared.ask(&self.current, &input.path, content)?;
        let mut judged = Judged { answer, left_out: Summary::default(), found: None };

        // A file that cannot be read at all is nothing to accept.
        let (Some(from_root), Some(source)) = (from_root, judged.answer.source()) else { return Ok(judged) };
        let report = &mut judged.answer.report;
        if report.count_of("KIND_UNKNOWN") > 0 || report.kind == Kind::Session {
            return Ok(judged);
        }
        let document = Document { from_root, source: &source, commit: None };
        if is_at_own_commit {
            self.hold_against_own_commit(&document, report)?;
        }
        let is_only_report = renderer.detail == Detail::WholeReport && !renderer.has_several;
        let whole = if is_only_report && baseline.is_about(from_root) { Some(report.clone()) } else { None };
        judged.found = baseline.apply(from_root, report, &mut judged.left_out);
        judged.left_out.not_new = self.compare_with_before(&document, is_at_own_commit, report)?;
        // Whoever asks about one file is told why it cannot be checked, though that is known.
        if let Some(whole) = whole
            && is_known_uncheckable(report)
        {
            *report = whole;
        }
        Ok(judged)
    }

    fn hold_against_own_commit(&mut self, document: &Document, report: &mut Report) -> Result<(), Failure> {
        if report.kind != Kind::Claims || report.count_of("INPUT_UNREADABLE") > 0 {
            return Ok(());
        }
        let (shared, source) = (self.shared, document.source);
        let check = |project: &Project| {
            Ok(shared.ask(project, Path::new(source.name()), Some(source.readable().as_bytes()))?.report)
        };
        self.own_commits.apply(document, report, &check)
    }

    /// Checks the file as it was before the change. Takes out the findings that it had then, and tells how many they
    /// are. Adds those for claims that only the change shows to be lost.
    fn compare_with_before(
        &mut self,
        document: &Document,
        is_at_own_commit: bool,
        report: &mut Report,
    ) -> Result<u64, Failure> {
        let Shared { root, history, settings, .. } = self.shared;
        let (Some(project), Some(before)) = (&self.before, &history.before) else { return Ok(0) };
        if report.kind != Kind::Claims && findings_to_show(report).is_empty() {
            return Ok(0);
        }
        let former_path = before.changed.former_path(document.from_root);
        let mut answer = self.shared.ask(project, &root.join(former_path), None)?;
        // With no text, the file is new.
        let Some(text_before) = answer.source() else { return Ok(0) };
        if is_at_own_commit {
            let as_it_was =
                Document { from_root: former_path, source: &text_before, commit: Some(&before.hash) };
            self.hold_against_own_commit(&as_it_was, &mut answer.report)?;
        } else {
            let (text, document) = (document.source, document.from_root);
            let lost = LostClaims {
                report_before: &answer.report,
                text_before: &text_before,
                text,
                document,
                settings,
            };
            lost.add_to(report, &self.current.files);
        }
        Ok(KnownFindings::of(&answer.report).suppress(report))
    }

    /// Applies fixes and checks again, until there are none. None if the file is to stay as it is.
    fn fix(&mut self, input: &Input, first: &mut Judged) -> Result<Option<(FixedFile, Judged)>, Failure> {
        let allows_unsafe = self.shared.task.flags.unsafe_fixes;
        let fix_once =
            |judged: &Judged| apply_fixes(&judged.answer.report, &*judged.answer.source()?, allows_unsafe);
        let (Some(mut round), Some(checked)) = (fix_once(first), first.answer.source()) else {
            return Ok(None);
        };
        let mut leave_alone = |cause: &str| {
            first
                .left_out
                .notes
                .push(("Unfixed", format!("{}, since {cause}", quoted(&name_of(&input.path)))));
            Ok(None)
        };
        let original = self.system.read_file(&input.path, MOST_BYTES).unwrap_or_default();
        if Source::new("", &original[..]).readable() != checked.readable() {
            return leave_alone("the disk has another text than was checked");
        }
        let mut count = 0;
        for _ in 0..MAX_FIX_ROUNDS {
            count += round.count;
            let judged = self.judge(input, Some(round.text.as_bytes()))?;
            if let Some(next) = fix_once(&judged) {
                round = next;
                continue;
            }
            let fixed = encode_like(&original, checked.readable(), &round.text);
            let from_root = input.from_root.clone();
            return Ok(Some((
                FixedFile { path: input.path.clone(), from_root, original, fixed, count },
                judged,
            )));
        }
        leave_alone("its fixes undo each other")
    }
}

impl Shared<'_> {
    /// Puts the run's request for a file, or for `content` under that file's name.
    fn ask(&self, project: &Project, path: &Path, content: Option<&[u8]>) -> Result<Answer, Failure> {
        let mut request: Value = self.task.request.clone();
        let mut attachments = self.task.attachments.clone();
        request["input"] = input::at(path);
        if let Some(content) = content {
            request["input"] = json!({ "attachment": attachments.len(), "name": name_of(path) });
            attachments.push(content.to_vec());
        }
        project.ask_with(request, attachments)
    }
}
