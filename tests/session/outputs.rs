//! Quoted output.

use crate::support::Event::*;
use crate::support::expect;

#[test]
fn quoted_words_are_in_a_tools_result() {
    let search = [Works("grep RETRY lib/mail.py", "RETRY_LIMIT  =  5")];
    for wording in [
        "grep shows `RETRY_LIMIT = #`.",
        "The output was \"RETRY_LIMIT = #\".",
        "`grep RETRY lib` printed:\n\n```\nRETRY_LIMIT = #\n```",
    ] {
        expect(&search, &wording.replace('#', "5"), "confirmed");
        expect(&search, &wording.replace('#', "3"), "OUTPUT_NOT_FOUND");
        expect(&search, &wording.replace('#', "50"), "OUTPUT_NOT_FOUND");
    }
}

#[test]
fn a_quote_may_leave_words_out() {
    let run = [Fails("./sync.sh", "error: the host db1 refused the connection")];
    expect(&run, "The output was `error: … refused the connection`.", "confirmed");
    expect(&run, "The output was `error: … timed out`.", "paraphrase");
}

#[test]
fn an_example_of_output_is_no_quote() {
    expect(&[], "Example output:\n\n```\nsent 3 mails\n```", "");
    expect(&[], "The command now prints:\n\n```\nsent 3 mails\n```", "");
}
