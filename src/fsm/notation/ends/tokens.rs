//! A line of prose as words, marks and the names of a chart's states.

use std::collections::HashMap;

use crate::fsm::notation::chart::{Chart, NodeId};
use crate::fsm::state_words::is_listed;
use crate::util::identifier::letters_and_digits;

const MAX_WORDS_IN_NAME: usize = 5;
/// Markdown's emphasis and quotes, which say nothing.
const DECORATION: &str = "`*\"'“”‘’\\\u{fe0f}";

pub(super) struct Token {
    /// A word in lower case, or one mark. Any arrow is `→`.
    pub text: String,
    /// The state that it names, in any case and with any marks between the words.
    pub state: Option<NodeId>,
}

impl Token {
    /// `list` has spaces between its words.
    pub(super) fn is(&self, list: &str) -> bool {
        is_listed(&self.text, list)
    }

    pub(super) fn is_mark(&self) -> bool {
        !self.text.starts_with(char::is_alphanumeric)
    }
}

pub(super) struct Names(HashMap<String, NodeId>);

impl Names {
    pub(super) fn of(chart: &Chart) -> Self {
        let mut names = HashMap::new();
        for (id, node) in chart.nodes.iter().enumerate().skip(1) {
            for name in [&node.name].into_iter().chain(&node.title) {
                names.entry(letters_and_digits(name)).or_insert(id);
            }
        }
        names.remove("");
        Self(names)
    }

    pub(super) fn tokens(&self, line: &str) -> Vec<Token> {
        let pieces = pieces(line);
        let (mut tokens, mut next) = (Vec::new(), 0);
        while next < pieces.len() {
            // The longest name wins, so that `partially refunded` is not `refunded`.
            let (mut joined, mut length, mut state) = (String::new(), 1, None);
            for (position, piece) in pieces[next..].iter().take(MAX_WORDS_IN_NAME).enumerate() {
                if !piece.starts_with(char::is_alphanumeric) {
                    break;
                }
                joined += &letters_and_digits(piece);
                if let Some(&id) = self.0.get(&joined) {
                    (length, state) = (position + 1, Some(id));
                }
            }
            tokens.push(Token { text: pieces[next..next + length].join("_"), state });
            next += length;
        }
        tokens
    }
}

/// The words and marks of a line. `in_progress` and `non-terminal` are one word each.
fn pieces(line: &str) -> Vec<String> {
    let mut line = line.to_lowercase();
    let replacements = [
        ("\\n", " ; "),
        ("<br>", " ; "),
        ("<br/>", " ; "),
        ("->", "→"),
        ("─>", "→"),
        ("=>", "→"),
        ("►", "→"),
        ("▶", "→"),
        ("│", "|"),
        ("（", "("),
        ("：", ":"),
        ("、", ","),
        ("terminal_", "terminal "),
        ("final_states", "final states"),
    ];
    for (written, meant) in replacements {
        if line.contains(written) {
            line = line.replace(written, meant);
        }
    }
    let mut pieces = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first.is_alphanumeric() {
            let end = rest.find(|mark: char| !mark.is_alphanumeric() && mark != '_' && mark != '-');
            length = rest[..end.unwrap_or(rest.len())].trim_end_matches(['_', '-']).len();
        }
        if first != '_' && !DECORATION.contains(first) {
            pieces.push(rest[..length].to_owned());
        }
        rest = rest[length..].trim_start();
    }
    pieces
}
