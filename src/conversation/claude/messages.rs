//! The dialogue in Claude Code's entries.

use std::collections::HashMap;

use super::tools::edited_path;
use super::{Entry, blocks};
use crate::conversation::dialogue::{Speaker, Stamp, Turns, is_record_tool, numbered_list, resolve_path};
use crate::conversation::injected::{text_blocks, typed_to_claude};
use crate::source::Node;

/// What stands before the owner's reason in the result of a call that they refused, and what may follow it.
const REASON_OPENING: &str = "The user doesn't want to proceed with this tool use.";
const REASON_LEAD: &str = "To tell you how to proceed, the user said:\n";
const REASON_TRAILER: &str = "\n\nNote: The user's next message";

/// The parts of the prompt that the host writes when the owner approves a plan and clears the context.
const PLAN_OPENING: &str = "Implement the following plan:";
const PLAN_POINTER: &str = "If you need specific details from before exiting plan mode";
const PLAN_COMMENT_LEAD: &str = "\n\nUser feedback on this plan: ";

/// A tool call whose result has not come yet.
enum Call {
    Edit(String),
    Question,
    Plan(String),
    /// A server words its own errors, so it could imitate the host's.
    OfServer,
    OfHost,
}

/// A prompt from the queue that is logged only once so far.
struct Queued {
    is_attachment: bool,
    message: Option<usize>,
}

pub(super) struct Messages {
    pub turns: Turns,
    calls: HashMap<String, Call>,
    /// By text.
    unpaired: HashMap<String, Queued>,
}

impl Messages {
    pub(super) fn new(all_replies: bool) -> Self {
        Self { turns: Turns::new(all_replies), calls: HashMap::new(), unpaired: HashMap::new() }
    }

    pub(super) fn read_session(&mut self, node: &Node) {
        let dialogue = &mut self.turns.dialogue;
        let firsts = [
            (&mut dialogue.session, "sessionId"),
            (&mut dialogue.started_at, "timestamp"),
            (&mut dialogue.folder, "cwd"),
        ];
        for (fact, key) in firsts.into_iter().filter(|(fact, _)| fact.is_none()) {
            *fact = node.text_at(key).map(str::to_owned);
        }
        dialogue.is_headless |= node.text_at("entrypoint").is_some_and(|name| name.starts_with("sdk-"));
    }

    pub(super) fn read(&mut self, node: &Node, entry: Entry, at: Stamp) {
        match entry {
            Entry::User { typed } => {
                if node.text_at("promptId").is_some() || !typed.is_empty() {
                    self.turns.enter(node.text_at("promptId"));
                }
                if !typed.is_empty() {
                    self.read_prompt(node, typed, at);
                }
                self.read_results(node, at);
            }
            Entry::Assistant { text, continues } => {
                self.turns.reply(text, at, continues);
                for call in blocks(node, "tool_use") {
                    self.read_call(node, call);
                }
            }
            Entry::Queued { typed, is_own, is_attachment, .. } => {
                self.read_queued(typed, is_own, is_attachment, at);
            }
            Entry::Synthetic | Entry::Attachment(_) | Entry::System => {}
        }
    }

    fn read_prompt(&mut self, node: &Node, text: String, at: Stamp) {
        self.unpaired.clear();
        let plan = node.text_at("planContent");
        let is_plan = text.starts_with(PLAN_OPENING) && (plan.is_some() || text.contains(PLAN_POINTER));
        let mut comment = None;
        if is_plan {
            // The plan is the AI's, and could hold the words that lead to the comment.
            let after_plan = text.rsplit_once(PLAN_POINTER).or_else(|| text.split_once(plan?.trim()));
            comment = after_plan.and_then(|(_, rest)| Some(rest.split_once(PLAN_COMMENT_LEAD)?.1.to_owned()));
        }
        let is_canned = is_plan || text.starts_with("<scheduled-task ");
        self.turns.add(Speaker::Owner, text, at).is_canned = is_canned;
        if let Some(comment) = comment {
            self.turns.add_aside(Speaker::Owner, &comment, at);
        }
    }

    fn read_call(&mut self, node: &Node, call: &Node) {
        let name = call.text_at("name").unwrap_or_default();
        let awaited = match (name, edited_path(call)) {
            (_, Some(path)) => Call::Edit(resolve_path(node.text_at("cwd").unwrap_or_default(), path)),
            ("AskUserQuestion", _) => Call::Question,
            ("ExitPlanMode", _) => Call::Plan(call.text_at("input.plan").unwrap_or_default().to_owned()),
            _ if name.starts_with("mcp__") => Call::OfServer,
            _ => Call::OfHost,
        };
        if let Some(id) = call.text_at("id") {
            self.calls.insert(id.to_owned(), awaited);
        }
        if is_record_tool(name) {
            self.turns.use_record_tool();
        }
    }

