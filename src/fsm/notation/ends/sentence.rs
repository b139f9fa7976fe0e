//! The ways in which one line of prose calls states terminal.

use super::tokens::Token;
use crate::fsm::notation::chart::NodeId;

const TERMINAL: &str = "terminal final absorbing 终态 終態 终止状态 終端 終端状態";
const STATE: &str =
    "state states status statuses stage stages phase phases lane lanes node nodes outcome outcomes";
const SEPARATORS: &str = ", / & + and or";
/// What may stand between "is" and "terminal".
const BEFORE_TERMINAL: &str = "a an the both all also always each only two three four strictly truly therefore \
    intentionally deliberately effectively considered treated as be remain remains other";
const DOUBT: &str = "not no non never neither nor if whether when until once before isn aren";

/// How many tokens the term for an end takes that starts here, if one does: "terminal", "end state", "final states".
fn term_at(tokens: &[Token], at: usize) -> Option<usize> {
    let has_noun = tokens.get(at + 1).is_some_and(|next| next.is(STATE));
    let token = tokens.get(at)?;
    if token.is(TERMINAL) || (token.is("end ending sink") && has_noun) {
        return Some(1 + usize::from(has_noun));
    }
    None
}

/// How many tokens "no further transitions", or the like, takes if it starts here.
fn no_way_out_at(tokens: &[Token], at: usize) -> Option<usize> {
    if tokens[at].is("nothing cannot") && tokens.get(at + 1)?.is("leave leaves follows") {
        return Some(1);
    }
    if !tokens[at].is("no") {
        return None;
    }
    let adjectives = "further more outgoing outbound valid legal allowed other state status";
    let noun = at + 1 + tokens[at + 1..].iter().take_while(|token| token.is(adjectives)).count();
    if tokens.get(noun)?.is("transition transitions exit exits way edges") {
        Some(noun + 1 - at)
    } else {
        None
    }
}

/// The states of a list such as "A, B (timed out) and C", and how many tokens it takes. One word between two
/// separators may be a state that the chart lacks.
pub(super) fn list<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    [open, close]: [&str; 2],
) -> (Vec<NodeId>, usize) {
    let (mut states, mut length) = (Vec::new(), 0);
    let (mut wants_item, mut is_aside) = (true, false);
    for (position, token) in tokens.enumerate() {
        if is_aside || (token.text == open && position > 0) {
            is_aside = token.text != close;
        } else if token.is(SEPARATORS) {
            wants_item = true;
        } else if !wants_item || token.is_mark() || (token.state.is_none() && token.is(DOUBT)) {
            break;
        } else {
            wants_item = false;
            if let Some(state) = token.state {
                states.push(state);
                length = position + 1;
            }
        }
    }
    (states, length)
}

/// The states that a stretch starts with. In "A, B, but C waits", the last is the start of another clause.
pub(super) fn list_at_start(tokens: &[Token]) -> Vec<NodeId> {
    let (mut states, length) = list(tokens.iter(), ["(", ")"]);
    if states.len() > 1 && tokens.get(length).is_some_and(|next| next.is("is can may has waits does")) {
        states.pop();
    }
    states
}

/// The states that are the subject of the verb with which `before` ends.
fn subject(before: &[Token]) -> Vec<NodeId> {
    let nouns = before.iter().rev().take_while(|token| token.is(STATE) || token.is("which that , )")).count();
    // A bracket that closes is part of the list.
    let end = before.len() - nouns + usize::from(nouns > 0 && before[before.len() - nouns].is(")"));
    let mut reversed = before[..end].iter().rev().peekable();
    if reversed.peek().is_some_and(|last| last.is(")")) {
        reversed.find(|token| token.is("("));
    }
    if reversed.peek().is_none_or(|last| last.state.is_none()) {
        return Vec::new();
    }
    let skipped = end - reversed.len();
    let (mut states, length) = list(reversed, [")", "("]);
    let lead =
        before[..end - skipped - length].iter().rev().find(|token| !token.is("the") && !token.is(STATE));
    if lead.is_some_and(|lead| lead.is(DOUBT)) {
        return Vec::new();
    }
    // In "A leads to B, and C is final", only the last is meant.
    if lead.is_some_and(|lead| lead.is("to from into in →")) {
        states.truncate(1);
    }
    states.reverse();
    states
}

/// What a line says about ends.
pub(super) enum Statement {
    /// "A and B are final", "no transitions out of A"
    About(Vec<NodeId>),
    /// "Terminal states: A, B". With no states, they follow on the next lines.
    List { states: Vec<NodeId>, is_plural: bool },
    /// "(terminal)" or "This is a final state", at this position, about whatever the line is about.
    Tag(usize),
}

pub(super) fn statements(tokens: &[Token]) -> Vec<Statement> {
    (0..tokens.len()).filter_map(|at| with_term(tokens, at).or_else(|| with_no_way_out(tokens, at))).collect()
}

