//! Links to the project's own files on its forge, and the anchors that GitHub gives a page.

use crate::commits::{check_with_git, summary};
use crate::support::*;

const MANIFEST: (&str, &str) = ("package.json", r#"{"repository":"https://github.com/acme/shop"}"#);
const FILES: [(&str, &str); 3] =
    [("src/cart.ts", "1\n2\n3\n"), ("docs/set up.md", "## Q & A\n"), ("README.md", "# Shop\n\n## Usage\n")];

fn outcome_with(more: &[(&str, &str)], text: &str) -> String {
    summary(&check_with_git(&[&FILES, more].concat(), "notes.md", text).0)
}

fn link_to(rest: &str) -> String {
    outcome_with(&[MANIFEST], &format!("See [it](https://github.com/acme/shop{rest})."))
}

fn remote(address: &str) -> String {
    format!("[core]\n\tbare = false\n[remote \"origin\"]\n\turl = {address}\n")
}

#[test]
fn each_forge_and_view() {
    for (origin, link) in [
        ("git@github.com:acme/shop.git", "https://github.com/Acme/Shop/blob/main/@"),
        ("https://github.com/acme/shop", "https://www.github.com/acme/shop/tree/master/@?plain=1"),
        ("https://github.com/acme/shop", "https://raw.githubusercontent.com/acme/shop/refs/heads/main/@"),
        ("https://github.com/acme/shop", "https://github.com/acme/shop/raw/HEAD/@"),
        ("https://gitlab.com/acme/web/shop.git", "https://gitlab.com/acme/web/shop/-/blob/main/@"),
        ("ssh://git@codeberg.org:22/acme/shop.git", "https://codeberg.org/acme/shop/src/branch/main/@"),
        ("https://ann@bitbucket.org/acme/shop.git", "https://bitbucket.org/acme/shop/src/master/@"),
    ] {
        let outcome = |path| outcome_with(&[(".git/config", &remote(origin))], &link.replace('@', path));
        assert_eq!(outcome("src/cart.ts"), "path confirmed", "{link}");
        assert_eq!(outcome("src/basket.ts"), "error PATH_NOT_FOUND", "{link}");
    }
}

#[test]
fn each_way_to_write_a_link() {
    for wording in [
        "[`a.ts`](@)",
        "<@>",
        "[@](@)",
        "See @.",
        "[it][1]\n\n[1]: @",
        "<img src=\"@\">",
        "```sh\ncurl '@' | sh\n```",
    ] {
        let outcome = |path: &str| {
            outcome_with(
                &[MANIFEST],
                &wording.replace('@', &format!("https://github.com/acme/shop/blob/main/{path}")),
            )
        };
        assert_eq!(outcome("src/cart.ts"), "path confirmed", "{wording}");
        assert_eq!(outcome("cart.ts"), "error PATH_NOT_FOUND", "{wording}");
    }
}

#[test]
fn code_may_have_only_the_start_of_an_address() {
    let text = "```js\nconst base = 'https://raw.githubusercontent.com/acme/shop/main/README';\n```";
    assert_eq!(outcome_with(&[MANIFEST], text), "path maybeBuiltAtRunTime");
}

#[test]
fn each_manifest() {
    for manifest in [
        ("package.json", "\u{feff}{\"repository\":{\"url\":\"git+https://github.com/acme/shop.git\"}}"),
        ("package.json", r#"{"repository":"github:acme/shop"}"#),
        ("packages/cart/package.json", r#"{"repository":{"url":"acme/shop","directory":"packages/cart"}}"#),
        ("composer.json", r#"{"support":{"source":"https://github.com/acme/shop"}}"#),
        ("Cargo.toml", "[workspace.package]\r\nrepository = 'https://github.com/acme/shop'\r\n"),
        (
            "pyproject.toml",
            "[project.urls]\nHomepage = 'https://a.example/b/c'\n'Source Code' = 'https://github.com/acme/shop'",
        ),
        ("setup.py", "setup(\n    url='https://github.com/acme/shop',\n)"),
        ("go.mod", "module github.com/acme/shop/v2\n\nrequire github.com/acme/tools v1.0.0\n"),
        ("pom.xml", "<scm>\n<connection>scm:git:git@github.com:acme/shop.git</connection>\n</scm>"),
        ("shop.gemspec", "spec.homepage = \"https://github.com/acme/shop\"\n"),
    ] {
        let outcome =
            |name| outcome_with(&[manifest], &format!("https://github.com/acme/{name}/blob/main/gone.ts"));
        assert_eq!(outcome("shop"), "error PATH_NOT_FOUND", "{manifest:?}");
        assert_eq!(outcome("tools"), "", "{manifest:?}");
    }
}

#[test]
fn lines_and_headings() {
    for (rest, expected) in [
        ("/blob/main/src/cart.ts#L2-L3", "line confirmed"),
        ("/blob/main/src/cart.ts#L2-L5", "warning LINE_OUT_OF_RANGE"),
        ("/blob/main/src/cart.ts#L9", "error LINE_OUT_OF_RANGE"),
        ("/blob/main/src/cart.ts#lines-8:9", "error LINE_OUT_OF_RANGE"),
        ("/blob/main/docs/set%20up.md#q--a", "path confirmed, anchor confirmed"),
        ("/blob/main/docs/set%20up.md#q-a", "error ANCHOR_NOT_FOUND, path confirmed"),
        ("/blob/main/docs/gone.md#usage", "error PATH_NOT_FOUND"),
        ("?tab=readme-ov-file#usage", "anchor confirmed"),
        ("#install", "error ANCHOR_NOT_FOUND"),
        ("#readme", ""),
        ("#gh-dark-mode-only", ""),
        ("/issues/3#top", ""),
        ("/blob/main/src/{name}.ts", ""),
    ] {
        assert_eq!(link_to(rest), expected, "{rest}");
    }
}

#[test]
fn only_git_can_settle_another_revision() {
    for (rest, expected) in [
        ("/blob/v1/src/old.ts", "path confirmed"),
        ("/blob/4be71c9/src/old.ts#L2", "line confirmed"),
        ("/blob/4be71c9/src/old.ts#L3", "error LINE_OUT_OF_RANGE"),
        ("/blob/4be71c9/src/cart.ts", "error PATH_NOT_FOUND"),
        ("/blob/v2/src/cart.ts", "path otherRevision"),
        ("/blob/feature/main/src/gone.ts", "path otherRevision"),
    ] {
        assert_eq!(link_to(rest), expected, "{rest}");
    }
    let link = "https://github.com/acme/shop/blob/v1/src/cart.ts";
    let partial_clone = (".git/config", "[remote \"origin\"]\n\tpromisor = true\n");
    assert_eq!(outcome_with(&[MANIFEST, partial_clone], link), "path otherRevision");
}

#[test]
fn the_remote_tells_the_default_branch_and_a_fork() {
    let link = |branch: &str| format!("https://github.com/acme/shop/blob/{branch}/src/gone.ts");
    let default = (".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/develop\n");
    assert_eq!(outcome_with(&[MANIFEST, default], &link("develop")), "error PATH_NOT_FOUND");
    assert_eq!(outcome_with(&[MANIFEST, default], &link("main")), "path otherRevision");
    let fork = remote("git@github.com:ann/shop.git");
    assert_eq!(outcome_with(&[MANIFEST, (".git/config", &fork)], &link("main")), "warning PATH_NOT_FOUND");
}

#[test]
fn a_package_of_a_larger_repository() {
    let manifest = ("package.json", r#"{"repository":{"url":"acme/shop","directory":"packages/cart"}}"#);
    let outcome = |path| outcome_with(&[manifest], &format!("https://github.com/acme/shop/blob/main/{path}"));
    assert_eq!(outcome("packages/cart/src/cart.ts"), "path confirmed");
    assert_eq!(outcome("src/cart.ts"), "path outsideWorkspace");
}

fn anchor_in(more: &[(&str, &str)], page: &str, name: &str) -> (String, u64) {
    let files = workspace(more.iter().copied().chain([("docs/page.md", page)]));
    outcome_at(&files, "docs/start.md", &format!("[a](page.md#{name})"))
}

#[test]
fn anchors_follow_the_rules_of_github() {
    for (page, right, wrong) in [
        ("## Build & run", "build--run", "build-run"),
        ("## 🚀 Start", "-start", "start"),
        ("## `load_env()` in [v2.0](a.md)", "load_env-in-v20", "load-env-in-v2-0"),
        ("## Über uns", "%C3%BCber-uns", "uber-uns"),
        ("## Shop ![badge](a.png)", "shop-", "shop-badge"),
        ("Set-up\n------", "Set-up", "setup"),
        ("## Use\n## Use\n## Use", "use-2", "use-3"),
        ("## Step", "step", "step-1"),
        ("<h2 align=\"center\">Q &amp; <b>A</b></h2>", "q--a", "q-a"),
        ("<a\n  name='old_name'></a>", "old_name", "old-name"),
    ] {
        assert_eq!(anchor_in(&[], page, right), (String::new(), 2), "{page}");
        assert_eq!(anchor_in(&[], page, wrong).0, "error ANCHOR_NOT_FOUND", "{page}");
    }
}

#[test]
fn a_site_or_another_forge_may_spell_an_anchor_otherwise() {
    for settings in ["mkdocs.yml", ".gitlab-ci.yml"] {
        assert_eq!(
            anchor_in(&[(settings, "")], "## Build & run", "build-run"),
            (String::new(), 2),
            "{settings}"
        );
    }
    assert_eq!(anchor_in(&[("mkdocs.yml", "")], "## 安装\n## 用法", "_2"), (String::new(), 2));
    assert_eq!(anchor_in(&[("mkdocs.yml", "")], "## Step", "step-1").0, "error ANCHOR_NOT_FOUND");
}

#[test]
fn an_id_that_is_only_shown_is_no_anchor() {
    for page in [
        "```html\n<div id=\"app\"></div>\n```",
        "Write `<a name=\"app\">` there.",
        "<!-- <a id=\"app\"></a> -->",
        "Ask with id=app in the query.",
        "```md\n## Title {#app}\n```",
        "[![Licence](badge.svg)](LICENSE.md)",
    ] {
        for site in [&[][..], &[("mkdocs.yml", "")]] {
            assert_eq!(anchor_in(site, page, "app"), ("error ANCHOR_NOT_FOUND".to_owned(), 1), "{page}");
        }
    }
}

#[test]
fn a_link_from_the_top_is_not_confirmed_by_a_namesake() {
    let files = workspace([("README.md", "## Usage"), ("docs/README.md", "## Index")]);
    let outcome = |link: &str| outcome_at(&files, "docs/start.md", &format!("[a]({link})"));
    assert_eq!(outcome("/README.md#usage"), (String::new(), 2));
    assert_eq!(outcome("/README.md#index").0, "error ANCHOR_NOT_FOUND");
    let translated = workspace([("docs/api.md", "## Options"), ("docs/zh/api.md", "## 选项")]);
    assert_eq!(outcome_at(&translated, "docs/zh/start.md", "[a](/api#选项)"), (String::new(), 1));
}
