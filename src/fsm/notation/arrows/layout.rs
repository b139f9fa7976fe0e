//! Ties the lines of an arrow list together: an arrow with no state before it goes on from one above it.

use super::columns::in_chains;
use super::group::{Group, Known, Name, key};
use super::line::{Chain, Line};
use super::step::{Placed, Step, add_steps};
use super::tokens::{Kind, Token};
use crate::fsm::notation::words::is_among;
use crate::fsm::state_words::{Ending, ending};

/// By how many columns people miss the arrow or the state that they mean to write under.
const SLACK: usize = 2;

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub steps: Vec<Step<'a>>,
    /// A line with a mark that leads from no state or to none, so that this is a drawing and not a list.
    pub drawn: Option<&'a str>,
    /// The first line of a column of arrows that is taken as one chain, and might have been meant as a choice.
    pub guessed_chain: Option<&'a str>,
    pub has_verticals: bool,
    /// The lines above from which a later one may go on. Each starts further right than the one before.
    rows: Vec<Vec<Placed<'a>>>,
    stems: Vec<Stem<'a>>,
    /// The states before an arrow that ended the line above.
    wrapped: Option<Placed<'a>>,
}

/// A vertical line that is on its way down from a state.
#[derive(Clone)]
struct Stem<'a> {
    column: usize,
    above: Vec<Name<'a>>,
    label: &'a str,
    points_down: bool,
    points_up: bool,
    has_branched: bool,
    line: &'a str,
}

impl<'a> Stem<'a> {
    fn new(column: usize, above: Vec<Name<'a>>, line: &'a str) -> Self {
        Self { column, above, label: "", points_down: false, points_up: false, has_branched: false, line }
    }
}

impl Placed<'_> {
    /// How many columns lie between it and a mark above or below it.
    fn distance(&self, column: usize) -> usize {
        self.column.saturating_sub(column).max((column + 1).saturating_sub(self.end))
    }
}

/// The state that a vertical mark touches. Where a lone mark meets a lone state, it need not be as close.
fn touched<'p, 'a>(row: &'p [Placed<'a>], column: usize, is_lone: bool) -> Option<&'p Placed<'a>> {
    let slack = if is_lone && row.len() == 1 { 4 * SLACK } else { SLACK };
    row.iter().min_by_key(|placed| placed.distance(column)).filter(|placed| placed.distance(column) <= slack)
}

impl<'a> Layout<'a> {
    pub(super) fn of(lines: &[Line<'a>], known: &Known) -> Self {
        let mut layout = Self::default();
        for (line, is_in_chain) in lines.iter().zip(in_chains(lines)) {
            layout.add_line(line, is_in_chain, known);
        }
        let stems = std::mem::take(&mut layout.stems);
        layout.end_stems(stems);
        layout
    }

    fn add_line(&mut self, line: &Line<'a>, is_in_chain: bool, known: &Known) {
        if self.take_as_label(line, known) {
            return;
        }
        let mut earlier = std::mem::take(&mut self.stems);
        for &(token, label) in &line.verticals {
            self.add_vertical(&mut earlier, token, label, line.text);
        }
        if !line.picture.is_empty() {
            self.stems.append(&mut earlier);
            if self.add_way_back(line, known).is_none() && !says_no_way_out(line) {
                self.drawn.get_or_insert(line.text);
            }
            return;
        }
        self.has_verticals |= !line.verticals.is_empty();
        let mut row = Vec::new();
        for chain in &line.chains {
            let first = match &chain.first {
                Some(first) => Placed::of(first),
                None => self.source(&mut earlier, line, chain, is_in_chain),
            };
            // A remark that stands far from its state may hang under another, whose vertical line it interrupts.
            if !earlier.is_empty() && chain.first.as_ref().is_some_and(Group::has_distant_remark) {
                self.drawn.get_or_insert(line.text);
            }
            if let Some(wrapped) = self.wrapped.take()
                && chain.first.is_some()
                // In `done →` with another state right below it, nothing follows `done`.
                && wrapped.column != first.column
            {
                self.add_plain_steps(&wrapped.names, &first.names, "", line.text);
            }
            row.extend(add_steps(&mut self.steps, (line, chain), first, known));
            for link in &chain.links {
                if let Some(fork) = link.arrow.fork
                    && let Some(source) = row.iter().find(|placed| placed.arrow == Some(link.column))
                {
                    self.stems.push(Stem::new(link.column + fork, source.names.clone(), line.text));
                }
            }
            if chain.links.last().is_some_and(|link| link.to.is_none()) {
                self.wrapped = row.last().cloned();
            }
        }
        let is_lone = earlier.len() == 1;
        earlier.retain(|stem| !self.arrive(stem, touched(&row, stem.column, is_lone), line.text));
        self.end_stems(earlier);
        if let Some(first) = row.first() {
            self.rows.truncate(self.rows.partition_point(|above| above[0].column < first.column));
            self.rows.push(row);
        }
    }

    /// Takes a line such as `(on timeout)` as the label of the one vertical line that it interrupts.
    fn take_as_label(&mut self, line: &Line<'a>, known: &Known) -> bool {
        let ([stem], [Chain { first: Some(group), .. }]) = (&mut self.stems[..], &line.chains[..]) else {
            return false;
        };
        let name = group.names[0];
        let is_bracketed =
            name.bracket.is_some() && stem.above.iter().all(|above| above.bracket != name.bracket);
        let is_label = (is_bracketed || !(stem.points_down || stem.points_up || stem.has_branched))
            && line.arrows() == 0
            && line.verticals.is_empty()
            && !known.contains(&key(name.text));
        if is_label {
            stem.label = name.text;
        }
        is_label
    }

    fn add_vertical(&mut self, earlier: &mut Vec<Stem<'a>>, token: Token, label: &'a str, line: &'a str) {
        let Some(mut stem) = self.stem_at(earlier, token.column, line) else {
            self.drawn.get_or_insert(line);
            return;
        };
        stem.points_down |= token.kind == Kind::Down;
        stem.points_up |= token.kind == Kind::Up;
        if stem.label.is_empty() {
            stem.label = label;
        }
        self.stems.push(Stem { column: token.column, ..stem });
    }

    /// The stem that comes down in a column, or else a new one from the state above.
    fn stem_at(&self, earlier: &mut Vec<Stem<'a>>, column: usize, line: &'a str) -> Option<Stem<'a>> {
        if let Some(position) = earlier.iter().position(|stem| stem.column.abs_diff(column) <= 1) {
            return Some(earlier.remove(position));
        }
        let above = touched(self.rows.last()?, column, self.stems.is_empty())?.names.clone();
        Some(Stem::new(column, above, line))
    }

