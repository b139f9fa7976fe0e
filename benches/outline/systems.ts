// The definitions in the trees of Rust, Go, C and C++.

import type { Node } from 'web-tree-sitter';
import {
  byName,
  childrenOf,
  defined,
  field,
  isInside,
  type Named,
  neutral,
  neutralField,
  type Rule,
  type Rules,
  unnamed,
} from './rules.ts';

export const RUST: Rules = {
  functions: ['function_item', 'closure_expression', 'block', 'macro_definition', 'attribute_item'],
  outside: {
    function_item: byName('function'),
    function_signature_item: byName('function'),
    struct_item: byName('type'),
    union_item: byName('type'),
    enum_item: byName('type'),
    trait_item: byName('type'),
    type_item: byName('type'),
    associated_type: byName('type'),
    enum_variant: byName('enum member'),
    field_declaration: byName('field'),
    const_item: byName('variable'),
    static_item: byName('variable'),
    mod_item: byName('module'),
    macro_definition: byName('macro'),
    impl_item: (node) => unnamed(field(node, 'type') ?? node),
    field_initializer: neutralField('key', 'field'),
    token_tree: (node) => neutral('generated', childrenOf(node, 'identifier')),
  },
};

function goMember(node: Node): Named[] {
  const names = node.childrenForFieldName('name');
  if (names.length === 0) return neutral('reference', [field(node, 'type')]);
  const holder = node.type === 'method_elem' ? node.parent?.parent : node.parent?.parent?.parent;
  if (holder?.type !== 'type_spec') return neutral('anonymous', names);
  return defined(node.type === 'method_elem' ? 'function' : 'field', names);
}

const goVariables: Rule = (node) => defined('variable', childrenOf(node, 'identifier'));

export const GO: Rules = {
  functions: ['function_declaration', 'method_declaration', 'func_literal'],
  outside: {
    package_clause: (node) => neutral('reference', [node.firstNamedChild]),
    function_declaration: byName('function'),
    method_declaration: byName('function'),
    type_spec: byName('type'),
    type_alias: byName('type'),
    const_spec: goVariables,
    var_spec: goVariables,
    field_declaration: goMember,
    method_elem: goMember,
    keyed_element: (node) => neutral('key', [node.firstNamedChild]),
  },
};

/** The name at the heart of a declarator, and whether the last thing said of it is that it takes parameters. */
function declared(declarator: Node): { name: Node; isFunction: boolean } {
  let name = declarator;
  let isFunction = false;
  for (;;) {
    const isQualified = ['qualified_identifier', 'template_function', 'template_method'].includes(name.type);
    if (!isQualified && !name.type.endsWith('_declarator')) return { name, isFunction };
    if (/^(function|pointer|reference|array)_/.test(name.type)) isFunction = name.type === 'function_declarator';
    const inner = field(name, isQualified ? 'name' : 'declarator') ?? name.lastNamedChild;
    if (!inner) return { name, isFunction };
    name = inner;
  }
}

function cDeclaration(node: Node): Named[] {
  return node.childrenForFieldName('declarator').flatMap((declarator) => {
    const { name, isFunction } = declared(declarator);
    if (/operator|destructor/.test(name.type)) return unnamed(name);
    if (isInside(node, 'friend_declaration')) return neutral('reference', [name]);
    // `TEST(Suite, Name) { … }` has the shape of a constructor.
    if (isFunction && !field(node, 'type') && /^[A-Z][A-Z\d_]+$/.test(name.text)) {
      return neutral('generated', declarator.descendantsOfType(['identifier', 'type_identifier']));
    }
    if (node.type === 'type_definition') return defined('type', [name]);
    if (isFunction) return defined('function', [name]);
    return defined(node.type === 'field_declaration' ? 'field' : 'variable', [name]);
  });
}

function cType(node: Node): Named[] {
  const written = field(node, 'name');
  if (!written) return [];
  const { name } = declared(written);
  const plain = name.type === 'template_type' ? field(name, 'name') : name;
  if (field(node, 'body')) return defined('type', [plain]);
  const isForwardDeclaration = node.nextSibling?.type === ';' || node.parent?.type === 'type_definition';
  return isForwardDeclaration ? neutral('reference', [plain]) : [];
}

export const C: Rules = {
  functions: ['compound_statement', 'parameter_list', 'template_parameter_list'],
  outside: {
    preproc_def: byName('macro'),
    preproc_function_def: byName('macro'),
    function_definition: cDeclaration,
    declaration: cDeclaration,
    field_declaration: cDeclaration,
    type_definition: cDeclaration,
    struct_specifier: cType,
    union_specifier: cType,
    enum_specifier: cType,
    class_specifier: cType,
    enumerator: byName('enum member'),
    alias_declaration: byName('type'),
    concept_definition: byName('type'),
    namespace_definition: byName('module'),
    nested_namespace_specifier: (node) => neutral('reference', node.namedChildren),
    namespace_alias_definition: neutralField('reference', 'name'),
    // `A::~A() = default;` comes out as an expression.
    destructor_name: unnamed,
    field_designator: (node) => neutral('key', [node.firstNamedChild]),
  },
  // The preprocessor knows no scopes, so a macro is not local even where a function holds it.
  inside: { preproc_def: neutralField('block', 'name'), preproc_function_def: neutralField('block', 'name') },
};
