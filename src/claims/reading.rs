//! What a claim's words were taken to say, as a report shows it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::mention::{LineMention, PathMention, written_ranges};
use super::statement::{Assertion, LinkedPart, Place, Spanned, Statement, Subject};
use crate::code::Lines;
use crate::source::{Location, Source};
use crate::util::wording::quoted;

const MAX_PART_CHARS: usize = 200;

/// What a claim's words were taken to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimReading"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reading {
    /// The path, symbol, code, quotation or name that it is about.
    pub subject: Part,
    /// What is said of the subject.
    pub relation: Relation,
    /// The file or folder that the subject is said to be in. It may be named far from the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Part"))]
    pub place: Option<Part>,
    /// The lines that are cited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Part"))]
    pub lines: Option<Part>,
    /// The value, the length, the count or the digest that is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Part"))]
    pub expected: Option<Part>,
    /// Whether the document says that it is so.
    pub stance: Stance,
}

/// One part of a claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimPart"))]
#[non_exhaustive]
pub struct Part {
    /// What it was read as.
    pub text: String,
    /// Where the document has it.
    pub location: Location,
}

/// What a claim says of its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimRelation"))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Relation {
    Exists,
    HasLines,
    OccursIn,
    DefinedIn,
    UsedIn,
    HasValue,
    HasLength,
    HasCount,
    HasDigest,
    HasVersion,
    ExportedFrom,
    ImportedIn,
    CalledIn,
    Calls,
    Imports,
    Extends,
    Implements,
    HasMember,
    HasMemberCount,
    HasParameter,
    HasType,
    HasDefault,
    HasTests,
    OnlyUsedIn,
    IsUnused,
}

/// Whether a document says that something is so. Only what is asserted or guessed can be confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ClaimStance"))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Stance {
    Asserted,
    Denied,
    Dismissed,
    Proposed,
    Example,
    Guessed,
}

impl Reading {
    /// None for a statement that has no parts.
    pub(super) fn of(statement: &Statement, source: &Source) -> Option<Self> {
        let parts = Parts(source);
        let reading = |subject, relation| Self {
            subject,
            relation,
            place: None,
            lines: None,
            expected: None,
            stance: statement.wording.stance(),
        };
        let at_place = |place: &Place, reading: Self| Self {
            place: place.files.first().map(|file| parts.path(file)),
            lines: place.lines.as_ref().map(|lines| parts.lines(lines, &statement.span)),
            ..reading
        };
        let with_expected = |span, reading: Self| Self { expected: Some(parts.as_written(span)), ..reading };
        Some(match &statement.assertion {
            Assertion::Path(claim) => match &claim.mention.lines {
                None => reading(parts.path(&claim.mention), Relation::Exists),
                Some(lines) => Self {
                    lines: Some(parts.lines(lines, &statement.span)),
                    ..reading(parts.path(&claim.mention), Relation::HasLines)
                },
            },
            Assertion::Lines(place) => Self {
                place: None,
                ..at_place(place, reading(parts.path(place.files.first()?), Relation::HasLines))
            },
            Assertion::Anchor(claim) => Self {
                place: claim.page.as_ref().map(|page| parts.path(page)),
                ..reading(
                    parts.new_part(&format!("#{}", claim.name.value), &claim.name.span),
                    Relation::Exists,
                )
            },
            Assertion::Content(claim) => {
                let subject = match &claim.subject.value {
                    Subject::Symbol(_) => parts.as_written(&claim.subject.span),
                    Subject::Code(text) | Subject::Block { code: text, .. } | Subject::Quotation(text) => {
                        parts.new_part(text, &claim.subject.span)
                    }
                };
                at_place(&claim.place, reading(subject, claim.relation))
            }
            Assertion::Symbol(symbol) => reading(parts.as_written(&symbol.span), Relation::Exists),
            Assertion::Value(claim) => {
                let subject = parts.new_part(&claim.constant.value.name, &claim.constant.span);
                let value = with_expected(&claim.value.span, reading(subject, Relation::HasValue));
                // Without lines, the files nearby only tell where to look first.
                if claim.place.lines.is_some() { at_place(&claim.place, value) } else { value }
            }
            Assertion::Length(claim) => {
                let subject = parts.new_part(&claim.file.value, &claim.file.span);
                with_expected(&claim.lines.span, reading(subject, Relation::HasLength))
            }
            Assertion::Count(claim) => {
                let subject =
                    parts.new_part(format!("{} {}", claim.sort, claim.noun.value).trim(), &claim.noun.span);
                let place = claim.folder.as_ref().map(|folder| parts.path(folder));
                with_expected(&claim.count.span, Self { place, ..reading(subject, Relation::HasCount) })
            }
            Assertion::Name(claim) => {
                reading(parts.new_part(&claim.name.value, &claim.name.span), Relation::Exists)
            }
            Assertion::Input(Some(claim)) => {
                let subject = parts.new_part(&claim.path.value, &claim.path.span);
                with_expected(&claim.digest.span, reading(subject, Relation::HasDigest))
            }
            Assertion::Input(None) => return None,
            Assertion::Relation(claim) => {
                // Arguments are no part of this claim, so a symbol is given by its name alone.
                let expected = match claim.predicate.object() {
                    Some(object) => Some(parts.new_part(&object.value.name, &object.span)),
                    None => claim.predicate.span().map(|span| parts.as_written(span)),
                };
                let subject = parts.new_part(claim.subject.value.name(), &claim.subject.span);
                Self { expected, ..reading(subject, claim.predicate.relation()) }
            }
            Assertion::Script(claim) => reading(parts.name(&claim.name), Relation::Exists),
            Assertion::Dependency(claim) => match &claim.version {
                None => reading(parts.name(&claim.name), Relation::Exists),
                Some(version) => {
                    with_expected(&version.span, reading(parts.name(&claim.name), Relation::HasVersion))
                }
            },
            Assertion::RuntimeName(claim) => Self {
                place: claim.file.as_ref().map(|file| parts.path(file)),
                ..reading(parts.name(&claim.name), Relation::Exists)
            },
            Assertion::Commit(claim) => reading(parts.name(&claim.hash), Relation::Exists),
            Assertion::ForgeLink(claim) => {
                let part = |text: &str| parts.new_part(text, &statement.span);
                let file = part(if claim.file.path.is_empty() { "." } else { &claim.file.path });
                match &claim.part {
                    LinkedPart::Whole => reading(file, Relation::Exists),
                    LinkedPart::Lines(ranges) => Self {
                        lines: Some(part(&listed_ranges(ranges))),
                        ..reading(file, Relation::HasLines)
                    },
                    LinkedPart::Anchor => Self {
                        place: Some(file),
                        ..reading(part(&format!("#{}", claim.file.fragment)), Relation::Exists)
                    },
                }
            }
        })
    }

