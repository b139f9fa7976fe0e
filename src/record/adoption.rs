//! Who adopted a decision or a constraint: the owner in their own words, or the AI where it may.

use super::anchors::Anchor;
use super::audit::Audit;
use super::codes::{RECORD_ADOPTION_LEFT_OUT, RECORD_ADOPTION_STALE};
use super::context::Authority;
use super::conversation::{Message, Role};
use super::quotes::{QuotePosition, words};
use super::rule::Rule;
use super::shape::is_adoptable;
use super::unit::Support;
use crate::source::Node;
use crate::util::secrets::shown;
use crate::util::time::Time;

/// Why an adoption does not count.
struct Objection {
    rule: Rule,
    cause: String,
    help: &'static str,
}

const ASK_THE_OWNER: &str = "Have the owner adopt it, and quote that.";

impl Audit<'_> {
    /// The unit's adoptions that count, and the highest authority among them.
    pub(super) fn check_adoptions<'n>(
        &mut self,
        unit: &'n Node<'n>,
        anchors: &[Anchor],
        support: &mut Support,
    ) -> (Vec<&'n Node<'n>>, Authority) {
        let messages = self.messages.clone();
        let mut kept = Vec::new();
        let mut authority = Authority::None;
        for (index, entry) in unit.items_at("adoption").iter().enumerate() {
            let Some((_, cited)) = messages.cited_by(entry) else { continue };
            if let Some(objection) = self.objection_to_adopter(unit, cited.message) {
                self.leave_out_adoption(entry, objection);
                continue;
            }
            let first = match self.find_quote(entry) {
                Ok(first) => first,
                Err(reason) => {
                    support.misses.push(reason);
                    continue;
                }
            };
            let span = match cited.own_words(words(entry), first.span) {
                Ok(span) => span,
                Err(cause) => {
                    let cause = format!("{} is not the author's own words: {cause}", shown(words(entry)));
                    let help = "Quote words that are not pasted or quoted.";
                    self.leave_out_adoption(entry, Objection { rule: Rule::NotOwnWords, cause, help });
                    continue;
                }
            };
            let is_owner = cited.message.role == Role::Owner;
            if !is_owner
                && let Some(objection) = self.objection_to_ai_adoption(unit, entry, cited.message, anchors)
            {
                self.leave_out_adoption(entry, objection);
                continue;
            }
            self.keep_adoption(entry, index, &QuotePosition { span, ..first });
            support.cites_untraced |= !cited.is_traced;
            authority = authority.max(if is_owner { Authority::Owner } else { Authority::Agent });
            kept.push(entry);
        }
        self.warn_of_stale_adoption(unit, &kept);
        (kept, authority)
    }

    fn leave_out_adoption(&mut self, entry: &Node, Objection { rule, cause, help }: Objection) {
        let message = format!("this adoption is left out, since {cause}");
        self.note(&RECORD_ADOPTION_LEFT_OUT, rule, entry.span_at("quote"), message, help);
    }

    /// Why the author of a message cannot adopt this unit, whatever the words.
    fn objection_to_adopter(&self, unit: &Node, message: &Message) -> Option<Objection> {
        if !is_adoptable(unit.text_at("kind").unwrap_or_default()) {
            let cause = "only a decision or a constraint is adopted".to_owned();
            return Some(Objection { rule: Rule::Kind, cause, help: "Remove it, or give it as evidence." });
        }
        if let Some(cause) = message.void_because() {
            let rule = if message.taken_back { Rule::TakenBack } else { Rule::Canned };
            let cause = format!("`{}` adopts nothing: {cause}", message.id);
            return Some(Objection { rule, cause, help: ASK_THE_OWNER });
        }
        if message.role != Role::Owner && !self.context.interactive {
            let cause = format!("`{}` is the assistant's, and the run is not interactive", message.id);
            let help = "Have the owner adopt it. In a person's own session, `--interactive` lets the AI's decisions count.";
            return Some(Objection { rule: Rule::NotInteractive, cause, help });
        }
        None
    }

    /// The first of the further conditions on the AI's own decisions that this adoption does not meet.
    fn objection_to_ai_adoption(
        &self,
        unit: &Node,
        entry: &Node,
        message: &Message,
        anchors: &[Anchor],
    ) -> Option<Objection> {
        let is_paired = |evidence: &Node| {
            evidence.text_at("role") == Some("decides")
                && ["source", "quote"].iter().all(|key| evidence.text_at(key) == entry.text_at(key))
        };
        let id = &message.id;
        let targets = || anchors.iter().filter(|anchor| anchor.role == "applies_to");
        let is_edited = |anchor: &Anchor| {
            self.context.edits.iter().any(|edit| edit.path == anchor.path && edit.turn == message.turn)
        };
        if !unit.items_at("evidence").iter().any(is_paired) {
            let cause = "no evidence with the role `decides` has the same source and quote".to_owned();
            return Some(Objection { rule: Rule::Decides, cause, help: "Add that evidence." });
        }
        let needs_owner = |rule, cause| Some(Objection { rule, cause, help: ASK_THE_OWNER });
        if message.question {
            return needs_owner(Rule::Question, format!("`{id}` is a question"));
        }
        let Some(turn) = &message.turn else {
            return needs_owner(Rule::Turn, format!("`{id}` has no turn"));
        };
        if self.context.record_tool_turns.contains(turn) {
            return needs_owner(Rule::Turn, format!("`{id}` is from a turn in which records were written"));
        }
        if let Some(anchor) = anchors.iter().find(|anchor| is_rules_path(&anchor.path)) {
            let path = shown(&anchor.path);
            let cause = format!("{path} holds rules for agents or CI, which are the owner's to decide");
            return needs_owner(Rule::RulesPath, cause);
        }
        if unit.text_at("stance") == Some("do") && targets().next().is_some() && !targets().any(is_edited) {
            let cause = format!("the turn of `{id}` edited none of the files that it applies to");
            return Some(Objection {
                rule: Rule::NoEdit,
                cause,
                help: "Cite the turn that made the change.",
            });
        }
        None
    }

    /// Warns if the owner's last adoption came before the last proposal, so that they may have agreed to
    /// another one.
    fn warn_of_stale_adoption(&mut self, unit: &Node, kept: &[&Node]) {
        let messages = self.messages.clone();
        let adopted = kept
            .iter()
            .filter_map(|entry| messages.cited_by(entry))
            .filter(|(_, cited)| cited.message.role == Role::Owner);
        let proposals =
            unit.items_at("evidence").iter().filter(|entry| entry.text_at("role") == Some("proposes"));
        let sides: [Vec<_>; 2] =
            [adopted.collect(), proposals.filter_map(|entry| messages.cited_by(entry)).collect()];
        let time = |message: &Message| Time::parse(message.time.as_deref()?);
        // Messages are ordered by time if all have one, and otherwise by position.
        let has_times = sides.iter().flatten().all(|(_, cited)| time(cited.message).is_some());
        let latest = sides.map(|side| {
            let when = |index, message| if has_times { (time(message), 0) } else { (None, index) };
            side.into_iter().map(|(index, cited)| (when(index, cited.message), &cited.message.id)).max()
        });
        if let [Some((adopted, adoption)), Some((proposed, proposal))] = latest
            && adopted < proposed
        {
            let message =
                format!("the owner adopted it in `{adoption}`, before the proposal in `{proposal}`");
            self.note(
                &RECORD_ADOPTION_STALE,
                Rule::Stale,
                unit.span_at("adoption"),
                message,
                "The proposal may have changed since. Quote a later agreement, if there is one.",
            );
        }
    }
}

fn is_rules_path(path: &str) -> bool {
    const FOLDERS: &[&str] =
        &[".claude", ".agents", ".codex", ".cursor", "skills", ".claude-plugin", ".codex-plugin"];
    let lower = path.to_lowercase();
    let segments: Vec<&str> = lower.split('/').collect();
    segments.iter().any(|segment| FOLDERS.contains(segment))
        || matches!(
            segments[..],
            [.., "claude.md" | "agents.md" | "agents.override.md" | "skill.md"]
                | [.., ".github", "copilot-instructions.md"]
                | [".github"]
                | [".github", "workflows", ..]
        )
}
