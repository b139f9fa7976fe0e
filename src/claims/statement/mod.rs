//! What a document was taken to claim. [`extract`](super::extract) makes these values from the document alone, and
//! [`verify`](super::verify) holds them against the project.

mod commits;
mod dependencies;
mod forge_links;
mod relations;
mod runtime_names;
mod scripts;

use std::ops::Range;
use std::rc::Rc;

pub(super) use commits::*;
pub(super) use dependencies::*;
pub(super) use forge_links::*;
pub(super) use relations::*;
pub(super) use runtime_names::*;
pub(super) use scripts::*;

use super::document::Surroundings;
use super::mention::{LineMention, Number, PathMention, Symbol};
use super::reading::{Relation, Stance};
use super::registry::FileKind;
use super::unit::Unit;
use crate::code::Literal;

pub(super) struct Statement {
    pub assertion: Assertion,
    /// All the words that make it.
    pub span: Range<usize>,
    pub wording: Wording,
    /// Some word of its sentence may put it in another time, another project or doubt.
    pub is_hedged: bool,
    pub surroundings: Surroundings,
    /// The mentions that it speaks for, by their starts. The first is its subject.
    ///
    /// One mention can be read in several ways: `LIMIT` as a constant with a value, or only as a name in a file. The
    /// more specific reading comes first, and once it has an outcome the others of that subject are dropped.
    pub mentions: Vec<usize>,
}

/// How the words around a claim put it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wording {
    /// They report work on it: "I made `a.ts`".
    Reported,
    /// They take it for granted: "Edit `a.ts`", "see `a.ts`".
    Presupposed,
    /// They name it, and say nothing about whether it is there.
    Neutral,
    /// They name it in a task or a list of changes, which has new things and old ones alike.
    WorkItem,
    /// They only suggest it, and may as well say something else. It is listed only if the project bears it out.
    Implied,
    /// They say that it is not so.
    Denied,
    /// They name it as old, wrong or to be removed, without saying that it is gone.
    Dismissed,
    Proposed,
    Example,
    Guessed,
}

impl Wording {
    pub(super) fn stance(self) -> Stance {
        match self {
            Self::Reported | Self::Presupposed | Self::Neutral | Self::WorkItem | Self::Implied => {
                Stance::Asserted
            }
            Self::Denied => Stance::Denied,
            Self::Dismissed => Stance::Dismissed,
            Self::Proposed => Stance::Proposed,
            Self::Example => Stance::Example,
            Self::Guessed => Stance::Guessed,
        }
    }

    pub(super) fn is_asserted(self) -> bool {
        self.stance() == Stance::Asserted
    }
}

pub(super) enum Assertion {
    /// A file or a folder is there, with the lines that are cited for it.
    Path(PathClaim),
    /// A file that is named elsewhere has these lines.
    Lines(Place),
    Anchor(AnchorClaim),
    Content(ContentClaim),
    /// A symbol that is given with no file: `Color::Teal`, or a function with its parameters.
    Symbol(Spanned<Rc<Symbol>>),
    Value(ValueClaim),
    Length(LengthClaim),
    Count(CountClaim),
    Name(NameClaim),
    /// None if the front matter that lists the inputs cannot be read.
    Input(Option<InputClaim>),
    Script(ScriptClaim),
    Dependency(DependencyClaim),
    RuntimeName(RuntimeNameClaim),
    Commit(CommitClaim),
    Relation(RelationClaim),
    ForgeLink(ForgeLinkClaim),
}

/// A value, and where the document has it.
#[derive(Clone)]
pub(super) struct Spanned<T> {
    pub value: T,
    pub span: Range<usize>,
}

pub(super) struct PathClaim {
    pub mention: Rc<PathMention>,
    /// Other paths that the same words may stand for: with the words before it, since a name can have spaces, or
    /// without the top of its tree, which is often the project's own name.
    pub other_spellings: Vec<PathMention>,
    /// Files that its lines may be of instead, as when a heading names a part of the file that is being edited.
    pub other_files: Vec<Rc<PathMention>>,
    /// The words speak to the reader, as in "your site's `main.css`".
    pub addresses_reader: bool,
}

impl PathClaim {
    pub(super) fn of(mention: PathMention) -> Self {
        Self {
            mention: mention.into(),
            other_spellings: Vec::new(),
            other_files: Vec::new(),
            addresses_reader: false,
        }
    }
}

