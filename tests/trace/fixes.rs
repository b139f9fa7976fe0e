//! The fixes for evidence that cites the wrong line or file.

use groundcheck::Safety;
use serde_json::{Value, json};

use crate::support::*;

/// The honest trace with fields of a record changed, after the one fix that its audit offers.
fn mended(record: &str, fields: Value) -> String {
    let text = honest().set(record, fields).text();
    let report = audit(&text);
    let fixes: Vec<_> = report.findings.iter().flat_map(|finding| &finding.fixes).collect();
    assert_eq!(Vec::from_iter(fixes.iter().map(|fix| fix.safety)), [Safety::Unsafe]);
    let mut lines: Vec<Vec<u16>> =
        text.split_inclusive('\n').map(|line| line.encode_utf16().collect()).collect();
    for edit in fixes[0].edits.iter().rev() {
        let place = &edit.location;
        let columns = place.column as usize - 1..place.end_column as usize - 1;
        lines[place.line as usize - 1].splice(columns, edit.new_text.encode_utf16());
    }
    String::from_utf16(&lines.concat()).unwrap()
}

#[test]
fn a_wrong_line_or_file_is_mended() {
    for fields in [json!({ "line": 2 }), json!({ "line": 400 }), json!({ "file": "src/refnud.py" })] {
        assert_eq!(mended("PATH_EVIDENCE P2", fields), honest().text());
    }
    assert_eq!(mended("HEADER", json!({ "target_files": ["src/refnud.py"] })), honest().text());
}

#[test]
fn a_range_keeps_its_length() {
    let right = honest().set("PATH_EVIDENCE P2", json!({ "line": "15-17" }));
    assert_eq!(mended("PATH_EVIDENCE P2", json!({ "line": "2-4" })), right.text());
    assert_eq!(outcome(&audit(&right.text())), outcome(&audit(HONEST)));
}
