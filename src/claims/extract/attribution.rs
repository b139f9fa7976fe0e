//! Which place each symbol and each piece of code in a sentence is attributed to, and how clearly.

use std::rc::Rc;

use super::Passage;
use super::context::file_at;
use crate::claims::document::{Form, Sentence, Site};
use crate::claims::mention::{Mention, Symbol};
use crate::claims::reading::Relation;
use crate::claims::statement::{
    Assertion, Attribution, ContentClaim, Naming, Place, Spanned, Statement, Subject, Wording,
};
use crate::util::identifier::{has_several_words, names_in};

/// What a symbol is called.
const NOUNS: &[&str] = &[
    "function", "functions", "method", "methods", "class", "classes", "struct", "enum", "trait", "interface",
    "type", "types", "constant", "constants", "const", "variable", "field", "property", "helper", "helpers",
    "macro", "variant", "hook", "component", "handler", "definition", "declaration", "implementation",
    "call", "export", "script", "test", "symbol", "fn", "signature", "member",
];
const PLACING: &[&str] = &["in", "at", "from", "inside", "within", "on", "of", "around", "near", "by"];
const MARKS: &[&str] = &["(", "[", "|", "-", "—", "–", ":", "@", "→", "->"];
const DEFINING: &[&str] =
    &["defined", "declared", "implemented", "defines", "declares", "define", "declare", "definition"];
const USING: &[&str] = &["called", "used", "invoked", "imported", "calls", "uses", "imports", "invokes"];
/// Between a subject and the place after it, these change nothing: "`open`, which is found in `db.ts`".
const BEING: &[&str] = &[
    "is", "are", "was", "which", "that", "the", ",", ")", "currently", "already", "now", "also", "both",
    "all", "located", "found", "exported", "provided", "set", "lives", "live", "sits", "resides", "starts",
    "begins", "comes", "come", "appears", "exists", "can", "be", "over", "see", "added", "introduced",
    "file", "module", "back",
];
const HAVING: &[&str] = &[
    "exports", "contains", "has", "provides", "implements", "sets", "holds", "exposes", "includes", "s",
    "contain", "hold", "have",
];
/// These say what is at a cited line, and of a whole file only what it does.
const SHOWING: &[&str] = &["is", "reads", "says", "shows", "checks", "returns", "show", "read", "find"];
/// Between a place and the subject after it, these change nothing: "`db.ts` also exports the async `open`".
const FILLING: &[&str] = &[
    "the", "a", "an", "its", "which", "that", ",", "'", "’", ")", "already", "currently", "also", "now",
    "file", "module", "named", "called", "where", "we", "you", "it", "new", "existing", "exported", "public",
    "private", "async", "does", "not", "doesn't",
];
/// How many tokens may stand between a subject and its place.
const MAX_GAP: usize = 9;
/// How many of them may be any words at all, as in "the `open` fast path (`db.ts:40`)".
const MAX_OTHER_WORDS: usize = 3;

/// A subject's place in the same sentence.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub place: usize,
    pub attribution: Attribution,
    relation: Relation,
}

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let sentence = passage.sentence;
    let ties: Vec<(usize, Option<Tie>)> = (0..sentence.len())
        .filter(|&at| sentence.is_code(at))
        .map(|at| (at, tie_of(passage.site(at))))
        .collect();
    let mut statements: Vec<Statement> =
        (0..sentence.len()).filter_map(|at| symbol_after_path(passage, at)).collect();
    for &(at, tie) in &ties {
        let wording = passage.wording(at);
        statements.extend(content(passage, at, tie, &ties, wording));
        if let Mention::Symbol(symbol) = sentence.mention(at)
            && can_stand_alone(symbol, sentence.tokens[at].form)
        {
            let symbol = Spanned { value: symbol.clone(), span: passage.span(at) };
            statements.push(passage.statement(&[at], wording, Assertion::Symbol(symbol)));
        }
    }
    statements
}

