//! The table of verbs. Reading a request from JSON, running it and its JSON Schema all follow from this table.

use serde_json::Value;

use super::context::Context;
use super::rejection::Rejection;
use super::run::Answer;
use crate::api;
use crate::limits::MAX_INPUT_BYTES;
use crate::report::{Kind, lean};
use crate::source::{ParseErrors, parse_json};
use crate::util::suggest::suggest;
use crate::util::wording::{bytes, quoted};

/// One thing that the core can be asked. Its fields are its inputs and its `options`.
pub(super) trait Verb: Sized {
    /// The kind of its report, also when it is rejected.
    const KIND: Kind;

    async fn run(self, context: &Context) -> Result<Answer, Rejection>;

    async fn answer(self, context: &Context<'_>) -> Answer {
        self.run(context).await.unwrap_or_else(|rejection| rejection.report(Self::KIND).into())
    }
}

macro_rules! verbs {
    ($($name:literal => $verb:ident $(if $condition:meta)?,)*) => {
        /// What the core is asked: a verb, its input and its options.
        ///
        /// As JSON it is an object such as `{"verb": "checkModel", "input": {"text": "…"}, "options": {"maxStates": 9}}`.
        #[derive(Debug)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "there is one request for each run")]
        pub enum Request {
            $($(#[cfg($condition)])? #[doc = $name] $verb(api::$verb),)*
        }

        $($(#[cfg($condition)])? impl From<api::$verb> for Request {
            fn from(verb: api::$verb) -> Self {
                Self::$verb(verb)
            }
        })*

        impl Request {
            pub(super) async fn answer(self, context: &Context<'_>) -> Answer {
                match self {
                    // Boxed, so that a run has room only for the verb that it has.
                    $($(#[cfg($condition)])? Self::$verb(verb) => Box::pin(verb.answer(context)).await,)*
                }
            }
        }

        const VERBS: &[VerbRow] = &[$($(#[cfg($condition)])? VerbRow {
            name: $name,
            kind: api::$verb::KIND,
            read: |json| lean::read(json).map(Request::$verb),
        },)*];

        #[cfg(feature = "schema")]
        pub(super) const VERB_SCHEMAS: &[(&str, MakeSchema)] =
            &[$($(#[cfg($condition)])? ($name, <api::$verb as schemars::JsonSchema>::json_schema),)*];
    };
}

verbs! {
    "check" => Check,
    // The module that the page loads first must be small, and is never given a folder.
    "findInputs" => FindInputs if not(first_load),
    "checkClaims" => CheckClaims if feature = "claims",
    "listFiles" => ListFiles if feature = "claims",
    "checkModel" => CheckModel if feature = "fsm",
    "convertModel" => ConvertModel if feature = "fsm",
    "verifyEnvelope" => VerifyEnvelope if feature = "envelope",
    "findEnvelopes" => FindEnvelopes if feature = "envelope",
    "sealEnvelope" => SealEnvelope if feature = "envelope",
    "checkReproduction" => CheckReproduction if feature = "repro",
    "readConversation" => ReadConversation if feature = "record",
    "checkRecord" => CheckRecord if feature = "record",
    "saveRecord" => SaveRecord if feature = "record",
    "searchRecords" => SearchRecords if feature = "record",
    "listPending" => ListPending if feature = "record",
    "auditTrace" => AuditTrace if feature = "trace",
    "resumeTrace" => ResumeTrace if feature = "trace",
    "appendTrace" => AppendTrace if feature = "trace",
    "repairTrace" => RepairTrace if feature = "trace",
    "planPaths" => PlanPaths if feature = "trace",
    "rankLines" => RankLines if feature = "trace",
    "checkToolCall" => CheckToolCall if feature = "gate",
    "checkSession" => CheckSession if feature = "session",
    "auditSessions" => AuditSessions if feature = "session",
    "replayLog" => ReplayLog if all(feature = "fsm", not(first_load)),
}

struct VerbRow {
    name: &'static str,
    kind: Kind,
    read: fn(&Value) -> Result<Request, lean::Error>,
}

#[cfg(feature = "schema")]
type MakeSchema = fn(&mut schemars::SchemaGenerator) -> schemars::Schema;

/// Why a request cannot be read, and the kind of report that it asked for.
pub(super) type Unusable = (Kind, Rejection);

/// With our own parser, which refuses a key that is given twice.
pub(super) fn parse(json: &str) -> Result<Value, Unusable> {
    let unusable = |cause: &str, help: &str| {
        (Kind::Unknown, Rejection::of_option(format!("the request cannot be read: {cause}"), help))
    };
    if json.len() > MAX_INPUT_BYTES {
        let cause = format!("it is larger than the limit of {}", bytes(MAX_INPUT_BYTES as u64));
        return Err(unusable(&cause, "Give large inputs by their paths."));
    }
    let mut errors = ParseErrors::default();
    let root = parse_json(json, 0..json.len(), &mut errors);
    match errors.listed.first() {
        Some(error) => Err(unusable(&error.message, &error.help)),
        None => Ok(root.map(|root| root.to_json()).unwrap_or_default()),
    }
}

pub(super) fn read(mut json: Value) -> Result<Request, Unusable> {
    let verb = json.as_object_mut().and_then(|members| members.remove("verb"));
    let name = verb.as_ref().and_then(Value::as_str);
    let Some(row) = VERBS.iter().find(|row| Some(row.name) == name) else {
        let message = match name {
            Some(name) => format!("there is no verb {}", quoted(name)),
            None => "the request is not an object with a `verb`".to_owned(),
        };
        let help = suggest(name.unwrap_or_default(), VERBS.iter().map(|row| row.name));
        return Err((Kind::Unknown, Rejection::of_option(message, help)));
    };
    remove_nulls(&mut json);
    if let Some(options) = json.get_mut("options") {
        remove_nulls(options);
    }
    (row.read)(&json).map_err(|error| (row.kind, Rejection::of_option(error.to_string(), error.help())))
}

/// `null` means "not given".
fn remove_nulls(json: &mut Value) {
    if let Some(members) = json.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
}
