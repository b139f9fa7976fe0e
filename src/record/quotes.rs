//! Finds a quote in the message that it names, or says what is there instead.

use std::ops::Range;

use memchr::memmem;
use serde_json::json;

use super::audit::Audit;
use super::codes::{RECORD_NEGATION_LEFT_OUT, RECORD_QUOTE_NOT_FOUND};
use super::conversation::Role;
use super::details::FoundQuote;
use super::nearest::{Difference, difference, nearest_passage};
use super::negation::negation_before;
use super::quotable::{Quotable, with_lf};
use super::reasons::{Reason, UnitReason};
use super::rule::Rule;
use crate::report::Finding;
use crate::source::Node;
use crate::util::secrets::{MASK, masked, masked_part, secrets_overlapping, shown};
use crate::util::wording::quoted_up_to;

/// How much of an adoption's line is shown on each side of it.
const LINE_REACH: usize = 160;
const MAX_PASSAGE_CHARS: usize = 400;
/// A shorter part of a secret gives nothing away, and masking it would damage ordinary words.
const LEAST_SECRET_BYTES: usize = 4;

/// Where a quote was found.
pub(super) struct QuotePosition {
    /// The message's position in the conversation.
    pub message: usize,
    pub span: Range<usize>,
}

pub(super) fn words<'a>(quote: &'a Node) -> &'a str {
    quote.text_at("quote").unwrap_or_default()
}

impl Audit<'_> {
    /// Refuses each `source` in or below a node that names no message.
    pub(super) fn check_sources(&mut self, node: &Node) {
        if let Some(id) = node.text_at("source")
            && self.messages.cited_by(node).is_none()
        {
            let help = match self.message_containing(words(node)) {
                Some(other) => format!("These words are in `{other}`."),
                None => "`groundcheck record messages` lists the messages and their ids.".to_owned(),
            };
            self.refuse(
                Rule::UnknownSource,
                node.span_at("source"),
                format!("the conversation has no message `{id}`"),
                &help,
            );
        }
        for inner in node.members().map(|(_, member)| member).chain(node.items()) {
            self.check_sources(inner);
        }
    }

    /// The id of the first message that has these words.
    fn message_containing(&self, quote: &str) -> Option<String> {
        if quote.trim().is_empty() {
            return None;
        }
        let wanted = with_lf(quote);
        let finder = memmem::Finder::new(&*wanted);
        let has_quote = |other: &&Quotable| {
            // Line ends matter only to a quote of several lines, and converting every message is slow.
            let text = if wanted.contains('\n') { other.text() } else { &other.message.text };
            finder.find(text.as_bytes()).is_some()
        };
        self.messages.all.iter().find(has_quote).map(|other| other.message.id.clone())
    }

    /// The first place of a quote. A miss is reported, and the error is its reason.
    pub(super) fn find_quote(&mut self, quote: &Node) -> Result<QuotePosition, Reason> {
        let messages = self.messages.clone();
        let Some((message, cited)) = messages.cited_by(quote) else {
            return Err(Reason::new(UnitReason::QuoteNotFound, "its message does not exist"));
        };
        if let Some(span) = cited.occurrences(words(quote)).next() {
            self.quoted.insert(message);
            self.note_unlabelled_secrets(quote, cited.text(), &span);
            return Ok(QuotePosition { message, span });
        }
        let id = &cited.message.id;
        let text = with_lf(words(quote));
        let reason = if text.trim().is_empty() {
            Reason::new(UnitReason::EmptyQuote, format!("a quote of `{id}` is empty"))
        } else {
            Reason::new(UnitReason::QuoteNotFound, format!("{} is not in `{id}`", shown(&text)))
        };
        let (cause, mut help, facts) = match self.message_containing(&text) {
            Some(other) => (
                format!(", but it is in `{other}`"),
                format!("If that message is meant, make the source `{other}`."),
                Some(("foundIn", other.into())),
            ),
            None => near_miss_hint(cited, &text),
        };
        if cited.message.shortened {
            help += " The print-out shows only a part of this message, so the words may be in the rest.";
        }
        let mut finding = Finding::new(&RECORD_QUOTE_NOT_FOUND, format!("{}{cause}", reason.text), help)
            .with("source", id.clone());
        if let Some((key, fact)) = facts {
            finding = finding.with(key, fact);
        }
        self.add(&RECORD_QUOTE_NOT_FOUND, quote.span_at("quote"), finding);
        Err(reason)
    }

    /// Notes what a quote has of a secret that only the rest of its message shows to be one, as `password=` does.
    fn note_unlabelled_secrets(&mut self, quote: &Node, text: &str, span: &Range<usize>) {
        let alone = masked(&text[span.clone()]);
        for secret in secrets_overlapping(text, span) {
            let part = &text[secret.start.max(span.start)..secret.end.min(span.end)];
            if part.len() >= LEAST_SECRET_BYTES && alone.contains(part) {
                self.secret_parts.push(part.to_owned());
                self.note_secret(quote.span_at("quote"));
            }
        }
    }

    /// Lists a quote that counts, under its path in the record.
    pub(super) fn keep_quote(&mut self, quote: &Node, path: String, place: &QuotePosition) {
        self.list_quote(quote, path, place, None);
    }

    /// Lists an adoption that counts, with its line, so that a reader can see whether it is the author's own.
    pub(super) fn keep_adoption(&mut self, quote: &Node, index: usize, place: &QuotePosition) {
        let line = surrounding_line(self.messages.all[place.message].text(), &place.span);
        self.list_quote(quote, format!("adoption[{index}]"), place, Some(line));
    }

    fn list_quote(&mut self, quote: &Node, path: String, place: &QuotePosition, line: Option<String>) {
        let QuotePosition { message, span } = place;
        let messages = self.messages.clone();
        let cited = &messages.all[*message];
        let text = cited.text();
        let [start, end] = cited.original(span);
        let source = cited.message.id.clone();
        let is_new = !self.quotes.iter().any(|other| (&other.source, other.start) == (&source, start));
        let first_word = span.end - text[span.clone()].trim_start().len();
        if is_new && let Some(from) = negation_before(&text[..first_word], &text[first_word..span.end]) {
            let left_out = masked_part(text, from..first_word);
            let message = format!(
                "in `{source}`, {} comes right before this quote, which leaves it out",
                shown(left_out.trim())
            );
            let whole = quoted_up_to(&masked_part(text, from..span.end), MAX_PASSAGE_CHARS);
            let help = format!("Without it, the quote may say the opposite of what was said. Quote {whole}.");
            self.note(&RECORD_NEGATION_LEFT_OUT, Rule::Negation, quote.span_at("quote"), message, &help);
        }

        self.quotes.push(FoundQuote { path, source, start, end, line });
    }

    /// Refuses the record unless the quote is the owner's own words. `what` is what the message calls the
    /// quote.
    pub(super) fn require_owner(&mut self, quote: &Node, path: String, what: &str) {
        let messages = self.messages.clone();
        let Ok(first) = self.find_quote(quote) else {
            self.is_refused = true;
            return;
        };
        let cited = &messages.all[first.message];
        let own = if let Some(cause) = cited.message.void_because() {
            Err(cause)
        } else if cited.message.role == Role::Owner {
            cited.own_words(words(quote), first.span)
        } else {
            Err("the message is the assistant's")
        };
        match own {
            Ok(span) => self.keep_quote(quote, path, &QuotePosition { span, ..first }),
            Err(objection) => {
                let message =
                    format!("{what} needs the owner's own words, and this quote is not: {objection}");
                self.refuse(
                    Rule::NotOwnWords,
                    quote.span_at("quote"),
                    message,
                    "Quote what the owner wrote, or leave this part out.",
                );
            }
        }
    }
}

