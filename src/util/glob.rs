//! Globs, as settings and options write them. Unlike git's patterns, they may have choices such as `{ts,js}`.

use regex_lite::Regex;

/// The regex library limits a compiled pattern by its size in memory, which depends on the width of `usize`.
/// A glob of this length is below that limit on every host.
const MAX_PATTERN_BYTES: usize = 16 << 10;

/// As in a `.gitignore`: a pattern with no `/` before its end matches a name at any depth.
#[derive(Clone, Debug)]
pub(crate) struct Glob {
    regex: Regex,
    is_for_folders: bool,
}

impl Glob {
    /// None if it is too long or malformed, such as with a brace that is not closed.
    pub(crate) fn new(pattern: &str) -> Option<Self> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return None;
        }
        let body = pattern.trim_end_matches('/');
        let mut regex = if body.contains('/') { "^" } else { "(?:^|/)" }.to_owned();
        let (mut rest, mut braces) = (body.trim_start_matches("./").trim_start_matches('/'), 0);
        while let Some(character) = rest.chars().next() {
            let class = rest
                .strip_prefix('[')
                .and_then(|inner| inner.split_once(']'))
                .filter(|(class, _)| !class.is_empty());
            let (translated, length) = match (character, class) {
                ('*', _) if rest.starts_with("**/") => ("(?:.*/)?".to_owned(), 3),
                ('*', _) if rest == "**" => (".*".to_owned(), 2),
                ('*', _) => ("[^/]*".to_owned(), 1),
                ('?', _) => ("[^/]".to_owned(), 1),
                (_, Some((class, _))) => (
                    format!(
                        "[{}]",
                        class.strip_prefix('!').map_or(class.to_owned(), |rest| format!("^{rest}"))
                    ),
                    class.len() + 2,
                ),
                ('{', _) => {
                    braces += 1;
                    ("(?:".to_owned(), 1)
                }
                (',', _) if braces > 0 => ("|".to_owned(), 1),
                ('}', _) if braces > 0 => {
                    braces -= 1;
                    (")".to_owned(), 1)
                }
                _ => {
                    let start = usize::from(character == '\\' && rest.len() > 1);
                    let end = rest.ceil_char_boundary(start + 1);
                    (regex_lite::escape(&rest[start..end]), end)
                }
            };

            regex += &translated;
            rest = &rest[length..];
        }
        Some(Self { regex: Regex::new(&(regex + "$")).ok()?, is_for_folders: pattern.ends_with('/') })
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        (is_folder || !self.is_for_folders) && self.regex.is_match(path)
    }

    /// Whether it matches the path, or a folder that the path is in.
    pub(crate) fn covers(&self, path: &str) -> bool {
        path.match_indices('/').any(|(end, _)| self.matches(&path[..end], true)) || self.matches(path, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_from_both_sides() {
        for (pattern, matching, other) in [
            ("*.md", "a/b.md", "a/b.mdx"),
            ("/a.rs", "a.rs", "b/a.rs"),
            ("src/*.rs", "src/a.rs", "src/b/a.rs"),
            ("src/**/a?.{ts,js}", "src/a1.js", "src/x/a.ts"),
            ("vendor/", "x/vendor/a", "x/vendors/a"),
            ("docs/**", "docs/a/b", "a/docs/b"),
            ("[!a-c]\\*é", "d*é", "b*é"),
        ] {
            assert_eq!(
                [matching, other].map(|path| Glob::new(pattern).unwrap().covers(path)),
                [true, false],
                "{pattern}"
            );
        }
        assert!(Glob::new("{a").is_none());
    }

    #[test]
    fn the_length_of_a_glob_is_limited_before_its_compiled_size_is() {
        for piece in ["a", "*", "?", "{,}", "**/"] {
            let longest = piece.repeat(MAX_PATTERN_BYTES / piece.len());
            assert!(Glob::new(&longest).is_some(), "{piece}");
            assert!(Glob::new(&(longest + piece)).is_none(), "{piece}");
        }
    }
}
