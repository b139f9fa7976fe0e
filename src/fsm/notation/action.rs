//! What an arrow does: the parts of its label after the `/`.

use serde_json::Value;

use super::condition::constant;
use super::label::is_nothing;
use super::marks::Mark;
use super::spellings::{self, assignment, plain_update};
use super::words::{outside, split, split_once, variable};
use crate::fsm::expression::UpdateSyntax;
use crate::source::Span;

/// How many spaces are tried as the end of an update, where only a line break divided several.
const MAX_GAPS: usize = 24;

#[derive(Clone, Default)]
pub(super) struct Action {
    pub text: String,
    /// `None` if it has the form of no update.
    pub update: Option<Update>,
    pub span: Span,
    /// It may as well be a remark, so nothing is said of it unless it changes a variable.
    pub is_aside: bool,
    /// What it is, if it is a cost, a weight, or the use of a resource.
    pub mark: Option<Mark>,
}

#[derive(Clone)]
pub(super) enum Update {
    /// The variable, the `op` and the value, as version 1 has them.
    Constant(String, &'static str, Value),
    /// An assignment of an expression, or a send.
    Expression(UpdateSyntax),
}

fn constant_update(text: &str) -> Option<Update> {
    for (mark, op) in [("++", "inc"), ("--", "dec")] {
        if let Some(name) = text.strip_suffix(mark).or(text.strip_prefix(mark)) {
            return Some(Update::Constant(variable(name)?, op, 1.into()));
        }
    }
    let (left, mark, right) = assignment(text).filter(|(_, mark, _)| !mark.starts_with(['*', '/', '%']))?;
    let name = variable(left)?;
    let (mark, amount) = match split_once(right, &["+", "-"]) {
        Some((same, sign, amount))
            if !mark.starts_with(['+', '-']) && variable(same).as_ref() == Some(&name) =>
        {
            (sign, amount)
        }
        _ => (mark, right),
    };
    let op = [('+', "inc"), ('-', "dec")].into_iter().find(|(sign, _)| mark.starts_with(*sign));
    Some(Update::Constant(name, op.map_or("set", |(_, op)| op), constant(amount)?))
}

impl Update {
    pub(super) fn parse(text: &str) -> Option<Self> {
        constant_update(&plain_update(text)).or_else(|| spellings::update(text).map(Self::Expression))
    }

    /// The variable that it changes, without any index. `None` for a send.
    pub(super) fn target(&self) -> Option<String> {
        match self {
            Self::Constant(name, ..) => Some(name.clone()),
            Self::Expression(UpdateSyntax::Assign { target, .. }) => Some(target.name()),
            Self::Expression(UpdateSyntax::Send { .. }) => None,
        }
    }
}

/// Whether the text assigns to something. A send does not count, since prose can end in `!` too.
pub(super) fn is_assignment(text: &str) -> bool {
    Update::parse(text).is_some_and(|update| update.target().is_some())
}

/// The positions of the first few spaces that are outside quotes and brackets.
pub(super) fn gaps(text: &str) -> impl Iterator<Item = usize> {
    outside(text).filter(|&at| text.as_bytes()[at] == b' ').take(MAX_GAPS)
}

/// The updates in a text that has several with only spaces between them, as a line break leaves them.
fn updates_in_a_row(text: &str) -> Option<Vec<&str>> {
    let (mut updates, mut rest) = (Vec::new(), text);
    while Update::parse(rest).is_none() {
        let ends = Vec::from_iter(gaps(rest));
        let end = ends.into_iter().rfind(|&end| Update::parse(&rest[..end]).is_some())?;
        updates.push(rest[..end].trim());
        rest = rest[end..].trim();
        if updates.len() > MAX_GAPS {
            return None;
        }
    }
    updates.push(rest);
    Some(updates)
}

impl Action {
    /// Each of the actions in a list.
    pub(super) fn list(text: &str, span: Span) -> Vec<Self> {
        let whole = split(text, &[",", ";", "<br>", "<br/>", "<br />"]).into_iter();
        let parts = whole.flat_map(|part| {
            let joined = split(part, &[" and ", "&&", " then "]);
            // In `ok = a && b` the `&&` is part of the value, unlike in `n = 0 and retry`.
            let is_one_update = Update::parse(part).is_some()
                && constant_update(joined[0]).is_none()
                && !joined[1..].iter().any(|part| is_assignment(part));
            if !is_one_update && joined.iter().any(|part| is_assignment(part)) { joined } else { vec![part] }
        });
        let parts = parts.map(|part| part.trim_matches('`').trim()).filter(|part| !is_nothing(part));
        let texts = parts.flat_map(|part| updates_in_a_row(part).unwrap_or_else(|| vec![part]));
        texts
            .map(|text| Self { text: text.to_owned(), update: Update::parse(text), span, ..Self::default() })
            .collect()
    }
}
