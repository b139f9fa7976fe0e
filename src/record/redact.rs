//! A record's text as it may be shown beside findings.

use super::codes::{RECORD_ANCHOR, RECORD_COMMAND_LEFT_OUT, RECORD_SECRET};
use super::rule::Rule;
use crate::report::{Finding, Report};
use crate::source::{Node, ParseErrors, Source};
use crate::util::secrets::secrets;

/// The source with stars for each secret, and for what the report left out as perhaps one. All places stay the same.
#[doc(hidden)]
pub fn redacted(source: &Source, report: &Report) -> Source {
    let text = source.readable();
    let mut is_hidden = vec![false; text.len()];
    let is_withheld = |finding: &&Finding| {
        [RECORD_COMMAND_LEFT_OUT.code, RECORD_SECRET.code].contains(&&*finding.code)
            || (finding.code == RECORD_ANCHOR.code
                && finding.evidence.get("rule") == Some(&Rule::SecretSymbol.into()))
    };
    let withheld: Vec<_> =
        report.findings.iter().filter(is_withheld).filter_map(|finding| finding.location.clone()).collect();
    let root = source.json_document("units", &mut ParseErrors::default());
    let mut pending: Vec<&Node> = root.iter().collect();
    // Each string is tested after it is unescaped, since escapes can hide a secret's shape.
    while let Some(node) = pending.pop() {
        pending.extend(node.members().map(|(_, member)| member).chain(node.items()));
        if node
            .text()
            .is_some_and(|text| !secrets(text).is_empty() || withheld.contains(&source.locate(node.span)))
        {
            is_hidden[node.span.start as usize + 1..node.span.end as usize - 1].fill(true);
        }
    }
    if root.is_none() {
        for secret in secrets(text) {
            is_hidden[secret].fill(true);
        }
    }
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let is_starred = is_hidden[at] && !matches!(character, '\n' | '\r');
        if is_starred {
            // One star for each UTF-16 unit, which is what columns count.
            shown += &"**"[..character.len_utf16()];
        } else {
            shown.push(character);
        }
    }
    Source::new(source.name(), shown)
}
