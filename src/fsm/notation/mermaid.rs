//! Mermaid's `stateDiagram` as a chart.

use std::collections::HashMap;
use std::ops::Range;

use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::label::{Label, too_deep};
use super::remarks::{inferred, not_held};
use super::words::{after_word, is_among, lines, place};
use crate::limits::MAX_NESTING;
use crate::source::mermaid::decoded;
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::wording::quoted;

/// The first words of lines that say only how the diagram looks.
pub(in crate::fsm) const LOOKS: &[&str] =
    &["direction", "classDef", "class", "style", "accTitle", "accDescr", "title", "scale", "hide", "click"];
const ENDS: &str = "[*]";

/// How strongly a mention says that a state is inside the one whose braces it stands in. Ids are global in Mermaid.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mention {
    Aside,
    Target,
    Source,
    Placed,
}

struct Diagram<'a> {
    text: &'a str,
    errors: &'a mut ParseErrors,
    chart: Chart,
    ids: HashMap<String, (NodeId, Mention)>,
    /// For each open brace, the state or region that takes new states, and where the brace is.
    open: Vec<(NodeId, Span)>,
    /// The state that was declared last, for a brace on a line of its own.
    last: Option<NodeId>,
    starts: HashMap<NodeId, Vec<Arrow>>,
    ends: HashMap<NodeId, NodeId>,
    /// Each arrow to `[*]`, with the state that it leaves. For now, the arrow's target is the scope that it ends.
    endings: Vec<(NodeId, Arrow)>,
    choices: Vec<NodeId>,
}

/// `body` is what follows the diagram's keyword.
pub(super) fn read(text: &str, body: Range<usize>, span: Span, errors: &mut ParseErrors) -> Chart {
    let mut this = Diagram {
        text,
        errors,
        chart: Chart::new(span),
        ids: HashMap::new(),
        open: vec![(ROOT, span)],
        last: None,
        starts: HashMap::new(),
        ends: HashMap::new(),
        endings: Vec::new(),
        choices: Vec::new(),
    };
    // Inside a note or a style block: the text that ends it, and the line that opened it.
    let mut skipping: Option<(&str, &str)> = None;
    for line in lines(&text[body])
        .map(|line| line.trim_start_matches(['>', ' ', '\t']).split("%%").next().unwrap_or(line).trim())
    {
        let first = line.split([' ', '\t', ':', '{']).next().unwrap_or(line);
        let is_arrow = line[first.len()..].trim_start().starts_with("-->");
        match skipping {
            Some((end, _)) => {
                this.description(line);
                if line.to_lowercase().ends_with(end) {
                    skipping = None;
                }
            }
            None if is_among(first, &["note"]) && !is_arrow => {
                this.description(split_label(line).1);
                if !line.contains([':', '"']) {
                    skipping = Some(("end note", line));
                }
            }
            None if LOOKS.contains(&first) && !is_arrow && line != first => {
                if line.ends_with('{') {
                    skipping = Some(("}", line));
                }
            }
            None => {
                for statement in statements(line) {
                    this.statement(statement);
                }
            }
        }
    }
    if let Some((end, line)) = skipping {
        this.add_error(line, "this is never closed", &format!("End it with a line `{end}`."));
    }
    this.finish()
}

/// A line's statements. A semicolon ends one only before another arrow, since labels have them too.
fn statements(line: &str) -> impl Iterator<Item = &str> {
    let has_several = line.split(';').filter(|part| part.contains("-->")).count() > 1;
    let is_entity = line.rsplit_once(['#', '&']).is_some_and(|(_, name)| !name.contains(' '));
    let line = if is_entity { line } else { line.trim_end_matches(';') };
    line.split(move |mark| mark == ';' && has_several)
        .map(str::trim)
        .filter(|part| !part.is_empty() && *part != ";")
}

/// What comes before the first colon that is not of a `:::class`, and what follows it.
fn split_label(text: &str) -> (&str, &str) {
    let is_alone = |&at: &usize| !text[at..].starts_with(":::") && !text[..at].ends_with(':');
    let colon = text.match_indices(':').map(|(at, _)| at).find(is_alone);
    colon.map_or((text.trim(), &text[text.len()..]), |at| (text[..at].trim(), text[at + 1..].trim()))
}

