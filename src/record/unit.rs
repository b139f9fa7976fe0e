//! The verdict on one unit, before its links are followed.

use serde_json::{Value, json};

use super::anchors::Anchor;
use super::audit::{Audit, is_name_member};
use super::codes::{RECORD_CANDIDATE, RECORD_NO_EVIDENCE};
use super::context::{Authority, KnownRecord, State};
use super::conversation::Role;
use super::details::UnitOutcome;
use super::reasons::{Reason, UnitReason};
use super::rule::Rule;
use super::shape::is_adoptable;
use crate::source::Node;
use crate::util::secrets::{MASK, masked};

pub(super) struct Unit<'a> {
    pub node: &'a Node<'a>,
    pub outcome: UnitOutcome,
    /// The unit as a save writes it: trimmed, masked, and without what was left out.
    pub stored: Value,
    /// The links that take effect, as saved keys.
    pub supersedes: Option<String>,
    pub conflicts: Vec<String>,
    /// What would put a candidate in force.
    pub help: &'static str,
}

impl Unit<'_> {
    pub(super) fn known(&self) -> KnownRecord {
        let UnitOutcome { saved_key, kind, state, authority, .. } = &self.outcome;
        let (supersedes, conflicts) = (self.supersedes.clone(), self.conflicts.clone());
        KnownRecord {
            key: saved_key.clone(),
            kind: kind.clone(),
            state: *state,
            authority: *authority,
            supersedes,
            conflicts,
            reason: None,
            reason_code: None,
        }
    }

    /// Whether it can replace a record or close a question. An AI's decision cannot.
    pub(super) fn can_close_records(&self) -> bool {
        self.outcome.state == State::Active
            && (!is_adoptable(&self.outcome.kind) || self.outcome.authority == Authority::Owner)
    }
}

/// What the check of a unit's quotes has found.
#[derive(Default)]
pub(super) struct Support {
    /// Why it is quarantined.
    pub misses: Vec<Reason>,
    /// It quotes a message that no earlier save has traced.
    pub cites_untraced: bool,
}

/// A part of a record as a save writes it.
pub(super) fn stored(node: &Node, key: &str) -> Value {
    match node.text() {
        Some(text) if is_name_member(key) => text.trim().into(),
        Some(text) => masked(if key == "quote" { text } else { text.trim() }).into(),
        None if node.members().next().is_some() => {
            node.members().map(|(key, member)| (key, stored(member, key))).collect()
        }
        None if !node.items().is_empty() => node.items().iter().map(|item| stored(item, key)).collect(),
        None => node.to_json(),
    }
}

/// Masks these secrets wherever a stored value has them, except in keys and paths.
fn mask(value: &mut Value, secrets: &[String]) {
    match value {
        Value::String(text) => {
            for secret in secrets {
                *text = text.replace(secret, MASK);
            }
        }
        Value::Array(items) => {
            for item in items {
                mask(item, secrets);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                if !is_name_member(key) {
                    mask(member, secrets);
                }
            }
        }
        _ => {}
    }
}

