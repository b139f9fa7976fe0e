// Claims, the registry and `check`, on real folders and through the package.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { check, checkClaims, listFiles, Workspace } from 'groundcheck';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { example, HAND_OFF } from './support/calls.ts';
import { command } from './support/command.ts';
import { underJco } from './support/component.ts';
import { folderWith } from './support/folder.ts';

const pool = example('claims/src/pool.ts');
const reportsOf = (cwd, args, input) =>
  command([...args, '--format', 'json'], input, { cwd })
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const statuses = (cwd, text, ...args) =>
  reportsOf(cwd, ['claims', 'check', '-', ...args], text)[0].details.claims.map(({ status }) => status);
const git = (cwd, ...args) => execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.c', ...args], { cwd });

test('what git ignores is neither confirmed nor refuted', () => {
  const cwd = folderWith({
    '.gitignore': 'out/\n',
    'src/.gitignore': '*.gen.ts\n',
    'src/pool.ts': pool,
    'out/a.ts': '',
  });
  assert.deepEqual(statuses(cwd, '`out/a.ts:9`, `src/b.gen.ts`, `src/b.ts`, `src/pool.ts`'), [
    'unchecked',
    'unchecked',
    'refuted',
    'confirmed',
  ]);
});

test('a link does not lead outside the root', () => {
  const cwd = folderWith({ 'src/pool.ts': pool });
  symlinkSync(join(folderWith({ 'secret.ts': 'const KEY = 7;\n' }), 'secret.ts'), join(cwd, 'src/out.ts'));
  symlinkSync('pool.ts', join(cwd, 'src/in.ts'));
  assert.deepEqual(statuses(cwd, '`src/out.ts` is 9 lines. `src/in.ts` is 9 lines.'), ['unchecked', 'refuted']);
});

test('--rev tells an invention from drift', () => {
  const cwd = folderWith({ 'src/pool.ts': pool, 'src/old.ts': '', 'a\\b.txt': '' });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'a'],
  ])
    git(cwd, ...args);
  writeFileSync(join(cwd, 'src/pool.ts'), '\n'.repeat(20) + pool);
  rmSync(join(cwd, 'src/old.ts'));
  const text = '`closePool` (`src/pool.ts:11`). See `src/old.ts`. See `src/invented.ts`.';
  assert.deepEqual(statuses(cwd, text), ['refuted', 'refuted', 'refuted']);
  assert.deepEqual(statuses(cwd, text, '--rev', 'HEAD'), ['confirmed', 'confirmed', 'refuted']);
  assert.equal(command(['registry', '--rev', 'HEAD'], '', { cwd }).status, 0);
  const { status, stderr } = command(['claims', 'check', '-', '--rev', 'nope'], text, { cwd });
  assert.deepEqual([status, /the commit `nope` cannot be read/.test(stderr)], [2, true]);
});

test('a path in a guide is an error if git once had it', () => {
  const cwd = folderWith({
    'src/pool.ts': pool,
    'src/queue.ts': '',
    'guide/a.md': '`src/queue.ts` and `src/theme.ts`',
  });
  const steps = [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'a'],
    ['rm', '-q', 'src/queue.ts'],
    ['commit', '-qm', 'b'],
  ];
  for (const args of steps) git(cwd, ...args);
  const [{ findings }] = reportsOf(cwd, ['claims', 'check', 'guide/a.md']);
  assert.deepEqual(
    findings.map(({ severity, evidence }) => `${severity} ${evidence.path}`),
    ['error src/queue.ts', 'warning src/theme.ts'],
  );
});

test('among several inputs, a report without findings still names its own', () => {
  const cwd = folderWith({ 'docs/a "b".md': '# A', 'c.md': '# C' });
  const named = (...args) => reportsOf(cwd, args).map(({ file }) => file);
  assert.deepEqual(named('check', 'docs'), ['docs/a "b".md']);
  assert.deepEqual(named('check', 'c.md'), [undefined]);
  for (const verb of ['claims check', 'fsm check', 'repro check', 'trace audit', 'envelope verify'])
    assert.deepEqual(named(...verb.split(' '), 'c.md', 'gone'), ['c.md', 'gone'], verb);
});

