// What the command learns from git about files that were renamed.

import assert from 'node:assert/strict';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { command, inNode } from './support/command.ts';
import { folderWith, git } from './support/folder.ts';

const code = (name: string): string => `export const ${name} = 1;\n`.repeat(20);

function repository(): string {
  const cwd = folderWith({ 'app/lib/db.ts': code('db'), 'app/lib/pool.ts': code('pool'), 'app/main.ts': code('main') });
  git(cwd, 'init', '-q', '-b', 'main');
  git(cwd, 'config', 'diff.renames', 'false');
  git(cwd, 'config', 'diff.renameLimit', '1');
  commit(cwd);
  return cwd;
}

function commit(cwd: string): void {
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-qm', 'a');
}

/** Where the path went and how safe its fix is, which the native command and the one in Node must agree on. */
function fate(cwd: string, path: string, ...more: string[]): string {
  const [native, node] = [command, inNode].map((run) => {
    const { stdout } = run(['claims', 'check', '-', '--format', 'json', ...more], `See \`${path}\`.`, { cwd });
    const [finding] = JSON.parse(stdout).findings;
    return finding?.evidence?.renamedTo ? `${finding.evidence.renamedTo} ${finding.fixes[0].safety}` : 'not renamed';
  });
  assert.equal(node, native);
  return native as string;
}

test('a chain of a committed, a staged and a plain move', () => {
  const cwd = repository();
  git(cwd, 'mv', 'app/lib/db.ts', 'app/lib/data.ts');
  commit(cwd);
  git(cwd, 'mv', 'app/lib/data.ts', 'app/lib/störe.ts');
  assert.equal(fate(cwd, 'app/lib/db.ts'), 'app/lib/störe.ts safe');
  renameSync(join(cwd, 'app/lib/störe.ts'), join(cwd, 'app/store.ts'));
  assert.equal(fate(cwd, 'app/lib/db.ts'), 'app/store.ts safe');
  assert.equal(fate(cwd, 'lib/db.ts', '--root', 'app'), 'store.ts safe');
  assert.equal(fate(cwd, 'app/lib/db.ts', '--rev', 'HEAD'), 'app/lib/data.ts safe');
});

test('a file with two copies has no safe fix', () => {
  const cwd = repository();
  renameSync(join(cwd, 'app/lib/db.ts'), join(cwd, 'app/one.ts'));
  writeFileSync(join(cwd, 'app/two.ts'), code('db'));
  assert.equal(fate(cwd, 'app/lib/db.ts'), 'app/one.ts unsafe');
});

test('a merge takes the new file of a branch into a folder that has moved', () => {
  const cwd = repository();
  git(cwd, 'checkout', '-qb', 'side');
  writeFileSync(join(cwd, 'app/lib/lock.ts'), code('lock'));
  git(cwd, 'mv', 'app/main.ts', 'app/start.ts');
  commit(cwd);
  git(cwd, 'checkout', '-q', 'main');
  mkdirSync(join(cwd, 'app/src'));
  git(cwd, 'mv', 'app/lib', 'app/src/core');
  commit(cwd);
  git(cwd, '-c', 'merge.directoryRenames=true', 'merge', '-q', '--no-edit', 'side');
  assert.equal(fate(cwd, 'app/main.ts'), 'app/start.ts safe');
  assert.equal(fate(cwd, 'app/lib/'), 'app/src/core safe');
  assert.equal(fate(cwd, 'lib/lock.ts', '--root', 'app'), 'src/core/lock.ts safe');
});

test('a partial clone knows exact renames, and fetches nothing', () => {
  const origin = repository();
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(origin, 'mv', 'app/lib/db.ts', 'app/lib/store.ts');
  git(origin, 'mv', 'app/main.ts', 'app/start.ts');
  writeFileSync(join(origin, 'app/start.ts'), `${code('main')}//\n`);
  commit(origin);
  const cwd = folderWith({});
  git(cwd, 'clone', '-q', '--filter=blob:none', '--no-local', origin, '.');
  assert.equal(fate(origin, 'app/main.ts'), 'app/start.ts safe');
  assert.equal(fate(cwd, 'app/lib/db.ts'), 'app/lib/store.ts safe');
  assert.equal(fate(cwd, 'app/main.ts'), 'not renamed');
});
