//! Holds an event log against a model, line by line and in memory that follows the live instances.
//!
//! ```
//! use groundcheck::fsm::replay::{Options, Replay};
//! use groundcheck::{Source, Verdict};
//!
//! let model = Source::new("order.mmd", "stateDiagram\n[*] --> Open\nOpen --> Paid : pay\nPaid --> [*] : ship");
//! let mut replay = Replay::new(model, "orders.csv", Options::default());
//! replay.push(b"case,event\n7,pay\n8,sh");
//! replay.push(b"ip\n");
//! assert_eq!(replay.finish().verdict, Verdict::Fail);
//! ```

mod candidates;
mod codes;
mod coverage;
mod details;
mod entries;
mod findings;
mod follower;
mod instances;
mod log;
mod model_notes;
mod monitors;
mod names;
mod options;
mod outline;
mod runs;
mod tracker;
mod visibility;
mod wording;

use std::rc::Rc;

pub(crate) use codes::CODES;
pub use details::{Details, LogFields, LogFormat, UntakenTransition};
pub use options::Options;
pub(crate) use outline::outline;

use self::codes::REPLAY_INCOMPLETE;
use self::entries::Entries;
use self::findings::Findings;
use self::follower::Follower;
use self::log::{EVENT, Line, Lines, Reader, Sample, unusable};
use self::names::Names;
use self::runs::Rules;
use self::tracker::Tracker;
use self::visibility::{Unlogged, Visibility};
use super::machines::{Input, InvalidInput, bad_option, invalid_input};
use super::model::Model;
use super::notation::{MODEL_ASSUMED_CONSTANT, Purpose};
use super::options::check_constants;
use crate::report::{Finding, Kind, OPTION_INVALID, Report};
use crate::source::{ParseError, Source};
use crate::util::job::Pace;
use crate::util::wording::{quoted, thousands};

const DEFAULT_MAX_STATES: u64 = 10_000;

/// How much of a log is read between two chances to give way, and how many of a pace's units one step is.
const SLICE_BYTES: usize = 4096;
const UNITS_PER_STEP: u64 = 32;

/// A replay that is under way. Give it the log in pieces, which may be cut anywhere.
pub struct Replay {
    lines: Lines,
    stage: Stage,
    options: Options,
    line_count: u64,
}

enum Stage {
    /// The first lines are kept until they tell how the log is written.
    Sampling(Box<Prepared>, Sample),
    Running(Box<(Reader, Entries)>),
    /// Nothing can be checked, for these reasons.
    Stopped(InvalidInput),
}

/// What is known before the log is.
struct Prepared {
    model: Model,
    names: Names,
    unlogged: Unlogged,
    findings: Findings,
}

impl Replay {
    /// `log_name` is what locations call the log.
    pub fn new(model: impl Into<Rc<Source>>, log_name: &str, options: Options) -> Self {
        let stage = match Prepared::new(model.into(), log_name, &options) {
            Ok(prepared) => Stage::Sampling(prepared.into(), Sample::default()),
            Err(invalid) => Stage::Stopped(invalid),
        };
        Self { lines: Lines::default(), stage, options, line_count: 0 }
    }

    /// False once it is clear that nothing can be checked. The rest of the log then need not be read.
    pub fn wants_more(&self) -> bool {
        !matches!(self.stage, Stage::Stopped(_))
    }

    /// Takes the next bytes of the log.
    pub fn push(&mut self, piece: &[u8]) {
        if self.wants_more() {
            self.lines.push(piece, &mut |line| {
                self.line_count = line.number;
                self.stage.add(line, &self.options);
            });
        }
    }

    /// The same, giving way to the host between slices. Its progress counts lines.
    pub(crate) async fn push_paced(&mut self, piece: &[u8], pace: &Pace) {
        pace.enter("replay");
        for slice in piece.chunks(SLICE_BYTES) {
            let earlier_work = self.stage.work();
            self.push(slice);
            pace.show(self.line_count as usize, 0);
            let work = (self.stage.work() - earlier_work) * UNITS_PER_STEP;
            pace.spend(slice.len() + work.min(1 << 30) as usize).await;
        }
    }

    /// Ends the log.
    pub fn finish(self) -> Report {
        let Self { lines, mut stage, options, mut line_count } = self;
        lines.finish(&mut |line| {
            line_count = line.number;
            stage.add(line, &options);
        });
        stage.start(&options);
        let (reader, mut entries) = match stage {
            Stage::Running(running) => *running,
            Stage::Stopped(findings) => return findings.finish(Kind::Replay, &Details::default()),
            Stage::Sampling(..) => unreachable!("the replay has just been started"),
        };
        if let Some(damage) = reader.finish() {
            entries.add_damage(damage);
        }
        let mut judge = match entries.finish(&options) {
            Ok(judge) => judge,
            Err(findings) => return findings.finish(Kind::Replay, &Details::default()),
        };
        judge.details.lines = line_count;
        match nothing_checked(&judge.details, &options) {
            Some(error) => judge.findings.collector.absorb(*judge.findings.invalid_log(error)),
            None => model_notes::add(&mut judge, &options),
        }
        judge.findings.collector.finish(Kind::Replay, &judge.details)
    }
}

