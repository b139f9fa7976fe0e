//! Documents in reStructuredText.

use groundcheck::{Report, Source, Workspace};

use crate::support::*;

fn sphinx_project() -> Workspace {
    project_with(&[
        ("docs/conf.py", ""),
        ("docs/install.rst", ""),
        ("docs/logo.png", ""),
        ("docs/dev/a.rst", ""),
    ])
}

fn check_rst(text: &str) -> Report {
    groundcheck::check_document(&Source::new("docs/dev/plan.rst", text), Some(&sphinx_project()), None)
}

#[track_caller]
fn assert_outcome(expected: (&str, u64), texts: &[&str]) {
    let files = sphinx_project();
    for text in texts {
        for text in [text.to_string(), text.replace('\n', "\r\n")] {
            let (findings, confirmed) = outcome_at(&files, "docs/dev/plan.rst", &text);
            assert_eq!((&*findings, confirmed), expected, "{text}");
        }
    }
}

/// Each has `PATH` where a path is read.
const PROSE: &[&str] = &[
    "See ``PATH``.\n",
    "See :file:`PATH`.\n",
    "See `PATH`.\n",
    "Title\n~~~~~\n\nSee ``PATH``.\n\nNext\n~~~~\n",
    "======\n Tïtle\n======\n\n#. First\n\n   * See ``PATH``.\n",
    ".. note:: First,\n   see ``PATH``.\n",
    ".. only:: html\n\n    .. admonition:: Read\n        :class: tip\n\n        See ``PATH``.\n",
    "Term\n\tSee ``PATH``.\n",
    ":Where: ``PATH``\n",
    ".. [1] See ``PATH``.\n",
    "Example::\n\n  x = 1\n\nSee ``PATH``.\n",
    "===== =====\nWhat  Where\n===== =====\nStore ``PATH``\n===== =====\n",
    "+-------+----------------+\n| Store | ``PATH`` |\n+-------+----------------+\n",
    ".. list-table::\n\n   * - Store\n     - ``PATH``\n",
    ".. literalinclude:: ../../PATH\n   :lines: 1\n",
    ".. include:: /../PATH\n",
    "See `the store <../../PATH>`_.\n",
];

#[test]
fn a_path_is_read_wherever_there_is_prose() {
    for text in PROSE {
        assert_outcome(("", 1), &[&text.replace("PATH", "src/db.ts")]);
        assert_outcome(("error PATH_NOT_FOUND", 0), &[&text.replace("PATH", "src/dbb.ts")]);
    }
}

#[test]
fn code_comments_and_references_make_no_claim() {
    assert_outcome(
        ("", 0),
        &[
            ".. See ``src/no.ts``\n   and ``src/nor.ts``.\n",
            "Example::\n\n  See ``src/no.ts``.\n",
            ".. code-block:: rst\n\n  .. include:: src/no.ts\n",
            ">>> see(`src/no.ts`)\n",
            "See :ref:`src/no.ts <label>`, `src/no.ts`_ and `src/no.ts <https://example.org>`_.\n",
            ".. deprecated:: 2.0\n   See ``src/no.ts``.\n",
            ".. include:: <isonum.txt>\n.. image:: figure.*\n.. include:: _generated/a.inc\n",
            ".. toctree::\n   :glob:\n\n   genindex\n   api/*\n   Home <https://example.org>\n",
            "See :doc:`python:library/os`.\n",
            ".. groundcheck: ignore\n\nSee ``src/no.ts``.\n",
            ".. groundcheck: ignore-start\n\nOne.\n\nSee ``src/no.ts``.\n\n.. groundcheck: ignore-end\n",
        ],
    );
    assert!(!codes(&check_rst("See :mod:`jobs.json`.")).contains(&"PATH_NOT_FOUND"));
}

