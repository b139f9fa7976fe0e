//! The dialogue in Codex's entries. Only the best layer that has a prompt is read, and which that is shows only
//! at the end.

use std::collections::HashMap;

use super::questions::{Exchange, Questions, unwrap_reply};
use super::{End, Entry, Layer, arguments, call_id, embedded_json, is_applied, output_blocks, patch};
use crate::conversation::dialogue::{Dialogue, Speaker, Stamp, TakenBack, Turns, is_record_tool};
use crate::conversation::injected::is_canned_by_codex;
use crate::source::Node;

enum Happening {
    Said(Layer, Speaker, String),
    Started,
    Completed(String),
    Edited(String),
    UsedRecordTool,
}

enum Aside {
    Plan(String),
    Exchange(Exchange),
}

/// Something that is kept until the end, with its entry's place in the log.
struct Kept<T> {
    what: T,
    line: u32,
    turn: Option<String>,
    time: Option<String>,
}

pub(super) struct Messages {
    turns: Turns,
    happenings: Vec<Kept<Happening>>,
    /// They are kept apart, since they have no bearing on turns and numbers.
    asides: Vec<Kept<Aside>>,
    layer: Option<Layer>,
    /// The paths of each patch whose outcome has not come yet.
    patches: HashMap<String, Vec<String>>,
    questions: Questions,
    /// How many prompts each layer has.
    prompts: [u64; 3],
    kept_bytes: usize,
}

impl<T> Kept<T> {
    fn new(what: T, payload: &Node, at: Stamp) -> Self {
        let turn = payload.text_at("turn_id").map(str::to_owned);
        Self { what, line: at.line, turn, time: at.time.map(str::to_owned) }
    }
}

impl Messages {
    pub(super) fn new(all_replies: bool) -> Self {
        Self {
            turns: Turns::new(all_replies),
            happenings: Vec::new(),
            asides: Vec::new(),
            layer: None,
            patches: HashMap::new(),
            questions: Questions::default(),
            prompts: [0; 3],
            kept_bytes: 0,
        }
    }

    pub(super) fn kept_bytes(&self) -> usize {
        self.kept_bytes
    }

    pub(super) fn read(&mut self, payload: &Node, entry: Entry, at: Stamp) {
        if let Some(aside) = self.aside_in(payload, &entry) {
            self.kept_bytes += match &aside {
                Aside::Plan(plan) => plan.len(),
                Aside::Exchange(exchange) => exchange.questions.len() + exchange.answers.len(),
            };
            self.asides.push(Kept::new(aside, payload, at));
        }
        let happenings = match entry {
            Entry::Session => return self.read_session(payload, at),
            Entry::Input { layer, typed, .. } => self.said(layer, Speaker::Owner, typed),
            Entry::Reply { layer, text, .. } => self.said(layer, Speaker::Assistant, text),
            Entry::Started => vec![Happening::Started],
            Entry::Completed(text) | Entry::Aborted(text) => vec![Happening::Completed(text.to_owned())],
            Entry::End(End::Patch, end) if is_applied(end) => {
                let changes = end.members_at("changes");
                let paths = changes.flat_map(|(path, change)| [Some(path), change.text_at("move_path")]);
                paths.flatten().map(|path| Happening::Edited(path.to_owned())).collect()
            }
            Entry::Call => self.read_call(payload),
            Entry::Output => self.read_output(payload),
            // A record tool counts whichever thread called it.
            _ if payload
                .text_at("invocation.tool")
                .or(payload.text_at("item.tool"))
                .is_some_and(is_record_tool) =>
            {
                vec![Happening::UsedRecordTool]
            }
            _ => return,
        };
        self.happenings.extend(happenings.into_iter().map(|what| Kept::new(what, payload, at)));
    }

    fn aside_in(&mut self, payload: &Node, entry: &Entry) -> Option<Aside> {
        match entry {
            Entry::Plan(plan) => Some(Aside::Plan((*plan).to_owned())),
            Entry::VerifiedAnswer => self.questions.read_verified(payload).map(Aside::Exchange),
            Entry::Output => self.questions.read_output(payload).map(Aside::Exchange),
            _ => None,
        }
    }

    fn read_session(&mut self, meta: &Node, at: Stamp) {
        let dialogue = &mut self.turns.dialogue;
        dialogue.session = meta.text_at("id").map(str::to_owned);
        dialogue.started_at = meta.text_at("timestamp").or(at.time).map(str::to_owned);
        dialogue.folder = meta.text_at("cwd").map(str::to_owned);
        dialogue.is_headless =
            meta.text_at("source") == Some("exec") || meta.text_at("originator") == Some("codex_exec");
    }

