//! What the sentence itself says is not there: removed, missing, renamed away, or never made.

use super::{MentionSite, THINGS};
use crate::claims::document::{Label, LabelKind};

const TAKING_AWAY: &[&str] = &[
    "remove", "removes", "removed", "removing", "removal", "delete", "deletes", "deleted", "deleting",
    "deletion", "drop", "drops", "dropped", "dropping", "eliminate", "eliminated", "retired", "missing",
    "no", "lacks", "lack", "lacking", "without", "nonexistent", "non-existent", "old", "former", "formerly",
    "previously", "obsolete", "legacy", "neither", "not", "never", "replaced", "replaces", "renamed",
    "moved", "merged", "superseded", "supersedes", "was", "instead", "rather", "invented", "rid", "original",
];
const GONE: &[&str] = &[
    "removed", "deleted", "missing", "gone", "absent", "dropped", "renamed", "moved", "replaced", "merged",
    "retired", "obsolete", "superseded", "nonexistent", "non-existent", "eliminated", "invented", "folded",
    "inlined", "split",
];

fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "no" | "never" | "nor" | "neither" | "cannot" | "nowhere") || word.ends_with("n't")
}

pub(in crate::claims) fn is_absent(site: MentionSite) -> bool {
    is_said_before(site)
        || is_said_after(site)
        || is_sought_in_vain(site)
        || site.labels().take(3).any(|label| announces(label, site))
        || (!site.is_path() && is_denied(site))
}

/// "Remove the unused `a.ts`", but not "Remove the check from `a.ts`" or "Missing values in `a.ts`".
fn is_said_before(site: MentionSite) -> bool {
    let sentence = site.sentence;
    for at in site.preceding().take(7) {
        let (word, earlier) = (sentence.word(at), sentence.before(at, 1));
        let is_denial = matches!(
            word,
            "have" | "has" | "find" | "contain" | "include" | "exist" | "ship" | "such" | "use"
        ) && (1..=2).any(|back| is_negation(sentence.before(at, back)));
        let is_origin = word == "from"
            && (1..=6).any(|back| {
                matches!(sentence.before(at, back), "renamed" | "moved" | "migrated" | "converted" | "ported")
            });
        let is_adjacent = site.list().0 - at <= 2;
        match word {
            _ if is_denial || is_origin || (earlier == "used" && word == "to") => return true,
            "of" | "than" if TAKING_AWAY.contains(&earlier) => return true,
            "in" | "at" if matches!(earlier, "formerly" | "previously" | "was" | "lived") => return true,
            "not" | "never" | "was" | "no" | "old" | "legacy" | "missing"
                if !is_adjacent
                    && sentence.word(at + 1) != "longer"
                    && !matches!(sentence.word(at + 2), "at" | "named" | "called") => {}
            _ if TAKING_AWAY.contains(&word) => return true,
            "(" if (2..=6).any(|back| {
                is_negation(sentence.before(at, back))
                    && matches!(sentence.before(at, back - 1), "use" | "have" | "ship" | "require")
            }) =>
            {
                return true;
            }
            "at" if matches!(earlier, "file" | "folder" | "directory") => {}
            "in" | "from" | "to" | "of" | "at" | "by" | "with" | "into" | "for" | "on" | "see" | "inside"
            | "under" | "(" | "," | "use" | "and" => return false,
            _ => {}
        }
    }
    false
}

