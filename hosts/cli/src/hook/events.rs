//! The log of what the hook has stopped or let through, and its trend.

use std::collections::BTreeMap;
use std::path::Path;

use groundcheck::File;
use groundcheck::wording::{counted, printable};
use serde_json::{Value, json};

use super::Site;
use crate::args::StatsFormat;
use crate::output::write_line;
use crate::system::{Stream, System};
use crate::{Failure, confined};

const PATH: &str = ".groundcheck/events.jsonl";
const SCHEMA: &str = "groundcheck/event/v1";
pub(super) const BLOCKED: &str = "claim_verification_blocked";
pub(super) const BYPASSED: &str = "claim_verification_bypassed";
pub(super) const DEAD_END: &str = "dead_end_stopped";
const DAYS_SHOWN: usize = 30;
const BAR_CELLS: u64 = 30;

/// `facts` is an object.
pub(super) fn log(site: &Site, event: &str, mut facts: Value, system: &dyn System) -> Result<(), Failure> {
    let time = system.now().map_err(Failure::of("the time is not known"))?.to_string();
    for (key, value) in [
        ("schema", SCHEMA),
        ("event", event),
        ("time", &time),
        ("conversation", site.call.conversation()),
        ("tool", &site.call.tool),
    ] {
        facts[key] = value.into();
    }
    let written = confined::place(&site.root, PATH, system)
        .and_then(|path| system.append_line(&path, &facts.to_string()));
    written.map_err(Failure::of(format!("`{PATH}` cannot be written")))
}

/// The events, and how many other lines there are.
fn read(root: &Path, system: &dyn System) -> Result<(Vec<Value>, usize), Failure> {
    let text = match confined::below(root, PATH, system) {
        File::Content(bytes) => String::from_utf8_lossy(&bytes).replace('\u{feff}', ""),
        File::Refused(cause) => return Err(Failure(format!("`{PATH}` {cause}"))),
        _ => String::new(),
    };
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let events = Vec::from_iter(
        lines().filter_map(|line| line.parse::<Value>().ok()).filter(|event| event["schema"] == SCHEMA),
    );
    let others = lines().count() - events.len();
    Ok((events, others))
}

/// The keys of the dead ends that this conversation has been told of.
pub(super) fn dead_ends_stopped(site: &Site, system: &dyn System) -> Vec<String> {
    let events = read(&site.root, system).map(|(events, _)| events).unwrap_or_default();
    let stopped = events
        .iter()
        .filter(|event| event["event"] == DEAD_END && event["conversation"] == site.call.conversation());
    stopped.filter_map(|event| event["record"].as_str().map(str::to_owned)).collect()
}

pub(super) fn stats(format: StatsFormat, root: &Path, system: &dyn System) -> Result<(), Failure> {
    let (events, unread) = read(root, system)?;
    let (mut days, mut codes, mut total) =
        (BTreeMap::<&str, [u64; 3]>::new(), BTreeMap::<&str, u64>::new(), [0; 3]);
    for event in &events {
        let Some(column) = [BLOCKED, BYPASSED, DEAD_END].iter().position(|known| event["event"] == *known)
        else {
            continue;
        };
        days.entry(event["time"].as_str().and_then(|time| time.get(..10)).unwrap_or("undated"))
            .or_default()[column] += 1;
        total[column] += 1;
        for claim in event["claims"].as_array().into_iter().flatten().filter(|_| column == 0) {
            *codes.entry(claim["code"].as_str().unwrap_or_default()).or_default() += 1;
        }
    }
    let counts = |[blocked, bypassed, dead_ends]: [u64; 3]| json!({ "blocked": blocked, "bypassed": bypassed, "deadEnds": dead_ends });
    if format == StatsFormat::Json {
        let mut all = counts(total);
        all["days"] = days.iter().map(|(&day, &of_day)| (day, counts(of_day))).collect();
        (all["codes"], all["unreadLines"]) = (json!(codes), unread.into());
        return Ok(write_line(system, Stream::Out, &all.to_string())?);
    }
    let most = days.values().map(|counts| counts[0]).max().unwrap_or(0).max(BAR_CELLS);
    let row = |(day, [blocked, bypassed, dead_ends]): (&&str, &[u64; 3])| {
        format!(
            "{day:<10}  {blocked:>7}  {bypassed:>8}  {dead_ends:>9}  {}",
            "#".repeat((blocked * BAR_CELLS).div_ceil(most) as usize)
        )
    };
    let mut lines = vec![
        if days.is_empty() {
            "The hook has stopped nothing yet."
        } else {
            "day         blocked  bypassed  dead ends"
        }
        .to_owned(),
    ];
    lines.extend(days.iter().skip(days.len().saturating_sub(DAYS_SHOWN)).map(row));
    lines.extend(
        (!days.is_empty())
            .then(|| format!("{:<10}  {:>7}  {:>8}  {:>9}", "in all", total[0], total[1], total[2])),
    );
    lines.extend(codes.iter().map(|(code, &count)| format!("{code}: {}", counted(count, "blocked claim"))));
    lines.extend(
        (unread > 0).then(|| format!("{} of `{PATH}` could not be read.", counted(unread as u64, "line"))),
    );
    Ok(write_line(
        system,
        Stream::Out,
        &Vec::from_iter(lines.iter().map(|line| printable(line.trim_end()))).join("\n"),
    )?)
}