#[test]
fn pages_and_images_are_found_as_sphinx_finds_them() {
    assert_outcome(
        ("", 1),
        &[
            "See :doc:`/install`.",
            "See :doc:`the steps <../install>`.",
            ".. toctree::\n\n   Steps </install>\n",
            ".. figure:: /logo.png\n",
            ".. |logo| image:: ../logo.png\n",
        ],
    );
}

#[test]
fn a_role_names_a_symbol_and_a_code_block_quotes_its_file() {
    assert_eq!(codes(&check_rst(":py:meth:`~jobs.Queue.push` is at ``src/jobs/queue.py:5``.")), [""; 0]);
    assert_eq!(codes(&check_rst(":py:func:`shove` is at ``src/jobs/queue.py:5``.")).len(), 1);
    let quote = |code: &str| check_rst(&format!(".. code-block:: ts\n\n   // src/db.ts:3\n   {code}\n"));
    assert_eq!(codes(&quote("export const MAX_RETRIES = 3;")), [""; 0]);
    assert_eq!(codes(&quote("export const LEAST_WAIT = compute(9);")).len(), 1);
}

#[test]
fn a_fix_keeps_sphinx_s_spelling() {
    for (path, text, column, expected) in [
        ("docs/dev/plan.rst", "Sée :file:`src/dbb.ts`.", 12, "src/db.ts"),
        ("docs/dev/plan.rst", "See :doc:`../instal`.", 11, "../install"),
        ("docs/dev/plan.rst", ".. include:: ../../src/dbb.ts", 14, "../../src/db.ts"),
        ("docs/plan.rst", ".. image:: /logos.png", 12, "/logo.png"),
        ("docs/plan.rst", ".. include:: /../src/dbb.ts", 15, "../src/db.ts"),
    ] {
        let report = groundcheck::check_document(&Source::new(path, text), Some(&sphinx_project()), None);
        let edit = &report.findings[0].fixes.first().expect(text).edits[0];
        assert_eq!((edit.location.column, &*edit.new_text), (column, expected), "{text}");
    }
}

#[test]
fn a_state_diagram_is_checked_at_its_place() {
    let diagram = ".. mermaid::\n\n   stateDiagram-v2\n     [*] --> A\n     A --> B : go\n";
    let report = check_rst(&format!("Tïtle\n~~~~~\n\n{diagram}{diagram}\nEnd.\n"));
    let lines = report.findings.iter().map(|finding| finding.location.as_ref().unwrap().line);
    assert_eq!(Vec::from_iter(lines), [8, 13]);
}

#[test]
fn a_directive_shows_a_text_file_to_be_restructuredtext() {
    let text = ".. note::\n\n    See :file:`src/dbb.ts`.\n";
    assert_eq!(outcome_at(&sphinx_project(), "docs/plan.txt", text).0, "error PATH_NOT_FOUND");
}

#[test]
fn any_mixture_of_markup_is_read() {
    let pieces = [
        "\n",
        "\n\n",
        "\n  ",
        "\n\t",
        " ",
        "`",
        "``",
        "_",
        "::",
        ":file:",
        ":doc:",
        ":func:",
        ".. ",
        "..",
        "- ",
        "• ",
        "* - ",
        "=== ===",
        "====",
        "+--+",
        "|",
        "<",
        ">",
        "é",
        "\u{a0}",
        "src/no.ts",
        "src/db.ts:90",
        ">>>",
        ":a: ",
        ".. note::",
        ".. mermaid::",
        ".. list-table::",
        ".. toctree::",
        ".. include:: ",
        ".. [1] ",
        "\\",
        "\r",
        ".. groundcheck: ignore",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let files = sphinx_project();
    let with_findings = (0..20_000).filter(|_| {
        let text: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        std::panic::catch_unwind(|| !outcome_at(&files, "plan.rst", &text).0.is_empty())
            .unwrap_or_else(|_| panic!("{text:?}"))
    });
    assert!(with_findings.count() > 100);
    assert_eq!(codes(&check_rst(&format!("{}See ``src/dbb.ts``.", "- ".repeat(10_000)))), ["PATH_NOT_FOUND"]);
}