test('check runs the right checker on each file of a folder, and refuses an unknown one only if it is named', () => {
  const cwd = folderWith({
    ...HAND_OFF,
    'groundcheck.json': '{ "ignore": ["old/"] }',
    'old/plan.md': 'See `src/gone.ts`.',
    'package.json': '{}',
    'plan.md': example('claims/plan.md'),
    'src/pool.ts': pool,
    'flaky.md': example('repro/flaky.md'),
    'upload.json': example('fsm/upload.json'),
  });
  const kinds = reportsOf(cwd, ['check', '.', '--contracts', 'contracts']).map(({ kind }) => kind);
  assert.deepEqual(kinds, ['envelope', 'claims', 'repro', 'claims', 'fsm']);
  const exits = ['upload.json', 'plan.md', 'package.json', 'src', 'nothing'].map(
    (path) => command(['check', path], '', { cwd }).status,
  );
  assert.deepEqual(exits, [0, 1, 2, 2, 2]);
});

test("a workspace's reader is asked only for what the claims need, and an unread file is no pass", async () => {
  const asked = [];
  const listing = Object.fromEntries(['src/pool.ts', 'src/other.ts', 'docs/a.md'].map((path) => [path, null]));
  const files = new Workspace(listing, async (path) => asked.push(path) && pool);
  const text = '`openPool` (`pool.ts:7`) is described in `docs/a.md`.';
  assert.equal((await checkClaims(text, { files })).verdict, 'pass');
  assert.deepEqual(asked, ['src/pool.ts']);
  const { verdict, needs } = await checkClaims(text, { files: listing });
  assert.deepEqual([verdict, needs], ['inconclusive', ['src/pool.ts']]);
  assert.equal((await checkClaims(text)).verdict, 'inconclusive');
  files.delete('docs/a.md');
  assert.equal((await check(text, { files: files.set('docs/b.md') })).findings[0].code, 'PATH_NOT_FOUND');
});

test('the registry is the same from the command, the package and the component', async () => {
  const files = { 'src/pool.ts': pool, 'skills/ship/SKILL.md': '---\nname: ship\n---\n', 'a.json': '{}' };
  const [printed] = reportsOf(folderWith(files), ['registry', '--kind', 'skill,source']);
  assert.deepEqual(await listFiles(files, { kind: ['skill', 'source'] }), printed);
  assert.deepEqual(printed.details.files[1].exportedSymbols, ['MAX_RETRIES', 'Pool', 'openPool', 'closePool']);
  const checks = await underJco();
  const workspace = new checks.Workspace(false);
  for (const [path, val] of Object.entries(files)) workspace.set(path, { tag: 'content', val: { tag: 'text', val } });
  assert.deepEqual(JSON.parse(checks.listFiles(workspace, { kind: ['skill', 'source'] }).details), printed.details);
});

test('bad input and bad options are reports', async () => {
  const reports = [
    checkClaims(5),
    checkClaims('a', { rev: 'HEAD' }),
    listFiles(),
    listFiles({}, { kind: ['skil'] }),
    check(null),
  ];
  assert.deepEqual(
    (await Promise.all(reports)).map(({ verdict }) => verdict),
    Array(5).fill('invalid'),
  );
});

test('a folder that cannot be read is no pass, and a record that cannot is not replaced', () => {
  const cwd = folderWith({ 'a.md': 'Fine.', 'locked/b.md': 'See `src/gone.ts`.', 'reproduction.md': 'Mine.' });
  // Root reads everything, so another user runs a copy of the command.
  const [program, uid] = [join(cwd, 'groundcheck'), process.getuid() || 65534];
  copyFileSync(nativeCommand, program);
  const modes = { '..': 0o755, '.': 0o777, locked: 0, 'reproduction.md': 0 };
  for (const [path, mode] of Object.entries(modes)) chmodSync(join(cwd, path), mode);
  const run = (...args) => spawnSync(program, args, { cwd, uid, encoding: 'utf8' });
  const [checked, replaced] = [run('check', '.'), run('repro', 'run', '--', 'false')];
  const claims = ['`locked/gone.ts`', '`reproduction.md:9`', '`reproduction.md`'].map((input) =>
    spawnSync(program, ['claims', 'check', '-'], { cwd, uid, input }),
  );
  const registry = run('registry');
  chmodSync(join(cwd, 'locked'), 0o755);
  assert.deepEqual(
    [...claims, registry].map(({ status }) => status),
    [3, 3, 0, 3],
  );
  assert.deepEqual([checked.status, replaced.status], [2, 2]);
  assert.match(checked.stdout + replaced.stderr, /locked.*--force/s);
});
