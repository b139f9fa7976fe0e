//! `groundcheck record check` and `groundcheck record save`.

use std::path::Path;

use groundcheck::record::{self, Inputs, Options, STORE_PATH};
use groundcheck::{File, Kind, Report, Source, Workspace};

use super::{add_store, read_conversation};
use crate::args::{Reading, RecordCheck, RecordSave};
use crate::input::{read_source, unreadable};
use crate::output::Output;
use crate::system::{Entry, System};
use crate::{Failure, confined, git, tree};

/// Where the messages and the further facts are.
pub(crate) struct Quoted<'a> {
    pub conversation: &'a Path,
    pub context: Option<&'a Path>,
    pub reading: &'a Reading,
}

pub(super) fn check(
    arguments: &RecordCheck,
    saving: Option<&RecordSave>,
    system: &dyn System,
) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Record, &arguments.common, system)?;
    let RecordCheck { file, conversation, context, reading, .. } = arguments;
    if [file, conversation].into_iter().chain(context).filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Failure("only one input can be `-`".to_owned()));
    }
    let mut options = Options::default();
    options.interactive = arguments.interactive.then_some(true);
    options.through = saving.and_then(|saving| saving.through.clone());
    options.now = saving.map(|saving| crate::now(saving.now.as_ref(), system)).transpose()?;
    let (source, quoted) =
        (read_source(file, system), Quoted { conversation, context: context.as_deref(), reading });
    let report = match &source {
        Ok(source) => judge(source, &quoted, options, &output.root, system)?,
        Err(unreadable) => unreadable.report(Kind::Record),
    };
    let shown = source.ok().map(|source| record::redacted(&source, &report));
    output.add(report, file, shown.as_ref(), system)?;
    output.finish(system)
}

/// Checks a record, and saves it if the options have the time of a save.
pub(crate) fn judge(
    source: &Source,
    quoted: &Quoted,
    options: Options,
    root: &Path,
    system: &dyn System,
) -> Result<Report, Failure> {
    let said = read_conversation(quoted.conversation, quoted.reading, root, system)
        .map_err(|error| unreadable(quoted.conversation, &error));
    let (conversation, context) =
        match (said, quoted.context.map(|path| read_source(path, system)).transpose()) {
            (Ok(conversation), Ok(context)) => (conversation, context),
            (Err(unreadable), _) | (_, Err(unreadable)) => return Ok(unreadable.report(Kind::Record)),
        };
    let (mut files, commits) = anchored(source, root, system)?;
    let mut attempt = |system: &dyn System| {
        add_store(&mut files, root, system)?;
        let mut store = None;
        // An anchor's path comes from the record, and may lead through a link.
        let read =
            |paths: &[&String]| Ok(paths.iter().map(|path| confined::below(root, path, system)).collect());
        let report = tree::settle(&mut files, read, |files| {
            let inputs = Inputs {
                conversation: &conversation,
                context: context.as_ref(),
                store: None,
                files: Some(files),
                commits: &commits,
            };
            let report;
            (report, store) = if options.now.is_some() {
                record::save(source, inputs, &options)
            } else {
                (record::check(source, inputs, &options), None)
            };
            report
        })?;
        Ok((report, store))
    };
    // First without the lock, so that a record that is refused makes no folder.
    match attempt(system)? {
        (report, None) => Ok(report),
        (_, Some(_)) => save(root, system, attempt),
    }
}

/// Reads, judges and replaces the store under one lock, so that no other save comes between.
fn save(
    root: &Path,
    system: &dyn System,
    mut attempt: impl FnMut(&dyn System) -> Result<(Report, Option<String>), Failure>,
) -> Result<Report, Failure> {
    let failure = || Failure::of(format!("nothing was saved, since `{STORE_PATH}` cannot be written"));
    let path = confined::place(root, STORE_PATH, system).map_err(failure())?;
    let _lock = system.lock_for_replacing(&path).map_err(failure())?;
    let (report, store) = attempt(system)?;
    store.map_or(Ok(()), |text| system.replace_file(&path, &text)).map_err(failure())?;
    Ok(report)
}

type Commits = Vec<(String, Vec<String>)>;

/// What the anchors need. The whole tree is listed only to suggest a path for one that is not there.
fn anchored(source: &Source, root: &Path, system: &dyn System) -> Result<(Workspace, Commits), Failure> {
    let anchors = record::anchors(source);
    let exists = |path: &str| system.kind(&root.join(path)).is_ok_and(|kind| kind != Entry::Folder);
    let mut files = if anchors.iter().all(|(path, _)| exists(path)) {
        Workspace::default()
    } else {
        tree::list(root, system)?
    };
    let mut commits = Commits::new();
    for (path, commit) in anchors {
        if exists(&path) {
            files.set(&path, File::Unread).map_err(Failure)?;
        }
        commits.extend(
            commit
                .filter(|commit| git::has_file(root, commit, &path, system))
                .map(|commit| (commit, vec![path])),
        );
    }
    Ok((files, commits))
}
