//! Refuses a call whose text has claims that the project's files refute.

use serde_json::{Value, json};

use super::texts::{self, Text, Written};
use super::{Gate, NotChecked, VOUCHED_VARIABLE, events};
use crate::claims::{self, Claim, Status};
use crate::record::masked;
use crate::report::{Finding, Severity, Verdict};
use crate::shell;
use crate::source::Source;
use crate::util::wording::{counted, printable, quoted};
use crate::workspace::settings::Settings;
use crate::workspace::{File, Workspace};

/// A host cuts off a reason of over 10,000 characters.
const MAX_LISTED: usize = 10;

/// A claim that the files do not bear out.
struct FalseClaim {
    /// The text that it is in, and its line there.
    place: String,
    words: String,
    /// `None` for one that its author calls a guess.
    finding: Option<Finding>,
}

pub(super) fn check_call(gate: &mut Gate) -> Result<(), NotChecked> {
    let call = gate.call;
    // A subagent's report is its final answer.
    if call.tool == "SubagentHandback" {
        return check_answer(gate, call.input["message"].as_str());
    }
    check_texts(gate, texts::of_call(gate))
}

pub(super) fn keep_answer(gate: &mut Gate) -> Result<(), NotChecked> {
    if settings(gate)?.checks_final_answers {
        gate.details.answer_to_keep = Some(masked(gate.call.answer.as_deref().unwrap_or_default()));
    }
    Ok(())
}

pub(super) fn check_final_answer(gate: &mut Gate) -> Result<(), NotChecked> {
    let call = gate.call;
    if call.must_stop {
        return Ok(());
    }
    check_answer(gate, call.answer.as_deref())
}

fn check_answer(gate: &mut Gate, answer: Option<&str>) -> Result<(), NotChecked> {
    if !settings(gate)?.checks_final_answers {
        return Ok(());
    }
    let Some(answer) = answer else {
        return Err(NotChecked(
            "the call does not have the agent's answer, so that was not checked".to_owned(),
        ));
    };
    check_texts(gate, Written { texts: vec![Text::new("the answer", answer)], files: Vec::new() })
}

fn settings(gate: &Gate) -> Result<Settings, NotChecked> {
    if !gate.files.is_given {
        return Err(NotChecked::without_files());
    }
    claims::settings(gate.files)
        .ok_or_else(|| NotChecked("`groundcheck.json` cannot be used, so nothing was checked".to_owned()))
}

fn check_texts(gate: &mut Gate, Written { mut texts, files }: Written) -> Result<(), NotChecked> {
    // Most calls have no text, and for those no file is read.
    if texts.is_empty() {
        return Ok(());
    }
    let settings = settings(gate)?;
    texts.retain(|text| !text.path.as_ref().is_some_and(|path| settings.ignores(path)));
    if texts.is_empty() {
        return Ok(());
    }
    let mut listing = gate.files.listing().map_err(NotChecked)?.ok_or_else(NotChecked::without_files)?;
    for (path, text) in files {
        listing.set(&path, File::Content(text.into_bytes())).map_err(NotChecked)?;
    }
    let title = texts.iter().find(|text| text.is_title);
    let mut all = Vec::new();
    for text in &texts {
        all.extend(new_false_claims(gate, text, title, &listing));
    }
    refuse_or_let_through(gate, all);
    Ok(())
}

/// Those that this call is to blame for.
fn new_false_claims(
    gate: &mut Gate,
    text: &Text,
    title: Option<&Text>,
    listing: &Workspace,
) -> Vec<FalseClaim> {
    let (mut found, is_complete) = false_claims_in(gate, &text.text, text, listing);
    if !is_complete {
        gate.note_unchecked(format!("{} could not be checked to the end", printable(&text.name)));
    }
    if let Some(before) = &text.before
        && !found.is_empty()
    {
        for old in false_claims_in(gate, before, text, listing).0 {
            if let Some(position) = found.iter().position(|new| new.is_same(&old)) {
                found.remove(position);
            }
        }
    }
    // What the title says is still to be made holds for the body too.
    if let Some(title) = title
        && !text.is_title
        && !found.is_empty()
    {
        let whole = format!("{}\n\n# Body\n\n{}", title.text, text.text);
        let (with_title, _) = false_claims_in(gate, &whole, text, listing);
        found.retain(|claim| with_title.iter().any(|other| other.is_same(claim)));
    }
    found
}

