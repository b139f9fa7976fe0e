//! Refuses a call whose text has claims that the project's files refute.

use groundcheck::claims::{self, Claim, Status};
use groundcheck::record::masked;
use groundcheck::wording::{counted, printable, quoted};
use groundcheck::{File, Finding, Report, Settings, Severity, Source, Verdict, Workspace};
use serde_json::{Value, json};

use super::call::Answer;
use super::texts::{self, Text, Written};
use super::{Site, events, shell, warn};
use crate::args::Revision;
use crate::claims::{Project, add_settings};
use crate::system::System;
use crate::{Failure, confined};

const VOUCHED: &str = "GROUNDCHECK_CLAIMS_VERIFIED";
/// Where Cursor's last answer waits for its `stop`.
const ANSWER_PATH: &str = ".groundcheck/answer.json";
/// A host cuts off a reason of over 10,000 characters.
const MAX_LISTED: usize = 10;

/// A claim that the files do not bear out.
struct Refuted {
    /// The text that it is in, and its line there.
    place: String,
    claim: String,
    /// `None` for one that its author calls a guess.
    finding: Option<Finding>,
}

fn settings(site: &Site, system: &dyn System) -> Result<Settings, Failure> {
    let mut files = Workspace::default();
    add_settings(&mut files, &site.root, system)?;
    claims::settings(&files)
        .ok_or_else(|| Failure("`groundcheck.json` cannot be used, so nothing was checked".to_owned()))
}

pub(super) fn before_tool(site: &Site, system: &dyn System) -> Result<Option<Answer>, Failure> {
    match site.call.input["message"].as_str().filter(|_| site.call.tool == "SubagentHandback") {
        Some(report) => judge_answer(site, report, system),
        None => judge(site, texts::of_call(site, system), system),
    }
}

pub(super) fn keep_answer(site: &Site, system: &dyn System) -> Result<Option<Answer>, Failure> {
    if settings(site, system)?.checks_final_answers {
        let kept = json!({ "conversation": site.call.conversation(), "text": masked(site.call.text("text").unwrap_or_default()) });
        let written = confined::place(&site.root, ANSWER_PATH, system)
            .and_then(|path| system.replace_file(&path, &kept.to_string()));
        written.map_err(Failure::of(format!("`{ANSWER_PATH}` cannot be written")))?;
    }
    Ok(None)
}

pub(super) fn final_answer(site: &Site, system: &dyn System) -> Result<Option<Answer>, Failure> {
    let kept = || {
        site.text_of(ANSWER_PATH, system)?
            .parse::<Value>()
            .ok()
            .filter(|kept| kept["conversation"] == site.call.conversation())
    };
    let answer = if site.call.is_cursor {
        kept().map(|kept| kept["text"].clone())
    } else {
        Some(site.call.text("last_assistant_message").into())
    };
    answer
        .as_ref()
        .and_then(Value::as_str)
        .filter(|_| !site.call.must_stop())
        .map_or(Ok(None), |answer| judge_answer(site, answer, system))
}

fn judge_answer(site: &Site, answer: &str, system: &dyn System) -> Result<Option<Answer>, Failure> {
    let texts =
        Vec::from_iter(settings(site, system)?.checks_final_answers.then(|| Text::new("the answer", answer)));
    judge(site, Written { texts, files: Vec::new() }, system)
}

fn refuted_in(report: &Report, name: &str) -> Vec<Refuted> {
    let all = claims::Details::of(report).unwrap_or_default().claims;
    let refuted = |line: u32, claim: Option<&Claim>, finding| Refuted {
        place: format!("{name}, line {line}"),
        claim: claim.map(|claim| claim.text.replace('`', "")).unwrap_or_default(),
        finding,
    };
    let errors = groundcheck::outline(report)
        .findings
        .into_iter()
        .map(|index| &report.findings[index])
        .filter(|finding| finding.severity == Severity::Error);
    let found = errors.filter(|_| report.verdict == Verdict::Fail).filter_map(|finding| {
        let location = finding.location.as_ref()?;
        Some(refuted(
            location.line,
            all.iter().find(|claim| claim.status == Status::Refuted && claim.location == *location),
            Some(finding.clone()),
        ))
    });
    found
        .chain(
            all.iter().filter(|claim| claim.is_guess()).map(|claim| refuted(claim.line, Some(claim), None)),
        )
        .collect()
}

