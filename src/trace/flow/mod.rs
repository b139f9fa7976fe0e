//! The paths to trace through a control-flow graph.

mod cover;
mod graph;
mod json;
mod mermaid;
mod min_flow;

use serde::{Deserialize, Serialize};

use self::cover::Walk;
use self::graph::Graph;
use super::codes::{EDGE_UNCOVERABLE, GRAPH_INVALID, PATHS_OVER_CAP};
use crate::report::{Collector, Finding, Kind, Outline, Report, Table};
use crate::source::{ParseError, ParseErrors, Source};
use crate::util::wording::{counted, quoted, quoted_up_to, thousands};

/// The most paths for the tiers 0 to 3.
const BUDGETS: [u64; 4] = [8, 15, 25, 40];
const DEFAULT_BUDGET: u64 = 30;

/// How to plan paths.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct PathsOptions {
    /// 0 to 3 give a budget of 8, 15, 25 or 40 paths. Otherwise it is 30.
    pub tier: Option<u64>,
}

/// What a plan of paths says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PathsDetails {
    /// The fewest paths that cover every edge, and take each loop zero, one and several times.
    pub paths: Vec<PlannedPath>,
    /// The cyclomatic complexity: one more than the number of choices.
    pub complexity: u64,
    /// That of the tier.
    pub budget: u64,
    /// The most paths worth tracing: the budget, or three times the complexity if that is less.
    pub cap: u64,
    /// The allowance for each path: 4000 × (1 + complexity / 5).
    pub tokens_per_path: u64,
}

/// A `PATH` record. It still needs its `req_id` and `category`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct PlannedPath {
    /// `PATH`.
    pub r#type: String,
    pub id: String,
    /// The choices that it makes.
    pub description: String,
    pub entry: String,
    /// Where each choice leads: `file:line` if the graph says, and else `from->to`.
    pub branches: Vec<String>,
    /// `PENDING`.
    pub status: String,
    /// Its nodes, from the entry to the exit.
    pub nodes: Vec<String>,
}

/// Finds the paths through a graph that is given as JSON or as a Mermaid flowchart.
pub fn plan_paths(source: &Source, options: &PathsOptions) -> Report {
    let invalid = |errors: ParseErrors| {
        Collector::of_parse_errors(&GRAPH_INVALID, errors, Some(source))
            .finish(Kind::Paths, &PathsDetails::default())
    };
    let graph = match Graph::read(source) {
        Ok(graph) => graph,
        Err(errors) => return invalid(errors),
    };
    let usable = graph.usable_edges();
    let walks = match cover::cover(&graph, &usable) {
        Ok(walks) => walks,
        Err(limit) => {
            return invalid(
                ParseError::new(source.line_span(1), limit, "Trace its parts one by one.").into(),
            );
        }
    };
    let mut findings = Collector::default();
    for edge in graph.edges.iter().zip(&usable).filter(|(_, is_usable)| !**is_usable).map(|(edge, _)| edge) {
        findings.add(&EDGE_UNCOVERABLE, || {
            let message =
                format!("no path from an entry to an exit has the edge {}", quoted(&graph.arrow(edge)));
            Finding::new(
                &EDGE_UNCOVERABLE,
                message,
                "It is dead code or an endless loop, or the graph lacks an edge.",
            )
            .at(source, edge.span)
        });
    }
    let complexity = graph.complexity();
    let budget = options
        .tier
        .and_then(|tier| BUDGETS.get(usize::try_from(tier).ok()?))
        .map_or(DEFAULT_BUDGET, |budget| *budget);
    let cap = budget.min(3 * complexity);
    if walks.len() as u64 > cap {
        let message = format!("the graph needs {} paths, and the cap is {cap}", walks.len());
        findings.add(&PATHS_OVER_CAP, || {
            Finding::new(&PATHS_OVER_CAP, message, "Split the code, or raise the tier.")
        });
    }
    let paths = walks.iter().zip(1..).map(|(walk, number)| planned_path(&graph, walk, number)).collect();
    findings.finish(
        Kind::Paths,
        &PathsDetails { paths, complexity, budget, cap, tokens_per_path: 4000 + 800 * complexity },
    )
}

fn planned_path(graph: &Graph, walk: &Walk, number: usize) -> PlannedPath {
    let edges = || walk.edges.iter().map(|&edge| &graph.edges[edge]);
    let choices = || edges().filter(|edge| graph.nodes[edge.from].out_degree > 1);
    let mut seen = std::collections::HashSet::new();
    let branches = choices().map(|edge| {
        edge.place.clone().or(graph.nodes[edge.to].place.clone()).unwrap_or_else(|| graph.arrow(edge))
    });
    let choice = |edge: &graph::Edge| match &edge.label {
        Some(label) => format!("{}: {label}", graph.nodes[edge.from].title()),
        None => format!("{} → {}", graph.nodes[edge.from].title(), graph.nodes[edge.to].title()),
    };
    let entry = &graph.nodes[walk.entry];
    let description = choices().map(choice).collect::<Vec<_>>().join("; ");
    PlannedPath {
        r#type: "PATH".to_owned(),
        id: format!("P{number}"),
        description: if description.is_empty() { "straight through".to_owned() } else { description },
        entry: entry.place.clone().unwrap_or_else(|| entry.id.clone()),
        branches: branches.filter(|branch| seen.insert(branch.clone())).collect(),
        status: "PENDING".to_owned(),
        nodes: [walk.entry]
            .into_iter()
            .chain(edges().map(|edge| edge.to))
            .map(|node| graph.nodes[node].id.clone())
            .collect(),
    }
}

pub(crate) fn paths_outline(report: &Report) -> Outline {
    let PathsDetails { paths, complexity, cap, tokens_per_path, .. } =
        report.details.typed().unwrap_or_default();
    let scope = match complexity {
        0 => "nothing was planned".to_owned(),
        _ => format!(
            "{}; complexity {complexity}, cap {cap}, {} tokens for each",
            counted(paths.len() as u64, "path"),
            thousands(tokens_per_path)
        ),
    };
    let row = |path: &PlannedPath| {
        vec![
            path.id.clone(),
            quoted_up_to(&path.nodes.join(" → "), 300),
            quoted_up_to(&path.description, 300),
        ]
    };
    Outline {
        table: Table::of(&["Path", "Nodes", "Choices"], paths.iter().map(row).collect()),
        ..Outline::in_full(report, &scope, [])
    }
}
