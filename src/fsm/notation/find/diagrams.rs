//! The diagrams that are state machines.

use std::ops::Range;

use super::topic::{Topic, of_block};
use super::{Found, Survey};
use crate::fsm::details::Notation;
use crate::fsm::notation::diagram::ENDS;
use crate::fsm::notation::graph::dot;
use crate::fsm::notation::mermaid;
use crate::fsm::notation::messages::Declared;
use crate::fsm::notation::plantuml;
use crate::fsm::notation::remarks::MODEL_DRAWN_DIFFERENTLY;
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{is_margin, lines, place, split_line};
use crate::source::mermaid::{diagram_start, is_meant_as_state_diagram};
use crate::source::{ParseError, ParseErrors, flowchart};
use crate::util::first_load::needs_whole_module;
use crate::util::wording::quoted;

const PLANTUML_TAGS: &[&str] = &["plantuml", "puml", "uml", "pu"];
/// The languages that draw machines and are not read: a fence's tag, the name, and how plainly the tag alone speaks of
/// states.
const UNREAD_LANGUAGES: &[(&str, &str, Topic)] = &[
    ("scxml", "SCXML", Topic::Machine),
    ("smcat", "State Machine Cat", Topic::Machine),
    ("state-machine-cat", "State Machine Cat", Topic::Machine),
    ("d2", "D2", Topic::Other),
    ("nomnoml", "nomnoml", Topic::Other),
    ("tikz", "TikZ", Topic::Other),
    ("pikchr", "Pikchr", Topic::Other),
];

impl Found {
    pub(in crate::fsm::notation) fn is_diagram(&self) -> bool {
        matches!(
            self.notation,
            Notation::Mermaid | Notation::Flowchart | Notation::Plantuml | Notation::Graphviz
        )
    }
}

/// Whether a line has an arrow from or to `[*]`, which only state diagrams have.
pub(super) fn has_start_or_end(block: &str) -> bool {
    lines(block).any(|line| {
        let line = line.trim_start_matches(is_margin);
        let is_start = line.strip_prefix(ENDS).is_some_and(|rest| rest.trim_start().starts_with('-'));
        is_start || line.contains("-> [*]") || line.contains("->[*]")
    })
}

/// Whether the first line of a diagram without a keyword is one such as `A --> B : go` or `state A {`.
fn starts_as_state_diagram(first_line: &str) -> bool {
    let is_labelled_arrow = first_line
        .split_once(':')
        .is_some_and(|(head, _)| head.contains("-->") && !head.contains(['[', '|']));
    is_labelled_arrow || first_line.starts_with(ENDS) || first_line.starts_with("state ")
}

/// The first line of a block, where a finding about all of it points.
pub(super) fn first_line(text: &str, block: Range<usize>) -> Range<usize> {
    place(text, split_line(text[block].trim_start()).0)
}

/// The topic of a block that has `count` diagrams. A declaration in one of several says nothing of the others.
pub(super) fn topic_around(text: &str, block: Range<usize>, count: usize) -> Topic {
    let topic = of_block(text, block);
    if count > 1 && topic == Topic::Declared { Topic::Other } else { topic }
}

impl Survey {
    /// Adds the machines of a text without fences, and tells whether it is a diagram of any kind.
    pub(super) fn diagram_file(&mut self, text: &str, is_named: bool) -> bool {
        let is_diagram = self.diagram(text, 0..text.len(), "", is_named);
        self.fall_back_on_graphs();
        is_diagram
    }

    /// Adds the machines of a block, and tells whether it is a diagram of any kind. `language` is its fence's tag.
    pub(super) fn diagram(
        &mut self,
        text: &str,
        block: Range<usize>,
        language: &str,
        is_named: bool,
    ) -> bool {
        let keyword = diagram_start(text, block.clone()).map_or("", |(keyword, _)| keyword);
        if keyword.to_lowercase().starts_with("statediagram") {
            self.add(Notation::Mermaid, block);
            return true;
        }
        needs_whole_module();
        let source = &text[block.clone()];
        let language = language.trim_matches(['{', '}', '.']);
        let is_comment =
            |line: &&str| line.is_empty() || line.starts_with(['\'', '!']) || line.starts_with("/'");
        let opening =
            lines(source).map(|line| line.trim_start_matches(is_margin)).find(|line| !is_comment(line));
        let graphs = dot::graphs(text, block.clone());
        if !graphs.is_empty() {
            let around = topic_around(text, block.clone(), graphs.len());
            for graph in graphs {
                self.graph(text, Found::new(Notation::Graphviz, graph), (block.clone(), around), is_named);
            }
        } else if opening.is_some_and(|line| line.starts_with("@start")) || PLANTUML_TAGS.contains(&language)
        {
            self.plantuml_diagrams(text, block);
        } else if is_flowchart(text, block.clone(), language) {
            let around = of_block(text, block.clone());
            self.graph(text, Found::new(Notation::Flowchart, block.clone()), (block, around), is_named);
        } else if !self.unread_language(text, block.clone(), language) {
            return self.without_keyword(text, block, language);
        }
        true
    }

