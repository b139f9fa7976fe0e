//! A control-flow graph as JSON.

use super::graph::{Edge, Graph};
use crate::source::{Node, ParseError, ParseErrors, Value};
use crate::trace::record::word;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

const SHAPE: &str =
    r#"Write it as `{"nodes": ["a", "b"], "edges": [{"from": "a", "to": "b"}]}`, or as a Mermaid flowchart."#;

pub(super) fn read(root: &Node, errors: &mut ParseErrors) -> Option<Graph> {
    let Some(Value::List(edges)) = root.get("edges").map(|edges| &edges.value) else {
        errors.add(|| ParseError::new(root.span_at("edges"), "the graph has no list of `edges`", SHAPE));
        return None;
    };
    let text = |node: &Node, key: &str| Some(word(node.get(key)?)?.into_owned());
    let place = |node: &Node| {
        let with_line = || {
            Some(format!("{}:{}", text(node, "file").or_else(|| text(root, "file"))?, text(node, "line")?))
        };
        text(node, "location").or_else(with_line)
    };
    let mut graph = Graph::default();
    for node in root.items_at("nodes") {
        let Some(id) = word(node.get("id").unwrap_or(node)) else {
            errors.add(|| {
                ParseError::new(node.span, "a node must be a name, or an object with an `id`", SHAPE)
            });
            continue;
        };
        let at = graph.node(&id);
        graph.nodes[at].label = text(node, "label");
        graph.nodes[at].place = place(node);
    }
    // Edges bring their nodes with them, unless the nodes are listed: any other name is then a mistake.
    let may_add = graph.nodes.is_empty();
    for edge in edges {
        let end = |keys: [&str; 2], at: usize| {
            keys.into_iter().find_map(|key| edge.get(key)).or(edge.items().get(at))
        };
        let Some(ends) = end(["from", "source"], 0).zip(end(["to", "target"], 1)) else {
            errors
                .add(|| ParseError::new(edge.span, "an edge must have `from` and `to`, or be a pair", SHAPE));
            continue;
        };
        let [Some(from), Some(to)] = [ends.0, ends.1].map(|end| find_node(&mut graph, end, may_add, errors))
        else {
            continue;
        };
        let label = text(edge, "label").or_else(|| Some(edge.items().get(2)?.text()?.to_owned()));
        graph.edges.push(Edge { from, to, label, place: place(edge), span: edge.span });
    }
    let mut named = |keys: [&str; 2]| -> Vec<usize> {
        let given = keys.into_iter().filter_map(|key| root.get(key));
        let names = given.flat_map(|node| {
            if matches!(node.value, Value::List(_)) { node.items() } else { std::slice::from_ref(node) }
        });
        names.filter_map(|name| find_node(&mut graph, name, false, errors)).collect()
    };
    let entries = named(["entry", "entries"]);
    let exits = named(["exit", "exits"]);
    Some(Graph { entries, exits, ..graph })
}

/// The position of the node that a JSON value names. An unknown name is an error, unless `may_add`.
fn find_node(graph: &mut Graph, name: &Node, may_add: bool, errors: &mut ParseErrors) -> Option<usize> {
    let id = word(name);
    if let Some(id) = &id
        && (may_add || graph.positions.contains_key(&**id))
    {
        return Some(graph.node(id));
    }
    errors.add(|| {
        let shown = id.as_deref().map_or_else(|| name.describe(), quoted);
        let help = suggest(id.as_deref().unwrap_or_default(), graph.nodes.iter().map(|node| &*node.id));
        ParseError::new(name.span, format!("{shown} is no node of the graph"), help)
    });
    None
}
