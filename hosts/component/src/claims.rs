//! The registry, and inputs of any kind.

use groundcheck::envelope::{self, ContractCache};
use groundcheck::record::{self, Conversation, ConversationOptions};
use groundcheck::{Kind, Report, Workspace, claims, detect, fsm, invalid_option, not_checkable, repro};
use serde_json::json;

use crate::{bytes, source, wit};

pub(crate) fn list(files: &Workspace, given: wit::RegistryOptions) -> Report {
    match serde_json::from_value(json!({ "kind": given.kind, "glob": given.glob, "fields": given.fields })) {
        Ok(options) => claims::list_files(files, &options),
        Err(error) => invalid_option(
            Kind::Registry,
            &groundcheck::wording::printable(&format!("the options cannot be used: {error}")),
        ),
    }
}

pub(crate) fn check_any(input: wit::Input, files: Option<&Workspace>, given: wit::CheckOptions) -> Report {
    let source = source(input, given.file);
    match (detect(&source), given.conversation) {
        (Kind::Fsm, _) => {
            let mut options = fsm::Options::default();
            options.max_states = given.max_states;
            fsm::check(source, options)
        }
        (Kind::Trace, _) => {
            crate::trace::ask(source, files, None, |trace, project| trace.audit(project, Default::default()))
        }
        (Kind::Repro, _) => repro::check(&source),
        (Kind::Claims, _) => groundcheck::check_document(&source, files, None),
        (Kind::Envelope, _) => {
            let (none, key, mut options) =
                (Workspace::partial(), given.hmac_key.map(bytes), envelope::Options::default());
            (options.now, options.contracts, options.root) =
                (Some(given.now), given.contracts, Some(String::new()));
            let inputs =
                envelope::Inputs { files: files.unwrap_or(&none), payload: None, hmac_key: key.as_deref() };
            envelope::verify(&source, inputs, &options, &mut ContractCache::default())
        }
        (Kind::Record, Some(conversation)) => {
            let conversation =
                &Conversation::read("<conversation>", &bytes(conversation), ConversationOptions::default());
            record::check(
                &source,
                record::Inputs { conversation, context: None, store: None, files, commits: &[] },
                &record::Options::default(),
            )
        }
        (kind, _) => not_checkable(&source, kind),
    }
}