pub(super) struct AnchorClaim {
    /// None for the document itself.
    pub page: Option<Rc<PathMention>>,
    pub name: Spanned<String>,
}

/// Where something is said to be.
#[derive(Clone)]
pub(super) struct Place {
    /// The file that is meant, or a few of which one is. Empty if the document names none.
    pub files: Vec<Rc<PathMention>>,
    /// Further files that are named nearby. A claim is not refuted if it is true of one of them.
    pub other_files: Vec<Rc<PathMention>>,
    pub lines: Option<LineMention>,
    pub naming: Naming,
    /// The longer words around the lines, which tell what is on them.
    pub description: Vec<String>,
}

impl Place {
    /// A file, with the lines that are written with it.
    pub(super) fn of(file: Rc<PathMention>) -> Self {
        Self {
            lines: file.lines.clone(),
            files: vec![file],
            other_files: Vec::new(),
            naming: Naming::Direct,
            description: Vec::new(),
        }
    }
}

/// How the words tell which file a place is in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Naming {
    /// The file is written with the place: `db.ts:40`.
    #[default]
    Direct,
    /// The sentence, a parent item, the row, a "**File**:" line or a heading names it.
    Context,
    /// The file is a guess: it was merely named earlier, or the words point to another, as "the test at line 9" does.
    Earlier,
}

/// A symbol, code or words are in a file, perhaps at certain lines.
pub(super) struct ContentClaim {
    pub subject: Spanned<Subject>,
    /// One of `OccursIn`, `DefinedIn`, `ExportedFrom`, `ImportedIn`, `CalledIn` and `UsedIn`.
    pub relation: Relation,
    pub place: Place,
    pub attribution: Attribution,
    /// What else is named for the same lines. The citation may be meant for one of those.
    pub rivals: Vec<Subject>,
}

#[derive(Clone)]
pub(super) enum Subject {
    Symbol(Rc<Symbol>),
    /// A code span.
    Code(String),
    /// The text of a code block, and its language if one is given.
    Block {
        code: String,
        language: String,
    },
    /// Words in quotation marks.
    Quotation(String),
}

/// How clearly the words put a subject at a place, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Attribution {
    /// The place is what the sentence, the item or the section is about.
    Topic,
    /// The two stand side by side: "the `open` helper (`db.ts:40`)", "`db.ts:40` - `open` takes a lock".
    Adjacent,
    /// The words say that it is there: "`open` in `db.ts`", "`db.ts` defines `open`".
    Explicit,
}

pub(super) struct ValueClaim {
    pub constant: Spanned<Symbol>,
    pub value: Spanned<Literal>,
    pub unit: Option<Unit>,
    /// "`LIMIT` (71)" may as well give its line.
    pub is_in_brackets: bool,
    /// The files that the sentence or its context names, and the lines that are cited for the constant.
    pub place: Place,
}

/// A number, with the words that loosen it taken in: "about 180", "over 100".
pub(super) type Quantity = Spanned<Number>;

pub(super) struct LengthClaim {
    /// A path, or the name of a skill, an agent or a command.
    pub file: Spanned<String>,
    pub is_path: bool,
    pub lines: Quantity,
    /// "Lines of code" leave out blank lines and comments.
    pub is_of_code: bool,
    pub scope: LengthScope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LengthScope {
    WholeFile,
    /// It may be the size of a function or of a change.
    Part,
    SeveralFiles,
}

pub(super) struct CountClaim {
    /// None for skills that are counted in the whole project.
    pub folder: Option<Rc<PathMention>>,
    pub count: Quantity,
    /// The word between the number and the noun, such as "python". It may be empty.
    pub sort: String,
    pub noun: Spanned<String>,
    /// The words say that these are all that it has.
    pub is_total: bool,
}

pub(super) struct NameClaim {
    /// With its `/` or its plugin's name, if it is written so.
    pub name: Spanned<String>,
    /// None if only a pattern in the settings makes it a name.
    pub kind: Option<FileKind>,
    /// It is set off as a name: by code marks, quotation marks, bold type or a slash.
    pub is_marked: bool,
    /// It is a command of an agent's host, and not a program.
    pub is_slash_command: bool,
}

pub(super) struct InputClaim {
    pub path: Spanned<String>,
    pub digest: Spanned<String>,
}
