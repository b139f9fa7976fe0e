//! The states that the text in and beside a sketch calls terminal.

use super::sentence::{Statement, list_at_start, statements};
use super::tokens::{Names, Token};
use crate::fsm::notation::chart::{Chart, NodeId};
use crate::fsm::notation::words::{lines, place};
use crate::source::Span;

/// A longer line is data, and the work on a line grows with the square of its length.
const MAX_LINE_BYTES: usize = 2000;
/// A line with one of these tells of a fault or a doubt, and not of the design.
const COMPLAINTS: &str = "bug todo fixme wrongly mistakenly accidentally incorrectly";

#[derive(Default)]
pub(super) struct Said {
    /// The states, and the line that says so.
    pub ends: Vec<(Vec<NodeId>, Span)>,
    /// The text lists all the ends, so a state that it leaves out is none.
    pub has_full_list: bool,
}

#[derive(Default)]
struct Reader {
    /// The state that the current heading, note or item of a list is about.
    topic: Vec<NodeId>,
    /// After "Terminal states:", whether an item of that list has come yet.
    open_list: Option<bool>,
    /// In a table, the position of the column that says whether a state is terminal.
    terminal_column: Option<usize>,
    has_full_list: bool,
}

pub(super) fn read(text: &str, chart: &Chart) -> Said {
    let (names, mut reader, mut ends) = (Names::of(chart), Reader::default(), Vec::new());
    for line in lines(&text[chart.text_beside.clone()]).map(str::trim) {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        if line.is_empty() || is_fence || line.len() > MAX_LINE_BYTES || line.contains("groundcheck:") {
            continue;
        }
        let tokens = names.tokens(line);
        let states = reader.line(line, &tokens);
        if !states.is_empty() && !tokens.iter().any(|token| token.is(COMPLAINTS) && token.state.is_none()) {
            ends.push((states, place(text, line).into()));
        }
    }
    Said { ends, has_full_list: reader.has_full_list }
}

/// The states with which a line or a cell starts, after any bullet, number or keyword.
fn leading_states(tokens: &[Token]) -> Vec<NodeId> {
    let is_lead = |token: &&Token| {
        token.state.is_none()
            && (token.is_mark()
                || token.text.starts_with(char::is_numeric)
                || token.is("note state left right of"))
    };
    let rest = &tokens[tokens.iter().take_while(is_lead).count()..];
    // In "failed jobs are kept", the first word is not the state.
    let is_named = rest.first().is_some_and(|first| first.state.is_some())
        && rest.get(1).is_none_or(|next| next.is_mark() || next.is("and or state status as is means"));
    if is_named { list_at_start(rest) } else { Vec::new() }
}

/// The states that a tag is about, given what stands before it on its line.
fn tagged(before: &[Token]) -> Vec<NodeId> {
    if let [.., last, bracket] = before
        && bracket.is("( [")
        && let Some(state) = last.state
    {
        return vec![state];
    }
    let is_divider = |token: &Token| token.is("→ |");
    let mut stretches = before.split(is_divider).rev().map(leading_states);
    if before.iter().any(|token| token.is("→")) {
        let last_target = before.rsplit(|token| token.is("→")).next().unwrap_or_default();
        let states = leading_states(last_target);
        if !states.is_empty() {
            return states;
        }
    }
    stretches.find(|states| !states.is_empty()).unwrap_or_default()
}

impl Reader {
    /// The states that a line calls terminal.
    fn line(&mut self, line: &str, tokens: &[Token]) -> Vec<NodeId> {
        let leading = leading_states(tokens);
        let is_heading = line.starts_with('#');
        let mut ends = self.row(tokens);
        if is_heading {
            self.open_list = None;
        }
        ends.extend(self.item_of_list(line, tokens, &leading));
        if is_heading || line.starts_with("note ") {
            self.topic.clone_from(&leading);
        } else if line == "end note" || (!leading.is_empty() && leading != self.topic) {
            self.topic.clear();
        }
        for statement in statements(tokens) {
            match statement {
                Statement::About(states) => ends.extend(states),
                Statement::List { states, is_plural } => {
                    self.has_full_list |= is_plural && states.len() > 1;
                    if states.is_empty() {
                        self.open_list = Some(false);
                    }
                    ends.extend(states);
                }
                Statement::Tag(at) => {
                    let states = tagged(&tokens[..at]);
                    let has_no_state = tokens[..at].iter().all(|token| token.state.is_none());
                    ends.extend(if has_no_state { self.topic.clone() } else { states });
                }
            }
        }
        ends
    }

    /// The states of a line that goes on with the list after "Terminal states:".
    fn item_of_list(&mut self, line: &str, tokens: &[Token], leading: &[NodeId]) -> Vec<NodeId> {
        let Some(has_item) = self.open_list else { return Vec::new() };
        let is_item = line.starts_with(['-', '+', '|', '•']) || line.starts_with("* ");
        let turns_away = tokens.iter().any(|token| token.is("non-terminal nonterminal non-final →"))
            || tokens.windows(2).any(|pair| pair[0].is("not") && pair[1].is("terminal final a"));
        if !leading.is_empty() && !turns_away {
            self.has_full_list |= has_item || leading.len() > 1;
            self.open_list = Some(true);
            return leading.to_vec();
        }
        // Another label, such as "Active states:", starts another list.
        let is_label = tokens.last().is_some_and(|last| last.is(":")) || line.ends_with("**");
        let is_about_ends = tokens.iter().any(|token| token.is("terminal final")) && !turns_away;
        if (has_item && !is_item) || (is_label && !is_about_ends) {
            self.open_list = None;
        }
        Vec::new()
    }

    /// The states of a table's row that has a yes under "Terminal".
    fn row(&mut self, tokens: &[Token]) -> Vec<NodeId> {
        let cells = Vec::from_iter(tokens.split(|token| token.is("|")));
        if cells.len() < 2 {
            self.terminal_column = None;
            return Vec::new();
        }
        let Some(column) = self.terminal_column else {
            let is_heading = |cell: &&[Token]| {
                cell.iter().any(|token| token.is("terminal final end is_terminal isterminal is_final 终态"))
                    && cell.iter().all(|token| {
                        token.is_mark()
                            || token.text.starts_with("is")
                            || token.is("terminal final end state status 终态")
                    })
            };
            self.terminal_column = cells.iter().position(is_heading);
            return Vec::new();
        };
        let answer = cells.get(column).and_then(|cell| cell.first());
        if !answer.is_some_and(|answer| answer.is("yes y true x ✓ ✔ ✅ ☑ 是")) {
            return Vec::new();
        }
        cells[..column]
            .iter()
            .rev()
            .map(|cell| leading_states(cell))
            .find(|states| !states.is_empty())
            .unwrap_or_default()
    }
}