/// A member of a type, a function with its parameters, or a name that is no ordinary word can be checked with no file.
fn can_stand_alone(symbol: &Symbol, form: Form) -> bool {
    let has_parameters = symbol.owners.is_empty() && symbol.has_parameters();
    // `gD` is a key, and `config.max_size` may be a setting that no code spells so.
    let is_own_name = !symbol.has_type_arguments
        && symbol.name.len() > 4
        && has_several_words(&symbol.name)
        && (symbol.owners.is_empty() || symbol.arguments.is_some());
    let is_member = symbol.owning_type().is_some_and(|owner| owner.len() > 1);
    let is_function = symbol.owners.is_empty() && symbol.arguments.is_some() && symbol.name.len() > 4;
    (form == Form::Code || symbol.is_scoped) && (has_parameters || is_member || is_own_name || is_function)
}

pub(super) fn subject_at(sentence: &Sentence, at: usize) -> Subject {
    match sentence.mention(at) {
        Mention::Symbol(symbol) => Subject::Symbol(symbol.clone()),
        _ => Subject::Code(sentence.tokens[at].text.to_string()),
    }
}

/// `db.ts::open`.
fn symbol_after_path(passage: &Passage, at: usize) -> Option<Statement> {
    let symbol = passage.sentence.path(at)?.symbol.clone()?;
    let span = passage.span(at);
    let name_start = span.start + passage.document.source[span.clone()].rfind(&symbol.name)?;
    let claim = ContentClaim {
        subject: Spanned {
            span: name_start..name_start + symbol.name.len(),
            value: Subject::Symbol(Rc::new(symbol)),
        },
        relation: Relation::OccursIn,
        place: place_at(passage, at),
        attribution: Attribution::Explicit,
        rivals: Vec::new(),
    };
    Some(passage.statement(&[at], passage.wording(at), Assertion::Content(claim)))
}

/// The place that the mention at a position names: a path, lines, or both.
pub(super) fn place_at(passage: &Passage, at: usize) -> Place {
    let mut place = match passage.sentence.path(at) {
        Some(file) => Place::of(file.clone()),
        None => passage.context.place_at(passage.site(at), passage.sentence.mention(at).lines()),
    };
    if place.lines.is_some() {
        place.description = long_words_around(passage.site(at));
    }
    // In "the test at line 170", the line is of a file that has no name here.
    if place.naming == Naming::Context
        && passage.sentence.has_any_before(at, 3, &["test", "tests", "spec", "caller"])
    {
        place.naming = Naming::Earlier;
    }
    if let Some(lines) = &mut place.lines {
        lines.is_approximate |= passage.sentence.has_any_before(at, 1, &["around", "near", "~"]);
    }
    place
}

fn long_words_around(site: Site) -> Vec<String> {
    const REACH: usize = 14;
    const SHORTEST_WORD: usize = 6;
    let near = site.sentence.tokens.iter().take(site.at + REACH).skip(site.at.saturating_sub(REACH));
    let words = near.filter(|token| token.form == Form::Word && !matches!(token.mention, Mention::Path(_)));
    let names = words.flat_map(|token| names_in(&token.text));
    names.filter(|name| name.len() >= SHORTEST_WORD).map(str::to_owned).collect()
}

/// "`open` and `close` in `a.ts` and `b.ts`" does not say which is where.
fn place_with_alternatives(passage: &Passage, at: usize) -> Place {
    let mut place = place_at(passage, at);
    if place.lines.is_none() {
        place.files.extend(
            (at + 1..=*passage.site(at).series().end())
                .filter_map(|other| passage.sentence.path(other))
                .cloned(),
        );
    }
    place
}