impl Diagram<'_> {
    fn span(&self, part: &str) -> Span {
        place(self.text, part).into()
    }

    fn scope(&self) -> NodeId {
        self.open[self.open.len() - 1].0
    }

    fn add_error(&mut self, part: &str, message: &str, help: &str) {
        let span = self.span(part);
        self.errors.add(|| ParseError::new(span, message, help));
    }

    fn statement(&mut self, line: &str) {
        let (head, label) = split_label(line);
        let declared =
            after_word(line, "state").filter(|rest| !rest.is_empty() && !rest.starts_with(['-', ':']));
        match (line, declared, head.split_once("-->")) {
            ("{", ..) if self.last.is_some() => self.open_brace(line),
            ("}", ..) if self.open.len() > 1 => _ = self.open.pop(),
            ("{" | "}", ..) => self.add_error(
                line,
                "this brace belongs to no state",
                "Write `state Name {`, the states inside, and `}`.",
            ),
            _ if line.len() > 1 && line.bytes().all(|mark| mark == b'-') => self.next_region(line),
            (_, Some(declared), _) => self.declaration(declared),
            (.., Some((_, to))) if to.contains("-->") || to.contains('|') => {
                self.add_error(
                    line,
                    "this is how a flowchart draws arrows",
                    "Write each on a line of its own, as `From --> To : event`.",
                );
            }
            (.., Some((from, to))) => self.arrow(from.trim_end_matches('-').trim(), to.trim(), label, line),
            _ if head.contains(['<', '>', '{', '}', '(', '['])
                || (head.contains(' ') && label.is_empty()) =>
            {
                self.add_error(
                    line,
                    "this is no state, arrow or note",
                    "Write an arrow as `From --> To : event`, and start a comment with `%%`.",
                );
            }
            _ => {
                self.state(head, if label.is_empty() { Mention::Source } else { Mention::Aside });
                self.description(label);
            }
        }
    }

    /// Reads a state's description or note for actions, since `entry / tries = 0` says something about a variable.
    fn description(&mut self, text: &str) {
        let mut label = Label::default();
        let action = ["entry", "exit", "do", "on entry", "on exit"]
            .iter()
            .find_map(|word| text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '/', ':'])));
        label.add_actions(
            &decoded(action.unwrap_or_default().trim_start_matches([' ', '/', ':'])),
            self.span(text),
        );
        self.chart.loose_actions.extend(label.actions);
    }

    fn declaration(&mut self, text: &str) {
        let after_title = text.rfind('"').map_or(0, |at| at + 1);
        let brace = text[after_title..].find('{').map(|at| after_title + at);
        let head = text[..brace.unwrap_or(text.len())].trim();
        let head = if head.starts_with('"') {
            after_word(head[after_title..].trim(), "as").unwrap_or(head)
        } else {
            head.split(" as ").next().unwrap_or(head)
        };
        let (head, description) = split_label(head);
        let (id, kind) = head.split_at(head.find("<<").or(head.find("[[")).unwrap_or(head.len()));
        let Some(id) = self.state(id.trim(), if brace.is_some() { Mention::Placed } else { Mention::Aside })
        else {
            return;
        };
        self.last = Some(id);
        self.description(description);
        match &*kind.trim_matches(['<', '>', '[', ']', ' ']).to_lowercase() {
            "" => {}
            "choice" => self.choices.push(id),
            "fork" | "join" => {
                let message = format!(
                    "{} starts or joins branches that run side by side, and they are checked one at a time",
                    quoted(&self.chart.nodes[id].name)
                );
                let help =
                    "To have them checked together, draw them as regions of one state, divided by `--`.";
                self.chart.remarks.push(not_held(self.span(text), message, help));
            }
            _ => self.add_error(
                kind,
                &format!("a {} state is not supported", quoted(kind)),
                "Draw it with plain states and `<<choice>>`.",
            ),
        }
        if let Some(at) = brace {
            self.open_brace(&text[at..=at]);
            let rest = text[at + 1..].trim();
            let inner = rest.strip_suffix('}');
            // What follows on the line is read only one level deep, so that nothing recurses with the input.
            match inner.unwrap_or(rest) {
                nested if nested.contains('{') => {
                    self.add_error(nested, "this line opens two states", "Give each a line of its own.")
                }
                inner => {
                    for statement in statements(inner.trim()) {
                        self.statement(statement);
                    }
                }
            }
            // The statements may have closed the state already, and then this brace is one too many.
            if let Some(inner) = inner {
                self.statement(&rest[inner.len()..]);
            }
        }
    }

    fn open_brace(&mut self, brace: &str) {
        let (id, span) = (self.last.take().unwrap_or(ROOT), self.span(brace));
        self.open.push((id, span));
    }

    /// Reads a `--` line. The first one in a state also makes a region of what that state has so far.
    fn next_region(&mut self, line: &str) {
        let (mut whole, span) = (self.scope(), self.span(line));
        let outer = self.chart.nodes[whole].parent;
        if whole != ROOT && self.chart.nodes[outer].is_parallel {
            whole = outer;
        } else {
            let first = self.chart.add(format!("{}.1", self.chart.nodes[whole].name), whole, span);
            for node in self.chart.nodes[1..first].iter_mut().filter(|node| node.parent == whole) {
                node.parent = first;
            }
            for (_, arrow) in self.endings.iter_mut().filter(|(_, arrow)| arrow.targets == [whole]) {
                arrow.targets = vec![first];
            }
            if let Some(starts) = self.starts.remove(&whole) {
                self.starts.insert(first, starts);
            }
            self.chart.nodes[whole].is_parallel = true;
        }
        let number = 1 + self.chart.nodes[1..].iter().filter(|node| node.parent == whole).count();
        let region = self.chart.add(format!("{}.{number}", self.chart.nodes[whole].name), whole, span);
        let top = self.open.len() - 1;
        self.open[top].0 = region;
    }

    fn arrow(&mut self, from: &str, to: &str, label: &str, line: &str) {
        let (span, scope) = (self.span(line), self.scope());
        let label = Label::parse(
            &decoded(label),
            if label.is_empty() { span } else { self.span(label) },
            self.errors,
        );
        let [is_start, is_end] = [from, to].map(|id| id.split(":::").next() == Some(ENDS));
        let source = if is_start { Some(scope) } else { self.state(from, Mention::Source) };
        let target = if is_end {
            Some(scope)
        } else {
            self.state(to, if is_start { Mention::Placed } else { Mention::Target })
        };
        let Some((source, mut arrow)) = source.zip(target.map(|target| Arrow::new(label, target, span)))
        else {
            return;
        };
        match (is_start, is_end) {
            (true, true) => {
                arrow.targets = vec![self.end_of(scope, span)];
                self.starts.entry(scope).or_default().push(arrow);
            }
            (true, false) => self.starts.entry(scope).or_default().push(arrow),
            (false, true) => self.endings.push((source, arrow)),
            (false, false) => self.chart.nodes[source].arrows.push(arrow),
        }
    }

    fn state(&mut self, written: &str, mention: Mention) -> Option<NodeId> {
        let (scope, span) = (self.scope(), self.span(written));
        let name = written.split(":::").next().unwrap_or(written).trim().trim_matches('"');
        if name.is_empty() {
            self.add_error(
                written,
                "a state's name is missing here",
                "Write an arrow as `From --> To : event`.",
            );
            return None;
        }
        // At the top, a mention says little: arrows between nested states are often written there.
        let mention = if scope == ROOT && mention == Mention::Source { Mention::Target } else { mention };
        let mention = if scope != ROOT && mention == Mention::Aside { Mention::Source } else { mention };
        let Some(&(id, known)) = self.ids.get(name) else {
            let id = self.chart.add(name.to_owned(), scope, span);
            self.ids.insert(name.to_owned(), (id, mention));
            return Some(id);
        };
        let owner = self.chart.nodes[id].parent;
        let is_placed_twice = mention == Mention::Placed && known == Mention::Placed && owner != scope;
        let moves = if is_placed_twice {
            self.chart.is_inside(scope, owner)
        } else {
            mention > known && !self.chart.is_inside(owner, scope)
        };
        if scope != id && !self.chart.is_inside(scope, id) && moves {
            self.chart.nodes[id].parent = scope;
            self.ids.insert(name.to_owned(), (id, mention));
        } else if is_placed_twice && !self.chart.is_inside(id, scope) {
            let message = format!(
                "{} is inside two states, but an id stands for one state in the whole diagram",
                quoted(name)
            );
            self.add_error(
                written,
                &message,
                "Give this one another id. `state \"Title\" as id` keeps its title.",
            );
        }
        Some(id)
    }

    fn pseudo_state(&mut self, scope: NodeId, name: &str, span: Span) -> NodeId {
        let outer = &self.chart.nodes[scope].name;
        self.chart.add(if scope == ROOT { name.to_owned() } else { format!("{outer}.{name}") }, scope, span)
    }

    fn end_of(&mut self, scope: NodeId, span: Span) -> NodeId {
        self.ends.get(&scope).copied().unwrap_or_else(|| {
            let end = self.pseudo_state(scope, ENDS, span);
            self.chart.nodes[end].is_final = true;
            self.ends.insert(scope, end);
            end
        })
    }

    fn finish(mut self) -> Chart {
        for &(_, span) in &self.open[1..] {
            self.errors.add(|| {
                ParseError::new(span, "this brace is never closed", "End the state with a line `}`.")
            });
        }
        let mut is_outer = vec![false; self.chart.nodes.len()];
        for node in &self.chart.nodes {
            is_outer[node.parent] = true;
        }
        for (source, mut arrow) in std::mem::take(&mut self.endings) {
            if arrow.label.is_bare() && arrow.targets == [ROOT] && !is_outer[source] {
                self.chart.nodes[source].is_terminal = true;
            } else {
                arrow.targets = vec![self.end_of(arrow.targets[0], arrow.span)];
                self.chart.nodes[source].arrows.push(arrow);
            }
        }
        // Where nothing follows the end of a nested state, that is the end of the machine.
        for &end in self.ends.values() {
            let leads_on = |outer: NodeId| {
                self.chart.nodes[outer].is_parallel || !self.chart.nodes[outer].arrows.is_empty()
            };
            let is_last = !self.chart.ancestors(end).any(leads_on);
            self.chart.nodes[end].is_terminal = is_last;
        }
        for &choice in &self.choices {
            for arrow in &mut self.chart.nodes[choice].arrows {
                arrow.label.event_as_guard(self.errors);
            }
        }
        for scope in 0..self.chart.nodes.len() {
            self.start(scope);
        }
        let deepest =
            (0..self.chart.nodes.len()).find(|&id| self.chart.ancestors(id).nth(MAX_NESTING).is_some());
        if let Some(id) = deepest {
            self.errors.add(|| too_deep(self.chart.nodes[id].span));
        }
        self.chart.link();
        self.chart
    }

    /// Sets a scope's initial state. Several first arrows, or one that does something, get a state of their
    /// own to leave.
    fn start(&mut self, scope: NodeId) {
        let Some(arrows) = self.starts.remove(&scope) else { return };
        let (first, target) = (&arrows[0], arrows[0].targets[0]);
        let is_plain = arrows.len() == 1
            && first.label.guard.is_none()
            && first.label.actions.iter().all(|action| action.update.is_none());
        self.chart.nodes[scope].initial = Some(if is_plain && self.chart.is_inside(target, scope) {
            if let Some(event) = &first.label.event
                && scope == ROOT
            {
                let message = format!(
                    "the machine starts in {}, so {} is not one of its events",
                    quoted(&self.chart.nodes[target].name),
                    quoted(event)
                );
                let help = "If a property needs it, draw a state before it.";
                self.chart.remarks.push(inferred(first.span, message, help));
            }
            target
        } else {
            let start = self.pseudo_state(scope, "[start]", first.span);
            self.chart.nodes[start].arrows = arrows;
            start
        });
    }
}
