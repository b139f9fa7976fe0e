//! What the outline of a source file says that it exports.

use groundcheck::claims::list_files;
use serde_json::{Value, json};

use crate::support::*;

fn exported(path: &str, text: &str) -> Value {
    let report = list_files(&workspace([(path, text)]), &Default::default());
    report.details["files"][0]["exportedSymbols"].clone()
}

#[test]
fn each_language_exports_by_its_own_rules() {
    for (path, text, names) in [
        (
            "a.kt",
            "class A(val b: Int, no: Int) { private fun no() {} }\ninternal val no = 1\nfun c() { val no = 1 }",
            "A b c",
        ),
        (
            "a.swift",
            "struct A { private var no = 1\n func b() {} }\nextension No { public func c() {} }",
            "A b c",
        ),
        ("a.rb", "module A\n  B = 1\n  def c\n    no = 1\n  end\n  private\n  def no; end\nend", "A B c"),
        (
            "a.php",
            "<?php namespace No; class A { public $b; protected function no() {} } function c() {} $no = 1;",
            "A b c",
        ),
        ("a.cpp", "namespace { int no; }\nclass A { void no(); public: void b(); };\nenum { C };", "A b C"),
        ("a.go", "type A interface { No() }\nfunc (a *no) B() { var No int }", "A B"),
        (
            "a.rs",
            "#[macro_export]\nmacro_rules! a { () => { pub fn no() {} } }\npub use x::{b::{self, C}, no as _};",
            "a b C",
        ),
        ("a.svelte", "<script>export let a; let no</script>\n<p>export let no</p>", "a"),
        (
            "a.ts",
            "export const { a, no: [b] } = no; export * as c from 'no'; const no = <No>`export let no`",
            "a b c",
        ),
        ("a/__init__.py", "import no\nfrom .x import a, no as b, _no", "a b"),
        ("a.py", "from x import no, a as a\nif no:\n    b = 1", "a b"),
    ] {
        assert_eq!(exported(path, text), json!(names.split(' ').collect::<Vec<_>>()), "{path}");
    }
}

#[test]
fn a_language_that_is_known_only_in_part_has_no_list_of_exports() {
    assert_eq!(exported("a.lua", "function a() end"), Value::Null);
}
