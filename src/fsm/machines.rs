//! The machines of one input: which are checked, which are compared, and how that adds up to one report.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use super::assumed_constants::{self, Values};
use super::baseline_model::Baseline;
use super::checks;
use super::comparison::Size;
use super::composition::compose;
use super::details::{Details, Machine};
use super::model::Model;
use super::notation::{Assumed, Found, Loaded, Loading, Purpose, Survey, Text, Unread};
use super::options::Settings;
use super::read::MODEL_INVALID;
use crate::report::{Code, Collector, OPTION_INVALID, Verdict};
use crate::source::{ParseError, ParseErrors, Source, Span};
use crate::util::job::{Job, Pace};
use crate::util::suggest::suggest;
use crate::util::wording::{counted, listed, quoted};

/// An input that was given as a machine, and those that it has.
pub(super) struct Input<'a> {
    pub source: &'a Source,
    pub text: Text<'a>,
    pub found: Vec<Found>,
    unread: Vec<Unread>,
}

/// One machine of a document, once it is checked.
pub(crate) struct Checked {
    pub span: Span,
    /// `None` if it cannot be read.
    pub size: Option<Size>,
    /// It is shown as it was before a change, so its faults are no errors.
    pub is_superseded: bool,
    /// It only looks like a machine, or like a part of one.
    pub is_unread: bool,
    pub findings: Collector,
    details: Details,
}

/// The findings that say why an input cannot be checked.
pub(super) type InvalidInput = Box<Collector>;

pub(super) fn invalid_input(
    code: &Code,
    errors: impl Into<ParseErrors>,
    source: Option<&Source>,
) -> InvalidInput {
    Collector::of_parse_errors(code, errors.into(), source).into()
}

pub(super) fn bad_option(message: String, help: &str) -> InvalidInput {
    invalid_input(&OPTION_INVALID, ParseError::new(Span::default(), message, help), None)
}

impl<'a> Input<'a> {
    pub(super) fn of(source: &'a Source) -> Result<Self, InvalidInput> {
        let invalid = |error: ParseError| invalid_input(&MODEL_INVALID, error, Some(source));
        let text = Text::new(source.text().map_err(invalid)?);
        let Survey { machines, unread, .. } = text.named_machines(source).map_err(invalid)?;
        Ok(Self { source, text, found: machines, unread })
    }

    /// Adds a finding for each thing that looks like a machine and is not read. Whoever has chosen one machine is
    /// told only of what may be a part of it.
    pub(super) fn report_unread(&self, chosen: Option<u64>, findings: &mut Collector) {
        for unread in self.unread.iter().filter(|unread| chosen.is_none() || unread.rules_out_pass) {
            unread.report(self.source, findings);
        }
    }

    /// The position of the machine with this number.
    pub(super) fn position(&self, number: u64) -> Result<usize, InvalidInput> {
        let count = self.found.len() as u64;
        let missing = || {
            bad_option(
                format!("there is no machine {number}: the input has {}", counted(count, "machine")),
                "They are counted from 1.",
            )
        };
        number
            .checked_sub(1)
            .filter(|&position| position < count)
            .map(|position| position as usize)
            .ok_or_else(missing)
    }

    /// The position of the machine with this number, or else of the only one.
    pub(super) fn only_position(&self, number: Option<u64>) -> Result<usize, InvalidInput> {
        let Some(number) = number.or((self.found.len() == 1).then_some(1)) else {
            let lines = self
                .found
                .iter()
                .map(|found| self.source.line_at(found.span(self.source.readable()).start).to_string());
            let message =
                format!("the input has {} machines, on lines {}", self.found.len(), listed(lines, "and"));
            return Err(bad_option(message, "Choose one with `--machine 1` (`machine`)."));
        };
        self.position(number)
    }

    /// A machine's hash and its model, which has one value for each constant that it does not declare, and a warning of that.
    pub(super) fn load(
        &self,
        position: usize,
        purpose: Purpose,
        constants: &BTreeMap<String, i64>,
    ) -> Result<(Option<String>, Model), InvalidInput> {
        let loaded = self.load_with(position, Loading::new(purpose, constants));
        let mut model = loaded.model.map_err(|errors| self.invalid(errors))?;
        let assumed = loaded.undeclared.iter().filter(|constant| !constant.is_given);
        model.remarks.extend(assumed.map(|constant| assumed_constants::warning(constant, &[constant.value])));
        Ok((loaded.hash, model))
    }

    fn load_with(&self, position: usize, loading: Loading) -> Loaded {
        self.text.load(&self.found[position], loading)
    }

    fn invalid(&self, errors: ParseErrors) -> InvalidInput {
        invalid_input(&MODEL_INVALID, errors, Some(self.source))
    }