    /// Adds the steps of a line such as `└── retry ──┘`, which joins the stems of some states to one that points up.
    fn add_way_back(&mut self, line: &Line<'a>, known: &Known) -> Option<()> {
        let is_horizontal = |token: &Token| token.text.chars().all(|mark| "└┘╰╯┴─-_+".contains(mark));
        let (start, end) = (line.picture.first()?.column, line.picture.last()?.end_column);
        let label = match &line.chains[..] {
            [] => "",
            [Chain { first: Some(group), links, .. }] if links.is_empty() => group.names[0].text,
            _ => return None,
        };
        // A capital letter suggests a state on the way, and not a label.
        let is_state =
            known.contains(&key(label)) || (label.starts_with(char::is_uppercase) && !label.contains(' '));
        if is_state || !line.picture.iter().all(is_horizontal) {
            return None;
        }
        let (mut joined, others): (Vec<Stem>, _) = std::mem::take(&mut self.stems)
            .into_iter()
            .partition(|stem| (start..=end + 1).contains(&(stem.column + 1)));
        self.stems = others;
        if joined.iter().all(|stem| stem.column + SLACK < end) {
            joined.push(self.stem_at(&mut Vec::new(), end - 1, line.text)?);
        }
        let (targets, sources): (Vec<Stem>, Vec<Stem>) = joined.into_iter().partition(|stem| stem.points_up);
        let ([target], [_, ..]) = (&targets[..], &sources[..]) else { return None };
        for source in sources {
            let label = if label.is_empty() { source.label } else { label };
            self.add_plain_steps(&source.above, &target.above, label, line.text);
        }
        Some(())
    }

    /// Adds the steps of a stem that ends at a state of this row, and tells whether it does.
    fn arrive(&mut self, stem: &Stem<'a>, below: Option<&Placed<'a>>, line: &'a str) -> bool {
        // What stands in round brackets below an arrow is a remark, and the line may go on past it.
        let is_remark = |name: &Name| name.bracket == Some('(') && !is_among(name.text, &["none", "end"]);
        let Some(below) = below else { return false };
        if below.names.iter().any(is_remark) {
            return false;
        }
        if stem.points_down {
            self.add_plain_steps(&stem.above, &below.names, stem.label, line);
        }
        if stem.points_up {
            self.add_plain_steps(&below.names, &stem.above, stem.label, line);
        }
        stem.points_down || stem.points_up
    }

