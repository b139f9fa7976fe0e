//! The readers of diagrams and arrow lists. Each input is the body of one, so that the fuzzer need not find its first line.

use crate::checkers::notation;

pub(crate) fn arrows(data: &[u8]) {
    notation(&[b"## State transitions\n\n```\n", data, b"\n```\n"].concat());
    notation(&[b"## State transitions\n\n", data].concat());
}

pub(crate) fn plantuml(data: &[u8]) {
    notation(&[b"@startuml\n[*] --> A\n", data, b"\n@enduml\n"].concat());
}

pub(crate) fn flowchart(data: &[u8]) {
    notation(&[b"flowchart LR\n", data].concat());
}

pub(crate) fn graphviz(data: &[u8]) {
    notation(&[b"digraph fsm {\n", data, b"\n}\n"].concat());
}
