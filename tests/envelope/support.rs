//! A sound hand-off, and ways to change one thing about it.

use groundcheck::envelope::{self, ContractCache, Details, GateStatus, Inputs, Options};
use groundcheck::{File, Report, Source, Workspace};
use serde_json::{Value, json};

pub(crate) const PAYLOAD: &str = include_str!("../../examples/envelope/findings.md");
pub(crate) const CONTRACT: &str = include_str!("../../examples/envelope/contracts/scout-to-builder.yaml");
pub(crate) const KEY: &str = "a key that is at least 32 bytes long";
pub(crate) const NOW: &str = "2026-12-01T10:00:00Z";

pub(crate) struct HandOff {
    pub envelope: Value,
    pub files: Workspace,
    pub options: Options,
    pub key: Option<Vec<u8>>,
}

pub(crate) fn hand_off() -> HandOff {
    let mut options = Options::default();
    (options.now, options.contracts) = (Some(NOW.into()), Some("contracts".into()));
    let envelope =
        serde_json::from_str(include_str!("../../examples/envelope/findings.envelope.json")).unwrap();
    HandOff { envelope, files: Workspace::default(), options, key: None }
        .file("out/findings.md", PAYLOAD)
        .file("contracts/edge.yaml", CONTRACT)
}

impl HandOff {
    pub(crate) fn file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.set(path, File::Content(content.into())).unwrap();
        self
    }

    pub(crate) fn known(mut self, path: &str, file: File) -> Self {
        self.files.set(path, file).unwrap();
        self
    }

    pub(crate) fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        *path.split('.').fold(&mut self.envelope, |object, key| &mut object[key]) = value.into();
        self
    }

    pub(crate) fn without(mut self, path: &str) -> Self {
        let (parent, key) = path.rsplit_once('.').unwrap_or(("", path));
        let parent = if parent.is_empty() { &mut self.envelope } else { &mut self.envelope[parent] };
        parent.as_object_mut().unwrap().remove(key).unwrap();
        self
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    pub(crate) fn strict(self) -> Self {
        self.with(|options| options.strict = Some(true))
    }

    pub(crate) fn high(self) -> Self {
        self.set("constraints.trust_level", "high")
    }

    pub(crate) fn graded(self) -> Self {
        self.set("ise", json!({ "assertion_grade": "self-attested" }))
    }

    /// With another payload, and its right digest or tag.
    pub(crate) fn sealing(mut self, payload: impl AsRef<[u8]>, key: Option<&str>) -> Self {
        let sealed = crate::seal::sealed(payload.as_ref(), json!({}), key);
        self.key = key.map(Into::into);
        self.file("out/findings.md", payload.as_ref())
            .set("integrity", sealed["integrity"].clone())
            .set("artifact", sealed["artifact"].clone())
    }

    pub(crate) fn verify(&self) -> Report {
        self.verify_text(format!("{:#}", self.envelope))
    }

    pub(crate) fn verify_text(&self, sidecar: impl Into<Vec<u8>>) -> Report {
        let inputs = Inputs { files: &self.files, payload: None, hmac_key: self.key.as_deref() };
        let source = Source::new("out/findings.envelope.json", sidecar);
        envelope::verify(&source, inputs, &self.options, &mut ContractCache::default())
    }
}

pub(crate) fn details(report: &Report) -> Details {
    Details::of(report).unwrap()
}

pub(crate) fn status(report: &Report, id: &str) -> Option<GateStatus> {
    details(report).gates.iter().find(|gate| gate.id == id).map(|gate| gate.status)
}

/// The verdict, or for a failure its code.
pub(crate) fn outcome(report: &Report) -> String {
    details(report).failure_code.unwrap_or(report.verdict.name().to_owned())
}

pub(crate) fn messages(report: &Report) -> String {
    report.findings.iter().map(|finding| format!("{}\n", finding.message)).collect()
}
