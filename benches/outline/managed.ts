// The definitions in the trees of Java, Kotlin, C# and Swift.

import type { Node } from 'web-tree-sitter';
import {
  byName,
  childrenOf,
  defined,
  field,
  isInside,
  type Kind,
  type Named,
  neutral,
  neutralField,
  type Rule,
  type Rules,
  unnamed,
} from './rules.ts';

/** The types of the nodes that hold a class with no name, in Java and in Kotlin. */
const ANONYMOUS_CLASSES: string[] = ['object_creation_expression', 'enum_constant', 'object_literal', 'enum_entry'];

function member(kind: Kind, nameOf = (node: Node): Node | null | undefined => field(node, 'name')): Rule {
  return (node) => {
    const names = [nameOf(node)];
    return isInside(node, ...ANONYMOUS_CLASSES) ? neutral('anonymous', names) : defined(kind, names);
  };
}

function record(node: Node): Named[] {
  const [components] = childrenOf(node, 'formal_parameters', 'parameter_list');
  const names = components?.namedChildren.map((component) => field(component, 'name')) ?? [];
  return [...byName('type')(node), ...defined('field', names)];
}

const firstIdentifier = (node: Node): Node | undefined => childrenOf(node, 'identifier')[0];

export const JAVA: Rules = {
  functions: ['block', 'constructor_body', 'lambda_expression'],
  outside: {
    package_declaration: (node) => neutral('reference', [node.lastNamedChild]),
    module_declaration: neutralField('reference', 'name'),
    class_declaration: byName('type'),
    interface_declaration: byName('type'),
    enum_declaration: byName('type'),
    annotation_type_declaration: byName('type'),
    record_declaration: record,
    enum_constant: byName('enum member'),
    method_declaration: member('function'),
    constructor_declaration: byName('function'),
    compact_constructor_declaration: byName('function'),
    annotation_type_element_declaration: byName('function'),
    variable_declarator: (node) => (node.parent?.type === 'spread_parameter' ? [] : member('field')(node)),
  },
};

export const KOTLIN: Rules = {
  // `@OptIn(A::class) open class B` comes out as an expression, which cannot stand at the top of a file.
  isMisread: (root) => childrenOf(root, 'annotated_expression').length > 0,
  functions: ['function_body', 'block', 'lambda_literal', 'anonymous_function'],
  outside: {
    package_header: (node) => neutral('reference', [node.lastNamedChild]),
    class_declaration: byName('type'),
    object_declaration: byName('type'),
    companion_object: unnamed,
    type_alias: (node) => defined('type', [field(node, 'type')]),
    enum_entry: (node) => defined('enum member', [firstIdentifier(node)]),
    function_declaration: member('function'),
    primary_constructor: (node) => neutral('reference', childrenOf(node, 'constructor')),
    secondary_constructor: unnamed,
    variable_declaration: member('field', firstIdentifier),
    class_parameter: (node) => {
      const isProperty = childrenOf(node, 'val', 'var').length > 0;
      return isProperty ? defined('field', [firstIdentifier(node)]) : [];
    },
  },
};

export const C_SHARP: Rules = {
  // The block `extension(T item) { … }` comes out as a constructor.
  isMisread: (root) =>
    root.descendantsOfType('constructor_declaration').some((node) => field(node, 'name')?.text === 'extension'),
  functions: ['block', 'arrow_expression_clause', 'lambda_expression', 'anonymous_method_expression'],
  outside: {
    namespace_declaration: byName('module'),
    file_scoped_namespace_declaration: byName('module'),
    class_declaration: byName('type'),
    struct_declaration: byName('type'),
    interface_declaration: byName('type'),
    enum_declaration: byName('type'),
    delegate_declaration: byName('type'),
    record_declaration: record,
    enum_member_declaration: byName('enum member'),
    method_declaration: byName('function'),
    constructor_declaration: byName('function'),
    property_declaration: byName('field'),
    event_declaration: byName('field'),
    // The statements at the top of a program are the code of its `Main`.
    local_function_statement: neutralField('block', 'name'),
    variable_declarator: (node) =>
      isInside(node, 'global_statement') ? neutral('block', [field(node, 'name')]) : byName('field')(node),
    preproc_define: unnamed,
    destructor_declaration: unnamed,
    indexer_declaration: unnamed,
    operator_declaration: unnamed,
    conversion_operator_declaration: unnamed,
  },
};

function swiftFunction(node: Node): Named[] {
  const name = field(node, 'name');
  return name?.type === 'simple_identifier' ? defined('function', [name]) : unnamed(node);
}

function swiftProperty(node: Node): Named[] {
  const names = childrenOf(node, 'pattern').flatMap((pattern) => pattern.descendantsOfType('simple_identifier'));
  return isInside(node, 'statements') ? neutral('block', names) : defined('field', names);
}

export const SWIFT: Rules = {
  functions: ['function_body', 'computed_property', 'lambda_literal', 'willset_didset_block'],
  outside: {
    class_declaration: (node) =>
      childrenOf(node, 'extension').length > 0 ? unnamed(field(node, 'name') ?? node) : byName('type')(node),
    protocol_declaration: byName('type'),
    typealias_declaration: byName('type'),
    associatedtype_declaration: byName('type'),
    macro_declaration: (node) => defined('macro', childrenOf(node, 'simple_identifier')),
    enum_entry: (node) => defined('enum member', childrenOf(node, 'simple_identifier')),
    function_declaration: swiftFunction,
    protocol_function_declaration: swiftFunction,
    init_declaration: (node) => defined('function', childrenOf(node, 'init')),
    deinit_declaration: unnamed,
    subscript_declaration: unnamed,
    property_declaration: swiftProperty,
    protocol_property_declaration: swiftProperty,
  },
};