/// The line that a span stands in, masked, with `…` where it is cut.
fn surrounding_line(text: &str, span: &Range<usize>) -> String {
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(LINE_REACH))..span.start];
    let after = &text[span.end..text.ceil_char_boundary((span.end + LINE_REACH).min(text.len()))];
    let [before, after] =
        [before.rsplit('\n').next(), after.split('\n').next()].map(|part| part.map_or(0, str::len));
    let (start, end) = (span.start - before, span.end + after);
    let opening = if start == 0 || text[..start].ends_with('\n') { "" } else { "…" };
    let closing = if end == text.len() || text[end..].starts_with('\n') { "" } else { "…" };
    format!("{opening}{}{closing}", masked_part(text, start..end).trim())
}

/// For a quote that was not found: the end of the finding's message, its help, and the nearest passage as
/// evidence.
fn near_miss_hint(
    cited: &Quotable,
    quote: &str,
) -> (String, String, Option<(&'static str, serde_json::Value)>) {
    let text = cited.text();
    let Some(span) = nearest_passage(text, quote) else {
        let help = "Nothing in it is close. Copy the words from the message, or leave the claim out.";
        return (String::new(), help.to_owned(), None);
    };
    let passage = masked_part(text, span.clone());
    let [start, end] = cited.original(&span);
    let mut help =
        format!("The nearest passage is {}. Copy it exactly.", quoted_up_to(&passage, MAX_PASSAGE_CHARS));
    let cause = if !secrets_overlapping(text, &span).is_empty() {
        help += &format!(" `{MASK}` stands for a secret: quote the words before or after it.");
        String::new()
    } else {
        let quote = masked(quote);
        match difference(&passage, &quote) {
            Difference::Only(respects) => format!(": it differs only in {respects}"),
            Difference::Words(said, given) => match (&passage[said], &quote[given]) {
                (said, "") => format!(": it leaves out {}", shown(said.trim_matches(' '))),
                ("", given) => format!(": it adds {}", shown(given.trim_matches(' '))),
                (said, _) if said.len() == passage.len() => String::new(),
                (said, given) => {
                    format!(": the message has {} where the quote has {}", shown(said), shown(given))
                }
            },
        }
    };
    (cause, help, Some(("nearest", json!({ "text": passage, "start": start, "end": end }))))
}
