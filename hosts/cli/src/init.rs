//! `groundcheck init`: takes a repository from nothing to a check that passes, and fails on what is new.

use std::path::Path;

use groundcheck::batch::{BASELINE_PATH, Summary};
use groundcheck::wording::{counted, printable};
use groundcheck::{Kind, SETTINGS_PATH};
use serde_json::json;

use crate::args::{Batch, Common, Init, OutputFormat};
use crate::batch::{self, Task};
use crate::output::{Output, write_line};
use crate::places::way_to;
use crate::project::Project;
use crate::system::{Stream, System};
use crate::{Failure, envelope, inside_root};

pub(crate) fn init(arguments: &Init, system: &dyn System) -> Result<u8, Failure> {
    let common = Common { format: OutputFormat::Human, verbose: false, root: arguments.root.clone() };
    let mut output = Output::new(Kind::Unknown, &common, system)?;
    output.expect_several();
    let root = output.root.clone();
    let has = |path: &str| system.kind(&root.join(path)).is_ok();

    // Settings that cannot be used are reported by the check below.
    let settings =
        groundcheck::batch::settings(&Project::open(&root, None, system)?.files).unwrap_or_default();
    let baseline = settings.baseline.as_deref().unwrap_or(BASELINE_PATH);
    if has(SETTINGS_PATH) {
        output.summary.notes.push(("Kept", format!("`{SETTINGS_PATH}`")));
    } else {
        write_settings(&root, system)?;
        output.summary.notes.push(("Wrote", format!("`{SETTINGS_PATH}`")));
    }
    // Writing it again would accept, unseen, all that has become false since.
    let has_baseline = has(baseline);
    if has_baseline {
        output.summary.notes.push(("Kept", format!("`{baseline}`; `check --write-baseline` writes it anew")));
    }

    let mut request = json!({ "verb": "check", "options": {} });
    let attachments = envelope::add_surroundings(&mut request, &Common { root: None, ..common }, system)?;
    let task = Task {
        paths: &[way_to(&root, system)],
        request,
        attachments,
        revision: None,
        flags: &Batch {
            write_baseline: !has_baseline,
            statistics: true,
            skip_unknown: true,
            ..Batch::default()
        },
    };
    let status = batch::run(&task, &mut output, system)?;
    let advice = if status == 0 {
        next_steps(baseline, &output.summary)
    } else {
        "`groundcheck check` shows each finding.".to_owned()
    };
    write_line(system, Stream::Out, &format!("\n{advice}"))?;
    Ok(status)
}

fn write_settings(root: &Path, system: &dyn System) -> Result<(), Failure> {
    let text = format!(
        r#"{{
  "version": 2,
  "baseline": "{BASELINE_PATH}",
  "exclude": [],
  "overrides": []
}}
"#
    );
    inside_root::place(root, SETTINGS_PATH, system)
        .and_then(|path| system.replace_file(&path, text.as_bytes()))
        .map_err(Failure::of(format!("`{SETTINGS_PATH}` cannot be written")))
}

fn next_steps(baseline: &str, summary: &Summary) -> String {
    let mut steps = vec![
        (format!("git add {SETTINGS_PATH} {}", printable(baseline)), "commit these".to_owned()),
        ("groundcheck check".to_owned(), "run it in CI: it fails only on what is new".to_owned()),
        ("groundcheck check --staged".to_owned(), "run it before a commit".to_owned()),
    ];
    if summary.accepted > 0 {
        steps.push(("groundcheck check --no-baseline".to_owned(), "see what was accepted".to_owned()));
    }
    if summary.accepted_with_safe_fix() > 0 {
        let fixable = counted(summary.accepted_with_safe_fix(), "finding");
        steps.push(("groundcheck check --no-baseline --fix".to_owned(), format!("mend {fixable} now")));
    }
    let width = steps.iter().map(|(command, _)| command.len()).max().unwrap_or(0);
    let lines = steps.iter().map(|(command, purpose)| format!("\n  {command:<width$}  # {purpose}"));
    format!("Next:{}", String::from_iter(lines))
}
