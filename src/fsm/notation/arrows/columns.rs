//! What a column of arrows under a lone state means: one chain, or the ways out of that state.

use super::line::Line;

/// A longer column with no labels is a chain.
const MAX_WAYS_OUT: usize = 4;

/// For each line, whether it is in a column of arrows under a lone state that is one chain. People also write the
/// ways out of a state like that, but then they indent them, keep them few or label them, and do so for several states.
pub(super) fn in_chains(lines: &[Line]) -> Vec<bool> {
    let starts_with_arrow = |line: &Line| line.verticals.is_empty() && line.continues();
    let columns = Vec::from_iter(lines.chunk_by(|_, later| starts_with_arrow(later)));
    let has_head =
        |column: &&&[Line]| column.len() > 1 && column[0].arrows() == 0 && column[0].chains.len() == 1;
    let has_many_heads = columns.iter().filter(has_head).count() > 1;
    let mut all = Vec::new();
    for column in &columns {
        let links = || column.iter().skip(1).flat_map(|line| line.chains[0].links.first());
        let head = column[0].chains.first().and_then(|chain| chain.first.as_ref());
        let is_indented = head.is_some_and(|head| links().all(|link| link.column > head.column));
        let are_labelled = links().all(|link| {
            !link.arrow.label.is_empty() || link.to.as_ref().is_some_and(|to| !to.names[0].remark.is_empty())
        });
        let is_choice = has_many_heads && is_indented && (are_labelled || links().count() <= MAX_WAYS_OUT);
        all.extend(column.iter().map(|line| has_head(&column) && !is_choice && !line.is_item));
    }
    all
}
