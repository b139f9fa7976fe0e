// What hosts add to the checks of records: the store on disk, git, folders of logs, and streams.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync, readdirSync, readFileSync, symlinkSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkRecord, readConversation, saveRecord, searchRecords, Workspace } from 'groundcheck';
import { nativeCommand } from '../../scripts/lib/paths.ts';
import { example } from './support/calls.ts';
import { command } from './support/command.ts';
import { underJco } from './support/component.ts';
import { folderWith } from './support/folder.ts';

const STORE = '.groundcheck/records.jsonl';
const [conversation, record] = [example('record/session.jsonl'), example('record/record.json')];
const now = '2026-12-02T00:00:00Z';
const evidence = [{ source: 's1', quote: 'pages load slowly', role: 'states' }];
const finding = (key, more = {}) => ({ key, kind: 'finding', text: 'Pages are slow.', evidence, ...more });
const recordOf = (...units) => JSON.stringify({ units });

const project = (files = {}) => folderWith({ 'logs/a.jsonl': conversation, 'record.json': record, ...files });
const saving = (file) => ['record', 'save', file, '--conversation', 'logs/a.jsonl', '--now', now];
const stored = (cwd) => readFileSync(join(cwd, STORE), 'utf8');

function run(cwd, args, input = '') {
  const { status, stdout, stderr } = command([...args, '--format', 'json'], input, { cwd });
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

test('from a pending log to a record that is found again', () => {
  const cwd = project({ 'logs/sub/agent.jsonl': '{"type":"user","isSidechain":true,"message":{"content":"a"}}' });
  const pending = () => run(cwd, ['record', 'pending', 'logs']).details.logs.map(({ untraced }) => untraced);
  assert.deepEqual(pending(), [4]);
  assert.equal(run(cwd, saving('-'), recordOf(finding('a', { stance: 'do' }))).status, 1);
  assert.ok(!existsSync(join(cwd, '.groundcheck')));
  assert.equal(run(cwd, [...saving('record.json'), '--through', 's3']).details.saved, true);
  assert.deepEqual(pending(), [1]);
  assert.equal(run(cwd, ['record', 'check', 'record.json', '--conversation', 'logs/a.jsonl']).details.refused, true);
  assert.match(
    command(['record', 'search', '画像形式'], '', { cwd }).stdout,
    /trace:7c1e\/webp +decision do, the owner's decision +Thumbnails/,
  );
});

test('the list of messages can itself be quoted from', () => {
  const cwd = project();
  for (const format of ['human', 'json']) {
    const listed = command(['record', 'messages', 'logs/a.jsonl', '--format', format], '', { cwd }).stdout;
    assert.equal(run(cwd, ['record', 'check', 'record.json', '--conversation', '-'], listed).verdict, 'pass');
  }
});

test('a log that is compressed reads alike', () => {
  // A frame with one raw block is valid zstd.
  const frame = (bytes) => {
    const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x50, 0, 0, 0]);
    header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
    return Buffer.concat([header, bytes]);
  };
  const bytes = Buffer.from(conversation);
  const cwd = project({ 'a.jsonl.zst': Buffer.concat([bytes.subarray(0, 400), bytes.subarray(400)].map(frame)) });
  assert.deepEqual(...['a.jsonl.zst', 'logs/a.jsonl'].map((file) => run(cwd, ['record', 'messages', file]).details));
});

test('every host writes the same store, and finds the same in it', async () => {
  const cwd = project();
  run(cwd, saving('record.json'));
  const [checks, text] = [await underJco(), (val) => ({ tag: 'text', val })];
  const { store } = await saveRecord(record, { conversation, now });
  assert.equal(store, stored(cwd));
  assert.equal(checks.saveRecord(text(record), undefined, { conversation: text(conversation) }, { now }).store, store);
  const { details } = run(cwd, ['record', 'search', 'logos']);
  assert.equal(details.records.length, 1);
  assert.deepEqual(
    (await searchRecords('logos', { files: new Workspace({ [STORE]: null }, () => store) })).details,
    details,
  );
  assert.deepEqual(JSON.parse(checks.searchRecords('logos', undefined, { store: text(store) }).details), details);
  assert.equal((await saveRecord(record, { conversation, store })).store, null);
});

test('a store that is damaged, newer or behind a link is left as it is', () => {
  for (const text of ['{"schema":"groundcheck/records/v2"}\n', 'nonsense', '']) {
    const cwd = project({ [STORE]: text });
    for (const args of [saving('record.json'), ['record', 'search'], ['record', 'pending', 'logs']])
      assert.equal(run(cwd, args).status, 2);
    assert.equal(stored(cwd), text);
  }
  const [cwd, outside] = [project(), folderWith({})];
  symlinkSync(outside, join(cwd, '.groundcheck'));
  assert.deepEqual([run(cwd, saving('record.json')).status, readdirSync(outside)], [2, []]);
});