/// "`a.ts` was removed", "`a.ts` (deleted)", "`a.ts` does not exist", but not "`a.ts` is missing a test".
fn is_said_after(site: MentionSite) -> bool {
    let sentence = site.sentence;
    // In "`open` in `a.ts` was removed" it is the symbol that is gone.
    let is_subject = !site.is_path()
        || !matches!(sentence.before(site.list().0, 1), "in" | "from" | "of")
        || matches!(sentence.word(site.list().1 + 1), "(" | "," | "which");
    let positions = site.following().take(24).take_while(|&at| !site.is_path() || !site.is_mention(at));
    // In "`a.ts`, which the ticket names, is gone", what is said of it starts after the aside.
    let after_aside = |at: usize| {
        let (end, has_aside) = (site.list().1, matches!(sentence.word(site.list().1 + 1), "," | "("));
        (end + 2..at).find(|&at| has_aside && matches!(sentence.word(at), "," | ")")).unwrap_or(end)
    };
    is_subject
        && positions.into_iter().any(|at| {
            let helper = sentence.word(sentence.skip_back(
                at,
                &[
                    "since", "now", "already", "also", "all", "both", "long", "recently", "later", "then",
                    "entirely", "completely", "still", "currently",
                ],
            ));
            let is_stated =
                matches!(helper, "is" | "are" | "was" | "were" | "been" | "be" | "got" | "gets" | "went");
            let is_marked = matches!(helper, "(" | "[" | "-" | "—" | "–" | ":" | "|" | "," | "#" | "❌" | "")
                && matches!(sentence.word(at + 1), "" | ")" | "]" | "." | "," | "|" | "in" | "to" | "by")
                && !site.is_mention(at + 1);
            let has_object = sentence.word(at) == "missing"
                && (site.is_mention(at + 1)
                    || !matches!(
                        sentence.word(at + 1),
                        "" | "."
                            | ","
                            | ";"
                            | ")"
                            | "from"
                            | "in"
                            | "and"
                            | "so"
                            | "entirely"
                            | "|"
                            | ":"
                            | "—"
                            | "-"
                            | "("
                            | "on"
                    ));
            let is_negated = (1..=3).any(|back| is_negation(sentence.before(at, back)));
            let is_near = at - after_aside(at) <= 8
                && !(after_aside(at)..at)
                    .any(|at| matches!(sentence.word(at), "that" | "when" | "if" | "whether" | "where"));
            match sentence.word(at) {
                "exist" | "exists" | "existed" | "found" | "present" | "there" | "created" | "written"
                | "committed" | "implemented" | "needed" | "available" | "real" => is_negated && is_near,
                "used" => sentence.word(at + 1) == "to" && helper != "is" && helper != "are",
                word => GONE.contains(&word) && (is_stated || is_marked) && !has_object && is_near,
            }
        })
}

/// "I looked for `a.ts` but couldn't find it".
fn is_sought_in_vain(site: MentionSite) -> bool {
    let sentence = site.sentence;
    let is_sought = site.preceding().take(5).any(|at| {
        matches!(
            sentence.word(at),
            "looked" | "searched" | "grepped" | "expected" | "tried" | "mentions" | "references"
        )
    });
    let is_in_vain = |at: usize| {
        let is_denied = matches!(sentence.word(at), "find" | "locate" | "see" | "there" | "exist" | "exists")
            && (1..=2).any(|back| is_negation(sentence.before(at, back)));
        is_denied || sentence.says(at, "found nothing") || sentence.says(at, "no such")
    };
    is_sought && (site.list().1 + 1..sentence.tokens.len()).take(10).any(is_in_vain)
}

/// A symbol in a clause that denies anything: "`a.ts` does not export `open`".
fn is_denied(site: MentionSite) -> bool {
    let sentence = site.sentence;
    site.preceding().take(10).any(|at| {
        is_negation(sentence.word(at))
            || matches!(sentence.word(at), "missing" | "lacks" | "without" | "needs")
    }) || site.following().take(3).any(|at| {
        is_negation(sentence.word(at))
            && site
                .following()
                .take(6)
                .any(|at| matches!(sentence.word(at), "in" | "defined" | "exported" | "declared"))
    })
}

/// "Removed files", "Deleted:", a column "Old path", but not "Missing validation", which is about what they hold.
fn announces(label: &Label, site: MentionSite) -> bool {
    const LACKING: &[&str] = &[
        "removed", "deleted", "remove", "delete", "missing", "removals", "deletions", "dropped", "obsolete",
        "gone",
    ];
    const NO_OBJECT: &[&str] =
        &["in", "from", "since", "by", "or", "and", "these", "it", "them", "entirely", "unused", "items"];
    let is_short = label.words.len() <= if label.kind == LabelKind::Lead { 8 } else { 4 };
    let is_column = label.kind == LabelKind::Cell
        && label.words.len() <= 2
        && label.has(&["old", "before", "from", "was", "previous", "original"]);
    // Under "Remove the legacy login", a name that stands by itself is of what goes.
    let is_listed = site.list().0 == 0
        && !site.sentence.cites(site.at)
        && matches!(site.sentence.word(site.list().1 + 1), "" | "." | "(" | "-" | "—" | "–" | ":" | "|");
    let is_of_it = |(at, word): (usize, &String)| {
        let rest = || label.words[at + 1..].iter().map(|word| &**word);
        LACKING.contains(&&**word)
            && (rest().next().is_none_or(|next| NO_OBJECT.contains(&next))
                || (rest().any(|word| THINGS.contains(&word) || word == "following")
                    && !site.sentence.cites(site.at))
                || (is_listed && word != "missing"))
    };
    is_column || (is_short && label.words.iter().enumerate().any(is_of_it))
}
