//! One line of an arrow list, as chains of states with arrows between them.

use super::group::{Group, Known, key, read_group, without_markup};
use super::marks::{ArrowMark, may_have_arrow};
use super::tokens::{Kind, Token, tokens};
use crate::fsm::notation::label::is_nothing;
use crate::fsm::notation::words::{is_among, lower_words, place};

/// A title with more words is a sentence.
const MAX_TITLE_WORDS: usize = 8;
/// A longer line is no part of a list, and is not divided into tokens.
const MAX_LINE_BYTES: usize = 4000;

#[derive(Default)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// What stands before a colon at its start: an event, or the name of a machine.
    pub title: &'a str,
    pub chains: Vec<Chain<'a>>,
    /// The marks that tie it to the lines above and below, each with the label beside it.
    pub verticals: Vec<(Token<'a>, &'a str)>,
    /// It starts with a bullet or a number.
    pub is_item: bool,
    /// The parts of a picture that are neither arrows nor vertical lines.
    pub picture: Vec<Token<'a>>,
    /// Its chain is a part of a sentence.
    pub is_sentence: bool,
    /// It stands under a title that says that its steps cannot happen.
    pub is_forbidden: bool,
    /// The texts that have an arrow which is in no chain.
    pub unread: Vec<&'a str>,
}

/// States with arrows between them. A state that stands alone is a chain with no link.
#[derive(Default)]
pub(super) struct Chain<'a> {
    /// `None` if the chain starts with an arrow.
    pub first: Option<Group<'a>>,
    pub links: Vec<Link<'a>>,
    /// What is said after the last state.
    pub comment: &'a str,
}

pub(super) struct Link<'a> {
    pub arrow: ArrowMark<'a>,
    pub column: usize,
    /// `None` if the line ends with the arrow.
    pub to: Option<Group<'a>>,
}

/// Where the text of a line starts, after the marks of a quotation, a heading, a list's item and a check box.
fn content_start(line: &str) -> (usize, bool) {
    let mut rest = line.trim_start_matches(|mark: char| mark == '>' || mark.is_whitespace());
    let after_number = rest.trim_start_matches(|mark: char| mark.is_ascii_digit());
    let after_bullet = if after_number.len() < rest.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        rest.strip_prefix(['-', '*', '+', '•'])
            .or(rest.strip_prefix('#').map(|rest| rest.trim_start_matches('#')))
    };
    let mut is_item = false;
    // In `* → failed`, the star is any state.
    if let Some(after) = after_bullet
        && after.starts_with(char::is_whitespace)
        && !(rest.starts_with('*') && after.trim_start().starts_with(['→', '-']))
    {
        is_item = true;
        rest = after.trim_start();
        rest = ["[ ] ", "[x] ", "[X] "].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    }
    (line.len() - rest.len(), is_item)
}

/// The text from the first of some tokens to the last.
fn text_of<'a>(line: &'a str, tokens: &[Token<'a>]) -> &'a str {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return &line[..0] };
    &line[place(line, first.text).start..place(line, last.text).end]
}

/// The cells of a line that is a row of a Markdown table.
fn cells(line: &str) -> Option<Vec<&str>> {
    let row = line.trim().strip_prefix("| ")?.strip_suffix('|')?;
    let mut start = 0;
    let mut cells = Vec::new();
    for (at, _) in row.match_indices('|').filter(|(at, _)| !row[..*at].ends_with('\\')) {
        cells.push(row[start..at].trim());
        start = at + 1;
    }
    cells.push(row[start..].trim());
    if cells.len() > 1 && !cells[0].is_empty() { Some(cells) } else { None }
}

impl<'a> Line<'a> {
    pub(super) fn parse(text: &'a str, known: &Known) -> Self {
        let mut line = Self { text, ..Self::default() };
        if text.len() > MAX_LINE_BYTES {
            if may_have_arrow(text) {
                line.unread.push(text);
            }
        } else if let Some(cells) = cells(text) {
            line.read_row(&cells, known);
        } else {
            let (start, is_item) = content_start(text);
            line.is_item = is_item;
            line.read(&tokens(text, start), known);
        }
        line.take_title_as_source(known);
        line
    }

