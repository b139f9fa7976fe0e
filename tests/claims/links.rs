//! Links, anchors and includes, which must lead somewhere whatever the document is.

use groundcheck::Workspace;

use crate::support::*;

const SETUP: &str = "# Set-up\n\n## Install `tool` 2.0\n\n## Über uns {#about}\n\n<a id=\"old\"></a>\n\n```sh\n# comment\n```\n";

fn site() -> Workspace {
    workspace([
        ("LICENSE", ""),
        ("AGENTS.md", ""),
        ("samples/hello.py", ""),
        ("docs/public/logo.png", ""),
        ("docs/guide/setup.md", SETUP),
        ("docs/guide/02-tour.md", ""),
        ("docs/guide/moved.md", "---\naliases: [/guide/former/]\n---\n"),
        ("docs/api/index.md", "# API\n\n::: shop.cart\n"),
    ])
}

fn findings(text: &str) -> String {
    outcome_at(&site(), "docs/guide/start.md", text).0
}

#[test]
fn each_form_of_link() {
    for (wording, right, wrong) in [
        ("[terms](../../@)", "LICENSE", "LICENCE"),
        ("You could add [it](@), for example.", "setup", "install"),
        ("[it](/guide/@/)", "setup", "install"),
        ("[it](../@/)", "setup", "install"),
        ("[it](@.html)", "setup", "install"),
        ("[it](../@.md)", "guide/setup", "setup"),
        ("<img src=\"/@.png\" alt=\"Logo\">", "logo", "icon"),
        ("Read <a href='@.md'>this</a>.", "setup", "install"),
        ("!!! note\n\n    See [it](@.md).", "setup", "install"),
        ("```py\n--8<-- \"samples/@.py\"\n```", "hello", "bye"),
        ("{* ../../samples/@.py *}", "hello", "bye"),
    ] {
        assert_eq!(
            outcome_at(&site(), "docs/guide/start.md", &wording.replace('@', right)),
            (String::new(), 1),
            "{wording}"
        );
        assert_eq!(findings(&wording.replace('@', wrong)), "error PATH_NOT_FOUND", "{wording}");
    }
    assert_eq!(outcome_at(&site(), "CLAUDE.md", "@AGENTS.md\n"), (String::new(), 1));
    assert_eq!(outcome_at(&site(), "CLAUDE.md", "@RULES.md\n").0, "error PATH_NOT_FOUND");
}

#[test]
fn a_site_may_have_pages_that_no_file_has() {
    for text in [
        "[a](tour)",
        "[a](/guide/former/)",
        "[a](/generated/cart)",
        "[a](/guide/feed.xml)",
        "[a](../../issues)",
        "```md\n<<< @/samples/bye.py\n```",
    ] {
        assert_eq!(outcome_at(&site(), "docs/guide/start.md", text), (String::new(), 0), "{text}");
    }
}

#[test]
fn anchors() {
    for name in ["set-up", "install-tool-20", "install-tool-2-0", "about", "uber-uns", "old"] {
        assert_eq!(
            outcome_at(&site(), "docs/guide/start.md", &format!("[a](setup.md#{name})")),
            (String::new(), 2),
            "{name}"
        );
    }
    for text in ["[a](setup.md#usage)", "[a](setup.md#comment)", "# Start\n\n[a](#end)"] {
        assert_eq!(findings(text), "error ANCHOR_NOT_FOUND", "{text}");
    }
    for text in ["# Start\n\n[a](#start)", "[a](#top)", "[a](../api/#shop.cart.add)"] {
        assert_eq!(findings(text), "", "{text}");
    }
}

#[test]
fn a_generator_may_add_anchors_to_a_page() {
    let findings = |page: &str, name: &str| {
        let files = workspace([("mkdocs.yml", ""), ("docs/page.md", page)]);
        outcome_at(&files, "docs/start.md", &format!("[a](page.md#{name})")).0
    };
    for page in [
        "<!-- include: src/reference.md -->",
        "::include{file=\"cli.snap\"}",
        "{%\n  include-markdown \"a.md\"\n%}",
        "{{ settings }}",
        "<Option title=\"retries\" />",
    ] {
        assert_eq!(findings(page, "retries"), "", "{page}");
    }
    for code in ["{{#include ../retries.rs}}", "```toml\n{{#include ../retries.toml}}\n```"] {
        assert_eq!(findings(code, "retries"), "error ANCHOR_NOT_FOUND", "{code}");
    }
    for (comment, name) in [("# build & run", "build--run"), ("# see [#retries]", "retries")] {
        assert_eq!(findings(&format!("```sh\n{comment}\n```"), name), "error ANCHOR_NOT_FOUND", "{comment}");
    }
    for (heading, name) in [
        ("`profile.<name>.retries`", "profileretries"),
        ("`load_env`", "codeloadenvcode"),
        ("Retry often [#retries]", "retries"),
        ("v1 &rarr; v2", "v1-rarr-v2"),
        ("フラグ", "フラク\u{3099}"),
    ] {
        assert_eq!(findings(&format!("## {heading}"), name), "", "{heading}");
    }
}

#[test]
fn each_generator_has_its_own_way_to_a_page() {
    for (settings, page, document, link) in [
        ("mix.exs", "guides/intro/install.md", "guides/data/start.md", "install.html"),
        ("docs/astro.config.mjs", "docs/install.mdx", "docs/start.md", "install.md"),
        ("next.config.ts", "app/docs/search/page.mdx", "app/docs/export/page.mdx", "./search"),
        ("next.config.ts", "app/docs/parts/[name]/page.tsx", "app/docs/export/page.mdx", "/docs/parts/tabs"),
        ("Package.swift", "Shop.docc/Images/cart.png", "Shop.docc/Shop.md", "cart.png"),
    ] {
        let files = workspace([(settings, ""), (page, "")]);
        assert_eq!(outcome_at(&files, document, &format!("[a]({link})")).0, "", "{link}");
    }
    let site = workspace([("mkdocs.yml", ""), ("docs/install.md", "")]);
    assert_eq!(outcome_at(&site, "docs/start.md", "[a](instal.html)").0, "error PATH_NOT_FOUND");
    assert_eq!(outcome_at(&site, "docs/start.md", "[a](reference.html)").0, "warning PATH_NOT_FOUND");
    assert_eq!(outcome_at(&site, "docs/start.mdx", "{/* See\n\n[a](gone.md) */}").0, "");
    assert_eq!(outcome_at(&site, "docs/start.md", "[a](schema.json)").0, "");
    let translated = workspace([("docs/api.md", "## Options"), ("docs/zh/api.md", "## 选项")]);
    assert_eq!(outcome_at(&translated, "docs/zh/start.md", "[a](/api#options)"), (String::new(), 1));
    assert_eq!(
        outcome_at(&translated, "docs/part.md", "## Part\n\n[a](#options)").0,
        "warning ANCHOR_NOT_FOUND"
    );
    assert_eq!(outcome_at(&translated, "README.md", "<a href=\"#ideas-ann\" title=\"Ideas\">!</a>").0, "");
}
