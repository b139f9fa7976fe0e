//! Custom fields.

use serde_json::{Value, json};

use crate::support::*;

fn valued(kind: &str, value: &str, message: &str, words: &str) -> Case {
    let unit = finding(json!({ "fields": [{ "name": "n", "value": value, "quote": quote("s3", words) }] }));
    case([unit])
        .message(3, json!({ "text": message }))
        .context(json!({ "field_defs": [{ "name": "n", "type": kind, "enum": ["no"] }] }))
}

#[test]
fn a_value_must_stand_whole_in_the_message_and_inside_the_quote() {
    for (kind, value, message, words, holds) in [
        ("integer", "1000000", "(+1,000,000)", "+1,000,000", true),
        ("integer", "1", "1,0005", "1,0005", true),
        ("integer", "95", "p95", "95", false),
        ("integer", "95", "p95 is 95", "95", true),
        ("integer", "12", "123", "12", false),
        ("integer", "5", "-5", "5", false),
        ("integer", "5", "x–5 −5 .5 ＋5 é5", "x–5 −5 .5 ＋5 é5", false),
        ("integer", "7", "007", "007", false),
        ("integer", "1", "1e3", "1e3", false),
        ("integer", "1", "1em", "1em", true),
        ("integer", "5", "5 or more", "or more", false),
        ("enum", "no", "nothing", "no", false),
        ("enum", "no", "noя no_ ｎno", "noя no_ ｎno", false),
        ("enum", "no", "答えはnoです", "noです", true),
        ("date", "2032-02-29", "by 2032-02-29.", "2032-02-29", true),
        ("date", "2032-02-29", "2032-02-29T10:00", "2032-02-29", false),
        ("text", "web", "cobwebs", "obwebs", true),
        ("text", "Web", "cobwebs", "cobwebs", false),
    ] {
        assert_eq!(
            valued(kind, value, message, words).outcome(),
            if holds { "active" } else { "refused fieldValue" },
            "{value} in {message}"
        );
    }
    assert_eq!(valued("enum", "yes", "yes", "yes").outcome(), "refused fieldType");
    assert_eq!(valued("text", "a", "a", "a b").outcome(), "refused RECORD_QUOTE_NOT_FOUND");
}

#[test]
fn definitions_and_their_use() {
    let field = |changes| {
        with(
            json!({ "name": "n", "type": "text", "label": "N", "description": "N", "quote": quote("s1", OWNER) }),
            changes,
        )
    };
    let defining = |fields: Value| case([]).record(json!({ "field_defs": fields }));
    let used = json!({ "name": "n", "value": "dates", "quote": quote("s2", AI) });
    let using = |count| {
        defining(json!([field(json!({ "kinds": ["finding"] }))]))
            .record(json!({ "units": [finding(json!({ "fields": vec![&used; count] }))] }))
    };
    assert_outcomes([
        (using(1), "active"),
        (using(2), "refused fieldTwice"),
        (defining(json!([field(json!({})), field(json!({}))])), "refused fieldDefined"),
        (defining(json!([field(json!({ "type": "enum" }))])), "refused fieldEnum"),
        (defining(json!([field(json!({ "type": "enum", "enum": ["a", "b"] }))])), ""),
        (defining(json!([field(json!({ "type": "enum", "enum": ["a", "a "] }))])), "refused fieldRepeat"),
        (defining(json!([field(json!({ "kinds": ["finding", "finding"] }))])), "refused fieldRepeat"),
        (defining(json!([field(json!({ "quote": quote("s2", AI) }))])), "refused notOwnWords"),
    ]);
}
