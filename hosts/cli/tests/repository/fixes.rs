use std::fs;

use crate::support::{Repository, assert_has, failing, passing};

const CITATION: &str = "# Café 😀\n\n😀 `addItem` (`src/cart.ts:2`) adds.\n";

fn moved(document: &str) -> Repository {
    let repository = Repository::with(&[("a.md", document)]);
    repository.move_lines();
    repository
}

#[test]
fn a_fix_keeps_the_encoding_and_the_line_ends_and_a_second_run_changes_nothing() {
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16());
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode; 7] = [
        &|text| text.into(),
        &|text| text.trim_end().into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.replacen('\n', "\r\n", 2).into(),
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect(),
    ];
    let repository = moved(CITATION);
    for encode in encodings {
        repository.write("a.md", encode(CITATION));
        for fixed in ["1 finding in 1 file", "0 findings in 0 files"] {
            let ran = repository.run("check --fix");
            assert_eq!(ran.status, 0);
            assert_has(&ran.out, fixed);
            assert_eq!(fs::read(repository.path("a.md")).unwrap(), encode(&CITATION.replace(":2", ":32")));
        }
    }
}

#[test]
fn a_rename_and_the_moved_line_behind_it_are_fixed_in_one_run() {
    let repository = Repository::with(&[(
        "docs/a.md",
        "`addItem` (`src/cart.ts:2`) adds.\n\nSee [the cart](../src/cart.ts).\n",
    )]);
    repository.git("mv src/cart.ts src/basket.ts");
    repository.commit();
    repository.write("src/basket.ts", "\n".repeat(30) + &repository.read("src/basket.ts"));
    assert_eq!(repository.findings("--since HEAD~1 --fix"), passing(&[]));
    assert_eq!(
        repository.read("docs/a.md"),
        "`addItem` (`src/basket.ts:32`) adds.\n\nSee [the cart](../src/basket.ts).\n"
    );
}

#[test]
fn a_guess_is_applied_only_when_asked_for() {
    let repository = Repository::with(&[("a.md", "See `src/carts.ts`.\n")]);
    let ran = repository.run("check --fix");
    assert_eq!((ran.status, &*repository.read("a.md")), (1, "See `src/carts.ts`.\n"));
    assert_has(&ran.out, "1 with `--fix --unsafe-fixes`");
    assert_eq!(repository.findings("--fix --unsafe-fixes"), passing(&[]));
    assert_eq!(repository.read("a.md"), "See `src/cart.ts`.\n");
    assert_eq!(repository.run("check --unsafe-fixes").status, 2);
}

#[test]
fn a_diff_changes_no_file_and_git_can_apply_it() {
    let document = format!("\u{feff}{}", CITATION.replace('\n', "\r\n").trim_end());
    let repository = moved(&document);
    let ran = repository.run("check --diff");
    assert_eq!((ran.status, &repository.read("a.md")), (1, &document));
    repository.write("fix.patch", ran.out);
    repository.git("apply fix.patch");
    assert_eq!(repository.read("a.md"), document.replace(":2", ":32"));
}

#[test]
fn more_findings_than_a_report_lists_are_all_fixed() {
    let repository = moved(&"`addItem` (`src/cart.ts:2`) adds.\n\n".repeat(1200));
    assert_eq!(repository.findings("--fix"), passing(&[]));
}

#[test]
fn a_staged_check_fails_until_the_fix_is_staged_and_spares_unstaged_edits() {
    let repository = moved(CITATION);
    repository.git("add -A");
    let edited = format!("{CITATION}\nMore.\n");
    repository.write("a.md", &edited);
    assert_has(&repository.run("check --staged --fix").out, "Unfixed");
    assert_eq!(repository.read("a.md"), edited);

    repository.write("a.md", CITATION);
    assert_eq!(repository.findings("--staged --fix"), failing(&["a.md:3 error[CITATION_MOVED]"]));
    repository.git("add -A");
    assert_eq!(repository.findings("--staged"), passing(&[]));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let repository = moved(CITATION);
    symlink("a.md", repository.path("link.md")).unwrap();
    fs::set_permissions(repository.path("a.md"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(repository.findings("link.md a.md --fix"), passing(&[]));
    assert!(repository.path("link.md").is_symlink());
    assert_eq!(repository.path("a.md").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_has(&repository.read("a.md"), ":32");
}

#[test]
fn a_table_or_a_title_of_restructuredtext_is_not_pushed_out_of_line() {
    let aligned = "``src/cart.ts``\n===============\n\n+-----------------+---+\n| ``src/cart.ts`` | a |\n+-----------------+---+\n\n\
        ===============  =\n``src/cart.ts``  a\n===============  =\n\n";
    let repository = Repository::with(&[("notes.rst", &format!("{aligned}See ``src/cart.ts``.\n"))]);
    repository.git("mv src/cart.ts src/basket.ts");
    assert_eq!(repository.run("check --fix --unsafe-fixes").status, 1);
    assert_eq!(repository.read("notes.rst"), format!("{aligned}See ``src/basket.ts``.\n"));
}
