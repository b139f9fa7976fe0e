//! The list of files.

use groundcheck::claims::list_files;
use groundcheck::{File, Verdict, Workspace};
use serde_json::{Value, json};

use crate::support::*;

fn listed(files: &Workspace, options: Value) -> Value {
    list_files(files, &serde_json::from_value(options).unwrap()).details["files"].clone()
}

#[test]
fn exported_symbols_in_each_language() {
    for (path, text, names) in [
        (
            "a.ts",
            "export async function a() {}\nfunction no() {}\n// export const no = 1;\nexport const b: B = 1;\nexport {\n  x as c,\n  type D,\n};\nexport default class E {}\nexport * from 'no';",
            "a b c D E",
        ),
        (
            "b.ts",
            "/*\nexport const no = 1;\n*/\nexport const a = `\nexport const no = 1;\n`;\nexport const b = f(x, no = 1), c = ', no = 1';",
            "a b c",
        ),
        ("b.py", "A, B = 1, 2\nC: dict[str, int] = {}", "A B C"),
        ("b.go", "var A, no, B int", "A B"),
        ("a.js", "exports.a = 1;\nmodule.exports = { b, c: no };\nexport default 5;", "a b c default"),
        (
            "a.py",
            "\"\"\"\nno = 1\n\"\"\"\nA: int = 1\ndef b():\n    no = 2\nclass C:\n    def no(self): pass\ndef _no(): pass\nif no == 1: pass",
            "A b C",
        ),
        ("a.py", "__all__ = [\n  'a',  # no\n  \"b\",\n]\ndef no(): pass", "a b"),
        (
            "a.rs",
            "pub const fn a() {}\npub(crate) fn no() {}\npub struct B {\n    pub no: u8,\n}\npub use x::{c, y as D};\npub static mut E: u8 = 0;",
            "a B c D E",
        ),
        (
            "a.go",
            "func A() {}\nfunc no() {}\nfunc (r *T) B() {}\ntype C struct {}\nconst (\n\tD = 1\n\tno = 2\n)",
            "A B C D",
        ),
        (
            "a.java",
            "public class A<T> extends No {\n  public static final int B = 1;\n  private int no;\n  public List<T> c(int no) {}\n}",
            "A B c",
        ),
        (
            "a.cs",
            "public sealed class A : No {\n  public int B { get; }\n  internal void No() {}\n  public T C<T>(T no) {}\n}",
            "A B C",
        ),
        (
            "a.h",
            "#define A 1\nstatic int no;\nint *b(void);\ntypedef struct {\n  int no;\n} C;\nstruct D {",
            "A b C D",
        ),
        ("a.kt", "class A\nprivate fun no() {}\nfun b() {}", "A b"),
        ("a.php", "<?php class A {}\nfunction b() {}", "A b"),
    ] {
        assert_eq!(
            listed(&workspace([(path, text)]), json!({}))[0]["exportedSymbols"],
            json!(names.split(' ').collect::<Vec<_>>()),
            "{path}"
        );
    }
}

#[test]
fn kinds_filters_and_fields() {
    let kinds = [
        (".claude/agents/a.md", "agent"),
        ("a.toml", "config"),
        ("a_test.go", "test"),
        ("commands/a.md", "command"),
        ("docs/a.md", "doc"),
        ("hooks/a.sh", "hook"),
        ("logo.png", "other"),
        ("p/skills/a/SKILL.md", "skill"),
        ("src/hooks/a.ts", "source"),
    ];
    let mut files = Workspace::default();
    kinds.iter().for_each(|(path, _)| files.set(path, File::Unread).unwrap());
    assert_eq!(
        listed(&files, json!({ "fields": ["kind"] })),
        json!(kinds.map(|(path, kind)| json!({ "path": path, "kind": kind })))
    );
    assert_eq!(
        listed(&files, json!({ "fields": [], "kind": ["doc", "source"], "glob": ["*.md"] })),
        json!([{ "path": "docs/a.md" }])
    );
    assert_eq!(list_files(&files, &Default::default()).verdict, Verdict::Inconclusive);
}

#[test]
fn a_file_s_facts() {
    let files = workspace([
        ("a.md", "---\nname: a\ntags: [x]\n---\nText"),
        ("b.md", "---\ndescription: Use when: always\n---\n"),
        ("c", ""),
    ]);
    let all = listed(&files, json!({}));
    assert_eq!(
        (&all[0]["lineCount"], &all[0]["frontmatter"]),
        (&json!(5), &json!({ "name": "a", "tags": ["x"] }))
    );
    assert_eq!(all[1]["frontmatter"], json!({ "description": "Use when: always" }));
    assert_eq!(all[2]["sha256"], "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
}

#[test]
fn definitions_are_listed_only_when_asked_for() {
    let code = "export class Pool extends Base {\n  size: number = 4;\n  private open(path: string, mode = 'r'): Db {\n    const local = 1;\n  }\n}\n";
    let files = workspace([("pool.ts", code), ("readme.md", "# Pool\n")]);
    assert_eq!(listed(&files, json!({}))[0].get("definitions"), None);
    let parameters = json!([
        { "name": "path", "type": "string", "optional": false },
        { "name": "mode", "default": "'r'", "optional": true },
    ]);
    let definitions = json!([
        { "name": "Pool", "kind": "class", "line": 1, "endLine": 6, "visibility": "public", "supertypes": ["Base"] },
        {
            "name": "size", "kind": "field", "owner": "Pool", "line": 2, "endLine": 2, "visibility": "public",
            "type": "number", "value": "4",
        },
        {
            "name": "open", "kind": "function", "owner": "Pool", "line": 3, "endLine": 5, "visibility": "private",
            "parameters": parameters, "type": "Db",
        },
    ]);
    assert_eq!(
        listed(&files, json!({ "fields": ["definitions"] })),
        json!([{ "path": "pool.ts", "definitions": definitions, "readCleanly": true }, { "path": "readme.md" }])
    );
}
