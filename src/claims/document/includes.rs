//! The lines with which a site generator is told to copy a file into a page.

use super::CodeBlock;
use crate::claims::mention::{PathMention, Role, Shape, span_in};

/// The marks of mdBook, MkDocs and its plug-ins, and VitePress. The path follows them.
const OPENINGS: &[&str] =
    &["{{#include ", "{{#rustdoc_include ", "{{#playground ", "--8<-- ", "{* ", "{!> ", "{!", "<<< "];

/// They are looked for in code blocks too, since that is where code is included.
pub(super) fn find(source: &str, code_blocks: &[CodeBlock]) -> Vec<PathMention> {
    let mut includes: Vec<_> = source.lines().filter_map(|line| included_file(source, line)).collect();
    includes.retain(|include| !only_shows_syntax(include, code_blocks));
    includes
}

/// A block of Markdown shows its reader how an include is written.
fn only_shows_syntax(include: &PathMention, code_blocks: &[CodeBlock]) -> bool {
    let first_not_before = code_blocks.partition_point(|block| block.span.end <= include.span.start);
    code_blocks.get(first_not_before).is_some_and(|block| {
        block.span.contains(&include.span.start) && matches!(&*block.language(), "md" | "markdown" | "mdx")
    })
}

fn included_file(source: &str, line: &str) -> Option<PathMention> {
    let rest = OPENINGS.iter().find_map(|opening| line.trim_start().strip_prefix(opening))?;
    let rest = rest.trim_start_matches([' ', '"', '\'']);
    // What follows the path chooses a part of the file, in a way that differs for each generator.
    let path = rest.split([' ', '"', '\'', ':', '#', '{', '}', '!']).next()?;
    let path = path.strip_prefix("@/").unwrap_or(path);
    let mention = PathMention::bare(path, span_in(source, path))?;
    let shape = if mention.shape == Shape::Doubtful { Shape::Doubtful } else { Shape::Path };
    Some(PathMention { role: Role::Include, shape, ..mention })
}
