//! The WIT interface `groundcheck:core/checks`. `run` takes any request. The typed functions only word one, and never
//! change, since a WIT record cannot gain a field.
// The exported names are not valid symbols for a native linker.
#![cfg(target_arch = "wasm32")]

mod files;
mod report;
mod request;

use bindings::exports::groundcheck::core::checks as wit;
use groundcheck::api::{FoundInputs, Run};
use groundcheck::{Format, Report, Source};
use request::{GivenFiles, Inputs, answer, ask, project_files};
use serde_json::{Value, json};

#[allow(missing_docs, unreachable_pub)]
mod bindings {
    use super::Checks;

    wit_bindgen::generate!({ path: "../../wit", world: "groundcheck" });
    export!(Checks);
}

struct Checks;

impl wit::Guest for Checks {
    type Workspace = files::Files;

    fn run(request: String, files: GivenFiles) -> String {
        Run::from_json(&request, project_files(files)).finish().json()
    }

    fn check(input: wit::Input, files: GivenFiles, given: wit::CheckOptions) -> wit::Report {
        ask(files, |inputs| {
            json!({
                "verb": "check",
                "input": inputs.named(input, given.file),
                "conversation": inputs.optional(given.conversation),
                "hmacKey": inputs.optional(given.hmac_key),
                "options": { "now": given.now, "contracts": given.contracts, "maxStates": given.max_states },
            })
        })
    }

    fn check_claims(input: wit::Input, files: GivenFiles, given: Option<wit::ClaimsOptions>) -> wit::Report {
        let file = given.and_then(|given| given.file);
        ask(files, |inputs| json!({ "verb": "checkClaims", "input": inputs.named(input, file) }))
    }

    fn list_files(files: wit::WorkspaceBorrow, given: wit::RegistryOptions) -> wit::Report {
        let options = json!({ "kind": given.kind, "glob": given.glob, "fields": given.fields });
        ask(Some(files), |_| json!({ "verb": "listFiles", "options": options }))
    }

    fn check_model(input: wit::Input, given: Option<wit::ModelOptions>) -> wit::Report {
        ask(None, |inputs| {
            let Some(given) = given else {
                return json!({ "verb": "checkModel", "input": inputs.named(input, None) });
            };
            json!({
                "verb": "checkModel",
                "input": inputs.named(input, given.file),
                "before": given.before.map(|before| inputs.named(before, given.before_file)),
                "options": {
                    "maxStates": given.max_states,
                    "maxMemory": given.max_memory,
                    "maxPermutationEvents": given.max_permutation_events,
                    "only": given.only,
                    "skip": given.skip,
                    "machine": given.machine,
                    "stateMapping": given.state_mapping.map(Value::from_iter),
                    "removedEvents": given.removed_events,
                    "claimsSimpler": given.claims_simpler,
                },
            })
        })
    }

    fn convert_model(input: wit::Input, given: wit::ConvertOptions) -> wit::Report {
        let to = match given.to {
            wit::ConvertTarget::Json => "json",
            wit::ConvertTarget::Table => "table",
            wit::ConvertTarget::Mermaid => "mermaid",
            wit::ConvertTarget::Promela => "promela",
        };
        let options = json!({ "to": to, "machine": given.machine });
        ask(None, |inputs| with_input("convertModel", inputs.named(input, given.file), options))
    }

    fn verify_envelope(input: wit::Input, files: GivenFiles, given: wit::EnvelopeOptions) -> wit::Report {
        ask(files, |inputs| {
            json!({
                "verb": "verifyEnvelope",
                "input": inputs.named(input, given.file),
                "payload": inputs.optional(given.payload),
                "hmacKey": inputs.optional(given.hmac_key),
                "options": {
                    "now": given.now,
                    "root": given.root,
                    "contracts": given.contracts,
                    "receiver": given.receiver,
                    "forPayload": given.for_payload,
                    "strict": given.strict,
                    "requireHmac": given.require_hmac,
                    "minVersion": given.min_version,
                },
            })
        })
    }

    fn find_envelopes(path: String, files: wit::WorkspaceBorrow) -> Vec<String> {
        let found = answer(Some(files), |_| json!({ "verb": "findEnvelopes", "path": path }));
        FoundInputs::of(&found.report).unwrap_or_default().paths
    }

    fn seal_envelope(payload: wit::Input, given: wit::SealOptions) -> wit::Report {
        ask(None, |inputs| {
            json!({
                "verb": "sealEnvelope",
                "input": inputs.named(payload, None),
                "hmacKey": inputs.optional(given.hmac_key),
                "random": given.random,
                "options": {
                    "file": given.file,
                    "now": given.now,
                    "parent": given.parent,
                    "from": given.from,
                    "to": given.to,
                    "performative": given.performative,
                    "expect": given.expect,
                    "objective": given.objective,
                    "summary": given.summary,
                    "kind": given.kind,
                    "method": given.method,
                    "trustLevel": given.trust_level,
                    "grade": given.grade,
                    "edgeOrigin": given.edge_origin,
                    "tokenBudget": given.token_budget,
                    "handles": given.handles,
                    "assumptions": given.assumptions,
                    "host": given.host,
                    "model": given.model,
                },
            })
        })
    }

    fn check_reproduction(input: wit::Input, given: Option<wit::ReproductionOptions>) -> wit::Report {
        let file = given.and_then(|given| given.file);
        ask(None, |inputs| json!({ "verb": "checkReproduction", "input": inputs.named(input, file) }))
    }

