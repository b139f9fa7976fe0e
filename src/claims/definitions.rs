//! A source file's definitions, as the registry lists them.

use serde::{Deserialize, Serialize};

use crate::code::CodeFile;
use crate::code::outline::{self, Span};

/// A longer type or value is cut, since a constant may be set to a table of any size.
const MAX_CODE_CHARS: usize = 200;

/// Something that a source file defines outside its functions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RegisteredDefinition"))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// The type or module that it is a member of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The line of its name.
    pub line: usize,
    /// The last line of its body.
    pub end_line: usize,
    pub visibility: Visibility,
    /// Absent if it has no list of them. The receiver is not among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Vec<Parameter>>,
    /// The type of a variable or a field, what a function returns, or what an alias stands for.
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub declared_type: Option<String>,
    /// The code that it is set to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// What it extends, implements or mixes in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub supertypes: Vec<String>,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RegisteredParameter"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Parameter {
    /// Empty for a pattern, and where only a type is given.
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub declared_type: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// A call may leave it out.
    pub optional: bool,
}

/// What a definition is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum DefinitionKind {
    Function,
    Class,
    Struct,
    Interface,
    Enum,
    EnumMember,
    TypeAlias,
    Module,
    Extension,
    Constant,
    Variable,
    Field,
    Macro,
}

/// Who may use a definition. `restricted` is a package, a crate or the subclasses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "DefinitionVisibility"))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Visibility {
    Public,
    Restricted,
    Private,
}

/// In the order of the text.
pub(super) fn definitions_in(file: &CodeFile) -> Vec<Definition> {
    file.outline().definitions.iter().filter_map(|definition| listed(file, definition)).collect()
}

/// None for what is local to a function.
fn listed(file: &CodeFile, definition: &outline::Definition) -> Option<Definition> {
    let visibility = match definition.visibility {
        outline::Visibility::Public => Visibility::Public,
        outline::Visibility::Restricted => Visibility::Restricted,
        outline::Visibility::Private => Visibility::Private,
        outline::Visibility::Local => return None,
    };
    let parameter = |parameter: &outline::DeclaredParameter| Parameter {
        name: parameter.name.clone(),
        declared_type: code_at(file, &parameter.declared_type),
        default: code_at(file, &parameter.default),
        optional: parameter.is_optional,
    };
    Some(Definition {
        name: definition.name.clone(),
        kind: listed_kind(definition.kind),
        owner: definition.owner.clone(),
        line: file.line_at(definition.name_start),
        end_line: file.line_at(definition.extent.end.saturating_sub(1)),
        visibility,
        parameters: definition.parameters.as_ref().map(|all| all.iter().map(parameter).collect()),
        declared_type: code_at(file, &definition.declared_type),
        value: code_at(file, &definition.value),
        supertypes: definition.supertypes.clone(),
    })
}

fn code_at(file: &CodeFile, span: &Option<Span>) -> Option<String> {
    let code = &file.text[span.clone()?];
    Some(match code.char_indices().nth(MAX_CODE_CHARS) {
        Some((end, _)) => format!("{}…", &code[..end]),
        None => code.to_owned(),
    })
}

fn listed_kind(kind: outline::DefinitionKind) -> DefinitionKind {
    use outline::DefinitionKind as Outlined;
    match kind {
        Outlined::Function => DefinitionKind::Function,
        Outlined::Class => DefinitionKind::Class,
        Outlined::Struct => DefinitionKind::Struct,
        Outlined::Interface => DefinitionKind::Interface,
        Outlined::Enum => DefinitionKind::Enum,
        Outlined::EnumMember => DefinitionKind::EnumMember,
        Outlined::TypeAlias => DefinitionKind::TypeAlias,
        Outlined::Module => DefinitionKind::Module,
        Outlined::Extension => DefinitionKind::Extension,
        Outlined::Constant => DefinitionKind::Constant,
        Outlined::Variable => DefinitionKind::Variable,
        Outlined::Field => DefinitionKind::Field,
        Outlined::Macro => DefinitionKind::Macro,
    }
}
