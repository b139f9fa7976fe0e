//! What a log has beside its prompts and replies: plans, reasons for refusals, and answers.

use groundcheck::record::{self, Conversation, ConversationDetails, ConversationOptions};
use serde_json::{Value, json};

use crate::claude::{reply, text, user};
use crate::codex::{event, item, meta, response};
use crate::support::*;

const REFUSAL: &str =
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

fn use_of(tool: &str, input: Value) -> Value {
    reply("m", json!({ "type": "tool_use", "id": "c", "name": tool, "input": input }))
}

fn result(content: &str, is_error: bool) -> Value {
    json!({ "type": "tool_result", "tool_use_id": "c", "content": content, "is_error": is_error })
}

fn claude_turn(lines: impl IntoIterator<Item = Value>) -> String {
    log([user("Go.")].into_iter().chain(lines).chain([reply("n", text("Done."))]))
}

fn codex_turn(lines: impl IntoIterator<Item = Value>) -> String {
    let start = [meta(json!({})), item("UserMessage", "me", "Go.")];
    log(start.into_iter().chain(lines).chain([item("AgentMessage", "me", "Done.")]))
}

/// What is listed between the prompt and the reply, which must keep their numbers.
fn asides(log: &str) -> Vec<String> {
    let mut all = listed(log);
    assert_eq!([all.remove(0), all.pop().unwrap()], ["s1 owner: Go.", "s2 assistant: Done."]);
    all
}

fn refused(tool: &str, content: &str, members: Value) -> String {
    claude_turn([use_of(tool, json!({})), with(user(json!([result(content, true)])), members)])
}

#[test]
fn the_reason_for_a_refusal_is_the_owners_if_they_typed_it() {
    let told = format!("{REFUSAL}Keep it.");
    for (tool, content, members) in [
        ("Bash", "No.", json!({ "userFeedback": "Keep it.", "feedbackTyped": true })),
        ("Bash", &told, json!({})),
        ("Bash", &format!("{told}\n\nNote: The user's next message may correct you."), json!({})),
        ("mcp__db__drop", &told, json!({ "toolDenialKind": "user-rejected" })),
    ] {
        assert_eq!(asides(&refused(tool, content, members)), ["s1.1 owner: Keep it."], "{tool} {content}");
    }
    for (tool, content, members) in [
        ("Bash", &told, json!({ "userFeedback": "Keep it." })),
        ("Bash", &told, json!({ "toolDenialKind": "permission-rule" })),
        ("Bash", &format!("Exit code 1\n{told}"), json!({})),
        ("mcp__db__drop", &told, json!({})),
        ("AskUserQuestion", &format!("{REFUSAL}The user wants to clarify these questions."), json!({})),
    ] {
        assert_eq!(asides(&refused(tool, content, members)), [""; 0], "{tool} {content}");
    }
}

#[test]
fn a_plan_is_the_assistants_and_a_comment_on_it_the_owners() {
    let approved = |tool, beside| {
        let entry = user(json!([result("Approved.", false), text(beside)]));
        let entry = with(entry, json!({ "toolUseResult": { "plan": "Use 8 jobs." } }));
        asides(&claude_turn([use_of(tool, json!({ "plan": "Use 16 jobs." })), entry]))
    };
    assert_eq!(
        approved("ExitPlanMode", "Be quick."),
        ["s1.1 assistant: Use 8 jobs.", "s1.2 owner: Be quick."]
    );
    assert_eq!(
        approved("ExitPlanMode", "<system-reminder>a</system-reminder>"),
        ["s1.1 assistant: Use 8 jobs."]
    );
    assert_eq!(approved("ToolSearch", "Tool loaded."), [""; 0]);

    let turned_down = user(json!([result(&format!("{REFUSAL}Fewer."), true)]));
    assert_eq!(
        asides(&claude_turn([use_of("ExitPlanMode", json!({ "plan": "Use 16 jobs." })), turned_down])),
        ["s1.1 assistant: Use 16 jobs.", "s1.2 owner: Fewer."]
    );
}

#[test]
fn a_free_answer_is_read_only_from_the_question_tool() {
    let answered = |tool| {
        let details =
            json!({ "questions": [{ "question": "Which?" }], "answers": {}, "response": "Neither." });
        let entry = with(user(json!([result("prose", false)])), json!({ "toolUseResult": details }));
        asides(&claude_turn([use_of(tool, json!({})), entry]))
    };
    assert_eq!(answered("AskUserQuestion"), ["s1.1 assistant?: Q1: Which?", "s1.2 owner: Neither."]);
    assert_eq!(answered("WebFetch"), [""; 0]);
}

fn question_to_owner(tool: &str, answers: Value) -> [Value; 2] {
    let arguments = json!({ "questions": [{ "id": "q", "question": "Which?" }] }).to_string();
    let output = json!({ "answers": { "q": { "answers": answers } } }).to_string();
    [
        response(json!({ "type": "function_call", "name": tool, "call_id": "c", "arguments": arguments })),
        response(json!({ "type": "function_call_output", "call_id": "c", "output": output })),
    ]
}

