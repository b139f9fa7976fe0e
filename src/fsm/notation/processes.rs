//! The `process` declarations: which region each names, and which other declarations are then its own.

use super::chart::{Chart, Node, NodeId, ProcessId, START};
use super::declarations::{Declaration, first_index, first_name};
use super::words::name;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::quoted;

pub(super) struct Process {
    pub name: String,
    /// How many copies there are, as it is written.
    pub copies: Option<String>,
    pub span: Span,
}

/// One diagram or table of a system.
pub(super) struct Part<'a> {
    pub chart: Chart,
    pub declarations: Vec<Declaration<'a>>,
}

/// `NAME` or `NAME[COPIES]`
pub(super) fn read_process(declaration: &Declaration) -> Option<Process> {
    let span = declaration.span;
    let Some((named, rest)) = first_name(declaration.rest) else {
        // A word such as `Default` is no name for a variable, and will do for a process.
        let is_word = !declaration.rest.is_empty() && declaration.rest.chars().all(char::is_alphabetic);
        return is_word.then(|| Process { name: name(declaration.rest), copies: None, span });
    };
    match first_index(rest.trim()) {
        Some((copies, "")) if !copies.is_empty() => {
            Some(Process { name: named, copies: Some(copies.to_owned()), span })
        }
        None if rest.is_empty() => Some(Process { name: named, copies: None, span }),
        _ => None,
    }
}

/// Gives the regions of a part their processes, which are added to `processes`.
pub(super) fn place_processes(part: &mut Part, processes: &mut Vec<Process>, errors: &mut ParseErrors) {
    let chart = &mut part.chart;
    for declaration in part.declarations.iter().filter(|declaration| declaration.is("process")) {
        let mut add_error =
            |message: String, help| errors.add(|| ParseError::new(declaration.span, message, help));
        let Some(process) = read_process(declaration) else {
            add_error(
                "this `process` declaration cannot be read".to_owned(),
                "Write it as `process Worker` or `process Worker[N]`.",
            );
            continue;
        };
        let scope = chart.scope_at(declaration.span.start);
        let node = &mut chart.nodes[scope];
        if let Some(earlier) = node.process {
            let message = format!("this region is already the process {}", quoted(&processes[earlier].name));
            add_error(
                message,
                "Write each `process` inside its own region, diagram or table. `--` divides regions.",
            );
        } else if processes.iter().any(|other| other.name == process.name) {
            add_error(
                format!("the process {} is declared twice", quoted(&process.name)),
                "Rename one, or write `process Name[2]`.",
            );
        } else {
            node.process = Some(processes.len());
            processes.push(process);
        }
    }
    for id in 0..chart.nodes.len() {
        if are_side_by_side(chart, id) {
            let mut children = std::mem::take(&mut chart.nodes[id].children);
            children.retain(|&child| chart.nodes[child].process.is_some());
            let node = &mut chart.nodes[id];
            (node.children, node.initial, node.is_parallel) = (children, None, true);
        }
    }
    for id in 1..chart.nodes.len() {
        if chart.nodes[id].process.is_some() && !chart.is_region(id) {
            move_to_region(chart, id);
        }
    }
}

/// Whether a node holds several processes with no arrows between them, and nothing else: regions without the `--`.
fn are_side_by_side(chart: &Chart, id: NodeId) -> bool {
    let children = || chart.nodes[id].children.iter().map(|&child| &chart.nodes[child]);
    let is_plain_start =
        |child: &Node| child.name.ends_with(START) && child.arrows.iter().all(|arrow| arrow.label.is_bare());
    let is_idle_process = |child: &Node| {
        child.process.is_some() && child.arrows.is_empty() && !child.is_parallel && child.entry.is_empty()
    };
    children().filter(|child| is_idle_process(child)).count() > 1
        && children().all(|child| is_idle_process(child) || is_plain_start(child))
}

/// Moves a process from a composite state to the region that holds nothing else, or else to a new one inside it.
fn move_to_region(chart: &mut Chart, state: NodeId) {
    let (process, outer) = (chart.nodes[state].process.take(), chart.nodes[state].parent);
    if chart.is_region(outer)
        && chart.nodes[outer].children.len() == 1
        && chart.nodes[outer].process.is_none()
    {
        chart.nodes[outer].process = process;
        return;
    }
    let children = std::mem::take(&mut chart.nodes[state].children);
    let region = chart.add_child(format!("{}.1", chart.nodes[state].name), state, chart.nodes[state].span);
    for &child in &children {
        chart.nodes[child].parent = region;
    }
    for (_, scope) in chart.scopes.iter_mut().filter(|(_, scope)| *scope == state) {
        *scope = region;
    }
    chart.nodes[region].children = children;
    chart.nodes[region].process = process;
    chart.nodes[region].initial = chart.nodes[state].initial.take();
    chart.nodes[region].start_actions = std::mem::take(&mut chart.nodes[state].start_actions);
    chart.nodes[state].is_parallel = true;
}

/// The process of the machine that a state is in.
pub(super) fn process_of(chart: &Chart, id: NodeId) -> Option<ProcessId> {
    chart.nodes[chart.region_of(id)].process
}

/// The process that a declaration follows, in the region where it stands.
pub(super) fn owner(chart: &Chart, declaration: &Declaration, processes: &[Process]) -> Option<ProcessId> {
    let start = declaration.span.start;
    process_of(chart, chart.scope_at(start)).filter(|&process| processes[process].span.start < start)
}
