//! Names that mean something to a notation, to Markdown or to a terminal.

#[rustfmt::skip]
pub(crate) const AWKWARD: &[&str] = &[
    "two words", " padded ", "a  b", "a|b", "||", "\"quoted\"", "it's", "back\\slash", "`code`", "待機中", "送信 完了", "😀", "é", "ε",
    "state", "end", "note", "as", "direction", "class", "do", "od", "int", "ltl", "never", "else", "any", "all", "none", "true", "yes", "in",
    "set", "always", "same", "not", "-", "--", "-->", "*", "[*]", "[start]", "(terminal)", "a:b", "a;b", "a,b", "a/b", "a / b", "a [b]", "a = 1",
    "n++", "a < b", "<br>", "<script>", "&amp;", "#35;", "%% x", "{", "}", "/* */", "<!-- -->", "groundcheck: init x", "```", "**bold**", "_x_",
    "line\nbreak", "tab\there", "\u{1b}[31m", "\u{202e}", "0", "1.5", "-1", "s0", "s1", "a.b", "a & b", "x or y", "State", "Event", "stateDiagram",
    "createMachine({})", "ignore", "a -> b", "\\n", "n/a", "Default", "END", "title", "a-b", "if x", "_",
];
