//! What the kinds of claim share: the outcome of one, the exemptions, and the list of them all.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::details::ClaimKind;
use super::document::{Document, Sentence};
use super::exempt::{MentionSite, absence, example, guess, intent};
use super::facts::{Pending, ProjectFacts};
use super::mention::Mention;
use super::reason::ReasonCode;
use super::search::Search;
use crate::code::{CodeFile, Lines};
use crate::report::{Code, DraftFix, Finding};
use crate::workspace::join;

pub(super) enum Outcome {
    Confirmed,
    /// Confirmed, with a warning.
    Warning(&'static Code, Finding, Vec<DraftFix>),
    Refuted(&'static Code, Finding, Vec<DraftFix>),
    Unchecked(ReasonCode),
}

/// None if, now that the workspace is known, it is no claim at all.
pub(super) type Judged = Result<Option<Outcome>, Pending>;

pub(super) fn refuted(code: &'static Code, message: String, help: impl Into<String>) -> Outcome {
    Outcome::Refuted(code, Finding::new(code, message, help), Vec::new())
}

impl Outcome {
    pub(super) fn with(self, key: &str, fact: impl Into<serde_json::Value>) -> Self {
        match self {
            Self::Refuted(code, finding, fixes) => Self::Refuted(code, finding.with(key, fact), fixes),
            other => other,
        }
    }

    pub(super) fn with_fix(mut self, fix: Option<DraftFix>) -> Self {
        if let (Self::Refuted(_, _, fixes) | Self::Warning(_, _, fixes), Some(fix)) = (&mut self, fix) {
            fixes.push(fix);
        }
        self
    }

    /// A claim about several files is refuted only if it is false of all.
    pub(super) fn best(all: impl Iterator<Item = Self>) -> Option<Self> {
        all.min_by_key(|outcome| match outcome {
            Self::Confirmed => 0,
            Self::Warning(..) => 1,
            Self::Unchecked(_) => 2,
            Self::Refuted(_, finding, _) => 4 - u8::from(finding.evidence.contains_key("line")),
        })
    }
}

pub(super) struct Judge<'a> {
    pub facts: &'a ProjectFacts<'a>,
    pub search: Search<'a>,
    pub document: &'a Document<'a>,
    pub claims: Vec<(ClaimKind, Range<usize>, Outcome)>,
    /// The lines that are cited, by where the document does so.
    pub cited: BTreeMap<usize, Vec<(Rc<CodeFile<'a>>, Lines)>>,
    /// The positions in `claims` of the citations, by where the document names their place.
    pub citations: BTreeMap<usize, Vec<usize>>,
    /// Fixes for ranges past the end of a file, by where the document names the place. The code block below a place
    /// shows what the range should be, and the claim about its lines reports it.
    pub range_fixes: HashMap<usize, DraftFix>,
    /// The tokens that a claim has taken, by their starts.
    taken: HashSet<usize>,
    /// The paths and names that the document says are to be made, and the ends and the folders of those paths.
    pub planned: HashSet<String>,
    planned_folders: HashSet<String>,
    pub is_among_guesses: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(facts: &'a ProjectFacts<'a>, document: &'a Document<'a>) -> Self {
        let tokens = || document.sentences.iter().flat_map(|sentence| &sentence.tokens);
        let paths = tokens().flat_map(|token| match &token.mention {
            Mention::Path(path) => {
                Some(facts.resolve(&path.path)).filter(|found| found.len() <= 3).unwrap_or_default()
            }
            _ => Vec::new(),
        });
        let code = tokens().filter(|token| {
            matches!(token.mention, Mention::Symbol(_) | Mention::Snippet | Mention::Path(_))
        });
        let names = code.flat_map(|token| {
            token.text.split(|character| !crate::util::identifier::is_name_character(character))
        });
        let search = Search::new(facts, paths, names);
        let (taken, planned, planned_folders) = Default::default();
        let mut judge = Self {
            facts,
            search,
            document,
            claims: Vec::new(),
            cited: BTreeMap::new(),
            citations: BTreeMap::new(),
            range_fixes: HashMap::new(),
            taken,
            planned,
            planned_folders,
            is_among_guesses: false,
        };
        for sentence in &document.sentences {
            for (at, token) in sentence.tokens.iter().enumerate() {
                match &token.mention {
                    Mention::Path(path)
                        if facts.resolve(&path.path).is_empty()
                            && intent::is_intended(MentionSite { sentence, at }) =>
                    {
                        judge.plan_path(&path.path)
                    }
                    Mention::Symbol(symbol) if intent::is_intended(MentionSite { sentence, at }) => {
                        _ = judge.planned.insert(symbol.name.clone())
                    }
                    Mention::Snippet if intent::is_intended(MentionSite { sentence, at }) => {
                        _ = judge.planned.insert(token.text.trim_start_matches('/').to_owned())
                    }
                    _ => {}
                }
            }
        }
        judge
    }

    pub(super) fn plan_path(&mut self, path: &str) {
        let plain = join("", path.trim_start_matches(['@', '/']));
        let slashes = || plain.match_indices('/').map(|(at, _)| at).take(crate::limits::MAX_NESTING);
        self.planned.extend(
            slashes().flat_map(|at| [&plain[..at], &plain[at + 1..]]).chain([&*plain]).map(str::to_owned),
        );
        self.planned_folders.extend(crate::code::extension(&plain).is_empty().then_some(plain));
    }

    pub(super) fn is_planned_path(&self, path: &str) -> bool {
        let plain = join("", path.trim_start_matches(['@', '/']));
        self.planned.contains(&plain)
            || plain.match_indices('/').any(|(end, _)| self.planned_folders.contains(&plain[..end]))
    }

    pub(super) fn is_taken(&self, sentence: &Sentence, at: usize) -> bool {
        sentence.tokens.get(at).is_none_or(|token| self.taken.contains(&token.span.start))
    }

    /// Lets a further claim take a token.
    pub(super) fn release(&mut self, sentence: &Sentence, at: usize) {
        self.taken.remove(&sentence.tokens[at].span.start);
    }

    /// Why the mention at a site may name what is not there.
    pub(super) fn excuse(&self, site: MentionSite) -> Option<ReasonCode> {
        let token = &site.sentence.tokens[site.at];
        let (is_planned, cites) = match &token.mention {
            Mention::Path(path) => (
                self.is_planned_path(&path.path) || self.planned.contains(path.path.trim_start_matches('/')),
                !path.lines.is_empty(),
            ),
            Mention::Symbol(symbol) => (self.planned.contains(&symbol.name), false),
            _ => (self.planned.contains(token.text.trim_start_matches('/')), false),
        };
        let excuses = [
            (is_planned || intent::is_intended(site), ReasonCode::Planned),
            (absence::is_absent(site), ReasonCode::SaidAbsent),
            (example::is_example(site) && (!cites || site.sentence.has(&["e.g"])), ReasonCode::Example),
        ];
        excuses.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    /// Notes that the claim which is listed next is a citation of the place that starts at a byte.
    pub(super) fn note_citation(&mut self, place: usize, judged: &Judged) {
        if matches!(judged, Ok(Some(_))) {
            self.citations.entry(place).or_default().push(self.claims.len());
        }
    }

    /// Lists the claim that the tokens at these positions make, and takes them.
    pub(super) fn add(&mut self, kind: ClaimKind, sentence: &Sentence, positions: &[usize], judged: Judged) {
        let spans = || positions.iter().map(|&at| &sentence.tokens[at].span);
        let span = spans().map(|span| span.start).min().unwrap_or(0)
            ..spans().map(|span| span.end).max().unwrap_or(0);
        if !matches!(judged, Ok(None)) {
            self.taken.extend(spans().map(|span| span.start));
        }
        let is_guess =
            || self.is_among_guesses || guess::is_guess(MentionSite { sentence, at: positions[0] });
        let judged = match judged {
            Ok(Some(Outcome::Refuted(..) | Outcome::Warning(..))) if is_guess() => {
                Ok(Some(Outcome::Unchecked(ReasonCode::Guess)))
            }
            other => other,
        };
        self.list(kind, span, judged);
    }

    pub(super) fn list(&mut self, kind: ClaimKind, span: Range<usize>, judged: Judged) {
        let outcome = judged.unwrap_or(Some(Outcome::Unchecked(ReasonCode::FileNotRead)));
        self.claims.extend(outcome.map(|outcome| (kind, span, outcome)));
    }
}

/// An outcome that stands unless it is a refutation for which there is an excuse.
pub(super) fn unless(outcome: Outcome, excuse: impl FnOnce() -> Option<ReasonCode>) -> Outcome {
    match outcome {
        Outcome::Refuted(..) | Outcome::Warning(..) => excuse().map_or(outcome, Outcome::Unchecked),
        other => other,
    }
}
