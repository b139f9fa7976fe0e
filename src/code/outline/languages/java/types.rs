//! Classes, records, interfaces, enums and namespaces.

use crate::code::outline::head::Head;
use crate::code::outline::languages::{extended_types, type_names};
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::tokens::Tokens;
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) fn define_type(reader: &mut Reader, head: &mut Head, name: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name, &["{"]);
    let end = tokens.skip(body, "{");
    let open = tokens.skip_type_arguments(name + 1);
    let is_record = tokens.is(head.rest, "record");
    let is_partial = head.has(tokens, "partial");
    let has_generator = has_generating_annotation(tokens, head);
    let definition = reader.define(head, name, kind, end);
    definition.may_generate_members = is_partial || has_generator;
    let colon = tokens.skip(open, "(");
    // After the colon of an enum is the type of its numbers.
    definition.supertypes = if tokens.is(colon, ":") && kind != DefinitionKind::Enum {
        type_names(tokens, colon + 1..tokens.find(colon..body, &["where"]))
    } else {
        extended_types(tokens, colon..body)
    };
    if colon > open {
        definition.parameters = Some(parameters::type_first(tokens, tokens.inside(open)));
    }
    let mut block = reader.body(if kind == DefinitionKind::Enum { Content::Cases } else { Content::Members });
    block.visibility = match (kind, tokens.syntax.language) {
        (DefinitionKind::Interface, _) | (_, None) => Visibility::Public,
        (_, Some(Language::CSharp)) => Visibility::Private,
        _ => Visibility::Restricted,
    };
    if end > body {
        reader.announce(body, block);
    }
    if is_record && colon > open {
        record_components(reader, open, block);
    }
    end
}

/// Lombok's annotations add methods and fields to a class.
fn has_generating_annotation(tokens: &Tokens, head: &Head) -> bool {
    const NAMES: &[&str] = &[
        "Data",
        "Value",
        "Getter",
        "Setter",
        "With",
        "Builder",
        "SuperBuilder",
        "Slf4j",
        "Log4j2",
        "ToString",
        "EqualsAndHashCode",
        "NoArgsConstructor",
        "AllArgsConstructor",
        "RequiredArgsConstructor",
        "Delegate",
    ];
    let mut marks = tokens.outermost(head.start..head.rest).filter(|&at| tokens.is(at, "@"));
    marks.any(|at| tokens.last_name(at + 1).is_some_and(|name| NAMES.contains(&name)))
}

fn record_components(reader: &mut Reader, open: usize, body: Block) {
    let tokens = reader.tokens;
    for item in tokens.items(tokens.inside(open)) {
        let mut head = Head { visibility: Some(Visibility::Public), ..Head::read(tokens, item.start) };
        let equals = tokens.find(head.rest..item.end, &["="]);
        if let Some(name) = parameters::name_after_type(tokens, head.rest..equals) {
            let declared_type = tokens.span(head.rest..name);
            let field = reader.define_in(body, &mut head, name, DefinitionKind::Field, item.end);
            field.declared_type = declared_type;
            field.value = tokens.span(equals + 1..item.end);
        }
    }
}

/// One case of an enum.
pub(super) fn case(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;

    let name = head.rest;
    let end = tokens.end_of(name, &[","]);
    if tokens.is_name(name) {
        head.visibility = Some(Visibility::Public);
        let case = reader.define(head, name, DefinitionKind::EnumMember, end);
        case.value = tokens.span(if tokens.is(name + 1, "(") {
            tokens.inside(name + 1)
        } else if tokens.is(name + 1, "=") {
            name + 2..end
        } else {
            end..end
        });
        if tokens.is(end - 1, "}") {
            reader.announce_body(tokens.previous(end), Content::Members);
        }
    }
    end + 1
}

pub(super) fn namespace(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let body = tokens.path_end(head.rest + 1);
    let end = tokens.skip(body, "{");
    head.visibility = Some(Visibility::Public);
    reader.define(head, body - 1, DefinitionKind::Module, end);
    if end > body {
        reader.announce_body(body, Content::Statements);
    }
    end
}
