//! Ids that several processes of one diagram each use for a state of their own.
//!
//! An id stands for one state in all of a diagram. Two processes that both start in `Idle` mean two.

use std::collections::{BTreeMap, HashMap};

use super::Mention;
use crate::fsm::model::Remark;
use crate::fsm::notation::chart::{Chart, NodeId};
use crate::fsm::notation::remarks::inferred;
use crate::source::Span;
use crate::util::wording::quoted;

/// For the place of a mention, a number that sets its state apart from the others with that id.
pub(super) type OwnIds = HashMap<u32, usize>;

/// `mentions` has each mention of an id, and `processes` the place of each `process`. Also gives a note for each id.
pub(super) fn own_ids(
    chart: &Chart,
    mentions: &[(String, Span, Mention)],
    processes: &[u32],
) -> (OwnIds, Vec<Remark>) {
    let mut is_process = vec![false; chart.nodes.len()];
    for &place in processes {
        is_process[chart.scope_at(place)] = true;
    }
    let mut by_id = BTreeMap::<&str, Vec<(NodeId, Span, Mention)>>::new();
    for (id, span, mention) in mentions {
        let scope = chart.scope_at(span.start);
        if let Some(process) =
            [scope].into_iter().chain(chart.ancestors(scope)).find(|&outer| is_process[outer])
        {
            by_id.entry(id).or_default().push((process, *span, *mention));
        }
    }
    let (mut own, mut remarks) = (OwnIds::new(), Vec::new());
    for (id, uses) in by_id {
        let first = uses[0].0;
        let is_beside_first = |process| {
            process != first && !chart.is_inside(process, first) && !chart.is_inside(first, process)
        };
        let others = Vec::from_iter(uses.iter().filter(|(process, ..)| is_beside_first(*process)));
        let mut holders =
            uses.iter().filter(|(.., mention)| *mention > Mention::Target).map(|(process, ..)| *process);
        // If only one process has arrows from it, the arrows of the others lead into that process.
        let has_one_holder = holders.next().is_some_and(|holder| holders.all(|other| other == holder));
        if others.is_empty() || has_one_holder {
            continue;
        }
        own.extend(others.iter().map(|(process, span, _)| (span.start, *process)));
        let message = format!(
            "each process is taken to have a state {} of its own, though only one is drawn",
            quoted(id)
        );
        remarks.push(inferred(
            others[0].1,
            message,
            "To have both drawn, give one another id. `state \"Title\" as id` keeps its title.",
        ));
    }
    (own, remarks)
}
