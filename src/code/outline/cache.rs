//! Keeps the outlines of recent texts, so that many documents about one file have it outlined once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::languages::syntax_of;
use super::syntax::Syntax;
use super::{Call, Definition, FileOutline, Import, Span};

/// A cache that would grow beyond this starts again from nothing.
const MAX_BYTES: usize = 32 << 20;

#[derive(Default)]
struct Cache {
    /// The key is the whole text: comparing it is quicker than a digest that is safe from collisions.
    by_text: HashMap<String, (&'static Syntax, Arc<FileOutline>)>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub(super) fn outline(path: &str, text: &str) -> Arc<FileOutline> {
    let Some(syntax) = syntax_of(path) else { return Arc::default() };
    CACHE.with_borrow_mut(|cache| {
        if let Some((cached_syntax, outline)) = cache.by_text.get(text)
            && cached_syntax.is(syntax)
        {
            return Arc::clone(outline);
        }
        let outline = Arc::new(FileOutline::of(path, text));
        let bytes = text.len() + estimated_bytes(&outline);
        if bytes <= MAX_BYTES {
            if cache.bytes + bytes > MAX_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += bytes;
            cache.by_text.insert(text.to_owned(), (syntax, Arc::clone(&outline)));
        }
        outline
    })
}

fn estimated_bytes(outline: &FileOutline) -> usize {
    let lists = outline.definitions.len() * size_of::<Definition>()
        + outline.imports.len() * size_of::<Import>()
        + outline.calls.len() * size_of::<Call>()
        + (outline.comments.len() + outline.strings.len()) * size_of::<Span>();
    // Names, parameters and spare capacity take about as much again.
    size_of::<FileOutline>() + 2 * lists
}