    fn said(&mut self, layer: Layer, speaker: Speaker, text: String) -> Vec<Happening> {
        let is_prompt = speaker == Speaker::Owner && !text.is_empty();
        self.prompts[layer as usize] += u64::from(is_prompt);
        if text.is_empty() || self.layer.is_some_and(|read| read < layer) {
            return Vec::new();
        }
        if is_prompt {
            self.layer = Some(layer);
        }
        self.kept_bytes += text.len();
        vec![Happening::Said(layer, speaker, text)]
    }

    fn read_call(&mut self, call: &Node) -> Vec<Happening> {
        self.questions.read_call(call);
        let paths = patched_paths(call);
        if !paths.is_empty() {
            self.patches.insert(call_id(call).to_owned(), paths);
        }
        if call.text_at("name").is_some_and(is_record_tool) {
            vec![Happening::UsedRecordTool]
        } else {
            Vec::new()
        }
    }

    fn read_output(&mut self, item: &Node) -> Vec<Happening> {
        match self.patches.remove(call_id(item)) {
            Some(paths) if output_blocks(item).any(|text| text.contains(patch::SUCCESS)) => {
                paths.into_iter().map(Happening::Edited).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn finish(self, taken_back: &TakenBack) -> Dialogue {
        let mut turns = self.turns;
        let Some(read) = self.layer else { return turns.finish(taken_back) };
        let is_read =
            |kept: &Kept<Happening>| !matches!(kept.what, Happening::Said(layer, ..) if layer != read);
        let mut happenings = self.happenings.into_iter().filter(is_read).peekable();
        let mut asides = self.asides.into_iter().peekable();
        let mut is_in_task = false;
        while let Some(Kept { what, line, turn, time }) = happenings.next() {
            while let Some(aside) = asides.next_if(|aside| aside.line < line) {
                add_aside(&mut turns, aside);
            }
            let is_prompt = matches!(what, Happening::Said(_, Speaker::Owner, _));
            // A prompt may be logged just before the start of its own task.
            let next_task =
                happenings.peek().filter(|next| is_prompt && matches!(next.what, Happening::Started));
            let turn = turn.or_else(|| next_task?.turn.clone());
            if turn.is_some() || (is_prompt && !is_in_task) {
                turns.enter(turn.as_deref());
            }
            let at = Stamp { line, time: time.as_deref() };
            match what {
                Happening::Said(_, Speaker::Owner, text) => add_prompt(&mut turns, text, at),
                Happening::Said(_, Speaker::Assistant, text) => turns.reply(text, at, false),
                Happening::Started => is_in_task = turn.is_some(),
                Happening::Completed(text) => {
                    is_in_task = false;
                    turns.reply(text, at, false);
                }
                Happening::Edited(path) => turns.edit(path),
                Happening::UsedRecordTool => turns.use_record_tool(),
            }
        }
        for aside in asides {
            add_aside(&mut turns, aside);
        }
        turns.dialogue.unread_inputs =
            self.prompts[Layer::Responses as usize].saturating_sub(self.prompts[read as usize]);
        turns.finish(taken_back)
    }
}

fn add_prompt(turns: &mut Turns, text: String, at: Stamp) {
    match unwrap_reply(&text) {
        Some(Some(Exchange { questions, answers })) => {
            turns.add_aside(Speaker::Assistant, &questions, at).is_question = true;
            turns.add(Speaker::Owner, answers, at).wrapped_text = Some(text);
        }
        // The owner's words cannot be told from the AI's in it.
        Some(None) => turns.add(Speaker::Owner, text, at).is_canned = true,
        None => {
            let is_canned = is_canned_by_codex(&text);
            turns.add(Speaker::Owner, text, at).is_canned = is_canned;
        }
    }
}

fn add_aside(turns: &mut Turns, aside: Kept<Aside>) {
    let at = Stamp { line: aside.line, time: aside.time.as_deref() };
    match aside.what {
        Aside::Plan(plan) => _ = turns.add_aside(Speaker::Assistant, &plan, at),
        Aside::Exchange(Exchange { questions, answers }) => {
            turns.add_aside(Speaker::Assistant, &questions, at).is_question = true;
            turns.add_aside(Speaker::Owner, &answers, at);
        }
    }
}

/// The files that a call of `apply_patch` names. The patch is the call's input, or is among its JSON
/// arguments.
fn patched_paths(call: &Node) -> Vec<String> {
    let given = arguments(call);
    if call.text_at("name") != Some("apply_patch") && !given.contains("apply_patch") {
        return Vec::new();
    }
    let arguments = embedded_json(given);
    let inner = arguments.iter().flat_map(|root| {
        ["input", "patch", "cmd", "command"]
            .into_iter()
            .filter_map(|key| root.text_at(key))
            .chain(root.texts_at("command"))
    });
    inner.chain([given]).flat_map(patch::changes).map(|change| change.path).collect()
}
