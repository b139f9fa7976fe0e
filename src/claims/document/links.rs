//! Links, in Markdown or HTML, as tokens.

use std::ops::Range;
use std::rc::Rc;

use super::places::spelt_lines;
use super::{Form, Sentence, Token};
use crate::claims::mention::{Mention, PathMention, Syntax, Written, percent_decoded};

/// The `#setup` of a link to `guide.md#setup`, or to `#setup` in the same document.
pub(in crate::claims) struct Fragment {
    /// None for the document itself.
    pub page: Option<Rc<PathMention>>,
    pub name: String,
    /// Where the name is written, or else the whole link.
    pub span: Range<usize>,
}

pub(in crate::claims) struct WebLink {
    pub address: String,
    /// The whole link.
    pub span: Range<usize>,
}

pub(super) struct Link {
    pub destination: String,
    /// The whole link.
    pub span: Range<usize>,
    /// Where the destination is written. None if that is elsewhere, as for `[text][name]`, or has escapes.
    pub destination_span: Option<Range<usize>>,
}

impl Link {
    pub(super) fn in_markdown(source: &str, destination: String, span: Range<usize>) -> Self {
        let text = &source[span.clone()];
        let written_after = |(at, marks): (usize, &str)| {
            let rest = text[at + marks.len()..].trim_start().trim_start_matches('<');
            let start = span.end - rest.len();
            if rest.starts_with(&destination) { Some(start..start + destination.len()) } else { None }
        };
        let destination_span =
            if text.ends_with(')') { text.rmatch_indices("](").find_map(written_after) } else { None };
        Self { destination, span, destination_span }
    }

    /// Adds the link to a sentence that ends in the link's text, which starts at `text_start`.
    pub(super) fn append_to(self, tokens: &mut Vec<Token>, text_start: usize) -> Option<Fragment> {
        let mut token = Token::new(Form::Link, self.destination.clone(), self.span.clone());
        let text_start = text_start.min(tokens.len());
        let text = &mut tokens[text_start..];
        let Mention::Path(target) = &mut token.mention else {
            // The text speaks of what the link leads to, which is no file of the project.
            for token in text {
                token.mention = Mention::None;
            }
            return if self.destination.starts_with('#') { self.fragment(None) } else { None };
        };
        let repeats_path = self.merge_text(Rc::make_mut(target), text);
        let fragment = if target.lines.is_none() { self.fragment(Some(target.clone())) } else { None };
        if repeats_path {
            tokens.truncate(text_start);
            tokens.push(token);
        } else {
            // "[`open`](db.ts#L4)" then reads as "`open` (db.ts#L4)".
            let bracket = |mark| Token::new(Form::Mark, mark, self.span.end..self.span.end);
            tokens.extend([bracket("("), token, bracket(")")]);
        }
        fragment
    }

    /// Notes where the link has its path and its lines. Tells whether its text is only a path.
    fn merge_text(&self, target: &mut PathMention, text: &[Token]) -> bool {
        let destination =
            self.destination_span.clone().map(|span| Written { syntax: Syntax::Destination, span });
        target.written = destination.clone().into_iter().collect();
        if let Some(lines) = &mut target.lines {
            lines.written = target.written.clone();
            // To correct only the text of a link whose destination has the lines would correct nothing.
            if destination.is_some() {
                lines.written.extend(lines_in_text(text));
            }
        }
        let [Token { mention: Mention::Path(named), .. }] = text else { return false };
        target.written.extend(named.written.iter().cloned());
        if target.lines.is_none() {
            target.lines = named.lines.clone();
        }
        true
    }

    fn fragment(&self, page: Option<Rc<PathMention>>) -> Option<Fragment> {
        let (_, name) = self.destination.split_once('#')?;
        let span =
            self.destination_span.as_ref().map_or(self.span.clone(), |span| span.end - name.len()..span.end);
        Some(Fragment { page, name: percent_decoded(name), span })
    }
}

/// Where the text of a link such as `[line 40](db.ts#L40)` repeats the lines.
fn lines_in_text(tokens: &[Token]) -> Vec<Written> {
    let text = Sentence { tokens: tokens.to_vec(), ..Sentence::default() };
    let mut written = Vec::new();
    let mut at = 0;
    while at < text.len() {
        if let Some((lines, end)) = spelt_lines(&text, at) {
            written.extend(lines.written);
            at = end;
            continue;
        }
        if let Some(lines) = text.mention(at).lines() {
            written.extend_from_slice(&lines.written);
        }
        at += 1;
    }
    written
}
