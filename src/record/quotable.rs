//! A message that quotes are looked for in.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use memchr::memmem;

use super::characters::splits_word;
use super::conversation::Message;
use super::own_words::Layout;

/// How many bytes the repeats of one quote may come to. Past that, later ones are not tried.
const MAX_REPEATED_BYTES: usize = 1 << 22;

pub(super) fn with_lf(text: &str) -> Cow<'_, str> {
    if memmem::find(text.as_bytes(), b"\r\n").is_some() {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

/// A message to look quotes up in. Spans count in [`Self::text`], which has LF line ends.
pub(super) struct Quotable<'a> {
    pub message: &'a Message,
    pub is_traced: bool,
    text: OnceCell<Cow<'a, str>>,
    layout: RefCell<Option<Layout>>,
}

impl<'a> Quotable<'a> {
    pub(super) fn new(message: &'a Message, is_traced: bool) -> Self {
        Self { message, is_traced, text: OnceCell::new(), layout: RefCell::new(None) }
    }

    pub(super) fn text(&self) -> &str {
        self.text.get_or_init(|| with_lf(&self.message.text))
    }

    /// Every place of a quote, overlapping ones too.
    pub(super) fn occurrences(&self, quote: &str) -> impl Iterator<Item = Range<usize>> {
        // A quote may end between the CR and the LF of a line end.
        let is_cut = quote.ends_with('\r')
            && !self.text().contains(&*with_lf(quote))
            && self.message.text.contains(quote);
        let wanted = with_lf(&quote[..quote.len() - usize::from(is_cut)]).into_owned();
        let most = if wanted.trim().is_empty() { 0 } else { 1 + MAX_REPEATED_BYTES / (wanted.len() + 32) };
        let finder = memmem::Finder::new(&wanted).into_owned();
        let text = self.text().as_bytes();
        let mut from = 0;
        let all = std::iter::from_fn(move || {
            let start = from + finder.find(&text[from..])?;
            from = start + 1;
            Some(start..start + finder.needle().len())
        });
        all.take(most)
    }

    /// An occurrence of the quote that is the author's own words. The error says why the first one is not.
    pub(super) fn own_words(&self, quote: &str, first: Range<usize>) -> Result<Range<usize>, &'static str> {
        let text = self.text();
        let mut layout = self.layout.borrow_mut();
        let layout = layout.get_or_insert_with(|| Layout::of(text));
        let Some(objection) = layout.objection(text, &first) else { return Ok(first) };
        let mut whole = self
            .occurrences(quote)
            .skip(1)
            .filter(|span| !splits_word(text, span.start) && !splits_word(text, span.end));
        whole.find(|span| layout.objection(text, span).is_none()).ok_or(objection)
    }

    /// A span as offsets in the message as it was given, which may have CRLF line ends.
    pub(super) fn original(&self, span: &Range<usize>) -> [usize; 2] {
        if self.text().len() == self.message.text.len() {
            return [span.start, span.end];
        }
        [span.start, span.end].map(|offset| {
            let ends = memmem::find_iter(self.message.text.as_bytes(), b"\r\n");
            offset + ends.enumerate().take_while(|(removed, at)| at - removed < offset).count()
        })
    }
}
