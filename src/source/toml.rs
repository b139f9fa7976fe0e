//! A TOML document to a [`Node`] tree.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::tree::Member;
use super::{Node, Value};
use crate::limits::MAX_NESTING;

/// The library limits the nesting of brackets and the parts of a key one by one, but their product would be deep
/// enough to overflow the stack of a WebAssembly host.
const MAX_DOTS_IN_KEY: usize = 10;

/// None if the text is not TOML, or nests too deeply. The keys of a table are sorted, and a date is its text.
pub(crate) fn parse_toml(text: &str) -> Option<Node<'_>> {
    if has_overlong_key(text) {
        return None;
    }
    let table = DeTable::parse(text).ok()?;
    node(text, Spanned::new(0..text.len(), DeValue::Table(table.into_inner())), 0)
}

fn has_overlong_key(text: &str) -> bool {
    let mut dots = 0;
    toml_parser::Source::new(text).lex().any(|token| {
        match token.kind() {
            TokenKind::Dot => dots += 1,
            TokenKind::Equals | TokenKind::Comma | TokenKind::Newline => dots = 0,
            _ => {}
        }
        dots > MAX_DOTS_IN_KEY
    })
}

fn node<'a>(text: &'a str, parsed: Spanned<DeValue<'a>>, depth: usize) -> Option<Node<'a>> {
    if depth > MAX_NESTING {
        return None;
    }
    let span = parsed.span();
    let value = match parsed.into_inner() {
        DeValue::String(string) => Value::Text(string),
        DeValue::Boolean(flag) => Value::Bool(flag),
        DeValue::Integer(integer) => {
            Value::Number(i64::from_str_radix(integer.as_str(), integer.radix()).ok()? as f64)
        }
        DeValue::Float(float) => Value::Number(float.as_str().parse().ok()?),
        DeValue::Datetime(_) => Value::Text(text.get(span.clone())?.into()),
        DeValue::Array(items) => {
            Value::List(items.into_iter().map(|item| node(text, item, depth + 1)).collect::<Option<_>>()?)
        }
        DeValue::Table(table) => {
            let mut members = Vec::new();
            for (key, value) in table {
                let key_span = key.span().into();
                members.push(Member { key: key.into_inner(), key_span, node: node(text, value, depth + 1)? });
            }
            Value::Object(members)
        }
    };
    Some(Node { span: span.into(), value })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_lists_and_dotted_keys_make_one_tree() {
        let text = "[a]\r\nb.c = 0x10 # note\r\n[[d]]\ne = { f = ['g', 1.5, true] }\n";
        let expected =
            serde_json::json!({ "a": { "b": { "c": 16 } }, "d": [{ "e": { "f": ["g", 1.5, true] } }] });
        assert_eq!(parse_toml(text).unwrap().to_json(), expected);
    }

    #[test]
    fn what_is_broken_or_too_deep_gives_no_tree() {
        let nested =
            |key: &str, depth| format!("a = {}1{}", format!("{{ {key} = ").repeat(depth), "}".repeat(depth));
        assert!(parse_toml("a = ").is_none());
        assert!(parse_toml(&nested("b", 60)).is_some());
        assert!(parse_toml(&nested("b", 100_000)).is_none());
        assert!(parse_toml(&nested(&["b"; 79].join("."), 79)).is_none());
    }
}
