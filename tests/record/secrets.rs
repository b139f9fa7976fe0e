//! Secrets. The samples are put together here, so that no scanner takes this file for a leak.

use groundcheck::record::{masked, redacted};
use groundcheck::{Format, Source, format_report};
use serde_json::json;

use crate::support::*;

fn token(length: usize) -> String {
    "A1".chars().cycle().take(length).collect()
}

#[test]
fn a_prefix_needs_its_length_and_the_start_of_a_word() {
    let prefixes = [
        ("sk-", 20),
        ("pa-", 20),
        ("glpat-", 20),
        ("rk_live_", 16),
        ("whsec_", 16),
        ("AIza", 35),
        ("npg_", 12),
        ("napi_", 30),
        ("npm_", 36),
        ("ghs_", 30),
        ("github_pat_", 40),
        ("xoxb-", 10),
        ("AKIA", 16),
        ("Bearer ", 16),
    ];
    for (prefix, least) in prefixes {
        assert!(masked(&format!("is {prefix}{}.", token(least))).contains("[redacted]"), "{prefix}");
        for plain in [format!("is {prefix}{} ", token(least - 1)), format!("x{prefix}{}", token(least))] {
            assert_eq!(masked(&plain), plain);
        }
    }
}

#[test]
fn the_other_shapes_from_both_sides() {
    let key = format!("-----BEGIN RSA {0}-----\nabc\n-----END RSA {0}-----", "PRIVATE KEY");
    for (before, secret, after) in [
        ("", "eyJhbGciO.eyJzdWIi.c2lnbmF0", " ok"),
        ("", "https://hooks.slack.com/services/T0/B0/x", ""),
        ("a\n", &key, "\nb"),
        ("Authorization: Basic ", "dXNlcjpw", ""),
        ("postgres://me:", "p@ss", "@db/x"),
        ("mysql -u me -p", "hunter2", " db"),
        ("DB_PASS=", "x", " make"),
        ("apiKey := \"", "plainword", "\""),
        ("{\"client_secret\": \"", "abc def 1", "\"}"),
        ("password: ", "hunter22", ", ok"),
    ] {
        assert_eq!(masked(&format!("{before}{secret}{after}")), format!("{before}[redacted]{after}"));
    }
    for plain in [
        "API_KEY=$KEY",
        "MONKEY=1",
        "TOKEN=[redacted]",
        "token = read_token2()",
        "password: required",
        "token: \"#ff00aa80\"",
        "secret: 'ask the team lead'",
        "http://host:8080/a@b",
        "Bearer of very bad news",
        "mysql -p db",
    ] {
        assert_eq!(masked(plain), plain);
    }
}

#[test]
fn no_report_store_or_shown_source_has_a_secret() {
    let secret = format!("ghp_{}", token(36));
    let said = format!("{} Use {secret} for it.", "word ".repeat(14));
    let unit = |changes| {
        case([decision(with(json!({ "kind": "constraint" }), changes))]).message(3, json!({ "text": said }))
    };
    for case in [
        unit(json!({ "text": said, "adoption": [quote("s3", "for it.")] })),
        unit(json!({ "adoption": [quote("s3", &said.replace("Use", "Take"))] })),
        unit(json!({ "adoption": [quote("s3", "1A1A1A1A for that")] })),
        unit(json!({ "stance": said })),
        unit(json!({ "commands": [said, "login with pin A1A1A1A1A1"], "aliases": [secret] })),
        unit(json!({ "anchors": [{ "path": "a", "role": "evidence", "symbol": secret }] })),
    ] {
        let (report, store) = case.save_with(json!({}));
        let shown = redacted(&Source::new("record", format!("{:#}", case.record)), &report);
        let lines: String = (1..).map_while(|line| shown.line(line)).collect();
        let all = format_report(&report, Format::Json, None) + &store.unwrap_or_default() + &lines;
        assert!(!report.findings.is_empty() && !all.contains("ghp_") && !all.contains("A1A1A1A1A1"), "{all}");
    }
}

#[test]
fn a_secret_that_is_quoted_without_its_label_is_masked_too() {
    let said = "Log in with password=hunter2xyz9 from now on.";
    let unit =
        json!({ "text": "The login is hunter2xyz9.", "adoption": [quote("s3", "hunter2xyz9 from now on")] });
    let case = case([decision(unit)]).message(3, json!({ "text": said }));
    let (report, store) = case.save_with(json!({}));
    assert!(report.findings.iter().any(|finding| finding.code == "RECORD_SECRET"));
    let store = store.unwrap();
    assert!(store.contains("The login is [redacted].") && !store.contains("hunter2"), "{store}");
}