    /// In `pending: → paid`, the title is the state that the arrow leaves.
    fn take_title_as_source(&mut self, known: &Known) {
        let Some(chain @ Chain { first: None, .. }) = self.chains.first_mut() else { return };
        if self.title.is_empty() {
            return;
        }
        let title = place(self.text, std::mem::take(&mut self.title));
        match read_group(&tokens(&self.text[..title.end], title.start), known) {
            Some((group, [])) => chain.first = Some(group),
            _ => {
                self.chains.clear();
                self.unread.push(self.text);
            }
        }
    }

    pub(super) fn arrows(&self) -> usize {
        self.chains.iter().map(|chain| chain.links.len()).sum()
    }

    /// Whether its first chain takes its first state from a line above.
    pub(super) fn continues(&self) -> bool {
        !self.verticals.is_empty() || self.chains.first().is_some_and(|chain| chain.first.is_none())
    }

    /// Reads the first cell that has an arrow. The cell before it is its title, and the one after it its comment.
    fn read_row(&mut self, cells: &[&'a str], known: &Known) {
        let Some(position) = cells.iter().position(|cell| may_have_arrow(cell)) else { return };
        let cell = place(self.text, cells[position]);
        self.is_item = true;
        self.read(&tokens(&self.text[..cell.end], cell.start), known);
        if position > 0 && cells[0].contains(char::is_alphabetic) {
            self.title = cells[0];
        } else if let (Some(chain), Some(next)) = (self.chains.last_mut(), cells.get(position + 1)) {
            chain.comment = next;
        }
    }

    fn read(&mut self, all: &[Token<'a>], known: &Known) {
        let mut rest = Vec::new();
        let has_arrow = all.iter().any(Token::is_arrow);
        for (position, token) in all.iter().enumerate() {
            let is_beside_vertical = position > 0 && token.column <= all[position - 1].end_column + 3;
            if token.kind == Kind::Picture {
                self.picture.push(*token);
            } else if token.is_vertical() {
                self.verticals.push((*token, ""));
            } else if !has_arrow
                && let Some((vertical, label)) = self.verticals.last_mut()
                && (is_beside_vertical || all.len() == 2)
                && self.picture.is_empty()
                && rest.last().is_none_or(|last: &Token| last.column < vertical.column)
            {
                let start = place(self.text, if label.is_empty() { token.text } else { label }).start;
                *label = &self.text[start..place(self.text, token.text).end];
            } else {
                rest.push(*token);
            }
        }
        if has_arrow {
            self.read_chains(&rest, known);
        } else if let Some(inner) = rest.iter().find_map(|token| chain_in_brackets(token)) {
            let inner = place(self.text, inner);
            self.read(&tokens(&self.text[..inner.end], inner.start), known);
            self.is_sentence |= without_markup(&rest).len() > 1;
        } else {
            self.read_lone_states(&rest, known);
        }
    }

    /// Reads a line with no arrow, whose states the lines around it may lead to or from.
    fn read_lone_states(&mut self, mut rest: &[Token<'a>], known: &Known) {
        while let Some((group, later)) = read_group(rest, known) {
            let is_apart =
                later.first().is_some_and(|next| next.column > group.end + 1 && next.kind != Kind::Colon);
            let comment = if is_apart { "" } else { text_of(self.text, later) };
            self.chains.push(Chain { first: Some(group), links: Vec::new(), comment });
            if !is_apart {
                return;
            }
            rest = later;
        }
    }

    fn read_chains(&mut self, all: &[Token<'a>], known: &Known) {
        let first_arrow = all.iter().position(Token::is_arrow).unwrap_or_default();
        let (head, mut rest) = all.split_at(first_arrow);
        let mut chain = Chain { first: self.first_group(head, known), ..Chain::default() };
        if chain.first.is_none() && self.title.is_empty() && !without_markup(head).is_empty() {
            return self.unread.push(self.text);
        }
        while let [token, later @ ..] = rest
            && let Kind::Arrow(arrow) = token.kind
        {
            let (between, after) =
                later.split_at(later.iter().position(Token::is_arrow).unwrap_or(later.len()));
            // In `a → b, c → d`, the last comma starts another chain.
            let comma =
                between.iter().rposition(|token| [",", "，"].contains(&token.text) && !after.is_empty());
            let Some((to, left)) = read_group(&between[..comma.unwrap_or(between.len())], known) else {
                if without_markup(later).is_empty() {
                    chain.links.push(Link { arrow, column: token.column, to: None });
                } else if is_nothing(text_of(self.text, later)) {
                    chain.links.push(Link {
                        arrow,
                        column: token.column,
                        to: Some(Group::nothing(token.end_column)),
                    });
                } else {
                    self.unread.push(self.text);
                }
                break;
            };
            let end = to.end;
            self.unread
                .extend(to.names.iter().map(|name| name.remark).filter(|remark| may_have_arrow(remark)));
            chain.links.push(Link { arrow, column: token.column, to: Some(to) });
            let left = &between[comma.unwrap_or(between.len()) - left.len()..];
            rest = after;
            if left.is_empty() {
                continue;
            }
            if !after.is_empty()
                && let Some((comment, first)) = start_of_next_chain(left, end, known)
            {
                chain.comment = text_of(self.text, comment);
                self.chains.push(std::mem::replace(&mut chain, Chain { first, ..Chain::default() }));
                continue;
            }
            chain.comment = text_of(self.text, &later[between.len() - left.len()..]);
            if may_have_arrow(chain.comment) {
                self.unread.push(chain.comment);
            }
            break;
        }
        if !chain.links.is_empty() {
            self.chains.push(chain);
        }
    }

    /// The states before the first arrow. What is before them is the line's title.
    fn first_group(&mut self, head: &[Token<'a>], known: &Known) -> Option<Group<'a>> {
        let after_colon = head.iter().rposition(|token| matches!(token.kind, Kind::Colon | Kind::Stop));
        let start = after_colon.map_or(0, |at| at + 1);
        self.title = text_of(self.text, &head[..after_colon.unwrap_or(0)]);
        self.is_sentence = self.title.split_whitespace().count() > MAX_TITLE_WORDS
            || after_colon.is_some_and(|at| head[at].kind == Kind::Stop);
        // Words may lead up to the first state, as in "It moves from `draft`".
        for skipped in start..head.len() {
            if let Some((group, [])) = read_group(&head[skipped..], known) {
                let words = lower_words(text_of(self.text, &head[start..skipped]));
                let is_title = self.title.is_empty() && head[start].text == "**";
                if is_title {
                    self.title = text_of(self.text, &head[start..skipped]);
                }
                self.is_sentence |= !is_title && words.iter().any(|word| !is_among(word, &["from", "state"]));
                return Some(group);
            }
        }
        if !without_markup(&head[start..]).is_empty() {
            self.title = "";
        }
        None
    }
}

fn chain_in_brackets<'a>(token: &Token<'a>) -> Option<&'a str> {
    match token.kind {
        Kind::Brackets('(' | '（', inner) if may_have_arrow(inner) && !inner.contains('(') => Some(inner),
        _ => None,
    }
}

/// For the tokens that are left between a chain's state and the next arrow: the comment of that chain, and the
/// first states of another, if one starts there. `end` is the column after the state.
fn start_of_next_chain<'t, 'a>(
    left: &'t [Token<'a>],
    end: usize,
    known: &Known,
) -> Option<(&'t [Token<'a>], Option<Group<'a>>)> {
    let divides = |token: &Token| token.kind == Kind::Stop || token.kind == Kind::Or;
    let Some(divider) = left.iter().rposition(divides) else {
        // Two chains may stand side by side.
        let (group, after) = read_group(left, known)?;
        let is_apart =
            group.column > end + 1 && after.is_empty() && known.contains(&key(group.names[0].text));
        return if is_apart { Some((&left[..0], Some(group))) } else { None };
    };
    let (comment, next) = (&left[..divider], without_markup(&left[divider + 1..]));
    // A word such as "and" may lead up to a state in backticks.
    let next = match next {
        [words, markup, ..] if words.kind == Kind::Words && markup.kind == Kind::Markup && next.len() > 2 => {
            &next[1..]
        }
        _ => next,
    };
    let (group, after) = read_group(next, known)?;
    // After a colon, the rest of the line is about the step, and may have arrows of its own.
    let is_in_comment = comment.first().is_some_and(|token| token.kind == Kind::Colon);
    if after.is_empty() && (!is_in_comment || known.contains(&key(group.names[0].text))) {
        Some((comment, Some(group)))
    } else {
        None
    }
}
