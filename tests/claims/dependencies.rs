//! Dependencies and their versions.

use groundcheck::claims::{Details, Status};
use groundcheck::{Source, Workspace};

use crate::support::{outcome_at, workspace};

const WRONG: &str = "warning VERSION_WRONG";
const MISSING: &str = "warning DEPENDENCY_NOT_FOUND";

const PACKAGE: &str = r#"{"dependencies":{"react":"^18.2.0","next":"14.1.0","zod":"~3.22.1","@base/ui":"^1.0.0"},
"devDependencies":{"tailwindcss":"^3.4.0"},"engines":{"node":">=20"}}"#;

fn project() -> Workspace {
    workspace([("package.json", PACKAGE), ("web/package.json", r#"{"dependencies":{"vite":"5"}}"#)])
}

/// The findings, and how many claims about dependencies are confirmed.
fn outcome(files: &Workspace, text: &str) -> (String, usize) {
    let report = groundcheck::check_document(&Source::new("notes.md", text), Some(files), None);
    let mut claims = Details::of(&report).unwrap().claims;
    claims.retain(|claim| claim.kind.name() == "dependency" && claim.status == Status::Confirmed);
    (outcome_at(files, "notes.md", text).0, claims.len())
}

#[track_caller]
fn assert_all(findings: &str, confirmed: usize, texts: &[&str]) {
    for text in texts {
        assert_eq!(outcome(&project(), text), (findings.to_owned(), confirmed), "{text}");
    }
}

/// With these files, the first version of the package is confirmed and the second is wrong.
#[track_caller]
fn assert_version(files: &[(&str, &str)], name: &str, right: &str, wrong: &str) {
    let files = workspace(files.iter().copied());
    let of = |version| outcome(&files, &format!("We use `{name}` v{version}."));
    assert_eq!((of(right), of(wrong)), ((String::new(), 1), (WRONG.to_owned(), 0)), "{name}");
}

#[test]
fn a_version_is_read_in_each_phrasing() {
    for (start, end) in [
        ("`react` v", ""),
        ("`react@", "`"),
        ("It has react@", ".0."),
        ("`\"react\": \"^", ".0\"`"),
        ("The site is built with React ", "."),
        ("`react` is pinned to ", "."),
        ("**Tech Stack:** TypeScript, React ", ", Postgres 16"),
        ("## Dependencies\n\n- [react](https://example.com) (", ") - the views"),
        ("| Library | Version | Why |\n|-|-|-|\n| React | ", " | It draws the views |"),
        ("| Layer | Package | Version |\n|-|-|-|\n| Views | `react` | ^", ".0 |"),
    ] {
        assert_all("", 1, &[&format!("{start}18.2{end}")]);
        assert_all(WRONG, 0, &[&format!("{start}17.1{end}")]);
    }
}

#[test]
fn a_product_is_found_by_its_usual_name() {
    assert_all("", 1, &["It runs on Next.js 14.", "We use Tailwind CSS v3.", "The app uses React 18."]);
    assert_all(WRONG, 0, &["It runs on Next.js 15.", "We use Tailwind 4."]);
    assert_all("", 0, &["The app uses React Native 0.74.", "Next 3 steps follow.", "Step 2.1.3 is done."]);
}

#[test]
fn a_range_is_right_if_it_holds() {
    assert_all(
        "",
        1,
        &["We use React 17+.", "`zod>=3`", "`zod` 3.x", "We use React 16 or later.", "It requires Node 20+."],
    );
    assert_all(WRONG, 0, &["We use React 19+.", "`zod` ^3.23", "It requires Node 18+."]);
}

#[test]
fn a_version_that_the_manifest_only_allows_needs_a_lock_file() {
    assert_all("", 0, &["We use `react` 18.3.1."]);
    for lock in [
        ("package-lock.json", r#"{"packages":{"node_modules/react":{"version":"18.3.1"}}}"#),
        ("pnpm-lock.yaml", "packages:\n  react@18.3.1:\n    resolution: {}\n"),
        ("pnpm-lock.yaml", "packages:\r\n  /react/18.3.1:\r\n"),
        ("yarn.lock", "react@^18.2.0:\n  version \"18.3.1\"\n"),
        ("yarn.lock", "\"react@npm:^18.2.0\":\n  version: 18.3.1\n"),
        ("bun.lock", "{\n\"packages\": {\n\"react\": [\"react@18.3.1\", \"\", {}],\n}}"),
    ] {
        assert_version(&[("package.json", PACKAGE), lock], "react", "18.3", "18.4");
    }
}

#[test]
fn each_ecosystems_manifests_are_read() {
    let catalog = [
        ("package.json", r#"{"dependencies":{"vue":"catalog:"}}"#),
        ("pnpm-workspace.yaml", "catalog:\n  vue: ^3.4.0\n"),
    ];
    assert_version(&catalog, "vue", "3.4", "2.7");
    let cargo = [
        ("Cargo.toml", "[workspace.dependencies]\njson = { package = 'serde_json', version = '1' }\n"),
        ("a/Cargo.toml", "[dependencies]\njson.workspace = true\n"),
        ("Cargo.lock", "[[package]]\nname = \"serde_json\"\nversion = \"1.0.9\"\n"),
    ];
    assert_version(&cargo, "serde-json", "1.0.9", "1.2");
    for python in [
        ("pyproject.toml", "[project]\ndependencies = ['Flask_Login[x]>=0.6,<0.7; os_name==\"nt\"']\n"),
        ("pyproject.toml", "[dependency-groups]\ndev = ['flask-login~=0.6.1']\n"),
        ("pyproject.toml", "[tool.poetry.group.dev.dependencies]\nflask-login = '^0.6'\n"),
        ("requirements-dev.txt", "-r base.txt\nflask.login==0.6.3 # pinned\n"),
        ("setup.cfg", "[options]\ninstall_requires =\n    flask-login==0.6\n"),
        ("setup.py", "setup(install_requires=[\n  'flask-login==0.6',\n])\n"),
        ("Pipfile", "[packages]\nflask-login = '==0.6.3'\n"),
    ] {
        assert_version(&[python], "flask-login", "0.6", "0.7");
    }
    let go = [("go.mod", "module m\nrequire (\n\texample.com/cli/cobra/v2 v2.8.0 // indirect\n)\n")];
    assert_version(&go, "example.com/cli/cobra/v2", "2.8.0", "2.5.0");
    assert_version(&go, "cobra", "2.8", "1");
    for jvm in [
        (
            "pom.xml",
            "<project xmlns='a'><properties><g.v>33.1</g.v></properties><dependency><groupId>com.g</groupId>\
             <artifactId>guava</artifactId><version>${g.v}</version></dependency></project>",
        ),
        ("build.gradle.kts", "dependencies { implementation(\"com.g:guava:33.1-jre\") }"),
        (
            "gradle/libs.versions.toml",
            "[versions]\ng = '33.1'\n[libraries]\na = { module = 'com.g:guava', version.ref = 'g' }",
        ),
    ] {
        assert_version(&[jvm], "guava", "33.1", "32");
    }
    assert_version(&[("Gemfile", "gem 'rails', '~> 7.1', require: 'all'\n")], "rails", "7.1", "8");
    assert_version(&[("pubspec.yaml", "dependencies:\n  drift: ^2.25.0\n")], "drift", "2.25", "3");
    assert_version(
        &[("composer.json", r#"{"require-dev":{"phpunit/phpunit":"^9.6"}}"#)],
        "phpunit",
        "9.6",
        "10",
    );
}

#[test]
fn another_time_or_project_is_no_claim_of_the_present() {
    assert_all(
        "",
        0,
        &[
            "Upgrade to React 19.",
            "The latest is `react@19.1.0`.",
            "`react` 18.2 → 19.0",
            "Run `npm install react@19.1.0`.",
            "## Alternatives\n\n- `react` 19.1.0",
            "| Package | Latest version |\n|-|-|\n| `react` | 19.1.0 |",
            &format!("{} React 19 dropped this.", "The shop sells things. ".repeat(100)),
        ],
    );
    assert_eq!(
        outcome_at(&project(), "website/start.md", "The plugin requires React 19."),
        (String::new(), 0)
    );
}

#[test]
fn a_package_that_is_called_a_dependency_must_be_one() {
    for (start, end) in [
        ("The project depends on `", "`."),
        ("`", "` is already a dependency."),
        ("`", "` is already installed."),
        ("", " is already in package.json."),
        ("`", "` is listed in package.json."),
        ("Parse it with `", "` (existing dependency)."),
    ] {
        assert_all("", 1, &[&format!("{start}zod{end}")]);
        assert_all(MISSING, 0, &[&format!("{start}left-pad{end}")]);
    }
    assert_all(MISSING, 1, &["## Dependencies\n\n- `@base/ui` - widgets\n- `left-pad` - padding"]);
    assert_all(MISSING, 0, &["`zod` is already in `web/package.json`."]);
}

#[test]
fn tools_tasks_and_new_packages_are_not_missing() {
    assert_all(
        "",
        0,
        &[
            "`jq` is already installed.",
            "## Dependencies\n\n- `login-page` must be done first",
            "## New dependencies\n\n- `left-pad` 1.3.0",
            "`left-pad` is not a dependency.",
            "Add `left-pad` as a dependency.",
            "The task depends on `setup-db`.",
        ],
    );
}

#[test]
fn a_manifest_of_an_unknown_kind_may_have_the_package() {
    let files = workspace([("package.json", PACKAGE), ("mix.exs", "{:ecto_sql, \"~> 3.0\"}")]);
    assert_eq!(outcome(&files, "The project depends on `ecto_sql`.").0, "");
    assert_eq!(outcome(&files, "The project depends on `ecto`.").0, MISSING);
}

#[test]
fn nothing_is_refuted_beside_a_manifest_that_cannot_be_read() {
    let files = workspace([("package.json", PACKAGE), ("web/package.json", "{ broken")]);
    assert_eq!(outcome(&files, "We use React 17. The project depends on `left-pad`."), (String::new(), 0));
}
