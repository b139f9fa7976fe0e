//! A Mermaid flowchart or a graph of Graphviz as a chart. Neither knows states, so their outlines and names must say
//! which vertex is what.

mod decisions;
pub(super) mod dot;
mod likeness;
mod names;
mod parts;

use std::collections::HashSet;

pub(super) use self::likeness::Likeness;
use self::names::{Names, first_line};
use self::parts::{Part, Parts, lacks_direction};
use super::chart::{Chart, NodeId, ROOT};
use super::declarations::Declaration;
use super::descriptions::{Origin, describe};
use super::diagram::{Diagram, Endpoint, Role};
use super::find::Found;
use super::label::{Label, too_deep};
use super::messages::Declared;
use super::remarks::{MODEL_DRAWN_DIFFERENTLY, inferred, not_held, remark};
use crate::fsm::details::Notation;
use crate::limits::MAX_NESTING;
use crate::source::drawn_graph::{Direction, DrawnGraph, Link};
use crate::source::{ParseError, ParseErrors, flowchart};
use crate::util::wording::{listed, quoted};

/// The graph of a flowchart or of Graphviz, and the label that the latter gives it.
pub(super) fn parse(text: &str, found: &Found) -> Result<(DrawnGraph, String), ParseError> {
    if found.notation == Notation::Graphviz {
        return dot::parse(text, found.range.clone());
    }
    let statements = flowchart::statements(text, found.range.clone()).unwrap_or_default();
    Ok((flowchart::parse(text, statements, usize::MAX)?, String::new()))
}

pub(super) fn read(
    text: &str,
    found: &Found,
    declarations: &[Declaration],
    declared: &Declared,
    errors: &mut ParseErrors,
) -> Option<Chart> {
    let (mut graph, _) = parse(text, found).map_err(|error| errors.add(|| error)).ok()?;
    graph.links.retain(|link| link.direction != Direction::Invisible);
    if let Some(deepest) =
        (0..graph.vertices.len()).find(|&vertex| graph.around(vertex).nth(MAX_NESTING).is_some())
    {
        errors.add(|| too_deep(graph.vertices[deepest].span));
        return None;
    }
    let names = Names::new(declarations);
    let parts = Parts::of(&graph, &names);
    spend_on_any(&mut graph, &parts).map_err(|error| errors.add(|| error)).ok()?;
    let mut builder = Builder {
        diagram: Diagram::new(text, found.span(text), declared, errors),
        graph: &graph,
        states: vec![ROOT; graph.vertices.len()],
        parts,
        labelled: graph.links.iter().filter_map(|link| Some((link.from, link.label.as_deref()?))).collect(),
    };
    builder.add_states(names.of_vertices(&graph, &builder.parts));
    builder.add_arrows();
    builder.add_start(
        declarations.iter().any(|declaration| declaration.is("init") || declaration.is("initial")),
    );
    builder.note_remarks();
    if let Some(span) = graph.first_refused {
        let part = quoted(&text[span.start as usize..span.end as usize]);
        let message =
            format!("{part} is read as it is plainly meant, but Mermaid refuses it or draws something else");
        let help = "Put a label with brackets in quotation marks, use no keyword as an id, and have spaces around a link.";
        builder.diagram.chart.remarks.push(remark(&MODEL_DRAWN_DIFFERENTLY, span, message, help));
    }
    Some(builder.diagram.finish())
}

/// An arrow from any state stands for one from each, which the graph's budget must allow.
fn spend_on_any(graph: &mut DrawnGraph, parts: &Parts) -> Result<(), ParseError> {
    let from_any = graph.links.iter().filter(|link| parts[link.from] == Part::Any);
    let arrows = Vec::from_iter(from_any.map(|link| (link.label.as_ref().map_or(0, String::len), link.span)));
    for (label_bytes, span) in arrows {
        for _ in 0..graph.vertices.len() {
            graph.spend(label_bytes, span)?;
        }
    }
    Ok(())
}

struct Builder<'a, 'e> {
    diagram: Diagram<'a, 'e>,
    graph: &'a DrawnGraph,
    parts: Parts,
    /// For each vertex that is a state, that state.
    states: Vec<NodeId>,
    /// The source and the label of each link that has one.
    labelled: HashSet<(usize, &'a str)>,
}

impl Builder<'_, '_> {
    /// The nested state that a vertex is in, or else the root. Most subgraphs are only frames.
    fn scope(&self, vertex: usize) -> NodeId {
        self.graph
            .around(vertex)
            .map(|subgraph| self.states[subgraph])
            .find(|&state| state != ROOT)
            .unwrap_or(ROOT)
    }

