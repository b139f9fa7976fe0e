//! JSON of which only a part is wanted. Most of a session log is never looked at, and passing over a value is
//! several times faster than building it.

use memchr::memchr;

use super::{Expected, Member, Node, ParseError, ParseErrors, Parser, Value, is_same_key};

/// A member of an object that is not wanted, or that holds such members. A list counts as each of its items.
pub(crate) enum Unwanted {
    Key(&'static str),
    Below(&'static str, &'static [Unwanted]),
}

/// Parses `text` with `null` for each unwanted value. Of such a value, only that its strings and brackets end is
/// checked. A duplicate key may go unreported.
pub(crate) fn parse_json_without<'a>(
    text: &'a str,
    unwanted: &[Unwanted],
    errors: &mut ParseErrors,
) -> Option<Node<'a>> {
    let mut parser = Parser { text, start: 0, at: 0, errors };
    let root = parser.node_without(0, unwanted).ok()?;
    parser.peek_token().is_none().then_some(root)
}

impl<'a> Parser<'a, '_> {
    fn node_without(&mut self, depth: usize, unwanted: &[Unwanted]) -> Result<Node<'a>, ParseError> {
        let first = self.peek_token();
        let start = self.at;
        let value = match first {
            Some(b'{') => {
                Value::Object(self.sequence(b'}', |parser| parser.member_without(depth + 1, unwanted))?)
            }
            Some(b'[') => Value::List(self.sequence(b']', |parser| match parser.peek_token() {
                Some(b'{') => parser.node_without(depth + 1, unwanted),
                _ => parser.node(depth + 1),
            })?),
            _ => return self.node(depth),
        };
        Ok(Node { span: (start..self.at).into(), value })
    }

    fn member_without(&mut self, depth: usize, unwanted: &[Unwanted]) -> Result<Member<'a>, ParseError> {
        let (key, key_span) = self.key()?;
        let rule =
            unwanted.iter().find(|(Unwanted::Key(name) | Unwanted::Below(name, _))| is_same_key(name, &key));
        let node = match (rule, self.peek_token()) {
            (Some(Unwanted::Key(_)), Some(b'"' | b'{' | b'[')) => {
                let start = self.at;
                self.at = end_of_value(self.text.as_bytes(), start)
                    .ok_or_else(|| self.unexpected(Expected::Value))?;
                Node { span: (start..self.at).into(), value: Value::Null }
            }
            (Some(Unwanted::Below(_, inner)), _) => self.node_without(depth, inner)?,
            _ => self.node(depth)?,
        };
        Ok(Member { key, key_span, node })
    }
}

/// Where the string, list or object ends that starts at `at`.
fn end_of_value(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0usize;
    loop {
        match bytes.get(at)? {
            b'"' => at = closing_quote(bytes, at)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Some(at);
        }
    }
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening;
    loop {
        at += 1 + memchr(b'"', &bytes[at + 1..])?;
        let backslashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const UNWANTED: &[Unwanted] = &[Unwanted::Key("big"), Unwanted::Below("inner", &[Unwanted::Key("deep")])];

    fn parsed(text: &str) -> Option<serde_json::Value> {
        parse_json_without(text, UNWANTED, &mut ParseErrors::default()).map(|root| root.to_json())
    }

    #[test]
    fn only_the_named_members_are_left_out() {
        for value in [json!("a\\"), json!("\"}]\\\""), json!([{"a": ["]"]}, 1]), json!({})] {
            let whole = json!({"big": value, "deep": value, "inner": [{"big": value, "deep": value}, [1]]});
            let part = json!({"big": null, "deep": value, "inner": [{"big": value, "deep": null}, [1]]});
            assert_eq!(parsed(&whole.to_string()), Some(part));
        }
    }

    #[test]
    fn a_document_that_is_cut_or_goes_on_is_refused() {
        let text = json!({"big": [{"a": "b\\\"c"}], "inner": {"deep": "d"}}).to_string();
        assert!((0..text.len()).all(|end| parsed(&text[..end]).is_none()));
        assert_eq!(parsed(&format!("{text}{text}")), None);
    }
}
