//! Questions that Codex puts to the owner through a tool, and their answers.

use std::collections::{HashMap, HashSet};

use super::{arguments, call_id, embedded_json, output_blocks};
use crate::conversation::dialogue::numbered_list;
use crate::source::Node;

const REPLY_TAG: &str = "<send_user_message_question_reply>";
const REPLY_END_TAG: &str = "</send_user_message_question_reply>";

/// The AI's questions as one message, and the owner's answers as another.
pub(super) struct Exchange {
    pub questions: String,
    pub answers: String,
}

/// The calls of `request_user_input`. An answer is logged as the call's output, as retained context, or as both.
#[derive(Default)]
pub(super) struct Questions {
    /// The arguments of each call that has no answer yet, by its id.
    open: HashMap<String, String>,
    answered: HashSet<String>,
}

impl Questions {
    pub(super) fn read_call(&mut self, call: &Node) {
        // A server may have a tool of the same name, and words its own results.
        let is_hosts = call.text_at("namespace").is_none_or(|namespace| !namespace.starts_with("mcp"));
        if is_hosts && call.text_at("name") == Some("request_user_input") {
            self.open.insert(call_id(call).to_owned(), arguments(call).to_owned());
            self.answered.remove(call_id(call));
        }
    }

    pub(super) fn read_output(&mut self, item: &Node) -> Option<Exchange> {
        let asked = self.open.remove(call_id(item))?;
        let asked = embedded_json(&asked)?;
        let output = embedded_json(output_blocks(item).next()?)?;
        let answers: HashMap<&str, &Node> = output.members_at("answers").collect();
        let pairs = asked.items_at("questions").iter().filter_map(|question| {
            let answer = answers.get(question.text_at("id")?)?;
            Some((question.text_at("question")?, answer.texts_at("answers").collect::<Vec<_>>().join("\n")))
        });
        self.first_exchange(call_id(item), pairs.collect())
    }

    pub(super) fn read_verified(&mut self, context: &Node) -> Option<Exchange> {
        self.first_exchange(call_id(context), pairs(context.items_at("questions")))
    }

    fn first_exchange(&mut self, call: &str, pairs: Vec<(&str, String)>) -> Option<Exchange> {
        let exchange = exchange(pairs)?;
        self.answered.insert(call.to_owned()).then_some(exchange)
    }
}

/// None unless a prompt wraps the answer to a question that did not hold up the turn. The inner None is for
/// one that cannot be read.
pub(super) fn unwrap_reply(prompt: &str) -> Option<Option<Exchange>> {
    let (before, rest) = prompt.split_once(REPLY_TAG)?;
    // In the middle of a line, the tag is the owner speaking of it.
    if !before.is_empty() && !before.ends_with('\n') {
        return None;
    }
    let Some((list, after)) = rest.rsplit_once(REPLY_END_TAG) else { return Some(None) };
    let Some(list) = embedded_json(list) else { return Some(None) };
    let pairs = pairs(if list.get("answer").is_some() { std::slice::from_ref(&list) } else { list.items() });
    let only_answer = if let [(_, answer)] = &pairs[..] { Some(answer.clone()) } else { None };
    Some(exchange(pairs).map(|Exchange { questions, answers }| {
        let parts = [before, only_answer.as_ref().unwrap_or(&answers), after].map(str::trim);
        let answers = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
        Exchange { questions, answers }
    }))
}

fn pairs<'a>(items: &'a [Node]) -> Vec<(&'a str, String)> {
    let pair = |item: &'a Node| Some((item.text_at("question")?, item.text_at("answer")?.to_owned()));
    items.iter().filter_map(pair).collect()
}

/// None if no question was answered.
fn exchange(pairs: Vec<(&str, String)>) -> Option<Exchange> {
    let (mut questions, mut answers) = (Vec::new(), Vec::new());
    for (question, answer) in pairs.into_iter().filter(|(_, answer)| !answer.trim().is_empty()) {
        questions.push(question.to_owned());
        answers.push(
            answer.strip_prefix("user_note: ").unwrap_or(&answer).replace("\nuser_note: ", "\nNotes: "),
        );
    }
    if answers.is_empty() {
        return None;
    }
    Some(Exchange { questions: numbered_list('Q', &questions), answers: numbered_list('A', &answers) })
}
