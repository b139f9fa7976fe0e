use crate::support::{FORKED_MACHINE, Repository, assert_has, failing, passing};

#[test]
fn it_leads_to_a_pass_that_fails_on_what_is_new() {
    let repository =
        Repository::with(&[("a.md", "`addItem` (`src/cart.ts:2`) adds.\n"), ("m.mmd", FORKED_MACHINE)]);
    repository.move_lines();
    let ran = repository.run("init");
    assert_eq!(ran.status, 0);
    insta::assert_snapshot!(ran.out);
    assert_eq!(repository.findings(""), passing(&[]));

    repository.write("b.md", "See `src/gone.ts`.\n");
    let baseline = repository.read("groundcheck-baseline.json");
    assert_eq!(repository.run("init").status, 1);
    assert_eq!(repository.read("groundcheck-baseline.json"), baseline);
    assert_eq!(repository.findings(""), failing(&["b.md:1 error[PATH_NOT_FOUND]"]));
}

#[test]
fn it_keeps_settings_that_are_there_and_works_from_any_folder() {
    let settings = r#"{ "version": 1, "ignore": ["old/"] }"#;
    let files = [
        ("a.md", "See `src/gone.ts`.\n"),
        ("old/b.md", "See `src/gone.ts`.\n"),
        ("groundcheck.json", settings),
    ];
    let repository = Repository::with(&files);
    assert_eq!(repository.run_in("src", "init").status, 0);
    assert_eq!(repository.read("groundcheck.json"), settings);
    assert!(!repository.read("groundcheck-baseline.json").contains("old/"));
    assert_eq!(repository.findings(""), passing(&[]));
}

#[test]
fn it_writes_no_baseline_under_settings_that_cannot_be_used() {
    let repository = Repository::with(&[("a.md", "See `src/gone.ts`.\n"), ("groundcheck.json", "{")]);
    let ran = repository.run("init");
    assert_eq!(ran.status, 2);
    assert_has(&ran.out, "SETTINGS_INVALID");
    assert!(!repository.path("groundcheck-baseline.json").exists());
}
