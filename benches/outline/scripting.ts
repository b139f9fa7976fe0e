// The definitions in the trees of TypeScript, JavaScript, Python, Ruby and PHP.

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

/** The variables that a pattern binds, without its keys and its defaults. */
function boundBy(pattern: Node | null): Node[] {
  if (!pattern) return [];
  if (['identifier', 'shorthand_property_identifier_pattern', 'constant'].includes(pattern.type)) return [pattern];
  if (pattern.type === 'pair_pattern') return boundBy(field(pattern, 'value'));
  if (pattern.type.endsWith('assignment_pattern')) return boundBy(field(pattern, 'left'));
  return /pattern|left_assignment/.test(pattern.type) ? pattern.namedChildren.flatMap(boundBy) : [];
}

function isInScriptBlock(node: Node): boolean {
  const holder = node.parent?.type === 'export_statement' ? node.parent.parent : node.parent;
  if (holder?.type === 'program' || holder?.type === 'ambient_declaration') return false;
  return !['internal_module', 'module', 'ambient_declaration'].includes(holder?.parent?.type ?? '');
}

function scriptVariable(node: Node): Named[] {
  const names = boundBy(field(node, 'name'));
  if (/^(await\s+)?(require|import)\s*\(/.test(field(node, 'value')?.text ?? '')) return neutral('reference', names);
  return node.parent && isInScriptBlock(node.parent) ? neutral('block', names) : defined('variable', names);
}

function scriptMember(kind: Kind): Rule {
  return (node) => {
    const name = field(node, 'name') ?? field(node, 'property');
    if (name?.type === 'computed_property_name') return unnamed(name);
    if (node.parent?.type === 'object') return neutral('key', [name]);
    const owner = node.parent?.parent;
    const hasName = owner?.type.endsWith('_declaration') ?? false;
    return hasName ? defined(kind, [name]) : neutral('anonymous', [name]);
  };
}

function parameterProperty(node: Node): Named[] {
  const isProperty = childrenOf(node, 'accessibility_modifier', 'readonly').length > 0;
  return isProperty ? defined('field', [field(node, 'pattern')]) : [];
}

export const SCRIPT: Rules = {
  functions: [
    'function_declaration',
    'generator_function_declaration',
    'function_expression',
    'generator_function',
    'arrow_function',
    'method_definition',
    'class_static_block',
  ],
  outside: {
    function_declaration: byName('function'),
    generator_function_declaration: byName('function'),
    function_signature: byName('function'),
    function_expression: neutralField('anonymous', 'name'),
    class: neutralField('anonymous', 'name'),
    class_declaration: byName('type'),
    abstract_class_declaration: byName('type'),
    interface_declaration: byName('type'),
    type_alias_declaration: byName('type'),
    enum_declaration: byName('type'),
    enum_body: (node) => defined('enum member', node.childrenForFieldName('name')),
    enum_assignment: byName('enum member'),
    internal_module: byName('module'),
    module: neutralField('reference', 'name'),
    ambient_declaration: (node) => neutral('reference', childrenOf(node, 'global')),
    variable_declarator: scriptVariable,
    for_in_statement: (node) => neutral('block', boundBy(field(node, 'left'))),
    method_definition: (node) => [
      ...scriptMember('function')(node),
      ...(field(node, 'parameters')?.namedChildren.flatMap(parameterProperty) ?? []),
    ],
    method_signature: scriptMember('function'),
    abstract_method_signature: scriptMember('function'),
    public_field_definition: scriptMember('field'),
    field_definition: scriptMember('field'),
    property_signature: scriptMember('field'),
    pair: neutralField('key', 'key'),
    shorthand_property_identifier: (node) => neutral('key', [node]),
    assignment_expression: (node) => neutral('assignment', [field(field(node, 'left'), 'property')]),
  },
  inside: {
    assignment_expression: (node) => {
      const target = field(node, 'left');
      const isMember = /^(this|exports|module\.exports)$/.test(field(target, 'object')?.text ?? '');
      return isMember ? neutral('assignment', [field(target, 'property')]) : [];
    },
  },
};

function pythonAssignment(node: Node): Named[] {
  const names = boundBy(field(node, 'left'));
  if (isInside(node, 'for_statement', 'while_statement', 'with_statement')) return neutral('block', names);
  return defined(isInside(node, 'class_definition') ? 'field' : 'variable', names);
}

export const PYTHON: Rules = {
  functions: ['function_definition', 'lambda'],
  outside: {
    function_definition: byName('function'),
    class_definition: byName('type'),
    type_alias_statement: (node) => defined('type', [field(node, 'left')?.descendantsOfType('identifier')[0]]),
    assignment: pythonAssignment,
    for_statement: (node) => neutral('block', boundBy(field(node, 'left'))),
    as_pattern_target: (node) => neutral('block', node.descendantsOfType('identifier')),
    pair: neutralField('key', 'key'),
  },
  inside: {
    assignment: (node) => {
      const attributes = field(node, 'left')?.descendantsOfType('attribute') ?? [];
      const own = attributes.filter((attribute) => /^(self|cls)$/.test(field(attribute, 'object')?.text ?? ''));
      return own.flatMap(neutralField('assignment', 'attribute'));
    },
  },
};

const RUBY_DEFINERS =
  /^(\w*attr_\w+|attribute|alias_method|define_method|delegate|scope|has_one|has_many|belongs_to|new|define)$/;

function rubyMembers(node: Node): Named[] {
  const members = field(node, 'left')?.descendantsOfType(['instance_variable', 'class_variable', 'global_variable']);
  return neutral('assignment', members ?? []);
}

function rubyAssignment(node: Node): Named[] {
  const target = field(node, 'left');
  const names = boundBy(target?.type === 'scope_resolution' ? field(target, 'name') : target);
  const variables = names.flatMap((name) =>
    name.type === 'constant' ? inRubyBlock('variable', name) : neutral('block', [name]),
  );
  return [...variables, ...rubyMembers(node)];
}

/** A block may be a function's code or a class's body, as in `included do`. Its caller decides. */
function inRubyBlock(kind: Kind, name: Node | null): Named[] {
  return name && isInside(name, 'do_block', 'block') ? neutral('anonymous', [name]) : defined(kind, [name]);
}

function rubyName(kind: Kind): Rule {
  return (node) => {
    const name = field(node, 'name');
    return name?.type === 'operator' ? unnamed(name) : inRubyBlock(kind, field(name, 'name') ?? name);
  };
}

export const RUBY: Rules = {
  functions: ['method', 'singleton_method', 'lambda'],
  outside: {
    method: rubyName('function'),
    singleton_method: rubyName('function'),
    class: rubyName('type'),
    module: rubyName('module'),
    singleton_class: unnamed,
    alias: neutralField('generated', 'name'),
    assignment: rubyAssignment,
    operator_assignment: rubyMembers,
    pair: neutralField('key', 'key'),
    call: (node) => {
      const defines = RUBY_DEFINERS.test(field(node, 'method')?.text ?? '');
      return defines ? neutral('generated', childrenOf(field(node, 'arguments'), 'simple_symbol', 'string')) : [];
    },
  },
  inside: { assignment: rubyMembers, operator_assignment: rubyMembers },
};

function phpMember(kind: Kind, node: Node, names: (Node | null | undefined)[]): Named[] {
  return isInside(node, 'anonymous_class') ? neutral('anonymous', names) : defined(kind, names);
}

function phpDefine(node: Node): Named[] {
  const isDefine = /^\\?define$/.test(field(node, 'function')?.text ?? '');
  return isDefine ? neutral('generated', [field(node, 'arguments')?.firstNamedChild]) : [];
}

export const PHP: Rules = {
  functions: ['function_definition', 'method_declaration', 'anonymous_function', 'arrow_function'],
  outside: {
    namespace_definition: neutralField('reference', 'name'),
    function_definition: byName('function'),
    class_declaration: byName('type'),
    interface_declaration: byName('type'),
    trait_declaration: byName('type'),
    enum_declaration: byName('type'),
    enum_case: byName('enum member'),
    method_declaration: (node) => {
      const promoted = childrenOf(field(node, 'parameters'), 'property_promotion_parameter');
      const properties = promoted.map((parameter) => field(parameter, 'name'));
      return [...phpMember('function', node, [field(node, 'name')]), ...phpMember('field', node, properties)];
    },
    property_element: (node) => phpMember('field', node, [field(node, 'name')]),
    const_element: (node) => phpMember('variable', node, [node.firstNamedChild]),
    // PHP has no declaration of a variable, and a template's variables belong to the function that includes it.
    assignment_expression: neutralField('assignment', 'left'),
    array_element_initializer: (node) => (node.namedChildCount > 1 ? neutral('key', [node.firstNamedChild]) : []),
    function_call_expression: phpDefine,
  },
  inside: {
    function_call_expression: phpDefine,
    assignment_expression: (node) => {
      const target = field(node, 'left');
      return field(target, 'object')?.text === '$this' ? neutral('assignment', [field(target, 'name')]) : [];
    },
  },
};
