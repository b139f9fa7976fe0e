// Projects for the test runners of JavaScript.

import { type Runner, source, type Tests } from './project.ts';

function cases(tests: Tests, word: string, mismatch: string): string {
  return source(tests, {
    pass: `${word}('NAME', () => {});`,
    mismatch: `${word}('NAME', () => { ${mismatch}; });`,
    throw: `${word}('NAME', () => { throw new RangeError('disk is full'); });`,
    skip: `${word}.skip('NAME', () => {});`,
    broken: "throw new TypeError('no settings');",
  });
}

/** Most runners call a file with no test an error, so a project with no test has no file. */
function project(file: string, imports: string, word: string, mismatch: string, suite = 'describe') {
  return (tests: Tests): Record<string, string> => {
    const files: Record<string, string> = { 'package.json': '{}' };
    const body = cases(tests, word, mismatch);
    if (body) files[file] = `${imports}\n${suite}('cart', () => {\n${body}});\n`;
    return files;
  };
}

const EXPECT = 'expect(1).toBe(2)';
const ASSERT = 'assert.strictEqual(1, 2)';
const nodeProject = project(
  'cart.test.mjs',
  "import assert from 'node:assert'; import { describe, it } from 'node:test';",
  'it',
  ASSERT,
);
const playwrightProject = project(
  'cart.spec.js',
  "const { expect, test } = require('@playwright/test');",
  'test',
  EXPECT,
  'test.describe',
);

export const JAVASCRIPT_RUNNERS: Runner[] = [
  { name: 'node-spec', command: 'node --test --test-reporter=spec', version: 'node -v', files: nodeProject },
  { name: 'node-tap', command: 'node --test --test-reporter=tap', version: 'node -v', files: nodeProject },
  { name: 'jest', command: 'jest', version: 'jest --version', files: project('cart.test.js', '', 'test', EXPECT) },
  {
    name: 'vitest',
    command: 'vitest run --globals',
    version: 'vitest --version',
    files: project('cart.test.js', '', 'test', EXPECT),
  },
  {
    name: 'mocha',
    command: 'mocha',
    version: 'mocha --version',
    files: project('test/cart.js', "const assert = require('node:assert');", 'it', ASSERT),
  },
  { name: 'playwright', command: 'playwright test', version: 'playwright --version', files: playwrightProject },
  { name: 'bun', command: 'bun test', version: 'bun --version', files: project('cart.test.js', '', 'test', EXPECT) },
  {
    name: 'deno',
    command: 'deno test',
    version: 'deno -v',
    files: (tests): Record<string, string> => {
      const body = cases(tests, 'Deno.test', ASSERT).replaceAll('.skip', '.ignore');
      return body ? { 'cart.test.js': `import assert from 'node:assert';\n${body}` } : {};
    },
  },
];
