//! The core's functions behind the WIT interface `groundcheck:core/checks`.
// The exported names are not valid symbols for a native linker.
#![cfg(target_arch = "wasm32")]

mod claims;
mod envelope;
mod files;
mod model;
mod record;
mod report;
mod trace;

use bindings::exports::groundcheck::core::checks as wit;
use groundcheck::trace::Trace;
use groundcheck::{Format, Report, Source, Workspace};

#[allow(missing_docs, unreachable_pub)]
mod bindings {
    use super::Checks;

    wit_bindgen::generate!({ path: "../../wit", world: "groundcheck" });
    export!(Checks);
}

struct Checks;

impl wit::Guest for Checks {
    type Workspace = files::Files;

    fn verify_envelope(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::EnvelopeOptions,
    ) -> wit::Report {
        report::to_wit(envelope::verify(input, files.as_ref().map(wit::WorkspaceBorrow::get), options))
    }

    fn find_envelopes(path: String, files: wit::WorkspaceBorrow<'_>) -> Vec<String> {
        groundcheck::envelope::find(&path, &files.get::<files::Files>().0.borrow())
    }

    fn seal_envelope(payload: wit::Input, options: wit::SealOptions) -> wit::Report {
        report::to_wit(envelope::seal(&bytes(payload), options))
    }

    fn check_reproduction(input: wit::Input, options: Option<wit::ReproductionOptions>) -> wit::Report {
        report::to_wit(groundcheck::repro::check(&source(input, options.and_then(|options| options.file))))
    }

    fn read_conversation(input: wit::Input, options: wit::ConversationOptions) -> wit::Report {
        report::to_wit(record::messages(input, options))
    }

    fn check_record(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::RecordOptions,
    ) -> wit::Report {
        report::to_wit(record::check(input, files.as_ref().map(wit::WorkspaceBorrow::get), options, None).0)
    }

    fn save_record(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::RecordOptions,
        save: wit::SaveOptions,
    ) -> wit::Saved {
        let (report, store) =
            record::check(input, files.as_ref().map(wit::WorkspaceBorrow::get), options, Some(save));
        wit::Saved { report: report::to_wit(report), store }
    }

    fn search_records(
        query: String,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::SearchOptions,
    ) -> wit::Report {
        with_files(files, |files| record::search(&query, files, options))
    }

    fn detect(input: wit::Input, file: Option<String>) -> String {
        groundcheck::detect(&source(input, file)).name().to_owned()
    }

    fn check(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::CheckOptions,
    ) -> wit::Report {
        with_files(files, |files| claims::check_any(input, files, options))
    }

    fn check_claims(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: Option<wit::ClaimsOptions>,
    ) -> wit::Report {
        let source = source(input, options.and_then(|options| options.file));
        with_files(files, |files| groundcheck::check_document(&source, files, None))
    }

    fn list_files(files: wit::WorkspaceBorrow<'_>, options: wit::RegistryOptions) -> wit::Report {
        report::to_wit(claims::list(&files.get::<files::Files>().0.borrow(), options))
    }

    fn resume_trace(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::TraceOptions,
    ) -> wit::Report {
        with_files(files, |files| trace::ask(source(input, options.file), files, options.root, Trace::resume))
    }

    fn audit_trace(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::AuditOptions,
    ) -> wit::Report {
        with_files(files, |files| trace::audit(input, files, options))
    }

    fn append_trace(
        input: wit::Input,
        files: Option<wit::WorkspaceBorrow<'_>>,
        options: wit::AppendOptions,
    ) -> wit::Report {
        with_files(files, |files| trace::append(input, files, options))
    }

    fn repair_trace(input: wit::Input, options: wit::TraceOptions) -> wit::Report {
        report::to_wit(Trace::read(source(input, options.file)).repair())
    }

    fn plan_paths(input: wit::Input, options: wit::PathsOptions) -> wit::Report {
        report::to_wit(trace::paths(input, options))
    }

    fn rank_lines(tests: Vec<wit::TestRun>, options: wit::RankOptions) -> wit::Report {
        report::to_wit(trace::rank(tests, options))
    }

    fn check_model(input: wit::Input, options: Option<wit::ModelOptions>) -> wit::Report {
        report::to_wit(model::check(input, options))
    }

    fn convert_model(input: wit::Input, options: wit::ConvertOptions) -> wit::Report {
        report::to_wit(model::convert(input, options))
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

fn with_files(
    files: Option<wit::WorkspaceBorrow<'_>>,
    check: impl FnOnce(Option<&Workspace>) -> Report,
) -> wit::Report {
    let files = files.as_ref().map(|files| files.get::<files::Files>().0.borrow());
    report::to_wit(check(files.as_deref()))
}

fn bytes(input: wit::Input) -> Vec<u8> {
    match input {
        wit::Input::Text(text) => text.into_bytes(),
        wit::Input::Bytes(bytes) => bytes,
    }
}

fn source(input: wit::Input, file: Option<String>) -> Source {
    Source::new(file.unwrap_or_else(|| groundcheck::UNNAMED.to_owned()), bytes(input))
}