test('writers at the same time lose nothing, and one key goes to one of them', async () => {
  const keys = [...'abcdefgh', 'same', 'same', 'same'];
  const cwd = project(Object.fromEntries(keys.map((key) => [key, recordOf(finding(key))])));
  const ends = await Promise.all(
    keys.map((key) => once(spawn(nativeCommand, saving(key), { cwd, stdio: 'ignore' }), 'exit')),
  );
  assert.equal(ends.filter(([status]) => status === 0).length, 9);
  assert.equal(run(cwd, ['record', 'search']).details.records.length, 9);
});

test('a save that is killed leaves the old store or the new one', async () => {
  const cwd = project({ last: recordOf(finding('last')) });
  const large = (round) =>
    recordOf(...Array.from({ length: 50 }, (_, key) => finding(`${round}-${key}`, { why: 'word '.repeat(400) })));
  for (let round = 0; round < 8; round++) run(cwd, saving('-'), large(round));
  const old = stored(cwd);
  run(cwd, saving('last'));
  const whole = [old, stored(cwd)];
  // Killed at once, and then as each of its first changes to the folder is seen.
  for (let round = 0; round < 24; round++) {
    writeFileSync(join(cwd, STORE), old);
    let changes = round % 6;
    const watcher = watch(join(cwd, '.groundcheck'), () => --changes === 0 && child.kill('SIGKILL'));
    const child = spawn(nativeCommand, saving('last'), { cwd, stdio: 'ignore' });
    if (changes === 0) child.kill('SIGKILL');
    await once(child, 'exit');
    watcher.close();
    assert.ok(whole.includes(stored(cwd)));
  }
  assert.equal(run(cwd, saving('record.json')).status, 0);
  assert.deepEqual(readdirSync(join(cwd, '.groundcheck')), ['records.jsonl']);
});

test('anchors are held against the tree and against git', () => {
  const cwd = project({ 'src/a.ts': 'export const open = 1;', '.gitignore': 'built\n', 'built/b.js': '' });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd, encoding: 'utf8' });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'a'],
  ])
    git(...args);
  const outcome = (anchor) => {
    const unit = finding('a', { kind: 'implementation', anchors: [{ role: 'evidence', path: 'src/a.ts', ...anchor }] });
    const { details, findings } = run(
      join(cwd, 'logs'),
      ['record', 'check', '-', '--conversation', 'a.jsonl'],
      recordOf(unit),
    );
    return [
      details.units[0].state,
      ...findings.map(({ evidence }) => evidence.rule).filter((rule) => rule !== 'candidate'),
    ].join(' ');
  };
  const [commit, tree] = git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  const anchors = [
    { commit },
    { commit: tree },
    { symbol: 'open' },
    { symbol: 'shut' },
    { path: 'a.ts' },
    { path: 'src' },
    { path: 'built/b.js' },
  ];
  assert.deepEqual(anchors.map(outcome), [
    'active',
    'candidate commit',
    'candidate',
    'candidate symbol',
    'candidate missing',
    'candidate folder',
    'candidate',
  ]);
});

test('the terminal shows no secret, no rejected command and no escape sequence', () => {
  const said = [{ id: 's1', role: 'owner', text: 'pages load slowly \u001b[2J with DB_PASS=hunter2' }];
  const cwd = project({ said: JSON.stringify(said) });
  const unit = finding('a', { why: said[0].text, commands: ['login hunter2'] });
  for (const args of [
    ['check', '-', '--conversation', 'said'],
    ['messages', 'said'],
  ]) {
    const { stdout } = command(['record', ...args], recordOf(unit), { cwd });
    assert.ok(stdout.length > 50 && !stdout.includes('hunter2') && !stdout.includes('\u001b'), stdout);
  }
});

test('the package takes a log as a stream, and reports bad arguments', async () => {
  const stream = () => createReadStream('examples/record/session.jsonl', { highWaterMark: 7 });
  assert.deepEqual(await readConversation(stream()), await readConversation(conversation));
  assert.equal((await checkRecord(JSON.parse(record), { conversation: stream() })).verdict, 'pass');
  const text = '😀'.repeat(1 << 20);
  for (const id of ['s1', 's10'])
    assert.equal((await readConversation([{ id, role: 'owner', text }])).details.messages[0].text, text);
  for (const options of [
    undefined,
    { conversation: 5 },
    { conversation, interactiv: true },
    { conversation, context: '{' },
  ]) {
    assert.equal((await checkRecord(record, options)).verdict, 'invalid');
  }
  assert.equal((await readConversation(conversation, { allReplys: true })).verdict, 'invalid');
});