fn content(
    passage: &Passage,
    at: usize,
    tie: Option<Tie>,
    ties: &[(usize, Option<Tie>)],
    wording: Wording,
) -> Option<Statement> {
    let sentence = passage.sentence;
    let subject = Spanned { value: subject_at(sentence, at), span: passage.span(at) };
    let attribution = tie.map_or(Attribution::Topic, |tie| tie.attribution);
    let mut place = match tie {
        Some(tie) => place_with_alternatives(passage, tie.place),
        None => passage.context.place_at(passage.site(at), None),
    };
    // What is only named near a file is no claim about it, unless it is said as a fact and is no ordinary word.
    let is_distinctive = match &subject.value {
        Subject::Symbol(symbol) => {
            symbol.is_distinctive() && (sentence.tokens[at].form == Form::Code || symbol.arguments.is_some())
        }
        _ => place.lines.is_some(),
    };
    let is_fact = matches!(wording, Wording::Presupposed | Wording::Neutral)
        || (place.lines.is_some() && wording.is_asserted());
    if place.files.is_empty() || (attribution < Attribution::Explicit && !is_fact) {
        return None;
    }
    // With words between, a single word counts only if it is called.
    let is_call =
        tie.is_some() && matches!(&subject.value, Subject::Symbol(symbol) if symbol.has_parameters());
    if attribution == Attribution::Topic && !is_distinctive && !is_call {
        return None;
    }
    if attribution < Attribution::Explicit && place.other_files.is_empty() {
        place.other_files = passage.context.place_at(passage.site(at), None).other_files;
    }
    // "Add it after `open` (line 40)" cites where the new code goes, which is past the end of `open`.
    if let Some(lines) = &mut place.lines {
        lines.is_approximate |= sentence.has_any_before(at, 3, &["after", "before", "below", "above"]);
    }
    let is_rival = |&&(other, other_tie): &&(usize, Option<Tie>)| {
        other != at
            && other_tie.is_none_or(|it| {
                Some(it.place) == tie.map(|tie| tie.place) || it.attribution == Attribution::Topic
            })
    };
    let rivals = if place.lines.is_some() {
        ties.iter().filter(is_rival).take(8).map(|&(other, _)| subject_at(sentence, other)).collect()
    } else {
        Vec::new()
    };
    // A file that is only named nearby stays a claim of its own.
    let own_place = tie
        .filter(|_| (attribution == Attribution::Explicit && place.files.len() == 1) || place.lines.is_some())
        .map(|tie| tie.place);
    let relation = tie.map_or(Relation::OccursIn, |tie| tie.relation);
    let claim = ContentClaim { subject, relation, place, attribution, rivals };
    let positions: Vec<usize> = [at].into_iter().chain(own_place).collect();
    Some(passage.statement(&positions, wording, Assertion::Content(claim)))
}

fn is_place(sentence: &Sentence, at: usize) -> bool {
    sentence.path(at).is_some_and(|path| path.symbol.is_none() && !path.is_link_to_page())
        || sentence.has_lines(at)
}

/// The clearest tie of a subject. In "`a.ts` calls `open` in `b.ts`" both are explicit, and the later file has it.
pub(super) fn tie_of(site: Site) -> Option<Tie> {
    let ties = [tie_to_nearest_lines(site), tie_to_place_before(site), tie_to_place_after(site)];
    let mut tie =
        ties.into_iter().flatten().max_by_key(|tie| (tie.attribution, site.sentence.has_lines(tie.place)))?;
    // Outside a code span, a word with an underscore may be anything.
    let is_marked_as_code = site.token().form == Form::Code
        || matches!(&site.token().mention, Mention::Symbol(symbol) if symbol.arguments.is_some() || symbol.is_scoped);
    if !is_marked_as_code {
        tie.attribution = tie.attribution.min(Attribution::Adjacent);
    }
    // One line for a row of names is where they begin.
    let series = site.series();
    if series.clone().filter(|&at| site.sentence.is_code(at)).count() > 2
        && site.sentence.has_lines(tie.place)
    {
        tie.attribution = Attribution::Topic;
    }
    // In "the linter reports `unused` at `db.ts:40`", the name is that of a fault at the line.
    if site.sentence.has_any_before(
        *site.series().start(),
        2,
        &["reports", "reported", "warns", "flags", "triggers", "warning", "lint"],
    ) {
        tie.attribution = Attribution::Topic;
    }
    Some(tie)
}