/// Checks `content` under the name and the path of `text`, and tells whether the check came to a pass or a fail.
fn false_claims_in(gate: &Gate, content: &str, text: &Text, listing: &Workspace) -> (Vec<FalseClaim>, bool) {
    let (report, distinct) =
        (gate.check_text)(&Source::new(&*text.name, content), text.path.as_deref(), listing);
    let claims = claims::Details::of(&report).unwrap_or_default().claims;
    let false_claim = |line: u32, claim: Option<&Claim>, finding| FalseClaim {
        place: format!("{}, line {line}", text.name),
        words: claim.map(|claim| claim.text.replace('`', "")).unwrap_or_default(),
        finding,
    };
    let mut found = Vec::new();
    for finding in distinct.into_iter().map(|position| &report.findings[position]) {
        if report.verdict == Verdict::Fail
            && finding.severity == Severity::Error
            && let Some(location) = &finding.location
        {
            let claim =
                claims.iter().find(|claim| claim.status == Status::Refuted && claim.location == *location);
            found.push(false_claim(location.line, claim, Some(finding.clone())));
        }
    }
    for guess in claims.iter().filter(|claim| claim.is_guess()) {
        found.push(false_claim(guess.line, Some(guess), None));
    }
    (found, matches!(report.verdict, Verdict::Pass | Verdict::Fail))
}

fn refuse_or_let_through(gate: &mut Gate, all: Vec<FalseClaim>) {
    let is_vouched = !all.is_empty() && is_vouched(gate);
    let mut blocked = Vec::new();
    let mut bypassed = Vec::new();
    for claim in all {
        match bypass(gate, &claim, is_vouched) {
            Some(how) => bypassed.push(claim.logged(Some(how))),
            None => blocked.push(claim),
        }
    }
    let facts = |claims: Vec<Value>| json!({ "reason": "unverified_claims", "claims": claims });
    if !blocked.is_empty() {
        gate.log(events::BLOCKED, facts(blocked.iter().map(|claim| claim.logged(None)).collect()));
        let summary =
            format!("the project's files refute {} in this text", counted(blocked.len() as u64, "claim"));
        let reason = reason(&summary, &blocked);
        gate.refuse(summary, reason);
    } else if !bypassed.is_empty() {
        gate.log(events::BYPASSED, facts(bypassed));
    }
}

fn is_vouched(gate: &Gate) -> bool {
    let assignment = format!("{VOUCHED_VARIABLE}=true");
    let vouches = |command: &shell::Command| command.assignments().any(|word| *word == assignment);
    gate.options.vouched == Some(true)
        || gate.call.command_line().is_some_and(|line| shell::commands(&line).iter().any(vouches))
}

/// Why it is let through, if it is, as the event log words it.
fn bypass(gate: &Gate, claim: &FalseClaim, is_vouched: bool) -> Option<&'static str> {
    let Some(finding) = &claim.finding else { return Some("guess") };
    let from_evidence = ["path", "name"].into_iter().filter_map(|key| finding.evidence.get(key)?.as_str());
    let names = Vec::from_iter(from_evidence.chain([&*claim.words]).filter(|name| !name.is_empty()));
    if gate.call.all_evidence_paths().any(|listed| names.iter().any(|name| vouches_for(listed, name))) {
        Some("evidence_paths")
    } else if is_vouched {
        Some("environment")
    } else {
        None
    }
}

/// `src/a.ts:4` vouches for `src/a.ts`, and `skills/ship/SKILL.md` for `ship`.
fn vouches_for(listed: &str, name: &str) -> bool {
    let file = listed.split([':', '#']).next().unwrap_or(listed).trim_end_matches(".md");
    name == listed
        || format!("/{file}/").contains(&format!("/{}/", name.trim_matches('/').trim_end_matches(".md")))
}

impl FalseClaim {
    /// Whether both are about the same thing, on whatever lines.
    fn is_same(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|claim| claim.finding.as_ref().map(|one| (&one.code, &one.evidence)));
        self.words == other.words && own == others
    }

    fn logged(&self, bypass: Option<&str>) -> Value {
        let code = self.finding.as_ref().map(|finding| &finding.code);
        json!({ "claim": masked(&self.words), "code": code, "bypass": bypass })
    }
}

/// Worded as facts, since a host may take orders in it for an attack.
fn reason(summary: &str, blocked: &[FalseClaim]) -> String {
    let mut lines = vec![format!("unverified_claims: {summary}.")];
    for FalseClaim { place, words, finding } in blocked.iter().take(MAX_LISTED) {
        let Some(Finding { message, help, code, .. }) = finding else { continue };
        let claim = if words.is_empty() { "a state machine".to_owned() } else { quoted(words) };
        lines.push(printable(&masked(&format!("- {claim} ({place}): {message}. {help} [{code}]"))));
    }
    if blocked.len() > MAX_LISTED {
        lines.push(format!("- and {} more", blocked.len() - MAX_LISTED));
    }
    lines.push(format!(
        "It goes through once each claim is corrected, removed, or marked as a guess, as in \"(unverified)\". \
        A claim that is known to be true can be listed in the call's `evidence_paths`, or vouched for with {VOUCHED_VARIABLE}=true."
    ));
    lines.join("\n")
}
