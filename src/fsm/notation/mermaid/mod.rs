//! Mermaid's `stateDiagram` as a chart.

mod ends;
mod own_ids;

use std::collections::HashMap;
use std::ops::Range;

use self::own_ids::{OwnIds, own_ids};
use super::action::Action;
use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::descriptions::{Origin, describe};
use super::label::Label;
use super::messages::Declared;
use super::remarks::not_held;
use super::words::{after_word, is_among, lines, place};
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
    declared: &'a Declared,
    errors: &'a mut ParseErrors,
    chart: Chart,
    /// By id, and by the number that `own_ids` gives it, if any.
    ids: HashMap<(String, Option<usize>), (NodeId, Mention)>,
    mentions: Vec<(String, Span, Mention)>,
    own_ids: OwnIds,
    /// For each open brace, the state or region that takes new states, and where the brace is.
    open: Vec<(NodeId, Span)>,
    /// The state that was declared last, for a brace on a line of its own.
    last: Option<NodeId>,
    starts: HashMap<NodeId, Vec<Arrow>>,
    ends: HashMap<NodeId, NodeId>,
    /// Each arrow to `[*]`, with the state that it leaves. For now, the arrow's target is the scope that it ends.
    endings: Vec<(NodeId, Arrow)>,
    choices: Vec<NodeId>,
    /// The lines of each note, with the id of the state that it is on.
    notes: Vec<(&'a str, Vec<&'a str>)>,
}

/// `body` is what follows the diagram's keyword, and `span` is that keyword.
pub(super) fn read(
    text: &str,
    body: Range<usize>,
    span: Span,
    declared: &Declared,
    errors: &mut ParseErrors,
) -> Chart {
    let processes =
        Vec::from_iter(declared.processes.iter().copied().filter(|&place| body.contains(&(place as usize))));
    let (mut own, mut remarks) = (OwnIds::new(), Vec::new());
    if processes.len() > 1 {
        let mut ignored = ParseErrors::default();
        let first = read_lines(text, (body.clone(), span), declared, OwnIds::new(), &mut ignored);
        (own, remarks) = own_ids(&first.chart, &first.mentions, &processes);
    }
    let mut chart = read_lines(text, (body, span), declared, own, errors).finish();
    chart.remarks.append(&mut remarks);
    chart
}

fn read_lines<'a>(
    text: &'a str,
    (body, span): (Range<usize>, Span),
    declared: &'a Declared,
    own_ids: OwnIds,
    errors: &'a mut ParseErrors,
) -> Diagram<'a> {
    let mut this = Diagram {
        text,
        declared,
        errors,
        chart: Chart { is_diagram: true, ..Chart::new(span) },
        ids: HashMap::new(),
        open: vec![(ROOT, span)],
        last: None,
        starts: HashMap::new(),
        ends: HashMap::new(),
        endings: Vec::new(),
        choices: Vec::new(),
        notes: Vec::new(),
        mentions: Vec::new(),
        own_ids,
    };
    this.chart.scopes.push((span.end, ROOT));
    // Inside a note or a style block: the text that ends it, and the line that opened it.
    let mut skipping: Option<(&str, &str)> = None;
    for line in lines(&text[body.clone()])
        .map(|line| line.trim_start_matches(['>', ' ', '\t']).split("%%").next().unwrap_or(line).trim())
    {
        let first = line.split([' ', '\t', ':', '{']).next().unwrap_or(line);
        let is_arrow = line[first.len()..].trim_start().starts_with("-->");
        match skipping {
            Some((end, _)) => {
                if let Some((_, lines)) = this.notes.last_mut()
                    && end == "end note"
                {
                    lines.push(line);
                }
                if line.to_lowercase().ends_with(end) {
                    skipping = None;
                }
            }
            None if is_among(first, &["note"]) && !is_arrow => {
                this.notes.push((noted_state(line), vec![split_label(line).1]));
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
                this.mark_scope(line);
            }
        }
    }
    if let Some((end, line)) = skipping {
        this.add_error(line, "this is never closed", &format!("End it with a line `{end}`."));
    }
    this.chart.scopes.push((body.end as u32, ROOT));
    this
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

/// The id in `note right of Idle`.
fn noted_state(opening: &str) -> &str {
    split_label(opening).0.split_once(" of ").map_or("", |(_, id)| id.trim())
}

impl Diagram<'_> {
    /// Records where the declarations stand that follow a line.
    fn mark_scope(&mut self, line: &str) {
        let (place, scope) = (self.span(line).end, self.scope());
        if self.chart.scope_at(place) != scope {
            self.chart.scopes.push((place, scope));
        }
    }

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
                let id = self.state(head, if label.is_empty() { Mention::Source } else { Mention::Aside });
                self.description(id, label, Origin::Description);
            }
        }
    }

    fn description(&mut self, state: Option<NodeId>, text: &str, origin: Origin) {
        let line = (text, self.span(text));
        describe(&mut self.chart, state, &[line], origin);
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
        self.description(Some(id), description, Origin::Description);
        if let Some(title) = text.split('"').nth(1) {
            self.description(Some(id), title, Origin::Title);
        }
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
            for (_, scope) in self.chart.scopes.iter_mut().filter(|(_, scope)| *scope == whole) {
                *scope = first;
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
        let mut label = Label::parse(
            &decoded(label),
            if label.is_empty() { span } else { self.span(label) },
            self.declared,
            self.errors,
        );
        let [is_start, is_end] = [from, to].map(|id| id.split(":::").next() == Some(ENDS));
        if is_start && let Some(update) = label.doubtful_guard.take() {
            // There is nothing to test before the start, so `n = 0` gives the first value.
            label.guard = None;
            label.actions.splice(..0, Action::list(&update, label.guard_span));
        }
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
        self.mentions.push((name.to_owned(), span, mention));
        let key = (name.to_owned(), self.own_ids.get(&span.start).copied());
        let Some(&(id, known)) = self.ids.get(&key) else {
            let id = self.chart.add(name.to_owned(), scope, span);
            self.ids.insert(key, (id, mention));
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
            self.ids.insert(key, (id, mention));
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
}