fn with_term(tokens: &[Token], at: usize) -> Option<Statement> {
    let length = term_at(tokens, at)?;
    let (before, after) = (&tokens[..at], &tokens[at + length..]);
    let is_lead = |token: &&Token| token.is(BEFORE_TERMINAL) && token.state.is_none();
    let mut before = &before[..at - before.iter().rev().take_while(is_lead).count()];
    // "a successful final state"
    if let [rest @ .., last] = before
        && last.is("successful success failure error happy unsuccessful")
        && last.state.is_none()
    {
        before = &rest[..rest.len() - rest.iter().rev().take_while(is_lead).count()];
    }
    let ends_clause = after.first().is_none_or(|next| {
        (next.is_mark() && !next.is("?"))
            || (length == 2 && !next.is("?"))
            || next.is("and for unless in with so because by too success failure error")
    });
    if let [subject_words @ .., verb] = before
        && verb.is("is are must should stay stays become becomes")
        && ends_clause
    {
        if subject_words.last().is_some_and(|last| last.is("this it")) {
            return Some(Statement::Tag(at));
        }
        return Some(Statement::About(subject(subject_words)));
    }
    // Only the start of a clause can be a label or a tag, unless a list follows in brackets.
    let starts_clause = before.last().is_none_or(|last| last.is_mark() || last.is("const"));
    if before.last().is_some_and(|last| last.is(DOUBT)) {
        return None;
    }
    let states = listed_after(after);
    let is_plural = length == 1 || tokens[at + 1].is("states statuses stages phases lanes nodes outcomes");
    let is_bracketed = before.last().is_some_and(|last| last.is("( ["));
    if !states.is_empty() && !is_bracketed && (starts_clause || length == 2) {
        return Some(Statement::List { states, is_plural: is_plural && starts_clause });
    }
    let announces =
        after.last().is_none_or(|last| last.is(": [ { (")) && after.iter().all(|token| token.state.is_none());
    let starts_line = before.iter().all(|token| token.is_mark() || token.text.starts_with(char::is_numeric));
    if is_plural && announces && !is_bracketed && (length == 2 || (starts_line && !after.is_empty())) {
        return Some(Statement::List { states, is_plural });
    }
    let is_denied = after
        .iter()
        .find(|token| !token.is(": = ? |"))
        .is_some_and(|answer| answer.is("false ❌"))
        || matches!(after, [colon, no, rest @ ..] if colon.is(": =") && no.is("no") && rest.first().is_none_or(Token::is_mark));
    if starts_clause && ends_clause && !is_denied { Some(Statement::Tag(at)) } else { None }
}

/// The states after a term: `: A, B`, `are A and B`, `(A, B)` or `(no way out): A`.
fn listed_after(after: &[Token]) -> Vec<NodeId> {
    let introduces =
        |token: &&Token| token.is(": = - – — ( [ { are is include includes") && token.state.is_none();
    let start = after.iter().take_while(introduces).count();
    if start == 0 && after.first().is_none_or(|first| first.state.is_none()) {
        return Vec::new();
    }
    let states = list_at_start(&after[start..]);
    if states.is_empty()
        && after[0].is("(")
        && let Some(close) = after.iter().position(|token| token.is(")"))
        && after.get(close + 1).is_some_and(|next| next.is(": are"))
    {
        return list_at_start(&after[close + 2..]);
    }
    // "terminal error" is no list of the state `error`.
    if start == 0 && states.len() < 2 { Vec::new() } else { states }
}

fn with_no_way_out(tokens: &[Token], at: usize) -> Option<Statement> {
    let length = no_way_out_at(tokens, at)?;
    let (before, after) = (&tokens[..at], &tokens[at + length..]);
    let fillers = "are is allowed permitted possible exist exists out of from after leave leaves follows the lead leads";
    let after = &after[after.iter().take_while(|token| token.is(fillers)).count()..];
    let (states, length) = list(after.iter(), ["(", ")"]);
    // "No transition from A to B" rules out one step only, and "no way out of A yet" tells of a fault.
    let mut rest = after[length..].iter().skip_while(|token| token.is(STATE));
    if rest.next().is_some_and(|next| !next.is(". ; ) | , : ( - – — are is allowed exist because since and"))
    {
        return None;
    }
    // "No way out" is as often a complaint as a design.
    if tokens[at + 1].is("way exit") && !tokens.iter().any(|token| token.is(TERMINAL)) {
        return None;
    }
    match before {
        _ if !states.is_empty() => Some(Statement::About(states)),
        [subject_words @ .., verb] if verb.is("has have allows allow") => {
            Some(Statement::About(subject(subject_words)))
        }
        [.., last] if !last.is_mark() => None,
        _ => Some(Statement::Tag(at)),
    }
}
