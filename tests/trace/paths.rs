//! The fewest paths through a control-flow graph.

use groundcheck::trace::{PathsOptions, plan_paths};
use groundcheck::{Report, Source, Verdict};
use serde_json::json;

use crate::support::codes;

type Edge = (usize, usize);

fn plan(text: &str) -> Report {
    plan_paths(&Source::new("graph", text), &PathsOptions::default())
}

fn walks(report: &Report) -> Vec<String> {
    let nodes = |path: &serde_json::Value| {
        path["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|node| node.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    report.details["paths"].as_array().unwrap().iter().map(nodes).collect()
}

/// Each path as the set of its edges, once it is known to lead from node 0 to the last along them.
fn planned(edges: &[Edge], last: usize) -> Vec<u32> {
    let report = plan(&json!({ "edges": edges, "entry": 0, "exit": last }).to_string());
    assert_eq!(report.verdict, Verdict::Pass, "{edges:?}");
    let as_set = |walk: &String| {
        let nodes: Vec<usize> = walk.split(' ').map(|node| node.parse().unwrap()).collect();
        assert_eq!((nodes[0], nodes[nodes.len() - 1]), (0, last));
        nodes.windows(2).fold(0, |set, pair| {
            set | 1 << edges.iter().position(|edge| *edge == (pair[0], pair[1])).unwrap()
        })
    };
    walks(&report).iter().map(as_set).collect()
}

/// Every node lies between 0 and the last. Edges lead forwards, but for `back` of them.
fn random_graph(random: &mut fastrand::Rng, back: usize) -> (Vec<Edge>, usize) {
    let last = random.usize(2..8);
    let mut edges: Vec<Edge> = (1..last)
        .flat_map(|node| [(random.usize(..node), node), (node, random.usize(node + 1..=last))])
        .collect();
    for index in 0..random.usize(..5) + back {
        let (low, high) = (random.usize(..last), random.usize(..last));
        edges.push(if index < back {
            (low.max(high), low.min(high))
        } else {
            (low.min(high), low.max(high) + 1)
        });
    }
    edges.sort_unstable();
    edges.dedup();
    random.shuffle(&mut edges);
    (edges, last)
}

/// Tries ever more walks. A walk's state is its node, its edges, and so all that it can still do.
fn fewest(edges: &[Edge], last: usize, through: impl Fn(&[u32]) -> bool) -> usize {
    let (mut open, mut seen, mut all) = (vec![(0, 0_u32)], std::collections::HashSet::new(), Vec::new());
    while let Some((node, set)) = open.pop() {
        all.extend((node == last).then_some(set));
        let next = edges
            .iter()
            .zip(0..)
            .filter(|(edge, _)| edge.0 == node)
            .map(|(edge, at)| (edge.1, set | 1 << at));
        open.extend(next.filter(|state| seen.insert(*state)));
    }
    let widest: Vec<u32> = all
        .iter()
        .copied()
        .filter(|set| !all.iter().any(|other| other != set && other & set == *set))
        .collect();
    fn is_enough(
        chosen: &mut Vec<u32>,
        left: usize,
        all: &[u32],
        whole: u32,
        through: &dyn Fn(&[u32]) -> bool,
    ) -> bool {
        let lacking = whole & !chosen.iter().fold(0, |union, set| union | set);
        let mut useful = all.iter().filter(|set| lacking == 0 || *set & (1 << lacking.trailing_zeros()) != 0);
        (lacking == 0 && through(chosen))
            || (left > 0
                && useful.any(|set| {
                    chosen.push(*set);
                    let is_done = is_enough(chosen, left - 1, all, whole, through);
                    chosen.pop();
                    is_done
                }))
    }
    (1..).find(|&count| is_enough(&mut Vec::new(), count, &widest, (1 << edges.len()) - 1, &through)).unwrap()
}

#[test]
fn the_cover_equals_brute_force() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..600 {
        let (edges, last) = random_graph(&mut random, round % 3);
        // The transitive closure, which tells the outermost loops.
        let mut reaches = [[false; 8]; 8];
        edges.iter().for_each(|edge| reaches[edge.0][edge.1] = true);
        (0..512)
            .for_each(|n| reaches[n / 8 % 8][n % 8] |= reaches[n / 8 % 8][n / 64] && reaches[n / 64][n % 8]);
        let touching = |node: usize| {
            edges
                .iter()
                .zip(0..)
                .filter(|(edge, _)| reaches[edge.0][node] && reaches[node][edge.0])
                .fold(0, |set, (_, at)| set | 1_u32 << at)
        };
        let loops: Vec<u32> = (0..last).filter(|&node| reaches[node][node]).map(touching).collect();
        let has_three_in_each_loop = |walks: &[u32]| {
            loops.iter().all(|edges| walks.iter().filter(|walk| *walk & edges != 0).count() >= 3)
        };
        let paths = planned(&edges, last);
        assert_eq!(paths.iter().fold(0, |union, set| union | set), (1 << edges.len()) - 1, "{edges:?}");
        assert!(has_three_in_each_loop(&paths));
        assert_eq!(paths.len(), fewest(&edges, last, has_three_in_each_loop), "{edges:?}");
    }
}

#[test]
fn each_loop_is_taken_zero_one_and_several_times() {
    assert_eq!(walks(&plan("graph TD; s-->w-->b-->w-->e")), ["s w e", "s w b w e", "s w b w b w e"]);
    assert_eq!(
        walks(&plan("graph TD; s-->o-->i-->i-->o-->e")),
        ["s o e", "s o i i o e", "s o i o i i o i i i o e"]
    );
    assert_eq!(walks(&plan(r#"{ "nodes": ["only"], "edges": [] }"#)), ["only"]);
}

#[test]
fn records_and_allowances() {
    let graph = json!({ "file": "a.py", "nodes": ["if", { "id": "y", "line": 3 }, "n"], "edges": [{ "from": "if", "to": "y", "label": "true" }, ["if", "n"]] });
    let report = plan(&graph.to_string());
    let first = json!({ "type": "PATH", "id": "P1", "description": "if: true", "entry": "if", "branches": ["a.py:3"], "status": "PENDING", "nodes": ["if", "y"] });
    assert_eq!(report.details["paths"][0], first);
    assert_eq!(
        ["complexity", "cap", "tokensPerPath"].map(|key| report.details[key].as_u64().unwrap()),
        [2, 6, 5600]
    );
    let switch = json!({ "edges": (1..=12).map(|case| [0, case]).collect::<Vec<_>>() }).to_string();
    let for_tier = |tier| {
        let mut options = PathsOptions::default();
        options.tier = tier;
        let report = plan_paths(&Source::new("graph", &*switch), &options);
        format!("{}{}", report.details["cap"], codes(&report))
    };
    assert_eq!(
        [Some(0), Some(1), Some(2), Some(3), None].map(for_tier),
        ["8PATHS_OVER_CAP?", "15", "25", "36", "30"]
    );
}

#[test]
fn flowcharts_as_people_write_them() {
    let chart = "# Flow\r\n\r\n```mermaid\r\n---\r\ntitle: A\r\n---\r\n%% note\r\nflowchart LR\r\n  classDef red fill:#f00\r\n  subgraph one\r\n    a([Start]) --> is-ok{\"ok (x[0])?\"}:::red\r\n  end\r\n  is-ok -- yes --> b[[B]] & 日本((C)) ==> z;\r\n  is-ok -. no .-> z %% rare\r\n  is-ok-->|\"a #quot;b#quot;\"| y[/Y/]\r\n  y ~~~ z\r\n```\r\n";
    let report = plan(chart);
    assert_eq!(walks(&report), ["a is-ok z", "a is-ok y", "a is-ok b z", "a is-ok 日本 z"]);
    assert_eq!(report.details["paths"][1]["description"], "ok (x[0])?: a \"b\"");
}

#[test]
fn graphs_that_cannot_be_covered() {
    assert_eq!(codes(&plan("graph TD; a-->b; a-->c-->c")), "EDGE_UNCOVERABLE");
    let many: Vec<_> = (0..10_001).map(|node| [node, node + 1]).collect();
    let nested: Vec<_> =
        (0..40).flat_map(|node| [[node, node + 1], [node + 1, node]]).chain([[0, 99]]).collect();
    let refused = [
        ("graph TD\n  a --> b[open", "expected a closing `]`, but found `open`"),
        ("graph TD\n  a b", "expected an arrow, but found `b`"),
        ("graph TD; a-->b-->a", "every node has an edge that leaves it, so there is no exit"),
        (r#"{ "nodes": ["start"], "edges": [["strat", "start"]] }"#, "`strat` is no node of the graph"),
        (&json!({ "edges": many }).to_string(), "the graph has more than the limit of 10,000 edges"),
        (&json!({ "edges": nested }).to_string(), "loops are nested deeper than the limit of 32"),
    ];
    for (text, message) in refused {
        assert_eq!((plan(text).verdict, &*plan(text).findings[0].message), (Verdict::Invalid, message));
    }
    assert_eq!(plan(&json!({ "edges": many[1..] }).to_string()).verdict, Verdict::Pass);
}

#[test]
fn a_statement_that_is_passed_over_ends_at_its_semicolon() {
    let chart = r#"graph TD; A-->B; style A fill:red; subgraph s ["a; b"]; B-->C; end; click A "x;y"; B-->D"#;
    assert_eq!(walks(&plan(chart)), ["A B C", "A B D"]);
}

#[test]
fn an_edge_of_a_whole_subgraph_is_refused() {
    let first = |target: &str| {
        let text = format!("flowchart TD\nA --> {target}\nsubgraph S[Pay]\nB --> C\nend\n");
        let report =
            groundcheck::trace::plan_paths(&groundcheck::Source::new("g.mmd", text), &Default::default());
        report.findings.first().map(|finding| finding.message.clone())
    };
    assert_eq!(first("S").as_deref(), Some("`S` is a subgraph, and no step"));
    assert_eq!(first("B"), None);
}
