//! Who adopted a decision or a constraint: the owner in their own words, or the AI where it may.

use super::anchors::Anchor;
use super::audit::Audit;
use super::codes::{RECORD_ADOPTION_LEFT_OUT, RECORD_ADOPTION_STALE};
use super::context::Authority;
use super::conversation::{Message, Role};
use super::quotes::{QuotePosition, words};
use super::rule::Rule;
use super::secrets::shown;
use super::shape::is_adoptable;
use super::unit::Support;
use crate::source::Node;
use crate::util::time::Time;

/// A rule, why it is broken, and what to do.
type Objection = (Rule, String, &'static str);

const ASK_THE_OWNER: &str = "Have the owner adopt it, and quote that.";

impl Audit<'_> {
    /// The entries that survive, and the authority that they give.
    pub(super) fn check_adoptions<'n>(
        &mut self,
        unit: &'n Node<'n>,
        anchors: &[Anchor],
        support: &mut Support,
    ) -> (Vec<&'n Node<'n>>, Authority) {
        let messages = self.messages.clone();
        let (mut kept, mut authority) = (Vec::new(), Authority::None);
        for (index, entry) in unit.items_at("adoption").iter().enumerate() {
            let Some((_, cited)) = messages.cited_by(entry) else { continue };
            let is_owner = cited.message.role == Role::Owner;
            let judged = if !is_adoptable(unit.text_at("kind").unwrap_or_default()) {
                Err((
                    Rule::Kind,
                    "only a decision or a constraint is adopted".to_owned(),
                    "Remove it, or give it as evidence.",
                ))
            } else if !is_owner && !self.context.interactive {
                let help = "Have the owner adopt it. In a person's own session, `--interactive` lets the AI's decisions count.";
                Err((
                    Rule::NotInteractive,
                    format!("`{}` is the assistant's, and the run is not interactive", cited.message.id),
                    help,
                ))
            } else {
                let Ok(first) = self.find_quote(entry).map_err(|reason| support.misses.push(reason)) else {
                    continue;
                };
                let not_own = |cause| {
                    (
                        Rule::NotOwnWords,
                        format!("{} is not the author's own words: {cause}", shown(words(entry))),
                        "Quote words that are not pasted or quoted.",
                    )
                };
                let own = cited
                    .own_words(words(entry), first.span)
                    .map_err(not_own)
                    .map(|span| QuotePosition { span, ..first });
                own.and_then(|place| {
                    if is_owner {
                        None
                    } else {
                        self.objection_to_ai_adoption(unit, entry, cited.message, anchors)
                    }
                    .map_or(Ok(place), Err)
                })
            };
            match judged {
                Ok(place) => {
                    self.keep_adoption(entry, index, &place);
                    support.cites_untraced |= !cited.is_traced;
                    authority = authority.max(if is_owner { Authority::Owner } else { Authority::Agent });
                    kept.push(entry);
                }
                Err((rule, cause, help)) => {
                    self.note(
                        &RECORD_ADOPTION_LEFT_OUT,
                        rule,
                        entry.span_at("quote"),
                        format!("this adoption is left out, since {cause}"),
                        help,
                    );
                }
            }
        }
        self.warn_of_stale_adoption(unit, &kept);
        (kept, authority)
    }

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
        Some(if !unit.items_at("evidence").iter().any(is_paired) {
            (
                Rule::Decides,
                "no evidence with the role `decides` has the same source and quote".to_owned(),
                "Add that evidence.",
            )
        } else if message.question {
            (Rule::Question, format!("`{id}` is a question"), ASK_THE_OWNER)
        } else if message.turn.as_ref().is_none_or(|turn| self.context.record_tool_turns.contains(turn)) {
            let cause = if message.turn.is_some() {
                "is from a turn in which records were written"
            } else {
                "has no turn"
            };
            (Rule::Turn, format!("`{id}` {cause}"), ASK_THE_OWNER)
        } else if let Some(anchor) = anchors.iter().find(|anchor| is_rules_path(&anchor.path)) {
            (
                Rule::RulesPath,
                format!(
                    "{} holds rules for agents or CI, which are the owner's to decide",
                    shown(&anchor.path)
                ),
                ASK_THE_OWNER,
            )
        } else if unit.text_at("stance") == Some("do")
            && targets().next().is_some()
            && !targets().any(is_edited)
        {
            (
                Rule::NoEdit,
                format!("the turn of `{id}` edited none of the files that it applies to"),
                "Cite the turn that made the change.",
            )
        } else {
            return None;
        })
    }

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
