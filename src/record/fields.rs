//! Custom fields: their definitions, and their use in units. Any mistake in them refuses the record.

use super::audit::Audit;
use super::context::FieldDef;
use super::quotes::{QuotePosition, words};
use super::rule::Rule;
use super::store::Change;
use super::unit::stored;
use super::values::{expected_value, find_value};
use crate::source::Node;
use crate::util::secrets::shown;
use crate::util::suggest::suggest;
use crate::util::wording::{listed, quoted};

impl Audit<'_> {
    pub(super) fn check_definitions(&mut self, nodes: &[Node]) -> Vec<Change> {
        for (index, node) in nodes.iter().enumerate() {
            let field = FieldDef::read(node);
            let name = &field.name;
            self.check_sources(node);
            if self.context.field_defs.iter().any(|other| other.name == *name) {
                self.refuse(
                    Rule::FieldDefined,
                    node.span_at("name"),
                    format!("the field `{name}` is already defined"),
                    "Use it as it is, or choose another name.",
                );
            }
            if (field.r#type == "enum") == field.r#enum.is_empty() {
                let message = "a definition has `enum` if its type is `enum`, and only then".to_owned();
                self.refuse(Rule::FieldEnum, node.span_at("type"), message, "Correct one of the two.");
            }
            for (member, list) in [("enum", &field.r#enum), ("kinds", &field.kinds)] {
                if let Some((_, twice)) =
                    list.iter().enumerate().find(|(at, item)| list[..*at].contains(item))
                {
                    self.refuse(
                        Rule::FieldRepeat,
                        node.span_at(member),
                        format!("`{member}` has {} twice", shown(twice)),
                        "Remove one.",
                    );
                }
            }
            let Some(quote) = node.get("quote") else { continue };
            self.require_owner(quote, format!("field_defs[{index}].quote"), "a field's definition");
            if self.context.auto && self.messages.cited_by(quote).is_some_and(|(_, cited)| cited.is_traced) {
                let message = format!(
                    "the run is automatic, and `{name}` is defined from a message that is already traced"
                );
                self.refuse(
                    Rule::NothingNew,
                    quote.span_at("source"),
                    message,
                    "Leave it out: an earlier save has dealt with that message.",
                );
            }
            self.context.field_defs.push(field);
        }
        nodes.iter().map(|node| Change::FieldDef(stored(node, ""))).collect()
    }

    pub(super) fn check_fields(&mut self, unit: &Node, kind: &str) {
        let all = unit.items_at("fields");
        for (index, node) in all.iter().enumerate() {
            let [name, value] = ["name", "value"].map(|key| node.text_at(key).unwrap_or_default().trim());
            let Some(field) = self.context.field_defs.iter().find(|field| field.name == name).cloned() else {
                let help = suggest(name, self.context.field_defs.iter().map(|field| &*field.name))
                    + " A new one is defined in `field_defs`.";
                self.refuse(
                    Rule::FieldUndefined,
                    node.span_at("name"),
                    format!("no field `{name}` is defined"),
                    &help,
                );
                continue;
            };
            if all[..index].iter().any(|other| other.text_at("name") == Some(name)) {
                self.refuse(
                    Rule::FieldTwice,
                    node.span_at("name"),
                    format!("the unit has the field `{name}` twice"),
                    "Keep one.",
                );
            }
            if !field.kinds.is_empty() && !field.kinds.iter().any(|allowed| allowed == kind) {
                let message = format!(
                    "`{name}` is for {}, not for `{kind}`",
                    listed(field.kinds.iter().map(|kind| quoted(kind)), "and")
                );
                self.refuse(Rule::FieldKind, node.span_at("name"), message, "Remove it from this unit.");
            }
            let wanted = expected_value(&field, value);
            if let Some(wanted) = &wanted {
                self.refuse(
                    Rule::FieldType,
                    node.span_at("value"),
                    format!("`{name}` must be {wanted}, but it is {}", shown(value)),
                    "Correct the value.",
                );
            }
            let Some(quote) = node.get("quote") else { continue };
            let Ok(first) = self.find_quote(quote) else {
                self.is_refused = true;
                continue;
            };
            match find_value(&field, value, &self.messages.all[first.message], words(quote)) {
                Some(span) => {
                    self.keep_quote(quote, format!("fields[{index}].quote"), &QuotePosition { span, ..first })
                }
                None if wanted.is_none() => {
                    let help = "Quote the words that give the value. It must stand there whole, and not as part of a longer word or number.";
                    self.refuse(
                        Rule::FieldValue,
                        node.span_at("value"),
                        format!("{} is not written in the quote {}", shown(value), shown(words(quote))),
                        help,
                    );
                }
                None => {}
            }
        }
    }
}
