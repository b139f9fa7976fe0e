//! A state diagram of PlantUML as a chart.

mod arrows;
mod kind;
mod lines;
mod preprocessor;

use std::collections::HashSet;
use std::ops::Range;

use self::arrows::split_state;
pub(super) use self::kind::{Kind, kind_of};
use self::lines::{Line, first_word, lines, split_text};
use super::chart::{Chart, NodeId, ROOT};
use super::descriptions::Origin;
use super::diagram::{self, Diagram, ENDS, Endpoint, Mention, Role};
use super::messages::Declared;
use super::words::{after_word, beside, is_among, place, split_line};
use crate::source::ParseErrors;
use crate::source::mermaid::{decoded, without_markup};

struct Reader<'d, 'a, 'e> {
    diagram: &'d mut Diagram<'a, 'e>,
    /// The aliases of notes. An arrow to or from one only attaches it.
    note_ids: HashSet<&'a str>,
    /// The names that the preprocessor replaces.
    macros: HashSet<&'a str>,
    /// Another file is included, which may define more macros.
    has_include: bool,
    /// A line `--` that starts a region if a state follows. People also draw one between lines of a description.
    separator: Option<&'a str>,
    /// For the diagram and each open brace, whether it has a state yet.
    has_states: Vec<bool>,
}

pub(super) fn read(text: &str, block: Range<usize>, declared: &Declared, errors: &mut ParseErrors) -> Chart {
    let source = &text[block.clone()];
    let span = place(text, split_line(source.trim_start()).0).into();
    diagram::build(text, (block, span), declared, errors, &|diagram| {
        let mut reader = Reader {
            diagram,
            note_ids: HashSet::new(),
            macros: HashSet::new(),
            has_include: false,
            separator: None,
            has_states: vec![false],
        };
        for line in lines(source) {
            reader.line(line);
        }
        // PlantUML closes the braces that are left open.
        for _ in 1..reader.has_states.len() {
            reader.diagram.close_brace(source);
        }
    })
}

/// A label or a description as it is shown, with a line feed between its lines.
fn shown(written: &str) -> String {
    let joined = written.replace("\\\r\n", "").replace("\\\n", "");
    decoded(&without_markup(&joined.replace("\\l", "\n").replace("\\r", "\n").replace("\\t", " ")))
}

/// The id and the title in what follows the word `state`, and what comes after them.
fn split_names(declared: &str) -> Option<(&str, &str, &str)> {
    let (first, rest) = split_state(declared)?;
    let Some((second, rest)) = after_word(rest.trim_start(), "as").and_then(split_state) else {
        return Some((first, &first[..0], rest));
    };
    Some(if second.starts_with('"') { (first, second, rest) } else { (second, first, rest) })
}

/// `Outer.Inner` or `Outer::Inner` as its two parts.
fn split_path(id: &str) -> Option<(&str, &str)> {
    if id.starts_with('"') { None } else { id.rsplit_once("::").or(id.rsplit_once('.')) }
}

impl<'a> Reader<'_, 'a, '_> {
    fn line(&mut self, line: Line<'a>) {
        match line {
            Line::Statement(statement) => {
                self.statement(statement);
                self.diagram.mark_scope(statement);
            }
            Line::Preprocessor(directive) => self.directive(directive),
            Line::Note(position, lines) => {
                if let Some((id, _)) = after_word(position, "as").and_then(split_state) {
                    self.note_ids.insert(id);
                }
                let state = beside(position).and_then(split_state);
                self.diagram.notes.push((state.map_or("", |(id, _)| id.trim_matches('"')), lines));
            }
            Line::Title(_) => {}
            Line::NeverClosed(opening, closer) => {
                self.diagram.add_error(opening, "this is never closed", &format!("End it with `{closer}`."));
            }
        }
    }

    fn statement(&mut self, line: &'a str) {
        let first = first_word(line);
        let is_separator =
            line.len() > 1 && ['-', '|'].iter().any(|&mark| line.trim_matches(mark).is_empty());
        if let Some(arrow) = arrows::parse(line) {
            self.arrow(&arrow, line);
        } else if is_separator {
            self.separator = Some(line);
        } else if is_among(&line.replace(char::is_whitespace, ""), &["}", "endstate"]) {
            self.close(line);
        } else if let Some((id, rest)) = split_state(line)
            && let Some(description) = rest.trim_start().strip_prefix(':')
        {
            // To PlantUML, `a:b --> c` is an arrow from a state `a:b`.
            if rest.starts_with(':') && arrows::parse(description).is_some() {
                self.add_unknown(line);
            }
            self.description(id, description);
        } else if let Some(declared) = after_word(line, "state") {
            self.declaration(declared, line);
        } else if is_among(first, &["frame", "package", "together"]) && line.ends_with('{') {
            // A frame is only drawn around its states.
            self.diagram.open_brace(self.diagram.scope(), line);
            self.has_states.push(false);
        } else if is_among(first, &["remove", "restore"]) {
            let message = "this changes which states are drawn, and all of them are checked".to_owned();
            self.diagram.add_not_held(line, message, "Delete the states that are not meant to be there.");
        } else if !self.attaches_note(line) && !self.calls_macro(line) {
            self.add_unknown(line);
        }
    }

    fn add_unknown(&mut self, line: &str) {
        let help =
            "Write an arrow as `From --> To : event`, with one word for each state. `'` starts a comment.";
        self.diagram.add_error(line, "this is no state, arrow or note", help);
    }

