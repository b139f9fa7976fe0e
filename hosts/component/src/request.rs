//! Puts a request to the core. A component has no imports, so files that it lacks are left in the report's `needs`.

use std::rc::Rc;

use groundcheck::ProjectFiles;
use groundcheck::api::{Answer, Run};
use serde_json::{Value, json};

use crate::files::Files;
use crate::{bytes, report, wit};

pub(crate) type GivenFiles<'a> = Option<wit::WorkspaceBorrow<'a>>;

/// The inputs of one request, which go beside its JSON.
#[derive(Default)]
pub(crate) struct Inputs(Vec<Vec<u8>>);

impl Inputs {
    pub(crate) fn named(&mut self, input: wit::Input, name: Option<String>) -> Value {
        self.0.push(bytes(input));
        json!({ "attachment": self.0.len() - 1, "name": name })
    }

    pub(crate) fn optional(&mut self, input: Option<wit::Input>) -> Value {
        input.map_or(Value::Null, |input| self.named(input, None))
    }
}

pub(crate) fn project_files(files: GivenFiles) -> Rc<ProjectFiles<'static>> {
    let snapshot = files.map(|files| ProjectFiles::in_snapshot(&files.get::<Files>().0.borrow()));
    snapshot.unwrap_or_else(ProjectFiles::none).into()
}

pub(crate) fn answer(files: GivenFiles, request: impl FnOnce(&mut Inputs) -> Value) -> Answer {
    let mut inputs = Inputs::default();
    Run::from_value(request(&mut inputs), inputs.0, project_files(files)).finish()
}

pub(crate) fn ask(files: GivenFiles, request: impl FnOnce(&mut Inputs) -> Value) -> wit::Report {
    report::to_wit(answer(files, request).report)
}
