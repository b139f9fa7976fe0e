//! The text in a block of HTML, such as `<details>` or `<table>`, which Markdown leaves as it is.

use std::ops::Range;

use super::tokens::{split, token};
use super::{Form, Token};

/// What is in these is not said, or is said of no project.
const PASSED_OVER: &[&str] = &["pre", "script", "style", "svg", "del", "s", "example", "examples"];
const INLINE: &[&str] = &["a", "b", "i", "em", "strong", "span", "kbd", "sub", "sup", "img"];

/// The tokens of each paragraph, cell or line of a list.
pub(super) fn paragraphs(source: &str, block: Range<usize>) -> Vec<Vec<Token<'_>>> {
    let (mut all, mut open, mut at) = (Vec::new(), Vec::new(), block.start);
    // Where some text ends that starts at `from`, and where the mark that closes it does.
    let until = |from: usize, close: &str| {
        let end = source[from..block.end].find(close).map(|length| from + length);
        end.map_or((block.end, block.end), |end| (end, end + close.len()))
    };
    while at < block.end {
        let rest = &source[at..block.end];
        let starts_markup = |&(at, mark): &(usize, &str)| match mark {
            "<" => {
                rest[at + 1..].starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next))
            }
            "\n" => rest[at + 1..].trim_start_matches(' ').starts_with("- "),
            _ => true,
        };
        let start = rest
            .match_indices(['<', '`', '\n'])
            .find(starts_markup)
            .map_or(block.end, |(length, _)| at + length);
        split(source, at..start, &mut open);
        let markup = &source[start..block.end];
        let name = markup.get(1..).unwrap_or_default().trim_start_matches('/');
        let name = name.split(|mark: char| !mark.is_ascii_alphanumeric()).next().unwrap_or_default();
        let mut code = |from: usize, close: &str| {
            let (end, after) = until(from, close);
            open.push(token(Form::Code, &source[from..end], start..after));
            after
        };
        at = match () {
            _ if markup.is_empty() => block.end,
            _ if markup.starts_with("```") => until(start + 3, "```").1,
            _ if markup.starts_with('`') => code(start + 1, "`"),
            _ if markup.starts_with("<code>") => code(start + "<code>".len(), "</code>"),
            _ if markup.starts_with("<!--") => until(start, "-->").1,
            _ if markup.starts_with('\n') => {
                all.push(std::mem::take(&mut open));
                until(start, "- ").1
            }
            _ if PASSED_OVER.contains(&name) && !markup.starts_with("</") => {
                until(start, &format!("</{name}>")).1
            }
            _ => {
                all.extend((!INLINE.contains(&name)).then(|| std::mem::take(&mut open)));
                until(start, ">").1
            }
        };
    }
    all.push(open);
    all
}