    fn add_states(&mut self, names: Vec<(usize, String)>) {
        for (position, name) in names {
            let vertex = &self.graph.vertices[position];
            let state = self.diagram.chart.add(name, ROOT, vertex.span);
            self.states[position] = state;
            self.diagram.chart.nodes[state].title = Some(first_line(vertex));
            match self.parts[position] {
                Part::Choice => self.diagram.set_role(state, Role::Choice, vertex.span),
                Part::Bar => self.diagram.set_role(state, Role::Bar, vertex.span),
                Part::Final => self.diagram.set_role(state, Role::End, vertex.span),
                _ => {}
            }
            if let Some(label) = &vertex.label
                && self.parts[position] != Part::Choice
            {
                describe(&mut self.diagram.chart, Some(state), &[(label, vertex.span)], Origin::Description);
            }
        }
        for (position, &state) in self.states.iter().enumerate().filter(|&(_, &state)| state != ROOT) {
            self.diagram.chart.nodes[state].parent = self.scope(position);
        }
    }

    fn add_arrows(&mut self) {
        let mut has_undirected = false;
        for link in &self.graph.links {
            if !self.parts.is_step(link) {
                continue;
            }
            if lacks_direction(self.graph, link) && !std::mem::replace(&mut has_undirected, true) {
                let message = "a line with no arrowhead is taken to lead from its first state to its second";
                self.diagram.chart.remarks.push(not_held(
                    link.span,
                    message.to_owned(),
                    "Give each line an arrowhead.",
                ));
            }
            self.add_arrow(link.from, link.to, link);
            if link.direction == Direction::Both && link.from != link.to {
                self.add_arrow(link.to, link.from, link);
            }
        }
    }

    fn add_arrow(&mut self, from: usize, to: usize, link: &Link) {
        let text = link.label.as_deref().unwrap_or_default().replace('\n', " ");
        let label = if self.parts[from] == Part::Choice {
            decisions::branch(&mut self.diagram, &self.graph.vertices[from], &text, link.span)
        } else {
            self.diagram.label(&text, link.span)
        };
        let endpoint = |vertex: usize| match self.parts[vertex] {
            Part::StartMark | Part::EndMark => Endpoint::Outside(self.scope(vertex)),
            _ => Endpoint::State(self.states[vertex]),
        };
        let (source, target) = (endpoint(from), endpoint(to));
        if self.parts[from] != Part::Any {
            return self.diagram.connect(source, target, label, link.span);
        }
        for vertex in self.parts.meant_by_any(to) {
            // A state's own arrow for an event is the exception to the rule.
            if link.label.as_deref().is_some_and(|label| self.labelled.contains(&(vertex, label))) {
                continue;
            }
            self.diagram.connect(Endpoint::State(self.states[vertex]), target, label.clone(), link.span);
        }
    }

    /// Where no mark says so, a machine or a nested state starts in the state that is named for it, or else where its
    /// first arrow does.
    fn add_start(&mut self, is_declared: bool) {
        let mut is_started = vec![false; self.diagram.chart.nodes.len()];
        let all = 0..self.graph.vertices.len();
        for mark in all.clone().filter(|&vertex| self.parts[vertex] == Part::StartMark) {
            is_started[self.scope(mark)] = true;
        }
        let named = all.filter(|&vertex| self.parts[vertex] == Part::Initial);
        let steps = self.graph.links.iter().filter(|link| self.parts.is_step(link));
        for vertex in named.chain(steps.map(|link| link.from)) {
            // The machine starts in a nested state if it starts in a state of that.
            for inner in [vertex].into_iter().chain(self.graph.around(vertex)) {
                let (state, scope, span) =
                    (self.states[inner], self.scope(inner), self.graph.vertices[inner].span);
                if state == ROOT || std::mem::replace(&mut is_started[scope], true) {
                    continue;
                }
                self.diagram.connect(
                    Endpoint::Outside(scope),
                    Endpoint::State(state),
                    Label::default(),
                    span,
                );
                if scope == ROOT && self.parts[vertex] != Part::Initial && !is_declared {
                    let name = quoted(&self.diagram.chart.nodes[state].name);
                    let message = format!("nothing marks the start, so the machine starts in {name}");
                    let help = "If it starts elsewhere, declare `groundcheck: init STATE` in a comment.";
                    self.diagram.chart.remarks.push(inferred(span, message, help));
                }
            }
        }
    }

    /// Says which boxes are left out.
    fn note_remarks(&mut self) {
        let vertices = self.graph.vertices.iter().enumerate();
        let remarks = Vec::from_iter(vertices.filter(|&(position, _)| self.parts[position] == Part::Remark));
        if let Some((_, first)) = remarks.first() {
            let ids = listed(remarks.iter().map(|(_, vertex)| quoted(&vertex.id)), "and");
            let message = format!("what is drawn as a note or a legend is left out: {ids}");
            self.diagram.chart.remarks.push(inferred(
                first.span,
                message,
                "If it is a state, draw it as the others are.",
            ));
        }
    }
}