    /// The claim as a clause, such as "`open` is defined in `db.ts` at line 40".
    pub(super) fn in_words(&self) -> String {
        let text = |part: &Option<Part>| part.as_ref().map_or(String::new(), |part| part.text.clone());
        let subject = quoted(&self.subject.text.split_whitespace().collect::<Vec<_>>().join(" "));
        let (lines, expected) = (text(&self.lines), quoted(&text(&self.expected)));
        let mut words = match self.relation {
            Relation::Exists => format!("{subject} exists"),
            Relation::HasLines => format!("{subject} reaches {lines}"),
            Relation::OccursIn => format!("{subject} occurs"),
            Relation::DefinedIn => format!("{subject} is defined"),
            Relation::UsedIn => format!("{subject} is used"),
            Relation::HasValue => format!("{subject} is set to {expected}"),
            Relation::HasLength => format!("{subject} is {expected} lines long"),
            Relation::HasCount => format!("there are {expected} {subject}"),
            Relation::HasDigest => format!("{subject} has the digest {expected}"),
            Relation::HasVersion => format!("{subject} has the version {expected}"),
            Relation::ExportedFrom => format!("{subject} is exported"),
            Relation::ImportedIn => format!("{subject} is imported"),
            Relation::CalledIn => format!("{subject} is called"),
            Relation::Calls => format!("{subject} calls {expected}"),
            Relation::Imports => format!("{subject} imports {expected}"),
            Relation::Extends => format!("{subject} extends {expected}"),
            Relation::Implements => format!("{subject} implements {expected}"),
            Relation::HasMember => format!("{subject} has the member {expected}"),
            Relation::HasMemberCount => format!("{subject} has {expected} members"),
            Relation::HasParameter => format!("{subject} takes {expected}"),
            Relation::HasType => format!("{subject} has the type {expected}"),
            Relation::HasDefault => format!("{subject} defaults to {expected}"),
            Relation::HasTests => format!("{subject} has {expected} tests"),
            Relation::OnlyUsedIn => format!("{subject} is used only in {expected}"),
            Relation::IsUnused => format!("{subject} is unused"),
        };
        if let Some(place) = &self.place {
            words += &format!(" in {}", quoted(&place.text));
        }
        if self.lines.is_some() && self.relation != Relation::HasLines {
            words += &format!(" at {lines}");
        }
        match self.stance {
            Stance::Asserted => words,
            Stance::Denied => format!("it is not so that {words}"),
            Stance::Dismissed => format!("{words} (named as old or wrong)"),
            Stance::Proposed => format!("{words} (proposed)"),
            Stance::Example => format!("{words} (an example)"),
            Stance::Guessed => format!("{words} (a guess)"),
        }
    }
}

fn listed_ranges(ranges: &[Lines]) -> String {
    ranges.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// Makes the parts of claims in one document.
struct Parts<'s>(&'s Source);

impl Parts<'_> {
    fn new_part(&self, text: &str, span: &Range<usize>) -> Part {
        Part {
            text: text.chars().take(MAX_PART_CHARS).collect(),
            location: self.0.locate(span.clone().into()),
        }
    }

    fn as_written(&self, span: &Range<usize>) -> Part {
        self.new_part(self.0.readable()[span.clone()].trim_matches(['`', ' ']), span)
    }

    fn name(&self, name: &Spanned<String>) -> Part {
        self.new_part(&name.value, &name.span)
    }

    fn path(&self, mention: &PathMention) -> Part {
        self.new_part(&mention.path, &mention.span)
    }

    /// `claim` is the place to give if it is not known where the numbers are written.
    fn lines(&self, lines: &LineMention, claim: &Range<usize>) -> Part {
        let written = written_ranges(self.0.readable(), &lines.written);
        let numbers = || written.iter().take(lines.ranges.len());
        let start = numbers().map(|range| range.first.start).min();
        let end = numbers().map(|range| range.last.as_ref().unwrap_or(&range.first).end).max();
        let span = start.zip(end).map_or(claim.clone(), |(start, end)| start..end);
        self.new_part(&listed_ranges(&lines.ranges), &span)
    }
}
