//! Tells comments from code, one line at a time and for all languages at once.

/// A quote mark opens a string only if its partner follows within this many bytes.
const MAX_STRING_BYTES: usize = 200;

/// Whether a whole line is a comment, or the inside of a block comment.
pub(super) fn is_comment(line: &str) -> bool {
    ["//", "/*", "* ", "*/", "# "].iter().any(|start| line.trim_start().starts_with(start))
        || line.trim() == "*"
}

/// A line without the comment that ends it. A `//` or `#` inside a string starts no comment.
pub(crate) fn without_comment(line: &str) -> &str {
    before_comment(line, true)
}

/// As [`without_comment`]. `has_slash_comments` is false for Python, where `//` divides.
pub(super) fn before_comment(line: &str, has_slash_comments: bool) -> &str {
    let bytes = line.as_bytes();
    let mut open_quote = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        // The `//` of a web address and the `#` of `a#b` follow no space.
        let starts_word = at == 0 || matches!(bytes[at - 1], b' ' | b'\t' | b';');
        match (open_quote, byte, bytes.get(at + 1)) {
            (Some(_), b'\\', _) => at += 1,
            (Some(open), ..) if open == byte => open_quote = None,
            // An apostrophe with no partner is a lifetime in Rust.
            (None, b'"' | b'\'' | b'`', _)
                if bytes[at + 1..].iter().take(MAX_STRING_BYTES).any(|&other| other == byte) =>
            {
                open_quote = Some(byte)
            }
            (None, b'/', Some(b'/' | b'*')) if starts_word && has_slash_comments => {
                return line[..at].trim_end();
            }
            (None, b'#', None | Some(b' ')) if starts_word => return line[..at].trim_end(),
            _ => {}
        }
        at += 1;
    }
    line.trim_end()
}