    /// Notes a block in a language that is not read, if it is about states. Tells whether it is in such a language.
    fn unread_language(&mut self, text: &str, block: Range<usize>, language: &str) -> bool {
        let source = text[block.clone()].trim_start();
        let is_scxml =
            source.starts_with("<scxml") || (source.starts_with("<?xml") && source.contains("<scxml"));
        let language = if is_scxml { "scxml" } else { language };
        let Some(&(_, name, topic)) = UNREAD_LANGUAGES.iter().find(|(tag, ..)| *tag == language) else {
            return false;
        };
        let topic = topic.max(of_block(text, block.clone()));
        if topic >= Topic::Machine {
            let (span, message) = (first_line(text, block), format!("a machine in {name} is not read"));
            let help = "Draw it as a Mermaid `stateDiagram-v2`, or give it as a table.";
            self.other.get_or_insert_with(|| ParseError::new(span.clone(), message.clone(), help));
            let rules_out_pass = topic == Topic::Declared;
            self.add_unread(Unread { span: span.into(), message, help: help.to_owned(), rules_out_pass });
        }
        true
    }

    /// Adds a state diagram whose keyword is misspelt or lost. Its reader reports that. Tells whether the block is a
    /// diagram of any kind.
    fn without_keyword(&mut self, text: &str, block: Range<usize>, language: &str) -> bool {
        let (source, is_mermaid) =
            (&text[block.clone()], language.starts_with("mermaid") || language == "mmd");
        let (keyword, end) = diagram_start(text, block.clone()).unwrap_or(("", block.start));
        let span = end - keyword.len()..end;
        let opening = split_line(&text[span.start..block.end]).0;
        let is_damaged = is_mermaid
            && (has_start_or_end(source)
                || starts_as_state_diagram(opening)
                || is_meant_as_state_diagram(&opening.replace(' ', ""))
                || (opening.contains("-->") && of_block(text, block.clone()) >= Topic::Machine));
        let is_misspelt = is_meant_as_state_diagram(keyword) && (is_mermaid || source.contains("->"));
        let is_file_without_keyword =
            block.start == 0 && opening.starts_with("[*] -->") && !source.contains(" -> ");
        if is_damaged || is_misspelt || is_file_without_keyword {
            self.add(Notation::Mermaid, block);
            return true;
        }
        // Without a fence, the lines may be an arrow list in a document.
        if has_start_or_end(source)
            && (block.start > 0 || starts_as_state_diagram(opening))
            && let Some(notation) = notation_that_reads(text, block.clone())
        {
            self.add(notation, block);
            return true;
        }
        if is_mermaid || keyword.ends_with("Diagram") {
            let message = format!("this is a {} diagram, and no state diagram", quoted(keyword));
            self.other.get_or_insert_with(|| {
                ParseError::new(span, message, "Draw the machine as a `stateDiagram-v2`.")
            });
        }
        is_mermaid
    }
}

/// A line of prose may start with "graph" too, so without a tag there must be a direction or nothing after it.
fn is_flowchart(text: &str, block: Range<usize>, language: &str) -> bool {
    flowchart::statements(text, block).is_some_and(|statements| {
        let has_direction =
            !["graph", "flowchart"].iter().any(|keyword| text[..statements.start].ends_with(keyword));
        language.starts_with("mermaid") || has_direction || split_line(&text[statements]).0.is_empty()
    })
}

/// The language in which a block with no keyword is a flawless state diagram.
fn notation_that_reads(text: &str, block: Range<usize>) -> Option<Notation> {
    let (declared, mut errors) = (Declared::default(), ParseErrors::default());
    let chart = mermaid::read(text, block.clone(), &declared, &mut errors);
    let has_slip = chart.remarks.iter().any(|remark| remark.code.code == MODEL_DRAWN_DIFFERENTLY.code);
    if errors.listed.is_empty() && !has_slip {
        return Some(Notation::Mermaid);
    }
    let mut errors = ParseErrors::default();
    plantuml::read(text, block, &declared, &mut errors);
    if errors.listed.is_empty() { Some(Notation::Plantuml) } else { None }
}