    /// A value for a constant that none of these machines has would be dropped in silence.
    pub(super) fn check_constants_are_declared(
        &self,
        positions: &[usize],
        constants: &BTreeMap<String, i64>,
    ) -> Result<(), InvalidInput> {
        if constants.is_empty() {
            return Ok(());
        }
        let mut declared = BTreeSet::new();
        for &position in positions {
            let loaded = self.load_with(position, Loading::new(Purpose::Check, constants));
            let document = loaded.model.map_err(|errors| self.invalid(errors))?.document.unwrap_or_default();
            declared.extend(loaded.undeclared.into_iter().map(|constant| constant.name));
            declared.extend(
                document["constants"].as_object().into_iter().flatten().map(|(name, _)| name.clone()),
            );
        }
        match constants.keys().find(|name| !declared.contains(*name)) {
            Some(name) => Err(bad_option(
                format!("there is no constant {} to set", quoted(name)),
                &suggest(name, declared.iter().map(String::as_str)),
            )),
            None => Ok(()),
        }
    }

    /// Checks one machine. `baseline` is an input and the position of a machine in it.
    async fn check(
        &self,
        position: usize,
        baseline: Option<(&Input<'_>, usize)>,
        settings: &Settings,
        pace: &Pace,
    ) -> Checked {
        let purpose = if settings.is_brief { Purpose::Check } else { Purpose::CheckWithHash };
        let loading = Loading::new(purpose, &settings.constants);
        let Loaded { hash: model_hash, model, undeclared } = self.load_with(position, loading);
        let size = model.as_ref().ok().map(Size::of);
        let span = self.found[position].span(self.source.readable());
        let loading = Loading { purpose: Purpose::Check, ..loading };
        let earlier = baseline.map(|(input, position)| (input, input.load_with(position, loading)));
        let mut assumed = undeclared;
        for constant in earlier.iter().flat_map(|(_, earlier)| &earlier.undeclared) {
            if assumed.iter().all(|known| known.name != constant.name) {
                assumed.push(Assumed { span, ..constant.clone() });
            }
        }
        assumed.retain(|constant| !constant.is_given);
        let (findings, details) = if assumed.is_empty() || model.is_err() {
            self.check_model(model, earlier, settings, pace).await
        } else {
            let check = async |tried: &Values| {
                let loading = Loading { tried, ..loading };
                let mut model = self.load_with(position, loading).model;
                if let Ok(model) = &mut model {
                    model.remarks.extend(assumed_constants::warnings(&assumed));
                }
                let earlier = baseline.map(|(input, position)| (input, input.load_with(position, loading)));
                self.check_model(model, earlier, settings, pace).await
            };
            assumed_constants::worst_check(&assumed, check).await
        };
        let details = Details { model_hash, ..details };
        Checked { span, size, is_superseded: false, is_unread: false, findings, details }
    }

    /// `earlier` is the model to compare with, and the input that it is from.
    async fn check_model(
        &self,
        model: Result<Model, ParseErrors>,
        earlier: Option<(&Input<'_>, Loaded)>,
        settings: &Settings,
        pace: &Pace,
    ) -> (Collector, Details) {
        let compared = |mut model: Model| {
            if let Some((input, earlier)) = earlier {
                let earlier = earlier.model.map_err(|errors| input.invalid(errors))?;
                let matched = Baseline::new(earlier, &model, &settings.refactoring);
                model.baseline = Some(matched.map_err(|errors| self.unmatched(errors))?.into());
            }
            Ok(model)
        };
        match model.map_err(|errors| self.invalid(errors)).and_then(compared) {
            Ok(model) => checks::run(self.source, &model, settings, pace).await,
            Err(invalid) => (*invalid, Details::default()),
        }
    }

    /// Reports names of a refactoring that match nothing. One with no place in the source came from an option.
    fn unmatched(&self, errors: ParseErrors) -> InvalidInput {
        let (given, written) = errors.listed.into_iter().partition(|error| error.span == Span::default());
        let mut invalid =
            invalid_input(&OPTION_INVALID, ParseErrors { listed: given, ..ParseErrors::default() }, None);
        invalid.add_parse_errors(
            &MODEL_INVALID,
            ParseErrors { listed: written, ..ParseErrors::default() },
            Some(self.source),
        );
        invalid
    }

    /// Checks the machines at the `wanted` positions, each against the baseline that the document labels for it.
    async fn check_each(&self, wanted: &[usize], settings: &Settings, pace: &Pace) -> Vec<Checked> {
        let mut all = Vec::new();
        let baseline = self.labelled_baseline();
        let replaced = HashSet::<_>::from_iter(baseline.iter().flatten());
        for &position in wanted {
            let mut checked = self
                .check(position, baseline[position].map(|baseline| (self, baseline)), settings, pace)
                .await;
            checked.is_superseded = wanted.len() > 1 && replaced.contains(&position);
            if checked.is_superseded {
                checked.findings.downgrade_errors("This is the machine before the change.");
            }
            if let Some(comparison) = &mut checked.details.comparison {
                comparison.machine = baseline[position].map(|baseline| baseline as u64 + 1);
            }
            all.push(checked);
        }
        all
    }
}

/// Checks the input and the models that it is composed with as one system.
async fn composed(
    sources: &[Rc<Source>],
    settings: &Settings,
    pace: &Pace,
) -> Result<(Collector, Details), InvalidInput> {
    let (hash, mut model) = compose(sources, settings)?;
    let input = Input::of(&sources[0])?;
    input.check_constants_are_declared(&[0], &settings.constants)?;
    if let Some(before) = &settings.before {
        let before = Input::of(before)?;
        let (_, earlier) =
            before.load(before.only_position(settings.machine)?, Purpose::Check, &settings.constants)?;
        model.baseline = Some(
            Baseline::new(earlier, &model, &settings.refactoring)
                .map_err(|errors| invalid_input(&OPTION_INVALID, errors, None))?
                .into(),
        );
    } else if settings.needs_baseline() {
        return Err(no_baseline());
    }
    let (mut findings, details) = checks::run(&sources[0], &model, settings, pace).await;
    for source in sources {
        Input::of(source)?.report_unread(settings.machine, &mut findings);
    }
    Ok((findings, Details { model_hash: Some(hash), ..details }))
}

fn no_baseline() -> InvalidInput {
    bad_option(
        "the options are about a refactoring, and there is no earlier model".to_owned(),
        "Give it with `--before` (`before`).",
    )
}

pub(super) async fn in_input(
    source: &Rc<Source>,
    settings: &Settings,
    pace: &Pace,
) -> Result<(Collector, Details), InvalidInput> {
    if let Some(others) = &settings.composed {
        return composed(&[std::slice::from_ref(source), others].concat(), settings, pace).await;
    }
    let input = Input::of(source)?;
    let wanted = match settings.machine {
        Some(number) => vec![input.position(number)?],
        None => Vec::from_iter(0..input.found.len()),
    };
    input.check_constants_are_declared(&wanted, &settings.constants)?;
    let mut all = Vec::new();
    if let Some(before) = &settings.before {
        let before = Input::of(before)?;
        let counts = [&before, &input].map(|input| input.found.len());
        if counts[0] != counts[1] && (counts[0], wanted.len()) != (1, 1) {
            let message = format!(
                "the earlier input has {}, and the later one {}",
                counted(counts[0] as u64, "machine"),
                counts[1]
            );
            return Err(bad_option(
                message,
                "Give inputs with as many machines, or choose one with `--machine`.",
            ));
        }
        for position in wanted {
            all.push(
                input.check(position, Some((&before, position.min(counts[0] - 1))), settings, pace).await,
            );
        }
    } else if settings.needs_baseline()
        && input
            .labelled_baseline()
            .iter()
            .enumerate()
            .all(|(position, baseline)| baseline.is_none() || !wanted.contains(&position))
    {
        return Err(no_baseline());
    } else {
        all = input.check_each(&wanted, settings, pace).await;
    }
    if (input.found.len() == 1 || settings.machine.is_some())
        && let Some(mut only) = all.pop()
    {
        input.report_unread(settings.machine, &mut only.findings);
        return Ok((only.findings, only.details));
    }
    let (mut findings, mut machines) = (Collector::default(), Vec::new());
    for checked in all {
        machines.push(Machine {
            line: source.line_at(checked.span.start),
            verdict: checked.findings.verdict(),
            details: checked.details,
        });
        findings.absorb(checked.findings);
    }
    input.report_unread(None, &mut findings);
    Ok((findings, Details::summing(machines)))
}

/// Checks the machines in a document about something else, by default within a small budget. `is_read` is told where each starts.
pub(crate) fn in_document(
    source: &Source,
    is_read: &dyn Fn(usize) -> bool,
    max_states: Option<u64>,
) -> Vec<Checked> {
    let text = Text::new(source.readable());
    let Survey { machines: mut found, unread, .. } = text.survey();
    found.retain(|machine| is_read(machine.span(source.readable()).start as usize));
    let (wanted, input) = (Vec::from_iter(0..found.len()), Input { source, text, found, unread });
    let mut all =
        Job::at_once(async |pace| input.check_each(&wanted, &Settings::brief(max_states), pace).await);
    for invalid in all.iter_mut().filter(|checked| checked.findings.verdict() == Verdict::Invalid) {
        invalid.findings.downgrade_errors("Until then, this machine is not checked.");
    }
    for unread in input.unread.iter().filter(|unread| is_read(unread.span.start as usize)) {
        let (span, mut findings) = (unread.first_line(source.readable()), Collector::default());
        unread.report(source, &mut findings);
        let details = Details::default();
        all.push(Checked { span, size: None, is_superseded: false, is_unread: true, findings, details });
    }
    all
}
