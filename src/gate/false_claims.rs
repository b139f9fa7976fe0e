//! Finds the claims in a call's texts that the project's files or the session's log refute.

use super::refusal::{FalseClaim, Refuter, refuse_or_let_through};
use super::texts::{self, Account, Text, Written};
use super::{Gate, NotChecked, session_log};
use crate::claims::{self, Claim, Status};
use crate::record::masked;
use crate::report::{Severity, Verdict};
use crate::source::Source;
use crate::util::wording::printable;
use crate::workspace::settings::Settings;
use crate::workspace::{File, Workspace};

pub(super) fn check_call(gate: &mut Gate) -> Result<(), NotChecked> {
    let call = gate.call;
    if call.is_handback() {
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
    let answer = match answer {
        Some(answer) => answer.to_owned(),
        None => session_log::last_answer(gate).ok_or_else(|| {
            NotChecked("the call does not have the agent's answer, so that was not checked".to_owned())
        })?,
    };
    let text = Text { account: Some(Account::FinalAnswer), ..Text::new("the answer", &answer) };
    check_texts(gate, Written { texts: vec![text], files: Vec::new() })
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
    texts.retain(|text| {
        !text.path.as_ref().is_some_and(|path| settings.ignores(path) || settings.excludes(path))
    });
    if texts.is_empty() {
        return Ok(());
    }
    let mut all = Vec::new();
    if settings.checks_final_answers {
        for text in &texts {
            match session_log::false_claims(gate, text) {
                Ok(found) => all.extend(found),
                Err(NotChecked(cause)) => gate.note_unchecked(cause),
            }
        }
    }
    match refuted_by_files(gate, &texts, files) {
        Ok(found) => all.extend(found),
        Err(NotChecked(cause)) => gate.note_unchecked(cause),
    }
    refuse_or_let_through(gate, all);
    Ok(())
}

/// `changed` has the files that the call writes, as they will be.
fn refuted_by_files(
    gate: &mut Gate,
    texts: &[Text],
    changed: Vec<(String, String)>,
) -> Result<Vec<FalseClaim>, NotChecked> {
    let mut listing = gate.files.listing().map_err(NotChecked)?.ok_or_else(NotChecked::without_files)?;
    for (path, text) in changed {
        listing.set(&path, File::Content(text.into_bytes())).map_err(NotChecked)?;
    }
    let title = texts.iter().find(|text| text.is_title);
    let mut all = Vec::new();
    for text in texts {
        all.extend(new_false_claims(gate, text, title, &listing));
    }
    Ok(all)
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
        refuter: Refuter::Files,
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