fn judge(site: &Site, mut written: Written, system: &dyn System) -> Result<Option<Answer>, Failure> {
    if !written.texts.is_empty() {
        let settings = settings(site, system)?;
        written.texts.retain(|text| !text.path.as_ref().is_some_and(|path| settings.ignores(path)));
    }
    if written.texts.is_empty() {
        return Ok(None);
    }
    let mut project = Project::open(&site.root, &Revision { rev: None }, system)?;
    for (path, text) in written.files {
        project.files.set(&path, File::Content(text.into_bytes())).map_err(Failure)?;
    }
    let (mut all, title) = (Vec::new(), written.texts.iter().find(|text| text.name == "the title"));
    for Text { name, text, path, before } in &written.texts {
        let check = |text: &str| {
            refuted_in(&project.check_at(&Source::new(&**name, text), path.as_deref(), system), name)
        };
        let mut found = check(text);
        for old in before.as_deref().filter(|_| !found.is_empty()).map(check).unwrap_or_default() {
            found.iter().position(|new| new.is_same(&old)).map(|position| found.remove(position));
        }
        // What the title says is still to be made holds for the body too.
        if let Some(title) = title.filter(|title| title.name != *name && !found.is_empty()) {
            let with_title = check(&format!("{}\n\n# Body\n\n{text}", title.text));
            found.retain(|refuted| with_title.iter().any(|other| other.is_same(refuted)));
        }
        all.extend(found);
    }
    let (mut blocked, mut bypassed) = (Vec::new(), Vec::new());
    let is_vouched = !all.is_empty() && is_vouched(site, system);
    for refuted in all {
        match bypass(site, &refuted, is_vouched) {
            Some(how) => bypassed.push(refuted.logged(Some(how))),
            None => blocked.push(refuted),
        }
    }
    let (event, claims) = match blocked.is_empty() {
        true => (events::BYPASSED, bypassed),
        false => (events::BLOCKED, blocked.iter().map(|refuted| refuted.logged(None)).collect()),
    };
    if !claims.is_empty() {
        events::log(site, event, json!({ "reason": "unverified_claims", "claims": claims }), system)
            .unwrap_or_else(|failure| warn(&failure, system));
    }
    Ok((!blocked.is_empty()).then(|| Answer::Refuse(reason(&blocked))))
}

fn is_vouched(site: &Site, system: &dyn System) -> bool {
    let assigns =
        |command: &shell::Command| command.assignments().any(|word| *word == format!("{VOUCHED}=true"));
    system.variable(VOUCHED).is_some_and(|value| value.eq_ignore_ascii_case("true"))
        || site.call.command().is_some_and(|line| shell::commands(&line).iter().any(assigns))
}

/// Why it is let through, if it is.
fn bypass(site: &Site, refuted: &Refuted, is_vouched: bool) -> Option<&'static str> {
    let Some(finding) = &refuted.finding else { return Some("guess") };
    let names = || {
        ["path", "name"]
            .into_iter()
            .filter_map(|key| finding.evidence.get(key)?.as_str())
            .chain([&*refuted.claim])
            .filter(|name| !name.is_empty())
    };
    // `src/a.ts:4` vouches for `src/a.ts`, and `skills/ship/SKILL.md` for `ship`.
    let lists = |listed: &str| {
        let file = listed.split([':', '#']).next().unwrap_or(listed).trim_end_matches(".md");
        names().any(|name| {
            name == listed
                || format!("/{file}/")
                    .contains(&format!("/{}/", name.trim_matches('/').trim_end_matches(".md")))
        })
    };
    site.call.evidence_paths().any(lists).then_some("evidence_paths").or(is_vouched.then_some("environment"))
}

impl Refuted {
    fn is_same(&self, other: &Self) -> bool {
        let said = |refuted: &Self| refuted.finding.as_ref().map(|finding| finding.message.clone());
        said(self) == said(other) && (self.finding.is_some() || self.claim == other.claim)
    }

    fn logged(&self, bypass: Option<&str>) -> Value {
        json!({ "claim": masked(&self.claim), "code": self.finding.as_ref().map(|finding| &finding.code), "bypass": bypass })
    }
}

/// Worded as facts, since a host may take orders in it for an attack.
fn reason(blocked: &[Refuted]) -> String {
    let item = |refuted: &Refuted| {
        let finding = refuted.finding.as_ref()?;
        let claim =
            if refuted.claim.is_empty() { "a state machine".to_owned() } else { quoted(&refuted.claim) };
        Some(printable(&masked(&format!(
            "- {claim} ({}): {}. {} [{}]",
            refuted.place, finding.message, finding.help, finding.code
        ))))
    };
    let mut lines = vec![format!(
        "unverified_claims: the project's files refute {} in this text.",
        counted(blocked.len() as u64, "claim")
    )];
    lines.extend(blocked.iter().take(MAX_LISTED).filter_map(item));
    lines.extend((blocked.len() > MAX_LISTED).then(|| format!("- and {} more", blocked.len() - MAX_LISTED)));
    lines.push(format!(
        "It goes through once each claim is corrected, removed, or marked as a guess, as in \"(unverified)\". \
        A claim that is known to be true can be listed in the call's `evidence_paths`, or vouched for with {VOUCHED}=true."
    ));
    lines.join("\n")
}
