// What differs between the hosts of the command: files, locks and other programs. Its reports are in parity.test.ts.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { nativeCommand, packageFolder } from '../../scripts/lib/paths.ts';
import { example } from './support/calls.ts';
import { inNode, underWasi } from './support/command.ts';
import { folderWith } from './support/folder.ts';

const SAVE = ['record', 'save', 'record.json', '--conversation', 'log'];
const project = () =>
  folderWith({
    'record.json': example('record/record.json'),
    log: example('record/session.jsonl'),
    'é/a.md': 'See `é/a.md:9`.',
  });

test('under WASI nothing is seen or changed but what is preopened for that', () => {
  const [folder, outside] = [project(), folderWith({ 'secret.md': 'x' })];
  symlinkSync(join(outside, 'secret.md'), join(folder, 'link.md'));
  symlinkSync('é', join(folder, 'near'));
  const runs = [
    [{ args: ['check', 'near/a.md'], name: '/work/here' }, 1, /line 9 is cited/],
    [{ args: ['check', '.'] }, 1, /line 9 is cited/],
    [{ args: ['check', 'link.md'] }, 2, /`link.md` cannot be read: the WASI host does not allow/],
    [{ args: ['check', join(outside, 'secret.md')], name: '/work' }, 2, /in no preopened folder/],
    [{ args: SAVE }, 2, /preopened for writing/],
    [{ args: ['repro', 'run', '--', 'false'] }, 2, /a WASI host cannot start a program/],
    [{ args: ['check', 'near/a.md', '--rev', 'HEAD'] }, 2, /a WASI host cannot start git/],
    [{ args: SAVE, writable: true }, 0, /Accepted and saved/],
    [
      { args: ['trace', 'append', 't.jsonl'], input: [...Buffer.from('{"type":"HEADER"}')], writable: true },
      0,
      /^PASS/m,
    ],
    [{ args: ['record', 'search', 'webp'] }, 0, /WebP/],
  ];
  for (const [index, { status, stdout, stderr }] of underWasi(runs.map(([run]) => ({ folder, ...run }))).entries()) {
    assert.match(stdout + stderr, runs[index][2]);
    assert.equal(status, runs[index][1], stdout + stderr);
  }
  assert.deepEqual(readdirSync(join(folder, '.groundcheck')), ['records.jsonl']);
});

test('in Node it saves, asks git, and runs a command under a time limit', () => {
  const cwd = project();
  assert.match(inNode(SAVE, '', { cwd }).stdout, /Accepted and saved/);
  execFileSync('sh', ['-ec', 'git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a; rm -r "é"'], {
    cwd,
  });
  assert.match(inNode(['claims', 'check', '-', '--rev', 'HEAD'], 'See `é/a.md:9`.', { cwd }).stdout, /line 9 is cited/);
  assert.match(inNode(['check', 'gone.md'], '', { cwd }).stdout, /`gone.md` does not exist/);
  const attempts = (...words) => inNode(['repro', 'run', '--timeout', '1', '--', ...words], '', { cwd });
  assert.match(attempts('node', '-e', 'throw new Error("boom")').stderr, /attempt 2 failed: .*boom/);
  assert.match(attempts('sh', '-c', 'sleep 60 & sleep 60').stdout, /verdict stable/);
  assert.match(attempts('no-such-program').stderr, /there is no such program/);
});

const NODE = [process.execPath, join(packageFolder, 'groundcheck.cjs')];
const append = ([program, ...words], cwd, id) =>
  new Promise((done) =>
    execFile(program, [...words, 'trace', 'append', 't'], { cwd }, done).stdin.end(
      JSON.stringify({ type: 'PATH', id }),
    ),
  );
const numbers = (cwd) => readFileSync(join(cwd, 't'), 'utf8').match(/^\d+/gm)?.map(Number) ?? [];

test('in Node, writers at once take turns', async () => {
  const cwd = folderWith({});
  await Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((id) => append(NODE, cwd, id)));
  assert.deepEqual(numbers(cwd), [1, 2, 3, 4, 5, 6]);
});

test("the native command and Node wait for each other's lock", async () => {
  for (const [waiter, hold] of [
    [[nativeCommand], mkdirSync],
    [NODE, (path) => writeFileSync(path, '')],
  ]) {
    const cwd = folderWith({ t: '' });
    hold(join(cwd, 't.lock'));
    const appended = append(waiter, cwd, 'a');
    await setTimeout(1000);
    assert.deepEqual(numbers(cwd), []);
    rmSync(join(cwd, 't.lock'), { recursive: true });
    await appended;
    assert.deepEqual([numbers(cwd), readdirSync(cwd)], [[1], ['t']]);
  }
});

test('every host clears the lock that a killed writer of any host has left', async () => {
  const input = [...Buffer.from('{"type":"HEADER"}')];
  const writers = [
    (cwd) => append([nativeCommand], cwd, 'a'),
    (cwd) => append(NODE, cwd, 'a'),
    (folder) => underWasi([{ folder, args: ['trace', 'append', 't'], input, writable: true }]),
  ];
  for (const write of writers)
    for (const leave of [mkdirSync, (path) => writeFileSync(path, '')]) {
      const cwd = folderWith({});
      leave(join(cwd, 't.lock'));
      utimesSync(join(cwd, 't.lock'), 1e9, 1e9);
      await write(cwd);
      assert.deepEqual([numbers(cwd), readdirSync(cwd)], [[1], ['t']]);
    }
});

test('a lock that was left is cleared by one waiter at a time', async () => {
  const cwd = folderWith({ t: '' });
  for (const name of ['t.lock', 't.lock.clear']) mkdirSync(join(cwd, name));
  utimesSync(join(cwd, 't.lock'), 1e9, 1e9);
  const appended = [NODE, NODE, NODE, [nativeCommand]].map((writer, id) => append(writer, cwd, `p${id}`));
  await setTimeout(1500);
  assert.deepEqual(numbers(cwd), []);
  utimesSync(join(cwd, 't.lock.clear'), 1e9, 1e9);
  await Promise.all(appended);
  assert.deepEqual([numbers(cwd), readdirSync(cwd)], [[1, 2, 3, 4], ['t']]);
});

test('the Python example checks a model, and stops when its fuel is spent', () => {
  const args = [
    'examples/python/check_model.py',
    join(packageFolder, 'groundcheck.component.wasm'),
    'examples/fsm/order.mmd',
  ];
  const [full, starved] = [args, [...args, '100000']].map((words) =>
    spawnSync(process.env.TEST_PYTHON, words, { encoding: 'utf8' }),
  );
  assert.match(full.stdout, /^fail\nline 3: invariant/);
  assert.deepEqual([full.status, starved.status], [1, 3]);
});
