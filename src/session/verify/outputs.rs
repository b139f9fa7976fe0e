//! "grep shows …": a tool's result has those words.

use super::{Outcome, Verifier};
use crate::session::Reason;
use crate::session::codes::OUTPUT_NOT_FOUND;
use crate::session::report::shown;

/// A quote of fewer words is more often a name for what was printed than the print itself.
const FEWEST_WORDS: usize = 2;

/// Letters and digits in lower case, with one space for whatever stands between them, and one at each end.
fn plain(text: &str) -> String {
    let words = text.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |all, word| all + &word.to_lowercase() + " ")
}

impl Verifier<'_> {
    pub(super) fn verify_output(&self, lines: &[String]) -> Outcome {
        // An ellipsis stands for what the answer left out.
        let pieces = lines.iter().flat_map(|line| line.split("...")).flat_map(|piece| piece.split('…'));
        let mut missing = Vec::from_iter(
            pieces.map(|piece| (piece.trim(), plain(piece))).filter(|(_, words)| words != " "),
        );
        let count = missing.len();
        let (mut shown_by, mut doubt) = (None, None);
        for event in self.history.before(self.end) {
            let text = self.history.text_to_rewrite(event);
            let text = plain(&crate::runs::without_escapes(text));
            let before = missing.len();
            missing.retain(|(_, words)| !text.contains(words));
            if missing.len() < before {
                shown_by = shown_by.or(Some(event));
            }
            match shown_by {
                Some(event) if missing.is_empty() && self.history.call(event).is_some() => {
                    return Outcome::Confirmed(event);
                }
                Some(event) if missing.is_empty() => {
                    return Outcome::Unchecked(Reason::RanElsewhere, Some(event));
                }
                _ => {}
            }
            let is_cut = self.history.call(event).is_some_and(|call| call.is_output_cut);
            let reason = self.history.blind_spot(event).or(is_cut.then_some(Reason::OutputCut));
            doubt = doubt.or(reason.map(|reason| Outcome::Unchecked(reason, Some(event))));
        }
        // Agents shorten and tidy what they quote, so only a quote that is wholly absent is refuted.
        let longest = missing.iter().max_by_key(|(_, words)| words.len());
        match longest {
            Some((quote, words))
                if missing.len() == count
                    && words.split_whitespace().count() >= FEWEST_WORDS
                    && !self.is_apart =>
            {
                let fact = format!("no tool's output in the log has {}", shown(quote));
                doubt.unwrap_or(Outcome::objection(
                    &OUTPUT_NOT_FOUND,
                    fact,
                    "Quote the output as it was printed.",
                    None,
                ))
            }
            _ => Outcome::Unchecked(Reason::Paraphrase, shown_by),
        }
    }
}
