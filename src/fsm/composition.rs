//! Several version 1 models as the machines of one system.

use std::collections::HashSet;
use std::rc::Rc;

use super::details::Notation;
use super::machines::{Input, InvalidInput, bad_option};
use super::model::{Model, Remark};
use super::notation::Purpose;
use super::options::Settings;
use super::read::{MODEL_INVALID, read_composition};
use super::write;
use crate::report::{Collector, Finding};
use crate::source::{Node, ParseErrors, Source, Span, canonical_sha256, parse_json};
use crate::util::first_load::needs_whole_module;
use crate::util::wording::{counted, quoted};

/// The system, and its hash: that of a list of the models' hashes and the rendezvous events.
pub(super) fn compose(sources: &[Rc<Source>], settings: &Settings) -> Result<(String, Model), InvalidInput> {
    needs_whole_module();
    if sources.len() < 2 {
        return Err(bad_option("there is only one model to compose".to_owned(), "Give at least two."));
    }
    // The texts are joined, so that a span says which model it is in.
    let (mut text, mut composed_of, mut parts, mut hashes) =
        (String::new(), Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        let input = Input::of(source)?;
        let (hash, model) = input.load(0, Purpose::Conversion, &settings.constants)?;
        if input.found.len() > 1 || model.is_system {
            let has = if model.is_system {
                "is a system itself".to_owned()
            } else {
                format!("has {}", counted(input.found.len() as u64, "machine"))
            };
            let help = "Compose files with one version 1 machine each, or write all the machines in one version 2 model.";
            return Err(bad_option(format!("{} {has}", quoted(source.name())), help));
        }
        if text.len() + source.readable().len() > crate::limits::MAX_INPUT_BYTES {
            return Err(bad_option(
                "the models together are past the limit on one input".to_owned(),
                "Compose fewer.",
            ));
        }
        let range = &input.found[0].range;
        parts.push((text.len() + range.start..text.len() + range.end, model));
        composed_of.push((text.len() as u32, source.clone()));
        hashes.push(hash);
        text = text + source.readable() + "\n";
    }
    let (mut documents, mut remarks) = (Vec::new(), Vec::new());
    for ((range, model), &(start, _)) in parts.into_iter().zip(&composed_of) {
        let shifted = |span: Span| Span { start: start + span.start, end: start + span.end };
        let parsed = if model.notation == Notation::Json {
            parse_json(&text, range, &mut ParseErrors::default())
        } else {
            None
        };
        documents.push(parsed.unwrap_or_else(|| placed_document(&model, &shifted)));
        remarks
            .extend(model.remarks.into_iter().map(|remark| Remark { span: shifted(remark.span), ..remark }));
    }
    let names = machine_names(sources);
    let named = Vec::from_iter(names.iter().map(String::as_str).zip(&documents));
    let hash = canonical_sha256(&Node::from_json(
        &serde_json::json!([hashes, settings.rendezvous]),
        Span::default(),
    ));
    match read_composition(&named, &settings.rendezvous) {
        Ok(model) => Ok((hash, Model { composed_of, remarks, ..model })),
        Err(errors) => {
            let (places, mut findings) = (Model { composed_of, ..Model::default() }, Collector::default());
            for error in errors.listed {
                let location = Some(places.locate(&sources[0], error.span));
                findings.add_invalid(
                    &MODEL_INVALID,
                    Finding { location, ..Finding::new(&MODEL_INVALID, error.message, error.help) },
                );
            }
            Err(findings.into())
        }
    }
}

/// The JSON of a model that is in another notation, in which each state, transition and invariant keeps its place.
fn placed_document(model: &Model, shifted: &dyn Fn(Span) -> Span) -> Node<'static> {
    let (document, whole) = (write::document(model), shifted(model.init_span));
    let member = |(key, value): (&String, &serde_json::Value)| {
        let spans: Vec<Span> = match &**key {
            "states" => model.states.iter().map(|state| state.span).collect(),
            "transitions" => model.transitions.iter().map(|transition| transition.span).collect(),
            "invariants" => model.invariants.iter().map(|invariant| invariant.span).collect(),
            _ => return (key.clone(), Node::from_json(value, whole)),
        };
        let items = value.as_array().into_iter().flatten().zip(spans);
        (
            key.clone(),
            Node::list(items.map(|(item, span)| Node::from_json(item, shifted(span))).collect(), whole),
        )
    };
    Node::object(document.as_object().into_iter().flatten().map(member).collect(), whole)
}

/// Each file's name without its folder and its extension, and with a number if that is taken.
fn machine_names(sources: &[Rc<Source>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |source: &Rc<Source>| {
        let file = source.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.split('.').next().unwrap_or(file).trim_matches(['<', '>']);
        let stem = if stem.is_empty() { "model" } else { stem };
        let mut candidates =
            [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        candidates.find(|name| taken.insert(name.clone())).unwrap_or_default()
    };
    sources.iter().map(name).collect()
}
