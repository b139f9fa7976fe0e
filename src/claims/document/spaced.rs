//! Paths with spaces. Only the workspace can tell one from a command, or from a path with words before it.

use super::{Form, Sentence};
use crate::claims::exempt::not_path::Likeness;
use crate::claims::mention::{Mention, PathRef};
use crate::claims::written::{Syntax, Written};
use crate::workspace::split;

/// Whether the workspace has a file or a folder that a path stands for.
pub(in crate::claims) type Exists<'a> = &'a dyn Fn(&str) -> bool;

const MAX_SPACES: usize = 5;

/// Makes one mention of `User Guide/setup.md`, in a code span or not.
pub(super) fn join_spaced_paths(sentence: &mut Sentence, source: &str, exists: Exists) {
    let tokens = &mut sentence.tokens;
    let mut at = tokens.len();
    while at > 0 {
        at -= 1;
        let token = &tokens[at];
        let found = match &token.mention {
            Mention::Snippet if token.text.contains(' ') => {
                spaced_path(token.text.trim(), Form::Code, exists).map(|path| (at, path))
            }
            Mention::Path(last) if token.form == Form::Word && !exists(&last.path) => {
                (at.saturating_sub(MAX_SPACES)..at).find_map(|first| {
                    let text = source.get(tokens[first].span.start..token.span.end)?;
                    Some((first, spaced_path(text, Form::Word, exists)?))
                })
            }
            _ => None,
        };
        let Some((first, mut path)) = found else { continue };
        let start = tokens[first].span.start;
        let syntax = if token.form == Form::Code { Syntax::CodeSpan } else { Syntax::Prose };
        path.written = vec![Written { syntax, span: start..token.span.end }];
        (tokens[at].span.start, tokens[at].mention) = (start, Mention::Path(path.into()));
        tokens.drain(first..at);
        at = first;
    }
}

/// The path that a text is, if that is there or is a file's name in a folder that is.
fn spaced_path(text: &str, form: Form, exists: Exists) -> Option<PathRef> {
    let unspaced = PathRef::parse(&text.replace(' ', "+"), form)?;
    let path = text.get(..unspaced.path.len())?.replace('\\', "/");
    let (folder, name) = split(&path);
    // With a second dot, it may be two arguments of a command.
    let is_missing_file = || {
        unspaced.likeness == Likeness::File
            && folder.contains(' ')
            && name.matches('.').count() == 1
            && (form == Form::Code || !name.contains(' '))
            && exists(folder)
    };
    (path.contains(' ') && (exists(&path) || is_missing_file())).then_some(PathRef {
        path,
        likeness: Likeness::File,
        ..unspaced
    })
}
