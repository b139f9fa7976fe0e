//! The steps that an arrow list says cannot happen.

use std::collections::{HashMap, HashSet};

use super::group::key;
use super::list::{Edge, End, List, announces_forbidden};
use super::outline;
use crate::fsm::notation::chart::{Chart, ForbiddenStep};
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::table::is_drawn;
use crate::fsm::notation::verdicts::note_forbids;
use crate::fsm::notation::words::{lower_words, name, place};
use crate::fsm::state_words::is_listed;

const CONDITIONS: &str = "without unless if when except until while by for";

/// Whether a step is forbidden only in some cases, as in "`a → b` unless it is paid" and "Guest: `a → b`".
fn has_condition(edge: &Edge) -> bool {
    let has_exception = |end| match end {
        End::Any(words) => lower_words(words).iter().any(|word| is_listed(word, "except but other")),
        _ => false,
    };
    lower_words(edge.label).first().is_some_and(|word| is_listed(word, CONDITIONS))
        || has_exception(edge.from)
        || has_exception(edge.to)
}

fn is_for_someone(line: &str) -> bool {
    let title = outline(line).title;
    !title.is_empty() && !announces_forbidden(title) && !note_forbids(title)
}

/// Adds the steps that a list forbids to a chart that has all its arrows.
pub(in crate::fsm::notation) fn forbid(text: &str, list: &List, chart: &mut Chart) {
    let edges = Vec::from_iter(list.edges.iter().filter(|edge| edge.is_forbidden));
    if edges.is_empty() {
        return;
    }
    let ids = HashMap::from_iter((1..chart.nodes.len()).map(|id| (key(&chart.nodes[id].name), id)));
    let mut conditional = HashSet::<_>::from_iter(edges.iter().map(|edge| edge.line));
    conditional.retain(|line| is_for_someone(line));
    conditional.extend(edges.iter().filter(|edge| has_condition(edge)).map(|edge| edge.line));
    for edge in edges {
        let state = |end| if let End::State(written) = end { Some(name(written)) } else { None };
        if edge.from == End::Outside || edge.to == End::Outside {
            continue;
        }
        let span = place(text, edge.line.trim()).into();
        let step = ForbiddenStep { from: state(edge.from), event: None, to: state(edge.to), span };
        if conditional.contains(edge.line) && is_drawn(&step, chart, &ids) {
            let message = "this step is forbidden only in some cases, which is not checked".to_owned();
            chart.remarks.push(not_held(span, message, "List each step that can never happen."));
        } else if step.from.is_some() || step.to.is_some() {
            chart.forbidden.push(step);
        }
    }
}
