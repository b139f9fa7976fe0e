//! Finds a JSON document that was pasted inside Markdown.

use std::ops::Range;

use super::{ParseError, markdown};

/// Where the JSON is: the whole text, or the one fenced block that holds an object or a list of them.
/// Among several such blocks, those that mention `key` are the ones meant.
pub(super) fn find_json(text: &str, key: &str) -> Result<Range<usize>, ParseError> {
    // A bracket can also open a Markdown link, so only a list of objects counts.
    let is_object = |text: &str| text.trim_start().trim_start_matches('[').trim_start().starts_with('{');
    if is_object(text) || !(text.contains("```") || text.contains("~~~")) {
        return Ok(0..text.len());
    }
    let mut blocks: Vec<_> = markdown::fences(text).into_iter().map(|(_, content)| content).collect();
    blocks.retain(|block| is_object(&text[block.clone()]));
    let quoted_key = format!("\"{key}\"");
    let mentions_key = |block: &Range<usize>| text[block.clone()].contains(&quoted_key);
    if blocks.iter().any(mentions_key) {
        blocks.retain(mentions_key);
    }
    match &blocks[..] {
        [] => Ok(0..text.len()),
        [only] => Ok(only.clone()),
        [_, second, ..] => Err(ParseError::new(
            second.clone(),
            format!("{} fenced blocks hold JSON, and only one can be checked at a time", blocks.len()),
            "Put each in a file of its own.",
        )),
    }
}
