use serde_json::Value;

use crate::support::{FORKED_MACHINE, Repository, assert_has, with_errors};

fn mixed() -> Repository {
    let repository = Repository::with(&[
        ("docs/a.md", "`addItem` (`src/cart.ts:2`) adds.\n\nSee `src/gone.ts`.\n"),
        ("docs/fork.mmd", FORKED_MACHINE),
        ("docs/old/b.md", "See `src/gone.ts`.\n"),
        ("docs/z.md", "See `src/cart.ts`.\n"),
        ("groundcheck.json", r#"{ "exclude": ["docs/old/"] }"#),
    ]);
    repository.move_lines();
    repository
}

#[test]
fn each_format_has_the_findings_and_one_summary() {
    let repository = mixed();
    let mut shown = String::new();
    for flags in ["", "--quiet", "--statistics", "--format concise", "--format github", "--format markdown"] {
        let ran = repository.run(&format!("check {flags}"));
        assert_eq!((ran.status, &*ran.err), (1, ""));
        shown += &format!("$ groundcheck check {flags}\n{}\n", ran.out);
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_failing_run_ends_on_its_verdict_even_if_the_last_file_passes() {
    for flags in ["", "--verbose", "docs/a.md docs/z.md"] {
        assert!(
            mixed().run(&format!("check {flags}")).out.lines().last().unwrap().starts_with("FAIL: 2 errors")
        );
    }
}

#[test]
fn a_quiet_pass_prints_nothing_and_a_quiet_open_check_says_why() {
    let repository = mixed();
    assert_eq!(repository.run("check -q docs/z.md").out, "");
    let open = repository.run("check -q docs/fork.mmd docs/z.md");
    assert_eq!(open.status, 3);
    assert_has(&open.out, "MODEL_NOT_HELD");
}

#[test]
fn json_has_only_reports_and_standard_error_has_what_was_skipped() {
    let ran = mixed().run("check --format json");
    let files = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["file"].clone());
    assert_eq!(Vec::from_iter(files), ["docs/a.md", "docs/fork.mmd", "docs/z.md"]);
    assert_has(&ran.err, "1 excluded: `docs/old/b.md`");
}

#[test]
fn markdown_stays_short_however_much_is_found() {
    let repository = Repository::with(&[("a.md", &with_errors(150)), ("b.md", &with_errors(150))]);
    let shown = repository.run("check --format markdown").out;
    assert!(shown.lines().count() < 45, "{shown}");
    assert_has(&shown, "And 280 more findings");
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let repository = Repository::uncommitted(&[]);
    for index in 0..60 {
        repository.write(&format!("docs/{index}.md"), with_errors(index * 7 % 23));
    }
    for format in ["human", "json", "sarif"] {
        let on = |jobs: u32| repository.run(&format!("check --format {format} --jobs {jobs}"));
        assert_eq!(on(1), on(4));
    }
}

#[cfg(unix)]
#[test]
fn a_name_cannot_become_a_workflow_command() {
    let repository = Repository::with(&[
        ("a,b:c%\n::stop##[x].md", "See `src/gone.ts`.\n"),
        ("::x##[y].mmd", FORKED_MACHINE),
    ]);
    let shown = repository.run("check --format github").out;
    assert_has(&shown, "file=a%2Cb%3Ac%25\\n%3A%3Astop");
    let (annotations, others): (Vec<&str>, Vec<&str>) =
        shown.lines().partition(|line| line.trim_start().starts_with("::"));
    assert_eq!(annotations.len(), 2);
    assert!(!others.concat().contains("##["));
}

fn sarif(repository: &Repository, folder: &str, paths: &str) -> Value {
    let log: Value =
        serde_json::from_str(&repository.run_in(folder, &format!("check --format sarif {paths}")).out)
            .unwrap();
    log["runs"][0].clone()
}

#[test]
fn sarif_has_what_code_scanning_demands() {
    let repository = mixed();
    repository.write("docs/none.md", "Welcome.\n");
    let run = sarif(&repository, "docs", ". missing.md");
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .all(|rule| rule["help"]["text"].is_string())
    );
    let results = run["results"].as_array().unwrap();
    let places =
        results.iter().map(|result| &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]);
    assert_eq!(Vec::from_iter(places)[..3], ["docs/a.md", "docs/a.md", "docs/fork.mmd"]);
    assert_eq!(
        results.last().unwrap()["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "missing.md"
    );
    let change = &results[0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "docs/a.md");
    assert_eq!(change["replacements"][0]["insertedContent"]["text"], "32");
}

#[test]
fn a_fingerprint_outlasts_a_new_line_and_a_new_message() {
    let repository = mixed();
    repository.write("docs/a.md", repository.read("docs/a.md").repeat(2));
    let fingerprints = |folder, path| {
        let results = sarif(&repository, folder, path)["results"].as_array().unwrap().clone();
        Vec::from_iter(
            results
                .iter()
                .map(|result| result["partialFingerprints"]["groundcheck/v1"].as_str().unwrap().to_owned()),
        )
    };
    let before = fingerprints("", "docs/a.md");
    assert_eq!(std::collections::BTreeSet::from_iter(&before).len(), 4);
    repository.write("docs/a.md", "# Title\n\n".to_owned() + &repository.read("docs/a.md"));
    repository.write("src/cart.ts", "\n".to_owned() + &repository.read("src/cart.ts"));
    assert_eq!(fingerprints("docs", "a.md"), before);
}