/// The words between a subject and a place.
struct Gap<'s>(Vec<&'s str>);

impl<'s> Gap<'s> {
    /// None if something else is named between the two, or if they are too far apart.
    fn between(sentence: &'s Sentence, first: usize, last: usize) -> Option<Self> {
        let between = first + 1..last;
        if between.len() > MAX_GAP
            || between.clone().any(|at| sentence.is_named(at) || sentence.word(at) == ";")
        {
            return None;
        }
        Some(Self(between.map(|at| sentence.word(at)).collect()))
    }

    fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(word))
    }

    /// How many of its words are in none of the lists.
    fn count_other_than(&self, lists: &[&[&str]]) -> usize {
        self.0.iter().filter(|word| !lists.iter().any(|list| list.contains(word))).count()
    }

    fn relation(&self) -> Relation {
        if self.has(&["exports", "exported"]) {
            Relation::ExportedFrom
        } else if self.has(DEFINING) || self.has(&["lives", "resides"]) {
            Relation::DefinedIn
        } else if self.has(&["imports", "imported"]) {
            Relation::ImportedIn
        } else if self.has(&["calls", "called", "invokes", "invoked"]) && !self.has(HAVING) {
            Relation::CalledIn
        } else if self.has(USING) {
            Relation::UsedIn
        } else {
            Relation::OccursIn
        }
    }
}

/// "`open` in `db.ts`", "the `open` function, defined at `db.ts:40`", "`open()` (line 40)".
fn tie_to_place_after(site: Site) -> Option<Tie> {
    let sentence = site.sentence;
    let subject = (site.at..=*site.series().end()).take_while(|&at| !is_place(sentence, at)).last()?;
    let place = (subject + 1..sentence.len()).take(MAX_GAP + 1).find(|&at| is_place(sentence, at))?;
    let gap = Gap::between(sentence, subject, place)?;
    let has_lines = sentence.has_lines(place);
    let other_words = gap.count_other_than(&[NOUNS, PLACING, MARKS, BEING, DEFINING, USING]);
    let leads_to_place = gap.0.last().is_none_or(|last| {
        PLACING.contains(last) || MARKS.contains(last) || matches!(*last, "the" | "see" | "file")
    }) || (gap.0 == [","] && sentence.path(place).is_none());
    if other_words > MAX_OTHER_WORDS || !leads_to_place || (gap.0.is_empty() && !has_lines) {
        return None;
    }
    let is_explicit = if other_words > 0 {
        false
    } else if gap.has(&["|"]) {
        is_explicit_in_row(sentence, subject, place)
    } else if gap.has(&["by"]) {
        gap.has(&["exported", "provided", "defined", "declared"])
    } else if gap.has(&["see"]) {
        has_lines
    } else if gap.has(PLACING) {
        // In "`open`, in `db.ts` ..." the place may open the next clause.
        gap.0[0] != "," || gap.has(&["which", "defined", "declared", "found", "located", "at", "exported"])
    } else {
        // After a comma, the lines may start the next part of a list.
        let ends_sentence = sentence.len() <= place + 2;
        gap.has(&["(", "["])
            || (has_lines && !gap.has(&[","]))
            || (ends_sentence && (has_lines || subject == 0))
    };
    let attribution = if is_explicit { Attribution::Explicit } else { Attribution::Adjacent };
    let relation = match gap.relation() {
        // What is "imported from" a file is in it, and another file imports it.
        Relation::ImportedIn if gap.has(&["from"]) => Relation::OccursIn,
        relation if is_explicit => relation,
        _ => Relation::OccursIn,
    };
    Some(Tie { place, attribution, relation })
}