    /// Whether a line is one such as `N1 .. Idle`.
    fn attaches_note(&self, line: &str) -> bool {
        let words = Vec::from_iter(line.split_whitespace());
        matches!(words[..], [one, _, other] if self.note_ids.contains(one) || self.note_ids.contains(other))
    }

    fn close(&mut self, line: &str) {
        self.separator = None;
        self.diagram.close_brace(line);
        if self.has_states.len() > 1 {
            self.has_states.pop();
        }
    }

    /// To be called before a statement that puts a state into the braces that are open.
    fn start_region(&mut self) {
        let innermost = self.has_states.len() - 1;
        if let Some(separator) = self.separator.take()
            && self.has_states[innermost]
        {
            self.diagram.next_region(separator);
            self.diagram.mark_scope(separator);
        }
        self.has_states[innermost] = true;
    }

    fn description(&mut self, id: &'a str, text: &'a str) {
        let mut state = self.diagram.known(id.trim_matches('"'));
        if state.is_none() && id != ENDS {
            self.start_region();
            state = self.state(id, Mention::Aside);
        }
        self.check_macros(text);
        self.diagram.describe(state, &shown(text), text, Origin::Description);
    }

    fn declaration(&mut self, declared: &'a str, line: &'a str) {
        let Some((id, title, rest)) = split_names(declared) else { return self.add_unknown(line) };
        let (rest, description) = split_text(rest).unwrap_or((rest.trim(), &rest[rest.len()..]));
        let opening = rest.strip_suffix('{').or(rest.strip_suffix("begin"));
        let looks = opening.unwrap_or(rest).trim_end_matches(['{', '}']).trim_end();
        // Anything else might be a second word of the name, or an arrow.
        if !(looks.is_empty() || looks.starts_with(['<', '#', '[', '$'])) || looks.contains("->") {
            return self.add_unknown(line);
        }
        self.start_region();
        let mention = if opening.is_some() { Mention::Placed } else { Mention::Aside };
        let Some(state) = self.state(id, mention) else { return };
        if !title.is_empty() {
            self.diagram.set_title(state, &shown(title.trim_matches('"')), title);
        }
        self.diagram.describe(Some(state), &shown(description), description, Origin::Description);
        let mut stereotypes = looks.split("<<").skip(1).filter_map(|rest| rest.split(">>").next());
        if let Some(role) = stereotypes.find_map(Role::of_stereotype) {
            self.diagram.set_role(state, role, self.diagram.span(declared));
        }
        if opening.is_some() {
            self.diagram.open_brace(state, line);
            self.has_states.push(false);
        }
    }

    fn arrow(&mut self, arrow: &arrows::Arrow<'a>, line: &'a str) {
        if arrow.is_hidden || self.note_ids.contains(arrow.from) || self.note_ids.contains(arrow.to) {
            return;
        }
        self.start_region();
        self.check_macros(arrow.label);
        let span = self.diagram.span(line);
        let label_span = if arrow.label.is_empty() { span } else { self.diagram.span(arrow.label) };
        let label = self.diagram.label(&shown(arrow.label).replace('\n', " "), label_span);
        let ends = [(arrow.from, Mention::Source), (arrow.to, Mention::of_target(arrow.from))];
        if let [Some(from), Some(to)] = ends.map(|(id, mention)| self.endpoint(id, mention)) {
            self.diagram.connect(from, to, label, span);
        }
    }

    fn endpoint(&mut self, written: &'a str, mention: Mention) -> Option<Endpoint> {
        if written == ENDS {
            return Some(Endpoint::Outside(self.diagram.scope()));
        }
        let history = [("[H]", Role::History), ("[H*]", Role::DeepHistory)];
        let (state, role) =
            if let Some((suffix, role)) = history.into_iter().find(|(suffix, _)| written.ends_with(suffix)) {
                let owner = match &written[..written.len() - suffix.len()] {
                    "" => self.diagram.scope(),
                    id => self.state(id, Mention::Aside)?,
                };
                let name = self.diagram.chart.pseudo_name(owner, suffix);
                (self.diagram.state_in(owner, &name, written), Some(role))
            } else if written.starts_with('=') {
                (self.diagram.state(written.trim_matches(['=', ' ']), written, mention)?, Some(Role::Bar))
            } else {
                (self.state(written, mention)?, None)
            };
        if let Some(role) = role {
            self.diagram.set_role(state, role, self.diagram.span(written));
        }
        Some(Endpoint::State(state))
    }

    /// The state for an id. `Outer.Inner` is a state inside another.
    fn state(&mut self, written: &'a str, mention: Mention) -> Option<NodeId> {
        self.check_macros(written);
        let name = written.trim_matches('"');
        let Some((path, inner)) = split_path(written) else {
            let scope = self.diagram.scope();
            // It may have been made from outside, by its whole name.
            let qualified = self.diagram.known(&self.diagram.chart.pseudo_name(scope, name));
            if scope != ROOT && qualified.is_some() {
                return qualified;
            }
            return self.diagram.state(name, written, mention);
        };
        let outer = match self.diagram.known(path) {
            Some(outer) => outer,
            None => self.diagram.state(path.rsplit('.').next().unwrap_or(path), written, Mention::Aside)?,
        };
        match self.diagram.known(inner) {
            Some(state) if self.diagram.chart.is_inside(state, outer) => Some(state),
            _ => {
                let name = self.diagram.chart.pseudo_name(outer, inner);
                Some(self.diagram.state_in(outer, &name, written))
            }
        }
    }
}
