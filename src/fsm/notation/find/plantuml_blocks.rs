//! The state diagrams among the diagrams of PlantUML.

use std::ops::Range;

use super::diagrams::{first_line, topic_around};
use super::topic::{Topic, of_words};
use super::{Found, Survey, diagram_comments};
use crate::fsm::details::Notation;
use crate::fsm::notation::plantuml::{self, Kind};
use crate::fsm::notation::unread::Unread;
use crate::fsm::notation::words::{is_margin, lines, place};
use crate::source::ParseError;
use crate::source::file_type::FileType;

/// The state diagram in a file of PlantUML that has no `@startuml`.
pub(in crate::fsm::notation) fn bare_plantuml(text: &str, file_name: &str) -> Option<Survey> {
    let is_bare = FileType::of(file_name) == FileType::Plantuml && !text.contains("@start");
    if !is_bare || plantuml::kind_of(text).0 != Kind::States {
        return None;
    }
    let mut survey = Survey::of_one(Found::new(Notation::Plantuml, 0..text.len()));
    survey.note_stray_declarations(text, &[]);
    Some(survey)
}

impl Survey {
    /// Adds each state diagram between a `@startuml` and its `@enduml`. It has the comments before it, and the last also
    /// has those after it.
    pub(super) fn plantuml_diagrams(&mut self, text: &str, block: Range<usize>) {
        let mut diagrams = Vec::<Range<usize>>::new();
        // Where the diagram starts that is open or that comes next.
        let (mut start, mut is_open) = (None, false);
        for line in lines(&text[block.clone()]) {
            let (at, line) = (place(text, line), line.trim_start_matches(is_margin));
            if line.starts_with("@start") {
                if is_open {
                    diagrams.extend(start.take().map(|start| start..at.start));
                }
                start.get_or_insert(at.start);
                is_open = true;
            } else if line.starts_with("@end") && is_open {
                diagrams.extend(start.take().map(|start| start..at.end));
                is_open = false;
            } else if !is_open && line.starts_with('\'') && line.contains("groundcheck") {
                start.get_or_insert(at.start);
            }
        }
        match (start, diagrams.last_mut()) {
            (Some(start), _) if is_open => diagrams.push(start..block.end),
            (Some(_), Some(last)) => last.end = block.end,
            (_, None) => diagrams.push(block.clone()),
            (None, Some(_)) => {}
        }
        let around = topic_around(text, block, diagrams.len());
        for diagram in diagrams {
            self.plantuml_diagram(text, diagram, around);
        }
    }

    fn plantuml_diagram(&mut self, text: &str, range: Range<usize>, around: Topic) {
        let (kind, titles) = plantuml::kind_of(&text[range.clone()]);
        let is_declared = (around == Topic::Declared && kind == Kind::OnlyArrows)
            || !diagram_comments::declarations(text, &text[range.clone()]).is_empty();
        if kind == Kind::States || (kind == Kind::OnlyArrows && is_declared) {
            return self.add(Notation::Plantuml, range);
        }
        let span = first_line(text, range);
        let message = "this diagram has no `[*]` and no `state`, so to PlantUML it is no state diagram";
        let help = "If it is meant as one, add `[*] --> FirstState`.";
        let topic = titles.into_iter().map(of_words).fold(around, Topic::max);
        if is_declared || (kind == Kind::OnlyArrows && topic >= Topic::Machine) {
            let (message, help) = (message.to_owned(), help.to_owned());
            self.add_unread(Unread { span: span.clone().into(), message, help, rules_out_pass: is_declared });
        }
        self.other.get_or_insert_with(|| ParseError::new(span, message, help));
    }
}