/// "`db.ts` exports `open`", "in `db.ts`, `open` takes a lock", "`db.ts:40` - `open()`".
fn tie_to_place_before(site: Site) -> Option<Tie> {
    let sentence = site.sentence;
    let subject =
        (*site.series().start()..=site.at).rev().take_while(|&at| !is_place(sentence, at)).last()?;
    let place = (0..subject).rev().take(MAX_GAP + 1).find(|&at| is_place(sentence, at))?;
    let gap = Gap::between(sentence, place, subject)?;
    let has_lines = sentence.has_lines(place);
    let other_words = gap.count_other_than(&[NOUNS, MARKS, HAVING, SHOWING, FILLING, DEFINING, USING]);
    if other_words > MAX_OTHER_WORDS || gap.has(&["and", "or", "but", "then", "to"]) {
        return None;
    }
    let opens_with_place = place <= 3
        && matches!(
            sentence.word_skipping_back(place, &["the", "file"]),
            "in" | "at" | "inside" | "within" | "on"
        );
    let has_verb = gap.has(HAVING) || gap.has(DEFINING) || gap.has(USING) || (has_lines && gap.has(SHOWING));
    let end = sentence.skip(site.series().end() + 1, NOUNS);
    let stands_alone = end >= sentence.len() || sentence.is_any(end, &[")", "(", ".", ";", ","]);
    let is_call = matches!(sentence.mention(subject), Mention::Symbol(symbol) if symbol.arguments.is_some());
    let is_explicit = if other_words > 0 {
        false
    } else if gap.has(&["|"]) {
        is_explicit_in_row(sentence, subject, place)
    } else if gap.has(MARKS) {
        (stands_alone && has_lines) || (is_call && (stands_alone || has_lines))
    } else if has_verb {
        // In "the code in `db.ts` calls `open`", the verb is not the file's.
        opens_with_place
            || !PLACING.contains(&sentence.word_before(place, 1))
            || gap.has(&["which", "that", "s", "where"])
    } else {
        opens_with_place || (has_lines && (gap.has(&["where"]) || (gap.0.is_empty() && stands_alone)))
    };
    // What comes some words after a place describes it, and may name anything.
    let otherwise =
        if other_words > 0 || gap.0 == [","] { Attribution::Topic } else { Attribution::Adjacent };
    let attribution = if is_explicit { Attribution::Explicit } else { otherwise };
    Some(Tie { place, attribution, relation: if is_explicit { gap.relation() } else { Relation::OccursIn } })
}

/// Lines further away in the same part of the sentence: "`db.ts:40` - takes a lock and then calls `open`".
fn tie_to_nearest_lines(site: Site) -> Option<Tie> {
    let sentence = site.sentence;
    let in_part = |at: &usize| sentence.word(*at) != ";";
    let is_file_or_lines = |at: &usize| sentence.has_lines(*at) || file_at(sentence, *at).is_some();
    let before = (0..site.at).rev().take_while(in_part).find(is_file_or_lines);
    let after = (site.at..sentence.len()).take_while(in_part).find(is_file_or_lines);
    let place = [before, after].into_iter().flatten().min_by_key(|at| at.abs_diff(site.at))?;
    if sentence.has_lines(place) {
        Some(Tie { place, attribution: Attribution::Topic, relation: Relation::OccursIn })
    } else {
        None
    }
}

/// In a table, the headings must say that one column has the places of the other.
fn is_explicit_in_row(sentence: &Sentence, subject: usize, place: usize) -> bool {
    const PLACE_COLUMNS: &[&str] = &[
        "file", "location", "path", "where", "defined", "source", "module", "at", "citation", "line", "lines",
    ];
    const SUBJECT_COLUMNS: &[&str] = &["name", "symbols", "exports", "api", "code", "what", "item"];
    let is_under = |at: usize, words: &[&str]| {
        sentence.tokens[at].column.as_ref().is_some_and(|column| column.has_any(words))
    };
    if sentence.tokens[place].column.is_none() {
        return sentence.has_lines(place);
    }
    is_under(place, PLACE_COLUMNS) && (is_under(subject, NOUNS) || is_under(subject, SUBJECT_COLUMNS))
}