#[test]
fn an_answer_to_codex_is_read_once_from_either_entry() {
    let [call, output] = question_to_owner("request_user_input", json!(["SQLite", "user_note: one file"]));
    let questions = json!([{ "question": "Which?", "answer": "SQLite\nuser_note: one file" }]);
    let verified = json!({ "type": "retained_context", "payload": { "type": "verified_answer", "call_id": "c", "questions": questions } });
    for lines in [vec![&call, &output], vec![&call, &verified], vec![&call, &verified, &output]] {
        assert_eq!(
            asides(&codex_turn(lines.into_iter().cloned())),
            ["s1.1 assistant?: Q1: Which?", "s1.2 owner: A1: SQLite\nNotes: one file"]
        );
    }
    assert_eq!(asides(&codex_turn(question_to_owner("request_user_input", json!([])))), [""; 0]);
    assert_eq!(asides(&codex_turn(question_to_owner("mcp__poll__ask", json!(["SQLite"])))), [""; 0]);
}

#[test]
fn a_plan_of_codex_is_read_from_its_own_thread() {
    let plan = |thread| {
        event(
            "item_completed",
            json!({ "thread_id": thread, "item": { "type": "Plan", "text": "No cache.\n" } }),
        )
    };
    assert_eq!(asides(&codex_turn([plan("me")])), ["s1.1 assistant: No cache."]);
    assert_eq!(asides(&codex_turn([plan("child")])), [""; 0]);
}

fn wrapped(answers: &str) -> String {
    format!("<send_user_message_question_reply>\n{answers}\n</send_user_message_question_reply>")
}

#[test]
fn a_wrapped_reply_keeps_its_number_and_has_only_the_owners_words() {
    let with_prompt = |prompt: &str| codex_turn([item("UserMessage", "me", prompt)]);
    let reply = wrapped(r#"[{"answer": "No", "question": "Drop the table?"}]"#);
    let log = with_prompt(&reply);
    assert_eq!(
        listed(&log)[1..],
        ["s1.1 assistant?: Q1: Drop the table?", "s2 owner: No", "s3 assistant: Done."]
    );
    assert_eq!(adopted_in(&log, "s2", "No").outcome(), "active");
    assert!(adopted_in(&log, "s2", "Drop the table").outcome().starts_with("quarantined"));
    assert!(listed(&with_prompt(&wrapped("Drop the table? No")))[1].starts_with("s2 owner canned: "));
    let mention = "Parse <send_user_message_question_reply> too.";
    assert_eq!(listed(&with_prompt(mention))[1], format!("s2 owner: {mention}"));

    // A store may have the reply as it stands in the log.
    let messages = json!([
        { "id": "s1", "role": "owner", "turn": "T", "text": "Go." },
        { "id": "s2", "role": "owner", "turn": "T", "text": reply },
        { "id": "s3", "role": "assistant", "turn": "T", "text": "Done." },
    ]);
    let store = Case { messages, ..case([]) }.context(json!({ "session": "me" })).saved();
    assert_eq!([untraced(&log, None), untraced(&log, Some(&store))], [4, 1]);
}

#[test]
fn asides_shift_no_number_with_or_without_all_replies() {
    let numbered = |feedback: Value, all_replies| {
        let refusal = with(user(json!([result("No.", true)])), feedback);
        let again = || reply("a", text("I will."));
        let lines = [
            again(),
            use_of("Bash", json!({})),
            refusal,
            reply("b", text("I will.")),
            user("More."),
            again(),
        ];
        let mut options = ConversationOptions::default();
        options.all_replies = all_replies;
        let report =
            record::messages(Conversation::read("log", claude_turn(lines).as_bytes(), options), None, None);
        ConversationDetails::of(&report).unwrap().messages
    };
    for all_replies in [false, true] {
        let mut messages = numbered(json!({ "userFeedback": "Not so.", "feedbackTyped": true }), all_replies);
        assert_eq!(messages.remove(2).id, "s2.1");
        assert_eq!(messages, numbered(json!({}), all_replies));
    }
}

#[test]
fn an_asides_id_serves_in_a_record_a_store_and_a_printout() {
    let log = refused("Bash", &format!("{REFUSAL}Keep the audit table."), json!({}));
    let case = adopted_in(&log, "s1.1", "Keep the audit table.");
    assert_eq!(case.outcome(), "active");
    assert_eq!(case.stored()["adoption"][0]["source"], "s1.1");
    assert_eq!(untraced(&log, Some(&case.saved())), 0);
    assert_eq!(untraced(&log, case.save_with(json!({ "through": "s1.1" })).1.as_deref()), 1);

    let printout = record::printout(&ConversationDetails::of(&read(&log)).unwrap().messages);
    assert_eq!(listed(&printout), listed(&log));
    assert_eq!(topics(&read(&printout)), [""; 0]);

    let is_valid =
        |id| topics(&read(json!([{ "id": id, "role": "owner", "text": "a" }]).to_string())).is_empty();
    assert!(["s1", "s0.1", "s12.10"].into_iter().all(is_valid));
    assert!(!["s0", "s1.", "s1.0", "s.1", "s1.1.1", "s1.+1", "s01.1"].into_iter().any(is_valid));
}