    fn read_conversation(input: wit::Input, given: wit::ConversationOptions) -> wit::Report {
        ask(None, |inputs| {
            json!({
                "verb": "readConversation",
                "input": inputs.named(input, given.file),
                "store": inputs.optional(given.store),
                "options": { "allReplies": given.all_replies, "root": given.root },
            })
        })
    }

    fn check_record(input: wit::Input, files: GivenFiles, given: wit::RecordOptions) -> wit::Report {
        ask(files, |inputs| about_record("checkRecord", input, given, inputs))
    }

    fn save_record(
        input: wit::Input,
        files: GivenFiles,
        given: wit::RecordOptions,
        save: wit::SaveOptions,
    ) -> wit::Saved {
        let saved = answer(files, |inputs| {
            let mut request = about_record("saveRecord", input, given, inputs);
            request["options"]["now"] = save.now.into();
            request["options"]["through"] = save.through.into();
            request
        });
        wit::Saved { report: report::to_wit(saved.report), store: saved.store }
    }

    fn search_records(query: String, files: GivenFiles, given: wit::SearchOptions) -> wit::Report {
        ask(files, |inputs| {
            json!({
                "verb": "searchRecords",
                "query": query,
                "store": inputs.optional(given.store),
                "options": { "path": given.path, "all": given.all },
            })
        })
    }

    fn resume_trace(input: wit::Input, files: GivenFiles, given: wit::TraceOptions) -> wit::Report {
        let options = json!({ "root": given.root });
        ask(files, |inputs| with_input("resumeTrace", inputs.named(input, given.file), options))
    }

    fn audit_trace(input: wit::Input, files: GivenFiles, given: wit::AuditOptions) -> wit::Report {
        ask(files, |inputs| {
            json!({
                "verb": "auditTrace",
                "input": inputs.named(input, given.file),
                "lcov": inputs.optional(given.lcov),
                "mutationReport": inputs.optional(given.mutation_report),
                "options": { "root": given.root },
            })
        })
    }

    fn append_trace(input: wit::Input, files: GivenFiles, given: wit::AppendOptions) -> wit::Report {
        ask(files, |inputs| {
            json!({
                "verb": "appendTrace",
                "input": inputs.named(input, given.file),
                "record": inputs.named(given.record, None),
                "options": { "root": given.root },
            })
        })
    }

    fn repair_trace(input: wit::Input, given: wit::TraceOptions) -> wit::Report {
        ask(None, |inputs| json!({ "verb": "repairTrace", "input": inputs.named(input, given.file) }))
    }

    fn plan_paths(input: wit::Input, given: wit::PathsOptions) -> wit::Report {
        let options = json!({ "tier": given.tier });
        ask(None, |inputs| with_input("planPaths", inputs.named(input, given.file), options))
    }

    fn rank_lines(tests: Vec<wit::TestRun>, given: wit::RankOptions) -> wit::Report {
        ask(None, |inputs| {
            let mut failing = Vec::new();
            let mut passing = Vec::new();
            for test in tests {
                let group = if test.passed { &mut passing } else { &mut failing };
                group.push(inputs.named(test.lcov, Some(test.name)));
            }
            let options = json!({ "top": given.top, "root": given.root });
            json!({ "verb": "rankLines", "failing": failing, "passing": passing, "options": options })
        })
    }

    fn detect(input: wit::Input, file: Option<String>) -> String {
        let source = Source::new(file.unwrap_or_else(|| groundcheck::UNNAMED.to_owned()), bytes(input));
        groundcheck::detect(&source).name().to_owned()
    }

    fn format_report(report: wit::Report, format: wit::Format) -> Result<String, String> {
        let format = match format {
            wit::Format::Json => Format::Json,
            wit::Format::Markdown => Format::Markdown,
            wit::Format::Sarif => Format::Sarif,
            wit::Format::Logicprobe => Format::Logicprobe,
            wit::Format::Ecl => Format::Ecl,
        };
        let report = read_report(report)?;
        if !format.suits(report.kind) {
            return Err(format!("not a format for `{}`", report.kind.name()));
        }
        Ok(groundcheck::format_report(&report, format, None))
    }

    fn outline(report: wit::Report) -> Result<String, String> {
        Ok(serde_json::json!(groundcheck::outline(&read_report(report)?)).to_string())
    }

    fn explain(code: String) -> Option<wit::Code> {
        groundcheck::explain(&code).map(|code| wit::Code {
            code: code.code.to_owned(),
            severity: report::severity(code.severity),
            title: code.title.to_owned(),
            explanation: code.explanation.to_owned(),
            example: code.example.to_owned(),
        })
    }
}

fn read_report(report: wit::Report) -> Result<Report, String> {
    report::from_wit(report).map_err(|error| format!("not a groundcheck report: {error}"))
}

fn with_input(verb: &str, input: Value, options: Value) -> Value {
    json!({ "verb": verb, "input": input, "options": options })
}

fn about_record(verb: &str, input: wit::Input, given: wit::RecordOptions, inputs: &mut Inputs) -> Value {
    json!({
        "verb": verb,
        "input": inputs.named(input, given.file),
        "conversation": inputs.named(given.conversation, given.conversation_file),
        "context": inputs.optional(given.context),
        "store": inputs.optional(given.store),
        "options": { "interactive": given.interactive, "allReplies": given.all_replies, "root": given.root },
    })
}

fn bytes(input: wit::Input) -> Vec<u8> {
    match input {
        wit::Input::Text(text) => text.into_bytes(),
        wit::Input::Bytes(bytes) => bytes,
    }
}