impl std::fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Replay").field("lines", &self.line_count).finish_non_exhaustive()
    }
}

impl Stage {
    fn add(&mut self, line: Line, options: &Options) {
        match self {
            Self::Running(running) => running.1.add(running.0.read(line), line.number),
            Self::Sampling(_, sample) => {
                if sample.add(line) {
                    self.start(options);
                }
            }
            Self::Stopped(_) => {}
        }
    }

    /// Ends the sample, and replays it.
    fn start(&mut self, options: &Options) {
        match std::mem::replace(self, Self::Stopped(Box::default())) {
            Self::Sampling(prepared, sample) => {
                let lines = sample.lines();
                *self = prepared
                    .start(&lines, options)
                    .map_or_else(Self::Stopped, |running| Self::Running(running.into()));
                lines.into_iter().for_each(|line| self.add(line, options));
            }
            started => *self = started,
        }
    }

    fn work(&self) -> u64 {
        if let Self::Running(running) = self { running.1.follower.judge.tracker.work() } else { 0 }
    }
}

impl Prepared {
    fn new(source: Rc<Source>, log_name: &str, options: &Options) -> Result<Self, InvalidInput> {
        options.check()?;
        let input = Input::of(&source)?;
        let (position, constants) =
            (input.only_position(options.machine)?, options.set.clone().unwrap_or_default());
        check_constants(&constants).map_err(|error| bad_option(error.message, &error.help))?;
        input.check_constants_are_declared(&[position], &constants)?;
        let (_, model) = input.load(position, Purpose::Check, &constants)?;
        // With an assumed value, neither a fault nor a pass would be about the real code.
        if let Some(assumed) =
            model.remarks.iter().find(|remark| remark.code.code == MODEL_ASSUMED_CONSTANT.code)
        {
            let name = quoted(assumed.evidence["constant"].as_str().unwrap_or_default());
            let error =
                ParseError::new(assumed.span, format!("a replay needs the value of {name}"), &assumed.help);
            return Err(invalid_input(&OPTION_INVALID, error, Some(&source)));
        }
        let names = Names::new(&model);
        let unlogged =
            Unlogged::new(&model, source.readable(), &names, options.unlogged.as_deref().unwrap_or_default())
                .map_err(|error| bad_option(error.message, &error.help))?;
        let mut findings = Findings::new(source.clone(), log_name);
        input.report_unread(options.machine, &mut findings.collector);
        Ok(Self { model, names, unlogged, findings })
    }

    fn start(self, sample: &[Line], options: &Options) -> Result<(Reader, Entries), InvalidInput> {
        let Self { model, names, unlogged, mut findings } = self;
        let (reader, layout) =
            Reader::new(sample, &names, options).map_err(|error| findings.invalid_log(error))?;
        let visibility = Visibility::new(&model, unlogged, layout.fields[EVENT].is_some());
        let most = options.max_states.unwrap_or(DEFAULT_MAX_STATES);
        let mut tracker = Tracker::new(Rules::new(model, visibility, most), names);
        let Ok(start) = tracker.start(options.any_start == Some(true)) else {
            let message = format!("an instance may begin in more than {} configurations", thousands(most));
            let help =
                "Raise `--max-states` (`maxStates`), or give a log that has the start of each instance.";
            findings.leave_open(&REPLAY_INCOMPLETE, 1, || {
                Finding::new(&REPLAY_INCOMPLETE, message, help).with("limit", "maxStates")
            });
            return Err(findings.collector.into());
        };
        let follower = Follower::new(tracker, start, findings, layout.instance_advice(), options);
        Ok((reader, Entries::new(follower, layout, options)))
    }
}

fn nothing_checked(details: &Details, options: &Options) -> Option<ParseError> {
    if details.events == 0 {
        return Some(unusable(
            "the log has no event to check",
            "Give a log that has some, or skip fewer of them.",
        ));
    }
    // A field that numbers the lines, taken for the instance, would let any log pass.
    let has_only_first_lines =
        details.instances > 1 && details.instances == details.events && details.failed == 0;
    if has_only_first_lines && options.any_start == Some(true) {
        return Some(unusable(
            "no instance has a second line, and with `--any-start` a first line may be anything",
            "Check that `--instance-field` (`instanceField`) names the right field.",
        ));
    }
    None
}
