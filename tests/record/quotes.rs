//! Finding a quote, and what is said when it is not there.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::*;

fn quoting(message: &str, words: &str) -> Case {
    case([finding(json!({ "evidence": evidence("s1", words, "states") }))])
        .message(1, json!({ "text": message }))
}

#[test]
fn the_span_is_the_first_place_in_bytes_of_the_original() {
    let span = |message, words| {
        let found = &quoting(message, words).check().details["units"][0]["quotes"][0];
        (found["start"].as_u64().unwrap(), found["end"].as_u64().unwrap())
    };
    assert_eq!(span("日本 ab ab", "ab"), (7, 9));
    assert_eq!(span("a\r\nb\r\nc\r\nd", "b\nc"), (3, 7));
    assert_eq!(span("a\r\nb\r\nc", "\nb\n"), (1, 6));
    assert_eq!(span("a\nb", "a\r\nb"), (0, 3));
}

#[test]
fn a_miss_shows_the_nearest_passage_and_how_it_differs() {
    let filler = "Some other talk about the cache, the queue and the retries. ".repeat(200);
    let text = format!(
        "{filler}We’ll keep the café cache — for  ten minutes at most.\nキャッシュは十分で消すことにします。 {filler}"
    );
    let mut shown = Vec::new();
    for words in [
        "We'll keep the café cache",
        "KEEP THE CAFÉ CACHE - FOR TEN MINUTES",
        "keep the cafe\u{301} cache",
        "cache — for  five minutes at most",
        "We’ll keep the cache — for  ten minutes",
        "We’ll never keep the café cache",
        "We’ll keep ... at most.",
        "キャッシュは五分で消すこと",
        AI,
        "Bananas grow upwards",
        " ",
    ] {
        let report = quoting(&text, words).check();
        let miss = &report.findings[0];
        if let Some(nearest) = miss.evidence.get("nearest") {
            assert_eq!(quoting(&text, nearest["text"].as_str().unwrap()).outcome(), "active");
        }
        shown.push(format!("{}\n    {}", miss.message, miss.help));
    }
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn a_negation_that_is_left_out_warns() {
    let warns = |message| quoting(message, "use tabs").outcome() == "active negation";
    for message in [
        "Don't use tabs.",
        "We do NOT use tabs",
        "don’t ever use tabs",
        "**Never** use tabs",
        "it is best not to\nuse tabs",
        "We no longer use tabs",
    ] {
        assert!(warns(message), "{message}");
    }
    for message in [
        "No, use tabs.",
        "Do not. use tabs",
        "Why not use tabs?",
        "Spaces do not\n\nuse tabs",
        "Tie the knot use tabs",
        "use tabs, not spaces",
    ] {
        assert!(!warns(message), "{message}");
    }
    assert_eq!(quoting("Don't use tabs.", "Don't use tabs").outcome(), "active");
    assert_eq!(quoting("Don't use tabs.", "t use tabs").outcome(), "active negation");
    assert_eq!(quoting("I disagree with tabs.", "agree with tabs").outcome(), "active negation");
    assert_eq!(quoting("We reuse tabs.", "use tabs").outcome(), "active");
}

fn text() -> impl Strategy<Value = String> {
    let tricky = prop::sample::select(vec![
        'a', 'A', ' ', '\r', '\n', '"', '\'', '’', '`', '>', 'é', 'e', '\u{301}', '.', '…', '「', '😀',
        '\u{200b}', 'İ',
    ]);
    prop::collection::vec(prop_oneof![4 => tricky, 1 => any::<char>()], 0..40).prop_map(String::from_iter)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_unit_is_active_only_if_its_quote_is_in_its_message(message in text(), other in text(), cut in any::<[u8; 4]>(), as_adoption in any::<bool>()) {
        // A piece of the message, which half of the time gets something put into it.
        let piece: Vec<char> = message.chars().skip(usize::from(cut[0] % 20)).take(usize::from(cut[1] % 30)).collect();
        let (start, end) = piece.split_at(usize::from(cut[2]) % (piece.len() + 1));
        let words: String = start.iter().copied().chain(other.chars().take(usize::from(cut[3] % 2))).chain(end.iter().copied()).collect();
        let unit = if as_adoption { decision(json!({ "adoption": [quote("s3", &words)] })) } else { finding(json!({ "evidence": evidence("s3", &words, "states") })) };
        let report = case([unit]).message(2, json!({ "text": other + &words })).message(3, json!({ "text": message })).check();
        let lf = |text: &str| text.replace("\r\n", "\n");
        let is_there = !words.trim().is_empty() && (message.contains(&words) || lf(&message).contains(&lf(&words)));
        let unit = &report.details["units"][0];
        prop_assert_eq!(unit["state"] != "quarantined", is_there);
        if let Some(found) = unit["quotes"].as_array().unwrap().iter().find(|found| found["source"] == "s3") {
            let at = |key: &str| found[key].as_u64().unwrap() as usize;
            prop_assert_eq!(message[at("start")..at("end")].replace('\r', ""), words.replace('\r', ""));
        }
    }
}
