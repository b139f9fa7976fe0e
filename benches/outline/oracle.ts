// The definitions that tree-sitter finds in a source file, apart from those that are local to a function.

import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { at } from '../../scripts/lib/shell.ts';
import { grammarsFor, languageOf } from './languages.ts';
import type { Kind, Named, Neutral, Rules } from './rules.ts';

export interface Expected {
  /** Each with the line of its name. */
  definitions: { name: string; line: number; kind: Kind }[];
  /** Without a name, any name on these lines is accepted. */
  neutral: { name?: string; line: number; endLine: number; why: Neutral }[];
}

await Parser.init();
const parsers = new Map<string, Parser>();

async function parserFor(grammar: string): Promise<Parser> {
  const parser = parsers.get(grammar) ?? new Parser().setLanguage(await Grammar.load(at('node_modules', grammar)));
  parsers.set(grammar, parser);
  return parser;
}

function namesIn(root: Node, rules: Rules): Named[] {
  const names: Named[] = [];
  const pending = [{ node: root, isLocal: false }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, isLocal } = next;
    const rule = (isLocal ? rules.inside : rules.outside)?.[node.type];
    names.push(...(rule?.(node) ?? []));
    const holdsLocals = isLocal || rules.functions.includes(node.type);
    if (holdsLocals && !rules.inside) continue;
    for (const child of node.namedChildren.toReversed()) pending.push({ node: child, isLocal: holdsLocals });
  }
  return names;
}

/** An operator's name comes after its annotations and before its body. */
function lastLineOfHead(node: Node): number {
  const body = node.children.find((child) => /body|block|accessor_list|computed_property/.test(child.type));
  return (body?.startPosition ?? node.endPosition).row + 1;
}

/** Tells apart the variables of one name that different classes have. */
function variableKey(name: Node): string {
  let scope = name.parent;
  while (scope && !/class|module|struct|namespace|_item$|_declaration$/.test(scope.type)) scope = scope.parent;
  return `${scope?.id} ${name.text}`;
}

function expectedOf(names: Named[]): Expected {
  const expected: Expected = { definitions: [], neutral: [] };
  const variables = new Set<string>();
  for (const named of names) {
    const name = named.name.text;
    const line = named.name.startPosition.row + 1;
    if ('neutral' in named) {
      const why = named.neutral;
      const isUnnamed = why === 'unnamed';
      expected.neutral.push(
        isUnnamed ? { line, endLine: lastLineOfHead(named.name), why } : { name, line, endLine: line, why },
      );
      continue;
    }
    const isVariable = named.kind === 'variable' || named.kind === 'field';
    if (name === '_' || (isVariable && variables.has(variableKey(named.name)))) {
      expected.neutral.push({ name, line, endLine: line, why: 'assignment' });
      continue;
    }
    if (isVariable) variables.add(variableKey(named.name));
    expected.definitions.push({ name, line, kind: named.kind });
  }
  return expected;
}

/** Undefined if tree-sitter finds an error in the file or misreads it, since its tree is then no standard to hold anything to. */
export async function treeSitterDefinitions(path: string, text: string): Promise<Expected | undefined> {
  const language = languageOf(path);
  if (!language) throw new Error(`No grammar reads ${path}.`);
  for (const grammar of grammarsFor(language, path)) {
    const tree = (await parserFor(grammar)).parse(text);
    const isSound = tree && !tree.rootNode.hasError && !language.rules.isMisread?.(tree.rootNode);
    const expected = isSound && expectedOf(namesIn(tree.rootNode, language.rules));
    tree?.delete();
    if (expected) return expected;
  }
  return undefined;
}
