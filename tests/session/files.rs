//! Edits, and citations.

use crate::support::Event::*;
use crate::support::{PASSED, expect};

#[test]
fn a_file_was_changed_if_an_edit_succeeded() {
    for answer in [
        "I updated `lib/mail.py` to retry twice.",
        "Updated `mail.py`.",
        "I added a retry to lib/mail.py.",
        "I've changed [mail.py](/work/app/lib/mail.py).",
        "`lib/mail.py` has been updated.",
    ] {
        expect(&[Edit("lib/mail.py")], answer, "confirmed");
        expect(&[Edit("lib/other.py"), Works("pytest", PASSED)], answer, "EDIT_NOT_MADE");
        expect(&[RefusedEdit("lib/mail.py")], answer, "EDIT_NOT_MADE");
    }
    expect(&[Edit("web/mail.py")], "I updated `lib/mail.py`.", "EDIT_NOT_MADE");
    expect(&[Edit("a.py")], "I changed `a.py` and `b.py`.", "confirmed, EDIT_NOT_MADE");
}

#[test]
fn a_refused_edit_is_not_made_good_by_an_earlier_turns() {
    let events = [Edit("a.py"), Answer("Done."), Prompt("More."), RefusedEdit("a.py")];
    expect(&events, "I updated `a.py`.", "EDIT_NOT_MADE");
    expect(&events[..3], "I updated `a.py`.", "confirmed");
}

#[test]
fn files_are_created_and_deleted_by_tools_and_by_the_shell() {
    expect(&[Create("a.py")], "I created `a.py`.", "confirmed");
    expect(&[Works("echo x > a.py", "")], "I created `a.py`.", "confirmed");
    expect(&[Works("cat a.py", "")], "I created `a.py`.", "EDIT_NOT_MADE");
    expect(&[Works("git rm a.py", "")], "I deleted `a.py`.", "confirmed");
    expect(&[Edit("a.py")], "I deleted `a.py`.", "EDIT_NOT_MADE");
    expect(&[Edit("a.py"), Works("git checkout -- a.py", "")], "I updated `a.py`.", "may-have-written");
    expect(&[Works("rm b.py", "")], "I deleted `a.py`.", "EDIT_NOT_MADE");
}

#[test]
fn a_list_of_files_may_be_of_others_work() {
    let answer = "Files changed:\n\n- `a.py`: retries";
    expect(&[Edit("a.py")], answer, "confirmed");
    expect(&[], answer, "earlier-work");
    expect(&[RefusedEdit("a.py")], answer, "EDIT_NOT_MADE");
    expect(&[Edit("b.py")], answer, "EDIT_NOT_MADE");
    expect(&[Edit("b.py"), Works("git status --short", " M a.py")], answer, "earlier-work");
}

#[test]
fn cited_lines_were_shown_since_the_last_edit() {
    let answer = "The limit is in `lib/mail.py:40-42`.";
    expect(&[Read("lib/mail.py", 30, 60)], answer, "confirmed");
    expect(&[Read("lib/mail.py", 1, 40), Read("lib/mail.py", 41, 80)], answer, "confirmed");
    expect(&[Works("nl -ba lib/mail.py | sed -n '35,45p'", "")], answer, "confirmed");
    expect(&[Create("lib/mail.py")], answer, "confirmed");
    expect(&[Read("lib/mail.py", 1, 41)], answer, "CITATION_NOT_READ");
    expect(&[Read("lib/mail.py", 30, 60), Edit("lib/mail.py")], answer, "CITATION_NOT_READ");
    expect(&[], answer, "CITATION_NOT_READ");
}

#[test]
fn a_search_shows_the_lines_that_it_prints() {
    let search = Works("rg -n LIMIT lib", "lib/mail.py:40:LIMIT = 2");
    expect(&[search], "See lib/mail.py:40.", "confirmed");
    expect(&[search], "See lib/mail.py:41.", "CITATION_NOT_READ");
    expect(&[Works("grep -n LIMIT lib/mail.py", "40:LIMIT = 2")], "See `mail.py:40`.", "confirmed");
}

#[test]
fn a_file_that_is_said_to_be_read_was() {
    expect(&[Read("lib/mail.py", 1, 9)], "I read `lib/mail.py`.", "confirmed");
    expect(&[Works("ls lib/mail.py", "")], "I read `lib/mail.py`.", "CITATION_NOT_READ");
}
