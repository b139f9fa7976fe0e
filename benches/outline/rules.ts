// What a rule says of a node of tree-sitter's tree, and the helpers that the languages' rules share.

import type { Node } from 'web-tree-sitter';

export type Kind = 'function' | 'type' | 'enum member' | 'field' | 'variable' | 'module' | 'macro';

/**
 * Names that may be listed as definitions or left out, since the grammar has no definition there or opinions differ.
 * They count neither as found nor as invented.
 */
export type Neutral =
  /** A key of a literal object, dictionary or hash outside any function. */
  | 'key'
  /** `self.x = 1`, `exports.x = 1`, or a second assignment to one variable. */
  | 'assignment'
  /** A member of a class or a type that has no name. */
  | 'anonymous'
  /** `impl`, `extension`, a package clause, a forward declaration, an embedded field, `const x = require(…)`. */
  | 'reference'
  /** A name in a macro's call, or one that a call defines: `attr_reader :x`, `define('X', 1)`. */
  | 'generated'
  /** A variable of a block or a loop outside any function. */
  | 'block'
  /** An operator, a destructor or an indexer, which has no one spelling. Any name on its line is accepted. */
  | 'unnamed';

export type Named = { name: Node; kind: Kind } | { name: Node; neutral: Neutral };

export type Rule = (node: Node) => Named[];

export interface Rules {
  /** The types of the nodes that hold a function's code. What they define is local. */
  functions: string[];
  /** By the type of node, outside any function. */
  outside: Record<string, Rule>;
  /** By the type of node, inside a function. */
  inside?: Record<string, Rule>;
  /** Whether the grammar has taken a declaration for something else, without finding an error. */
  isMisread?: (root: Node) => boolean;
}

type Names = (Node | null | undefined)[];

export function defined(kind: Kind, names: Names): Named[] {
  return names.flatMap((name) => (name ? [{ name, kind }] : []));
}

export function neutral(why: Neutral, names: Names): Named[] {
  return names.flatMap((name) => (name ? [{ name, neutral: why }] : []));
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childrenOf(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.children.filter((child) => types.includes(child.type)) ?? [];
}

export function isInside(node: Node, ...types: string[]): boolean {
  for (let outer = node.parent; outer; outer = outer.parent) if (types.includes(outer.type)) return true;
  return false;
}

/** The rule for a node whose field `name` holds what it defines. */
export function byName(kind: Kind): Rule {
  return (node) => defined(kind, [field(node, 'name')]);
}

export function neutralField(why: Neutral, name: string): Rule {
  return (node) => neutral(why, [field(node, name)]);
}

export const unnamed: Rule = (node) => neutral('unnamed', [node]);
