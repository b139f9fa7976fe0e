//! Comments, strings, and whether a file is clean.

use crate::code::outline::{FileOutline, comments_and_strings};

/// Each text has its comments marked `«so»` and its strings `‹so›`.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (path, marked) in cases {
        let mut text = marked.replace(['«', '»', '‹', '›'], "");
        let (comments, strings) = comments_and_strings(path, &text);
        let comments = comments.into_iter().map(|span| (span, '«', '»'));
        let mut spans = Vec::from_iter(comments.chain(strings.into_iter().map(|span| (span, '‹', '›'))));
        spans.sort_by_key(|(span, ..)| span.start);
        for (span, open, close) in spans.into_iter().rev() {
            text.insert(span.end, close);
            text.insert(span.start, open);
        }
        assert_eq!(text, *marked, "{path}");
    }
}

#[test]
fn marks_inside_strings_and_comments_start_nothing() {
    check(&[
        ("a.ts", "a = ‹'//'› «/* ' */» + ‹`b${›c(‹'}'›)‹} \\${d}`› «// e»"),
        ("a.ts", "a = b / c / d; e = ‹/[/']/g›; if (f) ‹/'/›.test(g); h! / 2 «// /»"),
        ("a.tsx", "a = <B c=‹'//'›>‹it's // text›{d «/* e */»}</B>; f = <T,>(g) => ‹'h'›"),
        ("a.vue", "«<!-- a -->»<p>it's</p><script>b = ‹'c'› «// d»</script>"),
        ("a.py", "«\"\"\"a\"\"\"»\nb = ‹f'{{ {›c‹:#x›‹}'› // 2 «# d»\ne = ‹'''f'''›"),
        ("a.rs", "fn a<'b>() { (‹'\"'›, ‹r#\"c\"d\"#›) } «/* /* e */ */» r#f"),
        ("a.go", "a := ‹`\\`› «// b»"),
        ("a.cs", "a = ‹@\"\\\"\"\"› + ‹$\"{›b‹}\"› + ‹\"\"\"\"c\"\"\"d\"\"\"\"›;"),
        ("a.kt", "val a = ‹\"b ›$c‹ \\$d\"›"),
        ("a.cpp", "#error it's\nint a = 1'000; auto b = ‹R\"x()\")x\"›; «// c»"),
        ("a.rb", "a = b / 2 «# /»\nc ‹/#/›, ‹%w(d (e))›, ‹?#›, $', ‹\"#{›f‹}\"›"),
        ("a.rb", "a(<<~A, <<~B)‹\n  # b\n  A›‹\n  B›\nc << D\n«=begin\ne\n=end»"),
        ("a.php", "‹it's›<?php #[A] «# b »?>‹c›<?= ‹<<<'D'\n D›;"),
        ("a.swift", "let a = ‹\"\\(›b(‹\")\"›)‹)\"› + ‹#\"\\\"#›"),
        ("a.sh", "echo $# a#b ‹'\\'› \\' «# c»"),
        ("a.yml", "a: it's http://b#c «# it's»"),
        ("a.sql", "select ‹'a''--'› «-- b»"),
        ("a.lua", "«--[[ a\n]]» b = ‹[[c]]› «-- d»"),
    ]);
}

#[test]
fn a_fragment_may_start_or_end_anywhere() {
    check(&[
        ("a.ts", " «* it's a\n */» b «/* c»"),
        ("a.ts", "}) it's «// a»"),
        ("a.php", "$a = 1; «// b»"),
        ("a.vue", "const a = ‹'b'› «// c»"),
        ("a.py", "a = ‹\"\"\"b\nc›"),
        ("unknown", "a#b http://c ‹'# d'› «# e»"),
    ]);
}

#[test]
fn a_file_that_cannot_be_read_in_full_is_not_clean() {
    for (path, text) in [
        ("a.ts", "a(]"),
        ("a.ts", "}"),
        ("a.ts", "a = `${b"),
        ("a.tsx", "a = <b>"),
        ("a.py", "a = 'b\n"),
        ("a.go", "/* a"),
        ("a.rs", "r#\"a\""),
        ("a.c", "#if A\n"),
        ("a.h", "@interface A\n- (void)b;\n@end"),
        ("a.rb", "def a\n"),
        ("a.rb", "a\nend"),
        ("a.rb", "a = <<~B\nc\n"),
    ] {
        assert!(!FileOutline::of(path, text).is_clean, "{text}");
    }
}