    fn read_results(&mut self, node: &Node, at: Stamp) {
        // An entry has one reason, however many results it has.
        let mut reason = None;
        for result in blocks(node, "tool_result") {
            let call = result.text_at("tool_use_id").and_then(|id| self.calls.remove(id));
            if let Some(Call::Plan(proposed)) = &call {
                let plan = node.text_at("toolUseResult.plan").unwrap_or(proposed);
                self.turns.add_aside(Speaker::Assistant, plan, at);
            }
            if result.is_true("is_error") {
                let is_hosts_tool = !matches!(call, None | Some(Call::OfServer));
                reason = reason.or(reason_for_refusal(node, result, is_hosts_tool));
                continue;
            }
            match call {
                Some(Call::Edit(path)) => self.turns.edit(path),
                Some(Call::Question) => self.read_answers(node, at),
                Some(Call::Plan(_)) if super::is_by_person(node) => {
                    self.turns.add_aside(Speaker::Owner, &typed_to_claude(node.at("message.content")), at);
                }
                _ => {}
            }
        }
        // Each of several parallel calls may be refused with the same words.
        if let Some(reason) = reason
            && self
                .turns
                .dialogue
                .messages
                .last()
                .is_none_or(|last| !last.is_aside || last.text != reason.trim())
        {
            self.turns.add_aside(Speaker::Owner, reason, at);
        }
    }

    /// Adds the questions of a question tool and the owner's answers. They are taken from the structured
    /// result only, since the result's prose mixes in the AI's words.
    fn read_answers(&mut self, node: &Node, at: Stamp) {
        let (mut asked, mut answered) = (Vec::new(), Vec::new());
        for (question, answer) in node.members_at("toolUseResult.answers") {
            let chosen: Vec<&str> =
                answer.text().into_iter().chain(answer.items().iter().filter_map(Node::text)).collect();
            let notes =
                node.at("toolUseResult.annotations").and_then(|all| all.get(question)?.text_at("notes"));
            let notes =
                notes.filter(|notes| !notes.trim().is_empty()).map(|notes| format!("\nNotes: {notes}"));
            asked.push(question.to_owned());
            answered.push(chosen.join(" / ") + &notes.unwrap_or_default());
        }
        self.turns.add(Speaker::Assistant, numbered_list('Q', &asked), at).is_question = true;
        self.turns.add(Speaker::Owner, numbered_list('A', &answered), at);
        let Some(free_answer) = node.text_at("toolUseResult.response") else { return };
        if asked.is_empty() && !free_answer.trim().is_empty() {
            let questions = node.items_at("toolUseResult.questions").iter();
            asked.extend(questions.filter_map(|question| question.text_at("question")).map(str::to_owned));
            self.turns.add_aside(Speaker::Assistant, &numbered_list('Q', &asked), at).is_question = true;
        }
        self.turns.add_aside(Speaker::Owner, free_answer, at);
    }

    fn read_queued(&mut self, text: String, is_own: bool, is_attachment: bool, at: Stamp) {
        match self.unpaired.remove(&text).filter(|other| other.is_attachment != is_attachment) {
            // The prompt was logged before. It is not the owner's if either entry says that an agent sent it.
            Some(other) => {
                if !is_own && let Some(index) = other.message {
                    self.turns.retract(index);
                }
            }
            None => {
                let mut message = None;
                if is_own {
                    message = Some(self.turns.next_position());
                    self.turns.add(Speaker::Owner, text.clone(), at);
                }
                self.unpaired.insert(text, Queued { is_attachment, message });
            }
        }
    }
}

/// What the owner typed when they refused a call. Older versions have it only in the result's text.
fn reason_for_refusal<'a>(node: &'a Node, result: &'a Node, is_hosts_tool: bool) -> Option<&'a str> {
    if let Some(feedback) = node.text_at("userFeedback") {
        return node.is_true("feedbackTyped").then_some(feedback);
    }
    let may_be_owners = node.text_at("toolDenialKind").map_or(is_hosts_tool, |kind| kind == "user-rejected");
    if !may_be_owners || node.flag_at("feedbackTyped") == Some(false) {
        return None;
    }
    let text = text_blocks(result.get("content"), &["text"]).next()?;
    let reason = text.strip_prefix(REASON_OPENING)?.split_once(REASON_LEAD)?.1;
    // What the host says when the owner wants to talk about a question instead of answering it.
    if reason.starts_with("The user ") {
        return None;
    }
    [REASON_TRAILER, "<system-reminder>"].into_iter().try_fold(reason, |reason, end| reason.split(end).next())
}
