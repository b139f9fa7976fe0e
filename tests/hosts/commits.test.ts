// Commits, and links that are pinned to one, against a real repository.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { command, inNode } from './support/command.ts';
import { folderWith, git } from './support/folder.ts';

const cwd = folderWith({ 'src/old one.ts': 'one\ntwo\n', 'README.md': '# Shop\n' });
git(cwd, 'init', '-q');
git(cwd, 'remote', 'add', 'origin', 'git@github.com:acme/shop.git');
git(cwd, 'add', '.');
git(cwd, 'commit', '-qm', 'a');
const first = git(cwd, 'rev-parse', 'HEAD').trim();
git(cwd, 'rm', '-qr', 'src');
git(cwd, 'commit', '-qm', 'b');

const text = [
  `Commit ${first.slice(0, 10)}.`,
  'Commit 77d0e1a9c.',
  `https://github.com/acme/shop/blob/${first}/src/old%20one.ts#L2`,
  `https://github.com/acme/shop/blob/${first}/src/new%20one.ts`,
  `https://github.com/acme/shop/tree/${first}/src`,
  'https://github.com/acme/shop/tree/main/src',
].join('\n\n');

function outcomes(run, folder: string, ...flags: string[]): string[] {
  const { stdout } = run(['claims', 'check', '-', '--format', 'json', ...flags], text, { cwd: folder });
  return JSON.parse(stdout).details.claims.map((claim) => claim.reasonCode ?? claim.status);
}

for (const [name, run] of Object.entries({ command, inNode })) {
  test(`the whole history, through ${name}`, () => {
    const ofHistory = ['confirmed', 'unchecked', 'confirmed', 'refuted', 'confirmed'];
    assert.deepEqual(outcomes(run, cwd), [...ofHistory, 'refuted']);
    assert.deepEqual(outcomes(run, cwd, '--rev', first), [...ofHistory, 'confirmed']);
  });
}

test('a shallow clone', () => {
  const parent = folderWith({});
  git(parent, 'clone', '-q', '--depth=1', pathToFileURL(cwd).href, 'shop');
  const clone = join(parent, 'shop');
  git(clone, 'remote', 'set-url', 'origin', 'https://github.com/acme/shop');
  assert.deepEqual(outcomes(command, clone).slice(0, 3), ['noHistory', 'noHistory', 'otherRevision']);
});
