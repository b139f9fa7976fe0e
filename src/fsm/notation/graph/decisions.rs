//! The guards on the arrows out of a diamond, which answer the question in it.

use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::diagram::Diagram;
use crate::fsm::notation::label::Label;
use crate::fsm::notation::words::is_among;
use crate::source::Span;
use crate::source::drawn_graph::Vertex;

const YES: &[&str] = &["yes", "y", "true", "是", "はい", "예", "да", "ja", "sí", "si", "sim", "oui"];
const NO: &[&str] = &["no", "n", "false", "否", "いいえ", "아니오", "нет", "nein", "não", "non"];
/// Each branch gets a copy of the question, so a longer one is cut short.
const MAX_QUESTION_BYTES: usize = 400;

/// The label of an arrow out of a diamond. `text` is what stands on the arrow.
pub(super) fn branch(diagram: &mut Diagram, diamond: &Vertex, text: &str, span: Span) -> Label {
    let question = diamond.label.as_deref().unwrap_or(&diamond.id);
    let question = question[..question.floor_char_boundary(MAX_QUESTION_BYTES)].replace('\n', " ");
    let question = question.trim_end_matches(['?', '？', ' ']);
    if text.starts_with(['<', '>', '=', '≤', '≥']) || text.starts_with("!=") {
        let (comparison, actions) = text.split_at(text.find(" / ").unwrap_or(text.len()));
        return diagram.label(&format!("[{question} {comparison}]{actions}"), span);
    }
    let mut label = diagram.label(text, span);
    let mut asked = Label::default();
    asked.add_guard(question, diamond.span, diagram.errors);
    let (Some(event), Some(condition), None) = (&label.event, asked.guard, &label.guard) else {
        return label;
    };
    let answer = event.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase();
    label.guard = if is_among(&answer, YES) {
        Some(condition)
    } else if is_among(&answer, NO) {
        Some(condition.negated())
    } else if condition.compares() {
        // It is not known which way this answers the question. As words, the guard still names its variables.
        Some(Condition::Flag(format!("{question}: {event}"), true))
    } else {
        return label;
    };
    label.event = None;
    label
}
