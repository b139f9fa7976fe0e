use crate::support::{Repository, assert_has, failing, passing};

const FALSE: &str = "See `src/gone.ts`.\n";

fn with_archive() -> Repository {
    let settings = r#"{ "exclude": ["archive/"] }"#;
    Repository::with(&[
        ("archive/a.md", FALSE),
        ("docs/b.md", FALSE),
        ("c.md", "See `src/cart.ts`.\n"),
        ("groundcheck.json", settings),
    ])
}

#[test]
fn the_settings_exclude_a_named_file_only_by_force() {
    let repository = with_archive();
    assert_eq!(repository.findings(""), failing(&["docs/b.md:1 error[PATH_NOT_FOUND]"]));
    assert_eq!(repository.findings("archive/a.md"), failing(&["archive/a.md:1 error[PATH_NOT_FOUND]"]));
    assert_eq!(repository.findings("archive/a.md c.md --force-exclude"), passing(&[]));
}

#[test]
fn the_flag_excludes_from_the_root_in_folders_and_by_name() {
    let repository = with_archive();
    assert_eq!(repository.findings("--exclude docs/"), passing(&[]));
    assert_eq!(repository.findings("docs/b.md c.md --exclude b.md"), passing(&[]));
    assert_eq!(repository.run_in("docs", "check .. --exclude docs/*.md").status, 0);
    assert_has(&repository.run("check --exclude {a").out, "`{a` in `exclude` is not a glob");
}

#[test]
fn a_named_file_of_no_kind_is_skipped_only_when_asked_and_that_is_no_pass() {
    let repository = with_archive();
    assert_eq!(repository.run("check src/cart.ts").status, 2);
    let skipped = repository.run("check src/cart.ts --skip-unknown");
    assert_eq!((skipped.status, skipped.out.lines().last()), (0, Some("SKIPPED: no file was checked")));
    assert_eq!(repository.run("check src/cart.ts docs/b.md --skip-unknown").status, 1);
    assert_eq!(repository.run("check missing.md --skip-unknown").status, 2);
}

#[test]
fn settings_that_cannot_be_used_are_reported_once() {
    let repository = with_archive();
    repository.write("groundcheck.json", r#"{ "exclud": [] }"#);
    assert_eq!(repository.findings(""), (2, vec!["groundcheck.json:1 error[SETTINGS_INVALID]".to_owned()]));
}

#[test]
fn folders_that_overlap_have_each_file_checked_once() {
    assert_eq!(with_archive().findings("docs/b.md docs ."), failing(&["docs/b.md:1 error[PATH_NOT_FOUND]"]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_document_whose_name_is_not_utf_8_is_checked() {
    use std::os::unix::ffi::OsStrExt;

    let repository = Repository::with(&[]);
    std::fs::write(repository.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9.md")), FALSE).unwrap();
    assert_eq!(repository.findings(""), failing(&["caf\u{fffd}.md:1 error[PATH_NOT_FOUND]"]));
}