    fn add_plain_steps(&mut self, from: &[Name<'a>], to: &[Name<'a>], label: &'a str, line: &'a str) {
        let step =
            |&to| Step { from: from.to_vec(), to, label, remarks: Vec::new(), is_forbidden: false, line };
        self.steps.extend(to.iter().map(step));
    }

    /// A stem that stops short of any state, and had no branch, is part of a drawing.
    fn end_stems(&mut self, stems: Vec<Stem<'a>>) {
        let is_loose = |stem: &Stem| stem.points_down || stem.points_up || !stem.has_branched;
        if let Some(stem) = stems.into_iter().find(is_loose) {
            self.drawn.get_or_insert(stem.line);
        }
    }

    /// The states from which a chain that starts with an arrow goes on, in the place of that arrow.
    fn source(
        &mut self,
        earlier: &mut Vec<Stem<'a>>,
        line: &Line<'a>,
        chain: &Chain<'a>,
        is_in_chain: bool,
    ) -> Placed<'a> {
        let link = &chain.links[0];
        let column = link.column;
        let passing =
            self.stems.iter().rposition(|stem| (stem.column..=stem.column + SLACK).contains(&column));
        let names = if let Some(position) = earlier.iter().position(|stem| stem.column.abs_diff(column) <= 1)
        {
            self.branch_off(earlier.remove(position), line.text)
        } else if let Some(position) = passing
            && !link.arrow.is_branch
        {
            let stem = self.stems.remove(position);
            self.branch_off(stem, line.text)
        } else if !link.arrow.is_branch
            && is_in_chain
            && let Some(last) = self.column_end(chain)
        {
            self.guessed_chain.get_or_insert(line.text);
            last
        } else {
            self.state_above(column, link.arrow.is_branch)
        };
        Placed { names, column, end: column + 1, arrow: Some(column) }
    }

    fn branch_off(&mut self, stem: Stem<'a>, line: &'a str) -> Vec<Name<'a>> {
        if stem.points_up {
            self.drawn.get_or_insert(line);
        }
        let above = stem.above.clone();
        self.stems.push(Stem { has_branched: true, points_down: false, label: "", ..stem });
        above
    }

    /// For a column of arrows under one lone state, the state that the line above ends in. An ending is not
    /// gone on from, so in `→ running`, `→ done`, `→ failed`, the last two both follow `running`.
    fn column_end(&self, chain: &Chain) -> Option<Vec<Name<'a>>> {
        let above = self.rows.last()?;
        let (link, last) = (&chain.links[0], above.last()?);
        if above[0].arrow != Some(link.column) {
            return None;
        }
        let endings = |names: &[Name]| names.first().and_then(|name| ending(name.text));
        let is_choice = match (endings(&last.names), endings(&link.to.as_ref()?.names)) {
            (Some(Ending::Completion), Some(Ending::Refusal | Ending::Failure)) => {
                !is_among(last.names[0].text, &["active", "live", "ready"])
            }
            (Some(Ending::Completion) | None, _) => false,
            (Some(Ending::Refusal | Ending::Failure), _) => true,
        };
        Some(if is_choice { above[0].names.clone() } else { last.names.clone() })
    }

    /// The states that an arrow in this column stands under, or whose arrow it is in line with.
    fn state_above(&self, column: usize, is_branch: bool) -> Vec<Name<'a>> {
        let is_in_line = |placed: &&Placed| placed.arrow.is_some_and(|arrow| arrow.abs_diff(column) <= SLACK);
        for row in self.rows.iter().rev() {
            let under = row.iter().rfind(|placed| placed.column <= column + usize::from(is_branch));
            let is_under_state = is_branch && under.is_some_and(|placed| column < placed.end);
            if !is_under_state && let Some(placed) = row.iter().find(is_in_line) {
                return placed.names.clone();
            }
            let Some(under) = under else { continue };
            // A long chain that goes on at the left margin has only been wrapped.
            let is_wrapped = !is_branch && row.len() > 2 && column < row[0].end;
            return if is_wrapped { row[row.len() - 1].names.clone() } else { under.names.clone() };
        }
        self.rows.last().and_then(|row| row.last()).map(|last| last.names.clone()).unwrap_or_default()
    }
}

/// Whether a line is such as `Revoked ──(terminal)──`, whose shaft has no head because it leads nowhere.
fn says_no_way_out(line: &Line) -> bool {
    line.arrows() == 0
        && line.verticals.is_empty()
        && line.text.contains("terminal")
        && line.picture.iter().all(|token| token.text.starts_with(['─', '-']))
}
