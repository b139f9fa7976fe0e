//! The verbs that tell whether their object is there already, in any of their forms.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a verb does to its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Action {
    /// It is not there before.
    Create,
    /// Its source is there before, and its destination need not be.
    Move,
    /// It is not there afterwards.
    Remove,
    /// It is there before and afterwards.
    Edit,
    /// Code comes to depend on it.
    Use,
    /// It is only looked at.
    Consult,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Tense {
    /// "Add", "to add", "will add", "adding": it has not been done.
    Pending,
    /// "Adds": it says what code does.
    Present,
    /// "Added".
    Past,
}

#[derive(Clone, Copy)]
pub(in crate::claims) struct Verb {
    pub base: &'static str,
    pub action: Action,
    pub tense: Tense,
}

pub(in crate::claims) const MODALS: &[&str] =
    &["will", "would", "should", "shall", "must", "could", "can", "may", "might", "we'll", "i'll", "let's"];

const VERBS: &[(Action, &[&str])] = &[
    (
        Action::Create,
        &[
            "create", "add", "introduce", "write", "generate", "scaffold", "implement", "define", "declare",
            "put", "place", "save", "emit", "produce", "propose", "draft", "expose", "export", "re-export",
            "insert", "append", "register", "make", "store", "output", "suggest", "need", "provide", "build",
        ],
    ),
    (
        Action::Move,
        &[
            "move", "rename", "extract", "split", "copy", "relocate", "migrate", "convert", "port", "merge",
            "consolidate", "factor", "pull", "promote", "replace",
        ],
    ),
    (Action::Remove, &["remove", "delete", "drop", "eliminate", "retire", "supersede", "deprecate"]),
    (
        Action::Edit,
        &[
            "update", "modify", "edit", "change", "fix", "extend", "refactor", "rework", "rewrite",
            "enhance", "adjust", "patch", "switch", "swap", "simplify",
        ],
    ),
    (
        Action::Use,
        &[
            "use", "call", "import", "wrap", "reuse", "mock", "stub", "catch", "handle", "throw", "raise",
            "wire", "invoke", "inject", "apply", "pass", "return",
        ],
    ),
    (Action::Consult, &["see", "read", "follow", "mirror", "match", "depend", "model", "review", "inspect"]),
];

const IRREGULAR_PAST: &[(&str, &str)] =
    &[("write", "wrote"), ("write", "written"), ("rewrite", "rewrote"), ("make", "made"), ("build", "built")];

static FORMS: LazyLock<HashMap<String, Verb>> = LazyLock::new(|| {
    let mut forms = HashMap::new();
    for &(action, bases) in VERBS {
        for &base in bases {
            for (form, tense) in inflections(base) {
                forms.entry(form).or_insert(Verb { base, action, tense });
            }
        }
    }
    forms
});

/// Each spelling rule is applied to each verb. A form that English does not have is never looked up, and does no harm.
fn inflections(base: &str) -> Vec<(String, Tense)> {
    let stem = base.strip_suffix('e').unwrap_or(base);
    let doubled = format!("{base}{}", &base[base.len() - 1..]);
    let with_i = base.strip_suffix('y').map_or(base.to_owned(), |start| format!("{start}i"));
    let mut forms = vec![
        (base.to_owned(), Tense::Pending),
        (format!("{stem}ing"), Tense::Pending),
        (format!("{doubled}ing"), Tense::Pending),
        (format!("{base}s"), Tense::Present),
        (format!("{with_i}es"), Tense::Present),
    ];
    forms.extend([stem, &doubled, &with_i].map(|start| (format!("{start}ed"), Tense::Past)));
    let irregular = IRREGULAR_PAST.iter().filter(|(known, _)| *known == base);
    forms.extend(irregular.map(|(_, past)| ((*past).to_owned(), Tense::Past)));
    forms
}

impl Verb {
    pub(in crate::claims) fn of(word: &str) -> Option<Self> {
        FORMS.get(word).copied()
    }

    pub(in crate::claims) fn is(word: &str, action: Action, tense: Tense) -> bool {
        Self::of(word).is_some_and(|verb| verb.action == action && verb.tense == tense)
    }
}