impl Audit<'_> {
    pub(super) fn check_units<'n>(&mut self, nodes: &'n [Node<'n>]) -> Vec<Unit<'n>> {
        let mut units: Vec<Unit> = Vec::new();
        for node in nodes {
            let key = node.text_at("key").unwrap_or_default();
            self.unit = Some(key.to_owned());
            let saved_key = self.context.saved_key(key);
            if units.iter().any(|unit| unit.outcome.key == key) {
                self.refuse(
                    Rule::DuplicateKey,
                    node.span_at("key"),
                    format!("two units have the key `{key}`"),
                    "Give each its own key.",
                );
            } else if self.context.records.iter().any(|record| record.key == saved_key) {
                let help = "Records are never changed. Use a new key, and name the old record in `supersedes` to replace it.";
                self.refuse(
                    Rule::KeyAlreadySaved,
                    node.span_at("key"),
                    format!("a record with the key `{key}` is already saved"),
                    help,
                );
            }
            units.push(self.check_unit(node, saved_key));
        }
        self.unit = None;
        for unit in &mut units {
            mask(&mut unit.stored, &self.secret_parts);
        }
        units
    }

    fn check_unit<'n>(&mut self, node: &'n Node<'n>, saved_key: String) -> Unit<'n> {
        let [key, kind] = ["key", "kind"].map(|member| node.text_at(member).unwrap_or_default().to_owned());
        let mut support = Support::default();
        let mut stored = stored(node, "");
        self.check_sources(node);
        self.check_stance(node, &kind);
        if node.items_at("evidence").is_empty() {
            let help = "Quote the words that it rests on in `evidence`. An option's evidence does not count for the unit.";
            self.note(
                &RECORD_NO_EVIDENCE,
                Rule::Evidence,
                node.span_at("key"),
                format!("`{key}` has no evidence"),
                help,
            );
            support.misses.push(Reason::new(UnitReason::NoEvidence, "it has no evidence"));
        }
        self.check_evidence(node, "", &mut support);
        for (index, option) in node.items_at("options").iter().enumerate() {
            self.check_option(
                option,
                &format!("options[{index}]."),
                &mut stored["options"][index],
                &mut support,
            );
        }
        let anchors = self.check_anchors(node.items_at("anchors"));
        let (adoptions, authority) = self.check_adoptions(node, &anchors, &mut support);
        self.check_fields(node, &kind);
        let kept = [
            ("anchors", json!(anchors)),
            ("adoption", adoptions.into_iter().map(|quote| self::stored(quote, "")).collect()),
            ("commands", json!(self.check_commands(node, &kind))),
            ("aliases", json!(self.check_aliases(node))),
        ];
        for (member, value) in kept {
            if node.get(member).is_some() {
                stored[member] = value;
            }
        }
        if self.context.auto && !support.cites_untraced {
            let message =
                format!("the run is automatic, and `{key}` quotes no message that is not yet traced");
            self.refuse(
                Rule::NothingNew,
                node.span_at("key"),
                message,
                "Leave it out: earlier saves have dealt with those messages.",
            );
        }
        let (state, reasons, help) = if !support.misses.is_empty() {
            (State::Quarantined, support.misses, "")
        } else if let Some((reason, help)) = self.missing_support(node, &kind, authority, &anchors) {
            (State::Candidate, vec![reason], help)
        } else {
            (State::Active, Vec::new(), "")
        };
        let quotes = std::mem::take(&mut self.quotes);
        let mut outcome = UnitOutcome {
            key,
            saved_key,
            kind,
            state,
            authority,
            reasons: Vec::new(),
            reason_codes: Vec::new(),
            held_back: false,
            quotes,
        };
        for reason in reasons {
            outcome.add_reason(reason);
        }
        Unit { node, outcome, stored, supersedes: None, conflicts: Vec::new(), help }
    }

    fn check_stance(&mut self, node: &Node, kind: &str) {
        match node.get("stance") {
            None if is_adoptable(kind) => {
                self.refuse(
                    Rule::Stance,
                    node.span_at("kind"),
                    format!("a {kind} needs a `stance`"),
                    "Add `do`, `dont` or `defer`.",
                );
            }
            Some(stance) if !is_adoptable(kind) => {
                self.refuse(
                    Rule::Stance,
                    stance.span,
                    format!("a unit of kind `{kind}` has no `stance`"),
                    "Remove it.",
                );
            }
            _ => {}
        }
        if let Some(revisit) = node.get("revisit_when")
            && node.text_at("stance") != Some("defer")
        {
            self.refuse(
                Rule::RevisitWhen,
                revisit.span,
                "`revisit_when` goes only with the stance `defer`".to_owned(),
                "Remove it, or defer.",
            );
        }
    }

    /// Checks the `evidence` of a unit or an option. `prefix` is empty for a unit, and such as `options[0].`
    /// for an option.
    fn check_evidence(&mut self, holder: &Node, prefix: &str, support: &mut Support) {
        let messages = self.messages.clone();
        for (index, entry) in holder.items_at("evidence").iter().enumerate() {
            let Some((_, cited)) = messages.cited_by(entry) else { continue };
            let id = &cited.message.id;
            let is_owner = cited.message.role == Role::Owner;
            if let Some(speaker) = entry.get("reported_speaker")
                && !is_owner
            {
                let message =
                    format!("`reported_speaker` names whom the owner relays, but `{id}` is the assistant's");
                self.refuse(Rule::ReportedSpeaker, speaker.span, message, "Remove it.");
            }
            let not_ai_decision = if !prefix.is_empty() {
                Some("this is an option's evidence")
            } else if is_owner {
                Some("the message is the owner's")
            } else if cited.message.question {
                Some("the message is a question")
            } else {
                None
            };
            if entry.text_at("role") == Some("decides")
                && let Some(cause) = not_ai_decision
            {
                let message = format!("the role `decides` is for a unit that the AI decided, but {cause}");
                self.refuse(Rule::Decides, entry.span_at("role"), message, "Use `states` or `proposes`.");
            }
            match self.find_quote(entry) {
                Ok(place) => {
                    support.cites_untraced |= !cited.is_traced;
                    self.keep_quote(entry, format!("{prefix}evidence[{index}]"), &place);
                }
                Err(reason) => support.misses.push(reason),
            }
        }
    }

    fn check_option(&mut self, option: &Node, prefix: &str, stored: &mut Value, support: &mut Support) {
        self.check_evidence(option, prefix, support);
        let outcome = option.text_at("outcome").unwrap_or_default();
        let default_role = match outcome {
            "rejected" => "rejects",
            "chosen" => "states",
            _ => "explains",
        };
        for (index, entry) in option.items_at("evidence").iter().enumerate() {
            if entry.get("role").is_none() {
                stored["evidence"][index]["role"] = default_role.into();
            }
        }
        match (option.get("reconsider_when"), option.get("reconsider_quote")) {
            (None, None) => {}
            (Some(when), Some(_)) if outcome != "rejected" => {
                self.refuse(
                    Rule::Reconsider,
                    when.span,
                    format!("only a rejected option is reconsidered, and this one is `{outcome}`"),
                    "Remove both.",
                );
            }
            (Some(_), Some(quote)) => self.require_owner(
                quote,
                format!("{prefix}reconsider_quote"),
                "a condition for reconsidering",
            ),
            (Some(alone), None) | (None, Some(alone)) => {
                let message = "`reconsider_when` and `reconsider_quote` go together".to_owned();
                self.refuse(
                    Rule::Reconsider,
                    alone.span,
                    message,
                    "Give both, or neither if the owner set no condition.",
                );
            }
        }
    }

    /// Why a unit with sound quotes is still only a candidate, and the help for that.
    fn missing_support(
        &self,
        node: &Node,
        kind: &str,
        authority: Authority,
        anchors: &[Anchor],
    ) -> Option<(Reason, &'static str)> {
        if is_adoptable(kind) && authority == Authority::None {
            let help = "Quote the owner's words of agreement in `adoption`. Silence adopts nothing.";
            return Some((Reason::new(UnitReason::NotAdopted, "no one has adopted it"), help));
        }
        let proofs = || anchors.iter().filter(|anchor| anchor.role == "evidence");
        if kind != "implementation" || proofs().any(|anchor| anchor.commit.is_some()) {
            return None;
        }
        if !proofs().any(|anchor| self.context.edits.iter().any(|edit| edit.path == anchor.path)) {
            let text = "no `evidence` anchor is on a file that the session edited, or that its commit has";
            let help = "Add an anchor with the role `evidence` on a file that was changed. An edit made in a shell needs its `commit`.";
            return Some((Reason::new(UnitReason::NoChangedFile, text), help));
        }
        if !node.items_at("evidence").iter().any(|entry| entry.text_at("role") == Some("implements")) {
            let text = "none of its evidence has the role `implements`";
            let help = "Quote the words that report the change, with that role.";
            return Some((Reason::new(UnitReason::NoImplementsEvidence, text), help));
        }
        None
    }

    pub(super) fn explain_candidate(&mut self, unit: &Unit) {
        if unit.outcome.state == State::Candidate {
            self.unit = Some(unit.outcome.key.clone());
            let message =
                format!("`{}` is only a candidate: {}", unit.outcome.key, unit.outcome.reasons.join("; "));
            self.note(&RECORD_CANDIDATE, Rule::Candidate, unit.node.span_at("key"), message, unit.help);
        }
    }
}
