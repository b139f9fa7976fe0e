//! The rules that findings about a record name in `evidence.rule`.

use serde::Serialize;

/// Tells apart the findings of one code. Reports carry these names in camel case, so they must not change.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Rule {
    // The record is refused.
    UnknownSource,
    DuplicateKey,
    KeyAlreadySaved,
    Stance,
    RevisitWhen,
    ReportedSpeaker,
    Reconsider,
    NothingNew,
    DuplicateWork,
    NewWork,

    // A link refuses the record.
    UnknownTarget,
    SupersedesClosed,
    SupersedesKind,
    TwoSuccessors,
    QuestionAnswers,
    AnswersKind,

    // A custom field refuses the record.
    FieldDefined,
    FieldEnum,
    FieldRepeat,
    FieldUndefined,
    FieldTwice,
    FieldKind,
    FieldType,
    FieldValue,

    // An adoption is left out. Outside an adoption, the first two refuse the record.
    NotOwnWords,
    Decides,
    Kind,
    NotInteractive,
    Question,
    Turn,
    RulesPath,
    NoEdit,
    TakenBack,
    Canned,

    // An anchor is left out, corrected or warned about.
    Path,
    Repeat,
    SecretSymbol,
    Commit,
    Lines,
    Folder,
    Missing,
    Symbol,
    Unread,

    // A question is not closed by its answer.
    Closed,
    Open,

    // Each of these is the only rule of its finding code.
    Evidence,
    Candidate,
    Stale,
    Negation,
    Secret,
    Command,
    Alias,
    Conflict,
}

impl From<Rule> for serde_json::Value {
    fn from(rule: Rule) -> Self {
        serde_json::json!(rule)
    }
}
