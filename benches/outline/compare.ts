// Holds the definitions of an outline against tree-sitter's. Two are the same if they have one name and one line.

import type { Expected } from './oracle.ts';

export interface Listed {
  name: string;
  line: number;
}

export interface Comparison {
  missed: Expected['definitions'];
  /** Listed, though tree-sitter has neither a definition nor a neutral name there. */
  invented: Listed[];
  /** How many are listed where tree-sitter has a neutral name. */
  neutral: number;
}

/** A name without its quotes, its sigil, a setter's `=` and what qualifies it, which each tool writes in its own way. */
function plain(name: string): string {
  const unquoted = name.replace(/^["'`]|["'`]$/g, '').replace(/^(r#|[$@#:]+)(?=.)|=$/g, '');
  return unquoted.split(/\.|::|\\/).at(-1) ?? unquoted;
}

const keyOf = ({ name, line }: Listed): string => `${line} ${plain(name)}`;

export function compare(expected: Expected, listed: Listed[]): Comparison {
  const listedKeys = new Set(listed.map(keyOf));
  const definedKeys = new Set(expected.definitions.map(keyOf));
  const neutralKeys = new Set(expected.neutral.flatMap(({ name, line }) => (name ? [keyOf({ name, line })] : [])));
  const unnamed = expected.neutral.filter(({ name }) => name === undefined);
  const isNeutral = (one: Listed): boolean =>
    neutralKeys.has(keyOf(one)) || unnamed.some(({ line, endLine }) => line <= one.line && one.line <= endLine);
  const others = listed.filter((one) => !definedKeys.has(keyOf(one)));
  const invented = others.filter((one) => !isNeutral(one));
  return {
    missed: expected.definitions.filter((definition) => !listedKeys.has(keyOf(definition))),
    invented,
    neutral: others.length - invented.length,
  };
}
