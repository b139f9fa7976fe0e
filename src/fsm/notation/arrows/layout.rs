//! Ties the lines of an arrow list together: an arrow with no state before it goes on from one above it.

use super::group::{Known, Name, key};
use super::line::{Chain, Line};
use super::step::{Placed, Step, add_steps};
use super::tokens::{Kind, Token};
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

impl Placed<'_> {
    /// How many columns lie between it and a mark above or below it.
    fn distance(&self, column: usize) -> usize {
        self.column.saturating_sub(column).max((column + 1).saturating_sub(self.end))
    }
}

/// The state that a vertical mark touches. A lone state need not be hit as closely as one of several.
fn touched<'p, 'a>(row: &'p [Placed<'a>], column: usize) -> Option<&'p Placed<'a>> {
    let slack = if row.len() == 1 { 4 * SLACK } else { SLACK };
    row.iter().min_by_key(|placed| placed.distance(column)).filter(|placed| placed.distance(column) <= slack)
}

impl<'a> Layout<'a> {
    pub(super) fn of(lines: &[Line<'a>], known: &Known) -> Self {
        let mut layout = Self::default();
        let has_many_heads = has_many_heads(lines);
        for line in lines {
            if line.has_picture {
                layout.drawn.get_or_insert(line.text);
            }
            layout.add_line(line, has_many_heads, known);
        }
        let stems = std::mem::take(&mut layout.stems);
        layout.end_stems(stems);
        layout
    }

    fn add_line(&mut self, line: &Line<'a>, has_many_heads: bool, known: &Known) {
        if self.take_as_label(line, known) {
            return;
        }
        let mut earlier = std::mem::take(&mut self.stems);
        for &(token, label) in &line.verticals {
            self.add_vertical(&mut earlier, token, label, line.text);
        }
        let mut row = Vec::new();
        for chain in &line.chains {
            let first = match &chain.first {
                Some(first) => Placed::of(first),
                None => self.source(&mut earlier, line, chain, has_many_heads),
            };
            if let Some(wrapped) = self.wrapped.take()
                && chain.first.is_some()
            {
                self.add_plain_steps(&wrapped.names, &first.names, "", line.text);
            }
            row.extend(add_steps(&mut self.steps, (line, chain), first, known));
            if chain.links.last().is_some_and(|link| link.to.is_none()) {
                self.wrapped = row.last().cloned();
            }
        }
        earlier.retain(|stem| !self.arrive(stem, &row, line.text));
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
        let above = touched(self.rows.last()?, column)?.names.clone();
        Some(Stem {
            column,
            above,
            label: "",
            points_down: false,
            points_up: false,
            has_branched: false,
            line,
        })
    }

    /// Adds the steps of a stem that ends at a state of this row, and tells whether it does.
    fn arrive(&mut self, stem: &Stem<'a>, row: &[Placed<'a>], line: &'a str) -> bool {
        let Some(below) = touched(row, stem.column) else { return false };
        if stem.points_down {
            self.add_plain_steps(&stem.above, &below.names, stem.label, line);
        }
        if stem.points_up {
            self.add_plain_steps(&below.names, &stem.above, stem.label, line);
        }
        stem.points_down || stem.points_up
    }

    fn add_plain_steps(&mut self, from: &[Name<'a>], to: &[Name<'a>], label: &'a str, line: &'a str) {
        let step = |&to| Step { from: from.to_vec(), to, label, is_forbidden: false, line };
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
        has_many_heads: bool,
    ) -> Placed<'a> {
        let link = &chain.links[0];
        let column = link.column;
        let passing =
            self.stems.iter().rposition(|stem| (stem.column..=stem.column + SLACK).contains(&column));
        let names = if let Some(position) = earlier.iter().position(|stem| stem.column.abs_diff(column) <= 1)
        {
            self.branch_off(earlier.remove(position), line.text)
        } else if let Some(position) = passing.filter(|_| !link.arrow.is_branch) {
            let stem = self.stems.remove(position);
            self.branch_off(stem, line.text)
        } else if !link.arrow.is_branch
            && !line.is_item
            && !has_many_heads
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
        let [.., head, above] = &self.rows[..] else { return None };
        let (link, last) = (&chain.links[0], above.last()?);
        if head.len() > 1 || above[0].arrow != Some(link.column) {
            return None;
        }
        let endings = |names: &[Name]| names.first().and_then(|name| ending(name.text));
        let is_choice = match (endings(&last.names), endings(&link.to.as_ref()?.names)) {
            (Some(Ending::Completion), Some(Ending::Refusal | Ending::Failure)) => true,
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

/// Whether several states each stand alone above their arrows, which then are the ways out of that state.
fn has_many_heads(lines: &[Line]) -> bool {
    let is_head = |pair: &&[Line]| pair[0].arrows() == 0 && pair[0].chains.len() == 1 && pair[1].continues();
    lines.windows(2).filter(is_head).count() > 1
}
