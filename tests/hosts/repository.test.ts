// The check of a whole repository on each host of the command. Its rules are tested in hosts/cli/tests/repository/.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { command, inNode, underWasi } from './support/command.ts';
import { folderWith, git } from './support/folder.ts';

const CART = 'export function addItem(x) {\n  return x;\n}\n';
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const FILES = {
  'src/cart.ts': CART,
  'a.md': utf16('`addItem` (`src/cart.ts:1`) adds.\r\n'),
  'old.md': 'See `src/gone.ts`.\n',
};

function walk(run) {
  const cwd = folderWith(FILES);
  const printed = [];
  const step = (line, expected) => {
    const { status, stdout, stderr } = run(line.split(' '), '', { cwd });
    assert.equal(status, expected, stdout + stderr);
    printed.push(stdout, stderr);
  };
  git(cwd, 'init', '-q');
  step('init', 0);
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-qm', 'a');
  git(cwd, 'mv', 'src/cart.ts', 'src/basket.ts');
  step('check --staged --format sarif', 1);
  step('check --since HEAD', 1);
  step('check --own-commit --statistics', 0);
  step('check --since HEAD --fix', 0);
  assert.deepEqual(readFileSync(join(cwd, 'a.md')), utf16('`addItem` (`src/basket.ts:1`) adds.\r\n'));
  return printed;
}

test("the guide's walk is the same natively and in Node", () => {
  assert.deepEqual(walk(inNode), walk(command));
});

test('under WASI it writes a baseline and fixes, and says what needs git', () => {
  const folder = folderWith(FILES);
  const run = (line) => underWasi([{ folder, args: line.split(' '), writable: true }])[0];
  assert.equal(run('init').status, 0);
  writeFileSync(join(folder, 'src/cart.ts'), '\n'.repeat(30) + CART);
  assert.deepEqual([run('check').status, run('check --fix').status], [1, 0]);
  assert.deepEqual(readFileSync(join(folder, 'a.md')), utf16('`addItem` (`src/cart.ts:31`) adds.\r\n'));
  assert.match(run('check --since HEAD').stderr, /a WASI host cannot start git/);
});
