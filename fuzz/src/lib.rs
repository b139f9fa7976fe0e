//! The fuzz targets, which `npm run fuzz` runs. One that takes several inputs splits its bytes at form feeds.

mod checkers;
mod command;
mod diagrams;
mod promises;
mod replay;

/// A target's name, and what it does with an input. It panics on a fault.
pub type Target = (&'static str, fn(&[u8]));

/// Every target.
pub const TARGETS: &[Target] = &[
    ("model", checkers::model),
    ("notation", checkers::notation),
    ("arrows", diagrams::arrows),
    ("plantuml", diagrams::plantuml),
    ("flowchart", diagrams::flowchart),
    ("graphviz", diagrams::graphviz),
    ("xstate", checkers::notation),
    ("table", checkers::table),
    ("expression", checkers::expression),
    ("replay", replay::replay),
    ("envelope", checkers::envelope),
    ("repro", checkers::repro),
    ("record", checkers::record),
    ("claims", checkers::claims),
    ("outline", checkers::outline),
    ("trace", checkers::trace),
    ("paths", checkers::paths),
    ("request", checkers::request),
    ("terminal", command::terminal),
    ("hook", command::hook),
];

/// Parts that the input lacks are empty.
fn parts<const N: usize>(data: &[u8]) -> [&[u8]; N] {
    let mut parts = data.splitn(N, |&byte| byte == b'\x0c');
    [(); N].map(|()| parts.next().unwrap_or_default())
}
