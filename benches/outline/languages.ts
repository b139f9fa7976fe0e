// The languages that are outlined, each with its grammar and the rules for reading that grammar's tree.

import { extname } from 'node:path';
import { C_SHARP, JAVA, KOTLIN, SWIFT } from './managed.ts';
import type { Rules } from './rules.ts';
import { PHP, PYTHON, RUBY, SCRIPT } from './scripting.ts';
import { C, GO, RUST } from './systems.ts';

export interface Language {
  name: string;
  /** By a file's extension, the grammars in `node_modules` that may read it. The first that finds no error does. */
  grammars: Record<string, string[]>;
  rules: Rules;
}

const fromVsCode = (name: string): string => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`;
/** For the grammars that VS Code does not use. */
const fromRepomix = (name: string): string => `@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`;

const javascript: string[] = [fromVsCode('javascript')];
const cpp: string[] = [fromVsCode('cpp')];
const kotlin: string[] = ['@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm'];

export const LANGUAGES: Language[] = [
  { name: 'TypeScript', grammars: { ts: [fromVsCode('typescript')], tsx: [fromVsCode('tsx')] }, rules: SCRIPT },
  {
    name: 'JavaScript',
    grammars: { js: javascript, jsx: javascript, mjs: javascript, cjs: javascript },
    rules: SCRIPT,
  },
  { name: 'Python', grammars: { py: [fromVsCode('python')] }, rules: PYTHON },
  { name: 'Rust', grammars: { rs: [fromVsCode('rust')] }, rules: RUST },
  { name: 'Go', grammars: { go: [fromVsCode('go')] }, rules: GO },
  { name: 'Java', grammars: { java: [fromVsCode('java')] }, rules: JAVA },
  { name: 'Kotlin', grammars: { kt: kotlin }, rules: KOTLIN },
  { name: 'C#', grammars: { cs: [fromVsCode('c-sharp')] }, rules: C_SHARP },
  {
    name: 'C and C++',
    // C's grammar reads `class A { … };` as a function without finding an error, so a header is tried as C++ first.
    grammars: { c: [fromRepomix('c')], h: [...cpp, fromRepomix('c')], cc: cpp, cpp, cxx: cpp, hpp: cpp },
    rules: C,
  },
  { name: 'Ruby', grammars: { rb: [fromVsCode('ruby')] }, rules: RUBY },
  { name: 'PHP', grammars: { php: [fromVsCode('php')] }, rules: PHP },
  { name: 'Swift', grammars: { swift: [fromRepomix('swift')] }, rules: SWIFT },
];

export function grammarsFor(language: Language, path: string): string[] {
  const extension = extname(path).slice(1);
  return Object.hasOwn(language.grammars, extension) ? (language.grammars[extension] ?? []) : [];
}

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => grammarsFor(language, path).length > 0);
}
